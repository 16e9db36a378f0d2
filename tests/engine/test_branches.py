import os
import random
import signal
import sqlite3
import threading
import time
import weakref
from contextlib import closing
from pathlib import Path

import duckdb
import pytest

import dfarchitect
from dfarchitect.engine.cache import Cache
from dfarchitect.engine.control import Cancellation, CancelledError
from dfarchitect.engine.executor import Executor, Options
from dfarchitect.engine.preview import previews
from dfarchitect.engine.run import run_plan
from dfarchitect.engine.steps import Anyhow
from dfarchitect.errors import UserError
from dfarchitect.node.base import Node
from dfarchitect.node.registry import node_types
from dfarchitect.node.settings import Settings
from tests.waiting import PATIENCE, wait_until
from tests.workbench import READ, node


class ActSettings(Settings):
    name: str


def act(name, source="read"):
    return node(name, "act", source, name=name)


def write(source):
    return node(f"write_{source}", "text_output", source, path=f"{source}.csv")


def plan_of(bench, nodes, deeds, alone=False):
    """A job in which each `act` does the deed of its name, and passes a copy of its input on."""

    class Act(Node[ActSettings]):
        type_name = title = "act"
        runs_alone = alone

        def columns(self, inputs):
            return {"out": inputs["in"][0]}

        def run(self, context):
            deeds.get(self.settings.name, lambda _: None)(context)
            return {"out": context.steps.step("FROM t", t=Anyhow(context.input()))}

    bench.file("in.csv", "name,town\nAda Quill,Fernby\nOren Vask,Boise\nAda Quill,\n")
    return bench.plan(READ, *nodes, types={**node_types(), "act": Act})


def run(bench, *nodes, options=None, **deeds):
    return run_plan(plan_of(bench, nodes, deeds), Options(threads=4, **options or {}))


def meeting(parties=2):
    barrier = threading.Barrier(parties, timeout=PATIENCE)
    return lambda _: barrier.wait()


def endless(context):
    context.steps.step("SELECT sum(hash(i)) FROM range(10000000000000) r(i)")


def failing(message, after=0.0):
    def fail(_):
        time.sleep(after)
        raise UserError(message)

    return fail


def assert_nothing_is_left(bench):
    assert sorted(path.name for path in bench.folder.iterdir() if path.suffix != ".dfjob") == ["in.csv"]
    assert not [thread for thread in threading.enumerate() if thread.name.startswith("branch")]


def embedding(bench, name, *inner):
    """A node that embeds a job, whose first `act` gives the output."""
    ends = node("read", "job_input"), node("exit", "job_output", inner[0]["id"])
    bench.job(*ends, *inner, name=f"{name}.dfjob")
    return node(name, "embedded_job", "read", path=f"{name}.dfjob")


def test_branches_run_at_once_in_runs_embedded_jobs_and_previews(bench):
    both = meeting()
    assert run(bench, act("a"), act("b"), a=both, b=both).status == "done"
    assert run(bench, embedding(bench, "inner", act("a"), act("b")), a=both, b=both).node("inner/b").rows_out == 3
    union = {"id": "all", "type": "union", "inputs": {"in": ["a", "b"]}}
    plan = plan_of(bench, [act("a"), act("b"), union], {"a": both, "b": both})
    [shown] = previews(plan, "all", None, Options(threads=2), whole=True)
    assert (shown.total_rows, [one.id for one in shown.report.nodes]) == (6, ["read", "a", "b", "all"])


def test_a_chain_starts_no_thread(bench):
    seen = []

    def look(_):
        seen.append((threading.current_thread(), any(one.name.startswith("branch") for one in threading.enumerate())))

    run(bench, act("a"), act("b", "a"), write("b"), a=look, b=look)
    assert seen == [(threading.current_thread(), False)] * 2


def test_a_plug_in_runs_alone_on_the_callers_thread_unless_it_says_otherwise(bench):
    class Heir(node_types()["sort"]):
        pass

    assert (node_types()["sort"].runs_alone, Heir.runs_alone) == (False, True)
    seen, progress = [], []
    sorts = [node(name, "sort", "read", keys=[{"column": "name"}]) for name in ("s", "t", "u")]
    deeds = dict.fromkeys("ab", lambda _: seen.append((threading.current_thread(), progress[-1].beside)))
    plan = plan_of(bench, [*sorts[:2], act("a"), act("b"), sorts[2]], deeds, alone=True)
    run_plan(plan, Options(listener=progress.append, threads=4))
    assert seen == [(threading.current_thread(), ())] * 2
    assert ["s", "t"] in [one.running for one in progress]


