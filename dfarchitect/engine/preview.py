"""Computes what one port carries, and writes nothing."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Literal

import pyarrow as pa

from dfarchitect.browsing.kept import Kept
from dfarchitect.columns import name_key, names
from dfarchitect.engine.executor import Executor, Options
from dfarchitect.engine.keeping import Keeping, keep_output, keep_rows
from dfarchitect.engine.local import LocalSteps
from dfarchitect.engine.report import RunReport
from dfarchitect.engine.sql import select_text
from dfarchitect.engine.steps import Whole
from dfarchitect.engine.table import ROW, Table
from dfarchitect.errors import JobError, Problem, RunError, suggest
from dfarchitect.job.disabling import PassOn
from dfarchitect.job.model import Source
from dfarchitect.job.planned import Plan, PlannedNode
from dfarchitect.node.base import ColumnAdder
from dfarchitect.node.ports import Cell, OutputPort, TableKind
from dfarchitect.staging import Staging

HEAD_ROWS = 1_000
MAX_ROWS = 1_000_000

Extent = Literal["whole", "head", "sample"]
"""`head`: the true first rows. `sample`: computed from the first rows, so it may differ from the truth."""


@dataclass(frozen=True)
class Preview:
    rows: pa.Table
    """Every value as text, or missing. At most MAX_ROWS."""
    total_rows: int
    """How many rows were computed."""
    extent: Extent
    kind: TableKind
    types: tuple[str, ...]
    added: tuple[str, ...]
    """The columns that this node added."""
    warnings: tuple[Problem, ...]
    """Rejected rows that would stop a run, and rows of a source that may be no records."""
    report: RunReport
    beside: Mapping[str, pa.Table] = field(default_factory=dict)
    """Like `rows`, the tables of the ports that are shown together with this one."""
    kept: Kept | None = None
    """All the rows that were computed, if they were to be kept and are no sample."""


def previews(
    plan: Plan,
    node_id: str,
    port: str | None,
    options: Options,
    *,
    whole: bool = False,
    sample_first: bool = False,
    group_clusters: bool = False,
    keeping: Keeping | None = None,
) -> Iterator[Preview]:
    """What F5 shows, last; and before that, with `sample_first`, a quick sample if the truth takes all rows.

    A chain of row-local nodes shows the head of its source, unless `whole`. An output node shows what it
    would write. With `group_clusters` a cluster's rows are adjacent, and rows that stand alone come last.
    """
    needed = plan.job.upstream(plan.job.node(node_id).id)
    node = plan.nodes[node_id]
    if node.node_class and not node.outputs and node.sources:
        [source, *_] = next(iter(node.sources.values()))
        for shown in previews(plan, *source, options, whole=whole, sample_first=sample_first, keeping=keeping):
            yield replace(shown, added=(), kept=shown.kept and Kept(shown.kept.folder))
        return
    plan.require_valid(needed)
    output = _port(node, port)
    local = output.kind != "rejects" and all((n := plan.nodes[i].node) and n.row_local for i in needed)
    compute = partial(_compute, plan, Source(node_id, output.name), options, group_clusters, keeping)
    if local and not whole:
        yield compute(HEAD_ROWS)
        return
    if sample_first and not whole:
        try:
            sample = compute(HEAD_ROWS)
        except RunError as error:  # All the rows may settle what the first ones leave open, such as a date order.
            if error.report.status == "cancelled":
                raise
        else:
            yield sample if sample.extent == "whole" else replace(sample, extent="sample", kept=None)
            if sample.extent == "whole":
                return
    yield compute(None)


def drill_down(plan: Plan, node_id: str, cell: Cell, options: Options, keeping: Keeping | None = None) -> Preview:
    """The rows behind a cell of a node's output, from the whole of its input."""
    needed = plan.job.upstream(plan.job.node(node_id).id)
    plan.require_valid(needed)
    planned = plan.nodes[node_id]
    if not (column := _port(planned, cell.port).drilled_column(cell.column)):
        raise JobError(Problem(f"The output '{cell.port}' has no rows behind it.", node_id))
    feeders = {source.node for wires in planned.sources.values() for source in wires}
    with previewing(plan, node_id, options, None) as executor:
        results = {node.id: result for node, result in executor.compute(needed - {node_id}, keep=feeders)}
        context = executor.context(planned, results)
        assert planned.node is not None
        table = planned.node.drill(context, replace(cell, column=column))
        rows = _as_text(executor, table)
        kept = keep_rows(executor, table, Kept(keeping.folder)) if keeping else None
    return Preview(rows, table.rows, "whole", "rows", _types(table), (), (), executor.report, kept=kept)


def _port(node: PlannedNode, name: str | None) -> OutputPort:
    ports = {port.name: port for port in node.outputs}
    if name is not None and name not in ports:
        if isinstance(node.node, PassOn):
            raise JobError(Problem(f"It is disabled, so its output '{name}' gives no rows.", node.id))
        raise JobError(Problem(f"It has no output '{name}'.{suggest(name, ports)}", node.id))
    return node.outputs[0] if name is None else ports[name]


@contextmanager
def previewing(plan: Plan, node_id: str, options: Options, head: int | None) -> Iterator[Executor]:
    with Staging() as never_committed, LocalSteps(options.memory_limit, options.cancellation) as steps:
        executor = Executor(plan, steps, never_committed, options, head, previewing=True)
        with executor.failing(node_id):
            yield executor
    if options.cache:
        options.cache.trim()
    executor.report.status = "done"
    executor.stop_clock()


def _compute(
    plan: Plan, source: Source, options: Options, group_clusters: bool, keeping: Keeping | None, head: int | None
) -> Preview:
    warnings, results = [], {}
    feeders = {one.node for wires in plan.nodes[source.node].sources.values() for one in wires} if keeping else set()
    with previewing(plan, source.node, options, head) as executor:
        for node, result in executor.compute(plan.job.upstream(source.node), keep={source.node, *feeders}):
            results[node.id] = result
            warnings.append(executor.unwired_rejects(node, result))
            warnings += [Problem(text, node.id) for text in result.report.warnings]
        table, port = result.tables[source.port], _port(node, source.port)
        grouped = group_clusters and port.kind == "clusters"
        order = f"count(*) OVER (PARTITION BY t.cluster_id) = 1, t.cluster_id, {ROW}" if grouped else ROW
        rows = _as_text(executor, table, order)
        beside = {name: _as_text(executor, result.tables[name]) for name in port.beside}
        added = () if port.is_profile else _added(node, table)
        kept = keep_output(executor, keeping, node, port, results, added) if keeping else None
    return Preview(
        rows=rows,
        total_rows=table.rows,
        extent="head" if result.truncated else "whole",
        kind=port.kind,
        types=_types(table),
        added=added,
        warnings=tuple(filter(None, warnings)),
        report=executor.report,
        beside=beside,
        kept=kept,
    )


def _as_text(executor: Executor, table: Table, order: str = ROW) -> pa.Table:
    query = f"SELECT {select_text(table.columns)} FROM t ORDER BY {order} LIMIT {MAX_ROWS}"
    return executor.steps.collect(query, t=Whole(table))


def _types(table: Table) -> tuple[str, ...]:
    return tuple(column.type for column in table.columns)


def _added(node: PlannedNode, table: Table) -> tuple[str, ...]:
    if isinstance(node.node, ColumnAdder):
        return tuple(names(node.node.added_columns()))
    before = {name_key(c.name) for wires in node.input_columns.values() for wire in wires for c in wire or ()}
    return tuple(name for name in names(table.columns) if before and name_key(name) not in before)
