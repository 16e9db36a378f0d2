"""What the window's pages are made of."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QHBoxLayout, QLabel, QSplitter, QVBoxLayout, QWidget

from dfarchitect.designer.plain_text import label


class Bar(QWidget):
    """A line of headings and buttons. None is the gap that takes the spare room."""

    def __init__(self, *parts: QWidget | None) -> None:
        super().__init__()
        self.setFixedHeight(self.fontMetrics().height() + 18)
        line = QHBoxLayout(self)
        line.setContentsMargins(12, 0, 8, 0)
        line.setSpacing(10)
        for part in parts:
            line.addWidget(part) if part else line.addStretch()


def notice() -> QLabel:
    """Text that stands in the middle of a page with nothing else to show."""
    widget = label(role="help", wrap=True)
    widget.setAlignment(Qt.AlignmentFlag.AlignCenter)
    widget.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    return widget


def paper(widget: QWidget) -> None:
    """Give a widget the white ground that charts have."""
    widget.setProperty("role", "paper")
    widget.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)


def stack_up(page: QWidget, *parts: QWidget) -> None:
    """Lay the parts out from the top. The last takes the spare room."""
    layout = QVBoxLayout(page)
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setSpacing(0)
    for part in parts:
        layout.addWidget(part, part is parts[-1])


def split(direction: Qt.Orientation, sizes: dict[QWidget, int]) -> QSplitter:
    splitter = QSplitter(direction)
    splitter.setChildrenCollapsible(False)
    splitter.setHandleWidth(1)
    for widget in sizes:
        splitter.addWidget(widget)
    splitter.setSizes(list(sizes.values()))
    return splitter
