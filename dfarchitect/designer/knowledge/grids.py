"""The editor's table views: copy and paste as a spreadsheet does, and lists to pick a cell's text from."""

import csv
import io
from collections.abc import Callable, Mapping

from PySide6.QtCore import QAbstractItemModel, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import (
    QApplication,
    QComboBox,
    QHeaderView,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
    QWidget,
)

from dfarchitect.designer import theme
from dfarchitect.designer.knowledge.models import Index, SheetModel, TextModel

Choices = Mapping[str, str]
"""Each text, with what it means."""


class Grid(QTableView):
    def __init__(self, model: TextModel, name: str) -> None:
        super().__init__()
        self._model = model
        self.setModel(model)
        self.setAccessibleName(name)
        self.setWordWrap(False)
        self.setStyleSheet(f"QTableView {{ border: 1px solid {theme.LINE}; gridline-color: {theme.CANVAS}; }}")
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(0)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        header = self.horizontalHeader()
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        header.setHighlightSections(False)
        header.setStretchLastSection(True)
        self.setTabKeyNavigation(isinstance(model, SheetModel))

    def fit_columns(self) -> None:
        """Shows every cell whole, scrolling sideways if need be."""
        self.horizontalHeader().setStretchLastSection(False)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)

    def selected_rows(self) -> list[int]:
        selection = self.selectionModel().selection()
        parts = (selection.at(at) for at in range(selection.count()))
        return sorted({row for part in parts for row in range(part.top(), part.bottom() + 1)})

    def keyPressEvent(self, event: QKeyEvent) -> None:
        model, current = self._model, self.currentIndex()
        if event.matches(QKeySequence.StandardKey.Copy):
            self._copy()
        elif not isinstance(model, SheetModel) or not current.isValid():
            super().keyPressEvent(event)
        elif event.matches(QKeySequence.StandardKey.Paste):
            lines = io.StringIO(QApplication.clipboard().text(), newline="")
            model.fill(current.row(), current.column(), list(csv.reader(lines, "excel-tab")))
        elif event.matches(QKeySequence.StandardKey.Delete):
            model.setData(current, "")
        else:
            super().keyPressEvent(event)

    def _copy(self) -> None:
        selection = self.selectionModel().selection()
        parts = [selection.at(at) for at in range(selection.count())]
        columns = sorted({column for part in parts for column in range(part.left(), part.right() + 1)})
        text = io.StringIO()
        rows = ([self._model.text(row, column) for column in columns] for row in self.selected_rows())
        csv.writer(text, "excel-tab", lineterminator="\n").writerows(rows)
        QApplication.clipboard().setText(text.getvalue().removesuffix("\n"))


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


def offer(box: QComboBox, choices: Choices) -> None:
    """Gives a list these values and labels, keeping its choice if it can, and signalling nothing."""
    if [(box.itemData(at), box.itemText(at)) for at in range(box.count())] == list(choices.items()):
        return
    chosen = box.currentData()
    box.blockSignals(True)
    box.clear()
    for value, text in choices.items():
        box.addItem(text, value)
    box.setCurrentIndex(max(box.findData(chosen), 0))
    box.blockSignals(False)
