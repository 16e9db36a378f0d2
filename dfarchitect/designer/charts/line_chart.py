"""Points at even steps, joined by a line. An alarming one is a red diamond, and a size of NaN is a gap."""

import math
from collections.abc import Sequence
from itertools import pairwise

from PySide6.QtCore import QLineF, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPen

from dfarchitect.designer import theme
from dfarchitect.designer.charts.axes import Axes
from dfarchitect.designer.charts.chart import Chart, Mark
from dfarchitect.designer.painting import CENTRE, RIGHT, write


class LineChart(Chart):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.limits: Sequence[Mark] = ()
        self._range = (0.0, 1.0)

    def show_marks(self, marks: Sequence[Mark], limits: Sequence[Mark] = ()) -> None:
        """Each of `limits` is a dashed line across the chart."""
        self.limits = limits
        sizes = [mark.size for mark in (*marks, *limits) if math.isfinite(mark.size)]
        self._range = (min(sizes, default=0), max(sizes, default=1))
        super().show_marks(marks)
        self.current = max(0, len(marks) - 1)

    def minimumSizeHint(self) -> QSize:
        return QSize(200, 90)

    def place_of(self, index: int) -> QRectF:
        plot = self._axes().plot
        width = plot.width() / len(self.marks)
        return QRectF(plot.left() + index * width, plot.top(), width, plot.height())

    def draw(self, painter: QPainter, exposed: QRectF) -> None:
        axes = self._axes()
        plot, step = axes.plot, axes.plot.width() / len(self.marks)
        across = [plot.left() + (index + 0.5) * step for index in range(len(self.marks))]
        axes.draw(painter, [(x, mark.label) for x, mark in zip(across, self.marks, strict=True)])
        for limit in self.limits:
            y = axes.y(limit.size)
            painter.setPen(QPen(theme.WARNING.now, 1, Qt.PenStyle.DashLine))
            painter.drawLine(QLineF(plot.left(), y, plot.right(), y))
            top = y + 1 if y - 18 < plot.top() else y - 18
            write(painter, QRectF(plot.left(), top, plot.width(), 17), limit.label, theme.WARNING, RIGHT, scale=0.88)
        points = [
            QPointF(x, axes.y(mark.size)) if math.isfinite(mark.size) else None
            for x, mark in zip(across, self.marks, strict=True)
        ]
        painter.setPen(QPen(theme.SOLID_BAR.now, 2))
        for start, end in pairwise(points):
            if start is not None and end is not None:
                painter.drawLine(start, end)
        for index, point in enumerate(points):
            if point is not None or self.marks[index].alarming:
                self._draw_point(painter, index, QPointF(across[index], plot.bottom()) if point is None else point)

    def _draw_point(self, painter: QPainter, index: int, at: QPointF) -> None:
        mark = self.marks[index]
        colour = theme.BAD if mark.alarming else theme.ACCENT
        painter.setPen(QPen(theme.PAPER.now, 1))
        painter.setBrush(colour.now)
        if not math.isfinite(mark.size):  # It stands on the axis, and must not be read off the scale.
            write(painter, QRectF(at.x() - 10, at.y() - 26, 20, 18), "?", colour, CENTRE, bold=True)
        if mark.alarming:
            painter.drawPolygon([at + QPointF(x, y) for x, y in ((0, -7), (7, 0), (0, 7), (-7, 0))])
        else:
            painter.drawEllipse(at, 4, 4)
        if self.is_focused(index) or index == self.hovered:
            painter.setPen(QPen(colour.now, 1))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawEllipse(at, 9, 9)
        if index == (self.current if self.hovered is None else self.hovered):
            top = at.y() + 8 if at.y() < 30 else at.y() - 26
            write(painter, QRectF(at.x() - 160, top, 156, 18), mark.figure, colour, RIGHT, bold=True)

    def _axes(self) -> Axes:
        return Axes.within(QRectF(self.rect()), self.fontMetrics(), *self._range)
