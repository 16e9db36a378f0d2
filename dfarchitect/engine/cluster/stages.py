"""Turns one kernel and its inputs into tasks: a shuffle of the inputs that need one, then a task for each part."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple

import duckdb
import pyarrow as pa
from distributed import Future

from dfarchitect.engine.arrow_batches import to_bytes
from dfarchitect.engine.cluster import rehearsal, row_ranges, tasks
from dfarchitect.engine.cluster.dispatch import Dispatch
from dfarchitect.engine.cluster.files import Shipper
from dfarchitect.engine.cluster.partitions import View
from dfarchitect.engine.cluster.spread import Sizes, Spread
from dfarchitect.engine.cluster.supply import Parcel, Supply
from dfarchitect.engine.sql import splitting_hash
from dfarchitect.engine.table import ROW

if TYPE_CHECKING:
    from dfarchitect.engine.steps import Kernel

_INLINE_BYTES = 100_000


@dataclass(frozen=True)
class Feed:
    """One input. Unless it is `whole` or has a `key`, any rows may go to any part."""

    name: str
    table: Spread | pa.Table
    whole: bool = False
    key: Sequence[str] | None = None


class _Layout(NamedTuple):
    """How the inputs that are split, by their position, reach the parts of a step."""

    parts: int
    staying: Mapping[int, Sequence[Sequence[Future[Any]]]]
    """The partitions for each part."""
    moving: Mapping[int, str]
    """SQL for the part that a row goes to."""


@dataclass(frozen=True)
class Stages:
    dispatch: Dispatch
    supply: Supply
    shipper: Shipper
    setting: tasks.Setting
    sizes: Sizes
    binder: duckdb.DuckDBPyConnection
    """Only ever sees empty tables."""

    def wanted(self, table: Spread, weight: int = 1) -> int:
        """How many parts to work in, if each row costs `weight` times the usual."""
        sizes = replace(self.sizes, least_rows=max(1, self.sizes.least_rows // weight))
        return sizes.partitions(table.rows, table.size, self.dispatch.threads)

    def is_worth_a_shuffle(self, size: int) -> bool:
        return bool(self.sizes.forced) or size >= self.sizes.least_shuffled_bytes

    def sent(self, content: bytes) -> bytes | Parcel:
        return content if len(content) <= _INLINE_BYTES else self.supply.add(content)

    def run(
        self,
        kernel: Kernel,
        feeds: Sequence[Feed],
        derived: Sequence[str] = (),
        *,
        collects: bool = False,
        weight: int = 1,
    ) -> list[Future[Any]]:
        split = {n: f.table for n, f in enumerate(feeds) if not f.whole and isinstance(f.table, Spread)}
        keys = {n: key for n in split if (key := feeds[n].key) is not None}
        views = [View(f.name, f.table.types if isinstance(f.table, Spread) else None) for f in feeds]
        empties = [f.table.empty if isinstance(f.table, Spread) else f.table.slice(0, 0) for f in feeds]

        @cache
        def narrowed() -> list[View]:
            with self.binder.cursor() as connection:
                return rehearsal.without_unread(connection, kernel, views, empties, derived)

        count, staying, moving = self._layout(split, keys, narrowed, weight)
        if moving and self._may_be_copied({n: split[n] for n in moving}, narrowed, count):
            # Cheaper than a shuffle: each part gets all rows, and picks its own.
            shown = [replace(view, place=moving.get(n)) for n, view in enumerate(views)]
            staying, moving = {**staying, **{n: [split[n].partitions] * count for n in moving}}, {}
        else:
            shown = [narrowed()[n] if n in moving else view for n, view in enumerate(views)]
        shuffled: Sequence[Future[Any] | None] = [None] * count
        if moving:
            shuffled = self.shuffled([(n, shown[n], split[n], place) for n, place in moving.items()], count)
        everywhere = {n: self._all_of(feed.table) for n, feed in enumerate(feeds) if n not in split}

        def pieces(n: int, part: int) -> Sequence[object]:
            if n in moving:
                return [empties[n].select(shown[n].kept())]
            return everywhere[n] if n in everywhere else list(staying[n][part]) or [empties[n]]

        call = self.call(kernel, shown, derived, collects=collects)
        parts = [(call, [pieces(n, part) for n in range(len(feeds))], shuffled[part], part) for part in range(count)]
        return self.dispatch.submit_each(tasks.run_kernel, parts)

    def call(
        self, kernel: Kernel, views: Sequence[View], derived: Sequence[str] = (), *, collects: bool = False
    ) -> tasks.Call:
        return tasks.Call(self.setting, self.sent(self.shipper.pickled(kernel)), views, derived, collects)

    def shuffled(self, moves: Sequence[tuple[int, View, Spread, str]], count: int) -> list[Future[Any]]:
        """Each move has an input's position, view and table, and SQL for a row's destination. They share a shuffle."""
        cuts = [
            (self.setting, position, view, destination, partition)
            for position, view, table, destination in moves
            for partition, rows in zip(table.partitions, table.counts, strict=True)
            if rows
        ]
        return self.dispatch.shuffle(self.dispatch.submit_each(tasks.cut, cuts), count)

    def _layout(
        self,
        split: Mapping[int, Spread],
        keys: Mapping[int, Sequence[str]],
        narrowed: Callable[[], Sequence[View]],
        weight: int,
    ) -> _Layout:
        count = max((self.wanted(table, weight) for table in split.values()), default=1)
        if count == 1:
            return _dealt(split, 1, {})
        as_they_are, size = max(len(t.partitions) for t in split.values()), sum(t.size for t in split.values())
        if not self.is_worth_a_shuffle(weight * size):
            return _dealt(split, 1 if keys else as_they_are, {})
        if by_row := self._by_row_ranges(split, keys, count):
            return by_row
        # One task is sent its inputs whole, however few of their columns it reads.
        is_small = size <= self.sizes.whole_bytes and not self.sizes.forced
        if keys and is_small and not self.is_worth_a_shuffle(weight * _bytes_read(split, narrowed())):
            return _dealt(split, 1, {})
        with self.binder.cursor() as connection:
            found = rehearsal.hashes(connection, [(split[n].types, key) for n, key in keys.items()])
        hashes = dict(zip(keys, found, strict=True))
        for n, table in split.items():
            # A step may make many rows from few. By content, so that a task run again cuts them alike.
            if n not in keys and 2 * len(table.partitions) <= self.wanted(table, weight):
                hashes[n] = splitting_hash(ROW if ROW in table.types else "*COLUMNS(*)")
        return _dealt(split, count if hashes else as_they_are, {n: f"{h} % {count}" for n, h in hashes.items()})

    def _may_be_copied(self, tables: Mapping[int, Spread], narrowed: Callable[[], Sequence[View]], count: int) -> bool:
        """Whether each worker can hold them, and all parts together scan no more than that."""
        size, most = sum(table.size for table in tables.values()), self.sizes.whole_bytes
        return count * size <= most or (size <= most and count * _bytes_read(tables, narrowed()) <= most)

    def _by_row_ranges(
        self, split: Mapping[int, Spread], keys: Mapping[int, Sequence[str]], wanted: int
    ) -> _Layout | None:
        """For a step by row id, the largest input stays where it is, and the others are brought to its ranges."""
        if any(list(keys.get(n, ())) != [ROW] or table.types[ROW] != "BIGINT" for n, table in split.items()):
            return None
        largest = row_ranges.in_ranges(max(split.values(), key=lambda table: table.size))
        if not largest or 2 * len(largest.partitions) <= wanted:
            return None
        bounds, ranged = row_ranges.bounds_of(largest), {n: row_ranges.in_ranges(table) for n, table in split.items()}
        staying = {n: row_ranges.cut_at(self.dispatch, ranges, bounds) for n, ranges in ranged.items() if ranges}
        staying |= {n: [[] for _ in largest.partitions] for n, table in split.items() if not table.rows}
        return _Layout(len(bounds) + 1, staying, {n: row_ranges.bisection(bounds) for n in split if n not in staying})

    def _all_of(self, table: Spread | pa.Table) -> list[Future[Any]]:
        if isinstance(table, Spread):
            return list(table.partitions)
        return [self.dispatch.submit(tasks.read_rows, self.sent(to_bytes(table)))]


def _bytes_read(tables: Mapping[int, Spread], views: Sequence[View]) -> int:
    return sum(size for n, t in tables.items() for name, size in t.column_sizes.items() if name not in views[n].hidden)


def _dealt(split: Mapping[int, Spread], count: int, moving: Mapping[int, str]) -> _Layout:
    """The partitions of the inputs that do not move are dealt out in turn."""
    staying = {n: [t.partitions[part::count] for part in range(count)] for n, t in split.items() if n not in moving}
    return _Layout(count, staying, moving)
