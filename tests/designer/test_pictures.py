"""The script behind the manual's pictures, which also follows the tutorial in a window."""

import subprocess
import sys

import pytest
from PySide6.QtWidgets import QLineEdit, QVBoxLayout, QWidget

from tests.manual import pages
from tests.manual.pages import ROOT, TUTORIAL
from tests.manual.reader import follow
from tools.pictures.camera import Camera


def test_every_picture_is_made_and_the_tutorial_holds(tmp_path, monkeypatch):
    command = [sys.executable, "-m", "tools.screenshot", "--into", tmp_path / "images", "--home", tmp_path]
    made = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, timeout=600)
    assert made.returncode == 0, made.stderr
    assert {path.name for path in tmp_path.glob("images/*")} == {path.name for path in ROOT.glob("docs/images/*")}

    monkeypatch.chdir(examples := tmp_path / "DF Architect examples")
    follow(list(pages.blocks(TUTORIAL)))
    named = [code for code in pages.inline_code(TUTORIAL) if code.endswith((".xlsx", ".dfjob", ".sqlite"))]
    assert named and [name for name in named if not any(examples.rglob(name))] == []


def test_no_picture_is_saved_of_a_private_path_or_without_what_it_should_show(studio, tmp_path):
    camera, shown = Camera(studio.window, tmp_path / "images", [tmp_path], patience=0), QWidget(studio.window)
    QVBoxLayout(shown).addWidget(QLineEdit(str(tmp_path / "people.csv")))
    shown.show()
    with pytest.raises(SystemExit, match="a path of this machine"):
        camera.take("private", shown, "people.csv")
    with pytest.raises(SystemExit, match="to show"):
        camera.take("wrong", shown, "38 records")
    assert not (tmp_path / "images").exists()
