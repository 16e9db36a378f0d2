import sqlite3
from contextlib import closing

import pytest
from PySide6.QtWidgets import QFileDialog

from dfarchitect.connections import kinds, store
from dfarchitect.designer.connections.browser import TableBrowser
from dfarchitect.designer.connections.form_buttons import DatabaseButtons
from dfarchitect.designer.plain_text import Button
from dfarchitect.job import edits, file
from tests.designer.studio import answer_next_box, node, wait_until

JOB = [
    node("read", "database_input", connection="shop", table="people"),
    node("count", "frequency_distribution", "read", columns=["name"]),
    node("write", "database_output", "count", connection="shop", table="counts"),
]


@pytest.fixture
def shop(tmp_path):
    path = tmp_path / "shop.db"
    with closing(sqlite3.connect(path)) as database:
        database.executescript(
            """CREATE TABLE people (id INTEGER, name TEXT); INSERT INTO people VALUES (1, 'Oren');
               CREATE TABLE "<b>odd ${one}" (price DECIMAL(5,2))"""
        )
    store.save("shop", kinds.Database(kind="sqlite", database=str(path)))
    return path


def auto_preview(studio, node_id):
    studio.window.menus.job.auto_preview.setChecked(True)
    studio.canvas.select([node_id])
    wait_until(lambda: studio.tab.previewer.current and not studio.tab.previewer.busy)
    studio.window.menus.job.auto_preview.setChecked(False)
    return studio.panel.shown


def offered(studio, node_id):
    return studio.tab.checker.outlines[node_id].columns.get("in")


def test_a_job_from_elsewhere_is_asked_about_once_and_never_by_auto_preview(studio, shop):
    studio.open(JOB)
    assert not auto_preview(studio, "count") and "has not used the connection 'shop'" in studio.panel.message.text()
    asked = answer_next_box(Button.No)
    studio.tab.run()
    assert "'shop'" in asked[0] and not studio.tab.runner.busy and offered(studio, "count") is None

    answer_next_box(Button.Yes)
    studio.tab.previews.show()
    studio.settle()
    assert studio.panel.shown.total_rows == 1
    assert wait_until(lambda: offered(studio, "count")) == ["id", "name"]
    studio.change("write", table="tallies")
    studio.tab.files.save()
    studio.load(studio.document.path)
    studio.settle()
    assert auto_preview(studio, "read")
    studio.tab.run()
    studio.settle()
    assert studio.tab.runner.report.nodes[-1].details["inserted"] == 1

    studio.open(JOB[:2])  # Another job under the same name.
    assert not auto_preview(studio, "read")


def test_the_browser_fills_in_the_table_and_later_forms_get_its_columns(studio, shop):
    studio.open([node("read", "database_input"), node("count", "frequency_distribution", "read")])
    dialog = studio.configure("read")
    choice = dialog.form.editors["connection",]
    choice.setCurrentIndex(choice.findText("shop"))
    dialog.findChild(DatabaseButtons).browse.click()
    browser = dialog.findChild(TableBrowser)
    browser.search.setText("ODD")
    wait_until(lambda: browser.columns.topLevelItemCount())
    assert browser.columns.topLevelItem(0).text(1) == "DECIMAL(5,2)"
    browser.accept()
    dialog.accept()
    assert studio.job.node("read").settings == {"connection": "shop", "table": "<b>odd $${one}"}
    assert wait_until(lambda: offered(studio, "count")) == ["price"]


def test_a_connection_is_tested_saved_and_removed(studio, shop):
    dialog = studio.tab.connections.open()

    def press(button):
        button.click()
        wait_until(lambda: not dialog.errand.busy)
        return dialog.status.text() + dialog.error.text()

    dialog.new.click()
    dialog.fields.name.setText("Shop")
    dialog.fields.kind.setCurrentText("SQLite")
    dialog.fields.database.setText(f"{shop}x")
    assert "already" in press(dialog.save)
    dialog.fields.name.setText("archive")
    assert "no SQLite file" in press(dialog.test)
    dialog.fields.database.setText(str(shop))
    assert press(dialog.test) == "Connected. Tables and views: 2."
    assert press(dialog.save) == "Saved." and store.names() == ["archive", "shop"]
    answer_next_box(Button.Yes)
    press(dialog.remove)
    assert store.names() == ["shop"]
    dialog.reject()


def test_an_error_about_one_table_goes_when_another_is_selected(studio, shop):
    with closing(sqlite3.connect(shop)) as database:
        database.execute("CREATE VIEW broken AS SELECT * FROM gone")
    studio.open([node("read", "database_input", path="shop.db")])
    dialog = studio.configure("read")
    dialog.findChild(DatabaseButtons).browse.click()
    browser = dialog.findChild(TableBrowser)
    browser.search.setText("broken")
    wait_until(lambda: "Cannot read 'broken'" in browser.status.text())
    browser.search.setText("people")
    wait_until(lambda: browser.columns.topLevelItemCount())
    assert browser.status.text() == "Tables and views: 3"
    browser.accept()
    dialog.accept()


def test_a_sqlite_connection_has_its_file_picked(studio, shop, monkeypatch):
    monkeypatch.setattr(QFileDialog, "getOpenFileName", lambda *_: (str(shop), ""))
    fields = studio.tab.connections.open().fields
    fields.database.clear()
    assert fields.browse.isVisible()
    fields.browse.click()
    assert fields.database.text() == str(shop)
    fields.choose_kind("postgresql")
    assert not fields.browse.isVisible()
    fields.choose_kind("sqlite")


def test_a_job_reloaded_from_disk_is_asked_about_anew(studio, shop):
    def preview_unasked():
        studio.tab.previews.show(may_ask=False)
        studio.settle()
        return studio.panel.shown

    studio.open(JOB)
    studio.canvas.select(["read"])
    answer_next_box(Button.Yes)
    studio.tab.previews.show()
    studio.settle()
    file.save(edits.move_nodes(studio.job, {"read": (0, 300)}), studio.document.path)
    studio.window.tabs.come_forward()
    assert studio.job.layout["read"] == (0, 300) and preview_unasked()

    theirs = edits.set_settings(studio.job, "count", {"columns": ["id"]})
    file.save(theirs, studio.document.path)
    studio.window.tabs.come_forward()
    assert studio.job.nodes == theirs.nodes
    assert not preview_unasked() and "has not used the connection 'shop'" in studio.panel.message.text()
