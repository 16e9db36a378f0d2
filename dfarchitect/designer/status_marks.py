"""The coloured dot that goes with a value's status, in the knowledge editor and in review."""

from functools import cache

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon, QPainter, QPen, QPixmap

from dfarchitect.designer import theme

_COLOURS = {
    "correct": theme.GOOD,
    "synonym": theme.SOLID_GOOD,
    "corrected": theme.ACCENT,
    "error": theme.ACCENT,
    "suggested": theme.SOLID_ALARMING_BAR,
    "new": theme.NOVEL,
    "invalid": theme.BAD,
}


@cache
def dot(status: str) -> QIcon:
    picture = QPixmap(32, 32)
    picture.fill(Qt.GlobalColor.transparent)
    with QPainter(picture) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(QPen(theme.PAPER.now, 2))
        painter.setBrush(_COLOURS.get(status.lower(), theme.FAINT).now)
        painter.drawEllipse(6, 6, 20, 20)
    icon = QIcon(picture)
    icon.addPixmap(picture, QIcon.Mode.Selected)
    return icon
