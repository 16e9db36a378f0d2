"""Imports files into an address directory, shows what it holds, and offers it to the job."""

from collections.abc import Callable, Iterable
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QFormLayout,
    QHBoxLayout,
    QLineEdit,
    QListWidget,
    QPlainTextEdit,
    QProgressBar,
    QPushButton,
    QVBoxLayout,
    QWidget,
)

from dfarchitect.designer.directories.job_link import directory_nodes, directory_of, path_typed, with_directory
from dfarchitect.designer.directories.requests import Describe, Import
from dfarchitect.designer.document import Document
from dfarchitect.designer.pauses import pause_before
from dfarchitect.designer.plain_text import label
from dfarchitect.designer.worker.client import Ticket, Worker
from dfarchitect.designer.worker.errand import Errand
from dfarchitect.designer.worker.protocol import Ended
from dfarchitect.engine.control import Progress
from dfarchitect.job.relocation import path_from
from dfarchitect.postal.directory.storage import SUFFIX

_SOURCES = "Street and postal-code files (*.zip *.csv *.txt *.tsv *.gz *.shp);;All files (*)"
_KINDS = (
    "Add Census TIGER/Line county files (ADDRFEAT or EDGES), OpenAddresses CSV, GeoNames postal codes or your own "
    "table of street ranges. Zip files need no unpacking."
)
_COUNTRIES = {"Any country": "", "United States": "US", "Canada": "CA", "United Kingdom": "GB"}
_TYPING_PAUSE_MS = 300


