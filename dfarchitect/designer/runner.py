"""Runs a document's job in the worker."""

from collections.abc import Collection

from PySide6.QtCore import QObject, Signal

from dfarchitect.designer.checker import Checker
from dfarchitect.designer.document import Document
from dfarchitect.designer.statuses import Statuses
from dfarchitect.designer.worker.client import Ticket, Worker
from dfarchitect.designer.worker.computing import Run
from dfarchitect.designer.worker.planning import Outline
from dfarchitect.designer.worker.protocol import Ended
from dfarchitect.engine.control import Progress
from dfarchitect.engine.report import NodeReport, RunReport
from dfarchitect.errors import Problem


class Runner(QObject):
    started = Signal()
    progressed = Signal(Progress)
    ended = Signal(Ended)

    def __init__(self, document: Document, checker: Checker, statuses: Statuses, worker: Worker) -> None:
        super().__init__(document)
        self._document, self._checker, self._statuses, self._worker = document, checker, statuses, worker
        self._ticket: Ticket | None = None
        self.report: RunReport | None = None
        """Of the last run, if it succeeded, or has monitors' results or changed input columns to tell."""
        self.finished: dict[str, NodeReport] = {}
        """The nodes that the last run finished, even if a later one failed."""
        self.job = document.job
        """As it was last run."""
        self.scheduler: str | None = None
        """Of the last run."""
        self.until: str | None = None
        """The node that the last run went up to, unless it was of the whole job."""
        self.edited_since: set[str] = set()
        self._failures: list[Problem] = []
        checker.outdated.connect(self._on_outdated)
        document.replaced.connect(self._forget)

    @property
    def busy(self) -> bool:
        return self._ticket is not None

    def start(self, scheduler: str | None = None, until: str | None = None) -> None:
        """With `until`, only that node and those before it run."""
        if not self.busy:
            self.scheduler, self.until = scheduler, until
            self.report, self.finished, self.edited_since = None, {}, set()
            self.job, self._failures = self._document.job, []
            self._ticket = self._worker.submit(
                Run(self.job, self._document.path, scheduler=scheduler, until=until), self._receive
            )
            self.started.emit()

    def failures(self) -> list[Problem]:
        """Why the last run failed, unless the node at fault, or where its rows go, has been changed since."""
        if not self._failures:
            return []
        job, before = self._document.job, self.job
        changed = self.edited_since | {wire.source.node for wire in set(job.wires()) ^ set(before.wires())}
        return [problem for problem in self._failures if problem.node not in changed]

    def stop(self) -> None:
        if self._ticket:
            self._worker.cancel(self._ticket)

    def _on_outdated(self, ids: Collection[str]) -> None:
        self.edited_since.update(ids)

    def _forget(self) -> None:
        self.finished, self._failures = {}, []

    def _receive(self, message: object) -> None:
        match message:
            case Outline():
                edited = set(self.edited_since)  # A file changed before the run does not outdate it.
                self._checker.adopt(self.job, message)
                self.edited_since = edited
            case Progress():
                self._statuses.set_running(*message.running)
                if message.report:
                    self.finished[message.report.id] = message.report
                if message.report and message.node not in self.edited_since:
                    self._statuses.record([message.report], whole=True)
                self.progressed.emit(message)
            case RunReport():
                self.report = message
                self.finished = {node.id: node for node in message.nodes}
            case Ended():
                self._ticket = None
                self._statuses.set_running()
                self._statuses.record_failure(p for p in message.problems if p.node not in self.edited_since)
                self._failures = [] if message.stopped else list(filter(self._statuses.is_failure, message.problems))
                self._checker.check()
                self.ended.emit(message)
