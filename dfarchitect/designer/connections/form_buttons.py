"""The buttons that a database node's dialog has, beside its generated form."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from pydantic import JsonValue
from PySide6.QtCore import QObject
from PySide6.QtWidgets import QDialogButtonBox

from dfarchitect.designer.connections.browser import TableBrowser
from dfarchitect.designer.connections.dialog import ConnectionsDialog
from dfarchitect.designer.document import Document
from dfarchitect.designer.forms.draft import ABSENT
from dfarchitect.designer.forms.editors import literal
from dfarchitect.designer.forms.node_dialog import NodeDialog
from dfarchitect.designer.plain_text import ask
from dfarchitect.designer.worker.client import Worker
from dfarchitect.errors import UserError
from dfarchitect.job.model import Job, JobNode
from dfarchitect.job.variables import substitute
from dfarchitect.node.database_settings import DatabaseSettings
from dfarchitect.node.registry import node_types


def uses_database(node: JobNode) -> bool:
    node_class = node_types().get(node.type)
    return bool(node_class and issubclass(node_class.settings_model, DatabaseSettings))


def connection_of(settings: Mapping[str, JsonValue], job: Job) -> str | None:
    return _text(settings.get("connection"), job)


def _text(setting: JsonValue, job: Job) -> str | None:
    with suppress(UserError):
        if isinstance(value := substitute(setting, job.variables), str):
            return value
    return None


class DatabaseButtons(QObject):
    def __init__(self, dialog: NodeDialog, document: Document, worker: Worker) -> None:
        super().__init__(dialog)
        self._dialog, self._document, self._worker = dialog, document, worker
        self.browsed: set[str] = set()
        """The connections from which the user has picked a table."""
        self.connections = dialog.buttons.addButton("Co&nnections…", QDialogButtonBox.ButtonRole.ResetRole)
        self.connections.clicked.connect(self._edit_connections)
        self.browse = dialog.buttons.addButton("Browse &Tables…", QDialogButtonBox.ButtonRole.ResetRole)
        self.browse.clicked.connect(self._browse)

    def _database(self) -> str | Path | None:
        values, job = self._dialog.draft.values, self._document.job
        path = _text(values.get("path"), job)
        return connection_of(values, job) or (self._document.folder / Path(path).expanduser() if path else None)

    def _edit_connections(self) -> None:
        editor = ConnectionsDialog(
            self._dialog, self._worker, connection_of(self._dialog.draft.values, self._document.job)
        )
        editor.saved.connect(self._on_saved)
        editor.finished.connect(self._dialog.form.edited)
        editor.open()

    def _on_saved(self, name: str) -> None:
        if not self._database():
            self._change(connection=name)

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

    def _change(self, **values: str) -> None:
        for name, value in values.items():
            self._dialog.draft.set((name,), literal(value) or ABSENT)
        self._dialog.form.rebuild()
        self._dialog.form.edited.emit()
