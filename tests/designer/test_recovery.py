import errno
import json
import os
import signal
import stat
import sys
import threading
from pathlib import Path

from PySide6.QtCore import QEventLoop, QTimer
from PySide6.QtWidgets import QApplication

from dfarchitect.designer.autosave import autosave_folder
from dfarchitect.designer.faults import FaultReporter
from dfarchitect.designer.plain_text import Button
from dfarchitect.designer.recovery import offer_recovery
from dfarchitect.job import file
from dfarchitect.job.model import Job
from tests.designer.studio import answer_next_box, matching_job, node, wait_until


def autosaves():
    return sorted(autosave_folder().glob("*.autosave"))


def crash(studio):
    """Leave the tab's autosave behind as a dead designer would, and close the tab."""
    [copy] = autosaves()
    content = copy.read_bytes()
    answer_next_box(Button.Discard)
    studio.window.tabs.close_job(studio.tab)
    copy.write_bytes(content)
    return copy


def add_node(desktop, type_name):
    def count(seen):
        return sum(len(job["nodes"]) for job in seen["jobs"])

    before = count(desktop.look())
    desktop.key("ctrl+f", "ctrl+a")
    desktop.type(type_name)
    desktop.key("Return")
    seen = desktop.wait(lambda seen: count(seen) > before)
    assert seen["active"] == "MainWindow"
    return seen


