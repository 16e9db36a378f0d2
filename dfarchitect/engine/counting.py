"""Figures about a whole table, put together from those of its parts."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from dfarchitect.engine.steps import Anyhow, Steps
from dfarchitect.engine.table import ROW, Table


def count_where(steps: Steps, table: Table, *conditions: str) -> list[int]:
    """How many rows meet each condition."""
    counts = ", ".join(f"count(*) FILTER ({condition}) AS n{n}" for n, condition in enumerate(conditions))
    return [sum(parts.to_pylist()) for parts in steps.collect(f"SELECT {counts} FROM t", t=Anyhow(table)).columns]


def count_by(steps: Steps, table: Table, expression: str) -> Counter[Any]:
    """How many rows have each value of the expression, which must have few."""
    counts: Counter[Any] = Counter()
    parts = steps.collect(f"SELECT {expression} AS value, count(*) AS n FROM t GROUP BY 1", t=Anyhow(table))
    for part in parts.to_pylist():
        counts[part["value"]] += part["n"]
    return counts


def highest(steps: Steps, table: Table, expressions: Sequence[str]) -> list[int]:
    """The highest value of each count or condition, or 0 if it has none."""
    select = ", ".join(f"coalesce(max(CAST({value} AS BIGINT)), 0) AS v{n}" for n, value in enumerate(expressions))
    return [max(parts.to_pylist()) for parts in steps.collect(f"SELECT {select} FROM t", t=Anyhow(table)).columns]


def position_of(steps: Steps, table: Table, row_id: int) -> int:
    """From 1, as a preview counts. Messages name a row by it, since a row id may be any number."""
    return count_where(steps, table, f"{ROW} <= {row_id}")[0]


def first_row_where(steps: Steps, table: Table, condition: str) -> int | None:
    """Its position."""
    firsts = steps.collect(f"SELECT {ROW} FROM t WHERE {condition} ORDER BY {ROW} LIMIT 1", t=Anyhow(table))
    return position_of(steps, table, min(firsts[0].to_pylist())) if len(firsts) else None
