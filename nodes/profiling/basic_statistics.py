from typing import Annotated

from pydantic import Field

from dfarchitect.engine.context import Context
from dfarchitect.engine.table import Table
from dfarchitect.node.base import Category, InputSchemas, Node, OutputSchemas, Tables
from dfarchitect.node.knowledge_settings import DateOrder
from dfarchitect.node.ports import Cell, OutputPort
from dfarchitect.node.reading_settings import DecimalMark
from dfarchitect.node.settings import InputColumn, Rare, Settings
from dfarchitect.profiling.conventions import Conventions
from dfarchitect.profiling.profile_columns import STATISTICS_COLUMNS


class StatisticsSettings(Settings):
    columns: list[InputColumn] = Field(default_factory=list)
    """The columns to describe. If none are chosen, all are."""
    decimal_mark: Annotated[DecimalMark, Rare()] = "automatic"
    """Automatic takes the mark that a column's values show, and stops rather than guess."""
    date_order: Annotated[DateOrder, Rare()] = "automatic"
    """For dates such as 03/04/2021. Automatic finds one order for each column, or leaves out its min and max."""

    @property
    def conventions(self) -> Conventions:
        return Conventions(self.decimal_mark, self.date_order, codes=False)


class BasicStatistics(Node[StatisticsSettings]):
    """Describes each column: missing and distinct values, lengths, extremes, sum and mean.

    Gives a row for each column. `blank` counts values of only spaces, and `unique` those that occur once.
    `sum`, `mean`, `median` and `std_dev` (of a sample) cover the values counted in `numbers`, and are
    missing where most values are not numbers. Where most values are numbers, dates or times, `min` and `max`
    are the least and greatest of those; otherwise they compare as text.
    """

    type_name = "basic_statistics"
    title = "Basic Statistics"
    category = Category.PROFILING
    outputs = (
        OutputPort(
            kind="profile",
            counts=("missing", "rows", "blank", "distinct", "unique", "numbers", "not_numbers"),
            leads=("min_length", "max_length", "min", "max"),
        ),
    )
    keeps_rows = False

    def columns(self, inputs: InputSchemas) -> OutputSchemas:
        return {"out": STATISTICS_COLUMNS}

    def run(self, context: Context) -> Tables:
        from dfarchitect.profiling.statistics import statistics

        table = context.input()
        chosen = table.pick(self.settings.columns) or table.columns
        return {"out": statistics(context.steps, table, chosen, self.settings.conventions, context.report.notes.append)}

    def drill(self, context: Context, cell: Cell) -> Table:
        from dfarchitect.profiling.statistics import rows_of_statistic

        [column] = context.input().pick([cell.row["column"] or ""])
        return rows_of_statistic(context.steps, context.input(), column, self.settings.conventions, cell.column)
