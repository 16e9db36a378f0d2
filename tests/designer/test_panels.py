import time
from dataclasses import dataclass

from PySide6.QtCore import Qt, QTime, QUrl
from PySide6.QtGui import QDesktopServices, QGuiApplication
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QFileDialog

from dfarchitect.designer import theme
from dfarchitect.designer.plain_text import Button
from dfarchitect.designer.worker.computing import ClearCache
from dfarchitect.designer.worker.protocol import Ended, Request
from dfarchitect.engine.control import Progress
from dfarchitect.job import edits
from dfarchitect.job.model import Source
from tests.designer.studio import CTRL, LEFT, PEOPLE, answer_next_box, matching_job, node, wait_until

ALT, SHIFT = Qt.KeyboardModifier.AltModifier, Qt.KeyboardModifier.ShiftModifier


@dataclass(frozen=True)
class WaitForStop(Request):
    def perform(self, task):
        task.tell(Progress("it", "running", 0.4))
        while True:
            task.cancellation.check()
            time.sleep(0.01)


def listed(studio):
    return [(one.problem.node, one.found_by) for one in studio.tab.problems.listed]


def run(studio):
    studio.tab.run()
    studio.settle()


def click_on(log, words):
    cursor = log.text.document().find(words)
    cursor.setPosition(cursor.selectionStart() + 1)
    QTest.mouseClick(log.text.viewport(), LEFT, pos=log.text.cursorRect(cursor).center())


def test_disabling_and_running_up_to_a_node(studio):
    studio.open([*matching_job(), node("broken", "sort", "read")])
    studio.canvas.select(["groups"])
    studio.press(Qt.Key.Key_F9, CTRL)
    studio.settle()
    assert "The run up to groups finished" in studio.tab.run_log.toPlainText()
    assert [studio.status(name).state for name in ("groups", "write")] == ["done", "ready"]
    assert studio.tab.statuses.rows_at(Source("codes")) == (5, True) and not (studio.folder / "out").exists()

    studio.document.edit("Disable", edits.set_disabled(studio.job, ["codes", "broken"], True))
    studio.settle()
    assert studio.tab.statuses.rows_at(Source("codes")) is None and studio.status("codes")[:2] == ("off", "Disabled")
    [(problem, _)] = studio.tab.problems.listed
    assert problem.message.endswith("The disabled node 'codes' would have added it.")
    assert studio.tab.checker.outlines["codes"].columns["in"] == ["Name", "City"]

    studio.document.edit("Disable", edits.set_disabled(studio.job, ["read"], True))
    studio.settle()
    studio.preview("groups")
    assert studio.status("groups")[:2] == ("off", "Skipped") and not listed(studio)
    run(studio)
    assert "write – It is skipped, because 'codes' is disabled." in studio.tab.run_log.toPlainText()
    assert not (studio.folder / "out").exists()


def test_problems_are_counted_and_lead_to_the_node_and_its_field(studio):
    studio.open(matching_job())
    tab, problems = studio.tab, studio.tab.problems
    studio.change("codes", fields=[{"column": "Name", "definition": "name"}, {"column": "<b>", "definition": "name"}])
    studio.change("write", path="people.csv")
    studio.settle()
    assert tab.panels.tabText(tab.panels.indexOf(problems)) == "Problems (2)"
    for wanted in ("codes", "write", "codes"):
        studio.press(Qt.Key.Key_F8)
        assert studio.canvas.selected_nodes() == [wanted] and tab.panels.currentWidget() is problems
    assert problems.list.hasFocus() and "'<b>'" in problems.list.currentItem().text(3)
    QTest.keyClick(problems.list, Qt.Key.Key_Return)
    dialog = wait_until(QApplication.activeModalWidget)
    wait_until(lambda: dialog.settled)
    field = dialog.form.editors["fields", 1, "column"]
    assert dialog.focusWidget() is field or field.isAncestorOf(dialog.focusWidget())
    dialog.reject()

    studio.open(matching_job())
    assert tab.panels.tabText(tab.panels.indexOf(problems)) == "Problems"
    (studio.folder / "people.csv").write_text(PEOPLE + "one,too,many\n")
    run(studio)
    studio.preview("read")
    assert listed(studio) == [("read", "Last run")]
    studio.press(Qt.Key.Key_F8)
    assert problems.detail.isVisible() and "wire the 'rejects' port" in problems.detail.text()
    rejects = edits.JobNode.model_validate(node("odd", "text_output", "read.rejects", path="odd.csv"))
    studio.document.edit("Add", edits.add_node(studio.job, rejects, (0, 200)))
    assert not listed(studio)


