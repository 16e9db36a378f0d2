"""A histogram of the pairs' weights, whose cut-offs can be dragged."""

import math
from collections.abc import Sequence
from itertools import pairwise

from PySide6.QtCore import QLineF, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPen

from dfarchitect.designer import theme
from dfarchitect.designer.charts.axes import ticks, written
from dfarchitect.designer.charts.chart import Chart, Mark
from dfarchitect.designer.painting import CENTRE, RIGHT, write
from dfarchitect.phrases import counted
from dfarchitect.review.summary import Bar

REVIEW, MATCH, MINIMUM = "review", "match", "minimum"
_COLOURS = {REVIEW: theme.WARNING, MATCH: theme.GOOD, MINIMUM: theme.GOOD}
_ZONES = (theme.SOLID_NEUTRAL, theme.SOLID_ALARMING_BAR, theme.SOLID_GOOD)
_ZONES_BY_CUTOFFS = ((theme.SOLID_BAR,), _ZONES[::2], _ZONES)
_ROOM_BELOW_MINIMUM = 15
_REACH = 9
_KEY_STEP = 0.5
_SMALL = 0.88


def pairs_above(bars: Sequence[Bar], weight: float) -> float:
    """A bar that the weight falls in counts in proportion."""
    return sum(bar.pairs * max(0, min(1, (bar.high - weight) / ((bar.high - bar.low) or 1))) for bar in bars)


