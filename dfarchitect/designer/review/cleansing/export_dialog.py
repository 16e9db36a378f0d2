"""Exports the cleansed records, with every decision applied, to a file or a database table."""

from contextlib import suppress
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QButtonGroup,
    QCheckBox,
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QFormLayout,
    QRadioButton,
    QVBoxLayout,
    QWidget,
)

from dfarchitect.connections import store
from dfarchitect.connections.kinds import Database
from dfarchitect.designer.connections.requests import Limited
from dfarchitect.designer.controls import button, choice_box, in_line, line_edit
from dfarchitect.designer.plain_text import Button, ask, label
from dfarchitect.designer.review.cleansing.export_job import Export, ToFile, ToTable
from dfarchitect.designer.review.desk import Desk
from dfarchitect.designer.worker.computing import Run
from dfarchitect.designer.worker.errand import Errand
from dfarchitect.engine.report import RunReport
from dfarchitect.errors import UserError
from dfarchitect.formats.kinds import KINDS
from dfarchitect.node.database_settings import SQLITE_FILES
from dfarchitect.phrases import counted

_Buttons = QDialogButtonBox.StandardButton
_FILE, _SQLITE, _CONNECTION = "file", "sqlite", "connection "
_MODES = {"create": "Stop, and change nothing", "append": "Add the rows", "replace": "Replace its rows"}


