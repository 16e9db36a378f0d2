"""The grid that shows a preview's rows."""

from PySide6.QtCore import QRect, Qt, Signal
from PySide6.QtGui import QAction, QGuiApplication, QKeyEvent, QKeySequence, QMouseEvent, QPainter
from PySide6.QtWidgets import QHeaderView, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from dfarchitect.designer import theme
from dfarchitect.designer.grids.model import Index
from dfarchitect.designer.preview.table_model import MISSING, Drill, RowsModel
from dfarchitect.phrases import counted

MAX_COPIED_CELLS = 200_000
_MEASURED_ROWS = 40
_WIDEST_COLUMN = 280
_WIDEST_LAST = 760
_BAR_ROOM = 110


class _Header(QHeaderView):
    def paintSection(self, painter: QPainter, rect: QRect, index: int) -> None:
        # Qt's own asks of every row whether it is selected, which takes seconds on a million rows.
        model, across = self.model(), self.orientation() == Qt.Orientation.Horizontal
        tint = model.headerData(index, self.orientation(), Qt.ItemDataRole.BackgroundRole)
        painter.fillRect(rect, tint or theme.PANEL.now)
        painter.setPen(theme.LINE.now)
        painter.drawLine(rect.topRight(), rect.bottomRight())
        painter.drawLine(rect.bottomLeft(), rect.bottomRight())
        painter.setPen((theme.INK if across else theme.MUTED).now)
        inner = rect.adjusted(4, 0, -4, 0)
        text = model.headerData(index, self.orientation())
        side = Qt.AlignmentFlag.AlignLeft if across else Qt.AlignmentFlag.AlignRight
        shown = self.fontMetrics().elidedText(text, Qt.TextElideMode.ElideMiddle, inner.width())
        painter.drawText(inner, side | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine, shown)


class _Bars(QStyledItemDelegate):
    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        super().paint(painter, option, index)
        rows = index.model()
        if isinstance(rows, RowsModel) and index.column() == rows.bar_column:
            share, cell = rows.bar_share(index.row(), index.column()), option.rect
            if share > 0:
                length = max(2, round(share * min(_BAR_ROOM, cell.width() // 2)))
                painter.fillRect(
                    QRect(cell.left() + 4, cell.top() + 5, length, cell.height() - 10), theme.SOLID_BAR.now
                )


class RowsView(QTableView):
    said = Signal(str)
    drilled = Signal(Drill)
    moved = Signal()
    """Another cell is the current one."""

    def __init__(self) -> None:
        super().__init__()
        self.rows: RowsModel | None = None
        self.setHorizontalHeader(_Header(Qt.Orientation.Horizontal, self))
        self.setVerticalHeader(_Header(Qt.Orientation.Vertical, self))
        for header in (self.horizontalHeader(), self.verticalHeader()):
            header.setSectionsClickable(True)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 7)
        self.horizontalHeader().setFixedHeight(self.fontMetrics().height() + 10)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setSelectionMode(QTableView.SelectionMode.ContiguousSelection)
        self.setWordWrap(False)
        self.setMouseTracking(True)
        self.setItemDelegate(_Bars(self))
        self.doubleClicked.connect(self._drill)
        self.setTabKeyNavigation(False)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        self._show_rows = QAction("Show Its Rows", self)
        self._show_rows.triggered.connect(lambda: self._drill(self.currentIndex()))
        self.addAction(self._show_rows)
        for text, with_names in (("Copy", False), ("Copy with Column Names", True)):
            action = QAction(text, self)
            action.triggered.connect(lambda _=False, with_names=with_names: self.copy(with_names=with_names))
            self.addAction(action)

    def show_rows(self, rows: RowsModel | None) -> None:
        old, old_selection = self.rows, self.selectionModel()
        position = self.horizontalScrollBar().value()
        self.rows = rows
        self._show_rows.setVisible(bool(rows and rows.drillable))
        self.setModel(self.rows)
        if old_selection and old_selection is not self.selectionModel():
            old_selection.deleteLater()
        if not self.rows:
            return
        self._fit_columns(self.rows)
        self.updateGeometries()
        if old and old.names == self.rows.names:
            self.horizontalScrollBar().setValue(position)
        elif added := self.rows.added if self.rows.marked is None else [self.rows.marked]:
            header = self.horizontalHeader()
            end = header.sectionPosition(added[-1]) + header.sectionSize(added[-1])
            self.horizontalScrollBar().setValue(min(header.sectionPosition(added[0]), end - self.viewport().width()))
        else:
            self.horizontalScrollBar().setValue(0)

    def copy(self, *, with_names: bool = False) -> None:
        """Put the selected cells on the clipboard, as a spreadsheet pastes them."""
        selection = self.selectionModel().selection()
        ranges = [selection.at(index) for index in range(selection.count())]
        if not self.rows or not ranges:
            return
        top, left = min(r.top() for r in ranges), min(r.left() for r in ranges)
        height, width = max(r.bottom() for r in ranges) + 1 - top, max(r.right() for r in ranges) + 1 - left
        if height * width > MAX_COPIED_CELLS:
            self.said.emit(f"Nothing was copied: select at most {MAX_COPIED_CELLS:,} cells, or add an output.")
            return
        cells = self.rows.table.slice(top, height).select(range(left, left + width))
        lines = list(zip(*(column.to_pylist() for column in cells.columns), strict=True))
        if with_names:
            lines.insert(0, tuple(cells.column_names))
        QGuiApplication.clipboard().setText("\n".join("\t".join(map(_pasteable, line)) for line in lines))
        self.said.emit(f"Copied {counted(height * width, 'cell')}.")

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

    def _drill(self, index: Index) -> None:
        rows = self.rows
        if rows and index.isValid() and (drill := rows.drill(rows.record(index.row()), rows.names[index.column()])):
            self.drilled.emit(drill)

    def _fit_columns(self, rows: RowsModel) -> None:
        width_of = self.fontMetrics().horizontalAdvance
        self.verticalHeader().setFixedWidth(width_of("0" * max(2, len(str(rows.rowCount())))) + 14)
        for index, name in enumerate(rows.names):
            values = rows.table.column(index).slice(0, _MEASURED_ROWS).to_pylist()
            longest = sorted((MISSING if value is None else value[:120] for value in values), key=len)[-3:]
            widest = _WIDEST_LAST if rows.port.is_profile and name == rows.names[-1] else _WIDEST_COLUMN
            width = min(widest, max(map(width_of, [name, *longest])) + 22)
            self.setColumnWidth(index, max(width + _BAR_ROOM, 2 * _BAR_ROOM) if index == rows.bar_column else width)


def _pasteable(value: str | None) -> str:
    # Not the csv module, which writes a lone empty cell as two quotes.
    if value and (value.startswith('"') or any(mark in value for mark in "\t\r\n")):
        return '"' + value.replace('"', '""') + '"'
    return value or ""
