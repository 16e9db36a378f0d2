import json
import random

import pytest

from dfarchitect.columns import TEXT
from dfarchitect.errors import JobError
from qkb.own.policies import HOLDS, VETOES
from tests.workbench import READ, node


def field(column, holds="plain_text", agreement="similar", **more):
    return {"column": column, "holds": holds, "agreement": agreement, **more}


def rule(*fields, name="r", **more):
    return {"name": name, "fields": list(fields), **more}


def result(bench, *nodes, port="out"):
    """The last node's columns. A preview gives text, so numbers and flags are read back."""
    shown = bench.preview(*nodes, port=port).rows.to_pydict()
    types = dict(bench.plan(*nodes).nodes[nodes[-1]["id"]].output_columns[port])
    return {name: [v if types[name] == TEXT else v and json.loads(v) for v in shown[name]] for name in shown}


def apply(bench, rows, *rules, port="out", **settings):
    bench.table(rows)
    read = node("read", "text_input", path="in.csv", separator=",", header_row=1)
    return result(bench, read, node("it", "matching_policy", "read", rules=list(rules), **settings), port=port)


def clusters(out, column):
    found = {}
    for cluster, value in zip(out["cluster_id"], out[column], strict=True):
        found.setdefault(cluster, []).append(value)
    return sorted(map(sorted, found.values()))


def scores(bench, pairs, holds, normalize=True, **more):
    """The score of each pair of values, kept from the other pairs by a prerequisite."""
    rows = [["n", "v"], *([f"p{n}", value] for n, pair in enumerate(pairs) for value in pair)]
    fields = field("n", agreement="prerequisite"), field("v", holds, **{"least_similarity": 0} | more)
    found = apply(bench, rows, rule(*fields, minimum_score=0, normalize_punctuation=normalize), port="matched")
    by_pair = dict(zip(found["n_1"], found["score"], strict=True))
    return {pair: by_pair.get(f"p{n}") for n, pair in enumerate(pairs)}


def test_scores_agree_with_a_calculation_by_hand(bench):
    rows = [
        ["item", "code", "colour", "shop"],
        ["candlestick", "A1", "green", "x"],
        ["candlestik", "A1", "greed", "x"],
        ["candlestick", "B2", "grime", "x"],
        ["candlestick", "A1", "green", "y"],
    ]
    fields = [field("item", weight=5), field("code", agreement="exact", weight=3), field("colour", weight=2)]
    found = apply(bench, rows, rule(*fields, field("shop", agreement="prerequisite"), minimum_score=50), port="matched")
    assert list(zip(found["record_1"], found["record_2"], strict=True)) == [(1, 2), (1, 3)]
    # Grime is 40% like green, which is below 60 and adds nothing. The second pair is just at the minimum.
    assert found["score"] == [round((5 * 1000 / 11 + 3 * 100 + 2 * 80) / 10, 2), 50]
    assert [found[f"{name}_score"] for name in rows[0][:3]] == [[90.91, 100], [100, 0], [80, 0]]
    assert "shop_score" not in found


def test_a_row_names_its_best_rule_and_the_earlier_of_equal_ones(bench):
    rows = [["a", "b"], ["abcde", "k"], ["abcdx", "k"], ["vwxyz", "m"], ["vwxyz", "m"], ["other", ""]]
    out = apply(bench, rows, rule(field("a"), name="It's a"), rule(field("b", agreement="prerequisite"), name="b"))
    assert out["match_rule"] == ["b", "b", "It's a", "It's a", None]
    assert out["match_score"] == [100, 100, 100, 100, None]
    assert (out["record_id"], out["match_record"]) == ([1, 2, 3, 4, 5], [2, 1, 4, 3, None])
    assert (out["cluster_id"], sum(out["pivot"])) == ([1, 1, 2, 2, 3], 3)


