from typing import Annotated, Literal

from pydantic import Field

from dfarchitect.columns import Column, Columns, extended, find
from dfarchitect.engine.context import Context
from dfarchitect.engine.on_lists import ListStep, picking
from dfarchitect.engine.sql import as_text, identifier, literal, select_extended
from dfarchitect.engine.steps import Anyhow
from dfarchitect.engine.table import ROW
from dfarchitect.errors import SettingError
from dfarchitect.node.base import Category, InputSchemas, OutputSchemas, Tables
from dfarchitect.node.embedding import TRIAL
from dfarchitect.node.ports import OutputPort
from dfarchitect.node.service_ends import REASON, ServiceExit
from dfarchitect.node.settings import Choices, InputColumn, Settings, Text

_PARTS = {"records": "The records", "rejected": "Rejected records"}


class ServiceOutputSettings(Settings):
    holds: Annotated[
        Literal["records", "rejected"], Choices(lambda: list(_PARTS.items())), Field(title="Part of the answer")
    ] = "records"
    """The part of the answer that these rows go to. A job has one output for the records."""
    columns: list[InputColumn] = Field(default_factory=list)
    """The columns to give back, in this order. If none are chosen, all are."""
    reason_column: InputColumn | None = None
    """For rejected records: the column that says why, if not `reason`."""
    reason: Text = "it did not pass the job's checks"
    """For rejected records: why, where no column says."""


class ServiceOutput(ServiceExit[ServiceOutputSettings]):
    """Gives rows back to the caller, when the job is served with `dfarchitect serve`.

    Nodes wired to `trial` run only in a preview or a run.
    """

    type_name = "service_output"
    title = "Service Output"
    category = Category.DATA_OUTPUTS
    outputs = (OutputPort(TRIAL),)

    @property
    def rejecting(self) -> bool:
        return self.settings.holds == "rejected"

    def check(self) -> None:
        if self.settings.reason_column and not self.rejecting:
            raise SettingError(("reason_column",), "Only rejected records have a reason.")

    def columns(self, inputs: InputSchemas) -> OutputSchemas:
        chosen = self._chosen(inputs["in"][0])
        return {TRIAL: extended(chosen, [Column(REASON)]) if self.rejecting else chosen}

    def run(self, context: Context) -> Tables:
        table = context.input()
        chosen = self._chosen(table.columns)
        if self.rejecting:
            given = self._reasons(table.columns)
            reason = f"coalesce({as_text(given) if given else 'NULL'}, {literal(self.settings.reason)})"
            select = select_extended("t", chosen, {Column(REASON): reason})
        elif chosen == table.columns:
            return {TRIAL: table}
        else:
            select = ", ".join([ROW, *(identifier(column.name) for column in chosen)])
        return {TRIAL: context.steps.step(f"SELECT {select} FROM t", t=Anyhow(table))}

    def on_lists(self, columns: Columns) -> ListStep | None:
        return None if self.rejecting else picking([columns.index(column) for column in self._chosen(columns)])

    def _reasons(self, columns: Columns) -> Column | None:
        return find(columns, self.settings.reason_column or REASON) if self.rejecting else None

    def _chosen(self, columns: Columns) -> Columns:
        named = dict.fromkeys(filter(None, (find(columns, name) for name in self.settings.columns)))
        return tuple(column for column in named or columns if column != self._reasons(columns))
