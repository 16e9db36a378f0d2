"""Binds a kernel to empty tables on the client, to learn what a shuffle must carry and how to hash its keys."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import duckdb
import pyarrow as pa

from dfarchitect.engine.cluster.partitions import Types, View, alias_of
from dfarchitect.engine.sql import identifier, splitting_hash

if TYPE_CHECKING:
    from dfarchitect.engine.steps import Kernel


def hashes(connection: duckdb.DuckDBPyConnection, keyed: Sequence[tuple[Types, Sequence[str]]]) -> list[str]:
    """For each input, the hash of its key. Equal values hash alike only as one type: -1 as INTEGER or as BIGINT."""
    common = []
    for kinds in zip(*([types[name] for name in _spelled(key, types)] for types, key in keyed), strict=True):
        stacked = " UNION ALL ".join(f"SELECT CAST(NULL AS {kind})" for kind in kinds)
        common.append(kinds[0] if len(set(kinds)) == 1 else str(connection.sql(stacked).types[0]))
    keys = ([f"CAST({identifier(n)} AS {kind})" for n, kind in zip(key, common, strict=True)] for _, key in keyed)
    return [splitting_hash(", ".join(key) or "0") for key in keys]


def without_unread(
    connection: duckdb.DuckDBPyConnection,
    kernel: Kernel,
    views: Sequence[View],
    empties: Sequence[pa.Table],
    derived: Sequence[str],
) -> list[View]:
    """The views, each hiding the columns that DuckDB's plan for the kernel does not scan."""
    try:
        for position, view in enumerate(views):
            view.show(connection, [empties[position]], alias_of(position))
        for statement in derived:
            connection.execute(statement)
        queries = [kernel] if isinstance(kernel, str) else _Listener(connection).queries_of(kernel)
        plans = " ".join(str(connection.execute(f"EXPLAIN (FORMAT json) {query}").fetchall()) for query in queries)
    except Exception:  # Then all is carried, and a true fault shows when the kernel runs.
        return list(views)
    scanned, narrowed = set(re.findall(r"\w+_c\d+", plans)), []
    for position, view in enumerate(views):
        unread = {name for n, name in enumerate(view.types or ()) if f"{alias_of(position)}_c{n}" not in scanned}
        narrowed.append(replace(view, hidden=unread) if len(unread) < len(view.types or ()) else view)
    return narrowed


class _Listener:
    """Stands in for the connection of a kernel that queries its inputs and then computes in Python."""

    def __init__(self, connection: duckdb.DuckDBPyConnection) -> None:
        self._connection = connection
        self._queries: list[str] = []
        self.from_arrow = connection.from_arrow

    def queries_of(self, kernel: Any) -> list[str]:
        kernel(self)
        return self._queries

    def sql(self, query: str) -> duckdb.DuckDBPyRelation:
        self._queries.append(query)
        return self._connection.sql(query)


def _spelled(key: Sequence[str], types: Types) -> list[str]:
    """SQL does not mind the case of a name."""
    folded = {name.lower(): name for name in types}
    return [name if name in types else folded[name.lower()] for name in key]
