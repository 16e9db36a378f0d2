import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QDialogButtonBox, QFileDialog, QLineEdit

from dfarchitect.browsing.view import Missing, View
from dfarchitect.designer import theme
from dfarchitect.designer.preview import table_commands
from dfarchitect.designer.preview.cells import changed_parts
from dfarchitect.designer.preview.filter_dialog import FilterDialog
from dfarchitect.engine.exporting import export
from dfarchitect.errors import UserError
from dfarchitect.job import edits
from dfarchitect.job.plan import make_plan
from tests.designer.studio import CTRL, LEFT, matching_job, node, wait_until

Key = Qt.Key


def cells(view, name):
    return view.rows.table[name].to_pylist()


def click_header(view, name, point=None):
    header, index = view.header, view.rows.names.index(name)
    QTest.mouseClick(header.viewport(), LEFT, pos=point or QPoint(header.sectionViewportPosition(index) + 8, 8))


def chips(table):
    return [chip.text().removesuffix("  ×") for chip in table.chips.chips]


def focus(studio, widget):
    studio.window.activateWindow()
    widget.setFocus()
    wait_until(widget.hasFocus)


def test_sorting_filtering_and_exporting_cover_all_rows(studio):
    lines = [f"{n},{'Dover' if n % 4 else 'Reno'},{'' if n % 10 else 'x'}" for n in range(1, 3001)]
    (studio.folder / "people.csv").write_text("\n".join(["Number,City,Note", *lines]))
    studio.open([node("read", "text_input", path="people.csv"), node("all", "select", "read", remove=["Note"])])
    panel, table, view = studio.panel, studio.panel.table, studio.panel.view
    studio.preview("read")
    wait_until(lambda: len(table.browser.summaries) == 3)
    assert view.header.description(2)[1:3] == ["In the first 1,000 rows only:", "Missing: 900 (90%)"]
    table.commands.export_to(studio.folder / "all.csv")
    studio.settle()
    assert len((studio.folder / "all.csv").read_text().splitlines()) == 3001

    assert studio.preview("read").rowCount() < 3000
    for _ in range(2):
        click_header(view, "Number")
        studio.settle()
    assert cells(view, "Number")[:2] == ["3000", "2999"]
    chart = wait_until(lambda: view.header.chart(1))
    click_header(view, "City", chart.places[1][1].center().toPoint())
    studio.settle()
    assert chips(table) == ["↓ Number", "City: Reno"] and panel.extent.text().startswith("750 of 3,000 rows")

    focus(studio, view)
    QTest.keyClick(view, Key.Key_F, CTRL)
    assert table.search.hasFocus()
    QTest.keyClicks(table.search, "299")
    QTest.keyClick(table.search, Key.Key_Return)
    studio.settle()
    assert cells(view, "Number") == ["2996", "2992"] and view.cells.hits("2996") == [(0, 3)]
    assert cells(view, "Number") == studio.preview("read").table["Number"].to_pylist(), "F5 keeps the view."
    table.commands.export_to(studio.folder / "some.csv")
    studio.settle()
    assert (studio.folder / "some.csv").read_text() == "Number,City,Note\n2996,Reno,\n2992,Reno,\n"

    table.chips.chips[-1].trigger()
    studio.settle()
    assert table.search.text() == ""
    focus(studio, view)
    view.setCurrentIndex(view.rows.index(0, 0))
    QTest.keyClick(view, Key.Key_Down, Qt.KeyboardModifier.AltModifier)
    dialog = table.findChild(FilterDialog)
    wait_until(dialog.high.isVisible)
    assert dialog.note.text() == "The commonest 300 of 750 values, in the rows that the other filters leave."
    ok = dialog.buttons.button(QDialogButtonBox.StandardButton.Ok)
    dialog.high.setText("twelve")
    ok.click()
    assert "‘twelve’ is no number" in dialog.error.text()
    dialog.high.setText("12")
    ok.click()
    studio.settle()
    assert cells(view, "Number") == ["12", "8", "4"]

    table.commands.add_node.trigger()
    studio.settle()
    assert studio.preview("read_filter").table["Number"].to_pylist() == ["4", "8", "12"] and not chips(table)
    table.commands.charts.trigger()
    assert view.header.height() < 35 and view.header.chart(0) is None
    assert not list(studio.tab.engine_worker.folder.glob("*.arrow"))


