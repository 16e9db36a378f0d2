from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from dfarchitect.columns import find
from dfarchitect.engine.context import Context
from dfarchitect.engine.table import Table
from dfarchitect.node.base import Category, InputSchemas, OutputSchemas, Tables
from dfarchitect.node.knowledge_node import KnowledgeNode
from dfarchitect.node.knowledge_settings import DateOrder, KnowledgeSettings
from dfarchitect.node.ports import Cell, OutputPort
from dfarchitect.node.reading_settings import DecimalMark
from dfarchitect.node.settings import InputColumn, ManyLines, MayNameColumn, Rare, Settings, Text
from dfarchitect.profiling.conventions import Conventions
from dfarchitect.profiling.profile_columns import PROFILE_COLUMNS

if TYPE_CHECKING:
    from dfarchitect.profiling.column_profile import ProfileOptions


class Note(Settings):
    column: Annotated[Text | None, MayNameColumn()] = None
    """The column that the note is about. Without one, it is about the table."""
    text: Annotated[Text, ManyLines()]
    """What you found or decided."""


class ProfileSettings(KnowledgeSettings):
    columns: list[InputColumn] = Field(default_factory=list)
    """The columns to profile. If none are chosen, all are."""
    top: Annotated[int, Field(ge=1, le=1000, title="Values to list")] = 20
    """How many of each column's most frequent values and patterns to list, and how many of its rarest."""
    outlier_distance: Annotated[float, Field(gt=0, le=1000), Rare()] = 3
    """How far out a number must lie to be an outlier, in widths of the middle half of the values. 1.5 shows milder
    ones."""
    decimal_mark: Annotated[DecimalMark, Rare()] = "automatic"
    """Automatic takes the mark that a column's values show, or leaves out the figures that depend on it."""
    date_order: Annotated[DateOrder, Rare()] = "automatic"
    """For dates such as 03/04/2021. Automatic finds one order for each column, or leaves out what depends on it."""
    notes: list[Note] = Field(default_factory=list)
    """Your remarks on columns or on the table, which the viewer and the report show."""


class ColumnProfile(KnowledgeNode[ProfileSettings]):
    """Profiles a table: each column's type, meaning, gaps, duplicates, extremes, outliers, values and patterns.

    `out` has a row for each column, and `table` one for the table. `values` and `patterns` list the most and
    least frequent, and `histogram` has the bins of each column of numbers, dates or times. No value stops it:
    where a figure would be a guess, it is left out, and `remark` says why.
    """

    type_name = "column_profile"
    title = "Table and Column Profile"
    category = Category.PROFILING
    outputs = (
        OutputPort(
            kind="column_profile",
            counts=(
                *("missing", "rows", "blank", "placeholders", "distinct", "unique", "duplicates"),
                *("wrong_type", "patterns", "low_outliers", "high_outliers"),
            ),
            leads=("min_length", "max_length", "min", "max", "most_frequent", "least_frequent"),
            beside=("table", "values", "patterns", "histogram"),
        ),
        OutputPort(
            "table",
            "profile",
            counted=False,
            counts=("rows", "complete_rows", "incomplete_rows", "empty_rows"),
            leads=("shortest_row", "longest_row"),
        ),
        *(
            OutputPort(name, "profile", counted=False, counts=("count",))
            for name in ("values", "patterns", "histogram")
        ),
    )
    keeps_rows = False

    def columns(self, inputs: InputSchemas) -> OutputSchemas:
        return PROFILE_COLUMNS

    def run(self, context: Context) -> Tables:
        from dfarchitect.profiling.column_profile import profile_table

        context.report.notes += [note for origin in context.origins.get("in", ()) for note in origin.passed_over()]
        return profile_table(context.steps, context.input(), self._options(context.input()), context.progress)

    def drill(self, context: Context, cell: Cell) -> Table:
        from dfarchitect.profiling.column_profile import rows_of_profile

        table = context.input()
        return rows_of_profile(context.steps, table, self._options(table), cell.port, cell.row, cell.column)

    def _options(self, table: Table) -> "ProfileOptions":
        from dfarchitect.profiling.column_profile import ProfileOptions

        settings = self.settings
        notes: dict[str | None, list[str]] = {}
        for note in settings.notes:
            column = find(table.pick(settings.columns) or table.columns, note.column) if note.column else None
            # A note outlives its column, as a note on the table.
            text = f"{note.column}: {note.text}" if note.column and not column else note.text
            notes.setdefault(column.name if column else None, []).append(text)
        return ProfileOptions(
            settings.columns,
            settings.top,
            settings.outlier_distance,
            Conventions(settings.decimal_mark, settings.date_order),
            self.knowledge,
            {about: "\n".join(texts) for about, texts in notes.items()},
        )
