"""The dialog in which a column's filters are chosen."""

import math
from collections.abc import Iterator
from datetime import date

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QFormLayout,
    QHeaderView,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from dfarchitect.browsing.view import Between, Contains, Filter, Missing, OneOf, Scale
from dfarchitect.designer.controls import choice_box, choose, in_line, line_edit
from dfarchitect.designer.plain_text import label, one_line
from dfarchitect.designer.preview.browser import Browser
from dfarchitect.designer.preview.table_model import quoted
from dfarchitect.designer.worker.browsing import Choices, ListChoices
from dfarchitect.designer.worker.client import Worker
from dfarchitect.designer.worker.debounced import Debounced
from dfarchitect.errors import UserError
from dfarchitect.phrases import counted

_TYPING_PAUSE_MS = 200
_VALUE = Qt.ItemDataRole.UserRole
_Button = QDialogButtonBox.StandardButton


class FilterDialog(QDialog):
    def __init__(self, parent: QWidget, browser: Browser, worker: Worker, column: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(f"Filter {one_line(column)}")
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self._browser, self._column = browser, column
        self._ticked: dict[str, None] = {}
        self._range: Between | None = None
        self._scale: Scale | None = None
        self._listing = Debounced(self, worker, self._show, lambda problem: self.note.setText(problem.message))
        self.find_value = line_edit("Find a value", "Find a value")
        self.values = QTreeWidget()
        self.note, self.error = (
            label("Counting the values in all rows…", "help", wrap=True),
            label(role="error", wrap=True),
        )
        self.ticked_are = choice_box("Ticked values", {"kept": "Keep only these", "hidden": "Hide these"})
        self.contains = line_edit("Contains", "Any text")
        self.missing = choice_box("Missing values", {"any": "No condition", "only": "Show only these", "none": "Hide"})
        self.low, self.high = line_edit("From"), line_edit("To")
        self.buttons = QDialogButtonBox(_Button.Ok | _Button.Cancel | _Button.Reset)
        self.buttons.button(_Button.Reset).setText("Remove Filter")
        self._lay_out()
        for one in browser.view.filters:
            if one.column == column:
                self._take(one)
        self._form.setRowVisible(self._ends, self._scale is not None)
        self.buttons.accepted.connect(self._apply)
        self.buttons.rejected.connect(self.reject)
        self.buttons.button(_Button.Reset).clicked.connect(lambda: self._finish([]))
        self.find_value.textChanged.connect(lambda: self._list(_TYPING_PAUSE_MS))
        self.values.itemChanged.connect(self._on_tick)
        self.finished.connect(self._stop_listing)
        browser.changed.connect(self._on_browser)
        self._listed_for: object = None
        self._on_browser()

    def _lay_out(self) -> None:
        values = self.values
        values.setAccessibleName("Values")
        values.setProperty("role", "boxed")
        values.setHeaderLabels(["Value", "Rows"])
        values.headerItem().setTextAlignment(1, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        values.setRootIsDecorated(False)
        values.setUniformRowHeights(True)
        values.header().setStretchLastSection(False)
        values.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        values.setColumnWidth(1, self.fontMetrics().horizontalAdvance("00,000,000"))
        self._ends = in_line(self.low, label("to"), self.high)
        form = self._form = QFormLayout(self)
        for widget in (self.find_value, values, self.note):
            form.addRow(widget)
        form.addRow("&Ticked values", self.ticked_are)
        form.addRow("Co&ntains", self.contains)
        form.addRow("From", self._ends)
        form.addRow("&Missing values", self.missing)
        form.addRow(self.error)
        form.addRow(self.buttons)
        form.setRowVisible(self.error, False)
        self.resize(400, 480)

    def _take(self, wanted: Filter) -> None:
        match wanted:
            case OneOf():
                self._ticked = dict.fromkeys(wanted.values)
                choose(self.ticked_are, "hidden" if wanted.negated else "kept")
            case Contains():
                self.contains.setText(wanted.text)
            case Missing():
                choose(self.missing, "none" if wanted.negated else "only")
            case Between():
                self._range, self._scale = wanted, wanted.scale
                self.low.setText(wanted.low or "")
                self.high.setText(wanted.high or "")

    def _on_browser(self) -> None:
        if self._browser.rows is not self._listed_for:
            self._listed_for = self._browser.rows
            self._listing.drop()  # A request still unsent would follow the preview that deletes the old rows.
            self._list(0)

    def _list(self, pause_ms: int) -> None:
        browser = self._browser
        if browser.rows and browser.has_all_rows:
            others = browser.view.with_filters_on(self._column, [])
            request = ListChoices(browser.rows, others, False, self._column, self.find_value.text())
            browser.stop_summarizing()
            self._listing.send(lambda: request, pause_ms)

    def _stop_listing(self) -> None:
        self._listing.drop()
        self._browser.changed.disconnect(self._on_browser)

    def _show(self, choices: Choices) -> None:
        listed, sought = dict(choices.values.counts), self.find_value.text()
        # A ticked value stays in the list, where it can be unticked, however rare it is.
        unlisted = [] if sought else [value for value in self._ticked if value not in listed]
        self.values.clear()
        for value in (*unlisted, *listed):
            entry = QTreeWidgetItem([one_line(quoted(value)), f"{listed[value]:,}" if value in listed else ""])
            entry.setData(0, _VALUE, value)
            entry.setTextAlignment(1, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
            entry.setCheckState(0, Qt.CheckState.Checked if value in self._ticked else Qt.CheckState.Unchecked)
            self.values.addTopLevelItem(entry)
        distinct = counted(choices.values.distinct, "value")
        part = f"The commonest {len(listed):,} of {distinct}" if len(listed) < choices.values.distinct else distinct
        is_narrowed = self._browser.view.with_filters_on(self._column, []).narrows
        self.note.setText(f"{part}, in {'the rows that the other filters leave' if is_narrowed else 'all rows'}.")
        if span := choices.span:
            self._scale = span.scale
            self.low.setPlaceholderText(span.least)
            self.high.setPlaceholderText(span.greatest)
            self._form.setRowVisible(self._ends, True)

    def _on_tick(self, entry: QTreeWidgetItem) -> None:
        if entry.checkState(0) == Qt.CheckState.Checked:
            self._ticked[entry.data(0, _VALUE)] = None
        else:
            self._ticked.pop(entry.data(0, _VALUE), None)

    def _filters(self) -> Iterator[Filter]:
        column, ends = self._column, (self.low.text().strip() or None, self.high.text().strip() or None)
        if self._ticked:
            yield OneOf(column, tuple(self._ticked), self.ticked_are.currentData() == "hidden")
        if self.contains.text():
            yield Contains(column, self.contains.text())
        if self._scale and any(ends):
            low, high = (end and _checked_end(end, self._scale) for end in ends)
            stays_open = self._range is not None and self._range.high == high and not self._range.includes_high
            yield Between(column, self._scale, low, high, includes_high=not stays_open)
        if self.missing.currentData() != "any":
            yield Missing(column, self.missing.currentData() == "none")

    def _apply(self) -> None:
        try:
            self._finish(list(self._filters()))
        except UserError as error:
            self.error.setText(str(error))
            self._form.setRowVisible(self.error, True)

    def _finish(self, filters: list[Filter]) -> None:
        self.accept()
        self._browser.change(self._browser.view.with_filters_on(self._column, filters))


def _checked_end(text: str, scale: Scale) -> str:
    try:
        if scale == "date":
            return str(date.fromisoformat(text))
        if text.isascii() and "_" not in text and math.isfinite(float(text)):
            return text
    except ValueError:
        pass
    raise UserError(f"‘{text}’ is no {scale}. Write it like {'2021-04-25' if scale == 'date' else '1234.5'}.")
