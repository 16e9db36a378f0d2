"""Notices that a column has a new name, and offers to carry it to the nodes that use it."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject

from dfarchitect.designer.worker.latest import Latest
from dfarchitect.designer.worker.planning import CarryEdit, CarryHeaders
from dfarchitect.job.model import Job, Source
from dfarchitect.job.renaming import Carried, changed_headers, may_rename

if TYPE_CHECKING:
    from dfarchitect.designer.forms.rename_dialog import RenameDialog
    from dfarchitect.designer.job_tab import JobTab


class Renaming(QObject):
    def __init__(self, tab: "JobTab") -> None:
        super().__init__(tab)
        self._tab, self._document = tab, tab.document
        self._carrying: Latest[CarryEdit | CarryHeaders] = Latest(tab.planning_worker, self._receive)
        self._step: object = None
        self._checked_job: Job | None = None
        self._names: dict[Source, list[str]] = {}
        self.dialog: RenameDialog | None = None
        tab.checker.checked.connect(self._compare_headers)
        self._document.replaced.connect(self._start_over)

    @property
    def busy(self) -> bool:
        return self._carrying.busy

    def after_edit(self, before: Job, node_id: str, step: object) -> None:
        job = self._document.job
        if may_rename(before.node(node_id), job.node(node_id)):
            self._step = step
            self._carrying.submit(CarryEdit(job, self._document.path, before, node_id))

    def _start_over(self) -> None:
        self._checked_job = None
        self._carrying.abandon()

    def _compare_headers(self) -> None:
        """If the job is the same and a source's columns are not, its file has changed."""
        job, before, old = self._document.job, self._checked_job, self._names
        outlines = self._tab.checker.outlines
        self._names = {Source(n, port): names for n in outlines for port, names in outlines[n].gives.items()}
        self._checked_job = job
        if not (before and _work_alike(before, job)):
            return
        sources = {node.id for node in job.nodes if not node.inputs}
        ports = (port for port in old if port.node in sources and port in self._names)
        if started := {port: found for port in ports if (found := changed_headers(old[port], self._names[port]))}:
            self._step = None
            self._carrying.submit(CarryHeaders(job, self._document.path, started))

    def _receive(self, request: CarryEdit | CarryHeaders, message: object) -> None:
        if not (isinstance(message, Carried) and (message.changes or message.left)):
            return
        if _work_alike(request.job, self._document.job):
            from dfarchitect.designer.forms.rename_dialog import RenameDialog

            if self.dialog:
                self.dialog.reject()
            self.dialog = RenameDialog(self._tab, message, in_file=isinstance(request, CarryHeaders))
            self.dialog.accepted.connect(lambda step=self._step: self._apply(request.job, message, step))
            self.dialog.finished.connect(self._forget_dialog)
            self.dialog.open()

    def _forget_dialog(self) -> None:
        self.dialog = None

    def _apply(self, asked: Job, carried: Carried, step: object) -> None:
        job = self._document.job
        if _work_alike(asked, job):
            parts = {"nodes": carried.job.nodes, "variables": carried.job.variables}
            self._document.edit("Rename Column", job.model_copy(update=parts), step)
        else:
            self._tab.say("The job has changed meanwhile, so the new name was not carried on.")


def _work_alike(one: Job, other: Job) -> bool:
    return (one.nodes, one.variables) == (other.nodes, other.variables)
