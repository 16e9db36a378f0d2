"""A grid that can be sorted, searched, filtered and exported, with the tools and the chips that go with it."""

from dataclasses import replace
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QPoint, Signal
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QSizePolicy, QSplitter, QToolButton, QToolTip, QWidget

from dfarchitect.browsing.view import View
from dfarchitect.designer.controls import in_line, line_edit
from dfarchitect.designer.page_parts import stack_up
from dfarchitect.designer.pauses import pause_before
from dfarchitect.designer.plain_text import label, tooltip
from dfarchitect.designer.preview.browser import Browser
from dfarchitect.designer.preview.chips import Chips
from dfarchitect.designer.preview.input_pane import InputPane
from dfarchitect.designer.preview.phrasing import extent_of
from dfarchitect.designer.preview.table_commands import CHARTS, OLD_VALUES, TableCommands
from dfarchitect.designer.preview.table_view import RowsView
from dfarchitect.designer.worker.browsing import Beside
from dfarchitect.phrases import counted

if TYPE_CHECKING:
    from dfarchitect.designer.job_tab import JobTab
    from dfarchitect.designer.preview.filter_dialog import FilterDialog

KEY_EVENTS = (QEvent.Type.ShortcutOverride, QEvent.Type.KeyPress)
_TYPING_PAUSE_MS = 250


