"""The files that a match reads, and which of their records may pair."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import comb
from typing import Literal

from dfarchitect.columns import Column, Columns, find, name_key
from dfarchitect.engine.sql import identifier, literal
from dfarchitect.engine.steps import Anyhow, Steps
from dfarchitect.engine.table import ROW, Table

ROWS_PER_SOURCE = 1 << 40
"""A stacked row's id is its source's position times this, plus its own id."""

Within = Literal["deduplicate", "link_only", "distinct"]
"""Are a source's records compared with each other; only with other sources'; or also known to differ?"""


@dataclass(frozen=True)
class Source:
    name: str
    rows: int
    within: Within = "deduplicate"
    is_reference: bool = False


def uncompared(sources: Sequence[Source]) -> list[int]:
    """The positions of the sources whose own records are not paired."""
    return [n for n, source in enumerate(sources) if source.within != "deduplicate"]


def may_pair(sources: Sequence[Source], one: str, other: str) -> str:
    """A condition on the row ids of two records."""
    apart = (f"({one} // {ROWS_PER_SOURCE}, {other} // {ROWS_PER_SOURCE}) <> ({n}, {n})" for n in uncompared(sources))
    return " AND ".join([f"{one} < {other}", *apart])


def possible_pairs(sources: Sequence[Source]) -> int:
    return comb(sum(source.rows for source in sources), 2) - sum(comb(sources[n].rows, 2) for n in uncompared(sources))


def stacked_columns(inputs: Sequence[Columns]) -> Columns:
    """Every input's columns once, by name; as text where their types differ."""
    found: dict[str, Column] = {}
    for column in (column for columns in inputs for column in columns):
        first = found.setdefault(name_key(column.name), column)
        if first.type != column.type:
            found[name_key(column.name)] = Column(first.name)
    return tuple(found.values())


def stack(steps: Steps, tables: Sequence[Table]) -> Table:
    """The tables one after another. A row's id tells its source."""
    if len(tables) == 1 and not _has_stacked_ids(steps, tables[0]):
        return tables[0]
    columns = stacked_columns([table.columns for table in tables])
    selects, inputs = [], {}
    for n, table in enumerate(tables):
        inputs[f"t{n}"] = Anyhow(steps.number(table, ROW) if _has_stacked_ids(steps, table) else table)
        own = ((find(table.columns, name), name, kind) for name, kind in columns)
        cells = (
            f"CAST({identifier(c.name) if c else 'NULL'} AS {kind}) AS {identifier(name)}" for c, name, kind in own
        )
        selects.append(f"SELECT {ROW} + {n * ROWS_PER_SOURCE} AS {ROW}, {', '.join(cells)} FROM t{n}")
    return steps.step(" UNION ALL ".join(selects), **inputs)


def source_name(sources: Sequence[Source], row: str) -> str:
    return f"[{', '.join(literal(source.name) for source in sources)}][{row} // {ROWS_PER_SOURCE} + 1]"


def _has_stacked_ids(steps: Steps, table: Table) -> bool:
    """Whether the table comes from an earlier match of several sources."""
    found = steps.collect(f"SELECT count(*) FROM t WHERE {ROW} >= {ROWS_PER_SOURCE}", t=Anyhow(table))
    return any(found[0].to_pylist())
