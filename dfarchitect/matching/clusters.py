"""Joins rows into clusters, transitively."""

from collections.abc import Mapping, Sequence

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from dfarchitect.columns import Column
from dfarchitect.engine.sql import identifiers, says_something, select_extended
from dfarchitect.engine.steps import Anyhow, ByKey, Steps, Whole
from dfarchitect.engine.table import ROW, Table

_WORTH_IMPORTING_SCIPY = 100_000
"""Points. The import takes a quarter of a second."""
_MOST_IDS_PER_END = 8


def agreeing_pairs(steps: Steps, table: Table, columns: Sequence[Column]) -> pa.Table:
    """Row ids `one` and `other`: just enough pairs to connect the rows that agree on all the columns."""
    key = [column.name for column in columns]
    return steps.collect(
        f"""SELECT * FROM (
                SELECT {ROW} AS one, min({ROW}) OVER (PARTITION BY {identifiers(key)}) AS other
                FROM t WHERE {" AND ".join(map(says_something, columns))}
            ) WHERE one <> other""",
        t=ByKey(table, key),
    )


def add_clusters(steps: Steps, table: Table, pairs: Mapping[str, pa.Table], added: Mapping[Column, str]) -> Table:
    """The table with the `added` expressions, in which each name of `pairs` has an `id` and a `size`.

    The pairs' clusters are numbered from 1 in order of first appearance.
    """
    inputs = {name: ByKey(_numbered(steps, table, found), [ROW]) for name, found in pairs.items()}
    joins = " ".join(f"JOIN {name} ON {name}.{ROW} = t.{ROW}" for name in pairs)
    select = select_extended("t", table.columns, added)
    return steps.step(f"SELECT {select} FROM t {joins}", t=ByKey(table, [ROW]), **inputs)


def components(size: int, one: NDArray[np.intp], other: NDArray[np.intp]) -> NDArray[np.int32]:
    """For each of `size` points, the number of its connected group."""
    if size < _WORTH_IMPORTING_SCIPY:
        return _components_by_lowest(size, one, other)
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    graph = coo_array((np.ones(len(one), dtype=bool), (one, other)), shape=(size, size))
    return connected_components(graph, directed=False)[1]


def _components_by_lowest(size: int, one: NDArray[np.intp], other: NDArray[np.intp]) -> NDArray[np.int32]:
    """Numbered as SciPy does, by their lowest points. Each round hangs every tree on its lowest neighbour."""
    lowest = np.arange(size)
    while (apart := lowest[one] != lowest[other]).any():
        one, other = lowest[one[apart]], lowest[other[apart]]
        np.minimum.at(lowest, np.maximum(one, other), np.minimum(one, other))
        while not np.array_equal(above := lowest[lowest], lowest):
            lowest = above
    return (np.cumsum(lowest == np.arange(size), dtype=np.int32) - 1)[lowest]


def positions_of(pairs: pa.Table) -> tuple[NDArray[np.int64], NDArray[np.intp], NDArray[np.intp]]:
    """The different row ids of the pairs, and each pair's two positions among them."""
    ends = pa.chunked_array([*pairs["one"].chunks, *pairs["other"].chunks], pa.int64()).combine_chunks()
    # The ids of one source lie close together, and an array that spans them is far quicker than a hash table.
    if len(ids := ends.to_numpy()) and 0 <= ids.min() <= ids.max() < _MOST_IDS_PER_END * len(ids):
        is_present = np.zeros(ids.max() + 1, dtype=bool)
        is_present[ids] = True
        one, other = np.split((np.cumsum(is_present, dtype=np.int32) - 1)[ids], 2)
        return np.flatnonzero(is_present), one, other
    encoded = ends.dictionary_encode()
    one, other = np.split(encoded.indices.to_numpy(), 2)
    return encoded.dictionary.to_numpy(), one, other


def _numbered(steps: Steps, table: Table, pairs: pa.Table) -> Table:
    """The `id` and `size` of each row's cluster."""
    placed = steps.step(
        f"""SELECT {ROW}, coalesce(leader, {ROW}) AS leader, coalesce(size, 1) AS size
            FROM (SELECT {ROW} FROM t) LEFT JOIN members ON member = {ROW}""",
        t=Anyhow(table),
        members=Whole(members_of(pairs)),
    )
    leaders = steps.step(f"SELECT {ROW}, leader FROM p WHERE leader = {ROW}", p=Anyhow(placed))
    return steps.step(
        f"SELECT p.{ROW}, l.{ROW} AS id, size FROM p JOIN l USING (leader)",
        p=ByKey(placed, ["leader"]),
        l=ByKey(steps.number(leaders, ROW), ["leader"]),
    )


def members_of(pairs: pa.Table) -> pa.Table:
    """For each row in a pair: its cluster's first row and the cluster's size."""
    rows, one, other = positions_of(pairs)
    labels = components(len(rows), one, other)
    leaders = np.full(len(rows), np.iinfo(np.int64).max)
    np.minimum.at(leaders, labels, rows)
    return pa.table({"member": rows, "leader": leaders[labels], "size": np.bincount(labels)[labels]})
