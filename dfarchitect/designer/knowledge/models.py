"""A table model over a file of the user's."""

from collections.abc import Iterable, Sequence
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal

from dfarchitect.designer import theme
from dfarchitect.designer.grids.model import ROOT, Index, Role, TextModel
from dfarchitect.designer.plain_text import tooltip
from qkb.own.entries import Entry
from qkb.sheets import NOTE, Row, Sheet


class SheetModel(TextModel):
    """The rows of one file that fit a search, and after them an empty row to type a new entry in."""

    edited = Signal()

    def __init__(self, parent: QObject, kind: type[Entry]) -> None:
        super().__init__(parent, (*kind.columns.names, NOTE))
        self._kind = kind
        self._sheet: Sheet | None = None
        self._shown: list[Row] = []
        self._problems: dict[int, str] = {}

    def show_sheet(self, sheet: Sheet | None, search: str) -> None:
        self.beginResetModel()
        rows = sheet.filled_rows() if sheet else []
        self._sheet = sheet
        self._shown = [row for row in rows if fits(search, row.cells)] if search else rows
        self.endResetModel()

    def mark(self, problems: dict[int, str]) -> None:
        """Takes the message for each line that has a problem. It signals no change, which would reset
        the text that the user is typing; the view must be repainted.
        """
        self._problems = problems

    def row_at(self, line: int) -> int | None:
        return next((at for at, row in enumerate(self._shown) if row.line == line), None)

    def remove(self, positions: Iterable[int]) -> None:
        doomed = {id(self._shown[at]) for at in positions if at < len(self._shown)}
        if self._sheet and doomed:
            self.beginResetModel()
            self._sheet.rows = [row for row in self._sheet.rows if id(row) not in doomed]
            self._shown = [row for row in self._shown if id(row) not in doomed]
            self.endResetModel()
            self.edited.emit()

    def fill(self, top: int, left: int, block: Sequence[Sequence[str]]) -> None:
        """Writes cells from a corner on, adding rows as needed."""
        if not self._sheet:
            return
        for at, texts in enumerate(block, top):
            typed = dict(zip(self.columns[left:], (" ".join(text.split()) for text in texts), strict=False))
            at = min(at, len(self._shown))
            if at == len(self._shown):
                if not any(typed.values()):
                    continue
                # The empty row becomes the new entry, and another empty one follows it.
                self.beginInsertRows(ROOT, at + 1, at + 1)
                self._shown.append(self._sheet.append({}))
                self.endInsertRows()
            values = self._values(at) | typed
            self._sheet.update(self._shown[at], values | self._kind.of(values).values())
        bottom = min(top + len(block), len(self._shown))
        self.dataChanged.emit(self.index(top, 0), self.index(bottom, len(self.columns) - 1), [])
        self.edited.emit()

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self._shown) + 1 if self._sheet and not parent.isValid() else 0

    def flags(self, index: Index) -> Qt.ItemFlag:
        return super().flags(index) | Qt.ItemFlag.ItemIsEditable

    def text(self, row: int, column: int) -> str:
        return self._values(row).get(self.columns[column], "") if row < len(self._shown) else ""

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if index.row() == len(self._shown):
            if index.column() == 0 and role in (Role.DisplayRole, Role.ForegroundRole):
                return "Type to add…" if role == Role.DisplayRole else theme.FAINT.now
        elif role in (Role.BackgroundRole, Role.ToolTipRole) and (
            problem := self._problems.get(self._shown[index.row()].line)
        ):
            return theme.FAULTY.now if role == Role.BackgroundRole else tooltip(problem)
        return super().data(index, role)

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        if value != self.text(index.row(), index.column()):
            self.fill(index.row(), index.column(), [[value]])
        return True

    def _values(self, at: int) -> dict[str, str]:
        values = self._sheet.values(self._shown[at]) if self._sheet else {}
        return self._kind.of(values).values() | {NOTE: values.get(NOTE, "")}


def fits(search: str, cells: Iterable[str]) -> bool:
    return search.casefold() in "\n".join(cells).casefold()
