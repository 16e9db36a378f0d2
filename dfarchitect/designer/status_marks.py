"""The coloured dot that goes with a value's status, in the knowledge editor and in review."""

from PySide6.QtGui import QIcon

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


def dot(status: str) -> QIcon:
    return theme.dot(_COLOURS.get(status.lower(), theme.EDGE))
