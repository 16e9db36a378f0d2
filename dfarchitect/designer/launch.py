"""Opens the designer."""

import signal
from pathlib import Path

from dfarchitect.designer.system_check import why_qt_cannot_start
from dfarchitect.errors import UserError
from dfarchitect.job import file


def launch(job_path: Path | None) -> int:
    """Show the window until it is closed. Raises UserError if the job or Qt cannot be opened."""
    job = file.load(job_path) if job_path else None
    if fault := why_qt_cannot_start():
        raise UserError(fault)

    from PySide6.QtCore import QTimer
    from PySide6.QtWidgets import QApplication

    from dfarchitect.designer import theme
    from dfarchitect.designer.preferences import Preferences
    from dfarchitect.designer.window import MainWindow

    running = QApplication.instance()
    application = running if isinstance(running, QApplication) else QApplication(["dfarchitect"])
    theme.apply(application, Preferences(application).value("theme"))
    window = MainWindow()
    try:
        window.show()
        if job and job_path:
            window.tabs.show_job(job, job_path)
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: application.exit(1))
        # Python handles a signal only when it next runs, and an idle event loop never calls it.
        heartbeat = QTimer(window)
        heartbeat.timeout.connect(lambda: None)
        heartbeat.start(300)
        return application.exec()
    finally:
        window.shut_down()
