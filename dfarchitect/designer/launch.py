"""Opens the designer."""

import gc
import signal
import sys
from importlib import import_module
from pathlib import Path
from threading import Thread

from dfarchitect.designer.system_check import why_qt_cannot_start
from dfarchitect.errors import UserError
from dfarchitect.job import file

_SETTLING_MS = 200


def launch(*job_paths: Path) -> int:
    """Show the window until it is closed. Raises UserError if a job or Qt cannot be opened."""
    gc.disable()  # Importing makes many objects and no garbage.
    try:
        return _launch(*job_paths)
    finally:
        gc.enable()


def settle_in() -> None:
    """Load what the first frame did without, and forestall what would hold the window for most of 100 ms."""
    for name in ("dfarchitect.designer.forms.node_dialog", "filelock"):
        import_module(name)
    gc.freeze()  # A full collection would go through all that is imported.
    gc.enable()
    Thread(target=import_module, args=("pyarrow.compute",)).start()  # The first preview needs it.


def _launch(*job_paths: Path) -> int:
    jobs = {path: file.load(path) for path in job_paths}
    if fault := why_qt_cannot_start():
        raise UserError(fault)

    from PySide6.QtCore import QTimer
    from PySide6.QtWidgets import QApplication

    from dfarchitect.designer import theme
    from dfarchitect.designer.faults import FaultReporter
    from dfarchitect.designer.preferences import Preferences
    from dfarchitect.designer.recovery import offer_recovery
    from dfarchitect.designer.window import MainWindow

    running = QApplication.instance()
    application = running if isinstance(running, QApplication) else QApplication(["dfarchitect"])
    theme.apply(application, Preferences(application).value("theme"))
    window = MainWindow()
    usual_hook, sys.excepthook = sys.excepthook, FaultReporter(window).report
    try:
        # These ask nothing, and leave the autosaves for the next start. Qt would drop an exit before its loop runs.
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: QTimer.singleShot(0, lambda: application.exit(1)))
        window.show()
        for path, job in jobs.items():
            if not window.tabs.holding(path):
                window.tabs.show_job(job, path)
        QTimer.singleShot(0, window, lambda: offer_recovery(window.tabs))
        QTimer.singleShot(_SETTLING_MS, window, settle_in)
        # Python handles a signal only when it next runs, and an idle event loop never calls it.
        heartbeat = QTimer(window)
        heartbeat.timeout.connect(lambda: None)
        heartbeat.start(300)
        return application.exec()
    finally:
        sys.excepthook = usual_hook
        window.shut_down()
