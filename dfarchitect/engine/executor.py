"""Computes a plan's nodes. Publishing their effects is left to the caller."""

import time
from collections.abc import Callable, Collection, Generator, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from pathlib import Path

import duckdb

from dfarchitect import __version__
from dfarchitect.engine.cache import Cache
from dfarchitect.engine.context import Context, Origin
from dfarchitect.engine.control import Cancellation, CancelledError, Listener
from dfarchitect.engine.embedded import InnerRun
from dfarchitect.engine.fingerprint import cache_key
from dfarchitect.engine.local import LocalSteps
from dfarchitect.engine.rejected_rows import first_rejection
from dfarchitect.engine.report import NodeReport, RunReport
from dfarchitect.engine.schedule import Schedule
from dfarchitect.engine.steps import Steps
from dfarchitect.engine.table import Table
from dfarchitect.errors import JobError, Problem, RunError, SettingError, UserError
from dfarchitect.full_disk import why_full
from dfarchitect.job.model import Source
from dfarchitect.job.planned import Plan, PlannedNode
from dfarchitect.node.base import ColumnAdder
from dfarchitect.staging import Staging


@dataclass(frozen=True)
class Options:
    memory_limit: str | None = None
    cache: Cache | None = None
    listener: Listener | None = None
    cancellation: Cancellation | None = None
    on_stage: Callable[[Path], None] | None = None
    """Told of each temporary file and new folder beside an output, for whoever may kill the run."""
    scheduler: str | None = field(default=None, kw_only=True)
    """The address of a Dask scheduler, or `local` to start one. Only whole runs use it."""
    on_publish: Callable[[], None] | None = None
    """Told once it is too late to stop the run."""
    threads: int | None = field(default=None, kw_only=True)
    """How many nodes may run at once. By default, one for each core."""


@dataclass
class Result:
    tables: dict[str, Table]
    report: NodeReport
    truncated: bool
    """Whether it comes from only the head of a source."""
    key: str | None = None
    own_rejects: Problem | None = None
    """Rows that the node rejected, where nothing takes them."""
    inner_rejects: Problem | None = None
    """Rows that were rejected inside an embedded job, where nothing takes them."""


