"""What can be done to the rows on show: the entries of the grid's context menu, and of the More and Preview menus."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QFileDialog, QMenu

from dfarchitect.browsing.view import Missing, OneOf, SortKey, View
from dfarchitect.designer.plain_text import ask, menu_text, one_line
from dfarchitect.designer.preview.table_model import quoted
from dfarchitect.errors import Problem
from dfarchitect.formats.kinds import KINDS

if TYPE_CHECKING:
    from dfarchitect.designer.preview.table_page import TablePage

CHARTS, OLD_VALUES = "preview_charts", "preview_old_values"
"""Preferences."""
_LONGEST_VALUE = 200
_FILE_TYPES = {f"{kind.title} ({' '.join(kind.write_patterns)})": kind.written[0] for kind in KINDS if kind.written}


class TableCommands(QObject):
    def __init__(self, page: "TablePage") -> None:
        super().__init__(page)
        self._page, self._browser, self._view = page, page.browser, page.view
        self._export_to: Path | None = None
        """An export that waits for all the rows."""
        self.only_value = self._action("", lambda: self._filter_by_cell(negated=False))
        self.hide_value = self._action("", lambda: self._filter_by_cell(negated=True))
        self.filter = self._action("&Filter Column…", lambda: page.choose_filters(self._column), "Alt+Down")
        self.ascending = self._action("Sort &Ascending", lambda: self._sort(descending=False), "Ctrl+Up")
        self.descending = self._action("Sort &Descending", lambda: self._sort(descending=True), "Ctrl+Down")
        self.figures = self._action("Show Col&umn's Figures", page.show_figures, "Ctrl+I")
        self.clear = self._action("C&lear All", lambda: self._browser.change(View()))
        self.add_node = self._action("Add as Node", page.node_wanted.emit)
        self.add_node.setToolTip("Add a Filter node that keeps these rows.")
        self.export = self._action("&Export…", self._choose_file)
        self.charts = self._option("Charts in &Headers", CHARTS)
        self.old_values = self._option("&Old Values Beside Changed Ones", OLD_VALUES)
        self.search = self._action("&Search the Rows\tCtrl+F", page.focus_search)
        self.only_changed = self._action("Only Chan&ged Rows", lambda: page.only_changed.click())
        self.with_input = self._action("Show the &Input", lambda: page.with_input.click())
        for action in (self.only_changed, self.with_input):
            action.setCheckable(True)
        self._of_column = (self.filter, self.ascending, self.descending, self.figures)
        copies = self._view.copies
        self._view.addActions(
            [self._gap(), self.only_value, self.hide_value, *self._of_column, self._gap(), self.export]
        )
        self.menu = QMenu(page)
        self.menu.addActions([self.export, *copies, self._gap(), *self._of_column, self._gap()])
        self.menu.addActions([self.charts, self.old_values])
        self._view.moved.connect(self.enable)
        self._browser.changed.connect(self._export_if_ready)
        self._browser.export_failed.connect(self._report, Qt.ConnectionType.QueuedConnection)

    def enable(self) -> None:
        rows, index = self._view.rows, self._view.currentIndex()
        for action in self._of_column:
            action.setEnabled(bool(rows and rows.names))
        for action in (self.search, self.export, *self._view.copies):
            action.setEnabled(rows is not None)
        self.clear.setEnabled(not self._browser.view.is_plain)
        page = self._page
        for action, toggle in ((self.only_changed, page.only_changed), (self.with_input, page.with_input)):
            action.setEnabled(rows is not None and not toggle.isHidden())
            action.setChecked(toggle.isChecked())
        value = rows.value(index.row(), index.column()) if rows and index.isValid() else None
        named = self._view.fontMetrics().elidedText(
            one_line(quoted(value)), Qt.TextElideMode.ElideRight, _LONGEST_VALUE
        )
        for action, verb in ((self.only_value, "Show Only"), (self.hide_value, "Hide")):
            action.setVisible(index.isValid())
            action.setText(menu_text(f"{verb} {'Missing Values' if value is None else f'‘{named}’'}"))

    @property
    def is_exporting(self) -> bool:
        return self._export_to is not None or self._browser.is_exporting

    def groups(self) -> list[Sequence[QAction]]:
        """All of them, for the menu bar."""
        return [
            [self.search, self.only_value, self.hide_value, *self._of_column],
            [self.clear, self.add_node],
            [*self._view.copies, self.export],
            [self.only_changed, self.with_input, self.charts, self.old_values],
        ]

    def export_to(self, target: Path) -> None:
        self._export_to = target
        self._export_if_ready()
        if self._export_to:
            self._browser.ask_for_all_rows()

    def forget_export(self) -> None:
        if self._export_to:
            self._page.said.emit(f"Nothing was written to {self._export_to.name}.")
        self._export_to = None

    @property
    def _column(self) -> str:
        assert self._view.rows is not None
        return self._view.rows.names[self._view.current_column]

    def _action(self, text: str, perform: Callable[[], object], keys: str = "") -> QAction:
        action = QAction(text, self)
        action.triggered.connect(lambda: perform())
        action.setShortcut(QKeySequence(keys))
        action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        return action

    def _option(self, text: str, preference: str) -> QAction:
        def store() -> None:
            self._page.tab.preferences.setValue(preference, action.isChecked())
            self._page.refresh()

        action = self._action(text, store)
        action.setCheckable(True)
        return action

    def _gap(self) -> QAction:
        gap = QAction(self)
        gap.setSeparator(True)
        return gap

    def _sort(self, *, descending: bool) -> None:
        self._browser.change(replace(self._browser.view, sort=(SortKey(self._column, descending),)))

    def _filter_by_cell(self, *, negated: bool) -> None:
        rows, index = self._view.rows, self._view.currentIndex()
        if rows and index.isValid():
            value = rows.value(index.row(), index.column())
            wanted = Missing(self._column, negated) if value is None else OneOf(self._column, (value,), negated)
            self._browser.change(self._browser.view.with_filter(wanted))

    def _choose_file(self) -> None:
        dialog = QFileDialog(self._page, "Export the Rows", str(self._page.tab.document.folder), ";;".join(_FILE_TYPES))
        dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        # The dialog adds the ending itself, so that it asks before replacing the file that is really written.
        dialog.setDefaultSuffix(next(iter(_FILE_TYPES.values())))
        dialog.filterSelected.connect(lambda name: dialog.setDefaultSuffix(_FILE_TYPES[name]))
        if target := self._page.tab.previewer.target:
            dialog.selectFile(f"{target.node}_rows")
        dialog.fileSelected.connect(lambda name: self.export_to(Path(name)))
        dialog.open()

    def _export_if_ready(self) -> None:
        if self._export_to and self._browser.has_all_rows:
            target, self._export_to = self._export_to, None
            self._browser.export(target, self._page.tab.document.job, self._page.tab.document.path)

    def _report(self, problem: Problem) -> None:
        ask(self._page, f"Nothing was exported. {problem.message}")
