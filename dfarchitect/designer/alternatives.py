"""A question whose buttons say what they do."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox, QWidget

_Role = QMessageBox.ButtonRole


def ask_which(parent: QWidget, text: str, *answers: str, neither: str = "Cancel") -> str | None:
    """Wait for one of the answers, of which Enter gives the first. None for `neither`, which Esc gives."""
    box = QMessageBox(QMessageBox.Icon.Warning, "DF Architect", "", QMessageBox.StandardButton.NoButton, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(text)
    buttons = [box.addButton(answer, _Role.AcceptRole) for answer in answers]
    box.setDefaultButton(buttons[0])
    box.setEscapeButton(box.addButton(neither, _Role.RejectRole))
    box.exec()
    clicked = box.clickedButton()
    box.deleteLater()
    return next((answer for answer, button in zip(answers, buttons, strict=True) if button is clicked), None)
