"""A reviewer's decisions inside a match by policy. Records go by rank, and each decided one is a kind of its own."""

from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import replace
from itertools import product

import numpy as np
import pyarrow as pa

from dfarchitect.matching.linking import Marks
from dfarchitect.matching.pair_tables import pair_table, pairs_in
from dfarchitect.matching.policy.grouping import Ranks, joined_pairs, overlapping, pivots_of
from dfarchitect.matching.settling import regrouped, touched
from dfarchitect.memory.decided import Decided, Pair


def by_rank(decided: Decided, rank: Callable[[Ranks], Ranks]) -> Decided:
    def ranked(pairs: list[Pair]) -> list[Pair]:
        ends = np.sort(rank(np.array(pairs, dtype=np.int64).reshape(-1)).reshape(-1, 2))
        return [(one, other) for one, other in ends.tolist()]

    return replace(decided, same=ranked(decided.same), different=ranked(decided.different))


def singled_out(kinds: Ranks, pairs: pa.Table, decided: Decided, rule: int) -> tuple[Ranks, pa.Table]:
    """The kinds and their pairs, without the rejected ones, and with the accepted ones under the given rule."""
    chosen, parts, parted = set(decided.rows()), defaultdict(list), kinds.copy()
    rests: dict[int, int] = {}
    for rank in np.flatnonzero(np.isin(kinds, kinds[list(chosen)])).tolist():
        parted[rank] = rank if rank in chosen else rests.setdefault(kinds[rank], rank)
        if parted[rank] == rank:
            parts[kinds[rank]].append(rank)
    is_parted = np.isin(pairs["one"].to_numpy(), list(parts)) | np.isin(pairs["other"].to_numpy(), list(parts))
    sizes, rejected, rows = np.bincount(parted), set(decided.different), {}
    for row in pairs.filter(is_parted).to_pylist():
        for ends in product(*(parts.get(row[end], [row[end]]) for end in ("one", "other"))):
            one, other = sorted(ends)
            if (one, other) not in rejected and (one != other or sizes[one] > 1):
                rows[one, other] = row | {"one": one, "other": other}
    for one, other in decided.same:
        rows.setdefault((one, other), {"one": one, "other": other, "rule": rule})
    found = pa.concat_tables([pairs.filter(~is_parted), pa.Table.from_pylist(list(rows.values()), pairs.schema)])
    return parted, found.sort_by([("score", "descending"), *((name, "ascending") for name in ("rule", "one", "other"))])


def merged_as_decided(kinds: Ranks, pairs: pa.Table, marks: Mapping[int, Marks], decided: Decided) -> Ranks:
    """Each record's pivot. `kinds` are those from before the decided records were singled out."""
    size = len(kinds)
    scored = pairs.filter(pairs["score"].is_valid())
    one, other, score = (scored[name].to_numpy() for name in ("one", "other", "score"))
    joined = joined_pairs(size, one, other, score, marks)
    links = scored.select(["one", "other"]).filter(joined)
    is_touched = touched(links, decided)
    copies_first = sorted(pairs_in(links.filter(is_touched)), key=lambda pair: kinds[pair[0]] != kinds[pair[1]])
    links = pa.concat_tables([links.filter(~is_touched), regrouped(copies_first, decided, marks)])
    return pivots_of(size, links["one"].to_numpy(), links["other"].to_numpy())


def overlapping_as_decided(
    size: int, pairs: pa.Table, marks: Mapping[int, Marks], decided: Decided
) -> tuple[Ranks, Ranks]:
    """Members and their pivots. Accepted records go everywhere together, as if they were their best one."""
    same = pair_table(decided.same)
    best = pivots_of(size, same["one"].to_numpy(), same["other"].to_numpy())
    own: dict[int, dict[object, object]] = defaultdict(dict)
    for rank in sorted(marks, reverse=True):
        own[best[rank]] |= marks[rank]
    for pair in decided.different:
        for rank in pair:
            own[best[rank]][pair] = rank
    scored = pairs.filter(pairs["score"].is_valid())
    ends = np.sort([best[scored[end].to_numpy()] for end in ("one", "other")], axis=0)
    kept = np.sort(np.unique(ends, axis=1, return_index=True)[1])
    kept = kept[ends[0, kept] != ends[1, kept]]
    member, pivot = overlapping(size, ends[0, kept], ends[1, kept], scored["score"].to_numpy()[kept], own)
    placed = pa.table({"best": member, "pivot": pivot}).join(
        pa.table({"best": best, "member": np.arange(size)}), "best", join_type="inner"
    )
    return placed["member"].to_numpy(), placed["pivot"].to_numpy()
