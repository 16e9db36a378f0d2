"""What a writer must know of a whole table before it writes the first row."""

from collections.abc import Sequence

from dfarchitect.engine.steps import Anyhow, Steps
from dfarchitect.engine.table import ROW, Table


def highest(steps: Steps, table: Table, expressions: Sequence[str]) -> list[int]:
    """The highest value of each count or condition, or 0 if it has none."""
    select = ", ".join(f"coalesce(max(CAST({value} AS BIGINT)), 0) AS v{n}" for n, value in enumerate(expressions))
    return [max(parts.to_pylist()) for parts in steps.collect(f"SELECT {select} FROM t", t=Anyhow(table)).columns]


def first_row_where(steps: Steps, table: Table, condition: str) -> int | None:
    """Its position among the rows, from 1."""
    firsts = steps.collect(f"SELECT {ROW} FROM t WHERE {condition} ORDER BY {ROW} LIMIT 1", t=Anyhow(table))
    if not len(firsts):
        return None
    counts = steps.collect(f"SELECT count(*) FROM t WHERE {ROW} <= {min(firsts[0].to_pylist())}", t=Anyhow(table))
    return int(sum(counts[0].to_pylist()))
