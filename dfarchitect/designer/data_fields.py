"""The fields in which New from Data takes its files."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QFileDialog, QWidget

from dfarchitect.designer.controls import button, choice_box, in_line, line_edit, offer
from dfarchitect.designer.plain_text import label
from dfarchitect.designer.worker.setting_up import Data, Sheets
from dfarchitect.formats.kinds import KINDS

_READ_FILTERS = f"Data files ({' '.join(p for kind in KINDS for p in kind.read_patterns)});;All files (*)"

Picker = Callable[[QWidget, Path], str]
"""Asks for a file, starting at a path. Empty if the user cancels."""


def pick_data(parent: QWidget, start: Path) -> str:
    return QFileDialog.getOpenFileName(parent, "Choose Your Data", str(start), _READ_FILTERS)[0]


class PathField(QWidget):
    changed = Signal()

    def __init__(self, caption: str, folder: Path, pick: Picker, hint: str = "") -> None:
        super().__init__()
        self._folder, self._pick = folder, pick
        self.proposed: Path | None = None
        """Where Browse starts while the field is empty."""
        self.edit, self.browse = line_edit(caption, hint), button("Browse…", self._browse)
        self.browse.setAccessibleName(f"Browse: {caption}")
        self._line = in_line(self.edit, self.browse, stretching=self.edit)
        self._line.setContentsMargins(0, 0, 0, 0)
        self.setLayout(self._line)
        self.setFocusProxy(self.edit)
        self.edit.textChanged.connect(self._on_text)

    @property
    def path(self) -> Path | None:
        text = self.edit.text().strip()
        if text.startswith("~/"):
            return Path.home() / text[2:]
        return self._folder / text if text else None

    def _on_text(self) -> None:
        self.changed.emit()

    def _browse(self) -> None:
        if picked := self._pick(self, self.path or self.proposed or self._folder):
            self.edit.setText(picked)


class DataField(PathField):
    """For a workbook, it also offers the sheets."""

    def __init__(self, caption: str, folder: Path, hint: str = "") -> None:
        super().__init__(caption, folder, pick_data, hint)
        self._caption, self.sheet = label("  Sheet"), choice_box(f"Sheet of {caption.lower()}", {})
        self.sheet.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.sheet.setMinimumContentsLength(14)
        for widget in (self._caption, self.sheet):
            self._line.addWidget(widget)
        self._offer(())
        self.sheet.currentIndexChanged.connect(self.changed)

    @property
    def data(self) -> Data | None:
        return Data(self.path, self.sheet.currentData()) if self.path else None

    def show_sheets(self, sheets: Sheets) -> None:
        self._offer(sheets.names)
        self.sheet.blockSignals(True)
        self.sheet.setCurrentIndex(sheets.names.index(sheets.chosen))
        self.sheet.blockSignals(False)

    def _on_text(self) -> None:
        self._offer(())
        super()._on_text()

    def _offer(self, names: tuple[str, ...]) -> None:
        offer(self.sheet, {name: name for name in names})
        for widget in (self._caption, self.sheet):
            widget.setVisible(bool(names))
