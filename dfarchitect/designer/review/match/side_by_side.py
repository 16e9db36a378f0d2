"""Records in columns, with what differs from the record that each is compared with marked."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QAbstractTableModel, QPoint, QRect, QRectF, Qt, Signal
from PySide6.QtGui import QPainter, QResizeEvent, QTextCharFormat, QTextLayout
from PySide6.QtWidgets import QHeaderView, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from dfarchitect.designer import theme
from dfarchitect.designer.grids.model import ROOT, Index
from dfarchitect.designer.painting import RIGHT, write
from dfarchitect.designer.plain_text import one_line, tooltip
from dfarchitect.designer.preview.table_model import MISSING
from dfarchitect.designer.review.match.differences import are_alike, differing

_NARROWEST, _WIDEST, _WIDEST_NAME = 190, 480, 190


class Side(NamedTuple):
    """A column."""

    heading: str
    tags: Sequence[tuple[str, theme.Colour]]
    """Each with its colour."""
    values: Sequence[str | None]
    against: Sequence[str | None]
    is_context: bool
    """Whether it is shown only for what it tells about another record."""


class Field(NamedTuple):
    """A row."""

    name: str
    is_compared: bool
    is_key: bool


class _Model(QAbstractTableModel):
    fields: Sequence[Field] = ()
    sides: Sequence[Side] = ()
    current = 0

    def rowCount(self, parent: Index = ROOT) -> int:
        return len(self.fields) if self.sides and not parent.isValid() else 0

    def columnCount(self, parent: Index = ROOT) -> int:
        return len(self.sides)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> object:
        value = self.sides[index.column()].values[index.row()]
        if role == Qt.ItemDataRole.ToolTipRole:
            return tooltip(value or "")
        return value if role == Qt.ItemDataRole.AccessibleTextRole else None

    def differs(self, row: int, column: int) -> bool:
        side = self.sides[column]
        return not self.fields[row].is_key and not are_alike(side.values[row], side.against[row])


class _Header(QHeaderView):
    def paintSection(self, painter: QPainter, rect: QRect, index: int) -> None:
        model, box = self.model(), QRectF(rect).adjusted(8, 0, -8, 0)
        assert isinstance(model, _Model)
        across = self.orientation() == Qt.Orientation.Horizontal
        is_current = across and index == model.current and len(model.sides) > 1
        painter.fillRect(rect, (theme.BAR if is_current else theme.PANEL).now)
        painter.setPen(theme.LINE.now)
        painter.drawLine(rect.topRight(), rect.bottomRight())
        painter.drawLine(rect.bottomLeft(), rect.bottomRight())
        if is_current:
            painter.fillRect(rect.adjusted(0, rect.height() - 3, 0, 0), theme.ACCENT.now)
        painter.setFont(self.font())
        if across:
            for text, colour in model.sides[index].tags:
                write(painter, box, text, colour, RIGHT, bold=True, scale=0.9)
                box.adjust(0, 0, -self.fontMetrics().horizontalAdvance(text) - 12, 0)
            write(painter, box, model.sides[index].heading, theme.MUTED if model.sides[index].is_context else theme.INK)
        else:
            name, is_compared, _ = model.fields[index]
            write(painter, box, name, theme.INK if is_compared else theme.MUTED, bold=is_compared)


class _Marked(QStyledItemDelegate):
    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        model, row = index.model(), index.row()
        assert isinstance(model, _Model)
        side, differs = model.sides[index.column()], model.differs(row, index.column())
        value, other, box = side.values[row], side.against[row], option.rect.adjusted(8, 0, -6, 0)
        if differs or side.is_context:
            painter.fillRect(option.rect, (theme.PANEL if side.is_context else theme.DIFFERENT_CELL).now)
        if value is None:
            write(painter, QRectF(box), MISSING, theme.FAINT, italic=True)
            return
        whole = one_line(value)
        shown = option.fontMetrics.elidedText(whole, Qt.TextElideMode.ElideRight, box.width())
        parts = differing(whole, one_line(other)) if differs and other and not side.is_context else []
        layout = QTextLayout(shown, option.font)
        layout.setFormats([_mark(whole, start, end) for start, end in parts])
        layout.beginLayout()
        line = layout.createLine()
        layout.endLayout()
        painter.setPen((theme.MUTED if side.is_context else theme.INK).now)
        layout.draw(painter, QPoint(box.left(), box.center().y() + 1 - round(line.height() / 2)))


def _mark(text: str, start: int, end: int) -> QTextLayout.FormatRange:
    look, marked = QTextCharFormat(), QTextLayout.FormatRange()
    look.setBackground(theme.DIFFERENT_PART.now)
    # Qt counts in UTF-16.
    marked.start, marked.length = (len(part.encode("utf-16-le")) // 2 for part in (text[:start], text[start:end]))
    marked.format = look
    return marked


class SideBySide(QTableView):
    chosen = Signal(int)

    def __init__(self) -> None:
        super().__init__()
        self.shown = _Model(self)
        self.setAccessibleName("Records side by side")
        self.setHorizontalHeader(_Header(Qt.Orientation.Horizontal, self))
        self.setVerticalHeader(_Header(Qt.Orientation.Vertical, self))
        self.setModel(self.shown)
        self.setItemDelegate(_Marked(self))
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)  # The keys stay with the list.
        self.setAccessibleDescription("In the list of cases, Left and Right choose a record, and Shift+Down scrolls.")
        self.setSelectionMode(QTableView.SelectionMode.NoSelection)
        self.setCornerButtonEnabled(False)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        for header in (self.horizontalHeader(), self.verticalHeader()):
            header.setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.horizontalHeader().setSectionsClickable(True)
        self.horizontalHeader().setFixedHeight(self.fontMetrics().height() + 14)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 9)
        self.horizontalHeader().sectionClicked.connect(self.chosen)
        self.clicked.connect(lambda index: self.chosen.emit(index.column()))

    def show_sides(self, fields: Sequence[Field], sides: Sequence[Side], current: int) -> None:
        down, across = self.verticalScrollBar().value(), self.horizontalScrollBar().value()
        self.shown.beginResetModel()
        self.shown.fields, self.shown.sides, self.shown.current = fields, sides, current
        self.shown.endResetModel()
        for header in (self.horizontalHeader(), self.verticalHeader()):
            header.setVisible(bool(sides))
        if sides:
            widest = max(self.fontMetrics().horizontalAdvance(field.name) for field in fields)
            self.verticalHeader().setFixedWidth(min(round(widest * 1.2) + 24, _WIDEST_NAME))
            self._fit()
            self.updateGeometries()
            self.verticalScrollBar().setValue(down)
            left = self.horizontalHeader().sectionPosition(current)
            least = left + self.columnWidth(current) - self.viewport().width()
            self.horizontalScrollBar().setValue(max(least, min(across, left)))

    def scroll_fields(self, rows: int) -> None:
        self.verticalScrollBar().setValue(self.verticalScrollBar().value() + rows)

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def _fit(self) -> None:
        room = self.width() - self.verticalHeader().width() - self.verticalScrollBar().sizeHint().width()
        context = sum(side.is_context for side in self.shown.sides)
        share = (room - min(context, 2) * _NARROWEST) // max(1, len(self.shown.sides) - context)
        for column, side in enumerate(self.shown.sides):
            self.setColumnWidth(column, _NARROWEST if side.is_context else max(_NARROWEST, min(share, _WIDEST)))
