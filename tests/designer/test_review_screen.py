import json
from datetime import UTC, datetime

import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication, QFileDialog

from dfarchitect.designer import job_files
from dfarchitect.designer.plain_text import Button
from dfarchitect.job.model import Job
from dfarchitect.memory.decisions import Decision, decide
from dfarchitect.memory.file import Memory
from dfarchitect.monitoring.history import History, Result
from tests.designer.reviewing import Reviewer, customers_job, decided
from tests.designer.studio import answer_next_box, node, wait_until

OURS, THEIRS = [("different", "4", "5")], [("same", "1", "8")]


def remember(path, made, topic="groups"):
    decide(Memory(path, topic), "", [Decision("pair", verdict, "1", a, "", "1", b) for verdict, a, b in made])


@pytest.fixture
def reviewed(studio):
    remember(studio.folder / "job.memory.sqlite", OURS)
    studio.open(customers_job(studio.folder))
    return studio


def choose_file(path):
    def choose():
        dialog = QApplication.activeModalWidget()
        dialog.selectFile(str(path))
        dialog.accept()

    QTimer.singleShot(0, choose)


@pytest.fixture
def save_as(studio, monkeypatch):
    def save(name, *answers):
        left = list(answers)
        monkeypatch.setattr(job_files, "ask", lambda *_: left.pop(0))
        monkeypatch.setattr(QFileDialog, "exec", lambda _: True)
        monkeypatch.setattr(QFileDialog, "selectedFiles", lambda _: [str(studio.folder / name)])
        is_saved = studio.tab.files.save_as()
        assert not left
        return is_saved

    return save


def test_an_unsaved_job_is_saved_first(studio, monkeypatch):
    window = studio.window
    assert not window.menus.job.review.isEnabled()
    studio.document.replace(Job.model_validate({"nodes": customers_job(studio.folder)}), None)
    asked = answer_next_box(Button.Cancel)
    window.menus.job.review.trigger()
    assert "must be saved first" in asked[0]
    assert window.tab.review.screen is None
    monkeypatch.setattr(window.tab.files, "save_as", lambda: studio.document.save(studio.folder / "new.dfjob") or True)
    answer_next_box(Button.Save)
    Reviewer(studio).press("Down", "R")
    assert decided(studio.folder / "new.memory.sqlite") == OURS


def test_it_opens_from_a_preview_outdates_it_and_offers_the_other_nodes(studio):
    second = node("by_name", "cluster", "read", conditions=[["Name"]])
    studio.open([*customers_job(studio.folder), second, node("after", "surviving_record", "by_name")])
    studio.preview("read")
    assert studio.panel.review.isHidden()
    studio.canvas.select(["after"])
    studio.press(Qt.Key.Key_F7)
    assert studio.tab.review.screen.node == "by_name"
    studio.preview("groups")
    studio.panel.review.click()
    reviewer = Reviewer(studio, studio.tab.review.screen.node)
    assert studio.tab.previewer.current
    reviewer.press("R")
    assert (studio.tab.previewer.current, studio.panel.shown) == (False, None)
    reviewer.screen.nodes.setCurrentText("by_name")
    reviewer.screen.nodes.activated.emit(1)
    reviewer.settle()
    assert (reviewer.decided(), reviewer.page.sitting.review.cluster_count) == ([], 1)
    review = studio.tab.review
    studio.window.tabs.close_job(studio.tab)
    assert review.screen is None


def test_a_decision_made_elsewhere_outdates_the_preview(reviewed):
    reviewed.preview("groups")
    remember(reviewed.folder / "job.memory.sqlite", THEIRS)
    reviewed.window.tab.checker.check()
    wait_until(lambda: not reviewed.window.tab.previewer.current)


def test_a_decision_that_cannot_be_kept_is_not_shown_as_made(studio):
    studio.open(customers_job(studio.folder))
    reviewer = Reviewer(studio)
    (studio.folder / "job.memory.sqlite").mkdir()
    told = answer_next_box(Button.Ok)
    reviewer.press("A")
    (studio.folder / "job.memory.sqlite").rmdir()
    assert told[0].startswith("Nothing was kept.")
    assert (reviewer.states(), reviewer.shown()) == (["", "", ""], ["1", "2", "3"])
    assert not reviewer.screen.undo.isEnabled()


