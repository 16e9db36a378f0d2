import subprocess
import sys
from subprocess import PIPE

import psutil
import pytest
from PySide6.QtCore import Qt

from dfarchitect.designer.worker.client import Worker
from dfarchitect.designer.worker.computing import ClearCache
from dfarchitect.designer.worker.protocol import Ended, frame
from dfarchitect.engine.cache import Cache
from dfarchitect.engine.control import Progress
from dfarchitect.engine.report import NodeReport
from tests.designer.slow_requests import HangAmongRenames, StageAndHang
from tests.designer.studio import PEOPLE, matching_job, wait_until
from tests.workbench import node


@pytest.fixture
def worker(tidy, monkeypatch, pytestconfig):
    monkeypatch.setenv("PYTHONPATH", str(pytestconfig.rootpath))
    worker = Worker()
    yield worker
    worker.close()


def test_a_run_says_what_it_wrote_or_why_it_did_not(studio):
    studio.open(matching_job())
    log, output = studio.tab.run_log, studio.folder / "out" / "groups.csv"
    studio.press(Qt.Key.Key_F9)
    assert studio.window.menus.job.stop.isEnabled() and studio.window.progress.isVisible()
    studio.window.menus.job.stop.trigger()
    studio.settle()
    assert "was stopped" in log.toPlainText() and not output.parent.exists()

    (studio.folder / "people.csv").write_text(PEOPLE + "one,too,many\n")
    studio.press(Qt.Key.Key_F9)
    studio.settle()
    assert "read – Line 7 was rejected" in log.toPlainText() and not output.exists()

    (studio.folder / "people.csv").write_text(PEOPLE + "=1+1,Dover\n")
    studio.press(Qt.Key.Key_F9)
    studio.settle()
    assert f"Wrote 6 rows to {output}" in log.toPlainText()
    assert "leading apostrophe" in log.toPlainText()
    assert {studio.status(name)[:2] for name in studio.job.ids} == {("done", "6 rows")}

    assert Cache().size()
    studio.window.menus.job.clear_cache.trigger()
    wait_until(lambda: "Cleared the cache" in studio.window.statusBar().currentMessage())
    assert Cache().size() == 0


@pytest.mark.parametrize("obliging", [True, False])
def test_stop_leaves_no_files_and_kills_only_a_worker_that_goes_on(worker, tmp_path, obliging):
    messages = []
    ticket = worker.submit(StageAndHang(tmp_path / "new" / "out.csv", obliging), messages.append)
    [spill] = wait_until(lambda: messages)
    process = psutil.Process(worker.pid)
    assert list((tmp_path / "new").iterdir()) and spill.exists()
    worker.cancel(ticket, 60_000 if obliging else 50)
    wait_until(lambda: worker.idle)
    assert messages[-1] == Ended(stopped=True)
    assert process.is_running() == obliging
    assert not (tmp_path / "new").exists() and not spill.exists()
    worker.submit(ClearCache(), messages.append)
    wait_until(lambda: messages[-1] == Ended())


def test_a_worker_tidies_up_when_the_designer_dies(tmp_path, pytestconfig):
    folder = tmp_path / "results"
    folder.mkdir()
    command = [sys.executable, "-m", "dfarchitect.designer.worker", folder]
    with subprocess.Popen(command, stdin=PIPE, stdout=PIPE, cwd=pytestconfig.rootpath) as process:
        process.stdin.write(frame(StageAndHang(tmp_path / "out.csv", True)))
        process.stdin.flush()
        wait_until(lambda: list(tmp_path.glob(".out.csv.*.new")))
        process.stdin.close()
        process.wait(60)
    assert not list(tmp_path.iterdir())


def test_a_dead_worker_is_reported_and_replaced(worker, tmp_path):
    messages, deaths = [], []
    worker.died.connect(deaths.append)
    worker.submit(StageAndHang(tmp_path / "out.csv", False), messages.append)
    wait_until(lambda: messages)
    psutil.Process(worker.pid).kill()
    wait_until(lambda: deaths)
    assert "ended unexpectedly" in messages[-1].problems[0].message
    assert not list(tmp_path.iterdir())
    worker.submit(ClearCache(), messages.append)
    wait_until(lambda: messages[-1] == Ended())


def test_a_worker_that_is_killed_among_its_renames_changes_no_output(worker, tmp_path):
    messages, outputs = [], [tmp_path / "a.csv", tmp_path / "b.csv"]
    for output in outputs:
        output.write_text("old")
    ticket = worker.submit(HangAmongRenames(outputs), messages.append)
    wait_until(lambda: messages)
    assert [output.read_text() for output in outputs] == ["new", "old"]
    worker.cancel(ticket, 50)
    wait_until(lambda: worker.idle)
    assert {file: file.read_text() for file in tmp_path.iterdir()} == dict.fromkeys(outputs, "old")


def test_the_run_log_tells_of_changed_columns_also_when_they_stop_the_run(studio):
    read = node("read", "text_input", path="in_${run_date}.csv", fields=[{"column": "Town"}])
    studio.open([read], variables={"run_date": "2025-03-31"})
    for header, told in (
        ("Name,Town", "The run finished"),
        ("Name,Town,Email", "read – Since the last successful run, the input has 1 new column ('Email')."),
        ("Name,Email", "read – Since the last successful run, the input has 1 vanished column ('Town')."),
    ):
        (studio.folder / "in_2025-03-31.csv").write_text(f"{header}\n{','.join('1' for _ in header.split(','))}\n")
        studio.press(Qt.Key.Key_F9)
        studio.settle()
        assert told in studio.tab.run_log.toPlainText()
    assert "The run failed" in studio.tab.run_log.toPlainText()


def test_every_node_that_is_running_says_so(studio):
    studio.open(matching_job())
    one, other, *_ = studio.job.ids

    def running_after(progress):
        studio.tab.runner._receive(progress)
        return {name for name in studio.job.ids if studio.status(name).state == "running"}

    assert running_after(Progress(one, "running", 0, beside=(other,))) == {one, other}
    assert running_after(Progress(one, "done", 0.5, NodeReport(id=one, type="any"), (other,))) == {other}
