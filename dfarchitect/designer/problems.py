"""The Problems tab: what keeps the job from running, and what failed when it did."""

from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QStackedWidget, QTreeWidget, QTreeWidgetItem, QVBoxLayout, QWidget

from dfarchitect.designer import theme
from dfarchitect.designer.page_parts import notice
from dfarchitect.designer.plain_text import label, one_line, tooltip
from dfarchitect.designer.wording import setting_label
from dfarchitect.errors import Problem

if TYPE_CHECKING:
    from dfarchitect.designer.job_tab import JobTab

TITLE = "Problems"
MOST_LISTED = 500
_MOST_CHARACTERS = 600


class Listed(NamedTuple):
    problem: Problem
    found_by: str


class ProblemsPage(QStackedWidget):
    def __init__(self, tab: "JobTab") -> None:
        super().__init__()
        self._tab = tab
        self.listed: list[Listed] = []
        self.list = QTreeWidget()
        self.list.setAccessibleName("Problems")
        self.list.setHeaderLabels(["Node", "Setting", "Found by", "Problem"])
        self.list.setRootIsDecorated(False)
        self.list.setUniformRowHeights(True)
        self.list.setAllColumnsShowFocus(True)
        self._none = notice()
        self._none.setText("No problems.")
        self.addWidget(self._none)
        self.detail = label(role="warning", wrap=True)
        self.detail.hide()
        self._page = QWidget()
        layout = QVBoxLayout(self._page)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        layout.addWidget(self.list, 1)
        layout.addWidget(self.detail)
        self.addWidget(self._page)
        self.list.currentItemChanged.connect(self._spell_out)
        # Not itemActivated, which some desktops give for one click and macOS not for Enter. Queued, so that the click
        # is over before the dialog takes the mouse.
        self.list.itemDoubleClicked.connect(lambda: QTimer.singleShot(0, self, self.open_current))
        enter = QShortcut(self.list)
        enter.setContext(Qt.ShortcutContext.WidgetShortcut)
        enter.setKeys([QKeySequence(Qt.Key.Key_Return), QKeySequence(Qt.Key.Key_Enter)])
        enter.activated.connect(self.open_current)
        for cue in (tab.checker.checked, tab.checker.outdated, tab.document.changed, tab.previewer.ended):
            cue.connect(self._refresh)
        tab.runner.started.connect(self._refresh)
        tab.runner.ended.connect(self._refresh)

    def step(self, by: int) -> None:
        """Go to the next problem or the one before, and show its node."""
        if not self.listed:
            self._tab.say("The job has no problems.")
            return
        row = self.list.currentIndex().row() if self.list.selectedItems() else -1
        row = (row + by if row >= 0 else min(by, 0)) % self.list.topLevelItemCount()
        if node_id := self.listed[row].problem.node:
            self._tab.go_to_node(node_id)
        self._tab.panels.go_to(self)
        self.list.setCurrentIndex(self.list.model().index(row, 0))

    def open_current(self) -> None:
        row = self.list.currentIndex().row()
        if row >= 0 and (problem := self.listed[row].problem).node:
            self._tab.go_to_node(problem.node)
            if problem.setting:
                self._tab.configure(problem.node).form.focus_on(problem.setting)

    def _spell_out(self, item: QTreeWidgetItem | None) -> None:
        """A message that its column cuts short is given below the list, where the keyboard can read it too."""
        row = self.list.indexOfTopLevelItem(item) if item else -1
        message = self.listed[row].problem.message if 0 <= row < len(self.listed) else ""
        self.detail.setText(message[:_MOST_CHARACTERS])
        self.detail.setVisible(self.fontMetrics().horizontalAdvance(message) + 12 > self.list.columnWidth(3))

    def _gather(self) -> list[Listed]:
        tab, ids = self._tab, self._tab.document.job.ids
        # Until the check of an edit comes back, its old problems stay, so that the list does not flicker.
        checked = [problem for outline in tab.checker.outlines.values() for problem in outline.problems]
        found = dict.fromkeys(checked, "Check")
        for found_by, failures in (("Last run", tab.runner.failures()), ("Preview", tab.statuses.failures())):
            found |= {problem: found_by for problem in failures if problem not in found}
        places = {node_id: place for place, node_id in enumerate([None, *ids])}
        present = (Listed(problem, found_by) for problem, found_by in found.items() if problem.node in places)
        return sorted(present, key=lambda one: places[one.problem.node])

    def _refresh(self) -> None:
        if (listed := self._gather()) == self.listed:
            return
        row = self.list.currentIndex().row()
        current, self.listed = self.listed[row] if row >= 0 else None, listed
        self.list.clear()
        types = {node.id: node.type for node in self._tab.document.job.nodes}
        for problem, found_by in listed[:MOST_LISTED]:
            setting = setting_label(types[problem.node], problem.setting) if problem.node else ""
            texts = [problem.node or "The job", setting, found_by, problem.message]
            item = QTreeWidgetItem(self.list, list(map(one_line, texts)))
            item.setIcon(0, theme.dot(theme.BAD))
            item.setToolTip(3, tooltip(problem.message))
        for column in range(3):
            self.list.setColumnWidth(column, min(max(self.list.sizeHintForColumn(column) + 16, 90), 260))
        if current in listed:
            self.list.setCurrentIndex(self.list.model().index(listed.index(current), 0))
        self.setCurrentWidget(self._page if listed else self._none)
        self._tab.panels.count_on(self, TITLE, len(listed))