def test_decisions_are_listed_exported_withdrawn_and_imported(reviewed, monkeypatch):
    reviewer, path = Reviewer(reviewed), reviewed.folder / "out.csv"
    reviewer.press("End", "A", "Ctrl+D")
    listing, who = reviewer.screen.decisions, reviewer.screen.desk.in_force[0].who
    first = [listing.model.index(0, column).data() for column in range(4)]
    assert first == ["Same", "Id 6: 300, Tova Machado", "Id 7: 300, T. Machado", who]
    choose_file(path)
    listing.export.click()
    wait_until(path.exists)
    refusals = []
    monkeypatch.setattr("dfarchitect.designer.side_files.ask", lambda *shown: refusals.append(shown))
    listing.export_to(reviewed.folder / "customers.csv")
    [(over, refusal)] = wait_until(lambda: refusals)
    assert over is reviewer.screen and "an input is never overwritten" in refusal
    reviewer.settle()
    listing.search.setText("brandt")
    reviewer.press("Del")
    assert reviewer.decided() == [("same", "6", "7")]
    choose_file(path)
    listing.bring_in.click()
    assert reviewer.decided() == [*OURS, ("same", "6", "7")]
    assert reviewer.screen.statusBar().currentMessage() == "out.csv: Imported 1; 1 known already."
    reviewer.screen.undo.trigger()
    assert reviewer.decided() == [("same", "6", "7")]
    path.write_text("record_1,record_2,verdict\n1,2,perhaps\n")
    told = answer_next_box(Button.Ok)
    listing.import_from(path)
    assert "line 2" in told[0]


def test_save_as_carries_decisions_and_history_and_the_screen_follows(reviewed, save_as):
    folder, reviewer = reviewed.folder, Reviewer(reviewed)
    results = [Result("rule", "x", 1.0, 2.0, None, False)]
    History(folder / "job.history.sqlite", "job", "watch").record(datetime.now(UTC), results)
    assert not save_as("copy.dfjob", Button.Cancel)
    assert not list(folder.glob("copy*"))
    assert save_as("copy.dfjob", Button.Yes)
    assert History(folder / "copy.history.sqlite", "copy", "watch").latest(5)[0].results == results
    reviewer.settle()
    reviewer.press("End", "A")
    assert decided(folder / "copy.memory.sqlite") == [*OURS, ("same", "6", "7")]
    assert decided(folder / "job.memory.sqlite") == OURS
    assert save_as("copy.dfjob")


@pytest.mark.parametrize(
    ("answers", "in_use", "set_aside"),
    [((Button.Yes, Button.Yes), OURS, THEIRS), ((Button.No, Button.Yes), [], THEIRS), ((Button.No,) * 2, THEIRS, [])],
)
def test_save_as_asks_about_a_memory_that_has_the_new_name(reviewed, save_as, answers, in_use, set_aside):
    path = reviewed.folder / "other.memory.sqlite"
    remember(path, THEIRS)
    assert save_as("other.dfjob", *answers)
    assert (decided(path), decided(path.with_name(f"{path.name}.old1"))) == (in_use, set_aside)


def test_a_failed_save_as_puts_the_files_back(reviewed, save_as):
    remember(reviewed.folder / "other.memory.sqlite", THEIRS)
    (reviewed.folder / "other.dfjob").mkdir()
    assert not save_as("other.dfjob", Button.Yes, Button.Yes, Button.Ok)
    assert decided(reviewed.folder / "other.memory.sqlite") == THEIRS
    assert not list(reviewed.folder.glob("*.old*"))


def test_a_renamed_node_keeps_its_decisions_and_others_get_their_own(reviewed):
    studio, window = reviewed, reviewed.window

    def rename(old, new):
        dialog = studio.configure(old)
        dialog.name.setText(new)
        dialog.accept()

    def topics():
        studio.settle()
        return {name: one.memory.topic for name, one in window.tab.checker.outlines.items() if one.memory}

    rename("groups", "people")
    assert topics() == {"people": "groups"}
    window.tab.canvas.commands.cut()
    window.tab.canvas.commands.paste()
    assert topics() == {"people": "groups"}
    window.tab.canvas.commands.paste()
    assert topics() == {"people": "groups", "people_2": "people_2"}
    rename("people_2", "groups")
    assert topics() == {"people": "groups", "groups": "groups_2"}
    rename("groups", "copy")
    rename("people", "groups")
    assert "topic" not in studio.job.node("groups").settings


def test_decisions_inside_an_embedded_job_outlast_renaming_it_or_its_nodes(studio):
    read, groups = customers_job(studio.folder, topic="households")
    inner = [read, groups, node("result", "job_output", "groups")]
    (studio.folder / "inner.dfjob").write_text(json.dumps({"format": 1, "nodes": inner}))
    studio.open([node("tidy", "embedded_job", path="inner.dfjob")])
    studio.settle()
    memory = Memory(studio.folder / "job.memory.sqlite", "tidy/households")
    remember(memory.path, OURS, memory.topic)
    dialog = studio.configure("tidy")
    dialog.name.setText("people")
    dialog.accept()
    studio.canvas.select(["people"])
    studio.tab.canvas.commands.copy()
    studio.tab.canvas.commands.paste()
    studio.settle()
    outlines = studio.tab.checker.outlines
    assert outlines["people"].memories == (memory,)
    assert [one.topic for one in outlines["people_2"].memories] == ["people_2/households"]


def test_a_node_pasted_from_another_job_brings_no_memory(studio):
    studio.open(customers_job(studio.folder, memory="shared.memory.sqlite", topic="people"))
    studio.canvas.select(["groups"])
    studio.tab.canvas.commands.copy()
    studio.window.tabs.new()
    studio.tab.canvas.commands.paste()
    assert studio.job.node("groups").settings.keys() == {"conditions", "key_column"}
