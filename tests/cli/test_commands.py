import csv
import json
import os
import subprocess
import sys
from collections import defaultdict

import pytest

from dfarchitect.examples import example_job, example_names
from tests.workbench import READ, node

WRITE = node("write", "text_output", "read", path="${out}")


@pytest.fixture
def command(bench, cli):
    bench.file("in.csv", "name;town\nCrème;Fernby\n")
    bench.job(READ, WRITE, variables={"out": "out.csv"})
    return cli


def test_run_writes_the_report_and_prints_no_data(bench, command):
    status, out, err = command("run", "job.dfjob", "--set", "out=a=b.csv", "--report", "r.json", "--checksums")
    assert (status, out) == (0, "")
    assert "1 in, 1 out" in err
    report = json.loads((bench.folder / "r.json").read_text())
    assert (report["status"], report["variables"]["out"]) == ("done", "a=b.csv")
    assert len(report["outputs"][0]["sha256"]) == 64


def test_a_failed_run_has_status_1_and_still_reports(bench, command):
    bench.file("in.csv", "a,b\n1,2\n1,2,3\n")
    status, _, err = command("run", "job.dfjob", "--report", "r.json")
    assert (status, err[:40]) == (1, "error: node 'read': Line 3 was rejected:")
    assert json.loads((bench.folder / "r.json").read_text())["status"] == "failed"


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["run", "gone.dfjob"], "Cannot open the job gone.dfjob"),
        (["check", "in.csv"], "This is not a job"),
        (["check", "job.dfjob", "--set", "out=in.csv"], "an input is never overwritten"),
        (["run", "job.dfjob", "--set", "uot=x"], "Did you mean 'out'?"),
        (["run", "job.dfjob", "--report", "in.csv"], "an input is never overwritten"),
        (["run", "job.dfjob", "--report", "out.csv"], "also written by node 'write'"),
        (["preview", "job.dfjob", "raed"], "Did you mean 'read'?"),
        (["preview", "job.dfjob", "read.\x1b[2J"], r"no output '\x1b[2J'"),
        (["prevue", "job.dfjob"], "Did you mean 'preview'?"),
        (["--example", "nothing"], "There is no example 'nothing'"),
    ],
)
def test_a_mistake_has_status_2_and_a_message(command, words, message):
    status, out, err = command(*words)
    assert (status, out) == (2, "")
    assert message in err


def test_check_and_preview_write_nothing(bench, command):
    assert command("check", "job.dfjob")[0] == 0
    assert command("preview", "job.dfjob", "write") == (0, "name,town\nCrème,Fernby\n", "")
    assert command("preview", "job.dfjob", "read.rejects")[1] == "line,text,reason\n"
    assert not (bench.folder / "out.csv").exists()


def test_preview_says_when_it_shows_only_the_head(bench, command):
    bench.file("in.csv", "name\n" + "Ada\n" * 1001)
    _, out, err = command("preview", "job.dfjob", "read")
    assert (out.count("Ada"), "--all" in err) == (1000, True)
    assert command("preview", "job.dfjob", "read", "--all")[1].count("Ada") == 1001


@pytest.mark.parametrize("name", example_names())
def test_every_example_runs(bench, command, name):
    assert f"{name}.dfjob" in command("examples", "mine")[1]
    status, printed, said = command("run", f"mine/{name}.dfjob", "--quiet")
    assert (status, printed, [line for line in said.splitlines() if "It is disabled" not in line]) == (0, "", [])
    assert list((bench.folder / "mine/output").iterdir())


def test_the_first_example_finds_the_planted_duplicates(bench, command):
    command("run", str(example_job("deduplicate")), "--set", "output=.")
    clusters = defaultdict(list)
    with (bench.folder / "clustered_customers.csv").open(encoding="utf-8") as file:
        for row in csv.DictReader(file):
            clusters[row["cluster_id"]].append(int(row["Account"]) - 100)
    assert [rows for rows in clusters.values() if len(rows) > 1] == [
        [1, 4, 22], [3, 10], [5, 8], [7, 12], [9, 14], [11, 15], [16, 18], [21, 23],
    ]  # fmt: skip


def test_the_reviewed_example_comes_with_its_decisions(bench, command):
    command("run", str(example_job("reviewed")), "--set", "output=.")
    with (bench.folder / "reviewed_clusters.csv").open(encoding="utf-8") as file:
        rows = {int(row["Account"]): row for row in csv.DictReader(file)}
    assert rows[109]["cluster_id"] == rows[114]["cluster_id"]
    assert rows[121]["cluster_id"] != rows[123]["cluster_id"]
    assert [account for account, row in rows.items() if row["chosen_survivor"] == "true"] == [122]


def test_copying_the_examples_again_keeps_the_users_changes():
    example_job("deduplicate").write_text("mine")
    assert example_job("deduplicate").read_text() == "mine"


def test_a_headless_run_imports_no_qt_and_ignores_the_locale(bench):
    job = example_job("deduplicate")
    outputs = []
    for name, locale in [("one", {}), ("two", {"LC_ALL": "C", "TZ": "Asia/Tokyo", "PYTHONUTF8": "0"})]:
        words = [sys.executable, "-X", "importtime", "-m", "dfarchitect", "run", job, "--set", f"output={name}"]
        done = subprocess.run(words, capture_output=True, cwd=bench.folder, env=os.environ | locale, check=True)
        assert b"duckdb" in done.stderr
        assert b"PySide6" not in done.stderr
        outputs.append((bench.folder / name / "unique_customers.csv").read_bytes())
    assert outputs[0] == outputs[1]


@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
def test_a_terminal_gets_a_progress_bar(bench, command):
    import termios

    ours, theirs = os.openpty()
    termios.tcsetwinsize(theirs, (24, 80))
    subprocess.run([sys.executable, "-m", "dfarchitect", "run", "job.dfjob"], stderr=theirs, check=True)
    shown = os.read(ours, 65536).decode()
    os.close(ours)
    os.close(theirs)
    assert "100% |" in shown
