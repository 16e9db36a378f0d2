"""Widgets for one value each. They report what the user enters, and never what they were merely given."""

import json
import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent, QWheelEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QFileDialog,
    QHBoxLayout,
    QLineEdit,
    QPlainTextEdit,
    QPushButton,
    QWidget,
)

from dfarchitect.columns import name_key
from dfarchitect.designer import theme
from dfarchitect.designer.forms.draft import ABSENT
from dfarchitect.designer.plain_text import menu_text
from dfarchitect.job.relocation import path_from
from dfarchitect.node.settings import FileRole
from dfarchitect.node.spec import SettingSpec

Report = Callable[[Any], None]
_WIDEST_POPUP = 520


def can_show(spec: SettingSpec, value: Any) -> bool:
    if value is ABSENT or value is None:
        return True
    shapes: dict[str, Any] = {"list": list, "group": dict, "flag": bool}
    return isinstance(value, shapes.get(spec.kind, str | int | float))


def as_text(value: Any) -> str:
    if value is ABSENT or value is None:
        return ""
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def literal(text: str) -> str:
    """Text from outside the job, such as a column's name, written so that it names no variable."""
    return text.replace("${", "$${")


class TextEditor(QLineEdit):
    """For text and numbers. A number that does not parse stays text: it may name a variable."""

    def __init__(self, spec: SettingSpec, value: Any, report: Report) -> None:
        super().__init__()
        self.setMaxLength(2**31 - 1)
        self.setText(as_text(value))
        self.setCursorPosition(0)  # A text wider than the box shows its start.
        self.setPlaceholderText("Not set" if spec.nullable else as_text(spec.default))
        self.textChanged.connect(lambda text: report(_parsed(spec, text)))


class LinesEditor(QPlainTextEdit):
    def __init__(self, value: Any, report: Report, lines: int) -> None:
        super().__init__(as_text(value))
        self.setTabChangesFocus(True)
        self.setFixedHeight((lines + 1) * self.fontMetrics().lineSpacing())
        self.setProperty("role", "field")
        self.textChanged.connect(lambda: report(self.toPlainText() or ABSENT))


class FlagEditor(QCheckBox):
    def __init__(self, spec: SettingSpec, value: Any, report: Report) -> None:
        super().__init__(menu_text(spec.label))
        self.setChecked(value is True)
        self.toggled.connect(report)


class ChoiceEditor(QComboBox):
    """Offers values by label. It takes typed text too, so it can hold a variable or a vanished column."""

    def __init__(self, spec: SettingSpec, value: Any, report: Report) -> None:
        super().__init__()
        self._spec, self._value, self._report = spec, value, report
        self._options: list[tuple[Any, str]] = []
        self.setEditable(True)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)  # Or scrolling past it would take the cursor.
        self.setInsertPolicy(QComboBox.InsertPolicy.NoInsert)
        self.setMaxVisibleItems(18)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.setMinimumContentsLength(6)
        if line := self.lineEdit():
            line.setPlaceholderText("Not set" if spec.nullable else as_text(spec.default) or "Choose…")
        self._fill(spec.choices.options() if spec.choices else ())
        self.editTextChanged.connect(self._on_text)

    @property
    def holds_unlisted(self) -> bool:
        """Whether it has things to offer, and holds text that is none of them and names no variable."""
        text = as_text(self._value)
        if self.accepts(self._value):
            return False
        listed = {name_key(as_text(value)) for value, _ in self._options} - {""}
        return bool(listed and text.strip()) and "${" not in text and name_key(text) not in listed

    def accepts(self, value: Any) -> bool:
        return value is ABSENT or any(value == offered for offered, _ in self._options)

    def show_value(self, value: Any) -> None:
        self._value = value
        self._fill([option for option in self._options if option[0] is not ABSENT])

    def paintEvent(self, event: QPaintEvent) -> None:
        """In the dark theme, the style's own outline cannot be told from a card behind it."""
        super().paintEvent(event)
        if not self.hasFocus():
            with QPainter(self) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setPen(theme.EDGE.now)
                painter.drawRoundedRect(QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), 3, 3)

    def showPopup(self) -> None:
        self.view().setMinimumWidth(min(self.view().sizeHintForColumn(0) + 30, _WIDEST_POPUP))
        super().showPopup()

    def offer(self, options: Sequence[tuple[Any, str]]) -> None:
        if list(options) != [option for option in self._options if option[0] is not ABSENT]:
            self._fill(options)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        super().keyPressEvent(event)
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            event.ignore()  # With text selected, Qt keeps the key for completing it, and the form's OK never gets it.

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # Scrolling the form must not change a setting.

    def _fill(self, options: Sequence[tuple[Any, str]]) -> None:
        self._options = [(ABSENT, ""), *options] if self._spec.nullable else list(options)
        self.blockSignals(True)
        self.clear()
        self.addItems([text for _, text in self._options])
        index = next((i for i, (value, _) in enumerate(self._options) if value == self._value), -1)
        self.setCurrentIndex(index)
        if index < 0:
            self.setEditText(as_text(self._value))
        if (edit := self.lineEdit()) and not self.hasFocus():
            edit.setCursorPosition(0)  # A label wider than the box shows its start.
        self.blockSignals(False)

    def _on_text(self, text: str) -> None:
        self._value = next((value for value, shown in self._options if shown == text), text or ABSENT)
        self._report(self._value)


class PathEditor(QWidget):
    def __init__(self, spec: SettingSpec, value: Any, report: Report, folder: Path) -> None:
        super().__init__()
        self._role, self._folder = spec.file or FileRole("read"), folder
        self.text = TextEditor(spec, value, report)
        self.browse = QPushButton("Browse…")
        self.browse.setAccessibleName(f"Browse for {spec.label}")
        self.browse.setAutoDefault(False)
        self.browse.clicked.connect(self._pick)
        self.setFocusProxy(self.text)
        layout = QHBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.text)
        layout.addWidget(self.browse)

    def _pick(self) -> None:
        start = str(self._folder / ("" if "${" in self.text.text() else self.text.text()))
        usual = [f"Usual files ({' '.join(self._role.patterns)})"] if self._role.patterns else []
        filters = ";;".join([*usual, "All files (*)"])
        if self._role.folder:
            picked = QFileDialog.getExistingDirectory(self, "Choose a folder", start)
        elif self._role.mode == "read":
            picked, _ = QFileDialog.getOpenFileName(self, "Choose the file to read", start, filters)
        else:
            picked, _ = QFileDialog.getSaveFileName(self, "Name the file to write", start, filters)
        if picked:
            self.text.setText(literal(path_from(self._folder, Path(picked))))


def _parsed(spec: SettingSpec, text: str) -> Any:
    with suppress(ValueError):
        if spec.kind == "integer":
            return int(text)
        if spec.kind == "number" and math.isfinite(float(text)):
            return float(text)
    return text or ABSENT
