"""Asks the worker for one port's rows, and drops answers that an edit or a later request has outdated."""

from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from dfarchitect.designer.checker import Checker
from dfarchitect.designer.document import Document
from dfarchitect.designer.profile_notes import PROFILE_NODE, same_but_for_notes, with_profile
from dfarchitect.designer.statuses import Statuses
from dfarchitect.designer.worker.client import Worker
from dfarchitect.designer.worker.computing import ComputePreview, Rows
from dfarchitect.designer.worker.latest import Latest
from dfarchitect.designer.worker.planning import Outline
from dfarchitect.designer.worker.protocol import Ended
from dfarchitect.engine.control import Progress
from dfarchitect.job import edits
from dfarchitect.job.model import Job, Source
from dfarchitect.node.ports import OutputPort
from dfarchitect.node.registry import node_types


class Target(NamedTuple):
    node: str
    port: str | None = None
    whole: bool = False
    group_clusters: bool = True
    profiled: Source | None = None
    """Set when `node` is not in the job, but is a profile of this port made for the preview alone."""


class Previewer(QObject):
    started = Signal()
    progressed = Signal(Progress)
    arrived = Signal(Rows)
    """Rows, whose file is the receiver's to delete."""
    ended = Signal(Ended)
    outdated = Signal()
    annotated = Signal()
    """The profile on show got other notes, or became part of the job. Its figures still hold."""

    def __init__(self, document: Document, checker: Checker, statuses: Statuses, worker: Worker) -> None:
        super().__init__(document)
        self.target: Target | None = None
        self.current = False
        """Whether what was last asked for is still what the job gives."""
        self.notes_changed = False
        """Whether the rows last received hold older notes than the job."""
        self.keeps_inputs = False
        """Whether the inputs are wanted too, to show beside the rows."""
        self._before = document.job
        self._profiled: Source | None = None
        """The port last asked for, to return to if keeping its profile is undone."""
        self._document, self._checker, self._statuses = document, checker, statuses
        self._work = Latest(worker, self._receive)
        self._adopting = False
        checker.outdated.connect(self._on_outdated)
        document.changed.connect(self._on_change)
        document.replaced.connect(self._forget)

    @property
    def busy(self) -> bool:
        return self._work.busy

    @property
    def job(self) -> Job:
        """The job in which the target is a node."""
        return _holding(self._document.job, self.target)

    @property
    def path(self) -> Path | None:
        return self._document.path

    def ports(self) -> tuple[OutputPort, ...]:
        assert self.target is not None
        return node_types()[PROFILE_NODE].outputs if self.target.profiled else self._checker.ports(self.target.node)[1]

    def profile(self, source: Source) -> None:
        """Show a profile of a port, and leave the job as it is."""
        self.start(Target(edits.free_id(f"{source.node}_profile", self._document.job.ids), profiled=source))

    def keep(self) -> None:
        self._document.edit("Keep Profile", self.job)

    def adopt(self, job: Job, outline: Outline) -> None:
        """Pass on what a request has learnt about the job's files."""
        if self.target and self.target.profiled:
            job = edits.remove_nodes(job, [self.target.node])
        self._checker.adopt(job, Outline({name: outline.nodes[name] for name in job.ids}))

    def start(self, target: Target) -> None:
        self._abandon()
        self.target, self.current, self.notes_changed = target, True, False
        self._profiled = target.profiled
        what = (target.node, target.port, target.whole, target.group_clusters)
        self._work.submit(ComputePreview(self.job, self.path, *what, keeps=True, keeps_inputs=self.keeps_inputs))
        self.started.emit()

    def stop(self) -> None:
        self._work.stop()

    def _abandon(self) -> None:
        if self._work.abandon():
            self._statuses.set_running()

    def _on_outdated(self, ids: Collection[str]) -> None:
        target, job = self.target, self._document.job
        if self._adopting or target is None:
            return
        watched = target.profiled.node if target.profiled else target.node
        if watched not in ids and target.node not in ids:
            return
        if self._before is not job and self.current and self._outlives_edit(target, job):
            self.annotated.emit()
            return
        self._abandon()
        self.current = False
        if watched not in job.ids or (target.profiled and target.node in job.ids):
            self.target = None
        self.outdated.emit()

    def _outlives_edit(self, target: Target, job: Job) -> bool:
        """Follow a profile into the job or out of it, if the edit has left its figures as they are."""
        source = None if target.node in job.ids else self._profiled
        if source and source.node not in job.ids:
            return False
        moved = target._replace(profiled=source)
        before, after = _holding(self._before, target), _holding(job, moved)
        if not same_but_for_notes(before, after, target.node):
            return False
        self.target = moved
        self.notes_changed |= before.node(target.node) != after.node(target.node)
        return True

    def _on_change(self) -> None:
        self._before = self._document.job  # The checker hears of a change first, so it finds the job of before.

    def _forget(self) -> None:
        self._abandon()
        self.target, self.current = None, False
        self.outdated.emit()

    def _receive(self, request: ComputePreview, message: object) -> None:
        match message:
            case Outline():
                self._adopting = True  # A file changed before F5 does not outdate it.
                self.adopt(request.job, message)
                self._adopting = False
            case Progress():
                self._statuses.set_running(*message.running)
                self.progressed.emit(message)
            case Rows():
                if message.extent != "sample":
                    self._statuses.record(message.report.nodes, whole=message.extent == "whole")
                self.arrived.emit(message)
            case Ended():
                self._statuses.set_running()
                self._statuses.record_failure(message.problems)
                self.ended.emit(message)


def _holding(job: Job, target: Target | None) -> Job:
    return with_profile(job, target.node, target.profiled) if target and target.profiled else job