class TablePage(QWidget):
    """Its owner places `tools` in a bar, and `chips` under that."""

    said = Signal(str)
    node_wanted = Signal()

    def __init__(self, tab: "JobTab") -> None:
        super().__init__()
        self.tab = tab
        self.offers_node = False
        """Whether the rows are those of a port, to which a Filter node can be wired."""
        self.marked: str | None = None
        """The column that a drill-down is about."""
        self._order: tuple[object, View] | None = None
        self.browser = Browser(self, tab.engine_worker)
        self.view = RowsView()
        self.commands = TableCommands(self)
        self.chips = Chips(self.commands.clear, self.commands.add_node)
        self.note = label(role="warning", wrap=True)
        self.search = line_edit("Search the rows", "Search (Ctrl+F)")
        self.only_changed: QToolButton = _toggle("", "Show only the rows in which this node changed a value.")
        self.with_input: QToolButton = _toggle("Input", "Show the node's input beside its output.")
        self.more, self.tools = QToolButton(), QWidget()
        self.input_pane: InputPane | None = None
        self._typing = pause_before(self._search, self)
        self._searched = ""
        self._lay_out()
        self._connect()
        self.refresh()

    def extent(self) -> str:
        """How many rows are on show, and of how many."""
        browser = self.browser
        rows, first = browser.shown, browser.first
        if rows is None or first is None or browser.shown_view != browser.view:
            return "Working…"
        if not browser.shown_view.narrows:
            return extent_of(rows)
        part = f"{rows.total_rows:,} of {counted(first.total_rows, 'row')}"
        return part if rows.rowCount() == rows.total_rows else f"{part}; the first {rows.rowCount():,} are shown"

    def takes_key(self, event: QEvent) -> bool:
        """Acts on Ctrl+F, which elsewhere in the window searches the palette."""
        if not (
            isinstance(event, QKeyEvent) and event.matches(QKeySequence.StandardKey.Find) and self.tools.isVisible()
        ):
            return False
        if event.type() == QEvent.Type.KeyPress:
            self.focus_search()
        event.accept()
        return True

    def focus_search(self) -> None:
        self.search.setFocus()
        self.search.selectAll()

    def choose_filters(self, column: str) -> "FilterDialog":
        from dfarchitect.designer.preview.filter_dialog import FilterDialog

        dialog = FilterDialog(self, self.browser, self.tab.engine_worker, column)
        dialog.finished.connect(self.refresh)
        dialog.open()
        self.browser.ask_for_all_rows()
        return dialog

    def show_figures(self) -> None:
        header, column = self.view.header, self.view.current_column
        corner = header.mapToGlobal(QPoint(header.sectionViewportPosition(column), header.height()))
        QToolTip.showText(corner, tooltip("\n".join(header.description(column))), self.view)

    def refresh(self) -> None:
        browser, commands, header, view = self.browser, self.commands, self.view.header, self.browser.view
        commands.charts.setChecked(bool(self.tab.preferences.value(CHARTS, True, bool)))
        commands.old_values.setChecked(bool(self.tab.preferences.value(OLD_VALUES, True, bool)))
        rows = browser.shown
        has_charts = commands.charts.isChecked() and not (browser.first and browser.first.port.is_profile)
        looks = (header.has_charts, self.view.cells.shows_old)
        header.view, header.summaries, header.covered = view, browser.summaries, self._covered()
        header.make_room(for_charts=has_charts)
        self.view.cells.search, self.view.cells.shows_old = browser.shown_view.search, commands.old_values.isChecked()
        self._place_input()
        if rows is not self.view.rows or looks != (has_charts, self.view.cells.shows_old):
            if rows and self.marked in rows.names:
                rows.marked = rows.names.index(self.marked)
            order = (browser.first, browser.shown_view) if rows else None
            self.view.show_rows(rows, same_order=order == self._order)
            self._order = order
        if self.input_pane:
            self.input_pane.refresh()
        header.viewport().update()
        self._show_tools(view)
        notes = [browser.fault, *(browser.browsed.doubts if browser.browsed else ())]
        self.note.setText("\n".join(filter(None, notes)))
        self.note.setVisible(any(notes))
        if rows and has_charts:
            start = max(0, self.view.columnAt(0))  # The columns in sight come first.
            browser.summarize((*rows.names[start:], *rows.names[:start]))

    def _lay_out(self) -> None:
        self.search.setClearButtonEnabled(True)
        self.search.setMinimumWidth(120)
        self.search.setMaximumWidth(170)
        self.more.setText("More…")
        self.more.setProperty("role", "toggle")
        self.more.setToolTip("Export, copy, sort and filter")
        self.more.setMenu(self.commands.menu)
        self.more.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.tools.setLayout(line := in_line(self.only_changed, self.with_input, self.search, self.more))
        line.setContentsMargins(0, 0, 0, 0)
        self.tools.setSizePolicy(QSizePolicy.Policy.Maximum, QSizePolicy.Policy.Preferred)
        self.with_input.hide()
        self._sides = QSplitter()
        self._sides.setChildrenCollapsible(False)
        self._sides.setHandleWidth(3)
        self._output = QWidget()
        self._output_title = label(role="title")
        self._output_title.setIndent(12)
        stack_up(self._output, self._output_title, self.view)
        self._sides.addWidget(self._output)
        stack_up(self, self.note, self._sides)
        self.setFocusProxy(self.view)

    def _connect(self) -> None:
        browser, header = self.browser, self.view.header
        browser.changed.connect(self.refresh)
        browser.summarized.connect(header.viewport().update)
        browser.said.connect(self.said)
        self.view.said.connect(self.said)
        self.tab.runner.started.connect(browser.stop_summarizing)
        header.sort_wanted.connect(lambda name, keep: browser.change(browser.view.sorted_next(name, keep_others=keep)))
        header.filter_wanted.connect(lambda wanted: browser.change(browser.view.with_filter(wanted)))
        header.choice_wanted.connect(self.choose_filters)
        self.chips.chosen.connect(browser.change)
        self.search.textChanged.connect(lambda: self._typing.start(_TYPING_PAUSE_MS))
        self.search.returnPressed.connect(self._go_to_hits)
        self.only_changed.clicked.connect(
            lambda: browser.change(replace(browser.view, only_changed=self.only_changed.isChecked()))
        )
        self.with_input.clicked.connect(lambda: browser.show_input(Beside() if self.with_input.isChecked() else None))

    def _search(self) -> None:
        self._searched = self.search.text()
        self.browser.change(replace(self.browser.view, search=self._searched))

    def _go_to_hits(self) -> None:
        self._search()
        self.view.setFocus()

    def _covered(self) -> str:
        rows = self.browser.shown
        if rows is None:
            return ""
        total = counted(rows.total_rows, "row")
        if self.browser.shown_view.narrows:
            return f"the {total} that the filters leave"
        return f"all {total}" if rows.extent == "whole" else f"the first {total} only"

    def _show_tools(self, view: View) -> None:
        browser, rows = self.browser, self.browser.rows
        if view.search != self._searched:
            self._searched = view.search
            self.search.setText(view.search)
        changed = browser.browsed.changed_rows if browser.browsed else 0
        self.only_changed.setText(f"Changed rows ({changed:,})" if browser.browsed else "Changed rows")
        self.only_changed.setVisible(bool(changed) or view.only_changed)
        self.only_changed.setChecked(view.only_changed)
        if rows and rows.kept:
            self.with_input.setVisible(bool(rows.kept.inputs))
        self.with_input.setChecked(browser.beside is not None)
        had_focus = self.chips.isAncestorOf(QApplication.focusWidget() or self)
        self.chips.show_view(view)
        if had_focus and not self.chips.isAncestorOf(QApplication.focusWidget() or self):
            self.view.setFocus()
        self.commands.add_node.setVisible(self.offers_node and bool(view.filters or view.search))
        self.commands.add_node.setEnabled(rows is not None and not view.only_changed)
        self.commands.enable()

    def _place_input(self) -> None:
        browser = self.browser
        is_wanted = bool(browser.beside and browser.rows and browser.rows.kept and browser.rows.kept.inputs)
        if is_wanted and self.input_pane is None:
            self.input_pane = InputPane(browser, self.view)
            self.input_pane.view.said.connect(self.said)
            self._sides.insertWidget(0, self.input_pane)
            self._sides.setSizes([10_000, 10_000])
        if self.input_pane:
            self.input_pane.setVisible(is_wanted)
            room = self.input_pane.level_with(self.view.header.height())
            self._output_title.setFixedHeight(room)
            self._output_title.setText("Output" if room >= self.fontMetrics().height() else "")
        self._output_title.setVisible(is_wanted)
        self._sides.refresh()  # The output must have its width before it scrolls to its new columns.


def _toggle(text: str, hint: str) -> QToolButton:
    button = QToolButton()
    button.setText(text)
    button.setToolTip(hint)
    button.setCheckable(True)
    button.setProperty("role", "toggle")
    return button
