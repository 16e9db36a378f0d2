"""Shows what a file would add to a domain, and lets the user say how to read it."""

from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QPlainTextEdit, QSpinBox, QVBoxLayout, QWidget

from dfarchitect.designer.controls import choice_box, in_line, line_edit
from dfarchitect.designer.grids.keyed import KeyedGrid
from dfarchitect.designer.knowledge.domains.requests import ImportValues
from dfarchitect.designer.knowledge.domains.value_models import ValuesModel
from dfarchitect.designer.plain_text import label
from dfarchitect.designer.worker.client import Worker
from dfarchitect.designer.worker.errand import Errand
from dfarchitect.formats.kinds import DELIMITED, WORKBOOK, kind_of
from qkb.domains.importing import Imported
from qkb.domains.model import Domain

_Buttons = QDialogButtonBox.StandardButton
_SEPARATORS = {"": "Find it", ",": "Comma", ";": "Semicolon", "\t": "Tab", "|": "Bar"}
_ENCODINGS = {"": "Find it", "utf-8": "UTF-8", "cp1252": "Western", "cp1250": "Central European", "cp1251": "Cyrillic"}
_MOST_REFUSALS = 500


class ImportDialog(QDialog):
    imported = Signal(object)

    def __init__(self, parent: QWidget, worker: Worker, domain: Domain, path: Path) -> None:
        super().__init__(parent)
        # A copy, without the index of its values that the domain may have built.
        self._domain, self._path = replace(domain), path
        self._found: Imported | None = None
        self.reading = Errand(self, worker)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("Import Values")
        self.sheet, self.header = line_edit("Sheet", "The first with data"), QSpinBox()
        self.separator, self.encoding = choice_box("Separator", _SEPARATORS), choice_box("Encoding", _ENCODINGS)
        self.header.setRange(-1, 9_999)
        self.header.setValue(-1)
        self.header.setSpecialValueText("Find it")
        self.header.setAccessibleName("Header line")
        self.header.setKeyboardTracking(False)
        options: dict[str, QWidget] = {"Header line (0 for none)": self.header}
        if kind_of(path) is WORKBOOK:
            options["Sheet"] = self.sheet
        elif kind_of(path) is DELIMITED:
            options |= {"Separator": self.separator, "Encoding": self.encoding}
        for unused in {self.sheet, self.separator, self.encoding} - set(options.values()):
            unused.setParent(self)
            unused.hide()
        self.summary, self.model, self.remarks = label(role="title", wrap=True), ValuesModel(self), QPlainTextEdit()
        self.model.writable = False
        self.remarks.setReadOnly(True)
        self.remarks.setProperty("role", "field")
        self.remarks.setAccessibleName("Remarks")
        self.remarks.setFixedHeight(6 * self.fontMetrics().height())
        self.buttons = QDialogButtonBox(_Buttons.Ok | _Buttons.Cancel)
        self.buttons.button(_Buttons.Ok).setText("Add to the Draft")
        layout = QVBoxLayout(self)
        layout.addWidget(label(f"Each row of {path.name} is a value, with its synonyms beside it.", "help", wrap=True))
        layout.addLayout(in_line(*(part for text, field in options.items() for part in (label(text), field)), None))
        for widget in (self.summary, KeyedGrid(self.model, "New values", (240, 110, 240)), self.remarks, self.buttons):
            layout.addWidget(widget)
        self.resize(760, 520)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        for change in (
            self.sheet.textEdited,
            self.header.valueChanged,
            self.separator.activated,
            self.encoding.activated,
        ):
            change.connect(self._read)
        self._read()

    def accept(self) -> None:
        if self._found:
            self.imported.emit(self._found)
            super().accept()

    def _read(self) -> None:
        self._show(None, "Reading…")
        header = None if self.header.value() < 0 else self.header.value()
        separator, encoding = self.separator.currentData() or None, self.encoding.currentData() or None
        request = ImportValues(self._domain, self._path, self.sheet.text() or None, header, separator, encoding)
        self.reading.send(request, self._show, lambda fault: self._show(None, fault))

    def _show(self, found: Imported | None, instead: str = "") -> None:
        self._found, before = found, set(self._domain.values)
        self.summary.setText(found.summary().replace("Added", "This adds", 1) if found else instead)
        self.model.show_values(tuple(v for v in found.domain.values if v not in before) if found else (), "", "")
        remarks = [*found.notes, *map(str, found.refusals[:_MOST_REFUSALS])] if found else []
        self.remarks.setPlainText("\n".join(remarks))
        self.buttons.button(_Buttons.Ok).setEnabled(found is not None)