def test_the_log_keeps_each_run_and_leads_to_nodes_and_files(studio, monkeypatch):
    studio.open([*matching_job(), node("script", "text_output", "read", path="out/<i>.bat")])
    log, opened, seen = studio.tab.run_log, [], []
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: not opened.append(url))
    studio.tab.runner.progressed.connect(lambda _: seen.append(log.toPlainText()))
    studio.tab.run("read")
    studio.settle()
    run(studio)
    assert any(text.startswith("Running…") and "codes – 5 in, 5 out" in text for text in seen)
    assert [log.runs.topLevelItem(row).text(1) for row in range(2)] == ["Done", "Partial"]
    for words in ("groups.csv", "<i>.bat", "Show folder"):
        click_on(log, words)
    assert opened == [QUrl.fromLocalFile(str(studio.folder / name)) for name in ("out/groups.csv", "out")]
    log.text.setTextCursor(log.text.document().find("codes –"))
    click_on(log, "codes –")
    assert studio.canvas.selected_nodes() == ["codes"]
    try:
        theme.choose("dark")
        assert log.text.document().find("finished").charFormat().foreground().color() == theme.GOOD.now
    finally:
        theme.choose("light")

    log.runs.setCurrentItem(log.runs.topLevelItem(1))
    log.copy.click()
    assert "The run up to read" in QGuiApplication.clipboard().text()
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_: (str(studio.folder / "runs.txt"), ""))
    log.save.click()
    wait_until((studio.folder / "runs.txt").exists)
    saved = (studio.folder / "runs.txt").read_text(encoding="utf-8")
    assert saved.index("Run 1, started") < saved.index("Run 2, started") and "Show folder" not in saved


def test_background_work_of_all_tabs_is_listed_and_each_can_be_stopped(studio):
    studio.open(matching_job())
    worker, messages = studio.tab.engine_worker, []
    wait_until(lambda: worker.idle)
    running, waiting = worker.submit(WaitForStop(), messages.append), worker.submit(ClearCache(), messages.append)
    studio.window.tabs.new()
    wait_until(lambda: running.progress)
    dialog = studio.window.work.open()
    rows = {work.ticket: item for work, item in dialog.rows.items()}
    assert [rows[running].text(column) for column in range(3)] == ["Wait for stop", "job.dfjob", "Running"]
    assert dialog.list.itemWidget(rows[running], 3).value() == 40 and rows[waiting].text(2) == "Waiting"
    assert "waiting" in studio.window.work.text()
    for ticket in (waiting, running):
        dialog.list.itemWidget(rows[ticket], 5).click()
    wait_until(lambda: not dialog.rows)
    assert messages[1:] == [Ended(stopped=True)] * 2 and studio.window.work.text() == "Background work: none"


def test_variables_are_renamed_in_the_settings_and_removed_only_after_a_warning(studio, monkeypatch):
    nodes = [node("read", "text_input", path="${a}"), node("write", "text_output", "read", path="${b}/$${a}-${a}")]
    studio.open(nodes, variables={"a": "absent.csv", "b": "out", "spare": "1"})
    dialog = studio.tab.edit_variables()
    table = dialog.table
    assert [table.item(row, 2).text() for row in range(3)] == ["2 settings", "1 setting", "Not used"]
    assert [dialog.uses.item(row).text().partition(" ")[0] for row in range(2)] == ["read", "write"]
    asked = answer_next_box(Button.No)
    dialog.remove.click()
    assert "read – " in asked[0] and table.rowCount() == 3
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda *_, **__: (str(studio.folder / "people.csv"), ""))
    dialog.browse_for_file()
    table.item(0, 0).setText("b")
    table.item(1, 0).setText("a")
    table.setCurrentCell(2, 0)
    dialog.remove.click()
    dialog.accept()
    assert studio.job.variables == {"b": "people.csv", "a": "out"}
    assert [one.settings["path"] for one in studio.job.nodes] == ["${b}", "${a}/$${a}-${b}"]
    studio.document.undo_stack.undo()
    assert studio.job.node("read").settings["path"] == "${a}" and "spare" in studio.job.variables


def test_a_variable_can_be_typed_in_without_the_mouse(studio):
    dialog = studio.tab.edit_variables()
    wait_until(dialog.table.hasFocus)
    for key in (*"in", Qt.Key.Key_Tab, *"a.csv", Qt.Key.Key_Return, Qt.Key.Key_Return):
        QTest.keyClick(QApplication.focusWidget(), key)
        QApplication.processEvents()
    assert studio.job.variables == {"in": "a.csv"}


