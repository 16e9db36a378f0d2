"""Keeps a preview's rows on disk, with the input that they can be compared to."""

from collections.abc import Collection, Mapping
from pathlib import Path
from typing import NamedTuple

from dfarchitect.browsing.kept import Kept, KeptInput
from dfarchitect.columns import find, names
from dfarchitect.engine.executor import Executor, Result
from dfarchitect.engine.local import LocalSteps
from dfarchitect.engine.table import Table
from dfarchitect.job.planned import PlannedNode
from dfarchitect.node.ports import OutputPort


class Keeping(NamedTuple):
    folder: Path
    inputs: bool = False
    """Also keep the inputs whose rows are not linked to the output's."""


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
    inputs = tuple(
        KeptInput(f"{one.name}: {source}" if len(node.inputs) > 1 else str(source), n == linked)
        for n, (one, source) in enumerate(wires)
    )
    tables = {n: results[s.node].tables[s.port] for n, (_, s) in enumerate(wires) if keeping.inputs or n == linked}
    compared = []
    if linked is not None and port.kind != "rejects":
        origins = node.node.rewritten_columns(tables[linked].columns)
        for name in names(table.columns):
            origin = origins.get(name, None if name in added else name)
            if origin is not None and (column := find(tables[linked].columns, origin)):
                compared.append((name, column.name))
    return keep_rows(executor, table, Kept(keeping.folder, inputs, len(tables) == len(wires), tuple(compared)), tables)
