"""Shows users' text as it is. Left alone, Qt would read `<b>` as markup and `&` as a shortcut."""

import html
import textwrap

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLabel, QMessageBox, QWidget

Button = QMessageBox.StandardButton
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


def tooltip(text: str) -> str:
    lines = (textwrap.fill(line, _TOOLTIP_WIDTH) for line in text[:_TOOLTIP_CHARACTERS].splitlines())
    return f"<p style='white-space: pre'>{'<br>'.join(map(html.escape, lines))}</p>" if text else ""


def menu_text(text: str) -> str:
    return text.replace("&", "&&")


def ask(parent: QWidget | None, text: str, buttons: Button = Button.Ok) -> Button:
    """Show a message and wait for the button."""
    box = QMessageBox(QMessageBox.Icon.Warning, "DF Architect", "", buttons, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(text)
    answer = Button(box.exec())
    box.deleteLater()
    return answer
