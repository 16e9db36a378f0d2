"""The cluster back end: tables are partitions on Dask's workers, and each kernel runs there on DuckDB."""

from __future__ import annotations

import weakref
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, suppress
from dataclasses import replace
from functools import partial
from itertools import count
from typing import TYPE_CHECKING, Any, Self

import pyarrow as pa
from distributed import Future, LocalCluster

from dfarchitect.columns import INTEGER, Column, Columns
from dfarchitect.engine.arrow_batches import STREAM_ROWS, gathered, to_bytes
from dfarchitect.engine.cluster import ordering, tasks
from dfarchitect.engine.cluster.connecting import connected
from dfarchitect.engine.cluster.dispatch import Dispatch
from dfarchitect.engine.cluster.files import Shipper
from dfarchitect.engine.cluster.spread import Sizes, Spread
from dfarchitect.engine.cluster.stages import Feed, Stages
from dfarchitect.engine.cluster.supply import PARCEL_BYTES, Supply
from dfarchitect.engine.control import Cancellation
from dfarchitect.engine.database import connect
from dfarchitect.engine.lookups import Lookup, joined_at_once, joined_in_turn, keys_of, named_keys, named_results
from dfarchitect.engine.sql import identifier, pairs_beside
from dfarchitect.engine.steps import Anyhow, ByKey, Input, Paired, R, Steps, T, ValueMap, Whole
from dfarchitect.engine.table import ROW, Table

if TYPE_CHECKING:
    from dfarchitect.engine.steps import Kernel

_CHAINS = 4
_PAIR_WEIGHT, _PYTHON_WEIGHT = 4, 40
"""How many times a plain query's work on a row it takes to compare a pair, and to work on a value in Python."""


