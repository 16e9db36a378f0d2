"""Interactive cleansing: fields on the left, a tab per status, and equal values grouped above their records."""

import numpy as np
from PySide6.QtCore import QItemSelection, QItemSelectionModel, Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QHBoxLayout, QStackedLayout, QTabBar, QVBoxLayout, QWidget

from dfarchitect.cleansing.value_decisions import Group
from dfarchitect.designer.controls import button, in_line, line_edit
from dfarchitect.designer.grids.keyed import KeyedGrid
from dfarchitect.designer.knowledge.table_page import stacked
from dfarchitect.designer.page_parts import notice
from dfarchitect.designer.plain_text import ElidedLabel, label
from dfarchitect.designer.review.cleansing.deciding import Deciding
from dfarchitect.designer.review.cleansing.export_dialog import ExportDialog
from dfarchitect.designer.review.cleansing.field_list import FieldList
from dfarchitect.designer.review.cleansing.groups import Groups
from dfarchitect.designer.review.cleansing.models import BECOMES, CONFIDENCE, GroupsModel
from dfarchitect.designer.review.cleansing.records import Records
from dfarchitect.designer.review.cleansing.result import Result
from dfarchitect.designer.review.cleansing.teaching import teach_decisions
from dfarchitect.designer.review.desk import Desk
from dfarchitect.designer.review.page import ReviewPage
from dfarchitect.designer.status_marks import dot
from dfarchitect.phrases import counted
from qkb.domains.verdict import CORRECT, CORRECTED, INVALID, NEW, SUGGESTED, Status

TABS: dict[Status, str] = {
    SUGGESTED: "Probably misspelt. They stay as they are until you approve the suggestion.",
    NEW: "The domain does not list these, and they break no rule. Approve those that are right.",
    INVALID: "These break a rule, or were marked or rejected. Retype one, or approve it as it is.",
    CORRECTED: "These are put out as shown under Correct to.",
    CORRECT: "These need no change but the domain's spelling and format.",
}
_TEACH_HINT = "Put these decisions in the draft of the domains, so that once it is published every job knows them."
_NOTHING_LEFT = "No value of this field is {}.\nLeft and Right change the tab; Ctrl+Up and Ctrl+Down change the field."
_MOST_RESELECTED = 2_000


