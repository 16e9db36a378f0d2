from types import SimpleNamespace

from PySide6.QtCore import QItemSelectionModel, Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtTest import QTest

from tests.designer.studio import node, wait_until
from tests.formats.files import xlsx


def test_the_form_offers_a_workbooks_sheets(studio):
    studio.open([node("read", "excel_input", path=xlsx(SimpleNamespace(folder=studio.folder), [["a"]], South=[["b"]]))])
    dialog = studio.configure("read")
    wait_until(lambda: dialog.settled)
    sheet = dialog.form.editors["sheet",]
    assert [sheet.itemText(index) for index in range(sheet.count())] == ["", "Sheet", "South"]
    sheet.setCurrentIndex(2)
    dialog.accept()
    assert studio.job.node("read").settings["sheet"] == "South"


def test_a_table_is_pasted_typed_and_trimmed(studio):
    studio.open([node("typed", "table_input")])
    dialog = studio.configure("typed")
    grid = dialog.form.editors["rows",]
    actions = {action.text(): action for action in grid.actions()}
    QGuiApplication.clipboard().setText('code\tgone\tnote\n\tx\t"two\nlines"\n00417\ty\t${price}\n')
    actions["Paste"].trigger()
    grid.setCurrentCell(0, 1, QItemSelectionModel.SelectionFlag.ClearAndSelect)
    actions["Remove Columns"].trigger()
    grid.setCurrentCell(3, 0)
    QTest.keyClick(grid, "N")
    QTest.keyClick(grid.focusWidget(), Qt.Key.Key_Return)
    wait_until(lambda: grid.currentRow() == 4)
    dialog.accept()
    rows = [["code", "note"], [None, "two\nlines"], ["00417", "$${price}"], ["N", None]]
    assert studio.job.node("typed").settings == {"rows": rows}
