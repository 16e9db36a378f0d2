from typing import Annotated

from pydantic import Field

from dfarchitect.engine.context import Context
from dfarchitect.engine.sql import as_text
from dfarchitect.engine.table import Table
from dfarchitect.node.base import Category, InputSchemas, Node, OutputSchemas, Tables
from dfarchitect.node.ports import Cell, OutputPort
from dfarchitect.node.settings import InputColumns, Settings
from dfarchitect.profiling.frequencies import equals, frequencies, rows_where
from dfarchitect.profiling.profile_columns import FREQUENCY_COLUMNS


class FrequencySettings(Settings):
    columns: InputColumns
    """The columns to count, each on its own."""
    top: Annotated[Annotated[int, Field(ge=1, le=10**9)] | None, Field(title="Values to list")] = None
    """Keep only this many of each column's most frequent values."""


class FrequencyDistribution(Node[FrequencySettings]):
    """Counts how often each value occurs.

    Gives a table with `column`, `value`, `count` and `percent`, most frequent first. Missing values are
    counted too.
    """

    type_name = "frequency_distribution"
    title = "Frequency Distribution"
    category = Category.PROFILING
    outputs = (OutputPort(kind="profile", counts=("count",)),)
    keeps_rows = False

    def columns(self, inputs: InputSchemas) -> OutputSchemas:
        return {"out": FREQUENCY_COLUMNS}

    def run(self, context: Context) -> Tables:
        table = context.input()
        return {"out": frequencies(context.steps, table, table.pick(self.settings.columns), self.settings.top)}

    def drill(self, context: Context, cell: Cell) -> Table:
        [column] = context.input().pick([cell.row["column"] or ""])
        return rows_where(context.steps, context.input(), equals(as_text(column), cell.row["value"]))
