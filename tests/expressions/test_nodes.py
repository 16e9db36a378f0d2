import pytest

import dfarchitect
from dfarchitect.examples import example_job
from nodes.utilities.conditional_split import ConditionalSplit
from nodes.utilities.expression import Expression
from tests.expressions.evaluation import through
from tests.workbench import READ, node


def test_a_row_takes_the_first_output_whose_condition_it_meets():
    outputs = [{"name": "unknown", "condition": "a = 'n/a'"}, {"name": "big", "condition": "a > 100"}]
    outputs.append({"name": "some", "condition": "a > 0"})
    ports = through(ConditionalSplit, {"outputs": outputs}, {"a": ["500", "n/a", "5", None, "x", "-1"]})
    found = {port: list(rows) for port, rows in ports.items()}
    assert found == {"unknown": [1], "big": [0], "some": [2], "rest": [3, 5], "rejects": [4]}


@pytest.mark.parametrize("name", ["rest", "Rejects", "BIG"])
def test_outputs_need_names_of_their_own(bench, name):
    bench.table([["a"], ["1"]])
    outputs = [{"name": "big", "condition": "a > 1"}, {"name": name, "condition": "true"}]
    assert bench.problems(READ, node("it", "conditional_split", "read", outputs=outputs)) == [
        f"node 'it', setting 'outputs[2].name': There is an output '{name}' already."
    ]


def test_later_expressions_see_earlier_ones_and_a_rejected_row_is_unchanged():
    steps = [("A", "trim(a, '#')"), ("day", "date(a)"), ("a", "year([day]) + 1"), ("b", "a || b")]
    columns = [{"name": name, "expression": expression} for name, expression in steps]
    ports = through(Expression, {"columns": columns}, {"a": ["#25/04/2021", "#x"], "b": ["!", "?"]})
    assert ports["out"] == {0: {"a": "2022", "b": "2022!", "day": "2021-04-25"}}
    assert ports["rejects"] == {1: {"a": "#x", "b": "?", "reason": "'x' in [A] is not a date"}}


def test_types_are_known_without_running(bench):
    bench.table([["a"], ["1"]])
    types = {
        "a > 1": "BOOLEAN",
        "a + 1": "DOUBLE",
        "round(a, 2)": "DECIMAL(38,2)",
        "year(a)": "BIGINT",
        "date(a)": "DATE",
    }
    columns = [{"name": text, "expression": text} for text in types]
    plan = bench.plan(READ, node("it", "expression", "read", columns=columns))
    assert dict(plan.nodes["it"].output_columns["out"][1:]) == types


def test_a_mistake_of_form_is_found_while_the_columns_are_unknown(bench):
    problems = bench.problems(READ, node("it", "filter", "read", condition="a >"))
    assert problems[1:] == ["node 'it', setting 'condition': At character 3: Something must follow >."]


def test_a_preview_reads_all_rows_only_where_the_last_could_change_the_first(bench):
    bench.table([["a", "b"], ["1,234", "x"], *[["1", "x"]] * 2_000, ["0,5", "x"]])

    def shown(condition, **settings):
        preview = bench.preview(READ, node("it", "filter", "read", condition=condition, **settings), whole=False)
        return preview.extent, preview.rows["a"][0].as_py(), preview.report.node("it").details

    assert shown("b = 'x'") == shown("a < 2", decimal_mark="comma") == ("head", "1,234", {})
    assert shown("a < 2") == ("whole", "1,234", {"decimal_mark:a": "comma"})


def test_unwired_rejects_name_the_row_as_the_nodes_input_has_it(bench):
    bench.file("in.csv", 'Orders\n\nid,note,n\nA,"two\nlines",1\nB,,2\nC,,3\nD,late,n/a\nE,,?\n')
    first, second = (
        node("first", "filter", "read", condition="id <> 'B'"),
        node("it", "filter", "first", condition="n > 0"),
    )
    with pytest.raises(dfarchitect.RunError) as raised:
        bench.run(READ, first, second, node("write", "text_output", "it", path="out.csv"))
    assert str(raised.value).startswith(
        "node 'it': Row 3 of its input (id 'D', note 'late') was rejected: 'n/a' in [n] is not a number. 1 more row was"
    )
    assert not (bench.folder / "out.csv").exists()


def test_the_example(tmp_path):
    dfarchitect.run(example_job("expressions"), {"output": tmp_path / "out"})
    lines = {path.stem: path.read_text("utf-8-sig").splitlines()[1:] for path in (tmp_path / "out").iterdir()}
    assert {name: [line[:5] for line in found] for name, found in lines.items()} == {
        "paid": ["A-101", "A-102"], "overdue": ["A-103"], "not_yet_due": ["A-107"],
        "no_price": ["A-104"], "no_total": ["A-106"],
    }  # fmt: skip
    assert lines["paid"][1] == "A-102,Oren Vask,2024-04-03,19.99,3,true,open,59.97,2024-05-03"
