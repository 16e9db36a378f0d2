from typing import Annotated

from pydantic import Field

from dfarchitect.columns import displaced
from dfarchitect.engine.context import Context
from dfarchitect.engine.table import Table
from dfarchitect.errors import SettingError
from dfarchitect.node.base import Category, InputSchemas, Node, OutputSchemas, Tables
from dfarchitect.node.join_settings import JoinKeys
from dfarchitect.node.ports import InputPort
from dfarchitect.node.settings import Choices, Rare, Settings
from dfarchitect.relational.join import Census, Kind, join, joined_columns, take_census, usual_row_limit
from dfarchitect.relational.keys import keyed
from dfarchitect.relational.tracing import tagged

_KINDS = {
    "inner": "Inner: only rows that have a partner",
    "left": "Left: every left row",
    "right": "Right: every right row",
    "full": "Full: every row of both",
    "anti": "Anti: left rows that have no partner",
}


class JoinSettings(Settings):
    keys: JoinKeys
    """Two rows are partners when all of these agree."""
    kind: Annotated[Kind, Choices(lambda: list(_KINDS.items())), Field(title="Rows to keep")] = "inner"
    """Whether rows without a partner come out too."""
    ignore_case_and_spacing: bool = False
    """Let keys agree that differ only in capitals, or in spaces around and between words."""
    row_limit: Annotated[Annotated[int, Field(ge=1)] | None, Rare()] = None
    """A larger join is refused. Unless set: a million rows, or five times both inputs if that is more."""


class Join(Node[JoinSettings]):
    """Puts the rows of two tables side by side where their keys agree.

    All columns of both come out; a right one whose name is taken gets a number. A missing key joins nothing. The
    number 5021 joins the text 5021, but 00417 does not join 417.
    """

    type_name = "join"
    title = "Join"
    category = Category.UTILITIES
    inputs = (InputPort("left"), InputPort("right"))
    keeps_rows = False

    def __init__(self, settings: JoinSettings) -> None:
        super().__init__(settings)
        self.inputs = (InputPort("left"), InputPort("right", reference=settings.kind == "anti"))

    def columns(self, inputs: InputSchemas) -> OutputSchemas:
        return {"out": joined_columns(inputs["left"][0], inputs["right"][0], self.settings.kind)}

    def run(self, context: Context) -> Tables:
        s, left, right, report = self.settings, context.input("left"), context.input("right"), context.report
        pairs = [(key.left, key.right) for key in s.keys]
        keys = keyed(context.steps, left, right, pairs, loose=s.ignore_case_and_spacing)
        census = take_census(context.steps, keys)
        alone = {"left": left.rows - census.left_matched, "right": right.rows - census.right_matched}
        report.details |= {"left_matched": census.left_matched, "left_unmatched": alone["left"]}
        report.details |= {"right_matched": census.right_matched, "right_unmatched": alone["right"]}
        if s.kind != "anti":
            dropped = {side: rows for side, rows in alone.items() if s.kind not in (side, "full")}
            self._refuse_runaway(census, sum(alone.values()) - sum(dropped.values()), left.rows + right.rows)
            report.details["pairs"] = census.pairs
            if s.kind == "inner" and any(dropped.values()):
                counts = " and ".join(f"{rows:,} on the {side}" for side, rows in dropped.items() if rows)
                report.notes.append(f"Rows without a partner were left out: {counts}.")
            if census.pairs > max(census.left_matched, census.right_matched):
                report.notes.append("Keys repeat on both sides, so rows of both tables come out more than once.")
            for old, new in displaced(right.columns, left.columns).items():
                report.notes.append(f"The right table's column '{old}' was renamed '{new}'.")
        return {"out": join(context.steps, left.columns, right.columns, keys, s.kind)}

    def trace(self, context: Context, port: str, given: Table) -> Table:
        s, steps = self.settings, context.steps
        left = tagged(steps, context.input("left"), 0, {key.left for key in s.keys})
        right = tagged(steps, context.input("right"), 1, {key.right for key in s.keys})
        keys = keyed(steps, left, right, [(key.left, key.right) for key in s.keys], loose=s.ignore_case_and_spacing)
        return join(steps, left.columns[-1:], right.columns[-1:], keys, s.kind)

    def _refuse_runaway(self, census: Census, single_rows: int, rows_in: int) -> None:
        limit = self.settings.row_limit or usual_row_limit(rows_in)
        if (rows := census.pairs + single_rows) <= limit:
            return
        cause = ""
        if census.busiest and census.busiest[1:] != (1, 1):
            key, ones, others = census.busiest
            columns = ", ".join(pair.left for pair in self.settings.keys)
            cause = f" The key '{key}' of {columns} is in {ones:,} left rows and {others:,} right rows."
        raise SettingError(
            ("row_limit",),
            f"The join would give {rows:,} rows, and the limit is {limit:,}.{cause} "
            "Add a key, remove the repeats, or raise the limit.",
        )
