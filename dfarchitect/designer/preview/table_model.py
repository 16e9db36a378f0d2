"""A table model that reads only the cells on screen, from a memory-mapped Arrow file."""

from contextlib import suppress
from typing import Any

import pyarrow as pa
from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, Qt
from PySide6.QtGui import QColor, QFont

from dfarchitect.columns import INTEGER, NUMBER, TEXT
from dfarchitect.designer import theme
from dfarchitect.designer.plain_text import tooltip
from dfarchitect.designer.worker.computing import Rows

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
MISSING = "missing"
_ROOT = QModelIndex()
_SHOWN_CHARACTERS = 300
_TOOLTIP_FROM = 30
_TYPE_NAMES = {TEXT: "text", INTEGER: "whole number", NUMBER: "number"}


class RowsModel(QAbstractTableModel):
    def __init__(self, rows: Rows, parent: QObject | None = None) -> None:
        super().__init__(parent)
        with pa.memory_map(str(rows.file)) as source:
            table = pa.ipc.open_file(source).read_all()
        # The mapping outlives the name. Windows refuses, and there the file goes with its folder.
        with suppress(OSError):
            rows.file.unlink()
        order = self._column_order(table.column_names[: len(rows.types)], rows)
        self.table = table.select(order)
        self.names: list[str] = self.table.column_names
        self.added = [index for index, name in enumerate(self.names) if name in rows.added]
        self._columns = [*self.table.columns, *table.columns[len(order) :]]
        self._types, self._length = [rows.types[index] for index in order], int(table.num_rows)
        self._italic = QFont()
        self._italic.setItalic(True)

    def _column_order(self, names: list[str], rows: Rows) -> list[int]:
        return list(range(len(names)))

    def value(self, row: int, column: int) -> str | None:
        value: str | None = self._columns[column][row].as_py()
        return value

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else self._length

    def columnCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else len(self.names)

    def background(self, row: int, column: int) -> str | None:
        return theme.NEW_CELL if column in self.added else None

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        row, column = index.row(), index.column()
        match role:
            case Role.DisplayRole:
                value = self.value(row, column)
                return MISSING if value is None else value[:_SHOWN_CHARACTERS].replace("\n", " ↵ ")
            case Role.ForegroundRole if self.value(row, column) is None:
                return QColor(theme.FAINT)
            case Role.FontRole if self.value(row, column) is None:
                return self._italic
            case Role.BackgroundRole if colour := self.background(row, column):
                return QColor(colour)
            case Role.TextAlignmentRole if self._types[column] in (INTEGER, NUMBER):
                return Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
            case Role.ToolTipRole if len(value := self.value(row, column) or "") >= _TOOLTIP_FROM:
                return tooltip(value)
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Vertical:
            return str(section + 1) if role == Role.DisplayRole else None
        match role:
            case Role.DisplayRole:
                return self.names[section]
            case Role.BackgroundRole if section in self.added:
                return QColor(theme.NEW_HEADER)
            case Role.ToolTipRole:
                holds = _TYPE_NAMES.get(self._types[section], self._types[section].lower())
                origin = ", added by this node" if section in self.added else ""
                return tooltip(f"{self.names[section]}: {holds}{origin}")
        return None


class ClustersModel(RowsModel):
    """Gives the rows of a cluster one tint, and the next cluster another. Lone rows have none."""

    def _column_order(self, names: list[str], rows: Rows) -> list[int]:
        # The new columns come first, to be in view together with the names and addresses to compare.
        return sorted(range(len(names)), key=lambda index: names[index] not in rows.added)

    def background(self, row: int, column: int) -> str | None:
        number: int = self._columns[-1][row].as_py()
        return theme.BANDS[(number - 1) % len(theme.BANDS)] if number else None
