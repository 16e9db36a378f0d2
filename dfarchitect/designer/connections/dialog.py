"""The dialog that adds, changes, tests and removes the user's connections."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QGridLayout, QListWidget, QWidget

from dfarchitect.connections import store
from dfarchitect.connections.kinds import Connection
from dfarchitect.connections.store import variable_suffix
from dfarchitect.designer.connections.fields import ConnectionFields
from dfarchitect.designer.connections.requests import SaveConnection, TryConnection
from dfarchitect.designer.plain_text import Button, ask, label
from dfarchitect.designer.worker.client import Worker
from dfarchitect.designer.worker.errand import Errand
from dfarchitect.errors import UserError

_HELP = "Connections stay on this computer, with their secrets in its keyring. A job holds only the name."


class ConnectionsDialog(QDialog):
    saved = Signal(str)

    def __init__(self, parent: QWidget, worker: Worker, start_at: str | None = None) -> None:
        super().__init__(parent)
        self.errand = Errand(self, worker)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("Connections")
        self.resize(720, 440)
        self.names = QListWidget()
        self.names.setAccessibleName("Connections")
        self.names.setFixedWidth(180)
        self.fields = ConnectionFields()
        self.status, self.error = label(wrap=True), label(role="error", wrap=True)
        self.error.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        buttons.rejected.connect(self.reject)
        self.new, self.remove = (buttons.addButton(t, buttons.ButtonRole.ResetRole) for t in ("&New", "&Remove"))
        self.test, self.save = (buttons.addButton(t, buttons.ButtonRole.ActionRole) for t in ("&Test", "&Save"))
        layout = QGridLayout(self)
        layout.addWidget(label(_HELP, "help", wrap=True), 0, 0, 1, 2)
        layout.addWidget(self.names, 1, 0, 4, 1)
        for row, widget in enumerate((self.fields, self.status, self.error), 1):
            layout.addWidget(widget, row, 1)
        layout.setRowStretch(4, 1)
        layout.addWidget(buttons, 5, 0, 1, 2)
        self.save.setDefault(True)
        self.names.currentRowChanged.connect(self._load)
        self.new.clicked.connect(lambda: self.start_new())
        self.remove.clicked.connect(self._remove)
        self.test.clicked.connect(self._test)
        self.save.clicked.connect(self._save)
        self._list(start_at)

    def start_new(self, kind: str | None = None) -> None:
        self.names.setCurrentRow(-1)
        self._load()
        if kind:
            self.fields.choose_kind(kind)
            self._loaded = self.fields.entered()
        self.fields.name.setFocus()

    def reject(self) -> None:
        if self.fields.entered() == self._loaded or self._confirm("Close without saving this connection?"):
            super().reject()

    def _selected(self) -> str:
        return self.names.currentItem().text() if self.names.currentRow() >= 0 else ""

    def _list(self, name: str | None = None) -> None:
        """Select `name`, or start a connection of that name."""
        fault, known = "", []
        try:
            known = store.names()
        except UserError as error:
            fault = str(error)
        self.names.blockSignals(True)
        self.names.clear()
        self.names.addItems(known)
        wanted = (row for row, other in enumerate(known) if not name or variable_suffix(other) == variable_suffix(name))
        self.names.setCurrentRow(next(wanted, -1))
        self.names.blockSignals(False)
        self._load()
        if not self._selected():
            self.fields.name.setText(name or "")
            self.fields.name.setFocus()
            self._loaded = self.fields.entered()
        if fault:
            self._fail(fault)

    def _load(self) -> None:
        self.errand.abandon()
        name, connection, fixed = self._selected(), None, False
        self._tell("")
        try:
            fixed = bool(name and store.from_environment(name))
            connection = store.find(name) if name else None
        except UserError as error:
            self._fail(str(error))
        self.fields.fill(name, connection)
        self.fields.setEnabled(not fixed)
        self.save.setEnabled(not fixed)
        self.remove.setEnabled(bool(name) and not fixed)
        if fixed:
            self._tell(f"It is set by the environment variable {store.URL_PREFIX}{variable_suffix(name)}.")
        self._loaded = self.fields.entered()

    def _checked(self) -> tuple[str, Connection, str, str] | None:
        name = self.fields.name.text().strip()
        try:
            if not store.is_name(name):
                raise UserError(store.NAME_RULE if name else "Give the connection a name.")
            if not self._selected() and variable_suffix(name) in map(variable_suffix, store.names()):
                raise UserError(f"There is a connection '{name}' already.")
            return name, *self.fields.checked()
        except UserError as error:
            self._fail(str(error))
            return None

    def _test(self) -> None:
        if entered := self._checked():
            self._tell("Connecting…")
            self.errand.send(TryConnection(*entered), lambda told: self._tell(f"Connected. {told}"), self._fail)

    def _save(self) -> None:
        if entered := self._checked():
            self._tell("Saving…")
            self.errand.send(SaveConnection(*entered), partial(self._on_saved, entered[0]), self._fail)

    def _on_saved(self, name: str, _: None) -> None:
        self._list(name)
        self._tell("Saved.")
        self.saved.emit(name)

    def _remove(self) -> None:
        if self._confirm(f"Remove the connection '{self._selected()}' and its secrets?"):
            self.errand.send(SaveConnection(self._selected(), None), self._list, self._fail)

    def _confirm(self, question: str) -> bool:
        return ask(self, question, Button.Yes | Button.No) == Button.Yes

    def _tell(self, text: str) -> None:
        self.status.setText(text)
        self.error.clear()

    def _fail(self, text: str) -> None:
        self.status.clear()
        self.error.setText(text)
