"""Works the window, and saves a picture only if it shows what its page says and no path of this machine."""

import re
import time
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QEvent, QSize
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QApplication,
    QComboBox,
    QHeaderView,
    QLabel,
    QLineEdit,
    QPlainTextEdit,
    QStatusBar,
    QTextEdit,
    QWidget,
)

from dfarchitect.designer.job_tab import JobTab
from dfarchitect.designer.window import MainWindow

SCREEN = QSize(1366, 768)
_PATIENCE_SECONDS, _ROWS_IN_VIEW = 120, 60
Found = TypeVar("Found")
Widget = TypeVar("Widget", bound=QWidget)


class Camera:
    def __init__(self, window: MainWindow, into: Path, private: Sequence[Path], patience: float = 30) -> None:
        self.window, self._into, self._private, self._patience = window, into, private, patience

    @property
    def tab(self) -> JobTab:
        return self.window.tab

    def settle(self) -> None:
        wait_for(lambda: self.tab.checker.idle and not self.tab.busy, "the job's work to end")

    def open_example(self, name: str) -> None:
        self.window.tabs.open_example(name)
        self.close_other_jobs()

    def close_other_jobs(self) -> None:
        self.window.tabs.close_others(self.tab)
        self.settle()

    def press(self, keys: str) -> None:
        """With the focus on the canvas."""
        press(self.tab.canvas.viewer, keys)
        self.settle()

    def take(self, name: str, widget: QWidget, *shown: str) -> None:
        def lacking() -> list[str]:
            return [words for words in shown if words not in text_in(widget)]

        wait_for(lambda: not lacking(), lambda: f"{name} to show {lacking()} in:\n{text_in(widget)}", self._patience)
        self.window.statusBar().clearMessage()
        QTest.qWait(300)  # Layouts, and requests that start after a pause.
        wait_for(lambda: self.tab.engine_worker.idle and self.tab.planning_worker.idle, "the workers")
        wait_for(lambda: not re.search(r"Background work: \d", text_in(widget)), "the status bar")
        for line in text_in(widget).splitlines():
            if any(f"{path}/" in f"{line}/" for path in self._private):
                raise SystemExit(f"{name} would show a path of this machine: {line}")
        self._into.mkdir(parents=True, exist_ok=True)
        if not widget.grab().save(str(self._into / f"{name}.png")):
            raise SystemExit(f"Cannot write {name}.png in {self._into}.")


def wait_for(
    condition: Callable[[], Found | None], what: str | Callable[[], str], seconds: float = _PATIENCE_SECONDS
) -> Found:
    deadline = time.monotonic() + seconds
    while True:
        QApplication.processEvents()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
        if found := condition():
            return found
        if time.monotonic() > deadline:
            raise SystemExit(f"Gave up waiting for {what if isinstance(what, str) else what()}")
        time.sleep(0.01)


def visible(kind: type[Widget], inside: QWidget | None = None) -> Widget:
    def look() -> Widget | None:
        widgets = inside.findChildren(kind) if inside else QApplication.topLevelWidgets()
        return next((one for one in widgets if isinstance(one, kind) and one.isVisible()), None)

    return wait_for(look, f"a {kind.__name__}")


def click(inside: QWidget, text: str) -> None:
    """The button that a page names."""

    def look() -> QAbstractButton | None:
        usable = (one for one in inside.findChildren(QAbstractButton) if one.isVisible() and one.isEnabled())
        return next((one for one in usable if one.text().replace("&", "") == text), None)

    wait_for(look, f"the button '{text}'").click()


def press(widget: QWidget, keys: str) -> None:
    widget.window().activateWindow()
    widget.setFocus()
    focused = wait_for(
        lambda: (widget.hasFocus() and QApplication.focusWidget()) or None, f"the focus, to press {keys}"
    )
    QTest.keySequence(focused, QKeySequence(keys))


def text_in(part: QWidget) -> str:
    widgets = (one for one in part.findChildren(QWidget) if one.isVisible() and one.window() is part.window())
    return "\n".join(text for widget in widgets for text in _texts(widget))


def _texts(widget: QWidget) -> Iterator[str]:
    match widget:
        case QLineEdit():
            yield widget.text() or widget.placeholderText()
        case QLabel() | QAbstractButton():
            yield from (widget.text(), widget.accessibleDescription())
        case QPlainTextEdit() | QTextEdit():
            yield widget.toPlainText()
        case QComboBox():
            yield widget.currentText()
        case QStatusBar():
            yield widget.currentMessage()
        case QAbstractItemView() if (model := widget.model()) and not isinstance(widget, QHeaderView):
            for row in range(min(model.rowCount(), _ROWS_IN_VIEW)):
                column = 0
                while (cell := model.index(row, column)).isValid():
                    yield str(cell.data() or "")
                    column += 1