def test_bands_drilled_rows_and_the_clipboard(studio, monkeypatch):
    (studio.folder / "people.csv").write_text(
        "Name,City\nOren Vask,=SUM(A1)\nAda Quillon,\nOren Vask,-8\nIlse Brandt,\n"
    )
    studio.open([*matching_job(), node("count", "frequency_distribution", "read", columns=["Name"])])
    table, view = studio.panel.table, studio.panel.view
    studio.preview("read")
    focus(studio, view)
    view.selectColumn(1)
    QTest.keyClick(view, Key.Key_C, CTRL | Qt.KeyboardModifier.ShiftModifier)
    assert QApplication.clipboard().text() == "City\n'=SUM(A1)\n\n-8\n"
    view.copies[-1].trigger()
    assert QApplication.clipboard().text().startswith("=SUM")

    table.commands.export.trigger()
    dialog = table.findChild(QFileDialog)
    assert dialog.findChild(QLineEdit, "fileNameEdit").text() == "read_rows"
    dialog.findChild(QLineEdit, "fileNameEdit").setText("chosen")
    dialog.accept()
    studio.settle()
    assert "Oren Vask,'=SUM(A1)" in (studio.folder / "chosen.csv").read_text()
    refusals = []
    monkeypatch.setattr(table_commands, "ask", lambda _, text: refusals.append(text))
    table.commands.export_to(studio.folder / "people.csv")
    assert "an input is never overwritten" in wait_until(lambda: refusals)[0]

    rows = studio.preview("groups")
    view.setCurrentIndex(rows.index(0, rows.names.index("City")))
    table.commands.hide_value.trigger()
    studio.settle()
    assert [view.rows.background(row, 0) for row in range(3)] == [theme.BANDS[0], None, None]

    studio.preview("count")
    studio.panel.look.setCurrentIndex(1)
    table.browser.change(View().sorted_next("count"))
    studio.settle()
    assert len(studio.open_cell(view, 2, "count")) == 2
    page = studio.panel.drill_page
    click_header(page.view, "City")
    page.table.browser.change(page.table.browser.view.with_filter(Missing("City", negated=True)))
    studio.settle()
    assert cells(page.view, "City") == ["-8", "=SUM(A1)"] and page.extent.text() == "2 of 2 rows"
    studio.go_back()
    assert chips(table) == ["↑ count"]


