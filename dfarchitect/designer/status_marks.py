"""The coloured dot that goes with a value's status, in the knowledge editor and in review."""

from PySide6.QtGui import QIcon, QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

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


class StatusMark(QWidget):
    """A dot on its own. A label's pixmap would keep the theme and the screen density that it was made for."""

    def __init__(self) -> None:
        super().__init__()
        self._icon = QIcon()
        self.setFixedSize(16, 16)

    def show_status(self, status: str | None) -> None:
        self._icon = dot(status) if status else QIcon()
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self._icon.paint(painter, self.rect())