class DaskSteps(Steps):
    def __init__(
        self,
        scheduler: str | LocalCluster,
        memory_limit: str | None = None,
        cancellation: Cancellation | None = None,
        sizes: Sizes | None = None,
    ) -> None:
        """`memory_limit` is that of each task's DuckDB."""
        self.memory_limit = memory_limit or "half of a worker's memory, shared by its threads"
        self.on_progress = lambda _: None
        self._cancellation, self._sizes = cancellation or Cancellation(), sizes or Sizes()
        self._names = map("partitions_{}".format, count())
        self._tables: dict[str, Spread] = {}
        with ExitStack() as stack:
            binder = stack.enter_context(connect("", memory_limit or "1GB"))
            client = stack.enter_context(connected(scheduler))
            supply = stack.enter_context(closing(Supply(client)))
            self._shipper = Shipper(client, supply)
            self._shipper.clear_abandoned()
            self._dispatch = Dispatch(client, self._cancellation)
            setting = tasks.Setting(tasks.versions(), memory_limit)
            self._stages = Stages(self._dispatch, supply, self._shipper, setting, self._sizes, binder)
            self._cleanup = stack.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        """Dask drops a closed client's partitions and cancels its tasks."""
        with self._cleanup, suppress(OSError):
            self._tables.clear()
            self._shipper.close()

    def branch(self) -> Self:
        branch = super().branch()
        branch._dispatch = self._dispatch.stopped_by(branch._cancellation)
        branch._stages = replace(self._stages, dispatch=branch._dispatch)
        return branch

    def step(self, kernel: Kernel, /, **inputs: Input) -> Table:
        return self._own(self._run(kernel, inputs))

    def collect(self, kernel: Kernel, /, **inputs: Input) -> pa.Table:
        return pa.concat_tables(self._dispatch.results(self._run(kernel, inputs, collects=True)))

    def side_by_side(self, work: Callable[[T], R], items: Iterable[T]) -> list[R]:
        with ThreadPoolExecutor(_CHAINS) as threads:
            try:
                return list(threads.map(work, items))
            except KeyboardInterrupt:
                self._cancellation.cancel()  # Or the threads would be waited for.
                raise

    def number(self, table: Table, order: str) -> Table:
        return self._own(ordering.numbered(self._stages, self._spread(table), order))

    def load(self, columns: Columns, batches: Iterable[pa.Table]) -> Table:
        reading = partial(
            self._dispatch.submit, tasks.load_rows, self._stages.setting, (Column(ROW, INTEGER), *columns)
        )
        partitions = [reading(self._stages.sent(to_bytes(rows))) for rows in self._parcelled(batches)]
        return self._own(partitions or [reading(None)])

    def stream(self, table: Table, select: str = "*") -> Iterator[pa.RecordBatch]:
        done = 0
        for rows in ordering.in_order(self._stages, self._spread(table), select):
            for batch in filter(len, rows.to_batches(STREAM_ROWS)):
                self._cancellation.check()
                yield batch
                done += batch.num_rows
                self.on_progress(done / table.rows)

    def map_distinct(self, table: Table, maps: Sequence[ValueMap], then: str = "FROM t") -> Table:
        tell, finished = self.on_progress, count(1)

        def looked_up(value_map: ValueMap) -> Lookup:
            keys = keys_of(table, value_map)
            lookup = Lookup(self._look_up(table, keys, value_map), keys, value_map.outputs)
            tell(next(finished) / len(maps))
            return lookup

        lookups = self.side_by_side(looked_up, maps)
        if all(self._fits_everywhere(lookup.table) for lookup in lookups):
            query, inputs = joined_at_once(table, lookups, then)
            return self.step(query, **inputs)
        return joined_in_turn(self, table, lookups, then)

    def _run(self, kernel: Kernel, inputs: Mapping[str, Input], *, collects: bool = False) -> list[Future[Any]]:
        weight = _PAIR_WEIGHT if any(isinstance(given, Paired) for given in inputs.values()) else 1
        return self._stages.run(kernel, *self._feeds(inputs), collects=collects, weight=weight)

    def _look_up(self, table: Table, keys: Sequence[str], value_map: ValueMap) -> Table:
        """The distinct keys as key_0, key_1 …, beside the function's results as out_0, out_1 …"""
        query, feed = f"SELECT DISTINCT {named_keys(keys)} FROM t", Feed("t", self._spread(table))
        if self._stages.wanted(self._spread(table), _PYTHON_WEIGHT) > 1:
            distinct = self._spread(self.step(query, t=Anyhow(table)))
            query, feed = "SELECT DISTINCT * FROM t", Feed("t", distinct, key=list(distinct.types))
        outputs = named_results(value_map)
        kernel = partial(tasks.look_up, value_map.function, outputs, query)
        return self._own(self._stages.run(kernel, [feed], weight=_PYTHON_WEIGHT))

    def _feeds(self, inputs: Mapping[str, Input]) -> tuple[list[Feed], list[str]]:
        feeds, derived = list[Feed](), list[str]()
        for name, given in inputs.items():
            if isinstance(given, Paired):
                pairs, records = f"dfarchitect_pairs_{len(feeds)}", f"dfarchitect_records_{len(feeds)}"
                if self._fits_everywhere(given.records):
                    feeds += [Feed(pairs, self._spread(given.table)), Feed(records, self._spread(given.records), True)]
                    query = pairs_beside(pairs, records, given.records.columns, l="one", r="other")
                else:
                    by_id = ByKey(given.records, [ROW])
                    half = self.step(
                        pairs_beside("t", "s", given.records.columns, l="one"), t=ByKey(given.table, ["one"]), s=by_id
                    )
                    feeds += self._feeds({pairs: ByKey(half, ["other"]), records: by_id})[0]
                    query = pairs_beside(pairs, records, given.records.columns, r="other")
                derived.append(f"CREATE TEMP VIEW {identifier(name)} AS {query}")
            else:
                table = self._spread(given.table) if isinstance(given.table, Table) else given.table
                feeds.append(
                    Feed(name, table, isinstance(given, Whole), given.key if isinstance(given, ByKey) else None)
                )
        return feeds, derived

    def _fits_everywhere(self, table: Table) -> bool:
        return self._spread(table).size <= self._sizes.whole_bytes

    def _parcelled(self, batches: Iterable[pa.Table]) -> Iterator[pa.Table]:
        if not (parts := self._sizes.forced):
            yield from gathered(filter(len, batches), PARCEL_BYTES, self._cancellation)
            return
        for batch in filter(len, batches):
            self._cancellation.check()
            rows = -(-len(batch) // parts)
            yield from (batch.slice(start, rows) for start in range(0, len(batch), rows))

    def _spread(self, table: Table) -> Spread:
        return self._tables[table.location]

    def _own(self, partitions: Sequence[Future[Any]]) -> Table:
        """A handle whose partitions are released once nothing refers to it."""
        name, spread = next(self._names), self._dispatch.spread(partitions)
        table = Table(tuple(Column(*one) for one in spread.types.items() if one[0] != ROW), spread.rows, name)
        self._tables[name] = spread
        weakref.finalize(table, self._tables.pop, name, None)
        return table
