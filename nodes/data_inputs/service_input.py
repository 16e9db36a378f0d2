from typing import Annotated

from pydantic import Field

from dfarchitect.columns import Column, Columns, extended, names, require_column
from dfarchitect.engine.context import Context
from dfarchitect.engine.sql import as_text, identifier, literal, select_extended
from dfarchitect.engine.steps import Anyhow
from dfarchitect.engine.table import ROW, Table
from dfarchitect.node.base import Category, InputSchemas, OutputSchemas, Tables
from dfarchitect.node.embedding import TRIAL
from dfarchitect.node.ports import REJECTS, InputPort, OutputPort
from dfarchitect.node.service_ends import BLANKS, REASON, ServiceEntry
from dfarchitect.node.settings import NewName, OwnColumn, Settings
from dfarchitect.node.typed_table import load_typed, typed_columns, typed_rows


class ServiceInputSettings(Settings):
    rows: Annotated[list[list[str | None]], Field(min_length=1, title="Columns and samples"), NewName()]
    """The first row names the columns of a request. Below it, type invented records: the service's page shows them."""
    required: list[OwnColumn] = Field(default_factory=list, title="Required columns")
    """A record with no value in one of these is rejected."""


class ServiceInput(ServiceEntry[ServiceInputSettings]):
    """Brings in the records of a request, when the job is served with `dfarchitect serve`.

    In a preview or a run it gives its samples, or else the rows wired to `trial`. Every value is text.
    """

    type_name = "service_input"
    title = "Service Input"
    category = Category.DATA_INPUTS
    inputs = (InputPort(TRIAL, required=False),)
    outputs = (OutputPort(), REJECTS)
    keeps_rows = False  # Its samples come from no input.

    @property
    def fields(self) -> Columns:
        return typed_columns(self.settings.rows)

    @property
    def required(self) -> dict[str, str]:
        found = (require_column(self.fields, name, ("required", n)) for n, name in enumerate(self.settings.required))
        return {column.name: f"'{column.name}' needs a value" for column in found}

    @property
    def samples(self) -> list[list[str | None]]:
        return list(typed_rows(self.settings.rows).values())

    def columns(self, inputs: InputSchemas) -> OutputSchemas:
        self.settings.required = list(self.required)
        for wired in inputs.get(TRIAL, ()):
            self._found_in(wired)
        return {"out": self.fields, REJECTS.name: extended(self.fields, [Column(REASON)])}

    def run(self, context: Context) -> Tables:
        steps = context.steps
        table = self._tried(context) if TRIAL in context.inputs else load_typed(steps, self.settings.rows)
        cases = (
            f"WHEN coalesce(trim(t.{identifier(name)}, {literal(BLANKS)}), '') = '' THEN {literal(why)}"
            for name, why in self.required.items()
        )
        reason = f"(CASE WHEN false THEN '' {' '.join(cases)} END)"
        rejected = select_extended("t", table.columns, {Column(REASON): reason})
        return {
            "out": steps.step(f"FROM t WHERE {reason} IS NULL", t=Anyhow(table)),
            REJECTS.name: steps.step(f"SELECT {rejected} FROM t WHERE {reason} IS NOT NULL", t=Anyhow(table)),
        }

    def _tried(self, context: Context) -> Table:
        table = context.input(TRIAL)
        pairs = zip(self._found_in(table.columns), names(self.fields), strict=True)
        cells = (f"nullif({as_text(column)}, '') AS {identifier(name)}" for column, name in pairs)
        return context.steps.step(f"SELECT {ROW}, {', '.join(cells)} FROM t", t=Anyhow(table))

    def _found_in(self, wired: Columns) -> list[Column]:
        return [require_column(wired, name, ("rows",), TRIAL) for name in names(self.fields)]
