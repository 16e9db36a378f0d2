from itertools import combinations

import numpy as np
import pyarrow as pa
from hypothesis import given
from hypothesis import strategies as st

from dfarchitect.columns import INTEGER, Column
from dfarchitect.engine.local import LocalSteps
from dfarchitect.matching.clusters import add_clusters
from dfarchitect.matching.linking import Edges, Verdict, link

GRAPHS = st.lists(st.sampled_from(list(combinations(range(9), 2))), unique=True, max_size=16)


def by_flooding(pairs, size):
    """An implementation that shares nothing with the product's."""
    groups = [{row} for row in range(size)]
    for pair in pairs:
        touched = [group for group in groups if group & set(pair)]
        groups = [group for group in groups if group not in touched] + [set().union(*touched)]
    return sorted(groups, key=min)


def verdicts(pairs, marks=None):
    """Of matching pairs, the strongest first."""
    one, other = (np.array([pair[n] for pair in pairs], dtype=np.int64) for n in (0, 1))
    yes = np.ones(len(pairs), dtype=bool)
    turns = np.arange(len(pairs))
    edges = Edges(one, other, -1.0 * turns, turns, np.full(len(pairs), 0.99), yes, ~yes)
    return link(edges, lambda rows: {row: marks[row] for row in rows.tolist() if row in (marks or ())}).tolist()


def joined(pairs, marks=None):
    return [pair for pair, verdict in zip(pairs, verdicts(pairs, marks), strict=True) if verdict == Verdict.JOINED]


def test_plain_clustering_agrees_with_another_implementation_on_random_graphs():
    random = np.random.default_rng(7)
    with LocalSteps() as steps:
        table = steps.load((), [pa.table({"row": range(60)})])
        for edges in range(0, 90, 6):
            one, other = random.integers(0, 60, (2, edges))
            added = {Column("id", INTEGER): "c.id"}
            clustered = add_clusters(steps, table, {"c": pa.table({"one": one, "other": other})}, added)
            ids = [n for batch in steps.stream(clustered) for n in batch["id"].to_pylist()]
            expected = by_flooding(zip(one.tolist(), other.tolist(), strict=True), 60)
            assert [{row for row in range(60) if ids[row] == n} for n in range(1, max(ids) + 1)] == expected


def test_one_link_does_not_weld_two_clusters_but_several_do():
    triangles = [*combinations([0, 1, 2], 2), *combinations([3, 4, 5], 2)]
    assert verdicts([*triangles, (2, 3)])[-1] == Verdict.WEAK_LINK
    assert verdicts([(0, 1), (2, 3), (1, 2)])[-1] == Verdict.WEAK_LINK
    assert len(by_flooding(joined([*triangles, (2, 3), (1, 4)]), 6)) == 1


def test_a_lone_record_joins_by_one_link():
    assert set(verdicts([(0, 1), (1, 2), (2, 3), (3, 4)])) == {Verdict.JOINED}


@given(GRAPHS, st.dictionaries(st.integers(0, 8), st.sampled_from(["Jr", "Sr"])))
def test_vetoes_hold_through_any_chain(pairs, suffixes):
    possible = [pair for pair in pairs if len({suffixes[row] for row in pair if row in suffixes}) < 2]
    for cluster in by_flooding(joined(possible, {row: {"suffix": s} for row, s in suffixes.items()}), 9):
        assert len({suffixes[row] for row in cluster if row in suffixes}) < 2
