"""Like probe.py, but it tells only what a newcomer could read: the active window's words and buttons."""

import json
import os
import signal
import sys

from PySide6.QtCore import QEvent, QObject, QSocketNotifier, QUrl, Slot
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QAbstractButton, QApplication, QLabel, QWidget

from dfarchitect.cli.main import main
from dfarchitect.designer.window import MainWindow


class Spreadsheet(QObject):
    """Stands in for the program that the system would open a file in."""

    opened = None

    @Slot(QUrl)
    def open(self, url):
        self.opened = url.toLocalFile()


def describe():
    window = next(widget for widget in QApplication.topLevelWidgets() if isinstance(widget, MainWindow))
    active = QApplication.activeWindow()
    # A dialog counts as visible before it has its place on the screen, and the keys.
    widgets = active.findChildren(QWidget) if active else []
    shown = [one for one in widgets if one.isVisible() and one.window() is active]
    tabs = window.tabs
    return {
        "active": type(active).__name__,
        "title": window.windowHandle().title(),
        "words": "\n".join(one.text() for one in shown if isinstance(one, QLabel)),
        "buttons": {
            one.text().replace("&", ""): one.mapToGlobal(one.rect().center()).toTuple()
            for one in shown
            if isinstance(one, QAbstractButton) and one.isEnabled()
        },
        "tabs": [tabs.tabText(index) for index in range(tabs.count())] if tabs.has_job else [],
        "jobs": [tab.document.job.model_dump(mode="json") for tab in tabs.all],
        "opened": spreadsheet.opened,
        "engine_loaded": "duckdb" in sys.modules,
    }


def answer():
    if os.read(0, 1):
        for _ in range(8):
            QApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)
        print(json.dumps(describe()), flush=True)
    else:
        QApplication.exit(1)


if __name__ == "__main__":
    signal.signal(signal.SIGHUP, signal.SIG_DFL)  # Tests started with nohup would pass on their deafness to it.
    application, spreadsheet = QApplication([]), Spreadsheet()
    QDesktopServices.setUrlHandler("file", spreadsheet, "open")
    questions = QSocketNotifier(0, QSocketNotifier.Type.Read)
    questions.activated.connect(answer)
    status = main()
    QDesktopServices.unsetUrlHandler("file")
    sys.exit(status)
