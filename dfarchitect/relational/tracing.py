"""Follows rows through work that gives them new ids, by doing it again with the old id as a column."""

from collections.abc import Iterable

from dfarchitect.columns import HIDDEN_PREFIX
from dfarchitect.engine.sql import identifiers
from dfarchitect.engine.steps import Anyhow, Steps
from dfarchitect.engine.table import ROW, Table

ORIGIN = f"{HIDDEN_PREFIX}origin"


def origin(wire: int) -> str:
    """The hidden column with the id that a row had on a node's wire. Wires count from 0, in the order of the ports."""
    return f"{ORIGIN}_{wire}"


def tagged(steps: Steps, table: Table, wire: int, columns: Iterable[str] = ()) -> Table:
    """These columns, and last the row id once more as `origin(wire)`."""
    return steps.step(f"SELECT {identifiers([ROW, *columns])}, {ROW} AS {origin(wire)} FROM t", t=Anyhow(table))


def each_tagged(steps: Steps, wires: Iterable[Table]) -> list[Table]:
    return [tagged(steps, table, wire) for wire, table in enumerate(wires)]
