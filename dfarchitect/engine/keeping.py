"""Keeps a preview's rows on disk, with the input that they can be compared to."""

from collections.abc import Collection, Mapping
from pathlib import Path
from typing import NamedTuple

from dfarchitect.browsing.kept import Kept, KeptInput
from dfarchitect.columns import find, names
from dfarchitect.engine.executor import Executor, Result
from dfarchitect.engine.local import LocalSteps
from dfarchitect.engine.sql import identifiers
from dfarchitect.engine.steps import Whole
from dfarchitect.engine.table import ROW, Table
from dfarchitect.job.planned import PlannedNode
from dfarchitect.node.ports import OutputPort
from dfarchitect.relational.tracing import ORIGIN, origin


class Keeping(NamedTuple):
    folder: Path
    inputs: bool = False
    """Also keep the inputs whose rows are not linked to the output's, and trace the output's rows to them."""


def keep_rows(executor: Executor, table: Table, kept: Kept, inputs: Mapping[int, Table] | None = None) -> Kept:
    steps = executor.steps
    assert isinstance(steps, LocalSteps)
    kept.folder.mkdir(parents=True, exist_ok=True)
    steps.save(table, kept.file)
    for number, one in (inputs or {}).items():
        steps.save(one, kept.input_file(number))
    return kept


def keep_output(
    executor: Executor,
    keeping: Keeping,
    node: PlannedNode,
    port: OutputPort,
    results: Mapping[str, Result],
    added: Collection[str],
) -> Kept:
    assert node.node is not None
    table = results[node.id].tables[port.name]
    wires = [(one, source) for one in node.inputs for source in node.sources.get(one.name, ())]
    main = [n for n, (one, _) in enumerate(wires) if not one.reference]
    is_linked = len(main) == 1 and port.counted and not port.is_profile and node.node.keeps_row_ids()
    linked = main[0] if is_linked else None
    traced = _keep_origins(executor, keeping, node, port, results) if keeping.inputs and not is_linked else []
    inputs = tuple(
        KeptInput(f"{one.name}: {source}" if len(node.inputs) > 1 else str(source), n == linked, origin(n) in traced)
        for n, (one, source) in enumerate(wires)
    )
    tables = {n: results[s.node].tables[s.port] for n, (_, s) in enumerate(wires) if keeping.inputs or n == linked}
    compared = []
    if linked is not None and port.kind != "rejects":
        rewritten = node.node.rewritten_columns(tables[linked].columns)
        for name in names(table.columns):
            old = rewritten.get(name, None if name in added else name)
            if old is not None and (column := find(tables[linked].columns, old)):
                compared.append((name, column.name))
    return keep_rows(executor, table, Kept(keeping.folder, inputs, len(tables) == len(wires), tuple(compared)), tables)


def _keep_origins(
    executor: Executor, keeping: Keeping, node: PlannedNode, port: OutputPort, results: Mapping[str, Result]
) -> list[str]:
    """Gives the columns that it kept: one for each wire to which the node can trace the port's rows."""
    steps, table = executor.steps, results[node.id].tables[port.name]
    assert node.node is not None
    assert isinstance(steps, LocalSteps)
    if (found := node.node.trace(executor.context(node, results), port.name, table)) is None:
        return []
    traced = [name for name in names(found.columns) if name.startswith(ORIGIN)]
    query = f"SELECT {identifiers([ROW, *traced])} FROM found SEMI JOIN t USING ({ROW})"
    keeping.folder.mkdir(parents=True, exist_ok=True)
    steps.save(steps.step(query, found=Whole(found), t=Whole(table)), Kept(keeping.folder).origins_file)
    return traced
