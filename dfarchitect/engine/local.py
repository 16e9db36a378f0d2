"""The local back end: each step is one DuckDB query on all cores, within a memory limit."""

from __future__ import annotations

import threading
import weakref
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Self

import duckdb
import pyarrow as pa

from dfarchitect.columns import INTEGER, TEXT, Column, Columns, names
from dfarchitect.engine.arrow_batches import PYTHON_BATCH_ROWS, STREAM_ROWS, gathered
from dfarchitect.engine.control import Cancellation
from dfarchitect.engine.database import connect, default_megabytes, types_of
from dfarchitect.engine.held_rows import HeldRows
from dfarchitect.engine.lookups import Lookup, joined_at_once, joined_in_turn, keys_of, named_keys, named_results
from dfarchitect.engine.pool import parallel_map
from dfarchitect.engine.saved_tables import save_view, saved_location
from dfarchitect.engine.smaller_parts import in_parts_that_fit, in_slices_that_fit, unless_out_of_memory
from dfarchitect.engine.sql import identifier, pairs_beside, select_nulls, select_text
from dfarchitect.engine.steps import Anyhow, ByKey, Input, Paired, R, Steps, T, ValueMap, Whole
from dfarchitect.engine.table import ROW, Table
from dfarchitect.engine.value_batches import apply
from dfarchitect.scratch import Scratch

if TYPE_CHECKING:
    from dfarchitect.engine.steps import Kernel

_STREAM_BYTES = 12_000_000
_INSERT_BYTES = 32_000_000
_PYTHON_BATCH_BYTES = 2_000_000
_MEASURED_ROWS = 1_024


