"""The small chart in a column's header: a histogram or the commonest values, over the missing share."""

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QFont, QFontMetrics, QPainter

from dfarchitect.browsing.figures import Bar, Summary
from dfarchitect.browsing.view import Missing, OneOf
from dfarchitect.designer import theme
from dfarchitect.designer.plain_text import one_line
from dfarchitect.designer.preview.phrasing import share

_BARS_HEIGHT = 16
_NARROWEST_BAR = 4
_NARROWEST_LABEL = 22
_CENTRED = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextSingleLine


def small(font: QFont) -> QFont:
    made = QFont(font)
    made.setPixelSize(max(10, round(QFontMetrics(font).height() * 0.62)))
    return made


def chart_height(font: QFont) -> int:
    return _BARS_HEIGHT + QFontMetrics(small(font)).height() + 2


class HeaderChart:
    def __init__(self, summary: Summary, area: QRect) -> None:
        self._summary = summary
        self._bars = QRectF(area.left(), area.top(), area.width(), _BARS_HEIGHT)
        self.foot = QRectF(area).adjusted(0, _BARS_HEIGHT, 0, -1)
        """Where the missing share stands."""
        self.places = self._in_steps() if summary.span else self._by_share()
        """Each bar, with the area in which a click means it."""

    def bar_at(self, x: float, y: float) -> Bar | None:
        return next((bar for bar, place in self.places if bar.rows and place.contains(x, y)), None)

    def missing_at(self, x: float, y: float) -> Missing | None:
        return Missing(self._summary.column) if self._summary.missing and self.foot.contains(x, y) else None

    def paint(self, painter: QPainter, pointed: Bar | None) -> None:
        summary = self._summary
        painter.setFont(small(painter.font()))
        if summary.span:
            self._paint_histogram(painter, pointed)
        elif summary.distinct:
            self._paint_values(painter, pointed)
        painter.setPen((theme.WARNING if summary.missing else theme.FAINT).now)
        text = f"{share(summary.missing, summary.rows)} missing"
        painter.drawText(self.foot, Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine, text)

    def _in_steps(self) -> list[tuple[Bar, QRectF]]:
        area, bars = self._bars, self._summary.bars
        step = area.width() / len(bars)
        return [(bar, QRectF(area.left() + n * step, area.top(), step, area.height())) for n, bar in enumerate(bars)]

    def _by_share(self) -> list[tuple[Bar, QRectF]]:
        """Side by side, each as wide as its share of the values."""
        summary, area = self._summary, self._bars
        bars = summary.bars
        if summary.distinct > len(bars):
            bars = tuple(bar for bar in bars if bar.rows > 1)  # Among many values, one that occurs once is not common.
        spare, left, places = area.width() - _NARROWEST_BAR * len(bars), area.left(), []
        for bar in bars:
            width = _NARROWEST_BAR + spare * bar.rows / (summary.rows - summary.missing)
            places.append((bar, QRectF(left, area.top(), width, area.height())))
            left += width
        return places

    def _paint_histogram(self, painter: QPainter, pointed: Bar | None) -> None:
        tallest = max(bar.rows for bar in self._summary.bars)
        painter.fillRect(self._bars.adjusted(0, _BARS_HEIGHT - 1, -1, 0), theme.LINE.now)
        for bar, place in self.places:
            if bar.rows:
                height = max(2, round(place.height() * bar.rows / tallest))
                colour = theme.ACCENT if bar == pointed else theme.SOLID_BAR
                painter.fillRect(place.adjusted(0, place.height() - height, -1, 0), colour.now)

    def _paint_values(self, painter: QPainter, pointed: Bar | None) -> None:
        def segment(place: QRectF, ground: theme.Colour, text: str, ink: theme.Colour) -> None:
            painter.fillRect(place.adjusted(0, 1, -1, 0), ground.now)
            if place.width() >= _NARROWEST_LABEL:
                painter.setPen(ink.now)
                fitting = painter.fontMetrics().elidedText(text, Qt.TextElideMode.ElideRight, int(place.width()) - 3)
                painter.drawText(place.adjusted(0, 1, 0, 0), _CENTRED, fitting)

        rest = QRectF(self._bars)
        for bar, place in self.places:
            assert isinstance(bar.filter, OneOf)
            is_thin = place.width() < _NARROWEST_LABEL
            ground = theme.ACCENT if bar == pointed else theme.SOLID_BAR if is_thin else theme.BAR
            segment(place, ground, one_line(bar.filter.values[0]), theme.PAPER if bar == pointed else theme.INK)
            rest.setLeft(place.right())
        if others := self._summary.distinct - len(self.places):
            text = f"{others:,} {'more' if self.places else 'distinct'}"
            fits = painter.fontMetrics().horizontalAdvance(text) + 4 <= rest.width()
            segment(rest, theme.GRID, text if fits else f"+{others:,}", theme.MUTED)
