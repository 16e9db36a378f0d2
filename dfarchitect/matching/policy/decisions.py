"""A reviewer's decisions inside a match by policy. Records go by rank, and each decided one is a kind of its own."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from itertools import product

import numpy as np
import pyarrow as pa

from dfarchitect.engine.steps import Anyhow, Input, Steps, Whole
from dfarchitect.engine.table import Table
from dfarchitect.matching.linking import Marks
from dfarchitect.matching.pair_tables import all_of, pair_table, pairs_in
from dfarchitect.matching.policy.grouping import Ranks, joined_pairs, overlapping, pivots_of
from dfarchitect.matching.settling import regrouped, touched
from dfarchitect.memory.decided import Decided, Pair


def by_rank(decided: Decided, rank: Callable[[Ranks], Ranks]) -> Decided:
    def ranked(pairs: list[Pair]) -> list[Pair]:
        ends = np.sort(rank(np.array(pairs, dtype=np.int64).reshape(-1)).reshape(-1, 2))
        return [(one, other) for one, other in ends.tolist()]

    return replace(decided, same=ranked(decided.same), different=ranked(decided.different))


def singled_out(steps: Steps, kinds: Ranks, pairs: Table, decided: Decided, rule: int) -> tuple[Ranks, Table]:
    """The kinds and their pairs, without the rejected ones, and with the accepted ones under the given rule."""
    chosen, parts, parted = set(decided.rows()), defaultdict(list), kinds.copy()
    rests: dict[int, int] = {}
    for rank in np.flatnonzero(np.isin(kinds, kinds[list(chosen)])).tolist():
        parted[rank] = rank if rank in chosen else rests.setdefault(kinds[rank], rank)
        if parted[rank] == rank:
            parts[kinds[rank]].append(rank)
    is_parted = "(one IN (FROM parted) OR other IN (FROM parted))"
    inputs: dict[str, Input] = {"t": Anyhow(pairs), "parted": Whole(pa.table({"kind": list(parts)}))}
    before = steps.collect(f"FROM t WHERE {is_parted}", **inputs)
    sizes, rejected, rows = np.bincount(parted), set(decided.different), {}
    for row in before.to_pylist():
        for ends in product(*(parts.get(row[end], [row[end]]) for end in ("one", "other"))):
            one, other = sorted(ends)
            if (one, other) not in rejected and (one != other or sizes[one] > 1):
                rows[one, other] = row | {"one": one, "other": other}
    for one, other in decided.same:
        rows.setdefault((one, other), {"one": one, "other": other, "rule": rule})
    after = steps.step("FROM t", t=Whole(pa.Table.from_pylist(list(rows.values()), before.schema)))
    return parted, all_of(steps, steps.step(f"FROM t WHERE NOT {is_parted}", **inputs), after)


def joined_as_decided(kinds: Ranks, pairs: pa.Table, marks: Mapping[int, Marks], decided: Decided) -> pa.Table:
    """Links for a portion of the pairs. `kinds` are those from before the decided records were singled out."""
    links = joined_pairs(len(kinds), pairs.filter(pairs["score"].is_valid()), marks).select(["one", "other"])
    is_touched = touched(links, decided)
    copies_first = sorted(pairs_in(links.filter(is_touched)), key=lambda pair: kinds[pair[0]] != kinds[pair[1]])
    return pa.concat_tables([links.filter(~is_touched), regrouped(copies_first, decided, marks)])


def overlapping_as_decided(
    size: int, portions: Iterable[pa.Table], marks: Mapping[int, Marks], decided: Decided
) -> tuple[Ranks, Ranks]:
    """Members and their pivots. Accepted records go everywhere together, as if they were their best one."""
    best = pivots_of(size, pair_table(decided.same))
    own: dict[int, dict[object, object]] = defaultdict(dict)
    for rank in sorted(marks, reverse=True):
        own[best[rank]] |= marks[rank]
    for pair in decided.different:
        for rank in pair:
            own[best[rank]][pair] = rank

    def between_best(pairs: pa.Table) -> pa.Table:
        scored = pairs.filter(pairs["score"].is_valid())
        ends = np.sort([best[scored[end].to_numpy()] for end in ("one", "other")], axis=0)
        kept = np.sort(np.unique(ends, axis=1, return_index=True)[1])
        kept = kept[ends[0, kept] != ends[1, kept]]
        return pa.table({"one": ends[0, kept], "other": ends[1, kept], "score": scored["score"].take(kept)})

    member, pivot = overlapping(size, map(between_best, portions), own)
    placed = pa.table({"best": member, "pivot": pivot}).join(
        pa.table({"best": best, "member": np.arange(size)}), "best", join_type="inner"
    )
    return placed["member"].to_numpy(), placed["pivot"].to_numpy()
