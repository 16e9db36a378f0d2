"""Upright bars side by side. A mark's label is written at its left edge."""

from PySide6.QtCore import QRectF, QSize
from PySide6.QtGui import QPainter

from dfarchitect.designer import theme
from dfarchitect.designer.charts.axes import Axes
from dfarchitect.designer.charts.chart import Chart


class Histogram(Chart):
    def minimumSizeHint(self) -> QSize:
        return QSize(120, 70)

    def place_of(self, index: int) -> QRectF:
        """The whole height, so that a low bar is as easy to hit as a tall one."""
        return self._slot(self._axes().plot, index)

    def draw(self, painter: QPainter, exposed: QRectF) -> None:
        axes = self._axes()
        slots = [self._slot(axes.plot, index) for index in range(len(self.marks))]
        for index, slot in enumerate(slots):
            if self.is_lit(index):
                painter.fillRect(slot, theme.CHOSEN.now)
        axes.draw(painter, [(slot.left(), mark.label) for slot, mark in zip(slots, self.marks, strict=True)])
        for index, (slot, mark) in enumerate(zip(slots, self.marks, strict=True)):
            if mark.size > 0:
                bar = slot.adjusted(0.5, 0, -0.5, 0)
                bar.setTop(min(axes.y(mark.size), slot.bottom() - 2))
                colour = (theme.SOLID_ALARMING_BAR if mark.alarming else theme.SOLID_BAR).now
                painter.fillRect(bar, colour.darker(125) if self.is_lit(index) else colour)

    def _axes(self) -> Axes:
        tallest = max(mark.size for mark in self.marks)
        return Axes.within(QRectF(self.rect()), self.fontMetrics(), 0, tallest, whole=True)

    def _slot(self, plot: QRectF, index: int) -> QRectF:
        width = plot.width() / len(self.marks)
        return QRectF(plot.left() + index * width, plot.top(), width, plot.height())
