import hashlib
import os
import subprocess
import sys
import threading
from pathlib import Path

import loky
import psutil
import pytest

import dfarchitect
from dfarchitect.engine.control import Cancellation
from dfarchitect.engine.executor import Options
from dfarchitect.engine.run import run_plan
from dfarchitect.engine.steps import Anyhow
from dfarchitect.node.base import Node
from dfarchitect.node.registry import node_types
from dfarchitect.node.settings import Settings
from tests.waiting import has_ended, wait_until
from tests.workbench import READ, node

RAGGED = "name,town\nAda,Fernby\nVask,Oren,Boise\nAda,Fernby\n"


def write(source, path, node_id=None):
    return node(node_id or f"write_{Path(path).stem}", "text_output", source, path=path)


def listing(bench):
    return sorted(path.name for path in bench.folder.iterdir())


class QuerySettings(Settings):
    sql: str


class Query(Node[QuerySettings]):
    type_name = "query"

    def columns(self, inputs):
        return {"out": None}

    def run(self, context):
        return {"out": context.steps.step(self.settings.sql, t=Anyhow(context.input()))}


WITH_QUERY = {**node_types(), "query": Query}


def test_the_report_accounts_for_every_row(bench):
    bench.file("in.csv", RAGGED)
    report = bench.run(
        READ,
        write("read.rejects", "bad.csv"),
        node("cluster", "cluster", "read", conditions=[["name"]]),
        node("best", "surviving_record", "cluster"),
        write("best", "out.csv"),
    )
    assert {n.id: (n.rows_in, n.rows_out, n.rows_rejected, n.rows_removed) for n in report.nodes} == {
        "read": (3, 2, 1, 0),
        "write_bad": (1, 1, 0, 0),
        "cluster": (2, 2, 0, 0),
        "best": (2, 1, 0, 1),
        "write_out": (1, 1, 0, 0),
    }
    assert (report.status, report.version) == ("done", dfarchitect.__version__)
    assert all(file.sha256 is None for file in (report.job, *report.inputs, *report.outputs))


def test_checksums_on_request(bench):
    bench.file("in.csv", "a;b\n1;2\n")
    report = bench.run(READ, write("read", "out.csv"), checksums=True)
    assert [file.sha256 for file in (report.job, *report.inputs, *report.outputs)] == [
        hashlib.sha256((bench.folder / name).read_bytes()).hexdigest() for name in ("job.dfjob", "in.csv", "out.csv")
    ]


def test_unwired_rejects_fail_the_run_but_not_a_preview(bench):
    bench.file("in.csv", RAGGED)
    with pytest.raises(dfarchitect.RunError, match="node 'read': Line 3 was rejected: it has 3 fields") as failure:
        bench.run(READ, write("read", "out.csv"))
    assert (failure.value.report.status, failure.value.report.node("read").rows_rejected) == ("failed", 1)
    shown = bench.preview(READ, write("read", "out.csv"))
    assert (shown.total_rows, [warning.node for warning in shown.warnings]) == (2, ["read"])
    assert listing(bench) == ["in.csv", "job.dfjob"]


def test_a_late_failure_publishes_nothing(bench):
    bench.file("in.csv", "name\nŁucja\n")
    old = bench.file("old.csv", "yesterday")
    failing = node("last", "text_output", "read", path="narrow.csv", encoding="ascii")
    with pytest.raises(dfarchitect.RunError, match="node 'last'") as failure:
        bench.run(READ, write("read", "old.csv"), write("read", "new/folder/new.csv"), failing)
    assert [n.id for n in failure.value.report.nodes] == ["read", "write_old", "write_new"]
    assert (old.read_text(), listing(bench)) == ("yesterday", ["in.csv", "job.dfjob", "old.csv"])


def test_outputs_are_put_back_if_one_cannot_be_replaced(bench):
    bench.file("in.csv", "name\nAda\n")
    old = bench.file("old.csv", "yesterday")
    nodes = (READ, write("read", "old.csv"), write("read", "new.csv"), write("read", "last.csv"))
    with pytest.MonkeyPatch.context() as patch:
        real = Path.replace
        patch.setattr(Path, "replace", lambda a, b: real(a, b if b.name != "last.csv" else bench.folder))
        with pytest.raises(dfarchitect.RunError, match=r"Cannot replace .*last\.csv"):
            bench.run(*nodes)
    assert (old.read_text(), listing(bench)) == ("yesterday", ["in.csv", "job.dfjob", "old.csv"])


@pytest.mark.skipif(os.name != "posix", reason="needs POSIX modes and links")
def test_a_replaced_output_keeps_its_mode_and_its_link(bench):
    bench.file("in.csv", "name\nAda\n")
    (private := bench.file("private.csv", "old")).chmod(0o600)
    (bench.folder / "link.csv").symlink_to(private)
    bench.run(READ, write("read", "link.csv"))
    assert (private.read_text(), private.stat().st_mode & 0o777) == ("name\nAda\n", 0o600)


