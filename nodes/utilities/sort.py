from typing import Annotated, Literal

from pydantic import Field

from dfarchitect.columns import names
from dfarchitect.engine.context import Context
from dfarchitect.engine.table import Table
from dfarchitect.node.base import Category, InputSchemas, Node, OutputSchemas, Tables
from dfarchitect.node.reading_settings import ReadingSettings
from dfarchitect.node.settings import InputColumn, Labels, Settings
from dfarchitect.relational.readings import ReadAs, Reader
from dfarchitect.relational.sorting import SortBy, sort
from dfarchitect.relational.tracing import tagged


class SortKey(Settings):
    column: InputColumn
    """The column to sort by."""
    order: Annotated[
        Literal["ascending", "descending"], Labels(ascending="Ascending: A to Z", descending="Descending: Z to A")
    ] = "ascending"
    """Missing values come last either way."""
    read_as: ReadAs = "automatic"
    """Automatic goes by what most values are. Text ignores capitals and accents; exact text does not."""


class SortSettings(ReadingSettings):
    keys: Annotated[list[SortKey], Field(min_length=1, title="Sort columns")]
    """A later column breaks the ties of those before it."""


class Sort(Node[SortSettings]):
    """Puts rows in order, by text, numbers, dates or times.

    They are read as people write them, such as $1,200.50, 3 April 2021 or 2:00 PM. Missing values come last,
    and rows that tie keep their order.
    """

    type_name = "sort"
    title = "Sort"
    category = Category.UTILITIES

    def columns(self, inputs: InputSchemas) -> OutputSchemas:
        return {"out": inputs["in"][0]}

    def run(self, context: Context) -> Tables:
        return {"out": self._sorted(context, context.input())}

    def trace(self, context: Context, port: str, given: Table) -> Table:
        return self._sorted(context, tagged(context.steps, context.input(), 0, names(given.columns)))

    def _sorted(self, context: Context, table: Table) -> Table:
        s = self.settings
        reader = Reader(context.steps, table, s.decimal_mark, s.date_order)
        keys = [SortBy(table.pick([key.column])[0], key.read_as, key.order == "descending") for key in s.keys]
        ordered, notes = sort(reader, keys)
        context.report.details |= reader.findings
        context.report.notes += notes
        return ordered