@pytest.mark.parametrize(
    ("holds", "more", "expected"),
    [
        (
            "plain_text",
            {},
            {("O'Neil", "o neil"): 100, ("abcd", "abdc"): 75, ("Пётр", "Пётя"): 75, ("東京都", "東京府"): 66.67},
        ),
        (
            "plain_text",
            {"agreement": "exact"},
            {("Depot-1", "dépôt 1"): 100, ("1.5", "15"): 0, ("000-000-0000",) * 2: 0},
        ),
        (
            "plain_text",
            {"agreement": "exact", "normalize": False},
            {("A-1", " a-1 "): 100, ("A-1", "A 1"): 0, ("é", "e"): 0},
        ),
        ("plain_text", {"normalize": False}, {("A-12", "A 12"): 75}),
        (
            "phone",
            {"agreement": "exact", "normalize": False},
            {("212-555-0147", "2125550147"): 0, ("000-000-0000",) * 2: 0},
        ),
        ("phone", {"agreement": "exact"}, {("+1 212 555 0147", "2125550147"): 100, ("2125550147", "3125550147"): 0}),
        (
            "phone",
            {},
            {("2125550147", "555-0147"): 90, ("2125550147", "2125550174"): 70, ("2125550147", "2125550982"): 0},
        ),
        (
            "full_name",
            {},
            {("Robert Vask", "Vask, Bob"): 95, ("R. Vask", "Robert Vask"): 90, ("Mark Vask", "Mary Vask"): 50},
        ),
        ("full_name", {}, {("Oren A. Vask", "Oren Vask"): 100, ("Oren A. Vask", "Oren B. Vask"): 66.67}),
        (
            "full_name",
            {"agreement": "exact"},
            {("VASK, OREN", "Mr. Oren Vask"): 100, ("Oren A Vask", "Oren B Vask"): 0},
        ),
        ("family_name", {}, {("Calloway", "Caloway"): 87.5, ("Vask", "Moreno"): 0}),
        (
            "address",
            {},
            {("27 Kiln Road", "27 KILN RD."): 100, ("27 Kiln Rd", "29 Kiln Rd"): 50, ("27 Kiln Rd", "27 Kiln Ave"): 80},
        ),
        ("address", {"agreement": "exact"}, {("27 Kiln Road", "27 Kiln Rd"): 100, ("27 Kiln Rd", "27 Kiln Ave"): 0}),
        ("organization", {}, {("Quillon Tools LLC", "QUILLON TOOLS"): 100, ("Blue Mill", "Harrow Finch"): 0}),
        ("email", {}, {("oren@example.org", "owen@example.org"): 75, ("ab@example.org", "xy@example.org"): 0}),
        ("number", {}, {("1,000", "1000.0"): 100, ("80", "100"): 80, ("-5", "5"): 0, ("0", "-0"): 100}),
        ("number", {"tolerance": 0.1}, {("1.1", "1.2"): 100, ("1.1", "1.21"): 0, ("-0.05", "0.05"): 100}),
        ("number", {"tolerance": "5%"}, {("95", "100"): 100, ("94.9", "100"): 0, ("-95", "-100"): 100}),
        (
            "date",
            {},
            {("2021-03-04", "March 4, 2021"): 100, ("2021-03-04", "2021-04-03"): 90, ("2021-03-04", "1987-11-25"): 0},
        ),
        ("date", {"tolerance": "3 days"}, {("2020-12-30", "2021-01-02"): 100, ("2021-01-01", "2021-01-05"): 0}),
        ("date", {"tolerance": "1 month"}, {("2021-01-15", "2021-02-15"): 100, ("2021-01-15", "2021-02-16"): 0}),
        ("date", {"tolerance": "2 years"}, {("2021-01-15", "2019-01-15"): 100, ("2021-01-16", "2019-01-15"): 0}),
    ],
)
def test_each_content_has_its_own_similarity(bench, holds, more, expected):
    assert scores(bench, list(expected), holds, **more) == expected


def test_every_content_can_be_compared_in_every_way(bench):
    values = {"year": "1990", "month": "4", "day": "17", "date": "1990-04-17", "latitude": "44.5", "longitude": "-73.2"}
    values |= {"phone": "802-555-0152", "number": "12", "house_number": "12", "postal_code": "05401", "state": "VT"}
    values |= {"address": "27 Kiln Rd", "address_line_2": "Apt 2", "city_state_postal": "Dover, DE 19901"}
    row = [values.get(holds, "Oren Vask") for holds in HOLDS]
    ways = ("similar", "exact", "prerequisite")
    rules = [rule(*(field(holds, holds, way) for holds in HOLDS), name=way, minimum_score=100) for way in ways]
    assert apply(bench, [HOLDS, row, row], *rules)["match_score"] == [100, 100]
    assert set(VETOES) < set(HOLDS)


def test_grouped_columns_are_one_field(bench):
    rows = [["g", "f", "lat", "lon"], ["Robert", "Vask", "44.50", "-73.2"], ["Vask", "Robert", "44.51", "-73.2"]]
    name = [field("g", "given_name", group="name"), field("f", "family_name", group="name", weight=20)]
    place = [field("lat", "latitude", weight=5, tolerance="1 km"), field("lon", "longitude", weight=5)]
    found = apply(bench, rows, rule(*name, *place), port="matched")
    # A hundredth of a degree is 1.112 km.
    assert (found["name_score"], found["location_score"], found["score"]) == ([100], [89.93], [97.48])


