"""File > New from Data: pick a template and its files, see what their columns hold, and get a job."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QFormLayout,
    QHeaderView,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
    QWidget,
)

from dfarchitect.designer import theme
from dfarchitect.designer.data_fields import DataField, PathField
from dfarchitect.designer.job_files import FILTERS
from dfarchitect.designer.pauses import pause_before
from dfarchitect.designer.plain_text import label, menu_text
from dfarchitect.designer.worker.client import Worker
from dfarchitect.designer.worker.latest import Latest
from dfarchitect.designer.worker.protocol import Ended
from dfarchitect.designer.worker.setting_up import NewJob, SetUp, SetUpMatching, SetUpNameAndAddress, Sheets
from dfarchitect.formats.kinds import KINDS, kind_of
from dfarchitect.phrases import counted

_WRITE_FILTERS = {kind: f"{kind.title} ({' '.join(kind.write_patterns)})" for kind in KINDS if kind.writer}
_TYPING_PAUSE_MS = 300
NAME_AND_ADDRESS = "Name and address"
_TEMPLATES = {
    "Find duplicates": "Find the duplicates in a file, or in two, and make one record of each.",
    NAME_AND_ADDRESS: "Verify addresses and phones, and make one record of each customer.",
}


class NewFromDataDialog(QDialog):
    created = Signal(NewJob)

    def __init__(self, parent: QWidget, worker: Worker, folder: Path, files: Sequence[Path] = ()) -> None:
        super().__init__(parent)
        self._work = Latest[SetUp](worker, self._receive)
        self._found: NewJob | None = None
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("New from Data")
        self.template = QComboBox()
        self.template.addItems(list(_TEMPLATES))
        self.template.setAccessibleName("Template")
        self.first, self.second = DataField("File", folder), DataField("Second file", folder, "Optional")
        hint = "Optional: street data, to check streets and house numbers"
        self.directory = PathField("Directory", folder, _pick_directory, hint)
        self.output = PathField("Write the result to", folder, _pick_output)
        self.job_file = PathField("Save the job as", folder, _pick_job)
        self._fields = (self.first, self.second, self.directory, self.output, self.job_file)
        self._heading, self._form = label(role="title", wrap=True), QFormLayout()
        self.one_to_one = QCheckBox("Neither file holds duplicates of its own")
        self.keep_decisions = QCheckBox()
        self.keep_decisions.setChecked(True)
        self.keep_decisions.setAccessibleName("Start from an earlier job's review decisions")
        self.columns = QTreeWidget()
        self.columns.setHeaderLabels(["Column", "Taken for"])
        self.columns.setRootIsDecorated(False)
        self.columns.setProperty("role", "boxed")
        self.columns.setAccessibleName("What each column is taken for")
        self.columns.header().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.status, self.notice = label(role="help", wrap=True), label(role="warning", wrap=True)
        self.buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Cancel)
        self.create_job = self.buttons.addButton("&Create Job", QDialogButtonBox.ButtonRole.AcceptRole)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        self._lay_out()
        self._pause = pause_before(self._ask, self)
        for data_field, file in zip((self.first, self.second), files, strict=False):
            data_field.edit.setText(str(file))
        for field in self._fields:
            field.changed.connect(self._on_edit)
        self.one_to_one.toggled.connect(self._on_edit)
        self.template.currentIndexChanged.connect(self._on_template)
        self._on_template()
        self.first.setFocus()

    @property
    def settled(self) -> bool:
        return not (self._work.busy or self._pause.isActive())

    @property
    def _verifies(self) -> bool:
        return self.template.currentText() == NAME_AND_ADDRESS

    def accept(self) -> None:
        if found := self._found:
            super().accept()
            self.created.emit(found if self.keep_decisions.isChecked() else replace(found, earlier=None))

    def done(self, result: int) -> None:
        self._forget()
        super().done(result)

    def _lay_out(self) -> None:
        layout, form = QVBoxLayout(self), self._form
        layout.setContentsMargins(16, 14, 16, 12)
        layout.setSpacing(10)
        layout.addWidget(self._heading)
        form.addRow("Te&mplate", self.template)
        for field in self._fields:
            form.addRow(field.edit.accessibleName(), field)
            if field is self.second:
                form.addRow("", self.one_to_one)
        form.addRow("", self.keep_decisions)
        layout.addLayout(form)
        layout.addWidget(self.columns, 1)
        for widget in (self.status, self.notice, self.buttons):
            layout.addWidget(widget)
        self.create_job.setDefault(True)
        self.resize(780, min(600, self.screen().availableGeometry().height() - 80))

    def _forget(self) -> None:
        self._found = None
        self._pause.stop()
        self._work.abandon()

    def _on_template(self) -> None:
        self._heading.setText(_TEMPLATES[self.template.currentText()])
        self._form.setRowVisible(self.directory, self._verifies)
        self._form.setRowVisible(self.second, not self._verifies)
        self._on_edit()

    def _on_edit(self) -> None:
        self._forget()
        first = self.first.path
        self._form.setRowVisible(self.one_to_one, bool(self.second.path) and not self._verifies)
        self._form.setRowVisible(self.keep_decisions, False)
        self.create_job.setEnabled(False)
        self.columns.clear()
        for field in self._fields:
            field.proposed = first and first.parent
        for field in (self.output, self.job_file):
            field.edit.setPlaceholderText("")
        self.notice.hide()
        self.status.setText("Reading the data…" if first else "Choose a file, such as CSV or a workbook.")
        if first:
            self._pause.start(_TYPING_PAUSE_MS)

    def _ask(self) -> None:
        files = tuple(filter(None, (self.first.data, self.second.data)))
        places = (self.output.path, self.job_file.path)
        if self._verifies:
            self._work.submit(SetUpNameAndAddress(files[:1], *places, self.directory.path))
        else:
            self._work.submit(SetUpMatching(files, *places, len(files) > 1 and self.one_to_one.isChecked()))

    def _receive(self, request: SetUp, message: object) -> None:
        match message:
            case Sheets():
                (self.first, self.second)[message.position].show_sheets(message)
            case NewJob():
                self._show(message)
            case Ended() if message.problems:
                self.status.clear()
                self.notice.setText("\n".join(problem.message for problem in message.problems))
                self.notice.show()

    def _show(self, found: NewJob) -> None:
        self._found = found
        for field, path, neighbour in ((self.output, found.output, "data"), (self.job_file, found.path, "result")):
            field.proposed = path
            field.edit.setPlaceholderText(f"{path.name}, beside the {neighbour}")
        for column, holds in found.used:
            QTreeWidgetItem(self.columns, [column, holds])
        for column, reason in found.ignored:
            entry = QTreeWidgetItem(self.columns, [column, f"Not compared: {reason}"])
            for place in (0, 1):
                entry.setForeground(place, theme.FAINT.now)
        if earlier := found.earlier:
            decisions = counted(earlier.decisions, "review decision")
            self.keep_decisions.setText(f"Start from the {decisions} of {menu_text(earlier.path.name)}")
            self._form.setRowVisible(self.keep_decisions, True)
        self.status.setText(found.note)
        self.create_job.setEnabled(True)


def _pick_directory(parent: QWidget, start: Path) -> str:
    return QFileDialog.getOpenFileName(parent, "Choose a Directory of Addresses", str(start))[0]


def _pick_output(parent: QWidget, start: Path) -> str:
    filters, first = ";;".join(_WRITE_FILTERS.values()), _WRITE_FILTERS.get(kind_of(start), "")
    return QFileDialog.getSaveFileName(parent, "Write the Result To", str(start), filters, first)[0]


def _pick_job(parent: QWidget, start: Path) -> str:
    unasked = QFileDialog.Option.DontConfirmOverwrite  # A name that is taken is refused.
    return QFileDialog.getSaveFileName(parent, "Save the Job As", str(start), FILTERS, options=unasked)[0]
