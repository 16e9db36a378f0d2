from collections.abc import Mapping
from decimal import Decimal
from typing import Annotated

from pydantic import Field

from dfarchitect.columns import Column, Columns, find
from dfarchitect.engine.context import Context
from dfarchitect.engine.table import Table
from dfarchitect.errors import SettingError, SettingPath
from dfarchitect.node.base import Category, InputSchemas, Node, OutputSchemas, Tables
from dfarchitect.node.join_settings import JoinKeys, LeftColumn, RightColumn
from dfarchitect.node.ports import Cell, InputPort, OutputPort
from dfarchitect.node.reading_settings import ReadingSettings
from dfarchitect.node.settings import Settings
from dfarchitect.profiling import comparison as comparing
from dfarchitect.profiling.amounts import Tolerance
from dfarchitect.profiling.changed_cells import ColumnPair, CompareAs
from dfarchitect.profiling.comparison import Comparison
from dfarchitect.profiling.control_totals import TOTAL_COLUMNS, TOTAL_COUNTS, ControlTotal
from dfarchitect.profiling.join_analysis import SIDES, rows_with_key
from dfarchitect.profiling.key_groups import Record
from dfarchitect.relational.keys import keyed
from dfarchitect.relational.readings import Reader

Sides = Mapping[str, Columns]


class ComparedColumn(Settings):
    left: Annotated[LeftColumn, Field(title="Left column")]
    """A column of the left table."""
    right: Annotated[RightColumn | None, Field(title="Right column")] = None
    """The column to compare it with. Unless set, the one of the same name."""
    compare_as: CompareAs = "automatic"
    """Automatic compares text as it is written, unless there is a tolerance. As numbers, 5.0 equals 5.00."""
    tolerance: Annotated[float, Field(ge=0)] | None = None
    """A difference up to this is no change. For dates, in days."""
    tolerance_percent: Annotated[Annotated[float, Field(ge=0)] | None, Field(title="Tolerance %")] = None
    """A difference up to this percentage of the left number is no change."""


class CompareSettings(ReadingSettings):
    keys: JoinKeys
    """A left and a right row are the same record when all of these agree."""
    columns: list[ComparedColumn] = Field(default_factory=list)
    """Columns whose names differ, or that need a tolerance."""
    match_by_name: Annotated[bool, Field(title="Also compare columns of the same name")] = True
    """Otherwise only the columns listed above are compared."""
    ignored_columns: list[LeftColumn] = Field(default_factory=list)
    """Columns not to compare, such as the time of loading."""
    totals: list[LeftColumn] = Field(default_factory=list, title="Columns to total")
    """Columns to add up exactly in both tables. With none chosen, those that are compared as numbers."""
    loose_keys: Annotated[bool, Field(title="Ignore case and spacing in keys")] = False
    """Let keys agree that differ only in capitals, or in spaces around and between words."""
    loose_values: Annotated[bool, Field(title="Ignore case and spacing in values")] = False
    """Let the compared cells agree that differ only in capitals, or in spaces around and between words."""


