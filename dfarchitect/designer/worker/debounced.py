"""Work of which only the latest request matters, and which waits its turn where `Latest` would cancel."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QObject

from dfarchitect.designer.pauses import pause_before
from dfarchitect.designer.worker.client import Ticket, Worker
from dfarchitect.designer.worker.protocol import Ended, Request
from dfarchitect.errors import Problem


class Debounced(QObject):
    def __init__(
        self, parent: QObject, worker: Worker, on_answer: Callable[[Any], object], on_fault: Callable[[Problem], object]
    ) -> None:
        super().__init__(parent)
        self._worker, self._on_answer, self._on_fault = worker, on_answer, on_fault
        self._make: Callable[[], Request] | None = None
        self._ticket: Ticket | None = None
        self._answer: object = None
        self._is_wanted = False
        self._pause = pause_before(self._submit, self)

    @property
    def busy(self) -> bool:
        return self._is_wanted or self._make is not None

    def send(self, make: Callable[[], Request], pause_ms: int = 0) -> None:
        """The request is made once typing has paused and the one before has ended, since cancelling costs a process."""
        self._make, self._is_wanted = make, False
        self._pause.start(pause_ms)

    def drop(self) -> None:
        self._make, self._is_wanted = None, False

    def _submit(self) -> None:
        if self._make and not self._ticket and not self._pause.isActive():
            request, self._make, self._is_wanted, self._answer = self._make(), None, True, None
            self._ticket = self._worker.submit(request, self._receive)

    def _receive(self, message: object) -> None:
        if not isinstance(message, Ended):
            self._answer = message
            return
        is_wanted, answer = self._is_wanted, self._answer
        self._ticket, self._is_wanted, self._answer = None, False, None
        if is_wanted and message.problems:
            self._on_fault(message.problems[0])
        elif is_wanted and not message.stopped:
            self._on_answer(answer)
        self._submit()
