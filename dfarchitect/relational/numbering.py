"""Gives rows a new order."""

from collections.abc import Iterable

from dfarchitect.engine.sql import identifiers
from dfarchitect.engine.steps import Anyhow, Steps
from dfarchitect.engine.table import ROW, Table


def narrowed(steps: Steps, table: Table, columns: Iterable[str], where: str = "true") -> Table:
    return steps.step(f"SELECT {identifiers([ROW, *columns])} FROM t WHERE {where}", t=Anyhow(table))


def renumbered(steps: Steps, table: Table, order: str, columns: Iterable[str]) -> Table:
    """The named columns, with row ids in an order that may use the table's other columns."""
    return narrowed(steps, steps.number(table, order), columns)
