"""Counts repeated 64-bit hashes. Sorting them in NumPy takes a quarter of the time of GROUP BY."""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from duckdb import DuckDBPyConnection, DuckDBPyRelation

    from dfarchitect.engine.steps import Kernel


def repeats(query: str, least: int) -> Kernel:
    """A kernel that gives `value` and its count `n`, for each of the query's hashes that occurs `least` times."""
    return partial(_repeats, query, least)


def _repeats(query: str, least: int, connection: DuckDBPyConnection) -> DuckDBPyRelation:
    import numpy as np
    import pyarrow as pa

    hashes = np.sort(connection.sql(query).to_arrow_table()[0].to_numpy())
    starts = np.flatnonzero(np.concatenate([[True], hashes[1:] != hashes[:-1]]))[: len(hashes)]
    counts = np.diff(starts, append=len(hashes))
    often = counts >= least
    return connection.from_arrow(pa.table({"value": hashes[starts[often]], "n": counts[often]}))
