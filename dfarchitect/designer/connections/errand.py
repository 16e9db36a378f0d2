"""One request at a time from a dialog, whose answers stop once it is replaced or the dialog closes."""

from collections.abc import Callable
from typing import Any

from PySide6.QtWidgets import QDialog

from dfarchitect.designer.worker.client import Ticket, Worker
from dfarchitect.designer.worker.protocol import Ended, Request


class Errand:
    def __init__(self, dialog: QDialog, worker: Worker) -> None:
        self._worker = worker
        self._ticket: Ticket | None = None
        dialog.finished.connect(lambda: self.drop())

    @property
    def busy(self) -> bool:
        return self._ticket is not None

    def send(self, request: Request, on_answer: Callable[[Any], None], on_fault: Callable[[str], None]) -> None:
        """`on_answer` gets what the request told, or None."""
        self.drop()
        told: list[object] = [None]

        def receive(message: object) -> None:
            if not isinstance(message, Ended):
                told.append(message)
            elif self._ticket and self._ticket.request is request:
                self._ticket = None
                if message.problems:
                    on_fault(message.problems[0].message)
                else:
                    on_answer(told[-1])

        self._ticket = self._worker.submit(request, receive)

    def drop(self) -> None:
        ticket, self._ticket = self._ticket, None
        if ticket:
            self._worker.cancel(ticket)