class LocalSteps(Steps):
    """Keeps tables in a private in-memory database that spills to a temporary folder."""

    def __init__(self, memory_limit: str | None = None, cancellation: Cancellation | None = None) -> None:
        self.memory_limit = memory_limit or f"{default_megabytes()}MB"
        self.on_progress: Callable[[float], None] = lambda _: None
        self._cancellation = cancellation or Cancellation()
        self._names = map("table_{}".format, count())
        self._unused: list[str] = []
        self._held: dict[str, HeldRows] = {}
        self._inserting = threading.Lock()
        self._scratches: dict[Path, Path] = {}
        self._making_scratch = threading.Lock()
        self._cursors: dict[duckdb.DuckDBPyConnection, Cancellation] = {}
        with ExitStack() as stack:
            spill = stack.enter_context(Scratch())
            self._database = stack.enter_context(connect(str(spill), self.memory_limit))
            if cancellation:
                stack.enter_context(cancellation.interrupting(self._interrupt))
            self._cleanup = stack.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._held.clear()
        self._cleanup.close()

    def stop(self) -> None:
        super().stop()
        self._interrupt()

    def step(self, kernel: Kernel, /, **inputs: Input) -> Table:
        parts = self._in_parts(partial(self._step_at_once, kernel), inputs)
        if len(parts) == 1:
            return parts[0]
        return self._step_at_once(" UNION ALL ".join(f"FROM {part.location}" for part in parts), {})

    def collect(self, kernel: Kernel, /, **inputs: Input) -> pa.Table:
        return pa.concat_tables(self._in_parts(partial(self._collect_at_once, kernel), inputs))

    def side_by_side(self, work: Callable[[T], R], items: Iterable[T]) -> list[R]:
        # Two keep the cores busy between queries. More would only share out the memory limit.
        with ThreadPoolExecutor(2) as threads:
            return list(threads.map(work, items))

    def number(self, table: Table, order: str) -> Table:
        place = f"{ROW}_before"
        kept = f"COLUMNS(lambda name: name NOT IN ('{ROW}', '{place}'))"
        numbers = f"row_number() OVER (ORDER BY {order}) AS {ROW}"
        with unless_out_of_memory():
            return self._step_at_once(f"SELECT {numbers}, {kept} FROM t", {"t": Whole(table)})
        # Sorts the keys alone, and brings the rest of each row to its number afterwards.
        placed = self._step_at_once(f"SELECT row_number() OVER () AS {place}, * FROM t", {"t": Whole(table)})
        ids = self._step_at_once(f"SELECT {numbers}, {place} FROM t", {"t": Whole(placed)})
        query = f"SELECT * EXCLUDE {place} FROM ids JOIN (SELECT {place}, {kept} FROM t) USING ({place})"
        return self.step(query, ids=ByKey(ids, [place]), t=ByKey(placed, [place]))

    def load(self, columns: Columns, batches: Iterable[pa.Table]) -> Table:
        if any(column.type != TEXT for column in columns):
            return self._fill((Column(ROW, INTEGER), *columns), batches)
        held, name = HeldRows(columns), next(self._names)
        for batch in batches:
            self._cancellation.check()
            held.add(batch)
        table, self._held[name] = Table(tuple(columns), held.rows, name), held
        weakref.finalize(table, self._held.pop, name, None)
        weakref.finalize(table, self._unused.append, name)
        return table

    def stream(self, table: Table, select: str = "*") -> Iterator[pa.RecordBatch]:
        done, held = 0, self._held.get(table.location)
        if held and held.in_order and select == select_text(table.columns):
            batches: Iterator[pa.RecordBatch] = (batch.remove_column(0) for batch in held)
        else:
            batches = in_slices_that_fit(self, table, partial(self._in_order, table, select))
        for batch in batches:
            self._cancellation.check()
            yield batch
            done += batch.num_rows
            self.on_progress(done / table.rows)

    def map_distinct(self, table: Table, maps: Sequence[ValueMap], then: str = "FROM t") -> Table:
        lookups = [self._look_up(table, one, share=(n / len(maps), 1 / len(maps))) for n, one in enumerate(maps)]
        with unless_out_of_memory():
            return self._step_at_once(*joined_at_once(table, lookups, then))
        return joined_in_turn(self, table, lookups, then)

    def scratch_in(self, parent: Path) -> Path:
        """A private folder that lasts as long as the tables do."""
        with self._making_scratch:
            if parent not in self._scratches:
                self._scratches[parent] = self._cleanup.enter_context(Scratch(parent))
            return self._scratches[parent]

    def save(self, table: Table, path: Path) -> None:
        with self._cursor({"t": Anyhow(table)}) as cursor:
            save_view(cursor, "t", path)

    def open(self, path: Path) -> Table:
        """A table that `save` wrote. The file must stay while the table is in use."""
        with self._cursor({}) as cursor:
            return _described(cursor, saved_location(cursor, path))

    def _in_parts(self, run: Callable[[Mapping[str, Input]], R], inputs: Mapping[str, Input]) -> list[R]:
        # A part is a view, so the rows under it must be in the database by then, and all of them.
        if any(table.location in self._held for table in _tables(inputs)):
            with self._cursor(inputs):
                pass
        return in_parts_that_fit(run, inputs)

    def _step_at_once(self, kernel: Kernel, inputs: Mapping[str, Input]) -> Table:
        name = next(self._names)
        with self._cursor(inputs) as cursor:
            if isinstance(kernel, str):  # As a relation it would be bound twice, which is slow for a long query.
                cursor.execute(f"CREATE TABLE {name} AS {kernel}")
            else:
                kernel(cursor).create(name)
            return self._own(cursor, name)

    def _collect_at_once(self, kernel: Kernel, inputs: Mapping[str, Input]) -> pa.Table:
        with self._cursor(inputs) as cursor:
            return (cursor.sql(kernel) if isinstance(kernel, str) else kernel(cursor)).to_arrow_table()

    def _in_order(self, table: Table, select: str, condition: str) -> Iterator[pa.RecordBatch]:
        query = f"SELECT {select} FROM (FROM t WHERE {condition}) AS t ORDER BY t.{ROW}"
        return self._batches(query, table, self._batch_rows(table, STREAM_ROWS, _STREAM_BYTES))

    def _distinct(self, table: Table, keys: Sequence[str]) -> Table:
        with unless_out_of_memory():
            return self._step_at_once(f"SELECT DISTINCT {named_keys(keys)} FROM t", {"t": Whole(table)})
        keyed = self.step(f"SELECT {named_keys(keys)} FROM t", t=Anyhow(table))
        return self.step("SELECT DISTINCT * FROM t", t=ByKey(keyed, names(keyed.columns)))

    def _look_up(self, table: Table, value_map: ValueMap, share: tuple[float, float]) -> Lookup:
        keys = keys_of(table, value_map)
        distinct = self._distinct(table, keys)
        outputs = named_results(value_map)
        work = partial(apply, value_map.function, self.collect(f"SELECT {select_nulls(outputs)}").schema)
        rows = self._batch_rows(distinct, PYTHON_BATCH_ROWS, _PYTHON_BATCH_BYTES)
        results = parallel_map(work, self._batches("FROM t", distinct, rows), -(-distinct.rows // rows))

        def reported() -> Iterator[pa.Table]:
            done = 0
            for result in results:
                done += result.num_rows
                self.on_progress(share[0] + share[1] * done / distinct.rows)
                yield result

        return Lookup(self._fill(distinct.columns + outputs, reported()), keys, value_map.outputs)

    def _batch_rows(self, table: Table, most_rows: int, most_bytes: int) -> int:
        """Batches lie outside the memory limit, so wide rows come in fewer at a time."""
        if table.rows <= _MEASURED_ROWS:
            return most_rows
        size = self._collect_at_once(f"FROM t LIMIT {_MEASURED_ROWS}", {"t": Whole(table)}).nbytes
        return max(1, min(most_rows, most_bytes * _MEASURED_ROWS // max(size, 1)))

    def _fill(self, columns: Columns, batches: Iterable[pa.Table]) -> Table:
        name = next(self._names)
        with self._cursor({}) as cursor:
            self._create(cursor, name, columns, batches)
            return self._own(cursor, name)

    def _create(
        self, cursor: duckdb.DuckDBPyConnection, name: str, columns: Columns, batches: Iterable[pa.Table]
    ) -> None:
        definitions = ", ".join(f"{identifier(column)} {kind}" for column, kind in columns)
        cursor.execute(f"CREATE OR REPLACE TABLE {name} ({definitions})")
        # DuckDB takes a few large inserts five times as fast as many small ones.
        for rows in gathered(batches, _INSERT_BYTES, self._cancellation):
            cursor.from_arrow(rows.combine_chunks()).insert_into(name)
        pa.default_memory_pool().release_unused()

    def _insert_if_held(self, cursor: duckdb.DuckDBPyConnection, table: Table) -> None:
        if table.location in self._held:
            with self._inserting:
                if held := self._held.get(table.location):
                    batches = (pa.Table.from_batches([batch]) for batch in held)
                    self._create(cursor, table.location, (Column(ROW, INTEGER), *table.columns), batches)
                    del self._held[table.location]

    def _batches(self, query: str, table: Table, rows: int) -> Iterator[pa.RecordBatch]:
        with self._cursor({"t": Anyhow(table)}) as cursor:
            for batch in cursor.sql(query).to_arrow_reader(rows):
                self._cancellation.check()
                yield batch

    @contextmanager
    def _cursor(self, inputs: Mapping[str, Input]) -> Iterator[duckdb.DuckDBPyConnection]:
        """A connection of its own, so that views do not clash and a stream does not block other steps."""
        self._cancellation.check()
        with self._database.cursor() as cursor:
            self._cursors[cursor] = self._cancellation
            try:
                with suppress(IndexError):  # Another thread may take the last one.
                    while self._unused:
                        cursor.execute(f"DROP TABLE IF EXISTS {self._unused.pop()}")
                for table in _tables(inputs):
                    self._insert_if_held(cursor, table)
                for name, part in inputs.items():
                    if isinstance(part, Paired):
                        cursor.execute(f"CREATE TEMP VIEW {identifier(name)} AS {_joined(part)}")
                    elif isinstance(part.table, Table):
                        cursor.execute(f"CREATE TEMP VIEW {identifier(name)} AS FROM {part.table.location}")
                    else:
                        cursor.register(name, part.table)
                yield cursor
            finally:
                del self._cursors[cursor]

    def _own(self, cursor: duckdb.DuckDBPyConnection, name: str) -> Table:
        """A handle whose table is dropped once nothing refers to it."""
        table = _described(cursor, name)
        weakref.finalize(table, self._unused.append, name)
        return table

    def _interrupt(self) -> None:
        for cursor, cancellation in self._cursors.copy().items():
            try:
                if cancellation.asked:
                    cursor.interrupt()
            except duckdb.ConnectionException:  # It closed in the meantime.
                continue


def _tables(inputs: Mapping[str, Input]) -> Iterator[Table]:
    for part in inputs.values():
        for table in (part.table, part.records) if isinstance(part, Paired) else (part.table,):
            if isinstance(table, Table):
                yield table


def _joined(paired: Paired) -> str:
    return pairs_beside(paired.table.location, paired.records.location, paired.records.columns, l="one", r="other")


def _described(cursor: duckdb.DuckDBPyConnection, location: str) -> Table:
    columns = map(Column._make, types_of(cursor.sql(f"FROM {location}")).items())
    [(rows,)] = cursor.execute(f"SELECT count(*) FROM {location}").fetchall()
    return Table(tuple(column for column in columns if column.name != ROW), rows, location)
