"""A match by policy, from rows to clusters: prepare, block, score, rank and group."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from dfarchitect.engine.steps import Anyhow, ByKey, Steps, Whole
from dfarchitect.engine.table import Table
from dfarchitect.matching.blocking import IDENTICAL, Pass, with_admitted
from dfarchitect.matching.linking import Marks
from dfarchitect.matching.marks import marks_of
from dfarchitect.matching.pair_tables import Rows, all_of, paired_rows
from dfarchitect.matching.policy.candidates import Blocking, Candidates, Coverage
from dfarchitect.matching.policy.criteria import Policy
from dfarchitect.matching.policy.decisions import by_rank, joined_as_decided, overlapping_as_decided, singled_out
from dfarchitect.matching.policy.grouping import BEST_FIRST, Ranks, joined_pairs, overlapping, pivots_of
from dfarchitect.matching.policy.scoring import matches
from dfarchitect.matching.portions import Portions
from dfarchitect.matching.sources import Source
from dfarchitect.memory.decided import Decided


@dataclass(frozen=True)
class Found:
    """Records that are prepared alike are one `kind`, named by the rank of the best of them."""

    coverage: Sequence[Coverage]
    ranked: pa.Table
    """`id`, `rank` and `kind` of each row that matches any."""
    pairs: Table
    """The kinds `one` and `other`, with their best `rule`, its `score` and each `field_n`. They may be one kind.

    `row_pairs` says how many pairs of rows that stands for. A pair that only a reviewer matched has no score, and the
    rule after the last.
    """
    members: pa.Table
    """A `kind`, and the `pivot` of a cluster that it is in."""
    records: Table | None = None
    """The prepared ones, for a review."""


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
        pairs = all_of(steps, pairs, selves)
        coverage.append(covered)
        parts.append(matches(steps, policy, index, records, pairs))
    progress(0.8)
    found = _admitted(steps, all_of(steps, *parts), coverage, blocking.passes)
    del parts
    copies = steps.collect(
        "SELECT one, other FROM t SEMI JOIN (SELECT one FROM found WHERE one = other) USING (one)",
        t=ByKey(candidates.copies, ["one"]),
        found=ByKey(found, ["one"]),
    )
    reviewed = np.array(decided.rows(), dtype=np.int64)
    order = preferred_first(
        np.unique(np.concatenate([paired_rows(steps, found), copies["other"].to_numpy(), reviewed]))
    )
    by_id = np.argsort(order)

    def rank(ids: Rows) -> Rows:
        return by_id[np.searchsorted(order, ids, sorter=by_id)]

    kinds, standing, copied = (np.arange(len(order)), rank(copies["one"].to_numpy()), rank(copies["other"].to_numpy()))
    np.minimum.at(kinds, standing, copied)
    kinds[copied] = kinds[standing]
    best = _best_rules(steps, found, pa.table({"id": order, "kind": kinds}))
    del found
    decided, alike = by_rank(decided, rank), kinds
    if decided.binds:
        kinds, best = singled_out(steps, kinds, best, decided, len(policy.rules))
    marked = marks_of(steps, policy, records, sources, order[np.unique(kinds)])
    marks = dict(zip(rank(np.array(list(marked), dtype=np.int64)).tolist(), marked.values(), strict=True))
    member, pivot = _members(steps, best, alike, marks, decided, overlap)
    members = pa.table({"kind": member, "pivot": pivot}).filter(kinds[member] == member)
    ranked = pa.table({"id": order, "rank": np.arange(len(order)), "kind": kinds})
    return Found(coverage, ranked, _with_row_pairs(steps, best, kinds), members, records if for_review else None)


def _admitted(steps: Steps, found: Table, coverage: Sequence[Coverage], passes: Sequence[Pass]) -> Table:
    """Without the pairs that only a pass over unmatched records found, if one of theirs was matched before it."""
    if not any(one.only_unmatched for one in passes):
        return found
    marked = with_admitted(steps, found, passes, f"{[covered.is_complete for covered in coverage]}[rule + 1]", "true")
    return steps.step("SELECT * EXCLUDE admitted FROM t WHERE admitted OR one = other", t=Anyhow(marked))


def _best_rules(steps: Steps, found: Table, kinds: pa.Table) -> Table:
    """Each pair of kinds once, by its highest score and then its earliest rule."""
    pairs = steps.step(
        """SELECT t.* EXCLUDE (one, other, passes), least(a.kind, b.kind) AS one, greatest(a.kind, b.kind) AS other
           FROM t JOIN kinds AS a ON a.id = t.one JOIN kinds AS b ON b.id = t.other""",
        t=Anyhow(found),
        kinds=Whole(kinds),
    )
    best = "FROM t QUALIFY row_number() OVER (PARTITION BY one, other ORDER BY score DESC, rule) = 1"
    return steps.step(best, t=ByKey(pairs, ["one"]))


def _with_row_pairs(steps: Steps, pairs: Table, kinds: Ranks) -> Table:
    return steps.step(
        """SELECT t.*, CASE WHEN one = other THEN a.size * (a.size - 1) // 2 ELSE a.size * b.size END AS row_pairs
           FROM t JOIN sizes AS a ON a.kind = one JOIN sizes AS b ON b.kind = other""",
        t=Anyhow(pairs),
        sizes=Whole(pa.table(np.unique(kinds, return_counts=True), ["kind", "size"])),
    )


def _members(
    steps: Steps, pairs: Table, alike: Ranks, marks: Mapping[int, Marks], decided: Decided, overlap: bool
) -> tuple[Ranks, Ranks]:
    """Members and their pivots. `alike` has each record's kind, before any were singled out."""
    size = len(alike)
    portions = Portions(steps, size)
    between = steps.step("SELECT one, other, rule, score FROM t WHERE one <> other", t=Anyhow(pairs))
    groups = (part.sort_by(BEST_FIRST) for part in portions.groups(between, "true"))
    if overlap and decided.binds:
        return overlapping_as_decided(size, groups, marks, decided)
    if overlap:
        return overlapping(size, groups, marks)
    if decided.binds:
        links = portions.thinned(joined_as_decided(alike, part, marks, decided) for part in groups)
    elif marks:
        links = portions.thinned(joined_pairs(size, part, marks) for part in groups)
    else:
        links = portions.links(between)
    return np.arange(size), pivots_of(size, links)
