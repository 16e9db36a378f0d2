"""Tables of pairs of row ids, in the columns `one` and `other`."""

from collections.abc import Callable, Iterable

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from dfarchitect.engine.steps import Anyhow, Steps, Whole
from dfarchitect.engine.table import ROW, Table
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


def paired_rows(steps: Steps, pairs: Table) -> Rows:
    """The different row ids of the pairs, rising."""
    found = steps.collect("SELECT DISTINCT unnest([one, other]) FROM t", t=Anyhow(pairs))
    return np.unique(found[0].to_numpy())


def with_clusters(steps: Steps, pairs: Table, links: pa.Table) -> Table:
    """With `one_cluster` and `other_cluster`, which are equal where the links connect the two."""
    rows = paired_rows(steps, pairs)
    return steps.step(
        """SELECT t.*, a.label AS one_cluster, b.label AS other_cluster
           FROM t JOIN labels AS a ON a.id = one JOIN labels AS b ON b.id = other""",
        t=Anyhow(pairs),
        labels=Whole(pa.table({"id": rows, "label": cluster_labels(links)(rows)})),
    )


def all_of(steps: Steps, *tables: Table) -> Table:
    """The rows of all the tables, whose columns go by name."""
    inputs = {f"t{n}": Anyhow(table) for n, table in enumerate(tables)}
    return steps.step(" UNION ALL BY NAME ".join(f"FROM {name}" for name in inputs), **inputs)


def with_row_ids(table: pa.Table, first: int = 0) -> pa.Table:
    return table.add_column(0, ROW, pa.array(np.arange(first, first + len(table))))