@pytest.mark.parametrize("agreement", ["similar", "exact", "prerequisite"])
def test_missing_values_agree_only_on_request(bench, agreement):
    rows = [["a", "b"], ["x", ""], ["x", "n/a"], ["x", ""], ["x", "k"]]
    fields = field("a"), field("b", agreement=agreement)
    assert apply(bench, rows, rule(*fields))["cluster_id"] == [1, 2, 3, 4]
    assert apply(bench, rows, rule(*fields, missing_values_agree=True))["cluster_id"] == [1, 1, 1, 2]


CHAIN = [["v", "note"], ["aaaaa", "longest note"], ["aaaab", ""], ["aaabb", "note"], ["zzzzz", ""]]


def test_overlapping_clusters_hold_what_matches_their_pivot(bench):
    out = apply(bench, CHAIN, rule(field("v")), clusters="overlapping")
    shown = list(zip(*(out[name] for name in ("record_id", "cluster_id", "pivot", "match_record")), strict=True))
    assert shown == [(1, 1, True, 2), (2, 1, False, 1), (2, 2, False, 3), (3, 2, True, 2), (4, 3, True, None)]
    assert apply(bench, CHAIN, rule(field("v")))["cluster_id"] == [1, 1, 1, 2]
    assert apply(bench, CHAIN, rule(field("v")), clusters="overlapping", port="unmatched")["v"] == ["zzzzz"]


def test_the_pivots_of_overlapping_clusters_survive(bench):
    bench.table(CHAIN)
    policy = node("it", "matching_policy", "read", rules=[rule(field("v"))], clusters="overlapping")
    kept = bench.preview(READ, policy, node("best", "surviving_record", "it")).rows.to_pydict()
    assert kept["v"] == ["aaaaa", "aaabb", "zzzzz"]


@pytest.mark.parametrize(
    ("pivot", "expected"),
    [("most_complete", 2), ("longest", 3), ("first", 1), ("last", 5), ("newest", 4), ("oldest", 2)],
)
def test_the_pivot_is_chosen_by_rule(bench, pivot, expected):
    rows = [["k", "seen", "a"], ["x", "", ""], ["x", "2019-05-01", "a"], ["x", "", "a" * 30]]
    rows += [["x", "June 9, 2020", ""], ["x", "", ""]]
    dated = {"pivot_column": "seen"} if pivot.endswith(("newest", "oldest")) else {}
    assert apply(bench, rows, rule(field("k")), pivot=pivot, **dated)["pivot"].index(True) + 1 == expected


@pytest.mark.parametrize("kind", ["merged", "overlapping"])
@pytest.mark.parametrize("holds", ["full_name", "plain_text"])
def test_jr_and_sr_never_share_a_cluster(bench, holds, kind):
    rows = [["name", "note"], ["Orenthal Vask Sr.", ""], ["Orenthal Vask", "leads"], ["Orenthal Vask Jr", ""]]
    out = apply(bench, [*rows, rows[1]], rule(field("name", holds)), clusters=kind)
    senior, bare, junior = (row[0] for row in rows[1:])
    merged = [[bare], [junior], [senior, senior]]
    assert clusters(out, "name") == (merged if kind == "merged" else [[bare, junior], [bare, senior, senior]])


def test_a_veto_holds_through_a_chain_and_the_pairs_say_so(bench):
    rows = [["v", "tax"], ["aaaaaaaaaa", "1"], ["aaaaaaaaab", ""], ["aaaaaaabbb", "2"]]
    policy = rule(field("v"), field("tax", "veto"))
    assert apply(bench, rows, policy)["cluster_id"] == [1, 1, 2]
    assert apply(bench, rows, policy, port="matched")["same_cluster"] == [True, False]


def test_many_identical_rows_are_one_cluster_with_few_pairs(bench):
    rows = [["v"], *[["candle"]] * 2000, ["candles"]]
    assert set(apply(bench, rows, rule(field("v")))["cluster_size"]) == {2001}
    assert apply(bench, rows, rule(field("v")), port="rules")["matches"] == [2001 * 1000]
    assert len(apply(bench, rows[:31], rule(field("v")), port="matched")["score"]) == 20 * 19 // 2 + 10


def test_against_a_reference(bench):
    bench.table([["v", "n"], ["aaaab", "torn"], ["ccccc", "found"], ["zzzzz", "new"], ["zzzzz", "new"]])
    bench.table([["v", "n"], ["aaaaa", "a"], ["aaabb", "b"], ["ccccc", "c"]], "known.csv")
    policy = node("it", "matching_policy", "read", rules=[rule(field("v"))], pivot="last_source")
    policy["inputs"]["reference"] = "known"
    nodes = READ, node("known", "text_input", path="known.csv"), policy
    out = result(bench, *nodes)
    assert clusters(out, "n") == [["a"], ["b"], ["c", "found"], ["new", "new"], ["torn"]]
    assert (out["pivot"][1], out["pivot"][-1], out["source"][-1]) == (False, True, "known")
    assert bench.preview(*nodes, port="unmatched").rows["n"].to_pylist() == ["new", "new"]


