"""Shows users' text as it is. Left alone, Qt would read `<b>` as markup and `&` as a shortcut."""

import html
import textwrap

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QLabel, QMessageBox, QWidget

Button = QMessageBox.StandardButton
_LINE_CHARACTERS = 300
_TOOLTIP_WIDTH = 80
_TOOLTIP_CHARACTERS = 2_000


def label(text: str = "", role: str = "", *, wrap: bool = False) -> QLabel:
    """`role` picks a look from the theme's style sheet."""
    widget = QLabel()
    widget.setTextFormat(Qt.TextFormat.PlainText)
    widget.setText(text)
    widget.setProperty("role", role)
    widget.setWordWrap(wrap)
    return widget


class ElidedLabel(QLabel):
    """One line, which is cut short where there is no room for it."""

    def __init__(self, role: str = "") -> None:
        super().__init__()
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setProperty("role", role)

    def set_text(self, text: str) -> None:
        self.setText(one_line(text))
        self.setToolTip(tooltip(text))

    def minimumSizeHint(self) -> QSize:
        return QSize(min(60, self.sizeHint().width()), self.sizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        shown = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width() + 1)
        with QPainter(self) as painter:
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine, shown)


def one_line(text: str) -> str:
    return text[:_LINE_CHARACTERS].replace("\n", " ↵ ").replace("\t", "⇥")


def tooltip(text: str) -> str:
    lines = (textwrap.fill(line, _TOOLTIP_WIDTH) for line in text[:_TOOLTIP_CHARACTERS].splitlines())
    return f"<p style='white-space: pre'>{'<br>'.join(map(html.escape, lines))}</p>" if text else ""


def menu_text(text: str) -> str:
    return text.replace("&", "&&")


def ask(parent: QWidget | None, text: str, buttons: Button = Button.Ok) -> Button:
    """Show a message and wait for the button."""
    box = message_box(parent, text, buttons)
    answer = Button(box.exec())
    box.deleteLater()
    return answer


def ask_which(parent: QWidget, text: str, *answers: str, neither: str = "Cancel") -> str | None:
    """Wait for one of the answers, of which Enter gives the first. None for `neither`, which Esc gives."""
    box = message_box(parent, text)
    buttons = [box.addButton(answer, QMessageBox.ButtonRole.AcceptRole) for answer in answers]
    box.setDefaultButton(buttons[0])
    box.setEscapeButton(box.addButton(neither, QMessageBox.ButtonRole.RejectRole))
    box.exec()
    clicked = box.clickedButton()
    box.deleteLater()
    return next((answer for answer, button in zip(answers, buttons, strict=True) if button is clicked), None)


def message_box(parent: QWidget | None, text: str, buttons: Button = Button.NoButton) -> QMessageBox:
    box = QMessageBox(QMessageBox.Icon.Warning, "DF Architect", "", buttons, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(text)
    return box
