"""Sorts across partitions: a sample gives the bounds, and a shuffle gives each partition one range."""

from collections.abc import Iterator
from itertools import accumulate
from typing import Any

import pyarrow as pa
from distributed import Future

from dfarchitect.columns import HIDDEN_PREFIX
from dfarchitect.engine.cluster import tasks
from dfarchitect.engine.cluster.partitions import View
from dfarchitect.engine.cluster.row_ranges import bisection, in_ranges
from dfarchitect.engine.cluster.spread import Spread
from dfarchitect.engine.cluster.stages import Feed, Stages
from dfarchitect.engine.table import ROW

_SAMPLES_PER_RANGE = 100
_RANGE, _IS_BOUND = f"{HIDDEN_PREFIX}range", f"{HIDDEN_PREFIX}is_bound"


def numbered(stages: Stages, table: Spread, order: str) -> list[Future[Any]]:
    kept = f"COLUMNS(lambda name: name NOT IN ('{ROW}', '{_RANGE}'))"

    def numbering(before: int) -> str:
        return f"SELECT row_number() OVER (ORDER BY {order}) + {before} AS {ROW}, {kept} FROM t"

    if (count := stages.wanted(table)) == 1 or not stages.is_worth_a_shuffle(table.size):
        return stages.run(numbering(0), [Feed("t", table, whole=True)])
    ranges = _by_row(stages, table, count) if order == ROW else _by_order(stages, table, order, count)
    before = accumulate(ranges.counts, initial=0)
    return [_on(stages, numbering(rows), ranges, part) for part, rows in zip(ranges.partitions, before, strict=False)]


def in_order(stages: Stages, table: Spread, select: str) -> Iterator[pa.Table]:
    """A range at a time, while the workers prepare the next."""
    query = f"SELECT {select} FROM t ORDER BY t.{ROW}"
    if (count := stages.wanted(table)) == 1 or not stages.is_worth_a_shuffle(table.size):
        yield from stages.dispatch.results(stages.run(query, [Feed("t", table, whole=True)], collects=True))
        return
    ranges, ahead = _by_row(stages, table, count), list[Future[Any]]()
    for partition in ranges.partitions:
        ahead.append(_on(stages, query, ranges, partition, collects=True))
        if len(ahead) > 1:
            yield from stages.dispatch.results([ahead.pop(0)])
    yield from stages.dispatch.results(ahead)


def _by_row(stages: Stages, table: Spread, count: int) -> Spread:
    if (ranges := in_ranges(table)) and 2 * len(ranges.partitions) > count:
        return ranges
    sampled = stages.run(f"SELECT {ROW} FROM t WHERE {_in_sample(table, count)}", [Feed("t", table)], collects=True)
    ids = sorted(pa.concat_tables(stages.dispatch.results(sampled))[0].to_pylist()) or [0]
    return _ranges(stages, table, bisection([ids[len(ids) * n // count] for n in range(1, count)]), count)


def _by_order(stages: Stages, table: Spread, order: str, count: int) -> Spread:
    """Each partition is sorted together with the bounds, which are whole rows, so any ORDER BY clause will do."""
    spread = stages.dispatch.spread
    sample = spread(stages.run(f"FROM t WHERE {_in_sample(table, count)}", [Feed("t", table)]))
    every = sample.rows // count + 1
    picking = f"FROM t QUALIFY row_number() OVER (ORDER BY {order}) % {every} = 0"
    bounds = spread(stages.run(picking, [Feed("t", sample, whole=True)]))
    so_far = f"ORDER BY {order}, {_IS_BOUND} ROWS UNBOUNDED PRECEDING"
    placing = f"""SELECT * EXCLUDE ({_IS_BOUND}), count(*) FILTER ({_IS_BOUND}) OVER ({so_far}) AS {_RANGE}
                  FROM (SELECT *, false AS {_IS_BOUND} FROM given UNION ALL SELECT *, true FROM bounds) AS t
                  QUALIFY NOT {_IS_BOUND}"""
    placed = spread(stages.run(placing, [Feed("given", table), Feed("bounds", bounds, whole=True)]))
    return _ranges(stages, placed, _RANGE, count)


def _ranges(stages: Stages, table: Spread, destination: str, count: int) -> Spread:
    view = View("t", table.types)
    call, frames = stages.call("FROM t", [view]), stages.shuffled([(0, view, table, destination)], count)
    return stages.dispatch.spread([stages.dispatch.submit(tasks.run_kernel, call, [[table.empty]], f) for f in frames])


def _on(stages: Stages, query: str, table: Spread, partition: Future[Any], *, collects: bool = False) -> Future[Any]:
    call = stages.call(query, [View("t", table.types)], collects=collects)
    return stages.dispatch.submit(tasks.run_kernel, call, [[partition]])


def _in_sample(table: Spread, count: int) -> str:
    """By content, so that a task run again picks the same rows."""
    return f"hash(*COLUMNS(*)) % {table.rows // (count * _SAMPLES_PER_RANGE) + 1} = 0"
