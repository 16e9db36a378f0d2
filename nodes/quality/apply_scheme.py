from functools import cached_property, partial
from typing import Annotated, Literal

from pydantic import Field

import qkb
from dfarchitect.cleansing import schemes
from dfarchitect.columns import Column, Columns
from dfarchitect.engine.steps import ValueMap
from dfarchitect.errors import SettingError, UserError, suggest
from dfarchitect.node.base import ValueMapper
from dfarchitect.node.knowledge_node import KnowledgeNode
from dfarchitect.node.knowledge_settings import KnowledgeSettings, SchemeName
from dfarchitect.node.settings import FilePath, FileRole, InputColumn, NewName, Text
from qkb.schemes import Scheme


class ApplySchemeSettings(KnowledgeSettings):
    column: InputColumn
    """The column to change."""
    scheme: SchemeName | None = None
    """A list of spellings and their standards, from the knowledge base."""
    file: Annotated[Annotated[FilePath, FileRole("read", patterns=("*.csv",))] | None, Field(title="Scheme file")] = (
        None
    )
    """Instead, a CSV file with the columns `value` and `standard`."""
    apply_to: Literal["whole_value", "each_word"] = "whole_value"
    """Replace a value that the scheme lists, or each listed word or phrase within it."""
    output: Annotated[Text | None, Field(title="New column"), NewName()] = None
    """The name of the added column, if not `<column>_std`."""


class ApplyScheme(KnowledgeNode[ApplySchemeSettings], ValueMapper[ApplySchemeSettings]):
    """Replaces variant spellings with their standards, from a scheme.

    Adds `<column>_std`. Case does not count in the look-up, and what the scheme does not list stays as it is.
    """

    type_name = "apply_scheme"
    title = "Apply Scheme"

    def check(self) -> None:
        super().check()
        s, known = self.settings, self.knowledge.load().schemes
        if bool(s.scheme) == bool(s.file):
            raise SettingError(("scheme",), "Choose either a scheme or a file.")
        if s.scheme and s.scheme not in known:
            raise SettingError(("scheme",), f"There is no scheme '{s.scheme}'.{suggest(s.scheme, known)}")
        _ = self._scheme  # A broken scheme is a problem of the job, not a failure of the run.

    def added_columns(self) -> Columns:
        return (Column(self.settings.output or f"{self.settings.column}_std"),)

    def rewritten_columns(self, existing: Columns) -> dict[str, str]:
        return {self.added_columns()[0].name: self.settings.column}

    def maps(self) -> list[ValueMap]:
        work = partial(schemes.apply, self._scheme, self.settings.apply_to == "each_word")
        return [ValueMap(work, (Column(self.settings.column),), self.added_columns())]

    @cached_property
    def _scheme(self) -> Scheme:
        s = self.settings
        try:
            if s.file is None:
                return self.knowledge.load().scheme(s.scheme or "")
            from dfarchitect.formats.small_table import read_columns

            entries = zip(*read_columns(s.file, ["value", "standard"]), strict=True)
            return Scheme((value or "", standard or "") for value, standard in entries)
        except (qkb.KnowledgeError, UserError) as error:
            raise SettingError(("file" if s.file else "scheme",), str(error)) from error
