from typing import Annotated, Literal

from pydantic import Field

from dfarchitect.columns import BOOLEAN, REASON, Column, Columns, extended, find, require_distinct
from dfarchitect.engine.context import Context
from dfarchitect.node.base import Category, InputSchemas, Node, OutputSchemas, Tables
from dfarchitect.node.first_choices import SHARED_KEY
from dfarchitect.node.ports import REJECTS, InputPort, OutputPort
from dfarchitect.node.settings import Choices, ColumnOf, InputColumn, NewName, Settings, Text
from dfarchitect.relational.keys import keyed
from dfarchitect.relational.lookup import ANSWERS, OnConflict, look_up, why_unanswered

ReferenceColumn = Annotated[Text, ColumnOf("reference"), Field(title="In the reference")]
_ON_CONFLICT = {
    "reject": "Reject the row",
    "leave_missing": "Leave the added columns empty",
    "first": "Take the reference's first row",
    "last": "Take the reference's last row",
}
_NOT_FOUND = {"leave_missing": _ON_CONFLICT["leave_missing"], "reject": _ON_CONFLICT["reject"]}


class LookupKey(Settings):
    column: InputColumn
    """A column of the input."""
    reference: ReferenceColumn
    """The column of the reference that must equal it."""


class FetchedField(Settings):
    column: ReferenceColumn
    """The column to add."""
    name: Annotated[Text | None, Field(title="Rename to"), NewName()] = None
    """Another name for it."""


class FinerSettings(Settings):
    ignore_case_and_spacing: bool = False
    """Let keys agree that differ only in capitals, or in spaces around and between words."""
    found_column: Annotated[Text | None, NewName()] = None
    """Adds a column of this name that says whether the reference has the key."""


class LookupSettings(FinerSettings):
    keys: Annotated[list[LookupKey], Field(min_length=1), SHARED_KEY]
    """A reference row is found when all of these agree."""
    fields: list[FetchedField] = Field(default_factory=list, title="Added columns")
    """The columns to add. If none are chosen, all but the keys are."""
    not_found: Annotated[
        Literal["leave_missing", "reject"], Choices(lambda: list(_NOT_FOUND.items())), Field(title="If not found")
    ] = "leave_missing"
    """For a row whose key is missing, or is not in the reference."""
    conflicts: Annotated[OnConflict, Choices(lambda: list(_ON_CONFLICT.items())), Field(title="If in conflict")] = (
        "reject"
    )
    """For a row whose key is in several reference rows that disagree on the added columns."""


class Lookup(Node[LookupSettings]):
    """Adds columns from a reference table to each row, by key.

    Unlike Join, it never multiplies rows. Keys compare as in Join, and a missing key finds nothing.
    """

    type_name = "lookup"
    title = "Lookup"
    category = Category.UTILITIES
    inputs = (InputPort(), InputPort("reference", reference=True))
    outputs = (OutputPort(), REJECTS)

    def columns(self, inputs: InputSchemas) -> OutputSchemas:
        own, added = inputs["in"][0], [*self._fetched(inputs["reference"][0]), *self._flag()]
        return {"out": extended(own, added), "rejects": extended(own, [REASON])}

    def keeps_row_ids(self) -> bool:
        return True

    def judges_rows_alone(self) -> bool:
        return True

    def run(self, context: Context) -> Tables:
        s, steps, table, reference = self.settings, context.steps, context.input(), context.input("reference")
        pairs = [(key.column, key.reference) for key in s.keys]
        keys = keyed(steps, table, reference, pairs, loose=s.ignore_case_and_spacing)
        result = look_up(steps, keys, self._fetched(reference.columns), s.conflicts)
        added = {**result.values, **self._flag()}
        context.note_renames(table.columns, tuple(added))
        absent = table.rows - result.found
        context.report.details |= {"found": result.found, "not_found": absent, "conflicts": result.conflicts}
        if result.conflicts and s.conflicts != "reject":
            context.report.notes.append(f"Rows whose key has conflicting reference rows: {result.conflicts:,}.")
        faults = [f"{ANSWERS} > 1"] * (s.conflicts == "reject") + [f"{ANSWERS} = 0"] * (s.not_found == "reject")
        rejected = " OR ".join(faults) or "false"
        reason = why_unanswered(table.pick(key.column for key in s.keys), keys.present)
        return {
            "out": result.select(steps, table.columns, added, f"NOT ({rejected})"),
            "rejects": result.select(steps, table.columns, {REASON: reason}, rejected),
        }

    def _fetched(self, reference: Columns) -> dict[Column, str]:
        keys = [key.reference for key in self.settings.keys]
        chosen = [(find(reference, field.column), field.name) for field in self.settings.fields]
        chosen = chosen or [(column, None) for column in reference if column.name not in keys]
        fetched = [(Column(name or column.name, column.type), column.name) for column, name in chosen if column]
        require_distinct(column for column, _ in fetched)
        return dict(fetched)

    def _flag(self) -> dict[Column, str]:
        return {Column(name, BOOLEAN): f"{ANSWERS} > 0"} if (name := self.settings.found_column) else {}
