"""The welcome screen: ways to start, the recent jobs and the examples."""

from collections import Counter
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QShowEvent
from PySide6.QtWidgets import QApplication, QGridLayout, QHBoxLayout, QLabel, QScrollArea, QVBoxLayout, QWidget

from dfarchitect.checksums import stamp_of
from dfarchitect.designer import theme
from dfarchitect.designer.controls import button
from dfarchitect.designer.drops import files_in, jobs_and_data
from dfarchitect.designer.job_tabs import JobTabs
from dfarchitect.designer.plain_text import label
from dfarchitect.designer.preferences import Preferences
from dfarchitect.designer.welcome.card import Card
from dfarchitect.examples import FOR_NEWCOMERS, shipped_examples
from dfarchitect.node.base import Category
from dfarchitect.node.registry import node_types

_WIDEST, _GAP, _EXAMPLES_ACROSS = 1_180, 12, 2


class Welcome(QScrollArea):
    def __init__(self, tabs: JobTabs, preferences: Preferences) -> None:
        super().__init__()
        self._tabs, self._preferences = tabs, preferences
        self.new_from_data = Card(
            "New from Data…",
            "Choose a workbook or CSV file, or drop one here, and get a job that finds its duplicates.",
            theme.category_icon(Category.DATA_INPUTS),
            tabs.choose_data,
            "leading",
        )
        self.blank = Card("Blank Job", "Build your own from nodes, on an empty canvas.", theme.icon("new"), tabs.new)
        self.open = Card("Open…", "Go on with a job that you saved.", theme.icon("open"), tabs.choose_and_open)
        self.recent: list[Card] = []
        self.examples = self._example_cards()
        self.more = button("", self._toggle_examples)
        self._recent_list = QVBoxLayout()
        self._no_recent = label("The jobs that you open or save will be listed here.", "help", wrap=True)
        self.setAccessibleName("Welcome")
        self.setAcceptDrops(True)
        self.setWidgetResizable(True)
        self.setFocusProxy(self.new_from_data)
        self._lay_out()
        self._show_examples(every=False)
        preferences.recent_changed.connect(self._list_recent)

    def showEvent(self, event: QShowEvent) -> None:
        self._list_recent()
        super().showEvent(event)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setDropAction(Qt.DropAction.CopyAction)  # After a move, the file manager would delete the file.
        event.setAccepted(bool(files_in(event.mimeData())))

    def dragMoveEvent(self, event: QDropEvent) -> None:
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        self.dragMoveEvent(event)
        # Later, since the program that the files came from waits for the drop to end.
        QTimer.singleShot(0, self, partial(self._take, files_in(event.mimeData())))

    def _take(self, files: list[Path]) -> None:
        jobs, data = jobs_and_data(files)
        for job in jobs:
            self._tabs.open(job)
        if data:
            self._tabs.new_from_data(*data)

    def _example_cards(self) -> dict[str, Card]:
        jobs = shipped_examples()
        uses = Counter(node.type for job in jobs.values() for node in job.nodes)
        cards = {}
        for name, job in jobs.items():
            telling = min((node.type for node in job.nodes), key=uses.__getitem__)  # What few other examples have.
            icon = theme.node_icon(node_types().get(telling))
            cards[name] = Card(job.title or name, job.description, icon, partial(self._tabs.open_example, name))
        return cards

    def _lay_out(self) -> None:
        page, content = QWidget(), QWidget()
        content.setMaximumWidth(_WIDEST)
        centred = QHBoxLayout(page)
        centred.addStretch()
        centred.addWidget(content, 100)
        centred.addStretch()
        self.setWidget(page)
        grid = QGridLayout(content)
        grid.setContentsMargins(24, 44, 24, 12)
        grid.setSpacing(_GAP)
        grid.addLayout(_masthead(), 0, 0, 1, 3)
        grid.setRowMinimumHeight(1, 12)
        for column, card in enumerate((self.new_from_data, self.blank, self.open)):
            grid.addWidget(card, 2, column)
            grid.setColumnStretch(column, 1)
        grid.setRowMinimumHeight(3, 16)
        grid.addWidget(_heading("Recent jobs", 1.2), 4, 0)
        grid.addWidget(_heading("Examples", 1.2), 4, 1)
        self._recent_list.setSpacing(0)
        self._recent_list.addWidget(self._no_recent)
        self._recent_list.addStretch()
        grid.addLayout(self._recent_list, 5, 0, -1, 1)
        examples = QGridLayout()
        for place, card in enumerate(self.examples.values()):
            examples.addWidget(card, *divmod(place, _EXAMPLES_ACROSS))
        grid.addLayout(examples, 5, 1, 1, 2)
        grid.addWidget(label("You get your own copy, with invented data.", "help"), 6, 1)
        grid.addWidget(self.more, 6, 2, Qt.AlignmentFlag.AlignRight)
        grid.setRowStretch(7, 1)

    def _toggle_examples(self) -> None:
        self._show_examples(every=any(card.isHidden() for card in self.examples.values()))

    def _show_examples(self, *, every: bool) -> None:
        for name, card in self.examples.items():
            card.setVisible(every or name in FOR_NEWCOMERS)
        self.more.setText("Show Fewer" if every else f"Show All {len(self.examples)} Examples")

    def _list_recent(self) -> None:
        if not self.isVisible():
            return
        for card in self.recent:
            card.hide()
            card.deleteLater()
        self.recent = [self._recent_card(path) for path in self._preferences.recent_jobs()]
        for place, card in enumerate(self.recent):
            self._recent_list.insertWidget(place, card)
            self.setTabOrder(self.recent[place - 1] if place else self.open, card)
        self._no_recent.setVisible(not self.recent)

    def _recent_card(self, path: Path) -> Card:
        title, icon = (path.name, "open") if stamp_of(path) else (f"{path.name} (not found)", "remove")
        return Card(title, str(path.parent), theme.icon(icon), partial(self._tabs.open_recent, path), "listed")


def _heading(text: str, scale: float) -> QLabel:
    heading = label(text, "title")
    font = heading.font()
    font.setPointSizeF(font.pointSizeF() * scale)
    heading.setFont(font)
    return heading


def _masthead() -> QHBoxLayout:
    emblem, words, line = QLabel(), QVBoxLayout(), QHBoxLayout()
    emblem.setPixmap(QApplication.windowIcon().pixmap(52))
    words.setSpacing(2)
    words.addWidget(_heading("DF Architect", 2.1))
    words.addWidget(label("Profile, cleanse and de-duplicate your data, without writing code.", "help"))
    line.addWidget(emblem)
    line.addLayout(words, 1)
    return line
