"""A job that is prepared once, and then answers request after request."""

import math
import time
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field, replace
from typing import Self

import pyarrow as pa
from duckdb import DuckDBPyConnection, DuckDBPyRelation

from dfarchitect.columns import NUMBER, Column, Columns, extended, names
from dfarchitect.engine.context import Context
from dfarchitect.engine.control import Cancellation
from dfarchitect.engine.executor import Executor, Options, Result
from dfarchitect.engine.on_lists import Lists, ListStep
from dfarchitect.engine.table import ROW, Table
from dfarchitect.job.model import Source
from dfarchitect.job.planned import Plan, PlannedNode, RunningNodes
from dfarchitect.node.base import Category, InputSchemas, Node, OutputSchemas, Tables
from dfarchitect.node.embedding import TRIAL
from dfarchitect.node.ports import REJECTS, OutputPort
from dfarchitect.node.service_ends import BLANKS, REASON, ServiceEntry
from dfarchitect.node.settings import Settings
from dfarchitect.service.json_values import Record, finite, json_rows
from dfarchitect.service.limits import Limits, RefusalError
from dfarchitect.service.request_steps import RequestSteps
from dfarchitect.service.served_part import ServedPart
from dfarchitect.staging import Staging

Rows = Sequence[Sequence[str | None]]
_ROWS_BETWEEN_CHECKS = 50


@dataclass
class Answer:
    records: list[Record] = field(default_factory=list)
    rejected: list[Record] = field(default_factory=list)
    """Each has `index`, `reason` and `record`."""
    places: list[int] = field(default_factory=list, compare=False)
    """Where the engine gave the records, the row id of each less one."""


class _Deadline(Cancellation):
    """Unlike its base, it can be used again."""

    at = math.inf

    @property
    def asked(self) -> bool:
        return time.monotonic() > self.at


class _Computed(Node[Settings]):
    """Stands in a plan for a node whose tables are there already."""

    type_name = title = "computed"
    category = Category.UTILITIES

    def __init__(self, tables: Tables) -> None:
        self._tables = tables

    def columns(self, inputs: InputSchemas) -> OutputSchemas:
        return {port: table.columns for port, table in self._tables.items()}

    def run(self, context: Context) -> Tables:
        return self._tables


