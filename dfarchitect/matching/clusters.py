"""Joins rows into clusters, transitively."""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from dfarchitect.columns import Column
from dfarchitect.engine.sql import identifiers, says_something, select_extended
from dfarchitect.engine.steps import Anyhow, ByKey, Steps, Whole
from dfarchitect.engine.table import ROW, Table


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


def add_clusters(
    steps: Steps, table: Table, pairs: pa.Table, id_column: Column, size_column: Column
) -> Table:
    """The table with each row's cluster, numbered from 1 in order of first appearance, and its size."""
    members = Whole(_members(pairs))
    placed = steps.step(
        f"""SELECT {ROW}, coalesce(leader, {ROW}) AS leader, coalesce(size, 1) AS size
            FROM (SELECT {ROW} FROM t) LEFT JOIN members ON member = {ROW}""",
        t=Anyhow(table),
        members=members,
    )
    leaders = steps.number(
        steps.step(f"SELECT {ROW}, leader FROM p WHERE leader = {ROW}", p=Anyhow(placed)), ROW
    )
    clusters = steps.step(
        f"SELECT p.{ROW}, l.{ROW} AS id, size FROM p JOIN l USING (leader)",
        p=ByKey(placed, ["leader"]),
        l=ByKey(leaders, ["leader"]),
    )
    select = select_extended("t", table.columns, {id_column: "c.id", size_column: "c.size"})
    return steps.step(
        f"SELECT {select} FROM t JOIN c USING ({ROW})", t=ByKey(table, [ROW]), c=ByKey(clusters, [ROW])
    )


def components(size: int, one: NDArray[np.intp], other: NDArray[np.intp]) -> NDArray[np.int32]:
    """For each of `size` points, the number of its connected group."""
    graph = coo_array((np.ones(len(one), dtype=bool), (one, other)), shape=(size, size))
    return connected_components(graph, directed=False)[1]


def _members(pairs: pa.Table) -> pa.Table:
    """For each row in a pair: its cluster's first row and the cluster's size."""
    ends = np.concatenate([pairs["one"].to_numpy(), pairs["other"].to_numpy()])
    rows, positions = np.unique(ends, return_inverse=True)
    one, other = np.split(positions, 2)
    labels = components(len(rows), one, other)
    _, firsts, sizes = np.unique(labels, return_index=True, return_counts=True)
    return pa.table({"member": rows, "leader": rows[firsts][labels], "size": sizes[labels]})
