from pathlib import Path

import psutil
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLineEdit, QTabBar

from dfarchitect.designer.job_tab import JobTab
from dfarchitect.designer.plain_text import Button
from dfarchitect.designer.tab_names import told_apart
from dfarchitect.job import file
from dfarchitect.job.model import Job
from tests.designer.studio import answer_next_box, matching_job, node, wait_until


def names(tabs):
    return [tabs.tabText(index) for index in range(tabs.count())]


def test_jobs_of_one_name_show_as_much_of_their_folders_as_differs():
    paths = [Path(text) for text in ("/a/x/j.dfjob", "/b/x/j.dfjob", "/b/y/j.dfjob", "/b/y/k.dfjob")]
    expected = [f"j.dfjob ({Path('a/x')})", f"j.dfjob ({Path('b/x')})", "j.dfjob (y)", "k.dfjob"]
    assert [told_apart(path, paths) for path in paths] == expected


def test_tabs_are_told_apart_and_close_without_a_trace(studio):
    tabs, menu = studio.window.tabs, studio.window.menus.file
    studio.open(matching_job())
    first, twin = studio.tab, studio.folder / "R&D" / "job.dfjob"
    file.save(Job(), twin)
    second = tabs.open(twin)
    assert tabs.open(twin.parent / ".." / "job.dfjob") is first
    third, fourth = tabs.new(), tabs.new()
    assert names(tabs) == [f"job.dfjob ({studio.folder.name})", "job.dfjob (R&&D)", "Untitled", "Untitled 2"]
    told = answer_next_box(Button.Ok)
    assert not fourth.files.save_to(first.document.path) and "open in another tab" in told[0]
    assert file.load(first.document.path).nodes

    pids = [worker.pid for tab in (first, third, fourth) for worker in (tab.engine_worker, tab.planning_worker)]
    folder = first.engine_worker.folder
    menu.next_job.trigger()
    assert studio.tab is first
    first.run()
    assert [tabs.tabIcon(index).isNull() for index in range(4)] == [False, True, True, True]
    asked = answer_next_box(Button.No)
    tabs.close_others(second)
    assert "still running" in asked[0] and tabs.count() == 4
    QTest.mouseClick(tabs.tabBar(), Qt.MouseButton.MiddleButton, pos=tabs.tabBar().tabRect(3).center())
    tabs.tabBar().tabButton(2, QTabBar.ButtonPosition.RightSide).click()
    assert tabs.all == [first, second]
    answer_next_box(Button.Yes)
    tabs.close_others(second)
    wait_until(lambda: sum(isinstance(widget, JobTab) for widget in QApplication.allWidgets()) == 1)
    assert names(tabs) == ["job.dfjob"] and not any(map(psutil.pid_exists, pids)) and not folder.exists()

    menu.reopen.trigger()
    assert studio.document.path == studio.folder / "job.dfjob"
    menu.describe.trigger()
    question = QApplication.activeModalWidget()
    QTest.keyClicks(question.findChild(QLineEdit), "Monthly")
    question.accept()
    assert studio.job.title == "Monthly" and "Monthly" in tabs.tabToolTip(tabs.currentIndex())
    studio.document.undo_stack.undo()
    menu.close_all.trigger()
    assert studio.window.welcome.isVisible()


def test_saving_an_embedded_job_outdates_its_parent(studio):
    inner = [
        node("rows", "job_input"),
        node("number", "sequence", "rows", name="n"),
        node("out", "job_output", "number"),
    ]
    file.save(Job.model_validate({"nodes": inner}), studio.folder / "inner.dfjob")
    studio.open([matching_job()[0], node("inner", "embedded_job", "read", path="inner.dfjob")])
    parent = studio.tab
    assert "n" in studio.preview("inner").names and parent.previewer.current
    studio.window.tabs.open(studio.folder / "inner.dfjob")
    studio.change("number", name="position")
    studio.tab.files.save()
    wait_until(lambda: not parent.previewer.current)
    studio.window.tabs.setCurrentWidget(parent)
    assert "position" in studio.preview("inner").names


def test_a_job_changed_on_disk_is_followed_and_never_overwritten_unasked(studio):
    def change_on_disk(title):
        file.save(file.load(path).model_copy(update={"title": title}), path)

    def come_back():
        studio.window.statusBar().clearMessage()
        studio.window.tabs.come_forward()
        return studio.window.statusBar().currentMessage()

    studio.open(matching_job())
    path, files, history = studio.document.path, studio.tab.files, studio.document.undo_stack
    assert come_back() == ""
    change_on_disk("one")
    assert come_back().startswith("Reloaded") and studio.job.title == "one" and not studio.document.modified
    history.undo()
    assert studio.job.title == "" and studio.document.modified

    change_on_disk("two")
    assert "Save will ask" in come_back() and come_back() == "" and studio.job.title == ""
    answer_next_box("Cancel")
    assert not files.save() and file.load(path).title == "two"
    answer_next_box("Reload")
    assert not files.save() and studio.job.title == "two"
    history.undo()
    change_on_disk("three")
    answer_next_box("Overwrite")
    assert files.save() and file.load(path) == studio.job and files.save()

    for spoil, news, answer in (
        (lambda: path.write_text("{"), "cannot be reloaded", "Overwrite"),
        (path.unlink, "deleted", "Save"),
    ):
        spoil()
        assert news in come_back() and studio.document.modified and studio.job.nodes
        answer_next_box(answer)
        assert files.save() and file.load(path) == studio.job


def test_either_worker_is_reported_and_replaced_when_killed_idle_or_busy(studio):
    studio.open(matching_job())
    tab, bar = studio.tab, studio.window.statusBar()

    def kill(worker):
        bar.clearMessage()
        psutil.Process(pid := worker.pid).kill()
        wait_until(lambda: "ended unexpectedly, perhaps for lack of memory" in bar.currentMessage())
        wait_until(lambda: worker.pid not in (0, pid) and worker.idle)

    for worker in (tab.planning_worker, tab.engine_worker):
        wait_until(lambda worker=worker: worker.idle)
        kill(worker)

    studio.change("codes", fields=[{"column": "Absent", "definition": "name"}])
    assert not tab.checker.idle
    kill(tab.planning_worker)
    assert not tab.checker.unchecked and tab.checker.outlines["codes"].problems
    studio.document.undo_stack.undo()
    studio.settle()

    tab.run()
    kill(tab.engine_worker)
    assert not tab.busy and "ended unexpectedly" in tab.run_log.toPlainText()
    tab.run()
    studio.settle()
    assert (studio.folder / "out" / "groups.csv").exists()


def test_closing_asks_before_it_ends_an_export(studio):
    studio.open([node("read", "text_input", path="people.csv")])
    studio.preview("read")
    tab, target = studio.tab, studio.folder / "rows.csv"
    studio.panel.table.commands.export_to(target)
    asked = answer_next_box(Button.No)
    assert not studio.window.tabs.close_job(tab) and "exported" in asked[0]
    studio.settle()
    assert target.exists()