def test_an_added_column_keeps_its_name_and_the_report_says_what_moved(bench):
    bench.file("in.csv", "name,Cluster_ID,cluster_id_2\nAda,old,older\n")
    report = bench.run(READ, node("c", "cluster", "read", conditions=[["cluster_id"]]), write("c", "out.csv"))
    assert (bench.folder / "out.csv").read_text().splitlines() == [
        "name,Cluster_ID_3,cluster_id_2,cluster_id,cluster_size",
        "Ada,old,older,1,1",
    ]
    assert report.node("c").notes == ["The existing column 'Cluster_ID' was renamed 'Cluster_ID_3'."]


def test_a_node_that_loses_rows_fails_the_run(bench):
    bench.file("in.csv", "name\nAda\nOren\n")
    plan = bench.plan(READ, node("q", "query", "read", sql="FROM t LIMIT 1"), types=WITH_QUERY)
    with pytest.raises(dfarchitect.RunError, match="2 rows went in, but 1 came out"):
        run_plan(plan, Options())


def test_columns_that_are_unknown_at_first_are_checked_in_the_run(bench):
    bench.file("in.csv", "name\nAda\n")
    nodes = (READ, node("q", "query", "read", sql="FROM t"), node("c", "cluster", "q", conditions=[["nmae"]]))
    plan = bench.plan(*nodes, types=WITH_QUERY)
    assert plan.problems == []
    with pytest.raises(dfarchitect.RunError, match="There is no column 'nmae'"):
        run_plan(plan, Options())


def test_progress_rises_to_one(bench):
    bench.file("in.csv", "name\nAda\n")
    seen = []
    bench.run(READ, node("p", "parse", "read", column="name", definition="name"), progress=seen.append)
    assert [p.overall for p in seen] == sorted(p.overall for p in seen)
    assert [(p.node, p.overall, p.report.rows_out) for p in seen if p.report] == [("read", 0.5, 1), ("p", 1, 1)]


def test_cancelling_interrupts_a_query_and_publishes_nothing(bench):
    bench.file("in.csv", "name\nAda\n")
    endless = node("q", "query", "read", sql="SELECT sum(hash(i)) FROM range(10000000000000) r(i)")
    cancellation = Cancellation()

    def cancel_soon(progress):
        if progress.running == ["q"]:  # Or the output, if it is slow, would be the first node to be stopped.
            threading.Timer(0.2, cancellation.cancel).start()

    plan = bench.plan(READ, write("read", "out.csv"), endless, types=WITH_QUERY)
    with pytest.raises(dfarchitect.RunError, match="node 'q': The run was stopped") as failure:
        run_plan(plan, Options(listener=cancel_soon, cancellation=cancellation))
    assert (failure.value.report.status, listing(bench)) == ("cancelled", ["in.csv", "job.dfjob"])


def test_a_table_larger_than_the_memory_limit_spills_and_keeps_its_order(bench):
    content = "id,filler\n" + "".join(f"{n},{n:0400}\n" for n in range(400_000))
    bench.file("in.csv", content)
    bench.run(READ, node("all", "union", "read"), write("all", "out.csv"), memory_limit="150MB")
    assert (bench.folder / "out.csv").read_text() == content


def test_a_limit_that_is_too_small_or_no_size_says_so(bench):
    bench.file("in.csv", "id\n" + "1\n" * 100_000)
    with pytest.raises(dfarchitect.RunError, match="more than the memory limit, 600KB"):
        bench.run(READ, node("all", "union", "read"), memory_limit="600KB")
    with pytest.raises(dfarchitect.JobError, match="'lots' cannot be the memory limit"):
        bench.run(READ, memory_limit="lots")


@pytest.fixture
def many_names(bench):
    bench.table([["name"], *([f"Ada Quillon{n}"] for n in range(200_000))])
    return bench.job(READ, node("p", "parse", "read", column="name", definition="name"), write("p", "out.csv"))


def test_the_pool_works_from_a_script_with_no_main_guard(bench, many_names):
    script = bench.file("nightly.py", f"import dfarchitect\nprint('once')\ndfarchitect.run({str(many_names)!r})")
    done = subprocess.run([sys.executable, script], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("once\n", "")
    lines = (bench.folder / "out.csv").read_text().splitlines()[1:]
    assert lines == [f"Ada Quillon{n},,Ada,,Quillon{n},," for n in range(200_000)]


@pytest.mark.skipif(loky.cpu_count() == 1, reason="one core needs no pool")
def test_the_pool_ends_with_a_killed_parent(bench, many_names):
    source = (
        "from dfarchitect.engine import pool\npool._SECONDS_WORTH_A_POOL = 0\n"
        f"import dfarchitect, sys\ndfarchitect.run({str(many_names)!r})\nprint(flush=True)\nsys.stdin.read()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([sys.executable, "-c", source], **pipes) as parent:
        parent.stdout.readline()
        workers = psutil.Process(parent.pid).children()
        parent.kill()
    assert workers
    wait_until(lambda: all(map(has_ended, workers)))