class WeightChart(Chart):
    """The heights are logarithmic, since the pairs that are no match far outnumber the rest."""

    dragged = Signal()
    dropped = Signal(str)
    """The name of the cut-off that was moved."""

    def __init__(self) -> None:
        super().__init__("Weights")
        self.bars: Sequence[Bar] = ()
        self.cutoffs: dict[str, float] = {}
        self.pair: float | None = None
        """The weight of the pair on show."""
        self._span = (0.0, 1.0)
        self._active = MATCH
        self._before: dict[str, float] | None = None
        """Where the cut-offs were, while one is being moved."""
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def show_bars(self, bars: Sequence[Bar], cutoffs: dict[str, float]) -> None:
        self.bars, self.cutoffs, self._before = bars, dict(cutoffs), None
        if self._active not in cutoffs:
            self._active = MINIMUM if MINIMUM in cutoffs else MATCH
        if bars and MINIMUM in cutoffs:
            self._span = (max(0, min(bars[0].low, cutoffs[MINIMUM]) - _ROOM_BELOW_MINIMUM), 100)
        elif bars:
            lows, highs = ([weight + room for weight in cutoffs.values()] for room in (-2, 2))
            self._span = (min([bars[0].low, *lows]), max([bars[-1].high, *highs]))
        self.show_marks([Mark(f"{bar.low:g} to {bar.high:g}", bar.pairs, counted(bar.pairs, "pair")) for bar in bars])

    def minimumSizeHint(self) -> QSize:
        return QSize(240, 110)

    def x_of(self, weight: float) -> float:
        (low, high), plot = self._span, self._plot
        return plot.left() + plot.width() * (max(low, min(weight, high)) - low) / ((high - low) or 1)

    def place_of(self, index: int) -> QRectF:
        bar, plot = self.bars[index], self._plot
        return QRectF(QPointF(self.x_of(bar.low), plot.top()), QPointF(self.x_of(bar.high), plot.bottom()))

    def draw(self, painter: QPainter, exposed: QRectF) -> None:
        plot, powers = self._plot, len(str(max(bar.pairs for bar in self.bars)))

        def y_of(pairs: int) -> float:
            return plot.bottom() - plot.height() * (math.log10(pairs) + 0.3) / (powers + 0.3)

        for power in range(0, powers + 1, math.ceil(18 * powers / plot.height())):
            y = round(y_of(10**power)) + 0.5
            painter.setPen(theme.GRID.now)
            painter.drawLine(QLineF(plot.left(), y, plot.right(), y))
            write(painter, QRectF(0, y - 10, plot.left() - 6, 20), written(10**power), theme.MUTED, RIGHT, scale=_SMALL)
        for index, bar in enumerate(self.bars):
            if bar.pairs:
                box = self.place_of(index).adjusted(0.5, 0, -0.5, 0)
                box.setTop(y_of(bar.pairs))
                self._fill_by_zone(painter, box)
        painter.setPen(theme.EDGE.now)
        painter.drawLine(QLineF(plot.bottomLeft(), plot.bottomRight()))
        for tick in ticks(*self._span, int(plot.width() // 50)):
            if self._span[0] <= tick <= self._span[1]:
                box = QRectF(self.x_of(tick) - 25, plot.bottom() + 3, 50, self.fontMetrics().height())
                write(painter, box, written(tick), theme.MUTED, CENTRE, scale=_SMALL)
        for name in self.cutoffs:
            self._draw_cutoff(painter, name)
        if self.pair is not None:
            x, y = self.x_of(self.pair), plot.bottom()
            painter.setPen(theme.PAPER.now)
            painter.setBrush(theme.INK.now)
            painter.drawPolygon([QPointF(x, y), QPointF(x - 7, y - 12), QPointF(x + 7, y - 12)])

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (name := self._cutoff_at(event.position())):
            self._active, self._before = name, dict(self.cutoffs)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._before is not None and event.buttons():
            (low, high), plot = self._span, self._plot
            self._move_to(low + (high - low) * (event.position().x() - plot.left()) / plot.width())
        else:
            near = self._cutoff_at(event.position())
            self.setCursor(Qt.CursorShape.SplitHCursor if near else Qt.CursorShape.ArrowCursor)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        self._drop()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if REVIEW in self.cutoffs and event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
            self._active = REVIEW if self._active == MATCH else MATCH
            self.update()
        elif self.cutoffs and event.key() in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            self._before = self._before or dict(self.cutoffs)
            step = 1 if self._active == MINIMUM else _KEY_STEP
            self._move_to(self.cutoffs[self._active] + (step if event.key() == Qt.Key.Key_Right else -step))
        else:
            event.ignore()

    def keyReleaseEvent(self, event: QKeyEvent) -> None:
        if not event.isAutoRepeat():
            self._drop()

    @property
    def _plot(self) -> QRectF:
        metrics, most = self.fontMetrics(), max((bar.pairs for bar in self.bars), default=0)
        left, line = metrics.horizontalAdvance(written(10 ** len(str(most)))) + 8, metrics.height() + 5
        return QRectF(self.rect()).adjusted(left, line + 4 if self.cutoffs else 8, -14, -line)

    def _fill_by_zone(self, painter: QPainter, box: QRectF) -> None:
        edges = [0, *sorted(map(self.x_of, self.cutoffs.values())), self.width()]
        for (left, right), colour in zip(pairwise(edges), _ZONES_BY_CUTOFFS[len(self.cutoffs)], strict=True):
            painter.fillRect(box.intersected(QRectF(left, 0, right - left, self.height())), colour.now)

    def _flag(self, name: str) -> QRectF:
        """The flags face away from each other, so that both can be taken hold of where the cut-offs meet."""
        metrics = self.fontMetrics()
        width = metrics.horizontalAdvance("Minimum 100" if name == MINIMUM else "Review -00.0") + 10
        return QRectF(self.x_of(self.cutoffs[name]) - (width if name == REVIEW else 0), 2, width, metrics.height() + 3)

    def _draw_cutoff(self, painter: QPainter, name: str) -> None:
        x, flag, colour = self.x_of(self.cutoffs[name]), self._flag(name), _COLOURS[name].now
        painter.setPen(QPen(colour, 2))
        painter.drawLine(QLineF(x, flag.top() + 2, x, self._plot.bottom()))
        painter.setPen(QPen(theme.INK.now, 2) if self.hasFocus() and name == self._active else Qt.PenStyle.NoPen)
        painter.setBrush(colour)
        flag.moveLeft(max(0, min(flag.left(), self.width() - flag.width())))
        painter.drawRoundedRect(flag, 3, 3)
        value = format(self.cutoffs[name], "g" if name == MINIMUM else ".1f")
        write(painter, flag, f"{name.capitalize()} {value}", theme.PAPER, CENTRE, scale=0.95)

    def _cutoff_at(self, point: QPointF) -> str | None:
        if flagged := [name for name in self.cutoffs if self._flag(name).contains(point)]:
            return flagged[0]
        away = {name: abs(self.x_of(self.cutoffs[name]) + (name == MATCH) - point.x()) for name in self.cutoffs}
        return min((name for name in away if away[name] <= _REACH), key=away.__getitem__, default=None)

    def _move_to(self, weight: float) -> None:
        """The match cut-off pushes the review cut-off down before it, and is never pushed itself."""
        assert self._before is not None
        weight = round(max(self._span[0], min(weight, self._span[1])), 1)
        if self._active == MINIMUM:
            self.cutoffs = {MINIMUM: round(weight)}
        elif self._active == MATCH:
            self.cutoffs = {REVIEW: min(self._before[REVIEW], weight), MATCH: weight}
        else:
            self.cutoffs[REVIEW] = min(weight, self.cutoffs[MATCH])
        self.update()
        self.dragged.emit()

    def _drop(self) -> None:
        before, self._before = self._before, None
        if before is not None and before != self.cutoffs:
            self.dropped.emit(self._active)