class CleansingPage(ReviewPage):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self.result, self.fields, self.tabs = Result(self, desk), FieldList(), QTabBar()
        self.model, self.records = GroupsModel(self), Records(desk)
        self.grid = KeyedGrid(self.model, "Values", (270, 70, 270, 50))
        self.deciding = Deciding(desk, self.grid, self.model, self.records)
        self.search, self.explanation, self.message = (
            line_edit("Search", "Search (Ctrl+F)"),
            ElidedLabel("help"),
            notice(),
        )
        self.remark = label(role="warning", wrap=True)
        self.teach = button("Teac&h the Knowledge Base", lambda: teach_decisions(desk), _TEACH_HINT)
        self.export = button("E&xport…", self.ask_for_export, "Write the cleansed records to a file or a table.")
        self._lay_out()
        self.result.changed.connect(self._refresh)
        self.result.busy_changed.connect(self.busy_changed)
        self.fields.currentItemChanged.connect(self._on_field)
        self.tabs.currentChanged.connect(self._list)
        self.search.textChanged.connect(self._list)
        self.search.returnPressed.connect(self.grid.setFocus)
        self.grid.selectionModel().currentRowChanged.connect(self._show_records)
        self.deciding.decided.connect(self._move_on)
        desk.returned.connect(self.go_to)
        self._add_keys()

    @property
    def busy(self) -> bool:
        return self.result.busy

    @property
    def status(self) -> Status:
        return list(TABS)[self.tabs.currentIndex()]

    def load(self) -> None:
        self.result.load()

    def stop(self) -> None:
        self.result.stop()

    def release(self) -> None:
        self.result.release()
        self.records.release()
        for dialog in self.findChildren(ExportDialog):
            dialog.reject()

    def ask_for_export(self) -> ExportDialog:
        tally = self.result.groups.tally() if self.result.groups else []
        dialog = ExportDialog(self, self.desk, sum(counts[SUGGESTED] for counts in tally))
        dialog.open()
        return dialog

    def go_to(self, wanted: object) -> None:
        """To wherever its value now is."""
        if not ((groups := self.result.groups) and isinstance(wanted, Group)):
            return
        found = [n for n in groups.holding([wanted.value or ""]).tolist() if groups[n].column == wanted.column]
        if found:
            number = max(found, key=lambda n: (groups[n].rule == wanted.rule, groups[n].decided == wanted.decided))
            self.search.clear()
            self.fields.go_to([field.column for field in groups.fields].index(wanted.column))
            self.tabs.setCurrentIndex(list(TABS).index(groups[number].verdict.status))
            self.grid.go_to(int(np.searchsorted(self.model.numbers, number)))
            self.grid.setFocus()

    def _lay_out(self) -> None:
        for status in TABS:
            self.tabs.addTab(dot(status), status)
        self.tabs.setExpanding(False)
        self.tabs.setDrawBase(False)
        self.tabs.setUsesScrollButtons(False)
        self.tabs.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.tabs.setToolTip("The counts are of records. The Left and Right keys change the tab.")
        self.search.setClearButtonEnabled(True)
        self.search.setFixedWidth(200)
        above, body, left, right = QWidget(), QWidget(), QVBoxLayout(), QVBoxLayout()
        upper = QVBoxLayout(above)
        upper.setContentsMargins(0, 0, 0, 0)
        upper.addWidget(self.grid, 1)
        upper.addWidget(self.deciding)
        left.addWidget(self.fields, 1)
        left.addWidget(self.teach)
        left.addWidget(self.export)
        right.addLayout(in_line(self.tabs, None, self.search))
        right.addWidget(self.explanation)
        right.addWidget(self.remark)
        right.addWidget(stacked(above, self.records), 1)
        both = QHBoxLayout(body)
        both.setSpacing(12)
        both.addLayout(left)
        both.addLayout(right, 1)
        right.setSpacing(6)
        left.setSpacing(6)
        self._stack = QStackedLayout(self)
        self._stack.addWidget(self.message)
        self._stack.addWidget(body)
        self.setFocusProxy(self.grid)
        QWidget.setTabOrder(self.grid, self.records.grid)

    def _add_keys(self) -> None:
        def turn(by: int) -> None:
            self.tabs.setCurrentIndex((self.tabs.currentIndex() + by) % len(TABS))

        def step(by: int) -> None:
            if self.fields.entries:
                self.fields.go_to((self.fields.place + by) % len(self.fields.entries))

        own, anywhere = Qt.ShortcutContext.WidgetShortcut, Qt.ShortcutContext.WidgetWithChildrenShortcut
        QShortcut(QKeySequence("Left"), self.grid, lambda: turn(-1), context=own)
        QShortcut(QKeySequence("Right"), self.grid, lambda: turn(1), context=own)
        QShortcut(QKeySequence("Ctrl+Up"), self, lambda: step(-1), context=anywhere)
        QShortcut(QKeySequence("Ctrl+Down"), self, lambda: step(1), context=anywhere)
        QShortcut(QKeySequence("Ctrl+F"), self, self.search.setFocus, context=anywhere)

    def _refresh(self) -> None:
        """The selection stays with its values where they are still on this tab, and else on its row."""
        groups, is_first = self.result.groups, self.model.groups is None
        self.message.setText(self.result.message)
        self._stack.setCurrentIndex(int(groups is not None))
        self.remark.setText(self.result.remark)
        self.remark.setVisible(bool(self.result.remark))
        self.records.model.decided = self.result.decided
        self.records.grid.viewport().update()
        self.teach.setEnabled(bool(self.result.decided.on_values))
        if groups is None:
            self.model.show_groups(None, self.model.numbers[:0])
            return
        rows, current = self.grid.selected_rows(), max(self.grid.currentIndex().row(), 0)
        self.fields.present(groups)
        if is_first:
            self.fields.go_to_first_open(groups)
            self._on_field()
            self.grid.setFocus()
        else:
            self._relist(groups, rows, current)

    def _relist(self, groups: Groups, rows: list[int], current: int) -> None:
        chosen = {(one.value, one.rule, one.judged.status) for one in self.model.several(rows[:_MOST_RESELECTED])}
        scrolled = self.grid.verticalScrollBar().value()
        self._fill()
        self.grid.updateGeometries()
        self.grid.verticalScrollBar().setValue(scrolled)
        shown = np.flatnonzero(np.isin(self.model.numbers, groups.holding(value or "" for value, *_ in chosen)))
        kept = [r for r in shown.tolist() if ((g := self.model.group(r)).value, g.rule, g.judged.status) in chosen]
        self.grid.go_to(min(kept, key=lambda row: abs(row - current)) if kept else min(rows, default=current))
        if len(rows) > 1:
            selection, flags = QItemSelection(), QItemSelectionModel.SelectionFlag
            for row in kept:
                selection.select(self.model.index(row, 0), self.model.index(row, 0))
            self.grid.selectionModel().select(selection, flags.Select | flags.Rows)
        self._show_records()

    def _on_field(self) -> None:
        if self.result.groups and self.fields.place >= 0:
            counts = self.result.groups.tally()[self.fields.place]
            self.tabs.setCurrentIndex(next((at for at, status in enumerate(TABS) if counts[status]), 0))
            self._list()

    def _list(self) -> None:
        self._fill()
        self.grid.go_to(0)
        self._show_records()
        if self.records.grid.hasFocus():
            self.grid.setFocus()

    def _fill(self) -> None:
        if not (groups := self.result.groups):
            return
        counts, search = groups.tally()[self.fields.place], self.search.text().strip()
        for at, status in enumerate(TABS):
            self.tabs.setTabText(at, f"{status}  {counts[status]:,}")
        self.model.show_groups(groups, groups.numbers(self.fields.place, self.status, search))
        found = f"{counted(self.model.rowCount(), 'value')}" + f" in {counted(counts[self.status], 'record')}" * (
            not search
        )
        self.grid.setColumnHidden(BECOMES, self.status == INVALID)
        self.grid.setColumnHidden(CONFIDENCE, self.status not in (SUGGESTED, CORRECTED))
        self.explanation.set_text(f"{found}. {TABS[self.status]}")
        self.grid.when_empty = "No value fits." if search else _NOTHING_LEFT.format(self.status)

    def _show_records(self) -> None:
        groups, row = self.result.groups, self.grid.currentIndex().row()
        if not groups or row < 0:
            self.records.present(None, {})
        elif groups.has_changed(number := int(self.model.numbers[row])) and self.result.lags:
            self.records.present(groups[number], {})
            self.result.load_soon()
        else:
            self.records.present(groups[number], groups.cell_row(number))

    def _move_on(self, on_records: bool) -> None:
        if on_records:
            self.records.grid.go_to(max(self.records.grid.selected_rows(), default=-1) + 1)
        (self.records.grid if on_records else self.grid).setFocus()
