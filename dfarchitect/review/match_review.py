"""Reads a match that was written for review. The files are mapped, so only what is asked for is loaded.

This imports no engine. A record is known by its position among the node's input rows.
"""

import shutil
from collections.abc import Collection, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dfarchitect.memory.fingerprints import GUESSED, Identity
from dfarchitect.review.summary import Summary

RECORD_FACTS = ("source", "record", "fingerprint", "cluster", "chosen")
"""The first columns of the file of records. The values follow."""


class Record(NamedTuple):
    position: int
    identity: Identity
    cluster: int | None
    """The index of its cluster, or of the first where they overlap. None if it stands alone."""
    is_chosen: bool
    """Whether a reviewer made it the survivor."""
    values: tuple[str | None, ...]
    """For the summary's columns."""


class Cluster(NamedTuple):
    id: int
    size: int
    weakest: float | None
    """The lowest weight or score among the pairs that matched in it."""


class Question(NamedTuple):
    """A pair of the clerical queue."""

    one: int
    other: int
    weight: float | None
    probability: float | None
    reason: str


class ReviewFiles(NamedTuple):
    """Small enough to send between processes. The receiver discards it."""

    folder: Path
    summary: Summary

    def discard(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)


class MatchReview:
    """Clusters of two records or more, by id; and the queue, with the pairs that settle most first."""

    def __init__(self, files: ReviewFiles) -> None:
        self.files, self.summary = files, files.summary
        self._records, self._clusters, self._members, self._queue = (
            mapped(files.folder, name) for name in ("records", "clusters", "members", "queue")
        )
        self.record_count, self.cluster_count = len(self._records), len(self._clusters)
        self.queue_length = len(self._queue)

    def record(self, position: int) -> Record:
        source, name, fingerprint, cluster, is_chosen, *values = _row(self._records, position)
        return Record(position, Identity(source, name, fingerprint), cluster, is_chosen, tuple(values))

    def cluster(self, index: int) -> Cluster:
        return Cluster(*_row(self._clusters, index)[1:])

    def members(self, index: int, most: int | None = None) -> list[Record]:
        start, _, size, _ = _row(self._clusters, index)
        return [self.record(n) for n in self._members[0].slice(start, min(size, most or size)).to_pylist()]

    def cluster_order(self, by: str = "id", *, descending: bool = False, size: int | None = None) -> Sequence[int]:
        """The clusters' indices by a member of `Cluster`; with `size`, only of those so large."""
        order = pc.sort_indices(self._clusters, [(by, "descending" if descending else "ascending")]).to_numpy()
        chosen: Sequence[int] = order if size is None else order[self._clusters["size"].to_numpy()[order] == size]
        return chosen

    def question(self, index: int) -> Question:
        return Question(*_row(self._queue, index))

    def search(self, text: str, most: int = 200) -> list[int]:
        """The positions of the first records that hold all the words, in any columns and any case."""
        found: list[int] = []
        start = 0
        for batch in self._records.to_batches():
            hits = np.ones(len(batch), dtype=bool)
            for word in text.split():
                each = (pc.match_substring(c, word, ignore_case=True) for c in batch.columns[len(RECORD_FACTS) :])
                hits &= np.any([one.fill_null(False).to_numpy(zero_copy_only=False) for one in each], axis=0)
            found += (start + np.flatnonzero(hits)[: most - len(found)]).tolist()
            start += len(batch)
            if len(found) == most:
                break
        return found

    def positions_of(self, names: Collection[tuple[str, str]]) -> dict[tuple[str, str], int]:
        """Of the records that decisions name by source and record, where they still have those names."""
        wanted = pa.array([record for _, record in names], self._records["record"].type)
        found: dict[tuple[str, str], int] = {}
        for n in np.flatnonzero(pc.is_in(self._records["record"], wanted).to_numpy()).tolist():
            source, record = (self._records[column][n].as_py() for column in ("source", "record"))
            for name in (source, GUESSED):
                found.setdefault((name, record), n)

        def place_of(source: str, record: str) -> int | None:
            anywhere = found.get((GUESSED, record)) if source.endswith(GUESSED) else None
            return found.get((source.removesuffix(GUESSED), record), anywhere)

        places = {name: place_of(*name) for name in names}
        return {name: place for name, place in places.items() if place is not None}


def mapped(folder: Path, name: str) -> pa.Table:
    return pa.ipc.open_file(pa.memory_map(str(folder / f"{name}.arrow"))).read_all()


def _row(table: pa.Table, index: int) -> list[Any]:
    return [column[int(index)].as_py() for column in table.columns]
