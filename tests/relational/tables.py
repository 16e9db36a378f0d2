"""Sends literal, typed tables through one node, whole and with its steps split."""

from types import SimpleNamespace

import pyarrow as pa

from dfarchitect.columns import Column
from dfarchitect.engine.context import Context
from dfarchitect.engine.local import LocalSteps
from dfarchitect.engine.report import NodeReport
from dfarchitect.engine.sql import select_text
from dfarchitect.node.registry import node_types
from tests.engine.parts import SplittingSteps


def table(header, *rows):
    """The header is like "id:BIGINT name". Values are given as text."""
    return tuple(Column(*name.split(":")) for name in header.split()), rows


def through(node_type, inputs, /, **settings):
    """Has each port's rows as tuples of text, and `columns`, `details` and `notes`."""
    whole, split = (_run(back_end, node_type, inputs, settings) for back_end in (LocalSteps, SplittingSteps))
    assert whole == split
    return whole


def _run(back_end, node_type, inputs, settings):
    node_class = node_types()[node_type]
    node = node_class(node_class.settings_model.model_validate(settings))
    node.check()
    inputs = inputs if isinstance(inputs, dict) else {"in": inputs}
    wires = {port: given if isinstance(given, list) else [given] for port, given in inputs.items()}
    node.feeders = {port: [f"t{n}" for n in range(len(given))] for port, given in wires.items()}
    announced = node.columns({port: [columns for columns, _ in given] for port, given in wires.items()})
    with back_end() as steps:
        tables = {port: [_loaded(steps, *one) for one in given] for port, given in wires.items()}
        report = NodeReport(id="it", type=node_type)
        context = Context(steps=steps, inputs=tables, report=report, stage=None, progress=lambda _: None)
        context.wanted = list(announced)
        results = node.run(context)
        assert {port: result.columns for port, result in results.items()} == announced
        rows = {
            port: [tuple(row.values()) for b in steps.stream(t, select_text(t.columns)) for row in b.to_pylist()]
            for port, t in results.items()
        }
    header = " ".join(name if kind == "VARCHAR" else f"{name}:{kind}" for name, kind in announced["out"])
    return SimpleNamespace(**rows, columns=header, details=report.details, notes=report.notes)


def _loaded(steps, columns, rows):
    cells = {f"c{n}": pa.array([row[n] for row in rows], pa.string()) for n in range(len(columns))}
    return steps.load(columns, [pa.table({"row": pa.array(range(2, len(rows) + 2), pa.int64()), **cells})])


def column(header, *values):
    return table(header, *((value,) for value in values))


def firsts(rows):
    return [row[0] for row in rows]
