"""Asks the worker for one port's rows, and drops answers that an edit or a later request has outdated."""

from collections.abc import Collection
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from dfarchitect.designer.checker import Checker
from dfarchitect.designer.document import Document
from dfarchitect.designer.statuses import Statuses
from dfarchitect.designer.worker.client import GRACE_MS, Ticket, Worker
from dfarchitect.designer.worker.computing import ComputePreview, Rows
from dfarchitect.designer.worker.planning import Outline
from dfarchitect.designer.worker.protocol import Ended
from dfarchitect.engine.control import Progress


class Target(NamedTuple):
    node: str
    port: str | None = None
    whole: bool = False
    group_clusters: bool = True


class Previewer(QObject):
    started = Signal()
    progressed = Signal(Progress)
    arrived = Signal(Rows)
    """Rows, whose file is the receiver's to delete."""
    ended = Signal(Ended)
    outdated = Signal()

    def __init__(self, document: Document, checker: Checker, statuses: Statuses, worker: Worker) -> None:
        super().__init__(document)
        self.target: Target | None = None
        self.current = False
        """Whether what was last asked for is still what the job gives."""
        self._document, self._checker, self._statuses, self._worker = document, checker, statuses, worker
        self._ticket: Ticket | None = None
        checker.outdated.connect(self._on_outdated)
        document.replaced.connect(self._forget)

    @property
    def busy(self) -> bool:
        return self._ticket is not None

    def start(self, target: Target) -> None:
        self._abandon()
        self.target, self.current = target, True
        request = ComputePreview(self._document.job, self._document.path, *target)
        self._ticket = self._worker.submit(request, partial(self._receive, request))
        self.started.emit()

    def stop(self) -> None:
        if self._ticket:
            self._worker.cancel(self._ticket)

    def _abandon(self) -> None:
        ticket, self._ticket = self._ticket, None
        if ticket:
            self._statuses.set_running(None)
            # Nobody is waiting on Stop, and a new process would cost more than a little patience.
            self._worker.cancel(ticket, 2 * GRACE_MS)

    def _on_outdated(self, ids: Collection[str]) -> None:
        if self.target and self.target.node in ids:
            self._abandon()
            self.current = False
            if self.target.node not in self._document.job.ids:
                self.target = None
            self.outdated.emit()

    def _forget(self) -> None:
        self._abandon()
        self.target, self.current = None, False
        self.outdated.emit()

    def _receive(self, request: ComputePreview, message: object) -> None:
        if self._ticket is None or self._ticket.request is not request:
            if isinstance(message, Rows):
                message.file.unlink(missing_ok=True)
            return
        match message:
            case Outline():
                target, self.target = self.target, None  # A file changed before F5 does not outdate it.
                self._checker.adopt(request.job, message)
                self.target = target
            case Progress():
                self._statuses.set_running(None if message.report else message.node)
                self.progressed.emit(message)
            case Rows():
                if message.extent != "sample":
                    self._statuses.record(message.report.nodes, whole=message.extent == "whole")
                self.arrived.emit(message)
            case Ended():
                self._ticket = None
                self._statuses.set_running(None)
                self._statuses.record_failure(message.problems)
                self.ended.emit(message)