class CompareTables(Node[CompareSettings]):
    """Finds every difference between two tables, by key, for an audit.

    `out` is the summary, `columns` counts the changes in each column, and `totals` has the control totals. `changes`
    has each changed cell with both values. Rows that the other table lacks go to `left_only` and `right_only`. A key
    that repeats in either table is listed in `repeated`, and its rows are not compared.
    """

    type_name = "compare_tables"
    title = "Compare Tables"
    category = Category.PROFILING
    inputs = (InputPort("left"), InputPort("right"))
    outputs = (
        OutputPort(
            "out", "profile", counted=False, counts=("count",), beside=("columns", "totals", "changes", "repeated")
        ),
        OutputPort("columns", "profile", counted=False, counts=("changed", "tolerated")),
        OutputPort("totals", "profile", counted=False, counts=TOTAL_COUNTS),
        OutputPort("changes", "profile", counted=False, leads=("key",)),
        OutputPort("repeated", "profile", counted=False, counts=("count", "left_rows", "right_rows")),
        OutputPort("left_only"),
        OutputPort("right_only"),
    )
    keeps_rows = False

    def check(self) -> None:
        for n, one in enumerate(self.settings.columns):
            if one.compare_as == "text" and (one.tolerance or one.tolerance_percent):
                raise SettingError(("columns", n, "compare_as"), "Text has no tolerance. Compare numbers or dates.")
            if one.compare_as == "date" and one.tolerance_percent:
                raise SettingError(("columns", n, "tolerance_percent"), "A date's tolerance is a number of days.")

    def columns(self, inputs: InputSchemas) -> OutputSchemas:
        sides = {side: inputs[side][0] for side in SIDES}
        self._chosen_totals(sides, self._pairs(sides))
        return {
            "out": comparing.SUMMARY_COLUMNS,
            "columns": comparing.COLUMN_COLUMNS,
            "totals": TOTAL_COLUMNS,
            "changes": comparing.CHANGE_COLUMNS,
            "repeated": comparing.REPEATED_COLUMNS,
            **{f"{side}_only": sides[side] for side in SIDES},
        }

    def run(self, context: Context) -> Tables:
        steps, report, (comparison, totals) = context.steps, context.report, self._comparison(context)
        summary, sums, left_out = comparison.summary(), [one.record() for one in totals], self._left_out(context)
        counts = {str(row["measure"]): row["count"] for row in summary}
        report.details |= {name: count for name, count in counts.items() if isinstance(count, int)}
        if counts["left_ambiguous_rows"]:
            report.notes.append("Rows whose key repeats were not compared.")
        for name in (one["left_column"] for one in sums if one["left_not_numbers"] or one["right_not_numbers"]):
            report.notes.append(f"The total of '{name}' leaves out values that are not numbers.")
        return {
            "out": steps.table_of(comparing.SUMMARY_COLUMNS, summary),
            "columns": steps.table_of(comparing.COLUMN_COLUMNS, [*comparison.columns(), *left_out]),
            "totals": steps.table_of(TOTAL_COLUMNS, sums),
            "changes": comparison.changes(),
            "repeated": comparison.repeated(),
            **{f"{side}_only": comparison.rows(f"{side}_only_rows") for side in SIDES},
        }

    def drill(self, context: Context, cell: Cell) -> Table:
        comparison, totals = self._comparison(context)
        match cell.port:
            case "out":
                return comparison.rows(cell.row["measure"] or "")
            case "columns":
                return comparison.rows_of_column(cell.row["left_column"], cell.column)
            case "totals":
                total = next(one for one in totals if one.columns["left"].name == cell.row["left_column"])
                return total.rows(cell.column, _sides(context))
        return rows_with_key(comparison.groups, cell.row["key"], cell.column)

    def _comparison(self, context: Context) -> tuple[Comparison, list[ControlTotal]]:
        s, steps, sides = self.settings, context.steps, _sides(context)
        left, right = map(context.input, SIDES)
        keys = keyed(steps, left, right, [(key.left, key.right) for key in s.keys], loose=s.loose_keys)
        tables = {"left": keys.left.table, "right": keys.right.table}
        readers = {side: Reader(steps, table, s.decimal_mark, s.date_order) for side, table in tables.items()}
        pairs = self._pairs(sides)
        comparison = Comparison(steps, keys, sides, readers, pairs, loose=s.loose_values)
        added = self._chosen_totals(sides, pairs) or [pair for pair in comparison.pairs if pair.compare_as == "number"]
        return comparison, [ControlTotal(readers, {"left": pair.left, "right": pair.right}) for pair in added]

    def _pairs(self, sides: Sides) -> list[ColumnPair]:
        """In the left table's order."""
        s, pairs = self.settings, dict[str, ColumnPair]()
        for n, one in enumerate(s.columns):
            if one.left in pairs or one.left in s.ignored_columns:
                why = "listed twice" if one.left in pairs else "also among the ignored columns"
                raise SettingError(("columns", n, "left"), f"'{one.left}' is {why}.")
            tolerance = Tolerance(Decimal(str(one.tolerance or 0)), Decimal(str(one.tolerance_percent or 0)))
            pair = _named(sides, one.left, one.right or one.left, ("columns", n, "right"))
            pairs[one.left] = ColumnPair(pair.left, pair.right, one.compare_as, tolerance)
        left_taken = {*pairs, *s.ignored_columns, *(key.left for key in s.keys)}
        right_taken = {*(pair.right.name for pair in pairs.values()), *(key.right for key in s.keys)}
        for column in sides["left"] if s.match_by_name else ():
            other = find(sides["right"], column.name)
            if other and column.name not in left_taken and other.name not in right_taken:
                pairs[column.name] = ColumnPair(column, other)
        return [pairs[column.name] for column in sides["left"] if column.name in pairs]

    def _chosen_totals(self, sides: Sides, pairs: list[ColumnPair]) -> list[ColumnPair]:
        s = self.settings
        partners = {key.left: key.right for key in s.keys} | {pair.left.name: pair.right.name for pair in pairs}
        chosen = {name: _named(sides, name, partners.get(name, name), ("totals", n)) for n, name in enumerate(s.totals)}
        return list(chosen.values())

    def _left_out(self, context: Context) -> list[Record]:
        """An audit must show what it did not look at."""
        sides = _sides(context)
        pairs = self._pairs(sides)
        left_out: list[Record] = []
        for side in SIDES:
            used = {getattr(key, side) for key in self.settings.keys} | {getattr(pair, side).name for pair in pairs}
            unused = [column.name for column in sides[side] if column.name not in used]
            left_out += [{f"{side}_column": name, "compared_as": "not compared"} for name in unused]
            if unused:
                context.report.notes.append(f"Columns of the {side} table that were not compared: {', '.join(unused)}.")
        return left_out


def _sides(context: Context) -> Sides:
    return {side: context.input(side).columns for side in SIDES}


def _named(sides: Sides, left: str, right: str, place: SettingPath) -> ColumnPair:
    if not (other := find(sides["right"], right)):
        raise SettingError(place, f"The right table has no column '{right}'. Pair '{left}' with one under Columns.")
    return ColumnPair(find(sides["left"], left) or Column(left), other)
