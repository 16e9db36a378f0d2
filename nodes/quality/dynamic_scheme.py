from collections import defaultdict
from functools import partial
from typing import Annotated, Literal

from pydantic import Field

import qkb
from dfarchitect.cleansing.schemes import apply_named
from dfarchitect.columns import Column, Columns, name_key
from dfarchitect.engine.context import Context
from dfarchitect.engine.sql import as_text
from dfarchitect.errors import SettingError, UserError
from dfarchitect.node.base import ColumnAdder, InputSchemas, OutputSchemas, Tables
from dfarchitect.node.knowledge_node import KnowledgeNode
from dfarchitect.node.knowledge_settings import KnowledgeSettings
from dfarchitect.node.ports import InputPort
from dfarchitect.node.settings import ColumnOf, InputColumn, NewName, Text
from qkb.schemes import Scheme

SchemeColumn = Annotated[Text, ColumnOf("scheme")]


class DynamicSchemeSettings(KnowledgeSettings):
    column: InputColumn
    """The column to change."""
    chosen_by: Annotated[InputColumn | None, Field(title="Scheme chosen by")] = None
    """A column that names each row's scheme: one of the `scheme` input, or else of the knowledge base."""
    value_column: SchemeColumn = "value"
    """In the `scheme` input, the variant spellings."""
    standard_column: SchemeColumn = "standard"
    """In the `scheme` input, what they become."""
    name_column: SchemeColumn | None = None
    """In a `scheme` input that holds several schemes, the one that each entry belongs to."""
    apply_to: Literal["whole_value", "each_word"] = "whole_value"
    """Replace a value that the scheme lists, or each listed word or phrase within it."""
    output: Annotated[Text | None, Field(title="New column"), NewName()] = None
    """The name of the added column, if not `<column>_std`."""


class DynamicScheme(KnowledgeNode[DynamicSchemeSettings], ColumnAdder[DynamicSchemeSettings]):
    """Applies a scheme that comes from a second input, or that a column chooses for each row.

    Adds `<column>_std` and `<column>_scheme_status`: `changed`, `unchanged` or `no such scheme`.
    """

    type_name = "dynamic_scheme"
    title = "Dynamic Scheme Application"
    inputs = (InputPort(), InputPort("scheme", required=False, reference=True))

    def added_columns(self) -> Columns:
        s = self.settings
        return Column(s.output or f"{s.column}_std"), Column(f"{s.column}_scheme_status")

    def rewritten_columns(self, existing: Columns) -> dict[str, str]:
        return {self.added_columns()[0].name: self.settings.column}

    def columns(self, inputs: InputSchemas) -> OutputSchemas:
        s = self.settings
        if not s.chosen_by and (s.name_column or "scheme" not in inputs):
            advice = "" if s.name_column else ", or wire a table to the 'scheme' input"
            raise SettingError(("chosen_by",), f"Choose the column that names each row's scheme{advice}.")
        if s.chosen_by and "scheme" in inputs and not s.name_column:
            raise SettingError(("name_column",), "Choose the column that names each entry's scheme.")
        return super().columns(inputs)

    def run(self, context: Context) -> Tables:
        s = self.settings
        wired = self._wired_schemes(context) if "scheme" in context.inputs else None
        work = partial(apply_named, wired, s.apply_to == "each_word")
        value_map = self.knowledge.value_map(work, [s.column, *filter(None, [s.chosen_by])], self.added_columns())
        return {"out": context.steps.map_distinct(context.input(), [value_map])}

    def _wired_schemes(self, context: Context) -> dict[str, Scheme]:
        s, table = self.settings, context.input("scheme")
        chosen = (s.name_column, s.value_column, s.standard_column)
        cells = (as_text(*table.pick([name])) if name else "''" for name in chosen)
        entries: dict[str, list[tuple[str, str]]] = defaultdict(list, {} if s.name_column else {"": []})
        for batch in context.steps.stream(table, ", ".join(f"{cell} AS c{n}" for n, cell in enumerate(cells))):
            for name, value, standard in zip(*batch.to_pydict().values(), strict=True):
                if value:
                    entries[name_key(name or "")].append((value, standard or ""))
        try:
            return {name: Scheme(pairs) for name, pairs in entries.items()}
        except qkb.KnowledgeError as error:
            raise UserError(f"In the 'scheme' input: {error}") from error
