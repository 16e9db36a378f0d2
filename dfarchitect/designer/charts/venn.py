"""Two overlapping circles, not to scale, so that the smallest region can still be read and clicked.

Its four marks are the left side alone, the left and the right side's part of the overlap, and the right side alone.
"""

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPainterPath, QPen

from dfarchitect.designer import theme
from dfarchitect.designer.charts.chart import Chart
from dfarchitect.designer.painting import CENTRE, write

_WIDEST = 1.45
"""How far a circle may be stretched in a low panel, to keep room for its text."""


class Venn(Chart):
    opens_on_click = True

    def minimumSizeHint(self) -> QSize:
        return QSize(260, 110)

    def place_of(self, index: int) -> QRectF:
        left, right = self._ovals()
        edges = (left.left(), right.left(), left.right(), right.right())
        column = (0, 1, 1, 2)[index]
        y = left.center().y() + (0, -1, 1, 0)[index] * min(left.height() * 0.16, 50)
        return QRectF(edges[column], y - 22, edges[column + 1] - edges[column], 44)

    def mark_at(self, point: QPointF) -> int | None:
        regions = self._regions() if self.marks else []
        return next((index for index, region in enumerate(regions) if region.contains(point)), None)

    def draw(self, painter: QPainter, exposed: QRectF) -> None:
        regions = self._regions()
        for index, (mark, region) in enumerate(zip(self.marks, regions, strict=True)):
            fill = (theme.PANEL if not mark.size else theme.ALARMING_BAR if mark.alarming else theme.BAR).now
            painter.fillPath(region, fill.darker(108) if self.is_lit(index) else fill)
        left, right = self._ovals()
        painter.setPen(QPen(theme.PAPER.now, 1.5))
        painter.drawLine(QPointF(right.left(), left.center().y()), QPointF(left.right(), left.center().y()))
        painter.setPen(QPen(theme.MUTED.now, 1.2))
        painter.drawEllipse(left)
        painter.drawEllipse(right)
        for index, mark in enumerate(self.marks):
            if self.is_focused(index):
                painter.setPen(QPen(theme.ACCENT.now, 2, Qt.PenStyle.SolidLine))
                painter.drawPath(regions[index])
            box = self.place_of(index).adjusted(8, 0, -8, 0)
            ink = theme.MUTED if mark.target is None else theme.LINK
            write(painter, box.adjusted(0, 0, 0, -18), mark.figure, ink, CENTRE, bold=True, scale=1.45)
            write(painter, box.adjusted(0, 26, 0, 0), mark.label, theme.INK, CENTRE, scale=0.92)

    def _ovals(self) -> tuple[QRectF, QRectF]:
        room = QRectF(self.rect()).adjusted(4, 4, -4, -4)
        width = min(room.width() / 1.5, room.height() * _WIDEST, 440)
        left = QRectF(0, 0, width, min(room.height(), width))
        left.moveCenter(room.center() - QPointF(width / 4, 0))
        return left, left.translated(width / 2, 0)

    def _regions(self) -> list[QPainterPath]:
        left, right, upper = QPainterPath(), QPainterPath(), QPainterPath()
        one, other = self._ovals()
        left.addEllipse(one)
        right.addEllipse(other)
        upper.addRect(QRectF(0, 0, self.width(), one.center().y()))
        both = left & right
        return [left - right, both & upper, both - upper, right - left]
