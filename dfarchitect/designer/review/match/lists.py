"""The page's left side: the search box, and the queue, the clusters and what was found."""

from collections.abc import Callable

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QComboBox, QLineEdit, QStackedWidget, QTabBar, QWidget

from dfarchitect.designer.page_parts import Bar, stack_up
from dfarchitect.designer.review.match import cases
from dfarchitect.designer.review.match.case_list import CaseList, Entry
from dfarchitect.designer.review.match.cases import Case, Cases
from dfarchitect.review.match_review import MatchReview

QUEUE, CLUSTERS, FOUND = range(3)
_NAMES = ("Queue", "Clusters", "Found")
_ORDERS = {"Least certain first": ("weakest", False), "Largest first": ("size", True), "By cluster id": ("id", False)}
_MOST_FOUND = 200
_TYPING_MS = 300


class Lists(QWidget):
    moved = Signal()
    sideways = Signal(int)

    def __init__(self, describe: Callable[[Case], Entry]) -> None:
        super().__init__()
        self._review: MatchReview | None = None
        self.is_filled = False
        """False while some lists are still those of an earlier run."""
        self.search, self.tabs, self.order, self.sizes = QLineEdit(), QTabBar(), QComboBox(), QComboBox()
        self.views = [CaseList(name, describe) for name in _NAMES]
        self._stack, self._typing = QStackedWidget(), QTimer(self)
        self._choices = Bar(self.order, self.sizes)
        self._lay_out()
        self._connect()

    @property
    def view(self) -> CaseList:
        return self.views[self.tabs.currentIndex()]

    def show_review(self, review: MatchReview | None) -> None:
        """After a rerun the clusters stay where they were. The queue is a new one, so it starts at its top."""
        is_first, self._review = self._review is None, review
        self.is_filled = False
        if review is None:
            for view in self.views:
                view.show_cases(Cases())
            return
        size = self.sizes.currentData()
        self.sizes.clear()
        self.sizes.addItem("Any size")
        for known in sorted(review.summary.sizes.keys() - {1}):
            self.sizes.addItem(f"{known:,} records", known)
        self.sizes.setCurrentIndex(max(0, self.sizes.findData(size)))
        if is_first and review.summary.charts.unit == "agreement":
            self.order.setCurrentText("Largest first")
        self._fill(QUEUE, cases.questions(review, range(review.queue_length)), "No pair is waiting for a decision.")
        self._list_clusters(self.views[CLUSTERS].row)
        self._list_found(self.views[FOUND].row)
        self.is_filled = True
        if is_first:
            self.turn_to(QUEUE if review.queue_length else CLUSTERS)

    def turn_to(self, tab: int) -> None:
        self.tabs.setCurrentIndex(tab)
        self.view.setFocus()

    def show_size(self, size: int) -> None:
        self.sizes.setCurrentIndex(max(0, self.sizes.findData(size)))
        self._rearrange()

    def start_search(self) -> None:
        self.search.setFocus()
        self.search.selectAll()

    def _lay_out(self) -> None:
        self.search.setPlaceholderText("Search all records (Ctrl+F)")
        self.search.setAccessibleName("Search")
        self.search.setClearButtonEnabled(True)
        self.order.addItems(list(_ORDERS))
        for widget, name in ((self.order, "Order"), (self.sizes, "Size"), (self.tabs, "List")):
            widget.setAccessibleName(name)
            widget.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.tabs.setDrawBase(False)
        self.tabs.setUsesScrollButtons(False)
        self.tabs.setProperty("role", "tight")
        for number, view in enumerate(self.views):
            self.tabs.addTab(view.accessibleName())
            self.tabs.setTabToolTip(number, f"Press {number + 1}")
            self._stack.addWidget(view)
        self._choices.hide()
        self._typing.setSingleShot(True)
        stack_up(self, Bar(self.search), self.tabs, self._choices, self._stack)

    def _connect(self) -> None:
        for view in self.views:
            view.moved.connect(self.moved)
            view.sideways.connect(self.sideways)
        self.tabs.currentChanged.connect(self._turn)
        self.tabs.tabBarClicked.connect(self.turn_to)
        for choice in (self.order, self.sizes):
            choice.activated.connect(self._rearrange)
        self.search.textEdited.connect(lambda: self._typing.start(_TYPING_MS))
        self._typing.timeout.connect(self._search)
        self.search.returnPressed.connect(self._enter_found)
        QShortcut(QKeySequence("Down"), self.search, self._enter_found, context=Qt.ShortcutContext.WidgetShortcut)

    def _turn(self) -> None:
        self._stack.setCurrentWidget(self.view)
        self._choices.setVisible(self.tabs.currentIndex() == CLUSTERS)
        self.moved.emit()

    def _fill(self, tab: int, listed: Cases, when_empty: str, row: int = 0) -> None:
        more = "+" if tab == FOUND and listed.length == _MOST_FOUND else ""
        self.tabs.setTabText(tab, f"{_NAMES[tab]} ({listed.length:,}{more})")
        self.views[tab].show_cases(listed, when_empty, row)

    def _rearrange(self) -> None:
        self._list_clusters()
        self.turn_to(CLUSTERS)

    def _list_clusters(self, row: int = 0) -> None:
        if review := self._review:
            by, descending = _ORDERS[self.order.currentText()]
            order = review.cluster_order(by, descending=descending, size=self.sizes.currentData())
            self._fill(CLUSTERS, cases.clusters(review, order), "No two records were matched.", row)

    def _list_found(self, row: int = 0) -> None:
        if review := self._review:
            words = self.search.text().strip()
            listed = cases.found(review, review.search(words, _MOST_FOUND) if words else [])
            hint = "No record holds all these words." if words else "Type any words of a record in the box above."
            self._fill(FOUND, listed, hint, row)

    def _search(self) -> None:
        self._typing.stop()
        self._list_found()
        self.tabs.setCurrentIndex(FOUND)

    def _enter_found(self) -> None:
        if self._typing.isActive():
            self._search()
        self.turn_to(FOUND)
