"""A list of labels and figures, each over a bar of its size. It is as tall as its marks."""

from collections.abc import Sequence

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QPainter

from dfarchitect.designer import theme
from dfarchitect.designer.charts.chart import Chart, Mark
from dfarchitect.designer.painting import RIGHT, write
from dfarchitect.designer.plain_text import one_line


class BarChart(Chart):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._full = 1.0

    def show_marks(self, marks: Sequence[Mark], full: float = 0) -> None:
        """`full` is the size that fills the width; by default the largest."""
        self._full = full or max((mark.size for mark in marks), default=0) or 1
        super().show_marks(marks)

    def minimumSizeHint(self) -> QSize:
        return QSize(120, self._step * len(self.marks))

    def place_of(self, index: int) -> QRectF:
        return QRectF(0, index * self._step, self.width(), self._step)

    def mark_at(self, point: QPointF) -> int | None:
        index = int(point.y() // self._step)
        return index if 0 <= index < len(self.marks) else None

    def draw(self, painter: QPainter, exposed: QRectF) -> None:
        first, last = int(exposed.top() // self._step), int(exposed.bottom() // self._step)
        for index in range(max(first, 0), min(last + 1, len(self.marks))):
            self._draw_bar(painter, index)

    @property
    def _step(self) -> int:
        return self.fontMetrics().height() + 6

    def _draw_bar(self, painter: QPainter, index: int) -> None:
        mark, row = self.marks[index], self.place_of(index).adjusted(0.5, 1.5, -2.5, -0.5)
        painter.setPen(Qt.PenStyle.NoPen)
        if self.is_lit(index):
            painter.setBrush(theme.CHOSEN.now)
            painter.drawRoundedRect(row, 3, 3)
        if mark.size > 0:
            length = max(3, row.width() * min(1, mark.size / self._full))
            painter.setBrush((theme.ALARMING_BAR if mark.alarming else theme.BAR).now)
            painter.drawRoundedRect(QRectF(row.left(), row.top(), length, row.height()), 2, 2)
        if self.is_focused(index):
            painter.setPen(theme.ACCENT.now)
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRoundedRect(row, 3, 3)
        text, width_of = row.adjusted(6, 0, -4, 0), self.fontMetrics().horizontalAdvance
        spare = max(text.width() - width_of(one_line(mark.label)) - 12, text.width() / 2)
        taken = min(width_of(one_line(mark.figure)) + 2, spare)
        ink = theme.MUTED if mark.faint else theme.INK
        write(painter, text.adjusted(0, 0, -taken - 8, 0), mark.label, ink, italic=mark.faint)
        ink = theme.MUTED if mark.target is None else theme.LINK
        write(painter, text.adjusted(text.width() - taken, 0, 0, 0), mark.figure, ink, RIGHT)
