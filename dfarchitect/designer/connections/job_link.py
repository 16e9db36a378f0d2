"""Ties connections to the open job: asks before it uses one, and holds the workers to the answer."""

from collections.abc import Collection
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject

from dfarchitect.connections import store
from dfarchitect.connections.permission import refused_in
from dfarchitect.connections.store import variable_suffix
from dfarchitect.designer.connections import approvals
from dfarchitect.designer.connections.requests import LearnColumns, Limited
from dfarchitect.designer.connections.slots import connections_in, slots_of, uses_database
from dfarchitect.designer.plain_text import Button, ask
from dfarchitect.designer.worker.client import Worker
from dfarchitect.designer.worker.protocol import Ended, Request
from dfarchitect.errors import UserError
from dfarchitect.job.model import Job

if TYPE_CHECKING:
    from dfarchitect.designer.connections.dialog import ConnectionsDialog
    from dfarchitect.designer.forms.node_dialog import NodeDialog
    from dfarchitect.designer.job_tab import JobTab

_POWERS = {
    "mail": "When you run the job, it can then send mail in your name, with its data, to any address that it names.",
    "webhook": "When you run the job, it can then post alerts there, with its data.",
}
_DATABASE_POWERS = "It can then read from that database, and write to it when you run the job."


class ConnectionsLink(QObject):
    def __init__(self, tab: "JobTab") -> None:
        super().__init__(tab)
        self._tab, self._document = tab, tab.document
        self._worker: Worker | None = None
        self._start_over(self._document.job)
        tab.engine_worker.wrap = tab.planning_worker.wrap = self._limited
        self._document.replaced.connect(self._on_replace)
        self._document.reloading.connect(self._start_over)
        self._document.saved.connect(self._on_save)
        tab.previewer.ended.connect(self._note_refusals)
        tab.runner.ended.connect(self._note_refusals)

    @property
    def worker(self) -> Worker:
        """A process of its own, started on first use: a silent server must not hold up checks or previews."""
        self._worker = self._worker or Worker(self)
        return self._worker

    def shut_down(self) -> None:
        if self._worker:
            self._worker.close()

    def open(self) -> "ConnectionsDialog":
        from dfarchitect.designer.connections.dialog import ConnectionsDialog

        dialog = ConnectionsDialog(self._tab, self.worker)
        dialog.finished.connect(self._tab.checker.check)
        dialog.open()
        return dialog

    def attach(self, dialog: "NodeDialog", node_id: str) -> None:
        """Give the dialog of a node that may use connections its buttons."""
        if slots_of(node := self._document.job.node(node_id)):
            from dfarchitect.designer.connections.form_buttons import ConnectionButtons, DatabaseButtons

            buttons = (DatabaseButtons if uses_database(node) else ConnectionButtons)(
                dialog, node, self._document, self.worker
            )
            before = connections_in(node, dialog.draft.values, self._document.job)
            dialog.applied.connect(lambda name: self._on_applied(name, before, buttons.browsed))

    def may_connect(self, node_id: str | None = None) -> bool:
        """Ask about each connection that a preview of the node, or else a run, would be the first to use."""
        job = self._document.job
        before = None if node_id is None else job.upstream(node_id)
        used = job.nodes if before is None else [node for node in job.nodes if node.id in before and not node.inputs]
        ids = [node.id for node in used if not node.disabled]
        for name in dict.fromkeys([*self._named_by(ids), *self._refused]):
            if variable_suffix(name) in self._allowed:
                continue
            try:
                connection = store.find(name)
            except UserError:
                continue  # The job's problems say so.
            if variable_suffix(name) not in self._chosen:
                question = f"Allow this job to use your connection '{name}'?\n\n{connection}\n\n"
                question += _POWERS.get(connection.kind, _DATABASE_POWERS)
                if ask(self._tab, question, Button.Yes | Button.No) != Button.Yes:
                    self._refused.clear()
                    return False
            self._allow(name)
            self._learn_columns()
        return True

    def _named_by(self, ids: Collection[str]) -> list[str]:
        job = self._document.job
        return [name for node in job.nodes if node.id in ids for name in connections_in(node, node.settings, job)]

    def _on_replace(self) -> None:
        self._start_over(self._document.job)

    def _start_over(self, as_saved: Job) -> None:
        path, self._as_saved = self._document.path, as_saved
        self._allowed = approvals.approved(path, self._as_saved) if path else set()
        self._chosen: set[str] = set()
        """Picked by the user in a form, so that F5 need not ask."""
        self._refused: list[str] = []
        """Wanted by nodes that do not name them in this job, such as an embedded job."""

    def _allow(self, name: str) -> None:
        self._allowed.add(variable_suffix(name))
        if self._document.path:
            approvals.record(self._document.path, self._as_saved, self._allowed)

    def _on_save(self) -> None:
        assert self._document.path is not None
        self._as_saved = self._document.job
        approvals.record(self._document.path, self._as_saved, self._allowed)

    def _on_applied(self, node_id: str, before: Collection[str], browsed: Collection[str]) -> None:
        for name in self._named_by([node_id]):
            others = self._named_by([other for other in self._document.job.ids if other != node_id])
            # Choosing it for one node does not vouch for what a stranger's other nodes do with it.
            vouched = self._chosen | self._allowed
            if name not in before and (
                variable_suffix(name) in vouched or variable_suffix(name) not in map(variable_suffix, others)
            ):
                self._chosen.add(variable_suffix(name))
                if name in browsed:
                    self._allow(name)
            if variable_suffix(name) in self._allowed:
                self._learn_columns()

    def _learn_columns(self) -> None:
        request = self._limited(LearnColumns(self._document.job, self._document.path))
        self.worker.submit(request, lambda _: self._tab.checker.check())

    def _limited(self, request: Request) -> Request:
        return Limited(request, frozenset(self._allowed))

    def _note_refusals(self, end: Ended) -> None:
        named = self._named_by(self._document.job.ids)
        found = (refused_in(problem.message) for problem in end.problems)
        self._refused = [name for name in found if name and name not in named]