class DirectoryDialog(QDialog):
    def __init__(self, parent: QWidget, document: Document, importer: Worker, reader: Worker) -> None:
        super().__init__(parent)
        self._document, self._importer, self._reading = document, importer, Errand(self, reader)
        self._ticket: Ticket | None = None
        self._report = ""
        self._exists = False
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("Address Directory")
        self.path, self.city, self.state = QLineEdit(), QLineEdit(), QLineEdit()
        self.country, self.files = QComboBox(), QListWidget()
        self.country.addItems(list(_COUNTRIES))
        self.files.setSelectionMode(QListWidget.SelectionMode.ExtendedSelection)
        self.files.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.files.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.afresh = QCheckBox("Start a&fresh: drop what the directory holds")
        self.add = _button("&Add Files…", self._choose_files)
        self.remove = _button("&Remove", self._remove_files)
        self.inputs, self.contents, self.progress = QWidget(), QPlainTextEdit(), QProgressBar()
        self.contents.setReadOnly(True)
        self.contents.setProperty("role", "field")
        self.status, self.notice = label(role="help", wrap=True), label(role="warning", wrap=True)
        self.buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        self.start, self.stop = _button("&Import", self._import), _button("&Stop", self._stop)
        self.use = _button("&Use in This Job", self._use)
        for button in (self.start, self.stop, self.use):
            self.buttons.addButton(button, QDialogButtonBox.ButtonRole.ActionRole)
        self.buttons.rejected.connect(self.reject)
        self._pause = pause_before(self._describe, self)
        self._lay_out()
        self.files.itemSelectionChanged.connect(self._refresh)
        directory = directory_of(document.job, document.folder) or document.folder / f"addresses{SUFFIX}"
        self.path.setText(path_from(document.folder, directory) if document.path else str(directory))
        self.path.textChanged.connect(self._on_path)
        self._describe()

    @property
    def settled(self) -> bool:
        return not (self._ticket or self._reading.busy or self._pause.isActive())

    def add_files(self, paths: Iterable[str]) -> None:
        self.files.addItems([path for path in paths if path not in self._listed()])
        self._refresh()

    def reject(self) -> None:
        """During an import this only stops it, so that the user sees how it ended."""
        if self._ticket:
            self._stop()
        else:
            self._pause.stop()
            super().reject()

    def _lay_out(self) -> None:
        place, chosen, beside, blanks = QHBoxLayout(), QHBoxLayout(), QVBoxLayout(), QHBoxLayout()
        place.addWidget(self.path)
        place.addWidget(_button("Browse…", self._choose_directory))
        beside.addWidget(self.add)
        beside.addWidget(self.remove)
        beside.addStretch()
        chosen.addWidget(self.files)
        chosen.addLayout(beside)
        self.files.setFixedHeight(92)
        for edit, name in ((self.city, "City"), (self.state, "State or province")):
            edit.setPlaceholderText(f"{name} (optional)")
            edit.setAccessibleName(f"{name} for rows that have none")
            blanks.addWidget(edit)
        blanks.addWidget(self.country)
        self.path.setAccessibleName("Directory")
        self.files.setAccessibleName("Files to import")
        self.country.setAccessibleName("Country for rows that have none")
        self.contents.setAccessibleName("What the directory holds")
        form = QFormLayout(self.inputs)
        form.setContentsMargins(0, 0, 0, 0)
        form.addRow("Directory", place)
        form.addRow("Files to import", chosen)
        form.addRow("Where rows are blank", blanks)
        form.addRow("", self.afresh)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(16, 14, 16, 12)
        layout.setSpacing(10)
        layout.addWidget(label("Import the streets that addresses are verified against.", "title", wrap=True))
        layout.addWidget(label(_KINDS, "help", wrap=True))
        layout.addWidget(self.inputs)
        layout.addWidget(self.contents, 1)
        for widget in (self.notice, self.progress, self.status, self.buttons):
            layout.addWidget(widget)
        self.notice.hide()
        self.add.setFocus()
        self.resize(760, min(560, self.screen().availableGeometry().height() - 80))

    def _directory(self) -> Path | None:
        text = self.path.text().strip()
        path = path_typed(text, self._document.folder) if text else None
        return path.with_suffix(SUFFIX) if path and not (path.suffix or path.exists()) else path

    def _listed(self) -> list[str]:
        return [self.files.item(row).text() for row in range(self.files.count())]

    def _choose_directory(self) -> None:
        start, filters = str(self._directory() or self._document.folder), f"Directories (*{SUFFIX});;All files (*)"
        adding = QFileDialog.Option.DontConfirmOverwrite
        picked, _ = QFileDialog.getSaveFileName(self, "Choose or Name a Directory", start, filters, options=adding)
        if picked:
            self.path.setText(picked)

    def _choose_files(self) -> None:
        start = Path(listed[-1]).parent if (listed := self._listed()) else self._document.folder
        self.add_files(QFileDialog.getOpenFileNames(self, "Choose Files to Import", str(start), _SOURCES)[0])

    def _remove_files(self) -> None:
        for item in self.files.selectedItems():
            self.files.takeItem(self.files.row(item))
        self._refresh()

    def _on_path(self) -> None:
        self._reading.abandon()
        self._exists, self._report = False, ""
        self.afresh.setChecked(False)  # It was meant for another directory.
        self.notice.hide()
        self.contents.clear()
        self._pause.start(_TYPING_PAUSE_MS)
        self._refresh()

    def _describe(self) -> None:
        if directory := self._directory():
            self._reading.send(Describe(directory), self._show_contents, self._warn)
        self._refresh()

    def _show_contents(self, held: str | None) -> None:
        self._exists = held is not None
        self.contents.setPlainText("\n\n".join(filter(None, (self._report, held))))
        self.contents.setPlaceholderText("This directory is new. What it holds and covers will be listed here.")
        self._refresh()

    def _warn(self, message: str) -> None:
        self.notice.setText(message)
        self.notice.show()
        self._refresh()

    def _import(self) -> None:
        if directory := self._directory():
            self._reading.abandon()
            self._pause.stop()
            self._report = ""
            self.notice.hide()
            self.progress.setValue(0)
            self.status.setText("Starting…" if self._importer.idle else "Waiting for other work to end…")
            blanks = self.city.text(), self.state.text(), _COUNTRIES[self.country.currentText()]
            request = Import(directory, tuple(map(Path, self._listed())), *blanks, self.afresh.isChecked())
            self._ticket = self._importer.submit(request, self._receive)
            self._refresh()

    def _stop(self) -> None:
        if self._ticket:
            self.status.setText("Stopping…")
            self._importer.cancel(self._ticket)

    def _receive(self, message: object) -> None:
        match message:
            case Progress() if self._ticket and not self._ticket.cancelled:
                self.progress.setValue(round(message.overall * 100))
                self.status.setText(f"{message.node}…")
            case str():
                self._report = message
                # These were meant for the files that are now in.
                for entered in (self.files, self.city, self.state):
                    entered.clear()
                self.country.setCurrentIndex(0)
                self.afresh.setChecked(False)
            case Ended():
                self._ticket = None
                self._describe()
                if message.problems or message.stopped:
                    cause = message.problems[0].message if message.problems else "The import was stopped."
                    self._warn(f"{cause}\nNothing was imported.")

    def _use(self) -> None:
        document = self._document
        if directory := self._directory():
            document.edit("Set Directory", with_directory(document.job, document.folder, directory))
            self.reject()

    def _refresh(self) -> None:
        importing, job, directory = self._ticket is not None, self._document.job, self._directory()
        nodes = ", ".join(f"‘{node.id}’" for node in directory_nodes(job))
        is_used = not directory or with_directory(job, self._document.folder, directory) == job
        self.inputs.setEnabled(not importing)
        self.remove.setEnabled(bool(self.files.selectedItems()))
        self.progress.setVisible(importing)
        self.stop.setVisible(importing)
        self.start.setVisible(not importing)
        self.start.setEnabled(bool(directory and self.files.count()))
        self.use.setEnabled(self._exists and not is_used and not importing)
        self.buttons.button(QDialogButtonBox.StandardButton.Close).setEnabled(not importing)
        (self.use if self.use.isEnabled() and not self.files.count() else self.start).setDefault(True)
        if importing:
            return
        if not self._exists:
            self.status.clear()
        elif not nodes:
            self.status.setText("To use it, add a Verify Address or Geocode node to the job.")
        else:
            self.status.setText(f"It is the directory of {nodes}." if is_used else f"It can be set on {nodes}.")


def _button(text: str, perform: Callable[[], None]) -> QPushButton:
    button = QPushButton(text)
    button.setAutoDefault(False)
    button.clicked.connect(lambda: perform())
    return button
