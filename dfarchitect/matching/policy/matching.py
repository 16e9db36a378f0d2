"""A match by policy, from rows to clusters: prepare, block, score, rank and group."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from dfarchitect.engine.steps import Anyhow, ByKey, Steps
from dfarchitect.engine.table import Table
from dfarchitect.matching.blocking import IDENTICAL, Pass
from dfarchitect.matching.marks import marks_of
from dfarchitect.matching.pair_tables import Rows
from dfarchitect.matching.policy.candidates import Blocking, Candidates, Coverage
from dfarchitect.matching.policy.criteria import Policy
from dfarchitect.matching.policy.decisions import by_rank, merged_as_decided, overlapping_as_decided, singled_out
from dfarchitect.matching.policy.grouping import merged, overlapping
from dfarchitect.matching.policy.scoring import matches
from dfarchitect.matching.sources import Source
from dfarchitect.memory.decided import Decided


@dataclass(frozen=True)
class Found:
    """Records that are prepared alike are one `kind`, named by the rank of the best of them."""

    coverage: Sequence[Coverage]
    ranked: pa.Table
    """`id`, `rank` and `kind` of each row that matches any."""
    pairs: pa.Table
    """The kinds `one` and `other`, with their best `rule`, its `score` and each `field_n`. They may be one kind.

    A pair that only a reviewer matched has no score, and the rule after the last.
    """
    members: pa.Table
    """A `kind`, and the `pivot` of a cluster that it is in."""
    records: Table | None = None
    """The prepared ones, for a review."""

    def row_pairs(self) -> Rows:
        """How many pairs of rows each of `pairs` stands for."""
        one, other = self.pairs["one"].to_numpy(), self.pairs["other"].to_numpy()
        copies = np.bincount(self.ranked["kind"].to_numpy())
        counts: Rows = np.where(one == other, copies[one] * (copies[one] - 1) // 2, copies[one] * copies[other])
        return counts


def match(
    steps: Steps,
    policy: Policy,
    rows: Table,
    sources: Sequence[Source],
    blocking: Blocking,
    preferred_first: Callable[[Rows], Rows],
    overlap: bool,
    progress: Callable[[float], None],
    decided: Decided,
    *,
    for_review: bool = False,
) -> Found:
    records = policy.prepare(steps, rows)
    candidates = Candidates(steps, policy, records, sources, blocking)
    # A record with too many gaps to match itself matches neither its copies nor anything else.
    selves = steps.step(
        f"SELECT DISTINCT one, one AS other, {IDENTICAL}::UBIGINT AS passes FROM t", t=ByKey(candidates.copies, ["one"])
    )
    coverage, parts = [], []
    for index, rule in enumerate(policy.rules):
        progress(0.2 + 0.6 * index / len(policy.rules))
        pairs, covered = candidates.of(rule)
        pairs = steps.step("FROM a UNION ALL FROM b", a=Anyhow(pairs), b=Anyhow(selves))
        coverage.append(covered)
        parts.append(matches(steps, policy, index, records, pairs))
    progress(0.8)
    found = _admitted(pa.concat_tables(parts), coverage, blocking.passes)
    one, other = found["one"].to_numpy(), found["other"].to_numpy()
    copies = steps.collect("SELECT one, other FROM t", t=Anyhow(candidates.copies))
    copies = copies.filter(np.isin(copies["one"].to_numpy(), one[one == other]))
    reviewed = np.array(decided.rows(), dtype=np.int64)
    order = preferred_first(np.unique(np.concatenate([one, other, copies["other"].to_numpy(), reviewed])))
    by_id = np.argsort(order)

    def rank(ids: Rows) -> Rows:
        return by_id[np.searchsorted(order, ids, sorter=by_id)]

    kinds, standing, copied = (np.arange(len(order)), rank(copies["one"].to_numpy()), rank(copies["other"].to_numpy()))
    np.minimum.at(kinds, standing, copied)
    kinds[copied] = kinds[standing]
    best = _best_rules(found, kinds[rank(one)], kinds[rank(other)])
    decided, alike = by_rank(decided, rank), kinds
    if decided.binds:
        kinds, best = singled_out(kinds, best, decided, len(policy.rules))
    marked = marks_of(steps, policy, records, sources, order[np.unique(kinds)])
    marks = dict(zip(rank(np.array(list(marked), dtype=np.int64)).tolist(), marked.values(), strict=True))
    between = best.filter(best["one"].to_numpy() != best["other"].to_numpy())
    if decided.binds and overlap:
        member, pivot = overlapping_as_decided(len(order), between, marks, decided)
    elif decided.binds:
        member, pivot = np.arange(len(order)), merged_as_decided(alike, between, marks, decided)
    else:
        edges = (len(order), between["one"].to_numpy(), between["other"].to_numpy(), between["score"].to_numpy(), marks)
        member, pivot = overlapping(*edges) if overlap else (np.arange(len(order)), merged(*edges))
    members = pa.table({"kind": member, "pivot": pivot}).filter(kinds[member] == member)
    ranked = pa.table({"id": order, "rank": np.arange(len(order)), "kind": kinds})
    return Found(coverage, ranked, best, members, records if for_review else None)


def _admitted(found: pa.Table, coverage: Sequence[Coverage], passes: Sequence[Pass]) -> pa.Table:
    """Without the pairs that only a pass over unmatched records found, if one of theirs was matched before it."""
    if not any(one.only_unmatched for one in passes):
        return found
    ends = np.stack([found["one"].to_numpy(), found["other"].to_numpy()])
    kept = np.array([covered.is_complete for covered in coverage])[found["rule"].to_numpy()]
    for index, blocking in enumerate(passes):
        is_free = ~np.isin(ends, ends[:, kept]).any(axis=0) if blocking.only_unmatched else True
        kept |= (found["passes"].to_numpy() >> np.uint64(index) & np.uint64(1) > 0) & is_free
    return found.filter(kept | (ends[0] == ends[1]))


def _best_rules(found: pa.Table, one: Rows, other: Rows) -> pa.Table:
    """Each pair once, by its highest score and then its earliest rule; the best pairs first."""
    pairs = found.drop_columns(["one", "other", "passes"])
    pairs = pairs.append_column("one", pa.array(np.minimum(one, other)))
    pairs = pairs.append_column("other", pa.array(np.maximum(one, other)))
    pairs = pairs.sort_by([("score", "descending"), *((name, "ascending") for name in ("rule", "one", "other"))])
    firsts = np.unique(pairs["one"].to_numpy() << 32 | pairs["other"].to_numpy(), return_index=True)[1]
    return pairs.take(np.sort(firsts))
