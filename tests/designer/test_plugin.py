"""The manual's plug-in, built and installed as any package is."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.designer.conftest import require
from tests.designer.studio import PEOPLE
from tests.manual.pages import ROOT
from tests.workbench import Workbench, node

PLUGIN = ROOT / "docs/plugin"
READ = node("read", "text_input", path="people.csv")
INITIALS = node("letters", "initials", "read", column="Name")
WRITE = node("write", "text_output", "letters", path="initials.csv")


@pytest.fixture
def installed(tmp_path, monkeypatch):
    """The folder that it is installed in, which the processes that a test starts have on their path."""
    uv = os.environ.get("UV") or shutil.which("uv")
    require(not uv and "Installing a plug-in needs uv.")
    source, target = shutil.copytree(PLUGIN, tmp_path / "source"), tmp_path / "site"
    offline = ["--offline", "--no-index", "--no-cache", "--no-config", "--no-build-isolation"]
    command = [uv, "pip", "install", "--quiet", *offline, "--python", sys.executable, "--target", target, source]
    subprocess.run(command, check=True, timeout=120)
    shutil.rmtree(source)
    monkeypatch.setenv("PYTHONPATH", str(target))
    (tmp_path / "people.csv").write_text(PEOPLE)
    return target


def run_headless(job):
    command = [Path(sys.executable).with_name("dfarchitect"), "run", job]
    return subprocess.run(command, capture_output=True, text=True, timeout=120)


def test_the_whole_package_has_under_40_lines():
    assert 0 < sum(len(path.read_text().splitlines()) for path in PLUGIN.glob("*.*")) < 40


def test_it_is_in_the_palette_with_its_form_and_runs_headless(installed, desktop, tmp_path):
    desktop.launch(Workbench(tmp_path).job(READ, layout={"read": [0, 0]}))
    desktop.build(INITIALS, 2, 0)
    assert [row["Name_initials"] for row in desktop.preview("letters")] == ["OV", "AQ", "MOV", "IB", "AQ"]
    desktop.build(WRITE, 3, 1)
    desktop.key("ctrl+s")
    desktop.wait(lambda _: "initials.csv" in (tmp_path / "job.dfjob").read_text())
    assert desktop.quit() == 0

    assert run_headless(tmp_path / "job.dfjob").returncode == 0
    lines = (tmp_path / "initials.csv").read_text().splitlines()
    assert lines[:2] == ["Name,City,Name_initials", "Oren Vask,Dover,OV"]


def test_a_plugin_that_fails_to_import_is_named_and_stops_only_its_own_jobs(installed, tidy, bench, monkeypatch):
    from PySide6.QtWidgets import QLabel

    from dfarchitect.node.registry import node_types
    from tests.designer.studio import Studio

    (installed / "initials.py").write_text("import lost_library\n")
    fault = "The plug-in 'initials' did not load: No module named 'lost_library'"
    refused = run_headless(bench.job(READ, INITIALS, WRITE))
    assert refused.returncode == 2
    assert refused.stderr.startswith(f"{fault}\nerror: node 'letters': The node type 'initials' is not installed.")
    assert run_headless(bench.job(READ, name="other.dfjob")).returncode == 0

    monkeypatch.syspath_prepend(installed)
    node_types.cache_clear()
    studio = Studio(bench.folder)
    try:
        studio.load(bench.folder / "job.dfjob")
        assert fault in [label.text() for label in studio.window.findChildren(QLabel) if label.isVisible()]
        assert "text_input" in studio.window.node_palette.entries
        assert studio.job.node("letters").settings == {"column": "Name"}
    finally:
        studio.close()
        node_types.cache_clear()
