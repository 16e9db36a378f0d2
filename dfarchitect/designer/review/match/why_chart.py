"""What each field says for a pair or against it: bars to either side of a line."""

from PySide6.QtCore import QLineF, QRectF, QSize, Qt
from PySide6.QtGui import QPainter

from dfarchitect.designer import theme
from dfarchitect.designer.charts.chart import Chart, Mark
from dfarchitect.designer.painting import RIGHT, write
from dfarchitect.review.summary import Why

_FOR, _AGAINST = theme.SOLID_GOOD, theme.SOLID_BAD
_FIGURE_WIDTH = 54


class WhyChart(Chart):
    def __init__(self) -> None:
        super().__init__("Why")
        self._levels: list[str] = []
        self._is_score = False
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def show_why(self, why: Why | None, unit: str = "weight") -> None:
        reasons = why.reasons if why else ()
        self._levels, self._is_score = [one.level for one in reasons], unit != "weight"
        marks = []
        for one in reasons:
            figure = {
                "weight": f"{one.amount:+.1f}" if round(one.amount, 1) else "0",
                "score": f"{one.amount:.0f}",
            }.get(unit)
            figure = figure or ("agrees" if one.amount else "no")
            marks.append(Mark(one.field, one.amount, figure, f"{one.field}: {one.level}, {figure}"))
        self.show_marks(marks)

    def minimumSizeHint(self) -> QSize:
        return QSize(240, self._step * len(self.marks))

    def place_of(self, index: int) -> QRectF:
        return QRectF(0, index * self._step, self.width(), self._step)

    def draw(self, painter: QPainter, exposed: QRectF) -> None:
        width_of, sizes = self.fontMetrics().horizontalAdvance, [mark.size for mark in self.marks]
        names = min(max(width_of(mark.label) for mark in self.marks) + 18, self.width() * 0.3)
        levels = min(max(map(width_of, self._levels)) + 12, self.width() * 0.38)
        low, high = min(0, *sizes), max(100 if self._is_score else 1, *sizes)
        scale = (self.width() - names - levels - _FIGURE_WIDTH - 12) / (high - low)
        zero = names + levels - low * scale
        for index, (mark, level) in enumerate(zip(self.marks, self._levels, strict=True)):
            row = self.place_of(index)
            if self.is_focused(index):
                painter.fillRect(row, theme.CHOSEN.now)
            write(painter, QRectF(6, row.top(), names - 12, row.height()), mark.label)
            write(painter, QRectF(names, row.top(), levels - 8, row.height()), level, theme.MUTED)
            bar = QRectF(zero, row.top() + 4, mark.size * scale, row.height() - 8).normalized()
            painter.fillRect(bar, (theme.SOLID_BAR if self._is_score else _FOR if mark.size > 0 else _AGAINST).now)
            write(painter, row.adjusted(0, 0, -6, 0), mark.figure, side=RIGHT)
        painter.setPen(theme.EDGE.now)
        painter.drawLine(QLineF(zero, 0, zero, self._step * len(self.marks)))

    @property
    def _step(self) -> int:
        return self.fontMetrics().height() + 5