@dataclass
class Executor:
    plan: Plan
    steps: Steps
    staging: Staging
    options: Options
    head: int | None = None
    only_wired: bool = False
    """Lets nodes leave out the uncounted ports that nothing reads."""
    previewing: bool = False
    """Leaves out the nodes of an embedded job that its outputs do not need."""
    given: Mapping[str, Mapping[str, list[Table]]] = field(default_factory=dict)
    """For an embedded job: by node and port, the tables that come from the outer job."""
    report: RunReport = field(init=False)

    def __post_init__(self) -> None:
        self.report = RunReport(version=__version__, started=datetime.now(UTC), variables=self.plan.variables)

    def compute(
        self, ids: Collection[str], keep: Collection[str] | None = None
    ) -> Generator[tuple[PlannedNode, Result], None, None]:
        """Each node's result, in the plan's order. Later nodes may be running meanwhile; closing it stops them.

        With `keep`, only those nodes' results have tables. The others' need not wait for their turn to be freed.
        """
        nodes = [node for node in self.plan.nodes.values() if node.id in ids]
        with closing(Schedule(self, nodes, ids if keep is None else keep)) as schedule:
            for node in nodes:
                with self.failing(node.id):
                    result = schedule.result(node)
                self.report.nodes.append(result.report)
                yield node, result

    def run_node(self, node: PlannedNode, results: Mapping[str, Result]) -> Result:
        """From the results of those that feed it. It leaves the run's report alone, so any thread may call it."""
        started = time.perf_counter()
        result = self._result(node, results)
        result.own_rejects = self._name_rejects(node, result, results)
        result.report.seconds = round(time.perf_counter() - started, 3)
        return result

    def unwired_rejects(self, node: PlannedNode, result: Result) -> Problem | None:
        """Names the first row that the node rejected, if nothing takes its rejects."""
        return result.inner_rejects or result.own_rejects

    def _name_rejects(self, node: PlannedNode, result: Result, results: Mapping[str, Result]) -> Problem | None:
        for port in node.outputs:
            if port.kind != "rejects" or not (table := result.tables[port.name]).rows:
                continue
            if any(wire.source == Source(node.id, port.name) for wire in self.plan.job.wires()):
                continue
            assert node.node is not None
            wires = (source for one in node.inputs if not one.reference for source in node.sources.get(one.name, ()))
            inputs = [results[source.node].tables[source.port] for source in wires]
            first, others = first_rejection(self.steps, table, inputs, node.node.source_unit), table.rows - 1
            more = f" {others:,} more {'row was' if others == 1 else 'rows were'} rejected." if others else ""
            advice = f"Mend the data, or wire the '{port.name}' port to keep such rows apart."
            if self.plan.drawn and any(wire.source == Source(node.id, port.name) for wire in self.plan.drawn.wires()):
                advice = f"Mend the data, or enable the node that takes the '{port.name}' port."
            return Problem(f"{first}{more} {advice}", node.id)
        return None

    @contextmanager
    def failing(self, node_id: str | None = None) -> Iterator[None]:
        """Turns whatever goes wrong into a RunError that carries the report so far."""
        try:
            yield
        except RunError:
            raise
        except (Exception, KeyboardInterrupt) as error:
            # DuckDB turns Ctrl-C into a plain RuntimeError.
            asked = self.options.cancellation and self.options.cancellation.asked
            if asked or isinstance(error, KeyboardInterrupt | CancelledError) or "Query interrupted" in str(error):
                self.report.status = "cancelled"
            raise self.failure(self._explain(error, node_id)) from error

    def failure(self, problem: Problem) -> RunError:
        self.report.error = str(problem)
        self.stop_clock()
        return RunError(problem, self.report)

    def stop_clock(self) -> None:
        self.report.seconds = round((datetime.now(UTC) - self.report.started).total_seconds(), 3)

    def _explain(self, error: BaseException, node_id: str | None) -> Problem:
        match error:
            case _ if self.report.status == "cancelled":
                return Problem("The run was stopped.", node_id)
            case _ if message := why_full(error, self.staging.targets):
                return Problem(message, node_id)
            case JobError():
                return error.problems[0]
            case SettingError():
                return Problem(str(error), node_id, error.setting)
            case UserError():
                return Problem(str(error), node_id)
            case _ if "Out of Memory" in str(error) or isinstance(error, duckdb.OutOfMemoryException):
                limit = self.steps.memory_limit
                return Problem(f"It needs more than the memory limit, {limit}. Raise the limit.", node_id)
            case OSError(strerror=str(cause)):
                return Problem(f"{error.filename}: {cause}." if error.filename else f"{cause}.", node_id)
        return Problem(f"Unexpected {type(error).__name__}: {error}", node_id)

    def _result(self, node: PlannedNode, results: Mapping[str, Result]) -> Result:
        cache, key = self.options.cache, None
        must_run = not self.previewing and any(one.node and one.node.commits for one in node.with_inner_nodes())
        if cache and not must_run and all(results[source.node].key for source in _sources(node)):
            keys = {p: [f"{results[s.node].key}.{s.port}" for s in wires] for p, wires in node.sources.items()}
            key = cache_key(node, keys, None if node.sources else self.head)
        local = self.steps if isinstance(self.steps, LocalSteps) else None
        if cache and key and local and (hit := cache.get(key, local)):
            result = Result(*hit)
            result.report.id, result.report.cached = node.id, True
        else:
            result = self._run(node, results)
            if cache and key and local and not result.inner_rejects:
                cache.put(key, local, result.tables, result.report, result.truncated)
        # A head that turned out to be the whole source shares what follows it with full runs.
        result.key = cache_key(node, {}, None) if key and not node.sources and not result.truncated else key
        return result

    def context(self, planned: PlannedNode, results: Mapping[str, Result]) -> Context:
        """What a node is given, from the results of those that feed it."""
        node = planned.node
        assert node is not None
        inputs = {p: [results[s.node].tables[s.port] for s in wires] for p, wires in planned.sources.items()}
        inputs |= self.given.get(planned.id, {})
        if not planned.output_columns:
            planned.resolve_columns({port: [table.columns for table in wires] for port, wires in inputs.items()})
            self.plan.require_valid([planned.id])
        report = NodeReport(id=planned.full_id, type=node.type_name, details=dict(node.versions()))
        context = Context(self.steps, inputs, report, self.staging.stage, self.steps.on_progress, self.head)
        context.staging = self.staging
        context.origins = {
            port: [self._origin(source, results[source.node]) for source in wires]
            for port, wires in planned.sources.items()
        }
        wired = {wire.source for wire in self.plan.job.wires()}
        context.wanted = {
            name
            for port in planned.outputs
            if port.counted or not self.only_wired or Source(planned.id, port.name) in wired
            for name in (port.name, *port.beside)
        }
        return context

    def _origin(self, source: Source, result: Result) -> Origin:
        feeder = self.plan.nodes[source.node]
        assert feeder.node is not None
        port = next(port for port in feeder.outputs if port.name == source.port)
        beside = {name: result.tables[name] for name in port.beside}
        return Origin(feeder.id, feeder.node.title, port, beside, result.report.notes, result.report.details)

    def _run(self, planned: PlannedNode, results: Mapping[str, Result]) -> Result:
        context, node = self.context(planned, results), planned.node
        assert node is not None
        inputs, report = context.inputs, context.report
        inner = InnerRun(self, planned, context)
        context.run_inner_job = inner.run if planned.inner else None
        tables = dict(node.run(context))
        context.run_inner_job = None  # A cycle of references would keep the input tables from being freed.
        for name, table in tables.items():
            if planned.output_columns[name] not in (None, table.columns):
                raise UserError(f"The columns on '{name}' are not those announced. Did an input change?")
        if isinstance(node, ColumnAdder):
            context.note_renames(context.input().columns, node.added_columns())
        if not (planned.inputs or planned.inner) and "out" in tables:
            report.columns = [column.name for column in tables["out"].columns]
        _count_rows(report, planned, inputs, tables)
        if node.keeps_rows and (report.rows_added or report.rows_removed):
            raise RuntimeError(f"{report.rows_in} rows went in, but {report.rows_out + report.rows_rejected} came out")
        truncated = context.truncated or any(results[source.node].truncated for source in _sources(planned))
        return Result(tables, report, truncated, inner_rejects=inner.rejects)


def _sources(node: PlannedNode) -> list[Source]:
    return [source for wires in node.sources.values() for source in wires]


def _count_rows(
    report: NodeReport, node: PlannedNode, inputs: Mapping[str, Sequence[Table]], outputs: Mapping[str, Table]
) -> None:
    report.ports = {port.name: outputs[port.name].rows for port in node.outputs if port.name in outputs}
    leaving = sum(report.ports[port.name] for port in node.outputs if port.counted)
    arriving = [table.rows for port in node.inputs if not port.reference for table in inputs.get(port.name, ())]
    report.rows_in = sum(arriving) if node.inputs else leaving
    if not node.outputs:
        leaving = report.rows_in
    report.rows_rejected = sum(report.ports[port.name] for port in node.outputs if port.kind == "rejects")
    report.rows_out = leaving - report.rows_rejected
    report.rows_removed = max(0, report.rows_in - leaving)
    report.rows_added = max(0, leaving - report.rows_in)
