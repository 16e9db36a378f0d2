"""The settings and the base class of nodes that look addresses up in a directory."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

from pydantic import Field

import qkb
from dfarchitect.columns import Column, Columns
from dfarchitect.engine.context import Context
from dfarchitect.engine.steps import ValueMap
from dfarchitect.errors import SettingError, UserError
from dfarchitect.node.base import Category, ValueMapper
from dfarchitect.node.first_choices import likely
from dfarchitect.node.knowledge_node import KnowledgeNode
from dfarchitect.node.knowledge_settings import KnowledgeSettings
from dfarchitect.node.settings import FilePath, FileRole, InputColumn, Prominent

if TYPE_CHECKING:
    from dfarchitect.postal.verifying.results import Verified

Values = Sequence[str | None]
Answer = Callable[[Sequence["Verified"]], Sequence[Sequence[Any]]]
"""Gives a list for each output column. It runs in other processes."""

ROLES = ("address", "address_2", "city", "state", "postal_code", "country")
_DIRECTORY_FILES = ("*.dfdir", "*.zip", "*.csv", "*.txt", "*.gz")


class AddressSettings(KnowledgeSettings):
    address: Annotated[InputColumn, Prominent(), Field(title="Street address"), likely("address")]
    """The street line, or the whole address."""
    address_2: Annotated[InputColumn | None, Prominent(), Field(title="Second line"), likely("address_line_2")] = None
    """A flat, a building or more of the street line."""
    city: Annotated[InputColumn | None, Prominent(), likely("city", "city_state_postal")] = None
    """The city, or the whole last line."""
    state: Annotated[InputColumn | None, Prominent(), likely("state")] = None
    """The state or province, by name or code."""
    postal_code: Annotated[
        InputColumn | None, Prominent(), Field(title="ZIP or postal code"), likely("postal_code")
    ] = None
    """A ZIP code, or a Canadian or UK postal code."""
    directory: Annotated[
        Annotated[FilePath, FileRole("read", patterns=_DIRECTORY_FILES)] | None,
        Prominent(),
        Field(title="Address directory"),
    ] = None
    """The streets to look in: an imported directory, or a file to import. Without one, only cities and ZIP codes
    are known."""
    country: Annotated[InputColumn | None, Field(title="Country column"), likely("country"), Prominent()] = None
    """The column with each row's country. A row that shows none is read as set under Conventions."""


A = TypeVar("A", bound=AddressSettings)


class AddressMapper(KnowledgeNode[A], ValueMapper[A]):
    """Verifies each distinct address once, and adds columns made from the results."""

    category = Category.ENRICHMENT

    def versions(self) -> Mapping[str, str]:
        from importlib.metadata import version

        # Any row may turn out to be Canadian or British.
        knowledge = ", ".join(self.knowledge.load(name).version for name in qkb.locales() if name != "neutral")
        return {"knowledge_version": knowledge, "zip_codes_version": version("zipcodes")}

    def mapped(self) -> dict[str, str]:
        """The columns, by role."""
        return {role: column for role in ROLES if (column := getattr(self.settings, role))}

    def address_map(self, answer: Answer, outputs: Columns) -> ValueMap:
        s, mapped = self.settings, self.mapped()
        work = partial(_answered, answer, tuple(mapped), s.directory, s.locale, s.knowledge)
        return ValueMap(work, tuple(map(Column, mapped.values())), outputs)

    def prepare(self, context: Context) -> None:
        """Indexes a source file here, once, rather than in each process."""
        if self.settings.directory:
            from dfarchitect.postal.directory.opening import open_directory

            try:
                context.report.notes += open_directory(self.settings.directory).warnings()
            except UserError as error:
                raise SettingError(("directory",), str(error)) from error


def _answered(
    answer: Answer, roles: tuple[str, ...], directory: Path | None, locale: str, knowledge: Path | None, *given: Values
) -> Sequence[Sequence[Any]]:
    from dfarchitect.postal.verifying.by_country import verify_all

    by_role = dict(zip(roles, given, strict=True))
    others = (by_role.get(role) for role in ROLES[1:])
    lines = by_role.get("address") or [None] * len(given[0])
    return answer(verify_all(lines, *others, directory=directory, locale=locale, knowledge=knowledge))
