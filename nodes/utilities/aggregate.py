from typing import Annotated

from pydantic import Field

from dfarchitect.columns import REASON, TEXT, Columns, extended, find, require_distinct
from dfarchitect.engine.context import Context
from dfarchitect.errors import SettingError
from dfarchitect.node.base import Category, InputSchemas, Node, OutputSchemas, Tables
from dfarchitect.node.ports import REJECTS, OutputPort
from dfarchitect.node.reading_settings import Joint, ReadingSettings
from dfarchitect.node.settings import Choices, InputColumn, NewName, Settings, Text
from dfarchitect.relational.aggregation import MOST_DECIMALS, Function, Measure, aggregate
from dfarchitect.relational.readings import ReadAs, Reader
from dfarchitect.relational.types import is_number

_FUNCTIONS = {
    "count": "Count",
    "count_distinct": "Count distinct",
    "count_missing": "Count missing",
    "sum": "Sum",
    "mean": "Mean",
    "min": "Minimum",
    "max": "Maximum",
    "list": "List",
    "list_distinct": "List distinct",
}


class MeasureSettings(Settings):
    function: Annotated[Function, Choices(lambda: list(_FUNCTIONS.items())), Field(title="Work out")] = "count"
    """What to work out for each group. Missing values take no part."""
    column: InputColumn | None = None
    """The column to summarize. Count without one counts rows."""
    name: Annotated[Text | None, Field(title="New column"), NewName()] = None
    """The name of the result, if not `<column>_<function>`, or `rows`."""
    read_as: ReadAs = "automatic"
    """How minimum and maximum compare values. Automatic goes by what most values are."""


class FinerSettings(ReadingSettings):
    decimals: Annotated[int, Field(ge=0, le=MOST_DECIMALS)] | None = None
    """Round sums and means to this many decimals. Unless set, sums are exact and means have 15 digits."""
    list_separator: Joint = ", "
    """What stands between the values of a list."""


class AggregateSettings(FinerSettings):
    group_by: list[InputColumn] = Field(default_factory=list, title="Group columns")
    """Rows that agree on these make one group. Without any, the whole table does."""
    measures: Annotated[list[MeasureSettings], Field(min_length=1)] = Field(default_factory=lambda: [MeasureSettings()])
    """Each adds a column."""


class Aggregate(Node[AggregateSettings]):
    """Gives a row for each group, with its counts, sums, means, extremes or lists.

    Numbers are read as people write them, such as $1,200.50, and added exactly. A row with a value that is no
    number goes to `rejects`.
    """

    type_name = "aggregate"
    title = "Aggregate"
    category = Category.UTILITIES
    outputs = (OutputPort(), REJECTS)
    keeps_rows = False

    def check(self) -> None:
        for n, measure in enumerate(self.settings.measures):
            if measure.column is None and measure.function != "count":
                raise SettingError(("measures", n, "column"), "Choose the column to summarize.")

    def columns(self, inputs: InputSchemas) -> OutputSchemas:
        columns, measures = inputs["in"][0], self._measures(inputs["in"][0])
        for n, measure in enumerate(measures):
            kind = measure.column.type if measure.column else TEXT
            if measure.function in ("sum", "mean") and kind != TEXT and not is_number(kind):
                raise SettingError(("measures", n, "column"), f"Values of the type {kind} cannot be added up.")
        summary = (*self._groups(columns), *(measure.result for measure in measures))
        require_distinct(summary)
        return {"out": summary, "rejects": extended(columns, [REASON])}

    def run(self, context: Context) -> Tables:
        table = context.input()
        reader = Reader(context.steps, table, self.settings.decimal_mark, self.settings.date_order)
        summary, rejects = aggregate(reader, self._groups(table.columns), self._measures(table.columns))
        context.report.details |= reader.findings
        return {"out": summary, "rejects": rejects}

    def _groups(self, columns: Columns) -> Columns:
        return tuple(dict.fromkeys(filter(None, (find(columns, name) for name in self.settings.group_by))))

    def _measures(self, columns: Columns) -> list[Measure]:
        return [
            Measure(
                name=given.name or (f"{given.column}_{given.function}" if given.column else "rows"),
                function=given.function,
                column=find(columns, given.column) if given.column else None,
                read_as=given.read_as,
                decimals=self.settings.decimals,
                separator=self.settings.list_separator,
            )
            for given in self.settings.measures
        ]
