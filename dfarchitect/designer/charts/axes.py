"""The frame that a histogram and a line chart share: a scale up the side, and labels along the foot."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from PySide6.QtCore import QLineF, QRectF
from PySide6.QtGui import QFontMetrics, QPainter

from dfarchitect.designer import theme
from dfarchitect.designer.painting import CENTRE, RIGHT, write

_SMALL = 0.88
_WIDEST_LABEL = 150


def ticks(low: float, high: float, most: int, *, whole: bool = False) -> list[float]:
    """Round numbers at even steps, from at or below `low` to at or above `high`."""
    if high <= low:
        low, high = min(low, 0), max(high, 0) or float(low == 0)
    rough = (high - low) / max(most, 1)
    power = 10.0 ** math.floor(math.log10(rough))
    step = max(next(power * factor for factor in (1, 2, 5, 10) if power * factor >= rough), float(whole))
    return [step * number for number in range(math.floor(low / step), math.ceil(high / step) + 1)]


def written(number: float) -> str:
    return f"{number:,.12g}"


@dataclass(frozen=True)
class Axes:
    plot: QRectF
    ticks: Sequence[float]

    @classmethod
    def within(cls, room: QRectF, metrics: QFontMetrics, low: float, high: float, *, whole: bool = False) -> "Axes":
        scale = ticks(low, high, max(2, int(room.height() // 42)), whole=whole)
        margin = max(metrics.horizontalAdvance(written(tick)) for tick in scale) + 8
        return cls(room.adjusted(margin, metrics.height() / 2 + 2, -8, -metrics.height() - 6), scale)

    def y(self, value: float) -> float:
        low, high = self.ticks[0], self.ticks[-1]
        return self.plot.bottom() - self.plot.height() * (value - low) / (high - low)

    def draw(self, painter: QPainter, labels: Sequence[tuple[float, str]]) -> None:
        """`labels` are places along the foot with their texts, of which as many are written as fit."""
        plot, metrics = self.plot, painter.fontMetrics()
        for tick in self.ticks:
            y = round(self.y(tick)) + 0.5
            painter.setPen((theme.EDGE if tick == self.ticks[0] else theme.GRID).now)
            painter.drawLine(QLineF(plot.left(), y, plot.right(), y))
            write(painter, QRectF(0, y - 10, plot.left() - 6, 20), written(tick), theme.MUTED, RIGHT, scale=_SMALL)
        width = min(max(metrics.horizontalAdvance(text) for _, text in labels) * _SMALL + 8, _WIDEST_LABEL)
        free = -math.inf
        for x, text in labels[:: math.ceil((width + 10) * len(labels) / max(plot.width(), 1))]:
            left = max(0, min(x - width / 2, plot.right() + 8 - width))
            if text and left >= free:  # One at an end has been moved inward.
                painter.setPen(theme.EDGE.now)
                painter.drawLine(QLineF(x, plot.bottom(), x, plot.bottom() + 4))
                box = QRectF(left, plot.bottom() + 4, width, metrics.height())
                write(painter, box, text, theme.MUTED, CENTRE, scale=_SMALL)
                free = left + width
