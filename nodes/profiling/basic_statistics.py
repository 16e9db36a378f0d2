from typing import Literal

from pydantic import Field

from dfarchitect.columns import INTEGER, NUMBER, Column
from dfarchitect.engine.context import Context
from dfarchitect.node.base import Category, InputSchemas, Node, OutputSchemas, Tables
from dfarchitect.node.ports import OutputPort
from dfarchitect.node.settings import InputColumn, Settings
from dfarchitect.profiling.numbers import DECIMAL_MARKS

_COUNTS = ("rows", "missing", "blank", "distinct", "unique", "min_length", "max_length")
_COLUMNS = (
    Column("column"),
    *(Column(name, INTEGER) for name in _COUNTS),
    *(Column(name) for name in ("min", "max")),
    *(Column(name, INTEGER) for name in ("numbers", "not_numbers")),
    *(Column(name, NUMBER) for name in ("sum", "mean", "median", "std_dev")),
)


class StatisticsSettings(Settings):
    columns: list[InputColumn] = Field(default_factory=list)
    """The columns to describe. If none are chosen, all are."""
    decimal_mark: Literal["automatic", "point", "comma"] = "automatic"
    """Automatic takes the mark that fits more of a column's values, and stops rather than guess."""


class BasicStatistics(Node[StatisticsSettings]):
    """Describes each column: missing and distinct values, lengths, extremes, sum and mean.

    Gives a row for each column. `blank` counts values of only spaces, and `unique` those that occur once.
    `sum`, `mean`, `median` and `std_dev` (of a sample) cover the values counted in `numbers`, and are
    missing where most values are not numbers. `min` and `max` compare as numbers where all values are
    numbers, and as text otherwise.
    """

    type_name = "basic_statistics"
    title = "Basic Statistics"
    category = Category.PROFILING
    outputs = (OutputPort(kind="profile"),)
    keeps_rows = False

    def columns(self, inputs: InputSchemas) -> OutputSchemas:
        return {"out": _COLUMNS}

    def run(self, context: Context) -> Tables:
        from dfarchitect.profiling.statistics import statistics

        table = context.input()
        chosen = table.pick(self.settings.columns) or table.columns
        return {"out": statistics(context.steps, table, chosen, DECIMAL_MARKS.get(self.settings.decimal_mark))}
