import socket
import subprocess
import sys

import psutil
import pytest

import dfarchitect
from dfarchitect.cli.main import main
from dfarchitect.engine import back_ends
from dfarchitect.engine.cluster import connecting
from tests.cluster.workers import address
from tests.waiting import has_ended, wait_until
from tests.workbench import READ, node

WRITE = node("write", "text_output", "read", path="out.csv")

# With no __main__ guard. It waits in mid-run, so that the test can look at its processes.
SCRIPT = """
import sys, dfarchitect
def wait(progress):
    if progress.state == "done" and progress.node == "read":
        print("running", flush=True)
        sys.stdin.readline()
dfarchitect.run("job.dfjob", scheduler="local", progress=wait)
"""


@pytest.fixture
def job(bench):
    bench.file("in.csv", "name,town\nCrème,Fernby\n")
    return bench.job(READ, WRITE)


def test_the_command_runs_on_a_scheduler(bench, job):
    command = [sys.executable, "-m", "dfarchitect", "run", job, "--quiet", "--scheduler", address()]
    done = subprocess.run(command, capture_output=True, timeout=200)
    assert (done.returncode, done.stderr) == (0, b"")
    assert "Crème,Fernby" in (bench.folder / "out.csv").read_text(encoding="utf-8")


@pytest.mark.parametrize("killed", [False, True], ids=["done", "killed"])
def test_a_local_cluster_stays_on_loopback_and_ends_with_the_run(bench, job, killed):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with psutil.Popen([sys.executable, bench.file("script.py", SCRIPT)], cwd=bench.folder, **pipes) as run:
        assert run.stdout.readline() == b"running\n"
        children = run.children(recursive=True)
        hosts = {one.laddr.ip for process in (run, *children) for one in process.net_connections()}
        if killed:
            run.kill()
        _, errors = run.communicate(b"\n", timeout=200)
    assert children and hosts == {"127.0.0.1"}
    wait_until(lambda: all(map(has_ended, children)))
    assert (bench.folder / "out.csv").exists() != killed
    assert killed or errors == b""


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"scheduler": "nowhere"}, "'nowhere' is not a scheduler"),
        ({"scheduler": ""}, "is not a scheduler"),
        ({"scheduler": "local", "cache": True}, "cannot use the cache"),
        ({"scheduler": "local", "memory_limit": "lots"}, "cannot be the memory limit"),
    ],
)
def test_a_mistake_is_named(job, options, message):
    with pytest.raises(dfarchitect.JobError, match=message):
        dfarchitect.run(job, **options)


def test_a_scheduler_that_does_not_answer(job, monkeypatch):
    monkeypatch.setattr(connecting, "_CONNECT_SECONDS", 0.3)
    with socket.socket() as deaf, pytest.raises(dfarchitect.JobError, match="Cannot reach a Dask scheduler"):
        deaf.bind(("127.0.0.1", 0))
        dfarchitect.run(job, scheduler=f"127.0.0.1:{deaf.getsockname()[1]}")


def test_without_dask_the_extra_is_named(job, monkeypatch):
    monkeypatch.setattr(back_ends, "find_spec", lambda _: None)
    with pytest.raises(dfarchitect.JobError, match=r"dfarchitect\[cluster\]"):
        dfarchitect.run(job, scheduler="local")


def test_disabled_nodes_and_a_run_up_to_a_node_hold_on_a_cluster(bench):
    bench.file("in.csv", "name,town\nCrème,Fernby\nOren,Dover\n")
    off = node("dover", "filter", "read", condition="town = 'Dover'") | {"disabled": True}
    job = bench.job(READ, off, WRITE | {"inputs": {"in": "dover"}}, node("other", "text_output", "read", path="o.csv"))
    assert main(["run", str(job), "--quiet", "--until", "write", "--scheduler", address()]) == 0
    assert (bench.folder / "out.csv").read_text(encoding="utf-8-sig") == "name,town\nCrème,Fernby\nOren,Dover\n"
    assert not (bench.folder / "o.csv").exists()
