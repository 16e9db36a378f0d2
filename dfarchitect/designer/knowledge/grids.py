"""Edits a file of the user's as a spreadsheet does, with lists to pick a cell's text from."""

from collections.abc import Callable

from PySide6.QtCore import QAbstractItemModel, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import (
    QApplication,
    QComboBox,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QWidget,
)

from dfarchitect.designer.controls import Choices
from dfarchitect.designer.grids.model import Index
from dfarchitect.designer.grids.pasting import pasted_rows
from dfarchitect.designer.grids.view import Grid
from dfarchitect.designer.knowledge.models import SheetModel


class SheetGrid(Grid):
    def __init__(self, model: SheetModel, name: str) -> None:
        super().__init__(model, name)
        self._sheet = model

    def keyPressEvent(self, event: QKeyEvent) -> None:
        current = self.currentIndex()
        if current.isValid() and event.matches(QKeySequence.StandardKey.Paste):
            self._sheet.fill(current.row(), current.column(), pasted_rows(QApplication.clipboard().text()))
        elif current.isValid() and event.matches(QKeySequence.StandardKey.Delete):
            self._sheet.setData(current, "")
        else:
            super().keyPressEvent(event)


class ChoiceDelegate(QStyledItemDelegate):
    """Edits a cell in a list that can also be typed in."""

    def __init__(self, parent: QWidget, choices: Callable[[], Choices]) -> None:
        super().__init__(parent)
        self._choices = choices

    def createEditor(self, parent: QWidget | None, option: QStyleOptionViewItem, index: Index) -> QWidget:
        box = QComboBox(parent)
        box.setEditable(True)
        box.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        box.setCompleter(None)  # type: ignore[arg-type]  # It would turn the class a into A.
        for text, meaning in self._choices().items():
            box.addItem(f"{text}  –  {meaning}" if meaning else text, text)
        box.view().setMinimumWidth(box.view().sizeHintForColumn(0) + 24)
        box.setMaxVisibleItems(20)
        box.activated.connect(self._take_choice)
        return box

    def setEditorData(self, editor: QWidget, index: Index) -> None:
        assert isinstance(editor, QComboBox)
        text = index.data(Qt.ItemDataRole.EditRole)
        editor.setCurrentIndex(editor.findData(text))
        editor.setEditText(text)
        if line := editor.lineEdit():
            line.selectAll()

    def setModelData(self, editor: QWidget, model: QAbstractItemModel, index: Index) -> None:
        assert isinstance(editor, QComboBox)
        chosen = editor.findText(editor.currentText())
        model.setData(index, editor.itemData(chosen) if chosen >= 0 else editor.currentText())

    def _take_choice(self) -> None:
        if isinstance(box := self.sender(), QComboBox):
            self.commitData.emit(box)
