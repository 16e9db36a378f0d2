from itertools import combinations

import pyarrow as pa
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dfarchitect.columns import Column
from dfarchitect.matching.quality import match_quality
from tests.engine.parts import SplittingSteps
from tests.workbench import READ, node

ROWS = [
    ["name", "cluster_id", "person"],
    ["Ada", "1", "a"],
    ["Cy", "", "c"],
    ["Ida", "1", "i"],
    ["A.", "1", "a"],
    ["Cyrus", "", "c"],
    ["Eve", "1", "n/a"],
    ["Oren", "2", "o"],
]


def test_scores_agree_with_a_count_by_hand(bench):
    out = bench.apply("match_quality", ROWS, truth_column="person")
    assert {name: float(value) for name, [value] in out.items()} == {
        "precision": pytest.approx(1 / 3),
        "recall": 0.5,
        "f1": 0.4,
        "found_pairs": 3,
        "true_pairs": 2,
        "correct_pairs": 1,
        "wrong_pairs": 2,
        "missed_pairs": 1,
        "clusters": 4,
        "true_groups": 4,
        "wrongly_merged_clusters": 1,
        "wrongly_split_groups": 1,
        "rows_scored": 6,
        "rows_without_truth": 1,
    }


def test_the_rows_of_each_mistake_stand_together(bench):
    out = bench.apply("match_quality", ROWS, port="mistakes", truth_column="person")
    assert out["name"] == ["Ada", "A.", "Ida", "Cy", "Cyrus"]
    assert out["mistake"] == ["wrongly merged"] * 3 + ["wrongly split"] * 2
    assert out["mistake_group"] == ["1", "1", "1", "c", "c"]


def test_finding_no_pairs_has_no_precision(bench):
    out = bench.apply("match_quality", [ROWS[0], ROWS[2], ROWS[5]], truth_column="person")
    assert (out["precision"], out["recall"], out["f1"]) == ([None], ["0"], ["0"])


def test_clusters_cannot_be_their_own_truth(bench):
    bench.table(ROWS)
    [problem] = bench.problems(READ, node("it", "match_quality", "read", truth_column="Cluster_ID"))
    assert "another column" in problem


def records(most_clusters):
    clusters = st.sets(st.sampled_from("1234"), max_size=most_clusters)
    return st.lists(st.tuples(st.sampled_from(["a", "b", "c", None]), clusters), max_size=10)


@settings(max_examples=25, deadline=None, derandomize=True)
@given(records(1) | records(3))
def test_counts_and_mistakes_agree_with_listing_every_pair(people):
    rows = [(str(n), t, c) for n, (t, clusters) in enumerate(people) for c in sorted(clusters) or [None]]
    known = [(t, clusters) for t, clusters in people if t]
    pairs = [(a[0], b[0], a[1] & b[1]) for a, b in combinations(known, 2)]
    merged = {cluster for a, b, shared in pairs if a != b for cluster in shared}
    split = {a for a, b, shared in pairs if a == b and not shared}
    columns = (Column("record_id"), Column("truth"), Column("cluster_id"))
    cells = {name: pa.array([row[n] for row in rows], pa.string()) for n, (name, _) in enumerate(columns)}
    with SplittingSteps() as steps:
        table = steps.load(columns, [pa.table({"row": pa.array(range(len(rows)), pa.int64()), **cells})])
        quality = match_quality(steps, table, columns[2], columns[1])
        [scores], mistakes = (
            [row for batch in steps.stream(part) for row in batch.to_pylist()]
            for part in (quality.scores, quality.mistakes())
        )
    assert scores["found_pairs"] == sum(bool(shared) for _, _, shared in pairs)
    assert scores["true_pairs"] == sum(a == b for a, b, _ in pairs)
    assert scores["correct_pairs"] == sum(a == b and bool(shared) for a, b, shared in pairs)
    assert (scores["wrongly_merged_clusters"], scores["wrongly_split_groups"]) == (len(merged), len(split))
    assert sorted((row["mistake"], row["record_id"]) for row in mistakes) == sorted(
        [("wrongly merged", n) for n, t, c in rows if t and c in merged]
        + [("wrongly split", n) for n, t, _ in rows if t in split]
    )
