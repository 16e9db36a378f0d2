import pytest

from dfarchitect.columns import names
from dfarchitect.errors import JobError
from dfarchitect.job.file import load
from dfarchitect.job.plan import make_plan
from tests.workbench import READ, node


@pytest.fixture(autouse=True)
def contacts(bench):
    bench.table([["Name", "Phone"], ["Ada Quillon", "555-0101"]])


def parse(source="read", node_id="p", **settings):
    return node(node_id, "parse", source, **{"column": "Name", "definition": "name"} | settings)


def codes(*fields):
    return node("c", "match_codes", "read", fields=[{"column": "Name", "definition": "name"} | f for f in fields])


@pytest.mark.parametrize(
    ("faulty", "expected"),
    [
        (parse(None), "node 'p': The input 'in' is missing"),
        (parse("raed"), "node 'p': The input 'in' names the missing node 'raed'. Did you mean 'read'?"),
        (parse("read.reject"), "missing output 'reject' of 'read'. Did you mean 'rejects'?"),
        (parse(["read", "read"]), "takes one wire, not 2"),
        (parse("p"), "node 'p': The wires make a cycle: p → p."),
        (parse(column="Nmae"), "node 'p', setting 'column': There is no column 'Nmae'. Did you mean 'Name'?"),
        (parse(column=" "), "setting 'column': This setting needs a value."),
        (parse(locael="x"), "node 'p', setting 'locael': There is no such setting. Did you mean 'locale'?"),
        (parse(definition="adress"), "setting 'definition': There is no definition 'adress'. Did you mean"),
        (parse(column="${colum}"), "setting 'column': There is no variable 'colum'. Did you mean 'column'?"),
        (node("p", "pars", "read"), "The node type 'pars' is not installed. Did you mean 'parse'?"),
        (codes({}, {"column": "Fone"}), "setting 'fields[2].column': There is no column 'Fone'"),
        (codes({"sensitivity": 83}), "setting 'fields[1].sensitivity': '83' is not one of the choices"),
        (codes({"sensitivty": 85}), "Did you mean 'sensitivity'?"),
        (codes({}, {}), "Two columns would be named 'Name_code'"),
        (codes(), "setting 'fields': Add at least one field"),
        (node("r", "text_input", path="gone.csv"), "gone.csv does not exist."),
        (node("r", "text_input", path="."), "is not an ordinary file."),
        (node("r", "text_input", path="in.csv", encoding="hex"), "'hex' is not a text encoding"),
        (node("w", "text_output", "read", path="sub/../in.csv"), "is an input of node 'read'"),
        (node("w", "text_output", "read", path="job.dfjob"), "is the job's own file"),
        (node("w", "text_output", "read", path="."), "is a folder"),
    ],
)
def test_a_problem_names_the_node_and_setting(bench, faulty, expected):
    [problem] = bench.problems(READ, faulty, variables={"column": "Name"})
    assert expected in problem


def test_a_cycle_is_named_once_and_other_nodes_are_still_checked(bench):
    problems = bench.problems(READ, parse("b", "a"), parse("a", "b"), parse("b", "after"), parse(column="x"))
    assert len(problems) == 2
    assert any("a → b → a" in problem for problem in problems)


def test_an_output_is_refused_through_a_link_and_when_written_twice(bench):
    (bench.folder / "soft.csv").symlink_to("in.csv")
    (bench.folder / "hard.csv").hardlink_to(bench.folder / "in.csv")
    paths = ["soft.csv", "hard.csv", "out.csv", "./out.csv"]
    problems = bench.problems(READ, *(node(f"w{n}", "text_output", "read", path=p) for n, p in enumerate(paths)))
    assert ["never overwritten" in problem for problem in problems] == [True, True, False]
    assert "also written by node 'w2'" in problems[2]


def test_columns_are_known_without_running_and_compare_without_case(bench):
    plan = bench.plan(parse(column="NAME "), READ)
    assert list(plan.nodes) == ["read", "p"]
    assert names(plan.nodes["p"].output_columns["out"])[:4] == ["Name", "Phone", "Name_prefix", "Name_given"]


def test_variables_fill_any_setting_and_can_be_escaped(bench):
    plan = bench.plan(READ, codes({"sensitivity": "${s}", "output": "$${s}_${s}"}), variables={"s": 70})
    [field] = plan.nodes["c"].node.settings.fields
    assert (field.sensitivity, field.output) == (70, "${s}_70")


def test_a_path_starts_at_the_job_unless_the_caller_sets_its_start(bench, monkeypatch, tmp_path_factory):
    monkeypatch.chdir(working := tmp_path_factory.mktemp("working"))
    writers = (node(name, "text_output", "read", path=path) for name, path in [("a", "${x}"), ("b", "o/${x}")])
    path = bench.job(READ, *writers, variables={"x": "one.csv"})

    def paths(overrides):
        return [make_plan(load(path), path, overrides).nodes[name].writes["path",] for name in "ab"]

    assert paths({}) == [bench.folder / "one.csv", bench.folder / "o/one.csv"]
    assert paths({"x": "two.csv"}) == [working / "two.csv", bench.folder / "o/two.csv"]
    with pytest.raises(JobError, match=r"no variable 'X'\. Did you mean 'x'"):
        paths({"X": "two.csv"})
