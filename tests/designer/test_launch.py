import ctypes
import subprocess
import sys

import pytest

from dfarchitect.designer.launch import launch
from dfarchitect.designer.layout import laid_out
from dfarchitect.errors import UserError
from dfarchitect.job.model import Job
from tests.designer.studio import node

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="Only Linux can lack these.")


@pytest.fixture
def no_display(monkeypatch):
    for name in ("QT_QPA_PLATFORM", "DISPLAY", "WAYLAND_DISPLAY"):
        monkeypatch.delenv(name, raising=False)


@on_linux
def test_no_display_gives_a_message(no_display):
    with pytest.raises(UserError, match="needs a display"):
        launch()


@on_linux
def test_a_missing_library_gives_the_install_line(no_display, monkeypatch):
    def load(path):
        if "libqxcb" in path:
            raise OSError("libxcb-cursor.so.0: cannot open shared object file")

    monkeypatch.setenv("DISPLAY", "never-opened")
    monkeypatch.setattr(ctypes, "CDLL", load)
    with pytest.raises(UserError, match=r"apt-get install .*libxcb-cursor0"):
        launch()


def test_a_job_that_cannot_be_opened_is_named(tmp_path):
    with pytest.raises(UserError, match=r"Cannot open the job .*absent\.dfjob"):
        launch(tmp_path / "absent.dfjob")


def test_layout_follows_the_wires_and_keeps_known_positions():
    wires = {"last": "left", "left": "first", "right": "first", "first": None, "loop": "loop"}
    nodes = [node(name, "parse", source) for name, source in wires.items()]
    job = laid_out(Job.model_validate({"nodes": nodes, "layout": {"first": [10, 500]}}))
    expected = {"first": (10, 500), "left": (210, 500), "last": (410, 500), "right": (210, 600), "loop": (0, 0)}
    assert job.layout == expected


def test_the_window_opens_without_the_libraries_and_dialogs_that_it_needs_later():
    late = ["pyarrow", "numpy", "duckdb", "filelock", "dfarchitect.designer.forms.node_dialog"]
    script = f"import sys, dfarchitect.designer.window; print([name for name in {late} if name in sys.modules])"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"