class ExportDialog(QDialog):
    def __init__(self, parent: QWidget, desk: Desk, waiting: int) -> None:
        """`waiting` is the number of suggestions that nobody has decided on."""
        super().__init__(parent)
        self._desk, self._document = desk, desk.tab.document
        self.running = Errand(self, desk.tab.connections.worker)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("Export")
        self.data_only = QRadioButton("&Data only: the cleansed values in place of the source's")
        self.informed = QRadioButton("With cleansing &information: source, output, reason, confidence and status")
        self.standardize = QCheckBox("&Standardize: leading values, and each domain's output format")
        self.kind = choice_box("Export to", _destinations())
        self.path, self.browse = line_edit("File"), button("&Browse…", self._browse)
        self.table, self.schema = line_edit("Table"), line_edit("Schema", "The connection's default")
        self.mode = choice_box("If the table exists", _MODES)
        self.outcome, self.error = label(role="help", wrap=True), label(role="error", wrap=True)
        self.buttons = QDialogButtonBox(_Buttons.Ok | _Buttons.Cancel)
        self.buttons.button(_Buttons.Ok).setText("Export")
        settings = self._document.job.node(desk.node).settings
        (self.data_only if settings.get("output") == "data_only" else self.informed).setChecked(True)
        self.standardize.setChecked(settings.get("standardize") is not False)
        self.table.setText("cleansed")
        self._lay_out(waiting)
        self.kind.currentIndexChanged.connect(self._show_kind)
        for change in (self.data_only.toggled, self.path.textChanged, self.table.textChanged):
            change.connect(self._describe)
        self.buttons.accepted.connect(self._export)
        self.buttons.rejected.connect(self.reject)
        self._show_kind()
        self.path.setFocus()

    def _lay_out(self, waiting: int) -> None:
        contents = QButtonGroup(self)
        self._form, self._path_line = QFormLayout(), in_line(self.path, self.browse)
        self._form.setHorizontalSpacing(16)
        self._form.addRow("Export to", self.kind)
        self._form.addRow("File", self._path_line)
        for text, field in (("Table", self.table), ("Schema", self.schema), ("If the table exists", self.mode)):
            self._form.addRow(text, field)
        layout = QVBoxLayout(self)
        layout.setSpacing(10)
        if waiting:
            text = f"{counted(waiting, 'suggestion')} not decided yet. Those values stay as the source has them."
            layout.addWidget(label(text, "warning", wrap=True))
        for choice in (self.informed, self.data_only):
            contents.addButton(choice)
            layout.addWidget(choice)
        layout.addWidget(self.standardize)
        layout.addSpacing(6)
        layout.addLayout(self._form)
        layout.addWidget(self.outcome)
        layout.addWidget(self.error)
        layout.addStretch()
        layout.addWidget(self.buttons)
        self.resize(620, 340)

    def _show_kind(self) -> None:
        kind = self.kind.currentData()
        self._form.setRowVisible(self._path_line, kind in (_FILE, _SQLITE))
        self._form.setRowVisible(self.schema, kind.startswith(_CONNECTION))
        for field in (self.table, self.mode):
            self._form.setRowVisible(field, kind != _FILE)
        self.path.setText(f"{Path(self._document.name).stem}_result.{'csv' if kind == _FILE else 'sqlite'}")
        self._describe()

    def _chosen(self) -> Export:
        kind, typed, table = self.kind.currentData(), self.path.text().strip(), self.table.text().strip()
        if (kind in (_FILE, _SQLITE) and not Path(typed).name) or (kind != _FILE and not table):
            raise UserError(f"Name the {'file' if kind == _FILE else 'table and where it is'}.")
        try:
            path = self._document.folder / Path(typed).expanduser()
        except RuntimeError as error:
            raise UserError(f"{typed} starts with a home folder that does not exist.") from error
        database = path if kind == _SQLITE else kind.removeprefix(_CONNECTION)
        schema = "" if kind == _SQLITE else self.schema.text().strip()
        destination = ToFile(path) if kind == _FILE else ToTable(database, table, schema, self.mode.currentData())
        return Export(destination, self.data_only.isChecked(), self.standardize.isChecked())

    def _describe(self) -> None:
        self.error.clear()
        self.outcome.clear()
        with suppress(UserError):
            if invalid := self._chosen().by_port.get("invalid"):
                self.outcome.setText(f"Invalid records go to {invalid}, with the reasons.")

    def _browse(self) -> None:
        kinds = [f"{kind.title} ({' '.join(kind.write_patterns)})" for kind in KINDS if kind.writer]
        patterns = ";;".join(kinds) if self.kind.currentData() == _FILE else f"SQLite ({' '.join(SQLITE_FILES)})"
        start, asked_later = str(self._document.folder / self.path.text()), QFileDialog.Option.DontConfirmOverwrite
        if picked := QFileDialog.getSaveFileName(self, "Export", start, patterns, options=asked_later)[0]:
            self.path.setText(picked)

    def _export(self) -> None:
        tab = self._desk.tab
        try:
            export = self._chosen()
            job, writers = export.job_for(self._document.job, self._desk.node)
        except UserError as error:
            self._fail(str(error))
            return
        places = list(export.by_port.values())
        lost = [str(place) for place in places if place.is_replaced]
        if lost and ask(self, f"Replace {' and '.join(lost)}?", Button.Yes | Button.No) != Button.Yes:
            return
        if not tab.connections.may_connect(self._desk.node):
            return
        request = tab.engine_worker.wrap(Run(job, self._document.path, delivers=False))
        if isinstance(request, Limited) and isinstance(places[0], ToTable) and isinstance(places[0].database, str):
            request = Limited(request.request, request.allowed | {places[0].database})
        self.error.clear()
        self.outcome.setText("Exporting…")
        self.buttons.button(_Buttons.Ok).setEnabled(False)
        self.running.send(request, partial(self._finish, dict(zip(writers, map(str, places), strict=True))), self._fail)

    def _fail(self, reason: str) -> None:
        self._describe()
        self.error.setText(reason)
        self.buttons.button(_Buttons.Ok).setEnabled(True)

    def _finish(self, places: dict[str, str], report: RunReport) -> None:
        parts = (f"{counted(report.node(node).rows_in, 'record')} to {place}" for node, place in places.items())
        self._desk.said.emit(f"Exported {' and '.join(parts)}.")
        self.accept()


def _destinations() -> dict[str, str]:
    choices = {_FILE: "A file: CSV, Excel, Parquet or JSON Lines", _SQLITE: "A table in a SQLite file"}
    with suppress(UserError):
        for name in store.names():
            with suppress(UserError):
                store.find_as(Database, name)
                choices[_CONNECTION + name] = f"A table of the connection {name}"
    return choices
