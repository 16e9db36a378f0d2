"""Tells the user of an exception that nothing caught. Qt would print it where nobody looks, and go on."""

import traceback
from types import TracebackType
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QApplication, QMessageBox

from dfarchitect import __version__
from dfarchitect.designer.plain_text import message_box, one_line

if TYPE_CHECKING:
    from dfarchitect.designer.window import MainWindow


class FaultReporter(QObject):
    _caught = Signal(str, str, str)

    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self._window = window
        self._places: set[str] = set()
        # Queued, since the exception may come from painting, or from another thread.
        self._caught.connect(self._tell, Qt.ConnectionType.QueuedConnection)

    def report(self, kind: type[BaseException], error: BaseException, trace: TracebackType | None) -> None:
        """For `sys.excepthook`."""
        traceback.print_exception(error)
        place = "".join(traceback.format_tb(trace, limit=-1))
        self._caught.emit(place, one_line(f"{kind.__name__}: {error}"), "".join(traceback.format_exception(error)))

    def _tell(self, place: str, summary: str, details: str) -> None:
        if place in self._places:  # One in painting would otherwise open boxes without end.
            self._window.say(f"The same fault again. {summary}")
            return
        self._places.add(place)
        box = message_box(
            QApplication.activeModalWidget() or QApplication.activeWindow() or self._window,
            f"DF Architect met a fault of its own, so the last step may not have been done.\n\n{summary}\n\n"
            "You can go on, and save your work. If you report the fault, include the details.",
        )
        box.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        box.setIcon(QMessageBox.Icon.Critical)
        box.setDetailedText(f"DF Architect {__version__}\n{details}")
        box.setEscapeButton(box.addButton(QMessageBox.StandardButton.Ok))
        box.open()
