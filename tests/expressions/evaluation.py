"""Runs the nodes of the expression language on small tables, without files."""

import pytest

from dfarchitect.engine.context import Context
from dfarchitect.engine.local import LocalSteps
from dfarchitect.engine.report import NodeReport
from dfarchitect.engine.sql import identifier, literal, select_text
from dfarchitect.engine.table import ROW
from dfarchitect.errors import SettingError
from nodes.utilities.convert_type import ConvertType
from nodes.utilities.expression import Expression
from nodes.utilities.filter import Filter


class Rejected(str):
    """The reason of a rejected row. It equals any reason that holds it, and no value."""

    __hash__ = str.__hash__

    def __eq__(self, other):
        return isinstance(other, Rejected) and (str.__contains__(self, other) or str.__contains__(other, self))


def through(node_class, settings, columns, types=None):
    """By port, each row as text under its position. `types` gives some columns a type other than text."""
    node = node_class(node_class.settings_model.model_validate(settings))
    node.check()
    cells = zip(*columns.values(), strict=True)
    rows = (", ".join([str(n), *("NULL" if c is None else literal(c) for c in row)]) for n, row in enumerate(cells))
    casts = (
        f"CAST(col{n} AS {(types or {}).get(name, 'VARCHAR')}) AS {identifier(name)}"
        for n, name in enumerate(columns, 1)
    )
    with LocalSteps() as steps:
        table = steps.step(f"SELECT col0::BIGINT AS {ROW}, {', '.join(casts)} FROM (VALUES ({'), ('.join(rows)}))")
        announced = node.columns({"in": [table.columns]})
        tables = node.run(Context(steps, {"in": [table]}, NodeReport(id="it", type=node.type_name), None, None))
        assert {port: made.columns for port, made in tables.items()} == announced
        assert sum(made.rows for made in tables.values()) == table.rows
        return {
            port: {
                row.pop(ROW): row
                for batch in steps.stream(made, f"{ROW}, {select_text(made.columns)}")
                for row in batch.to_pylist()
            }
            for port, made in tables.items()
        }


def _in_order(ports, outcome):
    found = {n: outcome(port, row) for port, rows in ports.items() for n, row in rows.items()}
    found |= {n: Rejected(row["reason"]) for n, row in ports["rejects"].items()}
    return [found[n] for n in sorted(found)]


def computed(expression, types=None, settings=None, **columns):
    settings = {"columns": [{"name": "result", "expression": expression}], **(settings or {})}
    return _in_order(through(Expression, settings, columns or {"a": ["x"]}, types), lambda _, row: row.get("result"))


def kept(condition, types=None, settings=None, **columns):
    ports = through(Filter, {"condition": condition, **(settings or {})}, columns, types)
    return _in_order(ports, lambda port, _: port == "out")


def converted(to, values, source="VARCHAR", **settings):
    ports = through(ConvertType, {"fields": [{"column": "a", "to": to, **settings}]}, {"a": values}, {"a": source})
    return _in_order(ports, lambda _, row: row["a"])


def mistake(expression):
    with pytest.raises(SettingError) as raised:
        computed(expression, {"Day": "DATE"}, a=["x"], Amount=["1"], Day=["2021-01-01"], **{"Last name": ["x"]})
    return str(raised.value)
