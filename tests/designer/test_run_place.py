import pytest

from tests.designer.studio import matching_job, wait_until


def test_runs_go_where_the_user_chose(studio):
    pytest.importorskip("distributed", reason="The extra `cluster` is not installed.")
    studio.open(matching_job())
    window, output = studio.window, studio.folder / "out" / "groups.csv"
    dialog = window.menus.job.choose_run_place()
    assert dialog.here.isChecked() and not dialog.address.isEnabled()
    dialog.remote.click()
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
