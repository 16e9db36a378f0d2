import pytest

from dfarchitect.designer.worker.protocol import Ended
from dfarchitect.errors import Problem
from tests.designer.studio import matching_job, wait_until


def test_runs_go_where_the_user_chose(studio):
    pytest.importorskip("distributed", reason="The extra `cluster` is not installed.")
    studio.open(matching_job())
    window, output = studio.window, studio.folder / "out" / "groups.csv"
    dialog = window.menus.job.choose_run_place()
    assert dialog.here.isChecked() and not dialog.address.isEnabled()
    dialog.remote.click()
    dialog.accept()
    assert dialog.isVisible() and "Type the scheduler's address" in dialog.error.text()
    dialog.address.setText("nowhere")
    dialog.accept()
    assert dialog.isVisible() and "'nowhere' is not a scheduler" in dialog.error.text()

    dialog.local.click()
    dialog.accept()
    window.tab.run()
    wait_until(lambda: not window.tab.runner.busy, 300)
    assert "on Dask (local)" in window.tab.run_log.toPlainText()
    on_dask = output.read_bytes()
    output.unlink()

    dialog = window.menus.job.choose_run_place()
    assert dialog.local.isChecked()
    dialog.here.click()
    dialog.accept()
    window.tab.run()
    studio.settle()
    assert "Dask" not in window.tab.run_log.toPlainText() and output.read_bytes() == on_dask


def test_a_failure_on_a_cluster_says_where_that_was_chosen(studio):
    studio.open(matching_job())
    window = studio.window
    window.tab.runner.scheduler = "tcp://127.0.0.1:8786"
    window.tab.runner.started.emit()
    window.tab.runner.ended.emit(Ended((Problem("Cannot reach it."),)))
    assert "on Dask (tcp://127.0.0.1:8786). Job ▸ Where to Run…" in window.tab.run_log.toPlainText()