class PreparedJob:
    """`answer` takes one call at a time. Where the job `is_fused`, `answer_fused` may be called beside it."""

    def __init__(self, part: ServedPart, limits: Limits, memory_limit: str | None = None, *, fuse: bool = True) -> None:
        entry = part.entry.node
        assert isinstance(entry, ServiceEntry)
        self.part, self.limits, self._memory_limit = part, limits, memory_limit
        self.fields, self.required, self.samples = entry.fields, entry.required, entry.samples
        self.notes: list[str] = []
        self._required = [(names(self.fields).index(name), why) for name, why in self.required.items()]
        self._rejects_columns = names(extended(self.fields, [Column(REASON)]))[:-1]
        self._wired = {wire.source for wire in part.plan.job.wires()}
        self._numbered = part.keeping_row_ids()
        self._fuses = fuse and Source(part.entry.id, REJECTS.name) not in self._wired
        self._deadline = _Deadline()
        self._chain: list[tuple[PlannedNode, ListStep]] = []
        with ExitStack() as stack:
            self._steps = stack.enter_context(RequestSteps(memory_limit, self._deadline))
            self._steps.collect(_never_spill)
            self._fixed = self._compute_fixed()
            self.columns = self._try_out()
            self._chain = list(self._fusable()) if fuse else []
            self._cleanup = stack.pop_all()
        self.is_fused = bool(self._chain) and self._chain[-1][0] is part.records
        self.judges_rows_alone = not self.is_fused and part.judges_rows_alone()
        self._names = names(self.columns)
        self._numbers = [n for n, column in enumerate(self.columns) if column.type == NUMBER]

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._cleanup.close()

    def renewed(self) -> "PreparedJob":
        """The job prepared for today. This one is closed, unless that fails."""
        job = PreparedJob(self.part.renewed(), self.limits, self._memory_limit)
        self.close()
        return job

    def answer_together(self, requests: Sequence[Rows], deadline: float = math.inf) -> list[Answer]:
        """What `answer` gives for each, from one pass. Only where the job `judges_rows_alone`."""
        whole = self.answer([row for rows in requests for row in rows], deadline)
        answers = [Answer() for _ in requests]
        owners = [(one, index) for one, rows in zip(answers, requests, strict=True) for index in range(len(rows))]
        for place, record in zip(whole.places, whole.records, strict=True):
            owners[place][0].records.append(record)
        for rejected in whole.rejected:
            owner, index = owners[rejected["index"]]
            owner.rejected.append(rejected | {"index": index})
        return answers

    def answer(self, rows: Rows, deadline: float = math.inf) -> Answer:
        """Raises RunError or CancelledError. `deadline` is by `time.monotonic`."""
        self._deadline.at = deadline
        try:
            return self._answer_in_slices(rows) if self.is_fused else self._answer_by_engine(rows)
        finally:
            self._deadline.at = math.inf
            if not self.is_fused:
                self._forget()

    def _forget(self) -> None:
        """Lets go of the last executor, which holds the request. Any step then drops the tables."""
        self._steps.on_progress = lambda _: None
        self._steps.collect("SELECT 1")

    def answer_fused(self, rows: Rows, first_index: int = 0) -> Answer:
        _, lists, rejected = self._through_chain(rows, first_index)
        if lists and self._numbers:
            lists = [list(map(finite, values)) if n in self._numbers else values for n, values in enumerate(lists)]
        return Answer([dict(zip(self._names, row, strict=True)) for row in zip(*lists, strict=True)], rejected)

    def _answer_in_slices(self, rows: Rows) -> Answer:
        whole = Answer()
        for start in range(0, len(rows), _ROWS_BETWEEN_CHECKS):
            self._deadline.check()
            part = self.answer_fused(rows[start : start + _ROWS_BETWEEN_CHECKS], start)
            whole.records += part.records
            whole.rejected += part.rejected
        return whole

    def _through_chain(self, rows: Rows, first_index: int) -> tuple[list[int], Lists, list[Record]]:
        """The row ids and values after the fused nodes, and the records that the Service Input rejects."""
        ids, kept, rejected = [], [], []
        for index, row in enumerate(rows, first_index):
            if reason := next((why for place, why in self._required if not (row[place] or "").strip(BLANKS)), None):
                record = dict(zip(self._rejects_columns, row, strict=True))
                rejected.append({"index": index, REASON: reason, "record": record})
            else:
                ids.append(index + 1)
                kept.append(row)
        lists: Lists = list(zip(*kept, strict=True))
        for _, step in self._chain if kept else ():
            lists = step(lists)
        return ids, lists, rejected

    def _answer_by_engine(self, rows: Rows) -> Answer:
        answer, plan = Answer(), self._fixed
        if self._fuses:
            plan = self._plan_after_chain(rows, answer.rejected)
        given = None if self._fuses else self._steps.table_of(self.fields, rows)
        for planned, result in self._compute(plan, plan.nodes, given):
            if planned.id in self.part.per_request:
                self._gather(planned, result, answer)
        answer.rejected.sort(key=lambda one: math.inf if one["index"] is None else one["index"])
        return answer

    def _plan_after_chain(self, rows: Rows, rejected: list[Record]) -> Plan:
        last, batches = self._chain[-1][0] if self._chain else self.part.entry, []
        columns = last.output_columns[last.outputs[0].name] or ()
        for start in range(0, len(rows), _ROWS_BETWEEN_CHECKS):
            self._deadline.check()
            ids, lists, refused = self._through_chain(rows[start : start + _ROWS_BETWEEN_CHECKS], start)
            rejected += refused
            if ids:
                batches.append(pa.table([ids, *map(list, lists)], names=[ROW, *names(columns)]))
        joined = [pa.concat_tables(batches, promote_options="default")] if batches else []
        computed = _computed(last, {last.outputs[0].name: self._steps.load(columns, joined)})
        fused = {self.part.entry.id, *(planned.id for planned, _ in self._chain)}
        rest = {node_id: planned for node_id, planned in self._fixed.nodes.items() if node_id not in fused}
        return replace(self._fixed, nodes=RunningNodes({last.id: computed, **rest}))

    def _gather(self, planned: PlannedNode, result: Result, answer: Answer) -> None:
        if result.inner_rejects:
            raise RefusalError(422, str(result.inner_rejects))
        if planned.id == self.part.records.id:
            for row_id, record in self._rows(result.tables[TRIAL]):
                answer.records.append(record)
                answer.places.append(row_id - 1)
        unwired = (port.name for port in planned.outputs if self._is_unwired_rejects(planned, port))
        is_rejecting = any(planned.id == end.id for end in self.part.rejecting)
        for port in [TRIAL] if is_rejecting else unwired:
            for row_id, record in self._rows(result.tables[port]):
                index = row_id - 1 if planned.id in self._numbered else None
                answer.rejected.append({"index": index, REASON: record.pop(REASON), "record": record})

    def _is_unwired_rejects(self, planned: PlannedNode, port: OutputPort) -> bool:
        return port.kind == "rejects" and Source(planned.id, port.name) not in self._wired

    def _rows(self, table: Table) -> Iterator[tuple[int, Record]]:
        if table.rows > (most := self.limits.answer_rows):
            raise RefusalError(413, f"The answer would have more than {most:,} rows. Send fewer records.")
        return json_rows(self._steps, table)

    def _compute(self, plan: Plan, ids: Collection[str], request: Table | None) -> Iterator[tuple[PlannedNode, Result]]:
        given = {self.part.entry.id: {TRIAL: [request]}} if request else {}
        # As in a preview, nothing that is staged is ever committed.
        with Staging() as staging:
            options = Options(cancellation=self._deadline, threads=1)
            executor = Executor(plan, self._steps, staging, options, only_wired=True, previewing=True, given=given)
            for planned, result in executor.compute(ids):
                if planned.id not in self.part.per_request and (problem := executor.unwired_rejects(planned, result)):
                    raise executor.failure(problem)
                yield planned, result

    def _compute_fixed(self) -> Plan:
        """The plan with all that does not depend on a request worked out."""
        plan, per_request = self.part.plan, self.part.per_request
        read = {wire.source for wire in plan.job.wires() if wire.node in per_request}
        nodes = {}
        for planned, result in self._compute(plan, set(plan.nodes) - per_request, None):
            self.notes += [f"{planned.id}: {note}" for note in result.report.notes]
            ports = (port for port in planned.outputs if Source(planned.id, port.name) in read)
            if tables := {name: result.tables[name] for port in ports for name in (port.name, *port.beside)}:
                nodes[planned.id] = _computed(planned, tables)
        nodes |= {name: one for name, one in plan.nodes.items() if name in per_request}
        return replace(plan, nodes=RunningNodes(nodes))

    def _try_out(self) -> Columns:
        """Runs the samples, which loads what the nodes need and finds a broken job before a caller does."""
        samples = self._steps.table_of(self.fields, self.samples)
        results = {planned.id: result for planned, result in self._compute(self._fixed, self._fixed.nodes, samples)}
        return results[self.part.records.id].tables[TRIAL].columns

    def _fusable(self) -> Iterator[tuple[PlannedNode, ListStep]]:
        """The nodes that follow the Service Input in a single line, as far as each can work on lists."""
        planned, wires = self.part.entry, self.part.plan.job.wires()
        while len(leaving := [wire for wire in wires if wire.source.node == planned.id]) == 1:
            port, following = leaving[0].source.port, self.part.plan.nodes[leaving[0].node]
            columns, is_only_wire = planned.output_columns[port], sum(map(len, following.sources.values())) == 1
            if port != planned.outputs[0].name or not (columns and is_only_wire and following.node):
                return
            if not (step := following.node.on_lists(columns)):
                return
            yield (planned := following), step


def _computed(planned: PlannedNode, tables: Mapping[str, Table]) -> PlannedNode:
    # The rejects among them are wired, or the job would not have started.
    outputs = tuple(port for port in planned.outputs if port.name in tables)
    return replace(planned, node=_Computed(tables), sources={}, inputs=(), outputs=outputs, inner=None)


def _never_spill(connection: DuckDBPyConnection) -> DuckDBPyRelation:
    connection.execute("SET temp_directory = ''")
    return connection.sql("SELECT 1")
