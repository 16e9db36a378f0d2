import pytest

from dfarchitect.errors import RunError
from tests.drilling import assert_counts_drill, drilled
from tests.engine.parts import SplittingSteps
from tests.workbench import READ, node

SHIPMENTS = [
    ["Line", "Quantity Shipped", "Order Id"],
    [1, 3, 700],
    [2, 3, None],
    [3, 0, None],
    [4, None, None],
    [5, 2, -1],
    [6, "some", 701],
]
HAS_ORDER = {"name": "Has an order", "condition": "IF [Quantity Shipped] > 0 THEN [Order Id] > 0"}


def test_a_row_fails_where_if_holds_and_then_does_not_or_a_value_cannot_be_read(bench):
    assert bench.apply("business_rules", SHIPMENTS, rules=[HAS_ORDER])["Line"] == ["1", "3", "4"]
    assert bench.apply("business_rules", SHIPMENTS, port="failed", rules=[HAS_ORDER])["reason"] == [
        "Has an order: [Quantity Shipped] is '3', [Order Id] is missing",
        "Has an order: [Quantity Shipped] is '2', [Order Id] is '-1'",
        "Has an order: 'some' in [Quantity Shipped] is not a number",
    ]


def test_a_missing_value_differs_from_every_value_except_after_then(bench):
    rows = [["id", "OptOut"], [1, "Y"], [2, None], [3, "N"]]
    assert bench.apply("business_rules", rows, rules=[{"condition": "[OptOut] <> 'Y'"}])["id"] == ["2", "3"]
    after_then = [{"condition": "IF [id] > 0 THEN [OptOut] <> 'Y'"}]
    assert bench.apply("business_rules", rows, rules=after_then)["id"] == ["3"]


def test_the_percentage_is_of_the_rows_that_the_rule_is_about(bench):
    summary = bench.apply("business_rules", SHIPMENTS, port="summary", rules=[HAS_ORDER, {"condition": "[Line] > 0"}])
    assert summary["rule"] == ["Has an order", "[Line] > 0"]
    assert [summary[name] for name in ("failed", "passed", "skipped", "percent", "met")] == [
        ["3", "0"],
        ["1", "6"],
        ["2", "0"],
        ["25", "100"],
        ["false", "true"],
    ]


def test_counts_lead_to_their_rows(bench):
    bench.table(SHIPMENTS)
    plan = bench.plan(READ, node("it", "business_rules", "read", rules=[HAS_ORDER, {"condition": "false"}]))
    assert assert_counts_drill(plan, "it", SplittingSteps) == 6
    assert drilled(plan, "it", "summary", "skipped", rule="Has an order")["Line"] == ["3", "4"]


def test_the_run_report_names_the_rules_that_are_not_met(bench):
    bench.table(SHIPMENTS)
    report = bench.run(READ, node("it", "business_rules", "read", rules=[HAS_ORDER | {"tolerance": 10}]))
    assert report.node("it").notes == ["Not met: Has an order. 3 of 4 rows failed; the tolerance is 10%."]


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ([HAS_ORDER, HAS_ORDER], "'rules[2].name': There is a rule 'Has an order' already"),
        ([{"condition": "[Lines] > 0"}], "'rules[1].condition': At character 1: There is no column 'Lines'"),
        ([{"condition": "[Line] + 1"}], "A condition is needed"),
    ],
)
def test_a_mistake_names_its_rule(bench, rules, message):
    bench.table(SHIPMENTS)
    [problem] = bench.problems(READ, node("it", "business_rules", "read", rules=rules))
    assert message in problem


@pytest.mark.parametrize("node_type", ["business_rules", "monitor"])
@pytest.mark.parametrize(
    ("value", "condition", "setting"),
    [("03/04/2021", "YEAR([due]) > 2000", "date_order"), ("1,234", "[due] > 5", "decimal_mark")],
)
def test_an_ambiguous_column_is_named_with_the_setting_that_settles_it(bench, node_type, value, condition, setting):
    bench.table([["id", "due"], [1, value]])
    with pytest.raises(RunError) as caught:
        bench.preview(READ, node("it", node_type, "read", rules=[{"condition": condition}]))
    problem = caught.value.problem
    assert problem.setting == (setting,)
    assert all(part in problem.message for part in ("due", value, setting.replace("_", " ")))
