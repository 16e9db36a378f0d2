import json
from pathlib import Path

import pytest

import dfarchitect
from dfarchitect.cli.main import main
from dfarchitect.engine.executor import Options
from dfarchitect.engine.preview import previews
from dfarchitect.errors import JobError, RunError
from dfarchitect.job.file import dumps, load
from dfarchitect.service.limits import Limits
from dfarchitect.service.prepared import PreparedJob
from dfarchitect.service.served_part import served_part
from tests.workbench import READ, node

PEOPLE = "Name,City\nOren Vask,Dover\nAda Quillon,Reno\n"
CODES = node("codes", "match_codes", "read", fields=[{"column": "Name", "definition": "name"}])
DOVER = node("dover", "filter", "read", condition="City = 'Dover'")


def off(one):
    return one | {"disabled": True}


def write(source, name="out"):
    return node(name, "text_output", source, path=f"{name}.csv")


def lines(bench, name="out"):
    return (bench.folder / f"{name}.csv").read_text(encoding="utf-8-sig").splitlines()


def states(report):
    return {one.node: one.state for one in report.switched_off}


@pytest.fixture(autouse=True)
def people(bench):
    bench.file("in.csv", PEOPLE)


def test_the_flag_is_saved_only_when_set(bench):
    saved = json.loads(dumps(load(bench.job(READ, off(CODES)))))
    assert [one.get("disabled") for one in saved["nodes"]] == [None, True]


@pytest.mark.parametrize(
    "middle",
    [DOVER, node("dover", "filter", "read", nonsense="${undefined}"), node("dover", "not_installed", "read")],
)
def test_a_disabled_node_passes_its_rows_on_whatever_its_settings(bench, middle):
    report = bench.run(READ, off(middle), write("dover"), write("dover.dropped", "rest"))
    assert lines(bench) == PEOPLE.splitlines() and not (bench.folder / "rest.csv").exists()
    assert states(report) == {"dover": "disabled", "rest": "skipped"}
    assert (report.node("dover").type, report.node("dover").rows_out) == ("disabled", 2)


def test_a_disabled_source_skips_what_depends_on_it_and_a_union_goes_on(bench):
    gone = off(node("gone", "text_input", path="absent.csv"))
    both = node("both", "union", ["read", "gone"])
    after = node("sorted", "sort", "gone")
    report = bench.run(READ, gone, both, after, write("both"), write("sorted", "other"))
    assert len(lines(bench)) == 3 and [Path(one.path).name for one in report.outputs] == ["out.csv"]
    assert states(report) == {"gone": "disabled", "sorted": "skipped", "other": "skipped"}
    assert report.switched_off[-1].reason == "It is skipped, because 'gone' is disabled."


def test_a_lookup_passes_its_rows_and_a_join_or_a_profile_has_none_to_pass(bench):
    lookup = node("look", "lookup") | {"inputs": {"in": "read", "reference": "dover"}}
    join = node("join", "join") | {"inputs": {"left": "read", "right": "dover"}}
    profile = node("profile", "column_profile", "read")
    ends = write("look"), write("join", "joined"), write("profile", "figures")
    report = bench.run(READ, DOVER, off(lookup), off(join), off(profile), *ends)
    assert lines(bench) == PEOPLE.splitlines()
    assert {name for name, state in states(report).items() if state == "skipped"} == {"joined", "figures"}


def test_a_disabled_output_writes_nothing_and_even_a_quiet_run_says_so(bench, capsys):
    bench.file("out.csv", "old")
    job = str(bench.job(READ, off(write("read"))))
    for command in (["run", job, "--quiet"], ["check", job], ["preview", job, "read"]):
        assert main(command) == 0
        assert "warning: node 'out': It is disabled, and writes nothing." in capsys.readouterr().err
    assert lines(bench) == ["old"]


def test_a_job_with_nothing_left_to_run_says_so(bench):
    assert states(bench.run(off(READ), write("read"))) == {"read": "disabled", "out": "skipped"}


def test_rejects_are_not_lost_with_a_disabled_output(bench):
    bench.file("in.csv", "n\n1\nx\n")
    total = node("sum", "expression", "read", columns=[{"name": "m", "expression": "n + 1"}])
    with pytest.raises(RunError, match="enable the node that takes the 'rejects' port"):
        bench.run(READ, total, off(write("sum.rejects")))


