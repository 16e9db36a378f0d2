"""The headers of the preview's grid."""

from PySide6.QtCore import QEvent, QPoint, QPointF, QRect, Qt, Signal
from PySide6.QtGui import QFontMetrics, QHelpEvent, QMouseEvent, QPainter, QPolygonF
from PySide6.QtWidgets import QHeaderView, QToolTip, QWidget

from dfarchitect.browsing.figures import Bar, Summary
from dfarchitect.browsing.view import View
from dfarchitect.designer import theme
from dfarchitect.designer.plain_text import tooltip
from dfarchitect.designer.preview.header_chart import HeaderChart, chart_height, small
from dfarchitect.designer.preview.phrasing import bar_text, summary_lines
from dfarchitect.designer.preview.table_model import RowsModel

_MARGIN = 4
_GRIP = 4
_SIGN = 15
_NARROWEST_CHART = 96
_ONE_LINE = Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine
_FUNNEL = ((-4.5, -4), (4.5, -4), (1, 0.5), (1, 4.5), (-1, 3.5), (-1, 0.5))
_ARROW = ((-4, 2.5), (4, 2.5), (0, -3))


class Header(QHeaderView):
    def paintSection(self, painter: QPainter, rect: QRect, index: int) -> None:
        # Qt's own asks of every row whether it is selected, which takes seconds on a million rows.
        tint = self.model().headerData(index, self.orientation(), Qt.ItemDataRole.BackgroundRole)
        painter.fillRect(rect, tint or theme.PANEL.now)
        painter.setPen(theme.LINE.now)
        painter.drawLine(rect.topRight(), rect.bottomRight())
        painter.drawLine(rect.bottomLeft(), rect.bottomRight())
        self.paint_content(painter, rect.adjusted(_MARGIN, 0, -_MARGIN, 0), index)

    def paint_content(self, painter: QPainter, inner: QRect, index: int) -> None:
        painter.setPen(theme.MUTED.now)
        text = self.model().headerData(index, self.orientation())
        painter.drawText(inner, Qt.AlignmentFlag.AlignRight | _ONE_LINE, text)


