"""Pairs of row ids as Arrow tables, in the columns `one` and `other`."""

from collections.abc import Callable, Iterable

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from dfarchitect.engine.table import ROW
from dfarchitect.matching.clusters import components, positions_of
from dfarchitect.memory.decided import Pair

Rows = NDArray[np.int64]


def pair_table(pairs: Iterable[Pair]) -> pa.Table:
    ends = np.array(list(pairs), dtype=np.int64).reshape(-1, 2)
    return pa.table({"one": ends[:, 0], "other": ends[:, 1]})


def pairs_in(table: pa.Table) -> list[Pair]:
    return list(zip(table["one"].to_pylist(), table["other"].to_pylist(), strict=True))


def cluster_labels(links: pa.Table) -> Callable[[Rows], Rows]:
    """For any row ids, numbers that are equal where the links connect them."""
    rows, one, other = positions_of(links)
    order = np.argsort(rows)
    known, labels = np.append(rows[order], -1), np.append(components(len(rows), one, other)[order], -1)

    def of(wanted: Rows) -> Rows:
        places = np.searchsorted(known[:-1], wanted)
        return np.where(known[places] == wanted, labels[places], -1 - wanted)

    return of


def among(table: pa.Table, pairs: set[Pair]) -> NDArray[np.bool_]:
    wanted = pair_table(pairs)
    found = np.isin(table["one"].to_numpy(), wanted["one"].to_numpy())
    found &= np.isin(table["other"].to_numpy(), wanted["other"].to_numpy())
    found[found] = [pair in pairs for pair in pairs_in(table.filter(found))]
    return found


def with_row_ids(table: pa.Table) -> pa.Table:
    return table.add_column(0, ROW, pa.array(np.arange(len(table))))