def test_changes_and_the_input_beside_the_output(studio):
    lines = [f"{n},{'ADA VASK' if n % 50 == 0 else 'Ada Vask'}" for n in range(200)]
    (studio.folder / "people.csv").write_text("\n".join(["Number,Name", *lines]))
    read = node("read", "text_input", path="people.csv")
    tidy = node("tidy", "standardize", "read", fields=[{"column": "Name", "definition": "name"}])
    both = node("both", "union", ["tidy", "even"])
    pairs = node("pairs", "join", keys=[{"left": "Number", "right": "Number"}])
    pairs["inputs"] = {"left": "both", "right": "read"}
    even = node("even", "filter", "read", condition="[Number] % 2 = 0")
    studio.open([read, tidy, even, both, pairs, node("names", "aggregate", "read", group_by=["Name"])])
    table, view = studio.panel.table, studio.panel.view
    rows = studio.preview("tidy")
    assert (rows.is_changed(0, 2), rows.before(0, 2), rows.is_changed(1, 2)) == (True, "ADA VASK", False)
    assert "Changed from Name in 4 rows" in rows.describe(2) and table.only_changed.text() == "Changed rows (4)"
    assert changed_parts("Ada Vask", "Ada VASK") == [(4, 8)] and changed_parts("Ada Vask", "Ada Vusk") == [(5, 6)]
    table.only_changed.click()
    table.with_input.click()
    studio.settle()
    pane = table.input_pane
    assert cells(view, "Number") == cells(pane.view, "Number") == ["0", "50", "100", "150"]
    studio.window.grab()

    studio.preview("even")
    assert (view.rows.rowCount(), pane.view.rows.rowCount(), pane.view.rows.is_dropped(1)) == (100, 200, True)
    view.verticalScrollBar().setValue(30)
    assert pane.view.verticalScrollBar().value() == 60
    pane.view.setCurrentIndex(pane.view.rows.index(62, 0))
    assert [index.row() for index in view.selectionModel().selectedRows()] == [31]
    pane.only_dropped.click()
    studio.settle()
    assert cells(pane.view, "Number")[:2] == ["1", "3"] and pane.only_dropped.text() == "Did not come out (100)"

    table.with_input.click()
    studio.preview("pairs")
    table.with_input.click()
    studio.settle()
    QTest.keyClick(pane.choice, Key.Key_Down)
    studio.settle()
    assert (pane.choice.currentText(), pane.extent.text()) == ("right: read", "200 rows")
    pane.view.setCurrentIndex(pane.view.rows.index(4, 0))
    assert sorted(index.row() for index in view.selectionModel().selectedRows()) == [4, 202]
    view.setCurrentIndex(view.rows.index(203, 0))
    assert [index.row() for index in pane.view.selectionModel().selectedRows()] == [6]
    view.verticalScrollBar().setValue(0)
    pane.view.verticalScrollBar().setValue(50)
    assert view.verticalScrollBar().value() == 0  # They are in different orders.

    studio.preview("names")
    assert pane.extent.text() == "200 rows  ·  not linked" and not pane.only_dropped.isVisible()


def test_a_filter_asks_nothing_of_rows_that_a_new_preview_deletes(studio):
    studio.open(matching_job()[:1])
    studio.preview("read")
    dialog, worker = studio.panel.table.choose_filters("City"), studio.tab.engine_worker
    old, sent = studio.panel.shown, []
    worker.wrap = lambda request: sent.append(request) or request
    studio.panel.preview("read")
    wait_until(dialog.values.topLevelItemCount)
    assert not old.kept.folder.exists() and all(getattr(request, "rows", None) is not old for request in sent)
    dialog.reject()


def test_empty_results_vanished_columns_and_disabled_nodes(studio):
    studio.open([*matching_job(), node("some", "select", "read", fields=[{"column": "Name"}, {"column": "City"}])])
    table, view = studio.panel.table, studio.panel.view
    said = []
    studio.tab.said.connect(said.append)
    studio.preview("groups")
    table.with_input.click()
    table.browser.change(View(search="nobody").sorted_next("Name"))
    studio.settle()
    wait_until(lambda: len(table.browser.summaries) == 5)
    assert studio.panel.extent.text().startswith("0 of 5 rows") and table.input_pane.view.rows.rowCount() == 0
    studio.window.grab()

    studio.preview("some")
    table.browser.change(View().sorted_next("Name").with_filter(Missing("City")))
    studio.change("some", fields=[{"column": "Name"}])
    assert studio.preview("some").table["Name"].to_pylist()[:2] == ["Ada Quillon"] * 2
    assert chips(table) == ["↑ Name"] and any("no longer there" in text for text in said)

    studio.document.edit("Disable", edits.set_disabled(studio.job, ["some"], True))
    assert studio.preview("some").names == ["Name", "City"] and not view.rows.changes
    studio.document.edit("Disable", edits.set_disabled(studio.job, ["read"], True))
    with pytest.raises(UserError, match="never overwritten"):
        export(make_plan(studio.job, studio.document.path), None, None, studio.folder / "people.csv")
