import pytest

import dfarchitect
from dfarchitect.columns import Column, names
from dfarchitect.engine.cache import Cache
from dfarchitect.engine.control import Cancellation
from dfarchitect.engine.executor import Options
from dfarchitect.engine.run import run_plan
from dfarchitect.errors import JobError, RunError
from dfarchitect.job.embedding import MAX_NESTING
from dfarchitect.job.plan import with_likely_columns
from dfarchitect.node.registry import node_types
from tests.workbench import READ, node

ENTER = node("enter", "job_input", columns=["name"])
NUMBER = node("number", "sequence", "enter", prefix="${prefix}")
TOTAL = node("total", "aggregate", "enter", measures=[{"function": "sum", "column": "amount"}])
WRITE = node("write", "text_output", "sub", path="out.csv")


def leave(source, name="out"):
    return node(f"leave_{name}", "job_output", source, name=name)


def embed(source="read", path="parts/inner.dfjob", node_id="sub", **variables):
    return node(
        node_id, "embedded_job", source, path=path, variables=[{"name": n, "value": v} for n, v in variables.items()]
    )


@pytest.fixture
def inner(bench):
    bench.table([["name", "amount"], ["Ada", "1"], ["Oren", "n/a"]])

    def save(*nodes, name="inner"):
        return bench.job(*nodes, name=f"parts/{name}.dfjob", variables={"prefix": "C", "file": "own.csv"})

    return save


def test_rows_and_variables_go_in_and_the_report_has_the_inner_nodes(bench, inner):
    file = inner(ENTER, NUMBER, leave("number"))
    report = bench.run(READ, embed(prefix="X-"), WRITE)
    assert (bench.folder / "out.csv").read_text() == "name,amount,sequence\nAda,1,X-1\nOren,n/a,X-2\n"
    assert (report.node("sub").rows_in, report.node("sub/number").rows_out) == (2, 2)
    assert str(file) in [read.path for read in report.inputs]


def test_what_is_wired_to_trial_runs_only_when_the_job_is_on_its_own(bench, inner):
    sample = bench.file("parts/sample.csv", "name,town\nTova,Reno\n")
    file = inner(
        node("sample", "text_input", path="sample.csv"),
        node("bad_samples", "text_output", "sample.rejects", path="bad.csv"),
        ENTER | {"inputs": {"trial": "sample"}},
        leave("enter"),
        node("tried", "text_output", "leave_out.trial", path="tried.csv"),
    )
    assert len(dfarchitect.run(file).outputs) == 2
    assert (bench.folder / "parts/tried.csv").read_text() == "name,town\nTova,Reno\n"
    sample.unlink()
    assert [output.node for output in bench.run(READ, embed(), WRITE).outputs] == ["write"]


def test_declared_columns_are_enough_to_edit_the_job_on_its_own(bench):
    assert bench.preview(ENTER, node("n", "sequence", "enter"), leave("n")).rows.column_names == ["name", "sequence"]


def test_the_ports_follow_the_file(bench, inner):
    second = node("other", "job_input", name="more", columns=["x"])
    inner(ENTER, second, TOTAL, leave("total.rejects", "odd"), leave("total", "sums"))
    planned = bench.plan(READ, embed()).nodes["sub"]
    assert [port.name for port in planned.inputs] == ["in", "more"]
    assert [(port.name, port.kind) for port in planned.outputs] == [("sums", "rows"), ("odd", "rejects")]


@pytest.mark.parametrize(
    ("nodes", "problem"),
    [
        (
            [node("enter", "job_input", columns=["town"])],
            "In inner.dfjob, node 'enter', setting 'columns[1]': There is no",
        ),
        ([ENTER, node("s", "sort", "enter", keys=[{"column": "nme"}])], "node 's', setting 'keys[1].column'"),
        ([ENTER, node("s", "nothing", "enter")], "In inner.dfjob, node 's': The node type 'nothing' is not"),
        ([ENTER, ENTER | {"id": "twin"}], "node 'twin', setting 'name': Another node gives"),
        ([ENTER, leave("enter", "rejects")], "needs a column 'reason'"),
        ([ENTER, node("w", "text_output", "enter", path="../in.csv")], "is an input of node 'read'"),
        ([ENTER, node("w", "text_output", "enter", path="../job.dfjob")], "the job's own file"),
    ],
)
def test_problems_inside_name_the_inner_node(bench, inner, nodes, problem):
    inner(*nodes)
    [found] = bench.problems(READ, embed())
    assert found.startswith("node 'sub'") and problem in found


def test_a_file_that_is_absent_or_no_job_is_the_only_problem(bench, inner):
    after = node("write", "text_output", "sub.sums", path="out.csv")
    [absent] = bench.problems(READ, embed(), after)
    [no_job] = bench.problems(READ, embed(path="in.csv"), after)
    assert "does not exist" in absent and "This is not a job" in no_job
    inner(ENTER)
    assert "no variable 'prefx'. Did you mean 'prefix'?" in bench.problems(READ, embed(prefx="1"))[0]


def test_the_outer_job_cannot_overwrite_the_inner_jobs_files(bench, inner):
    bench.file("parts/own.csv", "a,b\n")
    inner(node("own", "text_input", path="own.csv"), leave("own"), node("w", "text_output", "own", path="log.csv"))
    for path, reason in {
        "own.csv": "input of node 'sub/own'",
        "inner.dfjob": "input of node 'sub'",
        "log.csv": "written by node 'sub/w'",
    }.items():
        [found] = bench.problems(embed(None), node("write", "text_output", "sub", path=f"parts/{path}"))
        assert reason in found


