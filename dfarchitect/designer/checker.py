"""Keeps a document's validation current, and knows which results an edit has outdated."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from dfarchitect.designer.document import Document
from dfarchitect.designer.topics import remembers
from dfarchitect.designer.worker.client import Ticket, Worker
from dfarchitect.designer.worker.planning import Check, NodeOutline, Outline
from dfarchitect.job.model import Job, JobNode
from dfarchitect.job.relocation import references_beside_paths, relocate
from dfarchitect.job.variables import references
from dfarchitect.memory.file import beside
from dfarchitect.node.ports import InputPort, OutputPort
from dfarchitect.node.registry import node_types


class Checker(QObject):
    checked = Signal()
    outdated = Signal(set)
    """The ids of the nodes whose results no longer hold."""

    def __init__(self, document: Document, worker: Worker) -> None:
        super().__init__(document)
        self.outlines: dict[str, NodeOutline] = {}
        self.unchecked: set[str] = set()
        """Nodes whose outline is from before an edit."""
        self._document, self._worker = document, worker
        self._job, self._path = document.job, document.path
        self._ticket: Ticket | None = None
        self._again = False
        self._died_on: Job | None = None
        worker.died.connect(self._on_death)
        document.changed.connect(self._on_change)
        document.replaced.connect(self._on_replace)

    @property
    def idle(self) -> bool:
        return self._ticket is None

    @property
    def job(self) -> Job:
        return self._job

    def ports(self, node_id: str) -> tuple[tuple[InputPort, ...], tuple[OutputPort, ...]]:
        node_class = node_types().get(self._document.job.node(node_id).type)
        known = self.outlines.get(node_id) or node_class
        return (known.inputs, known.outputs) if known else ((), ())

    def check(self) -> None:
        """Also call this when files may have changed."""
        self._again = self._ticket is not None
        if not self._again:
            self._ticket = self._worker.submit(Check(self._job, self._path), self._receive)

    def adopt(self, job: Job, outline: Outline) -> None:
        """Take an outline, unless the job has been edited since. Files that changed outdate their readers."""
        if (job.nodes, job.variables) != (self._job.nodes, self._job.variables):
            return
        known = {name: node for name, node in self.outlines.items() if name not in self.unchecked}
        reread = [name for name in known if _differ(known[name], outline.nodes[name])]
        self.outlines, self.unchecked = outline.nodes, set()
        if reread:
            self.outdated.emit(job.downstream(reread))
        self.checked.emit()

    def note_files_changed(self, readers: Iterable[str]) -> None:
        """Outdate them now, so that the check does not do it later and cancel a preview that has begun since."""
        outdated = self._job.downstream(readers)
        self.unchecked |= outdated
        self.check()
        self.outdated.emit(outdated)

    def note_decisions(self, node_id: str) -> None:
        """The node's decisions have just changed. The next check need not say so again."""
        if known := self.outlines.get(node_id):
            self.outlines[node_id] = replace(known, decided=None)
        self._again = self._ticket is not None  # A check that is under way may have read the older ones.
        self.outdated.emit(self._job.downstream([node_id]))

    def _on_change(self) -> None:
        before, job, old_path, path = self._job, self._document.job, self._path, self._document.path
        moved, self._job, self._path = old_path != path, job, path
        as_written = before.variables
        if moved:  # Saving in another folder respells paths, which still lead to the same files.
            before = relocate(before, old_path.parent if old_path else Path.cwd(), self._document.folder)
        # Decisions are beside the job. One that was never saved has none, and may find none under its first name.
        has_other_memory = moved and (old_path is not None or path is None or beside(path).exists())
        old = {node.id: node for node in before.nodes}

        def is_edited(node: JobNode) -> bool:
            return (
                old.get(node.id) != node
                or (has_other_memory and remembers(node))
                or any(before.variables.get(v) != job.variables.get(v) for v in references(node.settings))
                or (moved and any(as_written.get(v) != job.variables.get(v) for v in references_beside_paths(node)))
            )

        edited = {node.id for node in job.nodes if is_edited(node)}
        removed = old.keys() - set(job.ids)
        self.outlines = {name: kept for name, kept in self.outlines.items() if name not in removed}
        outdated = job.downstream(edited | removed)
        self.unchecked |= outdated
        if outdated or moved:
            self.check()
        if outdated:
            self.outdated.emit(outdated)

    def _on_death(self) -> None:
        """Check again, but only once: the check itself may be what kills the worker."""
        if self._died_on is not self._job:
            self._died_on = self._job
            self.check()

    def _on_replace(self) -> None:
        self.outlines = {}
        self.check()
        self.outdated.emit(set(self._job.ids))

    def _receive(self, message: object) -> None:
        if not isinstance(message, Outline):
            self._ticket = None
            if self._again:
                self.check()
        elif not self._again:
            self.adopt(self._job, message)


def _differ(known: NodeOutline, found: NodeOutline) -> bool:
    return known.file_stamps != found.file_stamps or known.decided not in (None, found.decided)
