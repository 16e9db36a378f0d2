"""The step primitive: the only way that nodes and algorithms compute.

A step is a kernel run on a DuckDB connection, where each input is a view under its keyword's name.
Each input says how it may be split, so a back end may run the kernel once or once for each part.
"""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from copy import copy
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self, TypeVar

from dfarchitect.columns import Columns, names
from dfarchitect.engine.table import ROW, Table

if TYPE_CHECKING:
    import pyarrow as pa
    from duckdb import DuckDBPyConnection, DuckDBPyRelation

    from dfarchitect.engine.control import Cancellation

    Kernel = str | Callable[[DuckDBPyConnection], DuckDBPyRelation]


T = TypeVar("T")
R = TypeVar("R")


@dataclass(frozen=True)
class Anyhow:
    """Any rows may go to any part."""

    table: Table


@dataclass(frozen=True)
class ByKey:
    """Rows with equal keys go to one part, together with those of the step's other keyed inputs."""

    table: Table
    key: Sequence[str]


@dataclass(frozen=True)
class Whole:
    """Every part gets all of this small table."""

    table: Table | pa.Table


@dataclass(frozen=True)
class Paired:
    """Pairs of row ids, `one` and `other`, each beside its two records' columns as `l_…` and `r_…`.

    Any pairs may go to any part.
    """

    table: Table
    records: Table


Input = Anyhow | ByKey | Whole | Paired


@dataclass(frozen=True)
class ValueMap:
    """Python work that gives columns from columns."""

    function: Callable[..., Sequence[Sequence[Any]]]
    """Takes a list for each input column and returns a list for each output. It runs in other processes."""
    inputs: Columns
    """The columns to read, each cast to the type given here."""
    outputs: Columns


class Steps(ABC):
    memory_limit: str
    on_progress: Callable[[float], None]
    """Told the share of a long step that is done."""
    _cancellation: Cancellation

    def branch(self) -> Self:
        """The same back end and tables for another thread, with its own progress, and stopped by itself."""
        branch = copy(self)
        branch._cancellation = self._cancellation.child()
        return branch

    def stop(self) -> None:
        """Makes a branch's steps fail, and those of its own branches. Call it until they have."""
        self._cancellation.cancel()

    def check_not_stopped(self) -> None:
        self._cancellation.check()

    @abstractmethod
    def step(self, kernel: Kernel, /, **inputs: Input) -> Table:
        """The kernel's results for all parts, as a table."""

    @abstractmethod
    def collect(self, kernel: Kernel, /, **inputs: Input) -> pa.Table:
        """The kernel's results for all parts, in memory and in no particular order. Keep them small."""

    @abstractmethod
    def map_distinct(self, table: Table, maps: Sequence[ValueMap], then: str = "FROM t") -> Table:
        """The table with each map's outputs added, through a row-local query on `t`.

        A function sees each distinct input once.
        """

    def side_by_side(self, work: Callable[[T], R], items: Iterable[T]) -> list[R]:
        """The results of independent chains of steps, which a back end may run at once."""
        return list(map(work, items))

    @abstractmethod
    def number(self, table: Table, order: str) -> Table:
        """The table with the row ids 1, 2, 3 … by an ORDER BY clause, which must leave no ties."""

    @abstractmethod
    def load(self, columns: Columns, batches: Iterable[pa.Table]) -> Table:
        """A table from outside. Each batch has the row id and then the columns."""

    def table_of(self, columns: Columns, rows: Iterable[Mapping[str, object] | Sequence[object]]) -> Table:
        """A small table of these rows, in this order. A row gives all its cells in order, or any of them by name."""
        import pyarrow as pa

        named = [row if isinstance(row, Mapping) else dict(zip(names(columns), row, strict=True)) for row in rows]
        cells = {name: pa.array([row.get(name) for row in named]) for name in names(columns)}
        return self.load(columns, [pa.table({ROW: range(1, len(named) + 1), **cells})] if named else [])

    @abstractmethod
    def stream(self, table: Table, select: str = "*") -> Iterator[pa.RecordBatch]:
        """The rows in order, a batch at a time, through a row-local select list."""