def test_bytes_report_and_the_order_of_effects_do_not_depend_on_timing(bench, monkeypatch):
    nodes = [act(name) for name in "abc"]
    for name in "abc":
        rules = [{"name": f"Town of {name}", "condition": "town IS NOT NULL"}]
        nodes += [
            write(name),
            node(f"store_{name}", "database_output", name, path="all.sqlite", table=name),
            node(f"watch_{name}", "monitor", name, rules=rules),
            node(f"parse_{name}", "parse", name, column="name", definition="name"),
            node(f"book_{name}", "excel_output", f"parse_{name}", path=f"{name}.xlsx"),
        ]
    nodes += [node("ids", "cluster", "b", conditions=[["name"]], keep_ids=True), write("ids")]
    delays, renamed, run_node, rename = random.Random(9), [], Executor.run_node, Path.replace
    monkeypatch.setattr(Executor, "run_node", lambda *given: time.sleep(delays.random() / 20) or run_node(*given))
    monkeypatch.setattr(Path, "replace", lambda old, new: renamed.append(Path(new)) or rename(old, new))

    def outcome(threads):
        for path in filter(Path.is_file, bench.folder.iterdir()):
            path.unlink()
        renamed.clear()
        report = run_plan(plan_of(bench, nodes, {}), Options(threads=threads))
        by_the_clock = {"started": True, "seconds": True, "variables": {"run_date"}, "nodes": {"__all__": {"seconds"}}}
        told = report.model_dump(exclude=by_the_clock)
        return told, [(path.name, path.read_bytes()) for path in renamed if path.parent == bench.folder]

    told, files = outcome(1)
    assert (len(files), len(told["rules"]), len(told["deliveries"])) == (8, 3, 3)
    for _ in range(3):
        assert outcome(4) == (told, files)
    with closing(sqlite3.connect(bench.folder / "all.sqlite")) as database:
        assert database.execute("SELECT name FROM sqlite_master").fetchall() == [("a",), ("b",), ("c",)]


def test_repeated_work_comes_from_the_cache_whatever_the_timing(bench, tmp_path_factory):
    twins = [node(name, "sort", "read", keys=[{"column": "name"}]) for name in ("one", "other")]
    report = run(bench, *twins, options={"cache": Cache(tmp_path_factory.mktemp("cache"))})
    assert [one.cached for one in report.nodes] == [False, False, True]


@pytest.mark.parametrize("late", ["a", "b"])
def test_of_two_failures_the_first_in_the_jobs_order_is_reported(bench, late):
    deeds = {name: failing(f"{name} is wrong.", 0.3 * (name == late)) for name in "ab"}
    with pytest.raises(dfarchitect.RunError, match="node 'a': a is wrong") as failure:
        run(bench, act("a"), act("b"), act("c"), **deeds)
    assert [one.id for one in failure.value.report.nodes] == ["read"]


@pytest.mark.parametrize("embedded", [False, True])
def test_a_failure_stops_later_branches_even_while_an_earlier_one_goes_on(bench, embedded):
    begun, stopped = threading.Event(), threading.Event()

    def fail_once_begun(context):
        assert begun.wait(PATIENCE)
        failing("No.")(context)

    def until_stopped(context):
        try:
            begun.set()
            endless(context)
        finally:
            stopped.set()

    def wait_for_that(_):
        assert stopped.wait(PATIENCE)

    later = embedding(bench, "inner", act("c"), act("d")) if embedded else act("c")
    deeds = {"a": wait_for_that, "b": fail_once_begun, "c": until_stopped, "d": endless}
    with pytest.raises(dfarchitect.RunError, match="node 'b': No") as failure:
        run(bench, write("read"), act("a"), act("b"), later, **deeds)
    assert failure.value.report.status == "failed"
    assert_nothing_is_left(bench)


