"""Makes the plain buttons, fields and lists of a page."""

from collections.abc import Callable, Mapping

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QComboBox, QHBoxLayout, QLineEdit, QMainWindow, QPushButton, QToolBar, QWidget

from dfarchitect.designer.plain_text import tooltip

Choices = Mapping[str, str]
"""Each text, with what it means."""


def button(text: str, perform: Callable[[], object], hint: str = "") -> QPushButton:
    made = QPushButton(text)
    made.setToolTip(tooltip(hint))
    made.setAutoDefault(False)
    made.clicked.connect(lambda: perform())
    return made


def line_edit(name: str, placeholder: str = "") -> QLineEdit:
    made = QLineEdit()
    made.setAccessibleName(name)
    made.setPlaceholderText(placeholder)
    return made


def choice_box(name: str, choices: Choices) -> QComboBox:
    made = QComboBox()
    made.setAccessibleName(name)
    made.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
    offer(made, choices)
    return made


def offer(box: QComboBox, choices: Choices) -> None:
    """Gives a list these values and labels, keeping its choice if it can, and signalling nothing."""
    if [(box.itemData(at), box.itemText(at)) for at in range(box.count())] == list(choices.items()):
        return
    chosen = box.currentData()
    box.blockSignals(True)
    box.clear()
    for value, text in choices.items():
        box.addItem(text, value)
    box.setCurrentIndex(max(box.findData(chosen), 0))
    box.blockSignals(False)


def choose(box: QComboBox, value: str) -> None:
    """Selects the value, adding it if the list lacks it, as it may after the file was edited by hand."""
    if box.findData(value) < 0:
        box.addItem(value, value)
    box.setCurrentIndex(box.findData(value))


def command_bar(window: QMainWindow) -> QToolBar:
    """A tool bar that can be neither moved nor hidden."""
    bar = window.addToolBar("Commands")
    bar.setMovable(False)
    bar.toggleViewAction().setVisible(False)
    bar.setIconSize(QSize(18, 18))
    bar.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    return bar


def in_line(*widgets: QWidget | None, stretching: QWidget | None = None) -> QHBoxLayout:
    """None is a gap that takes the spare room."""
    line = QHBoxLayout()
    line.setSpacing(6)
    for widget in widgets:
        line.addStretch() if widget is None else line.addWidget(widget, int(widget is stretching))
    return line
