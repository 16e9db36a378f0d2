"""A table with each value replaced by a 64-bit digest, and samples of it that depend on content alone.

A search groups by many sets of columns, and numbers group several times as fast as text. The digest is from MD5
rather than DuckDB's `hash`, which is not the same in every version and makes no promise about similar texts.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from math import ceil, sqrt
from typing import TYPE_CHECKING

from dfarchitect.columns import HIDDEN_PREFIX, TEXT, Column, Columns
from dfarchitect.engine.sql import identifier
from dfarchitect.engine.steps import Anyhow, ByKey, Steps, Whole
from dfarchitect.engine.table import ROW, Table
from dfarchitect.profiling.key_groups import key_text
from dfarchitect.relational.keys import all_present, comparable

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

SAMPLE_ROWS = 20_000
_TICKETS = 2**32
_ROWS_PER_GROUP = 8
_MOST_LOOKED_UP, _MOST_LOOKUPS = 200_000, 40
_SURPRISE = 21
"""A sample wrongly refutes a candidate with a chance under e to the minus this: one in a billion."""


@dataclass(frozen=True)
class Sample:
    """Its faults are no more than those of the whole table that fall in it, so it can refute but never confirm."""

    digests: Mapping[int, NDArray[np.uint64]]
    """By column. Zero is a missing value."""
    share: float
    """Each row's chance to be in it."""
    clump: int = 1
    """How many rows may be drawn together."""

    def __len__(self) -> int:
        return len(next(iter(self.digests.values())))

    def refutes(self, faults: int, allowed: int) -> bool:
        """Whether a table with no more than the allowed faults cannot, or can hardly, show so many here."""
        expected = self.share * allowed
        margin = sqrt(2 * _SURPRISE * self.clump * expected) + 2 * _SURPRISE * self.clump / 3  # Bernstein's inequality.
        return faults > min(allowed, expected + margin)

    def combined(self, columns: Iterable[int]) -> NDArray[np.uint64]:
        """One digest for these columns together, missing where any is."""
        import numpy as np

        parts = np.stack([self.digests[column] for column in columns])
        return np.where(parts.all(axis=0), np.bitwise_xor.reduce(parts), np.uint64(0))

    def disagreements(self, ones: NDArray[np.intp], others: NDArray[np.intp]) -> dict[int, int]:
        """By column: at least so many of these pairs of rows have two different values."""
        one, other = self._marks[ones], self._marks[others]
        return dict(zip(self.digests, ((one != other) & (one > 0) & (other > 0)).sum(axis=0).tolist(), strict=True))

    @cached_property
    def _marks(self) -> NDArray[np.uint8]:
        """A byte for each cell, so that all the columns of two rows compare at once."""
        import numpy as np

        return np.stack([(d % 255 + (d > 0)).astype(np.uint8) for d in self.digests.values()], axis=1)


class Digests:
    """Columns go by their position among those given."""

    def __init__(self, steps: Steps, table: Table, columns: Columns, *, loose: bool) -> None:
        self.steps, self._every = steps, range(len(columns))
        self.table = _digested(steps, table, dict(zip(self.names(self._every), columns, strict=True)), loose)
        self.is_large = table.rows > SAMPLE_ROWS
        self._cut = ceil(_TICKETS * SAMPLE_ROWS / max(table.rows, SAMPLE_ROWS))

    @staticmethod
    def names(columns: Iterable[int]) -> list[str]:
        return [f"{HIDDEN_PREFIX}digest_{column}" for column in columns]

    def sample_of_rows(self) -> Sample:
        """Identical rows would all be drawn or all be left, so only one of them is taken."""
        query = f"SELECT DISTINCT {self._select(self._every)} FROM t WHERE {self._drawn(self._every)}"
        return self._sample(query, self._every, self._every, clump=1)

    def sample_of_groups(self, key: Sequence[int], others: Sequence[int]) -> Sample:
        """A few rows for each of some of the key's values. Rows drawn one by one seldom meet in a small group."""
        every = [*key, *others]
        rank = f"row_number() OVER (PARTITION BY {', '.join(self.names(key))} ORDER BY {self._ticket(every)})"
        query = f"""SELECT {self._select(every)} FROM t WHERE {all_present(self.names(key))} AND {self._drawn(key)}
                    QUALIFY {rank} <= {_ROWS_PER_GROUP}"""
        return self._sample(query, key, every, _ROWS_PER_GROUP)

    def _sample(self, query: str, key: Iterable[int], columns: Iterable[int], clump: int) -> Sample:
        found = self.steps.collect(query, t=ByKey(self.table, self.names(key)))
        return Sample({column: found[f"c{column}"].to_numpy() for column in columns}, self._cut / _TICKETS, clump)

    def _select(self, columns: Sequence[int]) -> str:
        return ", ".join(f"coalesce({name}, 0) AS c{n}" for n, name in zip(columns, self.names(columns), strict=True))

    def _drawn(self, columns: Sequence[int]) -> str:
        return f"({self._ticket(columns)} & {_TICKETS - 1}::UBIGINT) < {self._cut}"

    def _ticket(self, columns: Sequence[int]) -> str:
        if len(columns) == 1:
            return f"coalesce({self.names(columns)[0]}, 0)"
        half = len(columns) // 2  # By halves, as SQL cannot nest as deep as a table can be wide.
        return f"xor({self._ticket(columns[:half])}, {self._ticket(columns[half:])})"


def _digested(steps: Steps, table: Table, columns: Mapping[str, Column], loose: bool) -> Table:
    def digest(name: str, column: Column) -> str:
        # The name keeps equal values in two columns from cancelling out when digests are combined.
        return f"md5_number_lower('{name}:' || {key_text(Column(name, column.type))}) AS {name}"

    def key(name: str, column: Column) -> str:
        return f"{comparable(column, column.type, loose)} AS {name}"

    # MD5 costs several times as much as a look-up, so a value that is in many rows is digested only once.
    lookups, joins = {}, []
    for name in _repetitive(steps, table, columns):
        column, own = columns[name], identifier(columns[name].name)
        values = steps.step(f"SELECT DISTINCT {own} FROM t", t=Anyhow(table))
        keys = f"SELECT {own} AS value, {key(name, column)} FROM t GROUP BY {own}"
        query = f"SELECT value, {digest(name, column)} FROM ({keys})"
        lookups[name] = Whole(steps.step(query, t=ByKey(values, [column.name])))
        joins.append(f"LEFT JOIN {name} ON {name}.value = t.{name}")
    keys = ", ".join(f"{identifier(c.name)} AS {n}" if n in lookups else key(n, c) for n, c in columns.items())
    cells = ", ".join(f"{n}.{n}" if n in lookups else digest(n, c) for n, c in columns.items())
    query = f"SELECT {ROW}, {cells} FROM (SELECT {ROW}, {keys} FROM t) AS t {' '.join(joins)}"
    return steps.step(query, t=Anyhow(table), **lookups)


def _repetitive(steps: Steps, table: Table, columns: Mapping[str, Column]) -> list[str]:
    """Text columns with few values. A rough count will do, since it changes no digest."""
    texts = {name: identifier(column.name) for name, column in columns.items() if column.type == TEXT}
    if table.rows <= SAMPLE_ROWS or not texts:
        return []
    counts = ", ".join(f"approx_count_distinct({own}) AS {name}" for name, own in texts.items())
    parts, few = steps.collect(f"SELECT {counts} FROM t", t=Anyhow(table)), min(table.rows // 4, _MOST_LOOKED_UP)
    return [name for name in texts if max(parts[name].to_pylist()) <= few][:_MOST_LOOKUPS]
