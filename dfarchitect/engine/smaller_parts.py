"""Does in parts what does not fit the memory limit at once.

DuckDB spills, but a sort, window or join still pins about 120,000 rows for each thread, and lists and quantiles are
never spilled. A step says how its inputs may be split, so it can be run again on less.
"""

from bisect import bisect
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from itertools import pairwise
from typing import TypeVar

import duckdb
import pyarrow as pa

from dfarchitect.engine.sql import identifiers, splitting_hash
from dfarchitect.engine.steps import ByKey, Input, Paired, Steps, Whole
from dfarchitect.engine.table import ROW, Table

R = TypeVar("R")

_BRANCHES = 4
_MOST_PARTS = 256
_FEWEST_ROWS = 2_048
"""DuckDB works on so many rows at a time, so fewer need no less memory."""
_GROUP_ROWS = 122_880
"""DuckDB notes the lowest and highest value of so many rows, and skips them if a condition rules those out."""
_GROUPS_IN_A_SLICE = 8
_MOST_READINGS = 3


def is_out_of_memory(error: BaseException) -> bool:
    """Arrow passes DuckDB's error on as one of its own."""
    return isinstance(error, duckdb.OutOfMemoryException) or (
        isinstance(error, duckdb.Error | OSError | pa.ArrowException) and "Out of Memory Error" in str(error)
    )


@contextmanager
def unless_out_of_memory() -> Iterator[None]:
    """Gives up a block that does not fit, so that the thriftier way after it is taken."""
    try:
        yield
    except Exception as error:
        if not is_out_of_memory(error):
            raise


def in_parts_that_fit(run: Callable[[Mapping[str, Input]], R], inputs: Mapping[str, Input]) -> list[R]:
    """The result for the whole of the inputs if memory allows, and otherwise one for each part of them."""
    results: list[R] = []
    waiting, fitting = [(1, 0)], 1
    while waiting:
        parts, nth = waiting.pop()
        # Parts are much of a size, so once one has failed, its like are not tried.
        if parts >= fitting:
            try:
                results.append(run({name: _part(given, parts, nth) for name, given in inputs.items()}))
                continue
            except Exception as error:
                if (
                    not is_out_of_memory(error)
                    or parts >= _MOST_PARTS
                    or _rows_to_split(inputs) // parts < _FEWEST_ROWS
                ):
                    raise
            fitting = parts * _BRANCHES
        waiting += [(parts * _BRANCHES, nth + parts * branch) for branch in range(_BRANCHES)]
    return results


def _rows_to_split(inputs: Mapping[str, Input]) -> int:
    return max((given.table.rows for given in inputs.values() if not isinstance(given, Whole)), default=0)


def _part(given: Input, parts: int, nth: int) -> Input:
    if parts == 1 or isinstance(given, Whole):
        return given
    key = (identifiers(given.key) or "0") if isinstance(given, ByKey) else "*COLUMNS(*)"
    location = f"(FROM {given.table.location} WHERE {splitting_hash(key)} % {parts} = {nth})"
    part = replace(given, table=replace(given.table, location=location))
    if isinstance(part, Paired):
        # Or each part would still need room for all the records, twice.
        named = f"(FROM {part.records.location} WHERE {ROW} IN (SELECT unnest([one, other]) FROM {location}))"
        return replace(part, records=replace(part.records, location=named))
    return part


def in_slices_that_fit(
    steps: Steps, table: Table, in_order: Callable[[str], Iterator[pa.RecordBatch]]
) -> Iterator[pa.RecordBatch]:
    """All rows in order. `in_order` gives those that meet a condition, and after a failure is asked for fewer."""
    done, size, conditions = 0, table.rows, _natural_slices(steps, table)
    while True:
        try:
            for condition in conditions:
                for batch in in_order(condition):
                    done += batch.num_rows
                    yield batch
        except Exception as error:
            if not is_out_of_memory(error) or size < _FEWEST_ROWS:
                raise
        else:
            return
        size //= _BRANCHES
        ends = _spans(steps, table, f"row_number() OVER (ORDER BY {ROW}) - {done + 1}", size)
        conditions = [f"t.{ROW} BETWEEN {first} AND {last}" for first, last in ends]


def _natural_slices(steps: Steps, table: Table) -> list[str]:
    """Most steps leave rows nearly in order. Then slices are cheap to read, and each is sorted without spilling."""
    if table.rows <= 2 * _GROUPS_IN_A_SLICE * _GROUP_ROWS:
        return ["true"]
    spans = _spans(steps, table, "row_number() OVER ()", _GROUP_ROWS)
    cuts = [low for low, _ in spans[::_GROUPS_IN_A_SLICE]]
    if sum(bisect(cuts, high) - bisect(cuts, low) + 1 for low, high in spans) > _MOST_READINGS * len(spans):
        return ["true"]
    return [*(f"t.{ROW} >= {low} AND t.{ROW} < {end}" for low, end in pairwise(cuts)), f"t.{ROW} >= {cuts[-1]}"]


def _spans(steps: Steps, table: Table, place: str, size: int) -> list[tuple[int, int]]:
    """The lowest and highest row id among each `size` rows, by a `place` that leaves out those below 0."""
    found = steps.collect(
        f"""SELECT min({ROW}), max({ROW}) FROM (SELECT {ROW}, {place} AS place FROM t)
            WHERE place >= 0 GROUP BY place // {size}""",
        t=Whole(table),
    )
    return sorted(zip(found[0].to_pylist(), found[1].to_pylist(), strict=True))
