import pytest

from dfarchitect.expressions.renaming import with_columns_renamed
from dfarchitect.job import edits, renaming
from dfarchitect.job.file import load
from dfarchitect.job.model import Source
from dfarchitect.job.plan import make_plan
from tests.node.test_contract import EXAMPLES
from tests.workbench import READ, Workbench, node

TO_WHO = [{"column": "Name", "name": "Who"}]


@pytest.fixture
def bench(tmp_path):
    bench = Workbench(tmp_path)
    bench.table([["Id", "Name", "City", "Spent"], ["1", "Oren Vask", "Dover", "5"]])
    return bench


def carried(bench, nodes, edited, *, valid=True, **settings):
    """By node, the settings that followed the edit."""
    path = bench.job(READ, *nodes)
    before = load(path)
    after = edits.set_settings(before, edited, before.node(edited).settings | settings)
    result = renaming.after_edit(before, after, edited, path)
    assert (not make_plan(result.job, path).problems) == valid
    changed = {one.id: one.settings for one in result.job.nodes if one != after.node(one.id)}
    assert changed.keys() == {change.node for change in result.changes}
    assert not changed or renaming.may_rename(before.node(edited), after.node(edited))
    return changed


def joined(node_id, left, right, key):
    keys = [{"left": key, "right": key}]
    return {"id": node_id, "type": "join", "inputs": {"left": left, "right": right}, "settings": {"keys": keys}}


def sort(source, column):
    return node("sort", "sort", source, keys=[{"column": column}])


def sorted_by(column):
    return {"sort": {"keys": [{"column": column}]}}


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("upper(upper) || 'upper [upper]' -- upper", "upper([a]]b]) || 'upper [upper]' -- upper"),
        ('"UPPER" = [ upper ] AND [upper 2] > ${upper}', "[a]]b] = [a]]b] AND [upper 2] > ${upper}"),
        ("'é😀' || upper || ${x}", "'é😀' || [a]]b] || ${x}"),
        ("IF upper > 1 THEN upper ELSE 0", "IF [a]]b] > 1 THEN [a]]b] ELSE 0"),
        ("CASE upper WHEN 1 THEN 2 WHEN 3 THEN upper END", "CASE [a]]b] WHEN 1 THEN 2 WHEN 3 THEN [a]]b] END"),
        ("[upper] + upper +", "[a]]b] + upper +"),
    ],
)
def test_only_columns_change_in_an_expression(expression, expected):
    assert with_columns_renamed(expression, lambda name: "a]b" if name.strip().lower() == "upper" else None) == expected


def test_derived_names_follow_through_several_nodes(bench):
    nodes = [
        node("std", "standardize", "read", fields=[{"column": "name", "definition": "name"}]),
        node("codes", "match_codes", "std", fields=[{"column": "Name_std", "definition": "name"}]),
        node("parse", "parse", "codes", column="Name", definition="name", phonetic_keys=[{"column": "Name_family"}]),
        node("keep", "filter", "parse", condition="Name_given <> 'Name' AND City <> ''"),
        node("groups", "cluster", "keep", conditions=[["Name_std_code", "City"], ["Name_family_soundex"]]),
    ]
    assert carried(bench, nodes, "read", fields=TO_WHO) == {
        "std": {"fields": [{"column": "Who", "definition": "name"}]},
        "codes": {"fields": [{"column": "Who_std", "definition": "name"}]},
        "parse": {"column": "Who", "definition": "name", "phonetic_keys": [{"column": "Who_family"}]},
        "keep": {"condition": "[Who_given] <> 'Name' AND City <> ''"},
        "groups": {"conditions": [["Who_std_code", "City"], ["Who_family_soundex"]]},
    }


def test_it_stops_where_the_name_is_another_columns(bench):
    pick = node(
        "pick", "select", "read", fields=[{"column": "Name", "name": "Old"}, {"column": "City", "name": "Name"}]
    )
    changed = carried(bench, [pick, sort("pick", "Name")], "read", fields=TO_WHO)
    assert changed == {"pick": {"fields": [{"column": "Who", "name": "Old"}, {"column": "City", "name": "Name"}]}}


def test_one_side_of_a_join_and_the_names_that_it_had_displaced(bench):
    nodes = [
        node("left", "select", "read", others="in_place"),
        joined("join", "left", "read", "Name"),
        node("sort", "sort", "join", keys=[{"column": "Name"}, {"column": "Name_2"}]),
    ]
    assert carried(bench, nodes, "left", fields=TO_WHO) == {
        "join": {"keys": [{"left": "Who", "right": "Name"}]},
        "sort": {"keys": [{"column": "Who"}, {"column": "Name"}]},
    }


def test_stacked_tables_follow_only_if_all_do(bench):
    nodes = [
        node("one", "select", "read", others="in_place"),
        node("all", "union", ["one", "read"]),
        sort("all", "Name"),
    ]
    assert carried(bench, nodes, "one", fields=TO_WHO) == {}
    assert carried(bench, nodes, "read", fields=TO_WHO) == sorted_by("Who")


