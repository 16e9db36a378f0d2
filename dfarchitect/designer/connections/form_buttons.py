"""The buttons that the dialog of a node with connections has, beside its generated form."""

from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QDialogButtonBox

from dfarchitect.connections import store
from dfarchitect.connections.kinds import MailServer
from dfarchitect.designer.connections.browser import TableBrowser
from dfarchitect.designer.connections.dialog import ConnectionsDialog
from dfarchitect.designer.connections.slots import connections_in, slots_of, text_of
from dfarchitect.designer.document import Document
from dfarchitect.designer.forms.draft import ABSENT
from dfarchitect.designer.forms.editors import literal
from dfarchitect.designer.forms.node_dialog import NodeDialog
from dfarchitect.designer.plain_text import ask
from dfarchitect.designer.worker.client import Worker
from dfarchitect.errors import UserError
from dfarchitect.job.model import JobNode


class ConnectionButtons(QObject):
    def __init__(self, dialog: NodeDialog, node: JobNode, document: Document, worker: Worker) -> None:
        super().__init__(dialog)
        self._dialog, self._node, self._document, self._worker = dialog, node, document, worker
        self.browsed: set[str] = set()
        """The connections from which the user has picked a table."""
        self.connections = dialog.buttons.addButton("Co&nnections…", QDialogButtonBox.ButtonRole.ResetRole)
        self.connections.clicked.connect(self._edit_connections)

    def _edit_connections(self) -> None:
        named = connections_in(self._node, self._dialog.draft.values, self._document.job)
        editor = ConnectionsDialog(self._dialog, self._worker, next(iter(named), None))
        if not named and MailServer in slots_of(self._node).values():
            editor.start_new("mail")
        editor.saved.connect(self._on_saved)
        editor.finished.connect(self._dialog.form.edited)
        editor.open()

    def _on_saved(self, name: str) -> None:
        for slot, model in slots_of(self._node).items():
            with suppress(UserError):
                if self._is_vacant(slot) and store.find_as(model, name):
                    self._change(**{slot: name})

    def _is_vacant(self, slot: str) -> bool:
        return not self._dialog.draft.values.get(slot)

    def _change(self, **values: str) -> None:
        for name, value in values.items():
            self._dialog.draft.set((name,), literal(value) or ABSENT)
        self._dialog.form.rebuild()
        self._dialog.form.edited.emit()


class DatabaseButtons(ConnectionButtons):
    def __init__(self, dialog: NodeDialog, node: JobNode, document: Document, worker: Worker) -> None:
        super().__init__(dialog, node, document, worker)
        self.browse = dialog.buttons.addButton("Browse &Tables…", QDialogButtonBox.ButtonRole.ResetRole)
        self.browse.clicked.connect(self._browse)

    def _database(self) -> str | Path | None:
        values, job = self._dialog.draft.values, self._document.job
        path = text_of(values.get("path"), job)
        return text_of(values.get("connection"), job) or (
            self._document.folder / Path(path).expanduser() if path else None
        )

    def _is_vacant(self, slot: str) -> bool:
        return not self._database()

    def _browse(self) -> None:
        if database := self._database():
            browser = TableBrowser(self._dialog, self._worker, database)
            browser.picked.connect(self._on_picked)
            browser.open()
        else:
            ask(self._dialog, "Choose a connection or a SQLite file first.")

    def _on_picked(self, table: str, schema: str) -> None:
        self.browsed.add(str(self._database()))
        self._change(
            table=table, database_schema=schema, **{"query": ""} if "query" in self._dialog.draft.values else {}
        )