def test_killing_the_designer_after_an_edit_loses_nothing(desktop, tmp_path):
    for name in ("edited", "untouched"):
        file.save(Job.model_validate({"nodes": [node("read", "text_input", path="a.csv")]}), tmp_path / f"{name}.dfjob")
    on_disk = (tmp_path / "edited.dfjob").read_bytes()
    desktop.launch("edited.dfjob", "untouched.dfjob", probe="reading_probe.py")
    for keys, title in (("ctrl+Tab", "edited"), ("ctrl+shift+Tab", "untouched"), ("ctrl+Prior", "edited")):
        desktop.key(keys)
        desktop.wait(lambda seen, title=title: seen["title"].startswith(title))
    add_node(desktop, "sequence")
    desktop.key("ctrl+n")
    desktop.wait(lambda seen: len(seen["tabs"]) == 3)
    edited, _, untitled = add_node(desktop, "text_input")["jobs"]

    for stop in (signal.SIGKILL, signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
        desktop.designer.send_signal(stop)
        desktop.designer.wait(60)
        desktop.launch(probe="reading_probe.py", blank_job=False)
        seen = desktop.wait(lambda seen: "Recover" in seen["buttons"])
        assert "unsaved changes to 2 jobs" in seen["words"]
        desktop.click(seen["buttons"]["Recover"])
        seen = desktop.wait(lambda seen: len(seen["tabs"]) == 2 and seen["active"] == "MainWindow")
        assert seen["tabs"] == ["edited.dfjob •", "Untitled •"]
        assert [Job(**job).nodes for job in seen["jobs"]] == [Job(**edited).nodes, Job(**untitled).nodes]
    assert (tmp_path / "edited.dfjob").read_bytes() == on_disk

    desktop.key("ctrl+q")
    for name, answer in (("edited.dfjob", ["Save"]), ("Untitled", ["Discard", "Close without Saving", "Don't Save"])):
        buttons = desktop.wait(lambda seen, name=name: f"changes to {name}?" in seen["words"])["buttons"]
        desktop.click(next(buttons[one] for one in answer if one in buttons))
    assert desktop.designer.wait(60) == 0
    assert file.load(tmp_path / "edited.dfjob").nodes == Job(**edited).nodes
    assert not list(autosave_folder().iterdir())
    assert "Traceback" not in (tmp_path / "stderr.txt").read_text()


def test_an_autosave_is_private_and_lasts_only_while_there_is_something_to_lose(studio):
    studio.open(matching_job())
    assert not autosaves()
    typing = object()
    for title in ("a", "ab"):
        studio.document.edit("Type", studio.job.model_copy(update={"title": title}), merge=typing)
    [copy] = autosaves()
    assert json.loads(copy.read_text())["job"]["title"] == "ab"
    if sys.platform != "win32":
        assert [stat.S_IMODE(path.stat().st_mode) for path in (copy, copy.parent)] == [0o600, 0o700]
    offer_recovery(studio.window.tabs)  # As a second designer would. It has nothing to ask about.
    assert autosaves() == [copy] and studio.window.tabs.count() == 1
    studio.document.undo_stack.undo()
    assert not autosaves()
    studio.document.undo_stack.redo()
    assert autosaves()
    studio.tab.files.save()
    assert not list(autosave_folder().iterdir())


def test_recovery_can_wait_and_notices_a_file_that_has_changed(studio):
    tabs = studio.window.tabs
    studio.open(matching_job())
    path, theirs = studio.document.path, studio.job.model_copy(update={"title": "Theirs"})
    studio.change("write", header=False)
    ours = studio.job
    crash(studio)
    file.save(theirs, path)
    asked = answer_next_box("Later")
    offer_recovery(tabs)
    assert "has changed since" in asked[0] and not tabs.has_job and autosaves()

    tabs.open(path)
    answer_next_box("Recover")
    offer_recovery(tabs)
    assert (tabs.count(), studio.job, studio.document.modified, len(autosaves())) == (1, ours, True, 1)
    asked = answer_next_box("Cancel")
    assert not studio.tab.files.save() and "changed on disk" in asked[0] and file.load(path) == theirs

    crash(studio)
    path.unlink()
    asked = answer_next_box("Recover")
    offer_recovery(tabs)
    assert "has gone" in asked[0] and studio.job == ours and studio.document.modified

    crash(studio)
    answer_next_box("Discard")
    offer_recovery(tabs)
    assert not list(autosave_folder().iterdir()) and not tabs.has_job


def test_an_untitled_job_keeps_its_files_when_recovered_in_another_folder(studio, monkeypatch):
    studio.document.edit("Add", Job.model_validate({"nodes": matching_job()[:1], "layout": {"read": [0, 0]}}))
    crash(studio)
    (studio.folder / "elsewhere").mkdir()
    monkeypatch.chdir("elsewhere")
    answer_next_box("Recover")
    offer_recovery(studio.window.tabs)
    assert Path(studio.job.node("read").settings["path"]) == studio.folder / "people.csv"


def test_a_damaged_or_newer_autosave_is_explained_and_kept(studio):
    autosave_folder().mkdir(parents=True)
    copy = autosave_folder() / "left.autosave"
    wrong_job = json.dumps({"format": 1, "path": None, "folder": ".", "file_checksum": None, "job": {}})
    for content in ("", '{"format": 1, "pa', "[]", '{"format": "1"}', wrong_job):
        copy.write_text(content)
        told = answer_next_box(Button.Ok)
        offer_recovery(studio.window.tabs)
        assert "is damaged" in told[0] and not autosaves() and copy.with_suffix(".damaged").read_text() == content
    copy.write_text('{"format": 2}')
    told = answer_next_box(Button.Ok)
    offer_recovery(studio.window.tabs)
    assert "newer DF Architect" in told[0] and autosaves() == [copy]


def test_a_copy_that_a_power_cut_emptied_is_recovered_from_its_synced_twin(studio, monkeypatch):
    studio.open(matching_job())
    syncing, sync = set(), os.fsync
    monkeypatch.setattr(os, "fsync", lambda file: (syncing.add(threading.current_thread()), sync(file)))
    studio.change("write", path="kept.csv")
    ours, [copy] = studio.job, autosaves()
    twin = copy.with_suffix(".synced")
    wait_until(twin.exists)
    assert syncing and threading.main_thread() not in syncing
    synced = twin.read_bytes()
    crash(studio)
    assert not twin.exists()
    twin.write_bytes(synced)
    copy.write_bytes(b"")
    answer_next_box("Recover")
    offer_recovery(studio.window.tabs)
    assert studio.job == ours and not twin.exists()


def test_a_full_disk_is_told_once_and_spoils_no_earlier_copy(studio, monkeypatch):
    def fill_up(path, *_, **__):
        path.write_bytes(b"{")
        raise OSError(errno.ENOSPC, "No space left on device")

    studio.open(matching_job())
    studio.change("write", path="first.csv")
    [copy] = autosaves()
    with monkeypatch.context() as full:
        full.setattr(Path, "write_text", fill_up)
        studio.change("write", path="second.csv")
        studio.change("write", path="third.csv")
    told = answer_next_box(Button.Ok)
    studio.settle()
    assert len(told) == 1 and "No space left" in told[0] and not QApplication.activeModalWidget()
    assert "first.csv" in copy.read_text() and not list(copy.parent.glob("*.new"))
    studio.change("write", path="fourth.csv")
    assert "fourth.csv" in copy.read_text()


def test_an_exception_in_a_slot_is_shown_once(studio, monkeypatch, capsys):
    def fail():
        raise KeyError("<b>gone</b>")

    def fail_in_the_event_loop():
        loop = QEventLoop()  # Out of processEvents, the exception would be raised to the caller.
        QTimer.singleShot(0, fail)
        QTimer.singleShot(0, loop.quit)
        loop.exec()

    with monkeypatch.context() as hooked:
        hooked.setattr(sys, "excepthook", FaultReporter(studio.window).report)
        fail_in_the_event_loop()
        box = wait_until(QApplication.activeModalWidget, 5)
        assert "KeyError: '<b>gone</b>'" in box.text() and "in fail" in box.detailedText()
        box.accept()
        fail_in_the_event_loop()
        wait_until(lambda: "The same fault again" in studio.window.statusBar().currentMessage())
    assert not QApplication.activeModalWidget() and capsys.readouterr().err.count("Traceback") == 2