def test_schedule_gives_the_entry_of_the_saved_job(studio, monkeypatch):
    studio.open([node("read", "text_input", path="${input}")], variables={"input": "people.csv", "other": "x"})
    studio.change("read", separator=",")
    asked = answer_next_box(Button.Save)
    dialog = studio.window.menus.job.show_schedule()
    assert "Save the job now?" in asked[0] and not studio.document.modified
    dialog.every.setCurrentText("Weekly")
    dialog.weekday.setCurrentText("Friday")
    dialog.at.setTime(QTime(18, 5))
    dialog.system.setCurrentIndex(0)
    dialog.variables.item(0, 1).setText("tonight's.csv")
    wait_until(lambda: not dialog.checking.busy)
    assert "tonight's.csv does not exist" in dialog.error.text()
    dialog.copy.click()
    line = QGuiApplication.clipboard().text()
    assert line.startswith("5 18 * * 5 cd ") and "--log job.log" in line and "other" not in line

    dialog.system.setCurrentIndex(1)
    monkeypatch.setattr(QFileDialog, "getSaveFileName", lambda _, __, proposed, ___: (proposed, ""))
    dialog.save.click()
    wait_until((studio.folder / "DF Architect job.xml").exists)
    assert "<Friday />" in (studio.folder / "DF Architect job.xml").read_text(encoding="utf-16")
    assert '/XML "DF Architect job.xml"' in dialog.command.text()
    dialog.log.setText("people.csv")
    wait_until(lambda: not dialog.checking.busy)
    assert "other than a log" in dialog.error.text() and not dialog.copy.isEnabled()
    dialog.reject()


def test_keys_lead_to_each_panel_and_round_the_window(studio):
    studio.open(matching_job())
    panels = studio.tab.panels
    for index in reversed(range(panels.count())):
        studio.press(Qt.Key(Qt.Key.Key_1 + index), ALT)
        assert panels.currentIndex() == index and panels.isAncestorOf(QApplication.focusWidget())
    for area in (studio.window.node_palette, studio.viewer, panels):
        QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_F6, SHIFT)
        assert area.isAncestorOf(QApplication.focusWidget())
    QTest.keyClick(QApplication.focusWidget(), Qt.Key.Key_0, ALT)
    assert studio.viewer.hasFocus()


def test_real_keys_go_from_a_problem_to_its_form_and_run_up_to_a_node(desktop, bench):
    bench.file("people.csv", PEOPLE)
    bench.job(*matching_job(), node("broken", "text_output", "read", path="people.csv"))
    desktop.launch("job.dfjob")
    desktop.wait(lambda seen: not seen["busy"])
    desktop.key("F8", "Return")
    desktop.wait(lambda seen: seen["form"] and seen["form"]["settled"] and seen["selected"] == ["broken"])
    desktop.key("ctrl+a")
    desktop.type("copy.csv")
    desktop.key("Return")
    desktop.wait(lambda seen: seen["active"] == "MainWindow" and not seen["busy"])
    desktop.key("ctrl+F9")
    desktop.wait(lambda seen: "The run up to broken finished" in seen["log"])
    assert (bench.folder / "copy.csv").exists() and not (bench.folder / "out").exists()
    assert not desktop.look()["engine_loaded"]
    desktop.key("alt+6")
    desktop.wait(lambda seen: seen["active"] == "WorkDialog")


def test_a_disabled_node_says_why_it_cannot_be_reviewed_and_a_loose_wire_why_it_has_no_preview(studio):
    read, codes, groups, _ = matching_job()
    studio.open([read, codes, groups | {"disabled": True}, groups | {"id": "second"}, node("lost", "sort", "gone")])
    screen = studio.tab.review.open("groups")
    assert "It is disabled" in screen.message.text()
    studio.tab.review.shut_down()
    assert studio.tab.review.open().node == "second"
    studio.tab.review.shut_down()

    assert studio.preview("lost") is None and "the missing node 'gone'" in studio.panel.message.text()


def test_auto_preview_does_not_take_the_panel_from_the_list_that_led_to_a_node(studio):
    studio.open([node("read", "text_input", path="people.csv"), node("order", "sort", "read")])
    studio.window.menus.job.auto_preview.setChecked(True)
    studio.tab.problems.step(1)
    QTest.qWait(400)
    assert studio.canvas.selected_nodes() == ["order"] and studio.tab.panels.currentWidget() is studio.tab.problems
    studio.canvas.select(["read"])
    wait_until(lambda: studio.panel.shown and studio.panel.isVisible())