def test_rejected_rows_stop_the_other_branches(bench):
    nodes = node("sum", "expression", "read", columns=[{"name": "n", "expression": "CAST(name AS INTEGER)"}]), act("b")
    with pytest.raises(dfarchitect.RunError, match=r"node 'sum'.*rejects"):
        run(bench, *nodes, b=endless)
    assert_nothing_is_left(bench)


@pytest.mark.parametrize("how", ["cancel", "SIGINT", "SIGTERM"])
def test_a_stop_ends_every_branch_and_publishes_nothing(bench, how):
    cancellation, both, ended_by = Cancellation(), meeting(), []

    def stop():
        cancellation.cancel() if how == "cancel" else os.kill(os.getpid(), getattr(signal, how))

    def in_a_query(context):
        both(context)
        threading.Timer(0.2, stop).start()
        endless(context)

    def in_python(context):
        both(context)
        try:
            wait_until(lambda: context.progress(0))
        except CancelledError:
            ended_by.append(how)
            raise

    usual = {number: signal.signal(number, signal.default_int_handler) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        with pytest.raises(dfarchitect.RunError, match="The run was stopped") as failure:
            options = {"cancellation": cancellation} if how == "cancel" else {}
            run(bench, write("read"), act("a"), act("b"), options=options, a=in_a_query, b=in_python)
    finally:
        for number, handler in usual.items():
            signal.signal(number, handler)
    assert (failure.value.report.status, ended_by) == ("cancelled", [how])
    assert_nothing_is_left(bench)


@pytest.mark.parametrize("embedded", [False, True])
@pytest.mark.parametrize("greedy", ["a", "b"])
def test_a_node_that_runs_out_of_memory_beside_another_is_run_again_alone(bench, greedy, embedded):
    busy, done = set(), []

    def work(context):
        name = context.report.id[-1]
        context.postpone(lambda: done.append(name))
        context.report.notes.append("Tried.")
        busy.add(name)
        try:
            for _ in range(30):
                time.sleep(0.01)
                if name == greedy and len(busy) > 1:
                    raise duckdb.OutOfMemoryException("Out of Memory Error")
        finally:
            busy.remove(name)

    first = embedding(bench, "inner", act("a")) if embedded else act("a")
    report = run(bench, first, act("b"), write("b"), a=work, b=work)
    assert (done, report.node("b").notes) == (["a", "b"], ["Tried."])
    assert (bench.folder / "b.csv").read_text() == (bench.folder / "in.csv").read_text()


def test_queries_that_fit_the_limit_only_one_at_a_time_succeed(bench):
    both, attempts = meeting(), []

    def hoard(context):
        attempts.append(context.report.id)
        if len(attempts) <= 2:
            both(context)
        # A list is never spilled, and with no input the step cannot be split.
        context.steps.collect("SELECT len(list(i)) FROM range(6000000) r(i)")

    report = run(bench, act("a"), act("b"), options={"memory_limit": "165MB"}, a=hoard, b=hoard)
    assert report.status == "done"


def test_a_branch_that_runs_ahead_frees_its_tables(bench):
    freed = threading.Event()

    def note(context):
        weakref.finalize(context.input(), freed.set)

    def wait_for_that(_):
        assert freed.wait(PATIENCE)

    run(bench, act("a"), act("b"), act("c", "b"), act("d", "c"), a=wait_for_that, c=note, d=wait_for_that)
    assert freed.is_set()


def test_progress_names_all_that_run_never_falls_and_comes_on_the_callers_thread(bench):
    seen, halfway = [], threading.Event()

    def listen(progress):
        seen.append((progress, threading.current_thread()))
        if progress.overall >= 2 / 3:
            halfway.set()

    def half(context):
        context.progress(0.5)
        assert halfway.wait(PATIENCE)
        context.progress(0.1)

    run(bench, act("a"), act("b"), options={"listener": listen}, a=half, b=half)
    told, threads = zip(*seen, strict=True)
    assert set(threads) == {threading.current_thread()}
    assert [one.overall for one in told] == sorted(one.overall for one in told)
    assert (2 / 3, ["a", "b"]) in [(one.overall, one.running) for one in told]
    assert (told[-1].overall, told[-1].running) == (1, [])