def test_the_file_of_a_disabled_input_is_still_not_overwritten(bench):
    bench.file("out.csv", PEOPLE)
    [problem] = bench.problems(READ, off(node("old", "text_input", path="out.csv")), write("read"))
    assert "is an input of node 'old'" in problem


def test_a_missing_column_is_traced_to_the_disabled_node(bench):
    total = node("more", "expression", "codes", columns=[{"name": "Town", "expression": "upper(City)"}])
    later = [
        node("groups", "cluster", "more", conditions=[["name_code"]]),
        node("some", "filter", "more", condition="Town = 'RENO'"),
        node("typo", "cluster", "more", conditions=[["Nmae"]]),
    ]
    by_node = {one.node: one.message for one in bench.plan(READ, off(CODES), off(total), *later).problems}
    assert by_node["groups"] == "There is no column 'name_code'. The disabled node 'codes' would have added it."
    assert by_node["some"].endswith("The disabled node 'more' would have added it.")
    assert by_node["typo"].endswith("Did you mean 'Name'?")


def test_a_preview_shows_passed_rows_or_says_why_there_are_none(bench):
    plan = bench.plan(READ, off(DOVER), node("rest", "sort", "dover.dropped"))
    [shown] = previews(plan, "dover", None, Options())
    assert shown.total_rows == 2
    with pytest.raises(JobError, match="its output 'dropped' gives no rows"):
        list(previews(plan, "dover", "dropped", Options()))
    with pytest.raises(JobError, match="skipped, because 'dover' is disabled"):
        list(previews(plan, "rest", None, Options()))


def test_the_cache_tells_a_disabled_node_from_an_enabled_one(bench):
    distinct = node("once", "distinct", "dover")
    counts = [bench.run(READ, one, distinct, cache=True).node("once").rows_out for one in (DOVER, off(DOVER), DOVER)]
    assert counts == [1, 2, 1]


def test_it_holds_inside_an_embedded_job(bench):
    ends = node("kept", "job_output", "dover"), node("rest", "job_output", "dover.dropped", name="rest")
    bench.job(node("read", "job_input"), off(DOVER), *ends, name="inner.dfjob")
    inner = node("inner", "embedded_job", "read", path="inner.dfjob")
    report = bench.run(READ, inner, write("inner"), write("inner.rest", "rest"))
    assert lines(bench) == PEOPLE.splitlines()
    assert states(report) == {"rest": "skipped", "inner/dover": "disabled", "inner/rest": "skipped"}
    assert states(bench.run(READ, off(inner), write("inner"))) == {"inner": "disabled"}


def test_it_holds_for_a_served_job(bench):
    entry = node("read", "service_input", rows=[["Name", "City"], ["Oren Vask", "Dover"]])
    path = bench.job(entry, off(DOVER), node("answer", "service_output", "dover"))
    part = served_part(load(path), path, {})
    assert part.judges_rows_alone() and part.plan.nodes["dover"].node.type_name == "disabled"
    with PreparedJob(part, Limits(), None) as prepared:
        assert prepared.notes == []
    path = bench.job(entry, off(DOVER), node("answer", "service_output", "dover.dropped"))
    with pytest.raises(JobError, match="skipped, because 'dover' is disabled"):
        served_part(load(path), path, {})


def test_a_cycle_through_a_disabled_node_is_still_a_problem(bench):
    [problem] = bench.problems(off(node("a", "sort", "b")), node("b", "distinct", "a"))
    assert "The wires make a cycle" in problem


def test_an_inputs_columns_are_still_remembered_after_a_run_without_it(bench):
    bench.run(READ)
    bench.run(off(READ))
    bench.file("in.csv", "Name,Town\nOren Vask,Dover\n")
    assert dfarchitect.run(bench.job(READ)).column_changes[0].vanished == ["City"]


@pytest.mark.parametrize("path", ["out.csv", "o*.csv", "${old}"])
def test_the_file_of_a_faulty_input_is_not_overwritten_where_its_problems_do_not_count(bench, capsys, path):
    bench.file("out.csv", "Name\nIlse Brandt\n")
    faulty = node("old", "text_input", path=path, header_row="first")
    for old, options in ((off(faulty), []), (faulty, ["--until", "out"])):
        job = bench.job(READ, old, write("read"))
        job.write_text(json.dumps(json.loads(job.read_text()) | {"variables": {"old": "out.csv"}}))
        assert main(["run", str(job), *options]) == 2
        assert "node 'old'" in capsys.readouterr().err and lines(bench) == ["Name", "Ilse Brandt"]
