from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from dfarchitect.columns import Column, Columns, require_column
from dfarchitect.engine.context import Context
from dfarchitect.engine.sql import as_text, identifier, select_text
from dfarchitect.engine.steps import Anyhow
from dfarchitect.engine.table import ROW, Table
from dfarchitect.errors import SettingError
from dfarchitect.matching import fields
from dfarchitect.matching.model import Model, read_model
from dfarchitect.matching.on_file import VERDICT_COLUMNS, with_verdicts
from dfarchitect.matching.records import Comparisons
from dfarchitect.node.base import Category, ColumnAdder, InputSchemas, OutputSchemas, Tables
from dfarchitect.node.first_choices import MATCHED, likely, row_per_column
from dfarchitect.node.knowledge_node import KnowledgeNode
from dfarchitect.node.knowledge_settings import KnowledgeSettings
from dfarchitect.node.match_node import MatchField, Probability
from dfarchitect.node.ports import InputPort
from dfarchitect.node.settings import ColumnOf, FilePath, FileRole, Rare, Text

if TYPE_CHECKING:
    from dfarchitect.matching.reference import Reference


class FindOnFileSettings(KnowledgeSettings):
    fields: Annotated[
        list[MatchField],
        Field(min_length=1, max_length=60, title="Columns"),
        row_per_column(*MATCHED, also_in=("in", "reference")),
    ]
    """The columns to compare. Both inputs must have them."""
    key_column: Annotated[Text, ColumnOf("reference"), Field(title="Record ID column"), likely("record_id")]
    """The column of the reference that names each record, such as a customer number."""
    match_cutoff: Annotated[Probability, Field(title="Cut-off for yes")] = 0.9
    """How sure it must be, from 0 to 1, to say that a record is on file."""
    review_cutoff: Annotated[Probability, Field(title="Cut-off for maybe")] = 0.2
    """How sure it must be, from 0 to 1, to say that a record may be."""
    model: Annotated[
        Annotated[FilePath, FileRole("read", patterns=("*.json",))] | None, Field(title="Saved model"), Rare()
    ] = None
    """A model saved by Probabilistic Match, to use instead of learning one from the reference."""


class FindOnFile(KnowledgeNode[FindOnFileSettings], ColumnAdder[FindOnFileSettings]):
    """Tells for each row whether a reference has it already, despite typing errors, nicknames and moves.

    Adds `on_file` (yes, maybe or no), the best record's `on_file_key` and `on_file_probability`, and `on_file_matches`,
    the number of records that reach yes. It compares as Probabilistic Match does, but learns from the reference alone
    and judges each row on its own. A served job prepares the reference once.
    """

    type_name = "find_on_file"
    title = "Find on File"
    category = Category.INTEGRATION
    inputs = (InputPort(), InputPort("reference", reference=True))

    _prepared: "tuple[Table, Table, Reference] | None" = None

    def check(self) -> None:
        super().check()
        s = self.settings
        if s.review_cutoff > s.match_cutoff:
            raise SettingError(("review_cutoff",), "This cannot be above the cut-off for yes.")
        if all(field.holds == "veto" for field in s.fields):
            raise SettingError(("fields",), "Add a field to match on. A veto only keeps records apart.")

    def judges_rows_alone(self) -> bool:
        return True

    def added_columns(self) -> Columns:
        return VERDICT_COLUMNS

    def columns(self, inputs: InputSchemas) -> OutputSchemas:
        for port in self.inputs:
            self._compared(inputs[port.name][0], port.name)
        self._model(self._comparisons())
        return super().columns(inputs)

    def run(self, context: Context) -> Tables:
        steps, table, s = context.steps, context.input(), self.settings
        keys, reference = self._reference(context)
        pairs = reference.look_up(self._as_text(context, table, "in"), s.review_cutoff)
        return {"out": with_verdicts(steps, table, pairs, keys, s.match_cutoff)}

    def _reference(self, context: Context) -> "tuple[Table, Reference]":
        """Its keys, and the rest of it prepared. A served job gives the same table for every request."""
        from dfarchitect.matching.reference import Reference

        steps, given = context.steps, context.input("reference")
        if not self._prepared or self._prepared[0] is not given:
            rows, comparisons = steps.number(given, ROW), self._comparisons()
            key = f"SELECT {ROW}, {select_text(rows.pick([self.settings.key_column]))} FROM t"
            keys = steps.step(f"FROM ({key}) AS keys({ROW}, key)", t=Anyhow(rows))
            compared = self._as_text(context, rows, "reference")
            reference = Reference(steps, comparisons, compared, self._model(comparisons), context.progress)
            self._prepared = given, keys, reference
        return self._prepared[1:]

    def _as_text(self, context: Context, table: Table, port: str) -> Table:
        found = self._compared(table.columns, port)
        select = ", ".join(f"{as_text(column)} AS {identifier(name)}" for name, column in found.items())
        return context.steps.step(f"SELECT {ROW}, {select} FROM t", t=Anyhow(table))

    def _compared(self, columns: Columns, port: str) -> dict[str, Column]:
        listed = enumerate(field.column for field in self.settings.fields)
        return {name: require_column(columns, name, ("fields", n, "column"), port) for n, name in listed}

    def _comparisons(self) -> Comparisons:
        listed = [fields.Field(Column(f.column), f.holds, f.name, f.tolerance) for f in self.settings.fields]
        return Comparisons(listed, self.knowledge)

    def _model(self, comparisons: Comparisons) -> Model | None:
        return read_model(self.settings.model, comparisons.factors) if self.settings.model else None
