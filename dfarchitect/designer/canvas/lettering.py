"""Text on the canvas."""

from functools import cache, lru_cache

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFont, QFontMetricsF, QPainter

from dfarchitect.designer import theme

_LEGIBLE_ZOOM = 0.3
_NAME_SIZES = (13, 12, 11)
_LINE = Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine
_LEFT, _RIGHT = _LINE | Qt.AlignmentFlag.AlignLeft, _LINE | Qt.AlignmentFlag.AlignRight


def is_legible(painter: QPainter) -> bool:
    """From further away, text and icons are left out: they are most of the time that a large job takes to paint."""
    return painter.worldTransform().m11() >= _LEGIBLE_ZOOM


@cache
def font(size: int, *, bold: bool = False, italic: bool = False) -> QFont:
    made = QFont()
    made.setPixelSize(size)
    made.setBold(bold)
    made.setItalic(italic)
    made.setHintingPreference(QFont.HintingPreference.PreferNoHinting)  # So that text is as wide at any zoom.
    return made


@lru_cache(maxsize=4096)
def fitted(text: str, width: float, size: int, bold: bool = False) -> tuple[str, float]:
    """As much of a text as fits, and the width of that."""
    metrics = QFontMetricsF(font(size, bold=bold))
    shown = metrics.elidedText(text, Qt.TextElideMode.ElideRight, width, Qt.TextFlag.TextSingleLine)
    return shown, metrics.horizontalAdvance(shown)


@lru_cache(maxsize=4096)
def fitted_name(name: str, width: float) -> tuple[str, int]:
    """A node's name and its size. A long one shrinks, then loses its middle: names differ at the end."""
    for size in _NAME_SIZES:
        metrics = QFontMetricsF(font(size, bold=True))
        shown = metrics.elidedText(name, Qt.TextElideMode.ElideMiddle, width, Qt.TextFlag.TextSingleLine)
        if shown == name:
            break
    return shown, size


def write(
    painter: QPainter,
    box: QRectF,
    text: str,
    colour: theme.Colour,
    size: int,
    *,
    bold: bool = False,
    right: bool = False,
) -> float:
    """One line. Gives the width of what it wrote."""
    shown, width = fitted(text, box.width(), size, bold)
    painter.setFont(font(size, bold=bold))
    painter.setPen(colour.now)
    painter.drawText(box, _RIGHT if right else _LEFT, shown)
    return width
