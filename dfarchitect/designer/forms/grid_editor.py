"""An editor for a small table of text, worked like a sheet: type, paste, copy and delete."""

import csv
import io
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QGuiApplication, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QAbstractItemDelegate, QTableWidget, QTableWidgetItem, QWidget

from dfarchitect.designer.forms.editors import Report, as_text, literal
from dfarchitect.designer.grids.pasting import pasted_rows
from dfarchitect.node.spec import SettingSpec

_FEWEST_ROWS, _FEWEST_COLUMNS = 15, 5
_HEIGHT = 280
_NARROWEST, _WIDEST = 80, 240


def is_grid(spec: SettingSpec, value: Any) -> bool:
    """Whether the setting is rows of optional text, and its value has that shape."""
    cell = spec.item and spec.item.item
    rows = value if isinstance(value, list) else []
    return bool(cell and cell.kind == "text" and cell.nullable) and all(isinstance(row, list) for row in rows)


class GridEditor(QTableWidget):
    """Its first row holds the names. There is always an empty row and an empty column to type into."""

    def __init__(self, value: Any, report: Report) -> None:
        super().__init__()
        self._report = report
        self.setMinimumHeight(_HEIGHT)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self._put([list(map(as_text, row)) for row in value] if isinstance(value, list) else [], 0, 0)
        self._make_room()
        self.setWordWrap(False)
        for column in range(self.columnCount()):
            self.setColumnWidth(column, min(max(self.sizeHintForColumn(column), _NARROWEST), _WIDEST))
        self.setCurrentCell(0, 0)
        self._offer("Copy", self._copy, QKeySequence.StandardKey.Copy)
        self._offer("Paste", self._paste, QKeySequence.StandardKey.Paste)
        self._offer("Clear", self._clear, QKeySequence.StandardKey.Delete)
        self._offer("Insert Row", lambda: self.insertRow(self.currentRow()))
        self._offer("Insert Column", lambda: self.insertColumn(self.currentColumn()))
        self._offer("Remove Rows", self._remove_rows)
        self._offer("Remove Columns", self._remove_columns)
        self.itemChanged.connect(self._on_change)

    def rows(self) -> list[list[str | None]]:
        """Without the empty cells to the right of the table and below it."""
        height, width = self._extent()
        return [[self._text(row, column) or None for column in range(width)] for row in range(height)]

    def closeEditor(self, editor: QWidget, hint: QAbstractItemDelegate.EndEditHint) -> None:
        super().closeEditor(editor, hint)
        if hint == QAbstractItemDelegate.EndEditHint.SubmitModelCache:
            # Enter goes on to the next row: to its start, if this one is complete.
            complete = self.currentColumn() + 1 >= self._extent()[1]
            self.setCurrentCell(self.currentRow() + 1, 0 if complete else self.currentColumn())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        super().keyPressEvent(event)
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            event.accept()  # Otherwise it would close the dialog in mid-table.

    def _offer(self, title: str, change: Callable[[], None], keys: QKeySequence.StandardKey | None = None) -> None:
        def perform() -> None:
            before = self.rows()
            with self._quietly():
                change()
            if self.rows() != before:
                self._report(self.rows())
            self._make_room()

        action = QAction(title, self)
        action.triggered.connect(perform)
        if keys:
            action.setShortcut(keys)
            action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        self.addAction(action)

    def _on_change(self) -> None:
        self._report(self.rows())
        self._make_room()

    def _copy(self) -> None:
        for area in self.selectedRanges()[:1]:
            text, columns = io.StringIO(), range(area.leftColumn(), area.rightColumn() + 1)
            rows = range(area.topRow(), area.bottomRow() + 1)
            cells = ([self._text(row, column).replace("$${", "${") for column in columns] for row in rows)
            csv.writer(text, "excel-tab", lineterminator="\n").writerows(cells)
            QGuiApplication.clipboard().setText(text.getvalue())

    def _paste(self) -> None:
        rows = pasted_rows(literal(QGuiApplication.clipboard().text()))
        self._put(rows, max(0, self.currentRow()), max(0, self.currentColumn()))

    def _clear(self) -> None:
        for item in self.selectedItems():
            item.setText("")

    def _remove_rows(self) -> None:
        for row in sorted({index.row() for index in self.selectedIndexes()}, reverse=True):
            self.removeRow(row)

    def _remove_columns(self) -> None:
        for column in sorted({index.column() for index in self.selectedIndexes()}, reverse=True):
            self.removeColumn(column)

    def _put(self, rows: Sequence[Sequence[str]], top: int, left: int) -> None:
        self.setRowCount(max(self.rowCount(), top + len(rows)))
        self.setColumnCount(max(self.columnCount(), left + max(map(len, rows), default=0)))
        for row, cells in enumerate(rows, top):
            for column, text in enumerate(cells, left):
                self.setItem(row, column, QTableWidgetItem(text))

    def _make_room(self) -> None:
        height, width = self._extent()
        with self._quietly():
            self.setRowCount(max(self.rowCount(), height + 1, _FEWEST_ROWS))
            self.setColumnCount(max(self.columnCount(), width + 1, _FEWEST_COLUMNS))
            self.setVerticalHeaderLabels(["Names", *map(str, range(1, self.rowCount()))])
            for row in (0, 1):
                for item in filter(None, (self.item(row, column) for column in range(width))):
                    font = item.font()
                    font.setBold(row == 0)
                    item.setFont(font)

    def _extent(self) -> tuple[int, int]:
        filled = [(r, c) for r in range(self.rowCount()) for c in range(self.columnCount()) if self._text(r, c)]
        return max((r + 1 for r, _ in filled), default=0), max((c + 1 for _, c in filled), default=0)

    def _text(self, row: int, column: int) -> str:
        item = self.item(row, column)
        return item.text() if item else ""

    @contextmanager
    def _quietly(self) -> Iterator[None]:
        self.blockSignals(True)
        try:
            yield
        finally:
            self.blockSignals(False)
