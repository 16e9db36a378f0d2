"""The editor's window: the folder's commands, a tab for each kind of entry, the problems and the bench."""

from collections.abc import Callable
from itertools import chain, count
from pathlib import Path

from PySide6.QtCore import QEvent, QSize, Signal
from PySide6.QtGui import QAction, QCloseEvent, QKeySequence
from PySide6.QtWidgets import (
    QApplication,
    QFileDialog,
    QListWidget,
    QListWidgetItem,
    QMainWindow,
    QSizePolicy,
    QSplitter,
    QTabWidget,
    QVBoxLayout,
    QWidget,
)

import qkb
from dfarchitect.designer import theme
from dfarchitect.designer.controls import command_bar
from dfarchitect.designer.grids.view import Grid
from dfarchitect.designer.knowledge.bench import Bench
from dfarchitect.designer.knowledge.definitions_page import DefinitionsPage
from dfarchitect.designer.knowledge.domains.tab import DomainsTab
from dfarchitect.designer.knowledge.session import Session
from dfarchitect.designer.knowledge.table_page import TablePage
from dfarchitect.designer.plain_text import Button, ask, label
from dfarchitect.phrases import counted
from qkb.own.editing import Draft, create_folder
from qkb.own.entries import KINDS, Entry
from qkb.own.folder import place_of

_WINDOW_FRAME = QSize(24, 64)
_MESSAGE_MS = 10_000
_MOST_PROBLEMS = 200


