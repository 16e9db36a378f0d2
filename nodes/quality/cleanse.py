from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING

from dfarchitect.columns import Columns, extended, find, name_key
from dfarchitect.engine.context import Context
from dfarchitect.engine.steps import Anyhow
from dfarchitect.engine.table import Table
from dfarchitect.errors import SettingError
from dfarchitect.node.base import Category, InputSchemas, OutputSchemas, Tables
from dfarchitect.node.cleanse_settings import RECORD_STATUS, CleanseSettings
from dfarchitect.node.domain_settings import blaming_knowledge
from dfarchitect.node.ports import Cell, OutputPort
from dfarchitect.node.remembering import RememberingNode

if TYPE_CHECKING:
    from dfarchitect.cleansing.domain_fields import Cleansing
    from dfarchitect.memory.identities import Naming

_COUNTS = ("rows", "correct", "corrected", "suggested", "new", "invalid")
_ABOUT = (
    OutputPort("summary", "profile", counted=False, counts=_COUNTS),
    OutputPort("values", "cleansing", counted=False, counts=("count",)),
)


class Cleanse(RememberingNode[CleanseSettings]):
    """Checks values against domains, and corrects those that it can.

    Each value is Correct, Corrected, Suggested, New or Invalid, with a reason and a confidence. A suggestion replaces
    a value only once it is approved in review. `summary` counts the statuses, and `values` lists each distinct value.
    """

    type_name = "cleanse"
    title = "Cleanse"
    category = Category.QUALITY
    outputs: tuple[OutputPort, ...] = (OutputPort(), *_ABOUT)

    def __init__(self, settings: CleanseSettings) -> None:
        super().__init__(settings)
        self._data_only = settings.output == "data_only"
        if self._data_only:
            self.outputs = (OutputPort(), OutputPort("invalid", "rejects"), *_ABOUT)

    def check(self) -> None:
        from qkb.domains.published import published
        from qkb.domains.sources import version_of

        with blaming_knowledge(("knowledge",)):
            published(self.settings.knowledge)
        columns = [name_key(field.column) for field in self.settings.fields]
        for number, field in enumerate(self.settings.fields):
            if columns.index(columns[number]) < number:
                raise SettingError(("fields", number, "column"), f"'{field.column}' already has a domain.")
            with blaming_knowledge(("fields", number, "domain")):
                version_of(self.settings.knowledge, field.domain)

    def versions(self) -> Mapping[str, str]:
        from qkb.domains.published import published
        from qkb.domains.sources import source_version

        with blaming_knowledge(("knowledge",)):
            base = published(self.settings.knowledge)
            domains = [base.domain(field.domain) for field in self.settings.fields]
            sources = {f"source_version:{d.name}": source_version(base.folder, d.source) for d in domains if d.source}
        return {"published_version": base.label, **sources, **super().versions()}

    def columns(self, inputs: InputSchemas) -> OutputSchemas:
        from dfarchitect.cleansing.domain_counts import SUMMARY_COLUMNS
        from dfarchitect.cleansing.value_decisions import GROUP_COLUMNS
        from dfarchitect.node.cleanse_layout import fields_of, port_layouts

        existing = inputs["in"][0]
        layouts = port_layouts(self.settings, existing, fields_of(self.settings, existing))
        rows = {port: extended(layout.kept, list(layout.added)) for port, layout in layouts.items()}
        return {**rows, "summary": SUMMARY_COLUMNS, "values": GROUP_COLUMNS}

    def rewritten_columns(self, existing: Columns) -> dict[str, str]:
        renamed = {name_key(rename.column): rename.to for rename in self.settings.renames}
        outputs = {} if self._data_only else {f"{field.column}_Output": field.column for field in self.settings.fields}
        return {renamed.get(name_key(name), name): source for name, source in outputs.items()}

    def keeps_row_ids(self) -> bool:
        return True

    def run(self, context: Context) -> Tables:
        from dfarchitect.cleansing import domain_counts
        from dfarchitect.memory.identities import key_notes
        from dfarchitect.node.cleanse_layout import port_layouts

        steps, table, cleansing = context.steps, context.input(), self._prepared(context)
        fields = cleansing.fields
        context.report.notes += [*cleansing.notes, *key_notes(steps, table, self._naming(table))]
        with blaming_knowledge(("knowledge",)):
            judged = cleansing.judged(steps, table, for_review="values" in context.wanted)
        tables = {}
        for port, layout in port_layouts(self.settings, table.columns, fields).items():
            tables[port] = steps.step(layout.query, t=Anyhow(judged))
            context.note_renames(layout.kept, tuple(layout.added))
        counts = domain_counts.status_counts(steps, judged, len(fields))
        for label, counter in zip([*(one.column.name for one in fields), RECORD_STATUS], counts, strict=True):
            said = (f"{counter[status]:,} {name}" for name, status in domain_counts.COUNTED.items() if counter[status])
            context.report.details[f"statuses:{label}"] = ", ".join(said) or "none"
        context.report.waiting["suggested_values"] = sum(one[domain_counts.COUNTED["suggested"]] for one in counts[:-1])
        tables["summary"] = domain_counts.summary(steps, fields, counts, RECORD_STATUS)
        if "values" in context.wanted:
            tables["values"] = domain_counts.groups(steps, judged, fields)
        return tables

    def drill(self, context: Context, cell: Cell) -> Table:
        from dfarchitect.cleansing.domain_counts import rows_of_group, rows_of_status

        steps, table, cleansing = context.steps, context.input(), self._prepared(context)
        columns = [one.column.name for one in cleansing.fields]
        number = columns.index(cell.row["column"] or "") if cell.row["domain"] else None
        if cell.port == "values" and number is not None:
            return rows_of_group(steps, table, cleansing, number, cell.row, self._naming(table))
        return rows_of_status(steps, table, cleansing, number, cell.column)

    def _prepared(self, context: Context) -> Cleansing:
        from dfarchitect.cleansing.domain_fields import Cleansing
        from dfarchitect.node.cleanse_layout import fields_of
        from qkb.domains.published import published

        table, made = context.input(), [one.decision for one in self.decisions() if one.decision.kind == "value"]
        with blaming_knowledge(("knowledge",)):
            composites = published(self.settings.knowledge).composites()
            fields = fields_of(self.settings, table.columns)
            return Cleansing.prepare(context.steps, table, fields, composites, made, self._naming(table))

    def _naming(self, table: Table) -> Naming:
        from dfarchitect.memory.identities import Naming

        if not self.settings.key:
            return Naming(None, table.columns)
        return Naming(find(table.columns, self.settings.key), table.pick(one.column for one in self.settings.fields))
