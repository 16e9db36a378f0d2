from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Annotated

from dfarchitect.columns import REASON, Columns, extended
from dfarchitect.engine.context import Context
from dfarchitect.engine.sql import select_extended
from dfarchitect.engine.steps import Anyhow
from dfarchitect.engine.table import Table
from dfarchitect.errors import UserError
from dfarchitect.expressions.mistakes import blaming
from dfarchitect.node.base import Category, InputSchemas, Node, OutputSchemas, Tables
from dfarchitect.node.expression_node import ExpressionSettings
from dfarchitect.node.join_settings import JoinKeys
from dfarchitect.node.ports import REJECTS, Cell, InputPort, OutputPort
from dfarchitect.node.settings import Formula, Text
from dfarchitect.profiling import join_analysis as analysis
from dfarchitect.profiling.column_lists import listed
from dfarchitect.profiling.join_analysis import COUNTS, SIDES
from dfarchitect.profiling.stacking import stacked, stacked_columns
from dfarchitect.relational.join import join, usual_row_limit
from dfarchitect.relational.keys import Keyed, keyed

if TYPE_CHECKING:
    from dfarchitect.expressions.filtering import Filtered
    from dfarchitect.expressions.program import Program
    from dfarchitect.expressions.values import Value

_FILTERED_OUT = {f"{side}_filtered_out": side for side in SIDES}


class JoinAnalysisSettings(ExpressionSettings):
    keys: JoinKeys
    """Two rows match when all of these agree."""
    left_filter: Annotated[Text, Formula("left")] | None = None
    """Analyse only the left rows that meet this condition, such as `[Quantity Shipped] > 0`."""
    right_filter: Annotated[Text, Formula("right")] | None = None
    """Analyse only the right rows that meet this condition."""
    ignore_case_and_spacing: bool = False
    """Let keys agree that differ only in capitals, or in spaces around and between words."""


class JoinAnalysis(Node[JoinAnalysisSettings]):
    """Shows how well two tables join: what matches, what does not, and whether it is one to one or one to many.

    Keys agree as they do in Join. `out` counts the matched and unmatched rows and values of each side, and `values`
    lists each key. Rows with no partner go to `left_unmatched` and `right_unmatched`, and so do those whose key is
    missing. A row that a filter cannot judge goes to `rejects`.
    """

    type_name = "join_analysis"
    title = "Join Analysis"
    category = Category.PROFILING
    inputs = (InputPort("left"), InputPort("right"))
    outputs = (
        OutputPort("out", "join", counted=False, counts=(*COUNTS, "joined_rows", *_FILTERED_OUT), beside=("values",)),
        OutputPort("values", "profile", counted=False, counts=("count", "left_rows", "right_rows")),
        OutputPort("left_unmatched"),
        OutputPort("right_unmatched"),
        REJECTS,
    )
    keeps_rows = False

    def check(self) -> None:
        from dfarchitect.expressions.syntax import parse

        for side, expression in self._filters().items():
            with blaming((f"{side}_filter",), expression):
                parse(expression)

    def columns(self, inputs: InputSchemas) -> OutputSchemas:
        for side in self._filters():
            self._compiled(side, inputs[side][0])
        unmatched = {f"{side}_unmatched": inputs[side][0] for side in SIDES}
        rejects = _rejected_columns([inputs[side][0] for side in self._filters()])
        return {"out": analysis.SUMMARY_COLUMNS, "values": analysis.VALUE_COLUMNS, **unmatched, "rejects": rejects}

    def run(self, context: Context) -> Tables:
        parts = self._filtered(context)
        groups = analysis.both_sides(context.steps, self._keyed(context, parts))
        found = analysis.summary(groups)
        for side in SIDES:
            found[f"{side}_key"] = listed(self._key(side))
            found[f"{side}_filter"] = self._filters().get(side)
            found[f"{side}_filtered_out"] = parts[side].dropped.rows if side in parts else 0
        tables = {f"{side}_unmatched": groups.rows(COUNTS[f"{side}_unmatched_rows"]) for side in SIDES}
        if "values" in context.wanted:
            tables["values"] = analysis.values(groups)
        summary = context.steps.table_of(analysis.SUMMARY_COLUMNS, [found])
        return {"out": summary, **tables, "rejects": self._rejects(context, parts)}

    def drill(self, context: Context, cell: Cell) -> Table:
        steps, parts = context.steps, self._filtered(context)
        if side := _FILTERED_OUT.get(cell.column):
            return parts[side].dropped if side in parts else steps.table_of(context.input(side).columns, [])
        keys = self._keyed(context, parts)
        groups = analysis.both_sides(steps, keys)
        if cell.port == "values":
            return analysis.rows_with_key(groups, cell.row["key"], cell.column)
        if cell.column != "joined_rows":
            return groups.rows(COUNTS[cell.column])
        left, right = map(context.input, SIDES)
        if (joined := groups.totals({"joined": analysis.JOINED})["joined"]) > usual_row_limit(left.rows + right.rows):
            raise UserError(f"The join has {joined:,} rows, too many to show. Look at each side's matched rows.")
        return join(steps, left.columns, right.columns, keys, "inner")

    def _key(self, side: str) -> list[str]:
        return [getattr(key, side) for key in self.settings.keys]

    def _filters(self) -> dict[str, str]:
        return {side: expression for side in SIDES if (expression := getattr(self.settings, f"{side}_filter"))}

    def _compiled(self, side: str, columns: Columns) -> tuple["Program", "Value"]:
        from dfarchitect.expressions.compiler import Compiler

        compiler, expression = Compiler(columns, self.settings.conventions()), self._filters()[side]
        with blaming((f"{side}_filter",), expression):
            return compiler.program, compiler.condition(expression)

    def _filtered(self, context: Context) -> dict[str, "Filtered"]:
        from dfarchitect.expressions.filtering import filtered

        tables = {side: context.input(side) for side in self._filters()}
        return {side: filtered(context.steps, t, *self._compiled(side, t.columns)) for side, t in tables.items()}

    def _keyed(self, context: Context, parts: Mapping[str, "Filtered"]) -> Keyed:
        left, right = (parts[side].kept if side in parts else context.input(side) for side in SIDES)
        pairs = [(key.left, key.right) for key in self.settings.keys]
        return keyed(context.steps, left, right, pairs, loose=self.settings.ignore_case_and_spacing)

    def _rejects(self, context: Context, parts: Mapping[str, "Filtered"]) -> Table:
        from dfarchitect.expressions.filtering import FAULT

        sides = {}
        for side, part in parts.items():
            select = select_extended("t", context.input(side).columns, {REASON: FAULT})
            sides[side] = context.steps.step(f"SELECT {select} FROM t", t=Anyhow(part.faulty))
        return stacked(context.steps, sides) if sides else context.steps.table_of(_rejected_columns([]), [])


def _rejected_columns(filtered_sides: Sequence[Columns]) -> Columns:
    return stacked_columns(extended(columns, [REASON]) for columns in filtered_sides or [()])
