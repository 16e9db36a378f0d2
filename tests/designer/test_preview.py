from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from dfarchitect.designer import theme
from dfarchitect.engine.preview import HEAD_ROWS
from tests.designer.studio import CTRL, matching_job, wait_until

Role = Qt.ItemDataRole


def column(rows, name, role=Role.DisplayRole):
    return [rows.index(row, rows.names.index(name)).data(role) for row in range(rows.rowCount())]


def tints(rows):
    return [colour and colour.name() for colour in column(rows, "Name", Role.BackgroundRole)]


def test_new_columns_missing_values_bands_and_copying(studio):
    studio.open(matching_job())
    rows = studio.preview("codes")
    assert [rows.names[index] for index in rows.added] == ["Name_code"]
    assert [font is not None for font in column(rows, "City", Role.FontRole)] == [0, 1, 0, 0, 0]
    assert studio.status("codes")[:2] == ("done", "5 rows")
    view = studio.panel.view
    view.setFocus()
    view.selectColumn(1)
    QTest.keyClick(view, Qt.Key.Key_C, CTRL)
    assert QApplication.clipboard().text() == "Dover\n\nDover\nSalem\nReno"

    one, other = map(str, theme.BANDS)
    assert tints(studio.preview("groups")) == [one, one, other, other, None]
    studio.panel.grouped.click()
    studio.settle()
    assert tints(view.rows) == [one, other, one, None, other]
    assert studio.preview("write").names == ["Name", "City", "Name_code", "cluster_id", "cluster_size"]
    assert not (studio.folder / "out").exists()
    assert not list(studio.tab.engine_worker.folder.glob("*.arrow"))


def test_heads_samples_and_rejects_are_labelled(studio):
    lines = [f"Oren Vask,Town {number}" for number in range(3 * HEAD_ROWS)]
    (studio.folder / "people.csv").write_text("\n".join(["Name,City", *lines[:9], "a,b,c", *lines[9:]]))
    studio.open(matching_job())
    panel = studio.panel
    studio.preview("read")
    assert panel.extent.text().startswith("The first") and studio.status("read").state == "partial"
    assert panel.warning.isVisible() and "Line 11 was rejected" in panel.warning.text()
    panel.load_all.click()
    studio.settle()
    assert panel.extent.text().startswith("3,000 rows") and not panel.load_all.isVisible()
    QTest.keyClick(panel.port, Qt.Key.Key_Down)
    studio.settle()
    assert column(panel.view.rows, "text") == ["a,b,c"]

    labels = []
    studio.tab.previewer.arrived.connect(lambda _: labels.append(panel.extent.text().split()[0]))
    assert studio.preview("groups").value(0, 1) == "3000"
    assert labels == ["Sample", "3,000"]


def test_outdated_rows_are_never_shown(studio):
    studio.open(matching_job())
    studio.preview("groups")
    studio.change("write", path="elsewhere.csv")
    assert studio.panel.view.rows is not None
    studio.change("codes", fields=[{"column": "Name", "definition": "name", "sensitivity": 50}])
    assert studio.panel.view.rows is None
    assert [studio.status(name).state for name in ("read", "codes", "groups")] == ["done", "ready", "ready"]

    studio.tab.previews.show()
    studio.change("groups", conditions=[["Nowhere"]])
    wait_until(lambda: studio.tab.engine_worker.idle)
    assert studio.panel.view.rows is None
    assert studio.preview("groups") is None
    assert "There is no column 'Nowhere'" in studio.panel.message.text()

    studio.preview("read")
    (studio.folder / "people.csv").write_text("Name,City\nOren Vask,Dover\n")
    studio.tab.checker.check()
    studio.settle()
    assert studio.panel.view.rows is None

    studio.window.menus.job.auto_preview.trigger()
    assert wait_until(lambda: studio.panel.view.rows).rowCount() == 1
    studio.canvas.select(["codes"])
    wait_until(lambda: studio.panel.view.rows and "Name_code" in studio.panel.view.rows.names)
