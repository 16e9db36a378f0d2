"""The earlier clusters as linking sees them: each holds together, and no two of them join."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from dfarchitect.matching.batches.kept_records import NEW, Positions, position_of
from dfarchitect.matching.blocking import IDENTICAL
from dfarchitect.matching.linking import Marks
from dfarchitect.matching.pair_tables import Rows
from dfarchitect.matching.records import CONTENT
from dfarchitect.matching.sources import ROWS_PER_SOURCE, Source

_EARLIER = IDENTICAL | IDENTICAL << 1
"""In a pair's `passes`: it stands for an earlier result. Every pass admits it, and it is no copy."""


class EarlierClusters:
    def __init__(
        self,
        ids: NDArray[np.int64],
        row_ids: Rows,
        vetoes: Mapping[str, NDArray[np.uint32]],
        sources: Sequence[Source],
    ) -> None:
        """For each kept record: its cluster's id, or 0 if it is matched anew; its row id; its values in the vetoes."""
        self._ids, self._row_ids, self._vetoes, self._sources = ids, row_ids, vetoes, sources
        self.members: Positions = np.zeros(0, np.int64)
        """Of the clusters that take part, once `sure_pairs` has run."""

    def ids_of(self, rows: Rows) -> NDArray[np.int64]:
        ids, is_kept = np.zeros(len(rows), np.int64), position_of(rows) < NEW
        ids[is_kept] = self._ids[position_of(rows[is_kept])]
        return ids

    def mates(self, rows: Rows) -> Positions:
        """All the records of the rows' clusters."""
        wanted = np.zeros(self._ids.max(initial=0) + 1, bool)
        wanted[self.ids_of(rows)], wanted[0] = True, False
        return np.flatnonzero(wanted[self._ids])

    def sure_pairs(self, copies: pa.Table, reached: Rows) -> pa.Table:
        """Likely pairs that are sure to connect the earlier cluster of each row that is reached."""
        self.members = self.mates(reached)
        rows = self._row_ids[self.members]
        # Copies stay copies, or they would make a cluster look too large to join.
        standing, copy = copies["one"].to_numpy(), copies["other"].to_numpy()
        inside = np.isin(copy, rows) & (self.ids_of(standing) == self.ids_of(copy))
        rows = rows[~np.isin(rows, copy[inside])]
        rows = rows[np.lexsort((rows, self.ids_of(rows)))]
        follows = np.flatnonzero(np.diff(self.ids_of(rows)) == 0)
        count = len(follows) + int(inside.sum())
        sure = {
            "one": np.concatenate([rows[follows], standing[inside]]),
            "other": np.concatenate([rows[follows + 1], copy[inside]]),
            "passes": np.where(np.arange(count) < len(follows), np.uint64(_EARLIER), np.uint64(IDENTICAL)),
            "kept_apart": np.zeros(count, bool),
            "weight": np.full(count, np.inf),
            "probability": np.ones(count),
            CONTENT: np.arange(count, dtype=np.uint64),
            "differs": np.zeros(count, bool),
        }
        return pa.table(sure)

    def marks(self, own: Callable[[Rows], Mapping[int, Marks]], rows: Rows) -> dict[int, Marks]:
        """An earlier record has those of its whole cluster. `own` gives the other rows'."""
        ids = self.ids_of(rows)
        mates = self.mates(rows)
        by_cluster: dict[int, dict[object, object]] = defaultdict(dict)
        values: dict[object, NDArray[np.int64]] = {veto: v[mates].astype(np.int64) for veto, v in self._vetoes.items()}
        for position in (n for n, source in enumerate(self._sources) if source.within == "distinct"):
            values[position] = (self._row_ids[mates] + 1) * (self._row_ids[mates] // ROWS_PER_SOURCE == position)
        for name, each in values.items():
            # Where a reviewer joined records that differ, the highest value stands for them all.
            for value, cluster in sorted(
                zip(each[each > 0].tolist(), self._ids[mates[each > 0]].tolist(), strict=True)
            ):
                by_cluster[cluster][name] = value if name in self._vetoes else -value
        earlier = zip(rows[ids > 0].tolist(), ids[ids > 0].tolist(), strict=True)
        return {**own(rows[ids == 0]), **{row: {"earlier": cluster, **by_cluster[cluster]} for row, cluster in earlier}}


def lowest_in_group(groups: Rows, values: NDArray[np.int64]) -> NDArray[np.int64]:
    """For each item, the lowest value above 0 in its group, or 0."""
    distinct, group_of = np.unique(groups, return_inverse=True)
    none = np.iinfo(np.int64).max
    lowest = np.full(len(distinct), none)
    np.minimum.at(lowest, group_of[values > 0], values[values > 0])
    return np.where(lowest == none, 0, lowest)[group_of]