def test_an_expressions_name_reaches_its_later_rows_and_a_replaced_column_stays_replaced(bench):
    rows = [{"name": "Twice", "expression": "Spent * 2"}, {"name": "Name", "expression": "Name || Twice"}]
    nodes = [node("work", "expression", "read", columns=rows), sort("work", "Twice")]
    double = rows[0] | {"name": "Double it"}
    assert carried(bench, nodes, "work", columns=[double, rows[1]]) == {
        "work": {"columns": [double, {"name": "Name", "expression": "Name || [Double it]"}]},
        **sorted_by("Double it"),
    }
    assert carried(bench, nodes, "read", fields=TO_WHO) == {
        "work": {"columns": [rows[0], {"name": "Who", "expression": "[Who] || Twice"}]}
    }


def test_a_name_that_a_later_node_gives_to_another_column_is_not_followed_past_it(bench):
    nodes = [node("work", "expression", "read", columns=[{"name": "Who", "expression": "City"}]), sort("work", "Name")]
    assert carried(bench, nodes, "read", fields=TO_WHO, valid=False) == {}


def test_a_measure_is_named_while_another_is_added_before_it(bench):
    total = {"function": "sum", "column": "Spent"}
    nodes = [node("sum", "aggregate", "read", measures=[total]), sort("sum", "Spent_sum")]
    assert carried(bench, nodes, "sum", measures=[{}, total | {"name": "Cost $${"}]) == sorted_by("Cost $${")


def test_choosing_another_column_is_no_rename(bench):
    nodes = [node("pick", "select", "read", fields=[{"column": "Name"}]), sort("pick", "Name")]
    assert carried(bench, nodes, "pick", fields=[{"column": "City"}], valid=False) == {}


def test_taking_a_rename_back_and_passing_a_disabled_node(bench):
    nodes = [
        node("pick", "select", "read", fields=TO_WHO, others="after"),
        node("off", "filter", "pick", condition="Who <> ''") | {"disabled": True},
        sort("off", "Who"),
    ]
    assert carried(bench, nodes, "pick", fields=[]) == {"off": {"condition": "[Name] <> ''"}, **sorted_by("Name")}


def test_a_rename_that_comes_with_a_new_order_and_a_new_use_of_the_old_name(bench):
    chosen = [{"column": "Name"}, {"column": "City"}]
    nodes = [
        node("pick", "select", "read", fields=chosen),
        node("keep", "filter", "pick", condition="City <> ''"),
        sort("keep", "Name"),
    ]
    assert carried(bench, nodes, "pick", fields=[chosen[1], *TO_WHO]) == sorted_by("Who")
    assert carried(bench, nodes, "pick", fields=[{"column": "Id", "name": "Name"}, chosen[1], *TO_WHO]) == sorted_by(
        "Who"
    )


def test_a_setting_at_its_default_follows_too(bench):
    nodes = [
        node("groups", "cluster", "read", conditions=[["Name"]]),
        node("pick", "select", "groups", others="in_place"),
        node("best", "surviving_record", "pick"),
    ]
    changed = carried(bench, nodes, "pick", fields=[{"column": "cluster_id", "name": "Person"}])
    assert changed == {"best": {"cluster_column": "Person"}}


def test_a_typed_tables_header(bench):
    nodes = [node("typed", "table_input", rows=[["A", "B"], ["1", "2"]]), sort("typed", "A")]
    assert carried(bench, nodes, "typed", rows=[["C", "B"], ["3", "4"]]) == sorted_by("C")
    assert carried(bench, nodes, "typed", rows=[["B", "A"], ["2", "1"]]) == {}


@pytest.mark.parametrize(
    ("after", "expected"), [("aXcd", {"b": "X"}), ("bacd", {}), ("acdX", {}), ("aXcde", {}), ("aXYZ", {}), ("ABCD", {})]
)
def test_a_header_counts_as_renamed_only_in_what_is_plainly_the_same_file(after, expected):
    assert renaming.changed_headers("abcd", after) == expected


@pytest.mark.parametrize("name", ["deduplicate", "standardize", "expressions", "golden_records", "cleanse", "enrich"])
def test_an_example_stays_valid_when_all_its_first_sources_columns_are_renamed(name, tmp_path):
    path = next(path for path in EXAMPLES if path.stem == name)
    before = load(path)
    source = next(one for one in before.nodes if one.type == "text_input")
    fields = [{"column": old, "name": f"New {old}"} for old in renaming.names_in(before, path)[Source(source.id)]]
    after = edits.set_settings(before, source.id, source.settings | {"fields": fields})
    result = renaming.after_edit(before, after, source.id, path)
    assert make_plan(after, path).problems
    assert make_plan(result.job, path, {"output": str(tmp_path)}).problems == []
