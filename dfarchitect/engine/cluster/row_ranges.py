"""Uses the row ids that each partition spans, to join by row id and to sort by it without a shuffle.

A source is cut in order, and most steps leave a row in its partition. So the spans seldom overlap.
"""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from typing import Any

from distributed import Future

from dfarchitect.engine.cluster import tasks
from dfarchitect.engine.cluster.dispatch import Dispatch
from dfarchitect.engine.cluster.spread import Spread
from dfarchitect.engine.table import ROW


def in_ranges(table: Spread) -> Spread | None:
    """The partitions that have rows, in the order of their row ids. None if they overlap, or lack an id."""
    filled = sorted((span, n) for n, span in enumerate(table.spans) if span)
    if not filled or len(filled) < sum(map(bool, table.counts)):
        return None
    if any(before.last >= after.first for (before, _), (after, _) in pairwise(filled)):
        return None
    return replace(
        table,
        partitions=[table.partitions[n] for _, n in filled],
        counts=[table.counts[n] for _, n in filled],
        spans=[span for span, _ in filled],
    )


def bounds_of(ranges: Spread) -> list[int]:
    """The row id at which each range but the first begins."""
    return [span.first for span in ranges.spans[1:] if span]


def cut_at(dispatch: Dispatch, ranges: Spread, bounds: Sequence[int]) -> list[list[Future[Any]]]:
    """The pieces of each range between the bounds. Only a partition that crosses a bound is touched."""
    pieces: list[list[Future[Any]]] = [[] for _ in range(len(bounds) + 1)]
    for partition, span in zip(ranges.partitions, filter(None, ranges.spans), strict=True):
        first, last = bisect_right(bounds, span.first), bisect_right(bounds, span.last)
        if first == last:
            pieces[first].append(partition)
            continue
        edges = pairwise([span.first, *bounds[first:last], span.last + 1])
        for part, (start, stop) in enumerate(edges, first):
            pieces[part].append(dispatch.submit(tasks.rows_within, partition, start, stop - 1))
    return pieces


def bisection(bounds: Sequence[int], first: int = 0) -> str:
    """SQL for how many of the sorted bounds a row id reaches."""
    if not bounds:
        return str(first)
    middle = len(bounds) // 2
    below, above = bisection(bounds[:middle], first), bisection(bounds[middle + 1 :], first + middle + 1)
    return f"CASE WHEN {ROW} < {bounds[middle]} THEN {below} ELSE {above} END"
