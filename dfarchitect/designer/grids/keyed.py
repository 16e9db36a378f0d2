"""A table whose page decides what its keys do."""

from collections.abc import Callable

from PySide6.QtCore import QItemSelection, QItemSelectionModel, Qt, Signal
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence, QPaintEvent
from PySide6.QtWidgets import QApplication, QPushButton

from dfarchitect.designer.controls import button
from dfarchitect.designer.grids.model import TextModel
from dfarchitect.designer.grids.pasting import pasted_rows
from dfarchitect.designer.grids.view import Grid
from dfarchitect.designer.painting import explain_if_empty


class KeyedGrid(Grid):
    pasted = Signal(list)
    """Rows of cells, as a spreadsheet copies them."""
    deleted = Signal()

    def __init__(self, model: TextModel, name: str, widths: tuple[int, ...]) -> None:
        super().__init__(model, name)
        self.when_empty = ""
        self.setSelectionBehavior(Grid.SelectionBehavior.SelectRows)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        for column, width in enumerate(widths):
            self.setColumnWidth(column, width)

    def add_command(self, text: str, key: str, perform: Callable[[], object], hint: str) -> QPushButton:
        """Gives a button for it. The key and the context menu press that button."""
        made = button(f"{text}  ({key})", perform, hint)
        made.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.share_command(text, key, made)
        return made

    def share_command(self, text: str, key: str, pressed: QPushButton) -> None:
        action = QAction(text, self)
        action.setShortcut(QKeySequence(key))
        action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        action.setAutoRepeat(False)  # A key held down must not decide on rows that nobody saw.
        action.triggered.connect(pressed.click)
        self.addAction(action)

    def go_to(self, row: int, column: int = 0) -> None:
        """Past the end is the last row."""
        model = self.model()
        if (index := model.index(max(0, min(row, model.rowCount() - 1)), column)).isValid():
            flags = QItemSelectionModel.SelectionFlag
            self.selectionModel().setCurrentIndex(index, flags.NoUpdate)
            self.selectionModel().select(QItemSelection(index, index), flags.ClearAndSelect | flags.Rows)
            self.scrollTo(index)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Paste):
            self.pasted.emit(pasted_rows(QApplication.clipboard().text()))
        elif event.matches(QKeySequence.StandardKey.Delete):
            self.deleted.emit()
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        explain_if_empty(self, self.when_empty)
