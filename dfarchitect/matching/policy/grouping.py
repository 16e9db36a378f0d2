"""Makes clusters of matched records. A record is known by its rank as a pivot, so row order plays no part.

The pairs come in portions that never divide a connected group, each with its best pairs first.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import groupby

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from dfarchitect.matching.clusters import components
from dfarchitect.matching.linking import Edges, Marks, Verdict, link
from dfarchitect.matching.pair_tables import pair_table

Ranks = NDArray[np.int64]
BEST_FIRST = (("score", "descending"), *((name, "ascending") for name in ("rule", "one", "other")))


def joined_pairs(size: int, pairs: pa.Table, marks: Mapping[int, Marks]) -> pa.Table:
    """Matches join through chains, the best first, unless marks conflict."""
    one, other, score = (pairs[name].to_numpy() for name in ("one", "other", "score"))
    labels = components(size, one, other)
    contested = np.isin(labels[one], labels[list(marks)])
    count = int(contested.sum())
    # A match by a rule is certain, so no link is weak.
    certain, yes = np.full(count, np.inf), np.ones(count, dtype=bool)
    joined = ~contested
    if count:
        edges = Edges(one[contested], other[contested], score[contested], np.arange(count), certain, yes, ~yes)
        joined[contested] = link(edges, lambda _: marks) == Verdict.JOINED
    return pairs.filter(joined)


def pivots_of(size: int, links: pa.Table) -> Ranks:
    labels = components(size, links["one"].to_numpy(), links["other"].to_numpy())
    pivots: Ranks = np.unique(labels, return_index=True)[1][labels]
    return pivots


def overlapping(size: int, portions: Iterable[pa.Table], marks: Mapping[int, Marks]) -> tuple[Ranks, Ranks]:
    """Members and their pivots."""
    gathered = pa.concat_tables([pair_table(()), *(pair_table(_gathered(pairs, marks)) for pairs in portions)])
    member, pivot = gathered["one"].to_numpy(), gathered["other"].to_numpy()
    rest = np.setdiff1d(np.arange(size), member)
    return np.concatenate([member, rest]), np.concatenate([pivot, rest])


def _gathered(pairs: pa.Table, marks: Mapping[int, Marks]) -> Iterator[tuple[int, int]]:
    """In turn, each record that is in no cluster yet gathers those that it matches."""
    partners: dict[int, list[tuple[float, int]]] = defaultdict(list)
    for a, b, points in zip(*(pairs[name].to_numpy().tolist() for name in ("one", "other", "score")), strict=True):
        partners[a].append((points, b))
        partners[b].append((points, a))
    pivots: set[int] = set()
    placed: set[int] = set()
    for pivot in sorted(partners):
        if pivot in placed:
            continue
        if members := _compatible(pivot, [entry for entry in partners[pivot] if entry[1] not in pivots], marks):
            pivots.add(pivot)
            placed.update(members)
            yield from ((member, pivot) for member in members)


def _compatible(pivot: int, partners: Sequence[tuple[float, int]], marks: Mapping[int, Marks]) -> list[int]:
    """Of partners whose marks conflict, the better one; and neither where they score alike."""
    members: list[int] = []
    held = dict(marks.get(pivot, ()))
    for _, equals in groupby(partners, key=lambda entry: entry[0]):
        fitting = [r for _, r in equals if all(held.get(name, mark) == mark for name, mark in marks.get(r, {}).items())]
        claimed: dict[object, set[object]] = defaultdict(set)
        for record in fitting:
            for name, mark in marks.get(record, {}).items():
                claimed[name].add(mark)
        for record in fitting:
            if all(len(claimed[name]) == 1 for name in marks.get(record, ())):
                members.append(record)
                held |= marks.get(record, {})
        # What is in dispute stays closed to those who score less.
        held |= {name: object() for name, values in claimed.items() if len(values) > 1}
    return members