class ColumnHeader(Header):
    sort_wanted = Signal(str, bool)
    """A column, and whether the other columns of the order are to stay."""
    choice_wanted = Signal(str)
    filter_wanted = Signal(object)

    def __init__(self, parent: QWidget) -> None:
        super().__init__(Qt.Orientation.Horizontal, parent)
        self.view: View | None = None
        """None where the rows cannot be sorted or filtered, and a click selects a column."""
        self.summaries: dict[str, Summary] = {}
        self.covered = ""
        """The rows that the summaries are of, in words."""
        self.has_charts = False
        self._pointer: QPoint | None = None
        self._pressed: QPoint | None = None
        self._name_height = self.fontMetrics().height() + 10
        self.setMouseTracking(True)
        self.make_room(for_charts=False)

    def make_room(self, *, for_charts: bool) -> None:
        self.has_charts = for_charts
        self._name_height = self.fontMetrics().height() + (6 if for_charts else 10)
        self.setFixedHeight(self._name_height + for_charts * chart_height(self.font()))

    def needed_width(self, index: int) -> int:
        name = self.fontMetrics().horizontalAdvance(self._rows.names[index])
        signs = 22 if self.view is None else 2 * _SIGN + 2 * _MARGIN + 2
        return max(name + signs + self._badge_width(index), _NARROWEST_CHART * self.has_charts)

    def chart(self, index: int) -> HeaderChart | None:
        summary = self.summaries.get(self._rows.names[index]) if self.has_charts else None
        area = self._inner(index).adjusted(0, self._name_height, 0, 0)
        return HeaderChart(summary, area) if summary and summary.rows else None

    def funnel(self, index: int) -> QRect:
        return QRect(self._inner(index).right() - _SIGN + 1, 0, _SIGN, self._name_height)

    def description(self, index: int) -> list[str]:
        name = self._rows.names[index]
        lines = [self._rows.describe(index)]
        return lines + summary_lines(self.summaries[name], self.covered) if name in self.summaries else lines

    def paint_content(self, painter: QPainter, inner: QRect, index: int) -> None:
        name = self._rows.names[index]
        line = QRect(inner.left(), inner.top(), inner.width(), self._name_height)
        if self.view is not None:
            is_filtered = any(one.column == name for one in self.view.filters)
            is_pointed = self._pointer is not None and self.logicalIndexAt(self._pointer) == index
            colour = theme.ACCENT if is_filtered else theme.MUTED if is_pointed else theme.EDGE
            _paint_sign(painter, line, _FUNNEL, colour, is_solid=is_filtered)
            for key in self.view.sort:
                if key.column == name:
                    arrow = tuple((x, -y if key.descending else y) for x, y in _ARROW)
                    _paint_sign(painter, line, arrow, theme.ACCENT, is_solid=True)
        if width := self._badge_width(index):
            badge = QRect(line.right() - width + 3, line.center().y() - 6, width - 4, 15)
            painter.save()
            painter.fillRect(badge, theme.DIFFERENT_PART.now)
            painter.setFont(small(self.font()))
            painter.setPen(theme.INK.now)
            painter.drawText(badge, Qt.AlignmentFlag.AlignCenter, self._badge(index))
            painter.restore()
            line.setRight(line.right() - width)
        painter.setPen(theme.INK.now)
        painter.drawText(
            line, _ONE_LINE, self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideMiddle, line.width())
        )
        if chart := self.chart(index):
            painter.save()
            chart.paint(painter, self._bar_at(self._pointer) if self._pointer else None)
            painter.restore()

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point = event.position().toPoint()
        selects = event.modifiers() & Qt.KeyboardModifier.ControlModifier or event.button() != Qt.MouseButton.LeftButton
        self._pressed = None if self.view is None or selects or not self._is_inside(point) else point
        if self._pressed is None:
            super().mousePressEvent(event)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self.view is not None and self._is_inside(event.position().toPoint()):
            self.mousePressEvent(event)
        else:
            super().mouseDoubleClickEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        point, self._pressed = self._pressed, None
        if point is None:
            super().mouseReleaseEvent(event)
        elif (index := self.logicalIndexAt(point)) >= 0 and index == self.logicalIndexAt(event.position().toPoint()):
            name, chart = self._rows.names[index], self.chart(index)
            if self.funnel(index).contains(point):
                self.choice_wanted.emit(name)
            elif bar := self._bar_at(point):
                self.filter_wanted.emit(bar.filter)
            elif chart and (missing := chart.missing_at(point.x(), point.y())):
                self.filter_wanted.emit(missing)
            else:
                self.sort_wanted.emit(name, bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self._pointer = event.position().toPoint()
        self.viewport().update()
        if self._pressed is None:
            super().mouseMoveEvent(event)

    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Leave:
            self._pointer = None
            self.viewport().update()
        elif isinstance(event, QHelpEvent) and (index := self.logicalIndexAt(event.pos())) >= 0:
            QToolTip.showText(event.globalPos(), tooltip("\n".join(self._help(index, event.pos()))), self)
            return True
        return super().viewportEvent(event)

    @property
    def _rows(self) -> RowsModel:
        rows = self.model()
        assert isinstance(rows, RowsModel)
        return rows

    def _help(self, index: int, point: QPoint) -> list[str]:
        name = self._rows.names[index]
        if self.view is not None and self.funnel(index).contains(point):
            return ["Filter this column (Alt+Down)"]
        if bar := self._bar_at(point):
            return [bar_text(bar, self.summaries[name]), f"In {self.covered}. Click to see only these rows."]
        return self.description(index)

    def _inner(self, index: int) -> QRect:
        left = self.sectionViewportPosition(index) + _MARGIN
        return QRect(left, 0, self.sectionSize(index) - 2 * _MARGIN, self.height())

    def _is_inside(self, point: QPoint) -> bool:
        """Whether it is on a section, and not on the edge by which one is resized."""
        index = self.logicalIndexAt(point)
        offset = point.x() - self.sectionViewportPosition(index)
        return index >= 0 and _GRIP <= offset < self.sectionSize(index) - _GRIP

    def _bar_at(self, point: QPoint) -> Bar | None:
        chart = self.chart(index) if (index := self.logicalIndexAt(point)) >= 0 else None
        return chart.bar_at(point.x(), point.y()) if chart else None

    def _badge(self, index: int) -> str:
        change = self._rows.changes.get(index)
        return f"{change.cells:,} changed" if change else ""

    def _badge_width(self, index: int) -> int:
        text = self._badge(index)
        return QFontMetrics(small(self.font())).horizontalAdvance(text) + 14 if text else 0


def _paint_sign(
    painter: QPainter, line: QRect, corners: tuple[tuple[float, float], ...], colour: theme.Colour, *, is_solid: bool
) -> None:
    """At the right end of the line, which it then shortens."""
    centre = QPointF(line.right() - _SIGN / 2 + 1, line.center().y() + 1.5)
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(colour.now)
    painter.setBrush(colour.now if is_solid else Qt.BrushStyle.NoBrush)
    painter.drawPolygon(QPolygonF([centre + QPointF(x, y) for x, y in corners]))
    painter.restore()
    line.setRight(line.right() - _SIGN)
