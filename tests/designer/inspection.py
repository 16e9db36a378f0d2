"""Finds what would keep somebody from using a window: on a small screen, by keyboard, or with a screen reader."""

import os
from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QAbstractSlider,
    QAbstractSpinBox,
    QApplication,
    QComboBox,
    QHeaderView,
    QLabel,
    QLineEdit,
    QMainWindow,
    QPlainTextEdit,
    QPushButton,
    QScrollBar,
    QTabBar,
    QTextEdit,
    QWidget,
)

from dfarchitect.designer import theme
from dfarchitect.designer.charts.chart import Chart
from dfarchitect.designer.plain_text import ElidedLabel

ROOM = QSize(1358, 690)
"""1366 by 768, less a task bar and the window's frame."""
_FIELDS = (QAbstractItemView, QAbstractSlider, QAbstractSpinBox, QComboBox, QLineEdit, QPlainTextEdit, QTextEdit, Chart)


def faults_of(part, name):
    """With DFARCHITECT_PICTURES set to a folder, it also saves the window there in both themes."""
    window = part.window()
    if isinstance(window, QMainWindow):
        window.resize(ROOM)
    for _ in range(3):  # A layout's change reaches its parent in the next turn.
        QApplication.processEvents()
    assert part.isVisible(), name
    found = []
    if window.size().boundedTo(ROOM) != window.size():
        found.append(f"needs {window.width()} by {window.height()}")
    for widget in part.findChildren(QWidget):
        if widget.isVisible() and widget.window() is window and not _is_inner(widget):
            found += [f"{_describe(widget)} {fault}" for fault in _faults(widget)]
    if folder := os.environ.get("DFARCHITECT_PICTURES"):
        for choice in ("dark", "light"):
            theme.choose(choice)
            QApplication.processEvents()
            part.grab().save(str(Path(folder) / f"{name}-{choice}.png"))
        theme.choose("system")
    return [f"{name}: {fault}" for fault in found]


def _faults(widget):
    is_field = isinstance(widget, _FIELDS)
    if (is_field or isinstance(widget, QAbstractButton)) and not _name(widget):
        yield "has no accessible name"
    if is_field and widget.isEnabled() and not _takes_tab(widget) and not widget.accessibleDescription():
        yield "is out of the keyboard's reach, and does not say which keys serve instead"
    if isinstance(widget, QAbstractItemView) and widget.tabKeyNavigation() and _takes_tab(widget):
        yield "traps the Tab key"
    is_one_line = isinstance(widget, QLabel) and not isinstance(widget, ElidedLabel) and not widget.wordWrap()
    if (is_one_line or isinstance(widget, QPushButton)) and widget.width() < widget.minimumSizeHint().width():
        yield "is clipped"
    wraps = isinstance(widget, QLabel) and widget.wordWrap() and widget.text()
    if wraps and widget.height() < widget.heightForWidth(widget.width()):
        yield "loses its last lines"


def _takes_tab(widget):
    return bool(widget.focusPolicy().value & Qt.FocusPolicy.TabFocus.value)


def _name(widget):
    if isinstance(widget, QAbstractButton):
        return widget.accessibleName() or widget.text()
    buddies = (one for one in widget.parentWidget().findChildren(QLabel) if one.buddy() is widget)
    return widget.accessibleName() or "".join(one.text() for one in buddies)


def _is_inner(widget):
    """Qt's own parts of a control."""
    owners = (QAbstractSpinBox, QComboBox, QLineEdit, QTabBar, QAbstractItemView)
    return isinstance(widget, QHeaderView | QScrollBar) or isinstance(widget.parentWidget(), owners)


def _describe(widget):
    text = widget.text() if isinstance(widget, QLabel | QAbstractButton) else getattr(widget, "placeholderText", str)()
    return f"{type(widget).__name__} '{widget.accessibleName() or text}' in {type(widget.parentWidget()).__name__}"
