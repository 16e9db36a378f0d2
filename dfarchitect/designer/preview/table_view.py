"""The grid that shows a preview's rows."""

from typing import NamedTuple

from PySide6.QtCore import QItemSelection, QItemSelectionModel, Qt, Signal
from PySide6.QtGui import QAction, QGuiApplication, QKeyEvent, QKeySequence, QMouseEvent
from PySide6.QtWidgets import QHeaderView, QTableView

from dfarchitect.designer.grids.model import Index
from dfarchitect.designer.preview.cells import BAR_ROOM, OLD_GAP, Cells
from dfarchitect.designer.preview.header import ColumnHeader, Header
from dfarchitect.designer.preview.table_model import MISSING, Drill, RowsModel
from dfarchitect.phrases import counted

MAX_COPIED_CELLS = 200_000
_MEASURED_ROWS = 40
_WIDEST_COLUMN = 280
_WIDEST_LAST = 760


class _Place(NamedTuple):
    """Where the user was, to return there when the same columns are shown again."""

    columns: tuple[list[str], list[int], int | None]
    scrolled: int | None
    """None if the user has not left where the rows started."""
    current_column: int
    widths: dict[int, int]
    """Those that the user has set."""


class RowsView(QTableView):
    said = Signal(str)
    drilled = Signal(Drill)
    moved = Signal()
    """Another cell is the current one."""
    selected = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.rows: RowsModel | None = None
        self.header, self.cells = ColumnHeader(self), Cells(self)
        self._place: _Place | None = None
        self._fitted: list[int] = []
        self._started_at: int | None = None
        self.setAccessibleName("Rows")
        self.setHorizontalHeader(self.header)
        self.setVerticalHeader(Header(Qt.Orientation.Vertical, self))
        for header in (self.header, self.verticalHeader()):
            header.setSectionsClickable(True)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 7)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setVerticalScrollMode(QTableView.ScrollMode.ScrollPerItem)
        self.setSelectionMode(QTableView.SelectionMode.ContiguousSelection)
        self.setWordWrap(False)
        self.setMouseTracking(True)
        self.setItemDelegate(self.cells)
        self.doubleClicked.connect(self._drill)
        self.setTabKeyNavigation(False)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self._show_rows = QAction("Show Its Rows", self)
        self._show_rows.triggered.connect(lambda: self._drill(self.currentIndex()))
        self.copies = [
            self._copy_action("&Copy", "Ctrl+C"),
            self._copy_action("Copy with Column &Names", "Ctrl+Shift+C", with_names=True),
            self._copy_action("Copy Exactly, Even Fo&rmulas", "", exact=True),
        ]
        self.addActions([self._show_rows, *self.copies])

    @property
    def current_column(self) -> int:
        """With no current cell, the first column in sight."""
        return self.currentIndex().column() if self.currentIndex().isValid() else max(0, self.columnAt(0))

    def show_rows(self, rows: RowsModel | None, *, same_order: bool = False) -> None:
        """With `same_order`, they are the rows on show with more known about them, and the user stays on a row."""
        top, current = self.verticalScrollBar().value(), self.currentIndex().row()
        selection = self.selectionModel().selection() if self.rows and same_order else QItemSelection()
        parts = [(p.top(), p.left(), p.bottom(), p.right()) for p in map(selection.at, range(selection.count()))]
        self._note_place()
        old_selection, self.rows = self.selectionModel(), rows
        self._show_rows.setVisible(bool(rows and rows.drillable))
        self.setModel(rows)
        if old_selection and old_selection is not self.selectionModel():
            old_selection.deleteLater()
        if rows is None:
            return
        place = self._place if self._place and self._place.columns == _columns_of(rows) else None
        self._fit_columns(rows, place.widths if place else {})
        self.updateGeometries()
        if place and place.current_column >= 0:
            cell = rows.index(max(0, current) if same_order else 0, place.current_column)
            self.selectionModel().setCurrentIndex(cell, QItemSelectionModel.SelectionFlag.NoUpdate)
        for first, left, last, right in parts:
            part = QItemSelection(rows.index(first, left), rows.index(last, right))
            self.selectionModel().select(part, QItemSelectionModel.SelectionFlag.Select)
        self.verticalScrollBar().setValue(top if same_order else 0)
        scrolled = place.scrolled if place else None
        self.horizontalScrollBar().setValue(self._start_of_news(rows) if scrolled is None else scrolled)
        self._started_at = self.horizontalScrollBar().value() if scrolled is None else None

    def copy(self, *, with_names: bool = False, exact: bool = False) -> None:
        """Put the selected cells on the clipboard, as a spreadsheet pastes them."""
        from dfarchitect.designer.preview.copying import pasteable

        selection = self.selectionModel().selection() if self.rows else QItemSelection()
        ranges = [selection.at(index) for index in range(selection.count())]
        if not self.rows or not ranges:
            self.said.emit("Select the cells to copy.")
            return
        top, left = min(r.top() for r in ranges), min(r.left() for r in ranges)
        height, width = max(r.bottom() for r in ranges) + 1 - top, max(r.right() for r in ranges) + 1 - left
        if height * width > MAX_COPIED_CELLS:
            self.said.emit(f"Nothing was copied: select at most {MAX_COPIED_CELLS:,} cells, or export the rows.")
            return
        cells = self.rows.table.slice(top, height).select(range(left, left + width))
        text, guarded = pasteable(cells, with_names=with_names, exact=exact)
        QGuiApplication.clipboard().setText(text)
        note = f" Cells that looked like formulas got a leading apostrophe: {guarded:,}." if guarded else ""
        self.said.emit(f"Copied {counted(height * width, 'cell')}.{note}")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._drill(self.currentIndex())
        else:
            super().keyPressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        index = self.indexAt(event.position().toPoint())
        leads = self.rows and index.isValid() and self.rows.leads_to_rows(index.row(), index.column())
        self.viewport().setCursor(Qt.CursorShape.PointingHandCursor if leads else Qt.CursorShape.ArrowCursor)
        super().mouseMoveEvent(event)

    def currentChanged(self, current: Index, previous: Index) -> None:
        super().currentChanged(current, previous)
        self.moved.emit()

    def selectionChanged(self, selected: QItemSelection, deselected: QItemSelection) -> None:
        super().selectionChanged(selected, deselected)
        self.selected.emit()

    def _copy_action(self, text: str, keys: str, *, with_names: bool = False, exact: bool = False) -> QAction:
        action = QAction(text, self)
        action.setShortcut(QKeySequence(keys))
        action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        action.triggered.connect(lambda: self.copy(with_names=with_names, exact=exact))
        return action

    def _drill(self, index: Index) -> None:
        rows = self.rows
        if rows and index.isValid() and (drill := rows.drill(rows.record(index.row()), rows.names[index.column()])):
            self.drilled.emit(drill)

    def _note_place(self) -> None:
        if self.rows:
            widths = {n: self.columnWidth(n) for n, fitted in enumerate(self._fitted) if self.columnWidth(n) != fitted}
            scrolled = self.horizontalScrollBar().value()
            # Marks widen columns after the rows have come, and the news must stay in sight.
            has_moved = scrolled != self._started_at or self.currentIndex().isValid()
            self._place = _Place(
                _columns_of(self.rows), scrolled if has_moved else None, self.currentIndex().column(), widths
            )

    def _start_of_news(self, rows: RowsModel) -> int:
        """How far to scroll for the columns that the node added or changed, or that a drill-down is about."""
        if not (news := (rows.added or sorted(rows.changes)) if rows.marked is None else [rows.marked]):
            return 0
        end = self.header.sectionPosition(news[-1]) + self.header.sectionSize(news[-1])
        return min(self.header.sectionPosition(news[0]), end - self.viewport().width())

    def _fit_columns(self, rows: RowsModel, chosen: dict[int, int]) -> None:
        width_of = self.fontMetrics().horizontalAdvance

        def room_for(values: list[str | None], most: int) -> int:
            longest = sorted((MISSING if value is None else value[:120] for value in values), key=len)[-3:]
            return min(most, max(map(width_of, longest), default=0))

        self.verticalHeader().setFixedWidth(width_of("0" * max(2, len(str(rows.rowCount())))) + 14)
        self._fitted = []
        for index, name in enumerate(rows.names):
            widest = _WIDEST_LAST if rows.port.is_profile and name == rows.names[-1] else _WIDEST_COLUMN
            width = room_for(rows.table.column(index).slice(0, _MEASURED_ROWS).to_pylist(), widest - 22) + 22
            if index in rows.changes and self.cells.shows_old:
                changed = [row for row in range(min(rows.rowCount(), _MEASURED_ROWS)) if rows.is_changed(row, index)]
                olds = [rows.before(row, index) for row in changed]
                width += room_for(olds, _WIDEST_COLUMN) + OLD_GAP - 10 if olds else width
            width = max(width, min(widest, self.header.needed_width(index)))
            self._fitted.append(max(width + BAR_ROOM, 2 * BAR_ROOM) if index == rows.bar_column else width)
            self.setColumnWidth(index, chosen.get(index, self._fitted[-1]))


def _columns_of(rows: RowsModel) -> tuple[list[str], list[int], int | None]:
    return rows.names, rows.added, rows.marked
