"""A list of cases, each with what has been decided of it. Only the rows in view are read."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from PySide6.QtCore import QAbstractListModel, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QHeaderView, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from dfarchitect.designer import theme
from dfarchitect.designer.grids.model import ROOT, Index
from dfarchitect.designer.painting import RIGHT, explain_if_empty, write
from dfarchitect.designer.review.match.cases import Case, Cases
from dfarchitect.designer.review.match.standing import State

COLOURS = {
    State.OPEN: theme.MUTED,
    State.REOPENED: theme.WARNING,
    State.ACCEPTED: theme.GOOD,
    State.MERGED: theme.GOOD,
    State.SURVIVOR: theme.LINK,
    State.REJECTED: theme.BAD,
    State.SPLIT: theme.BAD,
}
_KEPT_ROWS = 128
_LOOK_AHEAD = 500


class Entry(NamedTuple):
    title: str
    remark: str
    state: State


class _Model(QAbstractListModel):
    def __init__(self, view: "CaseList", describe: Callable[[Case], Entry]) -> None:
        super().__init__(view)
        self.cases = Cases()
        self.entry = lru_cache(_KEPT_ROWS)(lambda row: describe(self.cases.at(row)))

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else self.cases.length

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> object:
        if role != Qt.ItemDataRole.AccessibleTextRole:
            return None
        entry = self.entry(index.row())
        return f"{entry.title}. {entry.remark}. {entry.state.value}"


class _TwoLines(QStyledItemDelegate):
    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        model, box = index.model(), QRectF(option.rect)
        assert isinstance(model, _Model)
        entry = model.entry(index.row())
        if option.state & QStyle.StateFlag.State_Selected:
            painter.fillRect(box, theme.BAR.now)
        if entry.state is not State.OPEN:
            painter.fillRect(QRectF(box.left(), box.top(), 4, box.height() - 1), COLOURS[entry.state].now)
        painter.fillRect(QRectF(box.left(), box.bottom() - 1, box.width(), 1), theme.GRID.now)
        upper = QRectF(box.left() + 12, box.top() + 4, box.width() - 20, box.height() / 2 - 4)
        lower = upper.translated(0, upper.height())
        write(painter, upper, entry.title, theme.MUTED if entry.state.is_decided else theme.INK)
        write(painter, lower, entry.state.value, COLOURS[entry.state], RIGHT, bold=True, scale=0.9)
        taken = option.fontMetrics.horizontalAdvance(entry.state.value) + 8
        write(painter, lower.adjusted(0, 0, -taken, 0), entry.remark, theme.MUTED, scale=0.9)


class CaseList(QTableView):
    """A table, since a QListView lays out every row."""

    moved = Signal()
    sideways = Signal(int)

    def __init__(self, name: str, describe: Callable[[Case], Entry]) -> None:
        super().__init__()
        self._model = _Model(self, describe)
        self._when_empty = ""
        self.setAccessibleName(name)
        self.setModel(self._model)
        self.setItemDelegate(_TwoLines(self))
        self.setShowGrid(False)
        self.setTabKeyNavigation(False)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.horizontalHeader().hide()
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.verticalHeader().hide()
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(2 * self.fontMetrics().height() + 12)

    @property
    def length(self) -> int:
        return self._model.cases.length

    @property
    def row(self) -> int:
        return self.currentIndex().row()

    def case(self) -> Case | None:
        return self.case_at(self.row) if self.row >= 0 else None

    def case_at(self, row: int) -> Case:
        return self._model.cases.at(row)

    def entry(self, row: int) -> Entry:
        return self._model.entry(row)

    def show_cases(self, cases: Cases, when_empty: str = "", row: int = 0) -> None:
        self._model.beginResetModel()
        self._model.cases, self._when_empty = cases, when_empty
        self._model.entry.cache_clear()
        self._model.endResetModel()
        self.go_to(row) if cases.length else self.moved.emit()

    def go_to(self, row: int) -> None:
        self.setCurrentIndex(self._model.index(max(0, min(row, self.length - 1))))

    def move_on(self) -> bool:
        """Go to the next case that is not decided. False at the end of the list."""
        ahead = range(self.row + 1, min(self.row + _LOOK_AHEAD, self.length))
        row = next((row for row in ahead if not self.entry(row).state.is_decided), None)
        if row is None and ahead.stop == self.length:
            return False
        self.go_to(ahead.stop if row is None else row)
        return True

    def restate(self) -> None:
        self._model.entry.cache_clear()
        self.viewport().update()

    def currentChanged(self, current: Index, previous: Index) -> None:
        super().currentChanged(current, previous)
        self.moved.emit()

    def keyboardSearch(self, search: str) -> None:
        """Letters are commands here, and Qt's search would read every row."""

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            self.sideways.emit(1 if event.key() == Qt.Key.Key_Right else -1)
        elif event.key() in (Qt.Key.Key_Home, Qt.Key.Key_End):
            self.go_to(0 if event.key() == Qt.Key.Key_Home else self.length)
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        explain_if_empty(self, self._when_empty)