def test_the_report_says_when_pairs_may_be_missed(bench):
    generator = random.Random(1)
    words = ["".join(generator.choices("abcdefghijklmnop", k=12)) for _ in range(400)]
    bench.table([["v", "k"], *([w, n] for n, word in enumerate(words) for w in (word, word[:-1] + "z"))])
    rules = [rule(field("v"), name="loose"), rule(field("v"), field("k", agreement="exact"), name="sure")]
    policy = node("it", "matching_policy", "read", rules=rules, complete_up_to=1000)
    report = bench.run(READ, policy, node("write", "text_output", "it.rules", path="rules.csv"))
    assert "Rule 'loose' may have missed matches" in repr(report)
    assert "Rule 'sure' may" not in repr(report)
    assert (bench.folder / "rules.csv").read_text().splitlines()[2] == "sure,k,true,400,400"
    policy["settings"]["rules"] = rules[:1]
    assert set(result(bench, READ, policy)["cluster_size"]) == {2}


def test_the_users_passes_serve_where_a_rule_cannot_be_complete(bench):
    rows = [["v", "a", "b"], ["Vask", "1", "x"], ["Vaske", "1", "y"], ["Vasky", "2", "y"], ["Vasks", "3", "z"]]
    policy = rule(field("v", "family_name"))

    def clustered(*passes, **more):
        return apply(bench, rows, policy, passes=list(passes), **{"complete_up_to": 0} | more)["cluster_id"]

    a, b = ({"keys": [{"key": key}]} for key in "ab")
    assert clustered(a, b) == [1, 1, 1, 2]
    assert clustered(a, b | {"records": "unmatched"}) == [1, 1, 2, 3]
    assert clustered({"keys": [{"key": "v", "characters": 4}]}) == clustered(a, complete_up_to=6) == [1, 1, 1, 1]


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({}, "'rules': Add a rule, or choose a shared policy."),
        ({"rules": [rule(field("a")), rule(field("b"))]}, "'rules[2].name': Each rule needs a name of its own."),
        ({"rules": [rule(field("a", tolerance="3"))]}, "tolerance': Only a number, date or location"),
        ({"rules": [rule(field("a", "date", tolerance="5%"))]}, "Write the tolerance like 3 days"),
        ({"rules": [rule(field("a", weight=0))]}, "weight': The weight must be above 0"),
        ({"rules": [rule(field("a", "veto"))]}, "Add a field to match on."),
        ({"rules": [rule(field("a", "latitude"))]}, "together with its longitude"),
        ({"rules": [rule(field("a", group="g"), field("b", "date", group="g"))]}, "cannot be in one group"),
        ({"rules": [rule(field("a"))], "pivot": "newest"}, "'pivot_column': Choose the column with the date."),
        ({"rules": [rule(field("a"))], "policy": "p"}, "'policy': Remove the rules, or this policy."),
        ({"policy": "p"}, "'knowledge': Choose the folder that has the policy."),
    ],
)
def test_settings_that_do_not_fit_are_named(bench, settings, message):
    bench.table([["a", "b"], ["1", "2"]])
    [problem] = bench.problems(READ, node("it", "matching_policy", "read", **settings))
    assert message in problem


SHARED = """format = 1

[[rules]]
name = "Same person"
fields = [
    { field = "Name", holds = "full_name" },
    { field = "Born", holds = "date", tolerance = "2 days" },
]
"""


def test_a_shared_policy_reads_columns_of_the_same_name_or_mapped_ones(bench):
    file = bench.file("kb/policies/people.toml", SHARED)
    rows = [["NAME", "dob"], ["Bob Vask", "1980-01-01"], ["Robert Vask", "1980-01-03"]]
    shared = {"knowledge": "kb", "policy": "people", "mapping": [{"field": "born", "column": "dob"}]}
    found = apply(bench, rows, port="matched", **shared)
    assert (found["rule"], found["score"], found["Born_score"]) == (["Same person"], [97.5], [100])
    for change, message in [
        ({"mapping": []}, "field 'Born' has no column of that name"),
        ({"policy": "peple"}, "Did you mean 'people'"),
        ({"mapping": [{"field": "Borm", "column": "dob"}]}, "Did you mean 'Born'"),
    ]:
        with pytest.raises(JobError, match=message):
            apply(bench, rows, **shared | change)
    file.write_text(SHARED.replace("2 days", "1 day"))
    assert apply(bench, rows, **shared)["cluster_id"] == [1, 2]
    file.write_text(SHARED.replace('"date"', '"day"'))
    with pytest.raises(JobError, match=r"people\.toml, line 7: At rule 1, field 2: A day is compared together"):
        apply(bench, rows, **shared)
