"""The dialog that adds, changes, tests and removes the user's connections."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QGridLayout,
    QLineEdit,
    QListWidget,
    QWidget,
)

from dfarchitect.designer.connections.errand import Errand
from dfarchitect.designer.connections.requests import SaveConnection, TryConnection
from dfarchitect.designer.plain_text import Button, ask, label
from dfarchitect.designer.worker.client import Worker
from dfarchitect.errors import UserError
from dfarchitect.formats.databases import connections
from dfarchitect.formats.databases.connections import KINDS, Connection, variable_suffix

_HELP = "Connections stay on this computer, with their passwords in its keyring. A job holds only the name."
_ON_A_SERVER = ("host", "port", "database", "user", "password", "verify")
_FIELDS = {"sqlite": ("database",), "odbc": ("database", "user", "password")}
_DATABASE_CAPTIONS = {"sqlite": "File", "odbc": "Data source"}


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
        self.name, self.host, self.port, self.database, self.user, self.password = (QLineEdit() for _ in range(6))
        self.port.setPlaceholderText("The usual one")
        self.password.setEchoMode(QLineEdit.EchoMode.Password)
        self.kind = QComboBox()
        for kind, title in KINDS.items():
            self.kind.addItem(title, kind)
        self.verify = QCheckBox("Insist on encryption and a trusted certificate")
        self._fields = QWidget()
        self._form = QFormLayout(self._fields)
        self._form.setContentsMargins(8, 0, 0, 0)
        self._database_caption = label()
        for field in ("name", "kind", *_ON_A_SERVER):
            caption = self._database_caption if field == "database" else label(field.title() * (field != "verify"))
            caption.setMinimumWidth(80)
            getattr(self, field).setAccessibleName(field.title())
            self._form.addRow(caption, getattr(self, field))
        self.status, self.error = label(wrap=True), label(role="error", wrap=True)
        self.error.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        buttons.rejected.connect(self.reject)
        self.new, self.remove = (buttons.addButton(t, buttons.ButtonRole.ResetRole) for t in ("&New", "&Remove"))
        self.test, self.save = (buttons.addButton(t, buttons.ButtonRole.ActionRole) for t in ("&Test", "&Save"))
        layout = QGridLayout(self)
        layout.addWidget(label(_HELP, "help", wrap=True), 0, 0, 1, 2)
        layout.addWidget(self.names, 1, 0, 4, 1)
        for row, widget in enumerate((self._fields, self.status, self.error), 1):
            layout.addWidget(widget, row, 1)
        layout.setRowStretch(4, 1)
        layout.addWidget(buttons, 5, 0, 1, 2)
        self.save.setDefault(True)
        self.kind.currentIndexChanged.connect(self._show_fields)
        self.names.currentRowChanged.connect(self._load)
        self.new.clicked.connect(self._start_new)
        self.remove.clicked.connect(self._remove)
        self.test.clicked.connect(self._test)
        self.save.clicked.connect(self._save)
        self._list(start_at)

    def reject(self) -> None:
        if self._entered() == self._loaded or self._confirm("Close without saving this connection?"):
            super().reject()

    def _selected(self) -> str:
        return self.names.currentItem().text() if self.names.currentRow() >= 0 else ""

    def _list(self, name: str | None = None) -> None:
        """Select `name`, or start a connection of that name."""
        fault, known = "", []
        try:
            known = connections.names()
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
            self.name.setText(name or "")
            self.name.setFocus()
            self._loaded = self._entered()
        if fault:
            self._fail(fault)

    def _start_new(self) -> None:
        self.names.setCurrentRow(-1)
        self._load()
        self.name.setFocus()

    def _load(self) -> None:
        self.errand.drop()
        name, values, fixed = self._selected(), {}, False
        self._tell("")
        try:
            fixed = bool(name and connections.from_environment(name))
            values = connections.find(name).model_dump() if name else {}
        except UserError as error:
            self._fail(str(error))
        self.name.setText(name)
        self.name.setEnabled(not name)  # Jobs and the keyring know it by its name.
        self.kind.setCurrentIndex(max(0, self.kind.findData(values.get("kind"))))
        for field in ("host", "port", "database", "user", "password"):
            getattr(self, field).setText(str(values.get(field) or ""))
        self.password.setPlaceholderText("Leave empty to keep it as it is" if name else "")
        self.verify.setChecked(bool(values.get("verify")))
        self._fields.setEnabled(not fixed)
        self.save.setEnabled(not fixed)
        self.remove.setEnabled(bool(name) and not fixed)
        if fixed:
            self._tell(f"It is set by the environment variable {connections.URL_PREFIX}{variable_suffix(name)}.")
        self._show_fields()
        self._loaded = self._entered()

    def _show_fields(self) -> None:
        kind = self.kind.currentData()
        self._database_caption.setText(_DATABASE_CAPTIONS.get(kind, "Database"))
        for field in _ON_A_SERVER:
            self._form.setRowVisible(getattr(self, field), field in _FIELDS.get(kind, _ON_A_SERVER))

    def _entered(self) -> dict[str, object]:
        kind = self.kind.currentData()
        values: dict[str, object] = {f: getattr(self, f).text().strip() for f in ("host", "port", "database", "user")}
        values |= {"password": self.password.text(), "verify": self.verify.isChecked()}
        return {"kind": kind} | {f: values[f] for f in _FIELDS.get(kind, _ON_A_SERVER) if values[f]}

    def _checked(self) -> tuple[str, Connection, str] | None:
        values, name = self._entered(), self.name.text().strip()
        password = str(values.pop("password", ""))
        try:
            if not connections.is_name(name):
                raise UserError(connections.NAME_RULE if name else "Give the connection a name.")
            if not self._selected() and variable_suffix(name) in map(variable_suffix, connections.names()):
                raise UserError(f"There is a connection '{name}' already.")
            return name, connections.checked(values), password
        except UserError as error:
            self._fail(str(error))
            return None

    def _test(self) -> None:
        if entered := self._checked():
            self._tell("Connecting…")
            told = "Connected. Tables and views: {:,}.".format
            self.errand.send(TryConnection(*entered), lambda count: self._tell(told(count)), self._fail)

    def _save(self) -> None:
        if entered := self._checked():
            self._tell("Saving…")
            self.errand.send(SaveConnection(*entered), partial(self._on_saved, entered[0]), self._fail)

    def _on_saved(self, name: str, _: None) -> None:
        self._list(name)
        self._tell("Saved.")
        self.saved.emit(name)

    def _remove(self) -> None:
        if self._confirm(f"Remove the connection '{self._selected()}' and its password?"):
            self.errand.send(SaveConnection(self._selected(), None), self._list, self._fail)

    def _confirm(self, question: str) -> bool:
        return ask(self, question, Button.Yes | Button.No) == Button.Yes

    def _tell(self, text: str) -> None:
        self.status.setText(text)
        self.error.clear()

    def _fail(self, text: str) -> None:
        self.status.clear()
        self.error.setText(text)