def test_recursion_is_refused_also_through_other_jobs(bench, inner):
    inner(embed(None, "middle.dfjob"))
    inner(embed(None, "../job.dfjob"), name="middle")
    with pytest.raises(JobError, match=r"cannot embed itself: job.dfjob → inner.dfjob → middle.dfjob → job.dfjob"):
        bench.run(embed(None))


def test_nesting_has_a_limit(bench, inner):
    inner(ENTER, leave("enter"), name="level1")
    for n in range(1, MAX_NESTING + 1):
        inner(ENTER, embed("enter", f"level{n}.dfjob"), leave("sub"), name=f"level{n + 1}")
    report = bench.run(READ, embed(path=f"parts/level{MAX_NESTING}.dfjob"), WRITE)
    assert report.node("sub/" * MAX_NESTING + "enter").rows_out == 2
    [found] = bench.problems(READ, embed(path=f"parts/level{MAX_NESTING + 1}.dfjob"))
    assert f"{MAX_NESTING} deep at most" in found


def test_a_path_starts_at_the_folder_of_whoever_gave_it(bench, inner, monkeypatch):
    inner(ENTER, node("w", "text_output", "enter", path="${file}"))
    (bench.folder / "work").mkdir()
    monkeypatch.chdir(bench.folder / "work")
    nodes = [READ, embed(), embed(node_id="b", file="outer.csv"), embed(node_id="c", file="${to}")]
    report = bench.run(*nodes, variables={"to": "caller.csv"})
    expected = {"sub/w": "parts/own.csv", "b/w": "outer.csv", "c/w": "work/caller.csv"}
    assert {o.node: o.path for o in report.outputs} == {n: str(bench.folder / p) for n, p in expected.items()}
    assert all((bench.folder / path).exists() for path in expected.values())


@pytest.mark.parametrize("passed_out", [[], [leave("total.rejects", "odd")]])
def test_unwired_rejects_fail_the_run_even_from_the_cache_and_nothing_is_written(bench, inner, passed_out):
    inner(ENTER, TOTAL, leave("total"), *passed_out)
    for _ in range(2):
        shown = bench.preview(READ, embed(), options=Options(cache=Cache()))
        assert shown.rows.to_pydict() == {"amount_sum": ["1"]} and len(shown.warnings) == 1
    with pytest.raises(RunError, match=r"node 'sub'.*'Oren'.* was rejected: 'n/a'"):
        bench.run(READ, embed(), WRITE, cache=True)
    assert not (bench.folder / "out.csv").exists()


def test_inner_outputs_are_written_only_by_a_run_that_succeeds(bench, inner):
    inner(ENTER, leave("enter"), node("w", "text_output", "enter", path="log.csv"))
    assert [report.id for report in bench.preview(READ, embed()).report.node("sub").inner] == [
        "sub/enter",
        "sub/leave_out",
    ]
    with pytest.raises(RunError):
        bench.run(READ, embed(), TOTAL | {"inputs": {"in": "sub"}})
    assert [path.name for path in (bench.folder / "parts").iterdir()] == ["inner.dfjob"]
    for _ in range(2):
        bench.run(READ, embed(), cache=True)
        (bench.folder / "parts/log.csv").unlink()


def test_the_cache_notices_the_inner_job_and_its_files(bench, inner):
    def run():
        cached = bench.run(embed(None), WRITE, cache=True).node("sub").cached
        return cached, (bench.folder / "out.csv").read_text()

    own = node("own", "text_input", path="own.csv", header_row=1)
    bench.file("parts/own.csv", "a,b\n1,2\n")
    inner(own, leave("own"))
    assert [run(), run()] == [(False, "a,b\n1,2\n"), (True, "a,b\n1,2\n")]
    bench.file("parts/own.csv", "a,b\n3,4\n")
    assert run() == (False, "a,b\n3,4\n")
    inner(own, node("s", "select", "own", remove=["a"]), leave("s"))
    assert run() == (False, "b\n4\n")


def test_only_a_job_of_row_local_nodes_previews_from_the_head(bench, inner):
    bench.file("in.csv", "name,amount\n" + "Ada,1\n" * 1500)
    inner(ENTER, leave("enter"))
    assert bench.preview(READ, embed(), whole=False).extent == "head"
    inner(ENTER, TOTAL, leave("total"))
    assert bench.preview(READ, embed(), whole=False).rows.to_pydict() == {"amount_sum": ["1500"]}


def test_columns_that_are_known_only_in_the_run(bench, inner, monkeypatch):
    monkeypatch.setattr(node_types()["text_input"], "columns", lambda *_: {"out": None, "rejects": None})
    monkeypatch.setattr(node_types()["text_input"], "likely_columns", lambda _: {"out": (Column("name"),)})
    inner(ENTER, NUMBER, leave("number"))
    plan = bench.plan(READ, embed(), WRITE)
    assert names(with_likely_columns(plan).nodes["sub"].output_columns["out"]) == ["name", "sequence"]
    run_plan(plan, Options())
    assert (bench.folder / "out.csv").read_text().startswith("name,amount,sequence\n")
    inner(node("enter", "job_input", columns=["town"]), leave("enter"))
    with pytest.raises(RunError, match=r"node 'enter'.*no column 'town'"):
        bench.run(READ, embed(), WRITE)


def test_stopping_inside_is_a_stop(bench, inner):
    inner(ENTER, NUMBER, leave("number"))
    cancellation = Cancellation()

    def listen(progress):
        if progress.node == "sub":
            cancellation.cancel()

    with pytest.raises(RunError, match="The run was stopped") as caught:
        bench.run(READ, embed(), WRITE, progress=listen, cancellation=cancellation)
    assert caught.value.report.status == "cancelled"
