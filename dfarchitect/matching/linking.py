"""Turns scored pairs into clusters, so that vetoes hold through chains and one weak link welds nothing."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import IntEnum

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from dfarchitect.matching.clusters import components, positions_of

_TIE_BITS = 0.5
_LEAST_SUPPORT = 0.2
"""Two groups join only if their pairs' mean probability is at least this, and not by one pair alone."""

Marks = Mapping[object, object]
"""What must not differ within a cluster. A mark of the record's own id allows one such record only."""


class Verdict(IntEnum):
    NONE = 0
    JOINED = 1
    TIE = 2
    VETO = 3
    WEAK_LINK = 4
    DOUBTFUL = 5
    KEPT_APART = 6
    REOPENED = 7


@dataclass(frozen=True)
class Edges:
    """Pairs, in any order. They are taken by falling weight, and then by `turn`."""

    one: NDArray[np.int64]
    other: NDArray[np.int64]
    weight: NDArray[np.float64]
    turn: NDArray[np.integer]
    probability: NDArray[np.float64]
    is_match: NDArray[np.bool_]
    opposes: NDArray[np.bool_]
    """Pairs that must stay apart although much agrees, such as twins."""


@dataclass
class _Group:
    size: int
    marks: dict[object, object]
    links: dict[int, list[float]] = field(default_factory=dict)
    """By neighbouring group: the sum of probabilities, and how many pairs match and oppose."""


def link(edges: Edges, marks_of: Callable[[NDArray[np.int64]], Mapping[int, Marks]]) -> NDArray[np.int8]:
    """A Verdict for each pair. The clusters are the connected JOINED pairs."""
    verdicts = np.where(edges.is_match, Verdict.JOINED, Verdict.NONE).astype(np.int8)
    rows, one, other = positions_of(pa.table({"one": edges.one, "other": edges.other}))
    labels = components(len(rows), one[edges.is_match], other[edges.is_match])
    sizes = np.bincount(labels)
    matches = np.bincount(labels[one[edges.is_match]], minlength=len(sizes))
    # Where every pair matches, there is nothing to decide.
    in_doubt = matches < sizes * (sizes - 1) // 2
    marks = marks_of(rows[in_doubt[labels]])
    inside = labels[one] == labels[other]
    # Nor is there where too many match for any link to be weak, unless something speaks against a pair.
    rest = sizes - 2
    contested = (rest > 1) & (matches <= rest * (rest - 1) // 2 + 1 + np.maximum(1, 2 * rest * _LEAST_SUPPORT))
    contested[labels[one[inside & edges.opposes]]] = True
    contested[labels[np.isin(rows, list(marks))]] = True
    chosen = np.flatnonzero(inside & (in_doubt & contested)[labels[one]])
    chosen = chosen[np.lexsort((edges.other[chosen], edges.one[chosen], edges.turn[chosen], -edges.weight[chosen]))]
    columns = (edges.one, edges.other, edges.weight, edges.probability, edges.is_match, edges.opposes)
    pairs = list(zip(*(column[chosen].tolist() for column in columns), strict=True))
    verdicts[chosen] = _Linker(pairs, marks).verdicts()
    return verdicts


class _Linker:
    def __init__(self, pairs: Sequence[tuple[int, int, float, float, bool, bool]], marks: Mapping[int, Marks]) -> None:
        self._pairs = pairs
        self._groups: dict[int, _Group] = {}
        self._leaders: dict[int, int] = {}
        self._matches: dict[int, list[tuple[float, int]]] = defaultdict(list)
        self._has_conflicts = bool(marks)
        for one, other, weight, probability, is_match, opposes in pairs:
            link = [probability, is_match, opposes]
            self._has_conflicts |= opposes
            for row, partner in ((one, other), (other, one)):
                if row not in self._groups:
                    self._groups[row] = _Group(1, dict(marks.get(row, ())))
                self._groups[row].links[partner] = link
                if is_match:
                    self._matches[row].append((weight, partner))

    def verdicts(self) -> list[Verdict]:
        return [
            self._decide(one, other, weight) if is_match else Verdict.NONE
            for one, other, weight, _, is_match, _ in self._pairs
        ]

    def _decide(self, one: int, other: int, weight: float) -> Verdict:
        a, b = self._leader(one), self._leader(other)
        if a == b:
            return Verdict.JOINED
        if self._clash(a, b):
            return Verdict.VETO
        if self._has_conflicts and (self._has_rival(one, a, b, weight) or self._has_rival(other, b, a, weight)):
            return Verdict.TIE
        first, second = self._groups[a], self._groups[b]
        support = first.links[b][0]
        if min(first.size, second.size) > 1 and (support <= 1 or support < _LEAST_SUPPORT * first.size * second.size):
            return Verdict.WEAK_LINK
        self._merge(*((a, b) if len(first.links) >= len(second.links) else (b, a)))
        return Verdict.JOINED

    def _clash(self, a: int, b: int) -> bool:
        first, second = self._groups[a], self._groups[b]
        _, matching, opposing = first.links.get(b, (0, 0, 0))
        if opposing and opposing >= matching:
            return True
        return any(second.marks.get(name, mark) != mark for name, mark in first.marks.items())

    def _has_rival(self, row: int, own: int, wanted: int, weight: float) -> bool:
        """Whether the record fits as well with a group that cannot join the wanted one."""
        for rival_weight, partner in self._matches[row]:
            if rival_weight < weight - _TIE_BITS:
                return False
            rival = self._leader(partner)
            if rival not in (own, wanted) and self._clash(rival, wanted) and not self._clash(rival, own):
                return True
        return False

    def _merge(self, kept: int, gone: int) -> None:
        group, absorbed = self._groups[kept], self._groups.pop(gone)
        self._leaders[gone] = kept
        group.size += absorbed.size
        group.marks |= absorbed.marks
        del group.links[gone], absorbed.links[kept]
        for neighbour, link in absorbed.links.items():
            theirs = self._groups[neighbour].links
            del theirs[gone]
            if known := group.links.get(neighbour):
                known[:] = known[0] + link[0], known[1] + link[1], known[2] + link[2]
            else:
                group.links[neighbour] = theirs[kept] = link

    def _leader(self, row: int) -> int:
        leader = row
        while leader in self._leaders:
            leader = self._leaders[leader]
        if leader != row:
            self._leaders[row] = leader
        return leader
