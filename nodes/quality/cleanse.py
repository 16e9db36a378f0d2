from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from dfarchitect.columns import NUMBER, TEXT, Column, Columns, extended, find, name_key, names, numbered
from dfarchitect.engine.context import Context
from dfarchitect.engine.sql import as_text, identifier, literal, select_extended
from dfarchitect.engine.steps import Anyhow
from dfarchitect.engine.table import Table
from dfarchitect.errors import SettingError, suggest
from dfarchitect.node.base import Category, InputSchemas, OutputSchemas, Tables
from dfarchitect.node.cleanse_settings import INFORMATION, RECORD_STATUS, CleanseSettings
from dfarchitect.node.domain_settings import blaming_knowledge
from dfarchitect.node.ports import Cell, OutputPort
from dfarchitect.node.remembering import RememberingNode

if TYPE_CHECKING:
    from dfarchitect.cleansing.domain_fields import Cleansing, Field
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

        existing = inputs["in"][0]
        layouts = self._layouts(existing, self._fields(existing))
        rows = {port: extended(kept, list(added)) for port, (kept, added) in layouts.items()}
        return {**rows, "summary": SUMMARY_COLUMNS, "values": GROUP_COLUMNS}

    def rewritten_columns(self, existing: Columns) -> dict[str, str]:
        renamed = {name_key(rename.column): rename.to for rename in self.settings.renames}
        outputs = {} if self._data_only else {f"{field.column}_Output": field.column for field in self.settings.fields}
        return {renamed.get(name_key(name), name): source for name, source in outputs.items()}

    def keeps_row_ids(self) -> bool:
        return True

    def run(self, context: Context) -> Tables:
        from dfarchitect.cleansing import domain_counts
        from dfarchitect.cleansing.domain_fields import found, record_status
        from dfarchitect.memory.identities import key_notes

        steps, table, cleansing = context.steps, context.input(), self._prepared(context)
        fields = cleansing.fields
        context.report.notes += [*cleansing.notes, *key_notes(steps, table, self._naming(table))]
        with blaming_knowledge(("knowledge",)):
            judged = cleansing.judged(steps, table, for_review="values" in context.wanted)
        tables = {}
        for port, (kept, added) in self._layouts(table.columns, fields).items():
            rows = "t"
            if self._data_only:
                cleansed = (f"{found(n, 'output')} AS {identifier(one.column.name)}" for n, one in enumerate(fields))
                select, test = (f"* REPLACE ({', '.join(cleansed)})", "<>") if port == "out" else ("*", "=")
                rows = f"(SELECT {select} FROM t WHERE {record_status(len(fields))} {test} 'Invalid') AS t"
            tables[port] = steps.step(f"SELECT {select_extended('t', kept, added)} FROM {rows}", t=Anyhow(judged))
            context.note_renames(kept, tuple(added))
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
        from qkb.domains.published import published

        table, made = context.input(), [one.decision for one in self.decisions() if one.decision.kind == "value"]
        with blaming_knowledge(("knowledge",)):
            composites = published(self.settings.knowledge).composites()
            fields = self._fields(table.columns)
            return Cleansing.prepare(context.steps, table, fields, composites, made, self._naming(table))

    def _naming(self, table: Table) -> Naming:
        from dfarchitect.memory.identities import Naming

        if not self.settings.key:
            return Naming(None, table.columns)
        return Naming(find(table.columns, self.settings.key), table.pick(one.column for one in self.settings.fields))

    def _fields(self, existing: Columns) -> list[Field]:
        from dfarchitect.cleansing.domain_batches import NamedDomain
        from dfarchitect.cleansing.domain_fields import Field
        from qkb.domains.published import published
        from qkb.domains.sources import version_of

        settings, fields = self.settings, []
        taken = {name_key(f"{field.column}_{what}") for field in settings.fields for what in INFORMATION}
        for number, field in enumerate(settings.fields):
            with blaming_knowledge(("fields", number, "domain")):
                domain = published(settings.knowledge).domain(field.domain)
                version = version_of(settings.knowledge, domain.name)
                named = NamedDomain(settings.knowledge, domain.name, version, settings.standardize)
                offered = named.ready().columns if domain.source and settings.append else ()
            wanted = (f"{field.column}_{name}" for name in offered)
            appended = tuple(Column(numbered(name, taken) if name_key(name) in taken else name) for name in wanted)
            fields.append(Field(find(existing, field.column) or Column(field.column), named, field.required, appended))
        return fields

    def _layouts(self, existing: Columns, fields: Sequence[Field]) -> dict[str, tuple[Columns, dict[Column, str]]]:
        """By port of rows: the input's columns, and SQL for each added one."""
        from dfarchitect.cleansing.domain_fields import found, record_status

        information: dict[Column, str] = {}
        appended: dict[Column, str] = {}
        for number, field in enumerate(fields):
            for what in INFORMATION:
                column = Column(f"{field.column.name}_{what}", NUMBER if what == "Confidence" else TEXT)
                information[column] = as_text(field.column) if what == "Source" else found(number, what.lower())
            own = {column: found(number, f"appended_{at}") for at, column in enumerate(field.appended)}
            information, appended = information | own, appended | own
        information[Column(RECORD_STATUS)] = record_status(len(fields))
        new_names = self._new_names(tuple(information))

        def renamed(added: dict[Column, str]) -> dict[Column, str]:
            return {column._replace(name=new_names.get(column, column.name)): sql for column, sql in added.items()}

        if not self._data_only:
            return {"out": (existing, renamed(information))}
        reasons = (
            f"if({found(n, 'status')} = 'Invalid', {literal(one.column.name)} || ': ' || {found(n, 'reason')}, NULL)"
            for n, one in enumerate(fields)
        )
        mapped = {field.column for field in fields}
        return {
            "out": (tuple(Column(c.name) if c in mapped else c for c in existing), renamed(appended)),
            "invalid": (existing, renamed(information) | {Column("reason"): f"concat_ws('; ', {', '.join(reasons)})"}),
        }

    def _new_names(self, added: Columns) -> dict[Column, str]:
        new_names = {}
        for number, rename in enumerate(self.settings.renames):
            if not (column := find(added, rename.column)):
                message = f"This node adds no column '{rename.column}'.{suggest(rename.column, names(added))}"
                raise SettingError(("renames", number, "column"), message)
            new_names[column] = rename.to
        final = [name_key(new_names.get(column, column.name)) for column in added] + ["reason"] * self._data_only
        for number, rename in enumerate(self.settings.renames):
            if final.count(name_key(rename.to)) > 1:
                raise SettingError(("renames", number, "to"), f"Two columns would be named '{rename.to}'.")
        return new_names
