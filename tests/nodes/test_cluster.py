from hypothesis import given, settings
from hypothesis import strategies as st

from tests.workbench import READ, node


def test_conditions_join_transitively_and_need_all_their_columns(bench):
    rows = [
        ["name", "town", "phone"],
        ["Ada", "Fernby", "1"],
        ["Ada", "Boise", "2"],
        ["Ada", "Fernby", "3"],
        ["A. Q.", "Hull", "3"],
    ]
    table = bench.apply("cluster", rows, conditions=[["name", "town"], ["phone"]])
    assert (table["cluster_id"], table["cluster_size"]) == (["1", "2", "1", "1"], ["3", "1", "3", "3"])


def test_missing_blank_and_placeholder_values_agree_with_nothing(bench):
    phones = ["", "", " ", " ", "n/a", "n/a", "000-000-0000", "000-000-0000", "NA", "NA"]
    table = bench.apply("cluster", [["kind", "phone"], *(["firm", p] for p in phones)], conditions=[["kind", "phone"]])
    assert table["cluster_size"] == ["1"] * 8 + ["2", "2"]


def test_any_column_name_is_only_a_name(bench):
    names = ['a"; DROP TABLE t; --', "one", "other", "size", "leader", "id", "t", "c"]
    table = bench.apply("cluster", [names, *[list("abcdefgh")] * 2], conditions=[names, ["one"]])
    assert (list(table)[:-2], table["cluster_id"]) == (names, ["1", "1"])


@settings(max_examples=25)
@given(st.lists(st.tuples(*[st.sampled_from(["", "p", "q", "r", "s"])] * 3), max_size=12))
def test_clusters_equal_those_found_by_brute_force(bench, rows):
    conditions = [[0, 1], [2]]
    groups = []
    for n, row in enumerate(rows):
        agrees = [
            group
            for group in groups
            if any(all(row[c] and row[c] == rows[m][c] for c in cs) for m in group for cs in conditions)
        ]
        groups = [group for group in groups if group not in agrees] + [{n}.union(*agrees)]
    ids = {n: str(number) for number, group in enumerate(sorted(groups, key=min), 1) for n in group}
    table = bench.apply("cluster", [[*"abc", "id"], *([*row, "x"] for row in rows)], conditions=[["a", "b"], ["c"]])
    assert table["cluster_id"] == [ids[n] for n in range(len(rows))]


def test_a_profile_can_be_clustered_on_its_numbers(bench):
    bench.table([["name"], ["Ada"], ["Ada"], ["Cy"], ["Oren"]])
    counts = node("counts", "frequency_distribution", "read", columns=["name"])
    table = bench.preview(READ, counts, node("c", "cluster", "counts", conditions=[["count"]])).rows
    assert table["cluster_id"].to_pylist() == ["1", "2", "2"]
