"""Timers for what waits until the user, or a process, has had time."""

from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer


def pause_before(perform: Callable[[], object], parent: QObject) -> QTimer:
    """Each `start` begins the wait anew, and `perform` is called once at its end."""
    timer = QTimer(parent, singleShot=True)
    timer.timeout.connect(perform)
    return timer
