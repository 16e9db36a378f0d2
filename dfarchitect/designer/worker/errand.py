"""One request at a time from a dialog, whose answers stop once it is replaced or the dialog closes."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from dfarchitect.designer.worker.client import Worker
from dfarchitect.designer.worker.latest import Latest
from dfarchitect.designer.worker.protocol import Ended, Request

if TYPE_CHECKING:
    from PySide6.QtWidgets import QDialog


class Errand(Latest[Request]):
    def __init__(self, dialog: "QDialog", worker: Worker) -> None:
        super().__init__(worker, self._hear)
        dialog.finished.connect(lambda: self.abandon())

    def send(self, request: Request, on_answer: Callable[[Any], None], on_fault: Callable[[str], None]) -> None:
        """`on_answer` gets what the request told, or None."""
        self._on_answer, self._on_fault = on_answer, on_fault
        self._told: object = None
        self.submit(request)

    def _hear(self, request: Request, message: object) -> None:
        if not isinstance(message, Ended):
            self._told = message
        elif message.problems:
            self._on_fault(message.problems[0].message)
        else:
            self._on_answer(self._told)