class KnowledgeWindow(QMainWindow):
    saved = Signal(Path)
    closed = Signal()

    def __init__(self, start: Callable[[], Path]) -> None:
        """`start` gives the folder at which file dialogs open."""
        # With a parent it would always cover the main window, whose previews it changes.
        super().__init__()
        self._start = start
        self.session = Session(self)
        self.pages = {kind: TablePage(self.session, kind) for kind in KINDS}
        self.definitions = DefinitionsPage(self.session)
        self.bench = Bench(self.session)
        self.domains = DomainsTab(self.session.worker, self.save)
        self._actions: dict[str, QAction] = {}
        self.tabs, self.problems = QTabWidget(), QListWidget()
        self._problems_heading, self._version = label(role="title"), label(role="help")
        self._add_commands()
        self._lay_out()
        self.session.edited.connect(self._show_state)
        self.session.surveyed.connect(self._show_survey)
        self.session.failed.connect(self._say)
        self.domains.session.changed.connect(self._show_state)
        self.domains.said.connect(self._say)
        self.tabs.currentChanged.connect(self._on_tab)
        self.bench.override_wanted.connect(self._add_override)
        for chosen in (self.problems.itemClicked, self.problems.itemActivated):
            chosen.connect(self._go_to_problem)
        self.session.note_edit()
        self._show_survey()
        self._on_tab()

    @property
    def folder(self) -> Path | None:
        return self.session.draft.folder

    @property
    def modified(self) -> bool:
        return self.session.draft.modified or self.domains.session.modified

    def new(self) -> None:
        if self.may_close() and (folder := self._create()):
            self._load(folder)

    def choose_and_open(self) -> None:
        start = str(self.folder or self._start())
        if picked := QFileDialog.getExistingDirectory(self, "Open Knowledge Folder", start):
            self.open(Path(picked))

    def open(self, folder: Path) -> None:
        if self.may_close():
            self._load(folder)

    def revert(self) -> None:
        self._end_cell_edit()
        question = "Discard the changes made since the knowledge was last saved?"
        if not self.modified or ask(self, question, Button.Discard | Button.Cancel) == Button.Discard:
            self._load(self.folder)

    def save(self) -> bool:
        self._end_cell_edit()
        draft = self.session.draft
        draft.folder = draft.folder or self._create()
        if not draft.folder:
            return False
        try:
            draft.save()
            if self.domains.session.folder != draft.folder:
                self.domains.open(draft.folder)
            has_new_draft = self.domains.session.modified
            self.domains.session.save()
        except qkb.KnowledgeError as error:
            ask(self, str(error))
            return False
        self._show_state()
        self._say(f"Saved {draft.folder}." + " Jobs see changed domains once you publish them." * has_new_draft)
        self.saved.emit(draft.folder)
        return True

    def may_close(self) -> bool:
        self._end_cell_edit()
        if not self.modified:
            return True
        question = f"Save the changes to the knowledge{f' in {self.folder.name}' if self.folder else ''}?"
        answer = ask(self, question, Button.Save | Button.Discard | Button.Cancel)
        return answer == Button.Discard or (answer == Button.Save and self.save())

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.ActivationChange and self.isActiveWindow():
            self._notice_outside_changes()
            self.domains.catch_up()
        super().changeEvent(event)

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.may_close():
            self.closed.emit()
        else:
            event.ignore()

    def _add_commands(self) -> None:
        menu, bar = self.menuBar().addMenu("F&older"), command_bar(self)
        commands: list[tuple[str, Callable[[], object], str, str]] = [
            ("&New Folder…", self.new, "Ctrl+N", "new"),
            ("&Open Folder…", self.choose_and_open, "Ctrl+O", "open"),
            ("&Save", self.save, "Ctrl+S", "save"),
            ("&Revert", self.revert, "", "back"),
            ("&Undo", lambda: self.domains.step(back=True), "Ctrl+Z", "undo"),
            ("Re&do", lambda: self.domains.step(back=False), "Ctrl+Y", "redo"),
            ("&Test a Value", self._focus_trial, "Ctrl+T", ""),
            ("&Close", self.close, "Ctrl+W", ""),
        ]
        for text, perform, keys, icon in commands:
            action = self._actions[text.replace("&", "")] = menu.addAction(text)
            action.triggered.connect(lambda _=False, perform=perform: perform())
            action.setShortcut(QKeySequence(keys))
            if icon:
                action.setIcon(theme.icon(icon))
                bar.addAction(action)

    def _lay_out(self) -> None:
        for kind, page in self.pages.items():
            self.tabs.addTab(page, kind.title)
        self.tabs.addTab(self.definitions, "Definitions")
        self.tabs.insertTab(0, self.domains, "Domains")
        self.problems.setAccessibleName("Problems")
        self.problems.setWordWrap(True)
        self.problems.setFixedHeight(5 * self.fontMetrics().height())
        left, below = QWidget(), QVBoxLayout()
        below.setContentsMargins(9, 0, 9, 4)
        below.addWidget(self._problems_heading)
        below.addWidget(self.problems)
        layout = QVBoxLayout(left)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(2)
        layout.addWidget(self.tabs, 1)
        layout.addLayout(below)
        whole = QSplitter()
        whole.setChildrenCollapsible(False)
        whole.setHandleWidth(1)
        whole.addWidget(left)
        whole.addWidget(self.bench)
        whole.setSizes([790, 560])
        self.setCentralWidget(whole)
        self.statusBar().addPermanentWidget(self._version)
        self.resize((self.screen().availableSize() - _WINDOW_FRAME).boundedTo(QSize(1400, 860)))
        self.bench.value.setFocus()

    def _say(self, text: str) -> None:
        self.statusBar().showMessage(text, _MESSAGE_MS)

    def _show_state(self) -> None:
        name = str(self.folder or "Untitled").replace("[*]", "[*][*]")
        self.setWindowTitle(f"{name}[*] – Knowledge Base")
        self.setWindowModified(self.modified)
        domains, is_shown = self.domains.session, self.tabs.currentWidget() is self.domains
        for name, is_possible in (("Undo", domains.can_undo), ("Redo", domains.can_redo)):
            self._actions[name].setVisible(is_shown)
            self._actions[name].setEnabled(is_shown and is_possible)

    def _on_tab(self) -> None:
        """Domains have a place of their own to try a value in, and a version of their own."""
        is_shown, policy = self.tabs.currentWidget() is self.domains, QSizePolicy.Policy
        # Out of sight, the widest page must not claim the bench's room.
        self.domains.setSizePolicy(policy.Preferred if is_shown else policy.Ignored, policy.Preferred)
        self.tabs.updateGeometry()
        for widget in (self.bench, self._version):
            widget.setVisible(not is_shown)
        self._show_state()

    def _focus_trial(self) -> None:
        self.bench.value.setFocus() if self.bench.isVisible() else self.domains.focus_trial()

    def _show_survey(self) -> None:
        problems, version = self.session.survey.problems, self.session.survey.version
        self.problems.clear()
        for problem in problems[:_MOST_PROBLEMS]:
            QListWidgetItem(str(problem), self.problems).setForeground(theme.BAD.now)
        self.problems.setVisible(bool(problems))
        self._problems_heading.setVisible(bool(problems))
        self._problems_heading.setText(f"{counted(len(problems), 'problem')}. Jobs refuse a folder that has any.")
        self._version.setText(f"Version {version}" if version and not problems else "")

    def _go_to_problem(self, item: QListWidgetItem) -> None:
        file, line, _ = self.session.survey.problems[self.problems.row(item)]
        if not (place := place_of(file)):
            self._say(f"Mend, rename or remove {file} in another program.")
        elif place.kind:
            self.tabs.setCurrentWidget(self.pages[place.kind])
            self.pages[place.kind].go_to(place, line)
        else:
            self.tabs.setCurrentWidget(self.definitions)
            self.definitions.go_to(file, line)

    def _add_override(self, entry: Entry) -> None:
        self.tabs.setCurrentWidget(page := self.pages[type(entry)])
        try:
            page.put(entry)
        except qkb.KnowledgeError as error:
            ask(self, str(error))

    def _end_cell_edit(self) -> None:
        focused = QApplication.focusWidget()
        for grid in self.findChildren(Grid):
            if focused and grid.viewport().isAncestorOf(focused):
                grid.setFocus()
                QApplication.sendPostedEvents(None, QEvent.Type.MetaCall)  # A domain's grid queues what was typed.

    def _create(self) -> Path | None:
        # Given a folder that exists, the dialog would open inside it.
        names = chain(["knowledge"], (f"knowledge_{number}" for number in count(2)))
        free = next(path for name in names if not (path := self._start() / name).exists())
        picked, _ = QFileDialog.getSaveFileName(self, "Name the New Folder", str(free))
        if not picked:
            return None
        try:
            if Path(picked).is_dir() and any(Path(picked).iterdir()):
                raise qkb.KnowledgeError(f"{picked} is not empty. Give the new folder a name of its own.")
            create_folder(picked)
        except (qkb.KnowledgeError, OSError) as error:
            ask(self, str(error))
            return None
        return Path(picked)

    def _load(self, folder: Path | None) -> None:
        try:
            self.session.replace(Draft(folder))
        except qkb.KnowledgeError as error:
            ask(self, str(error))
        else:
            self.domains.open(self.folder)

    def _notice_outside_changes(self) -> None:
        """Stewards also edit the files in a spreadsheet."""
        try:
            if not self.session.draft.is_outdated():
                return
            if self.session.draft.modified:
                self._say("Another program has changed the folder. Revert reads it again.")
            else:
                self.session.replace(Draft(self.folder))
        except qkb.KnowledgeError as error:
            self._say(str(error))
