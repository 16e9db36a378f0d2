"""The open jobs, a tab each. With no job open, a spare tab waits behind the welcome screen with its workers started."""

from collections.abc import Iterable
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QIcon, QMouseEvent, QUndoGroup
from PySide6.QtWidgets import QFileDialog, QTabBar, QTabWidget, QToolButton

from dfarchitect.checksums import stamp_of
from dfarchitect.designer import theme
from dfarchitect.designer.document import UNTITLED
from dfarchitect.designer.job_files import FILTERS
from dfarchitect.designer.job_tab import JobTab
from dfarchitect.designer.plain_text import ask, ask_which, menu_text, tooltip
from dfarchitect.designer.preferences import Preferences
from dfarchitect.designer.tab_names import told_apart
from dfarchitect.errors import UserError
from dfarchitect.examples import example_job
from dfarchitect.job import file
from dfarchitect.job.model import Job

if TYPE_CHECKING:
    from dfarchitect.designer.new_from_data import NewFromDataDialog
    from dfarchitect.designer.worker.setting_up import NewJob


class JobTabs(QTabWidget):
    added = Signal(JobTab)
    said = Signal(str)
    state_changed = Signal()
    """Another tab is the current one, or a tab's state has changed."""

    def __init__(self, preferences: Preferences) -> None:
        super().__init__()
        self._preferences = preferences
        self._spare: JobTab | None = None
        self.closed_paths: list[Path] = []
        self.histories = QUndoGroup(self)
        self.setDocumentMode(True)
        self.setMovable(True)
        self.setTabBarAutoHide(True)
        self.tabBar().setAccessibleName("Open jobs")
        self.tabBar().installEventFilter(self)
        self.currentChanged.connect(self._on_switch)

    @property
    def current(self) -> JobTab:
        return self.all[self.currentIndex()]

    @property
    def all(self) -> list[JobTab]:
        return [tab for tab in map(self.widget, range(self.count())) if isinstance(tab, JobTab)]

    @property
    def has_job(self) -> bool:
        return self._spare is None

    def add_spare(self) -> None:
        self._spare = self._make_tab()
        self.setCurrentIndex(self.addTab(self._spare, ""))
        self._show_state()

    def new(self) -> JobTab:
        tab, self._spare = self._spare, None
        if tab is None:
            tab = self._make_tab()
            taken = {other.document.name for other in self.all}
            names = (f"{UNTITLED} {n}".removesuffix(" 1") for n in count(1))
            tab.document.untitled = next(name for name in names if name not in taken)
            self.setCurrentIndex(self.addTab(tab, ""))
        self._show_state()
        return tab

    def show_job(self, job: Job, path: Path | None) -> JobTab:
        """In the current tab if nothing has been done there, or else in a new one."""
        tab = self.current if self.has_job and self.current.document.is_unused else self.new()
        tab.document.replace(job, path)
        if path:
            self._preferences.remember_job(path)
        else:
            tab.document.undo_stack.resetClean()  # It is not saved anywhere yet.
        return tab

    def holding(self, path: Path) -> JobTab | None:
        return next((tab for tab in self.all if tab.document.is_at(path)), None)

    def open(self, path: Path) -> JobTab | None:
        if tab := self.holding(path):
            self.setCurrentWidget(tab)
            return tab
        try:
            return self.show_job(file.load(path), path)
        except UserError as error:
            ask(self, str(error))
            return None

    def choose_and_open(self) -> None:
        for picked in QFileDialog.getOpenFileNames(self, "Open Job", str(self._likeliest_folder()), FILTERS)[0]:
            self.open(Path(picked))

    def open_recent(self, path: Path) -> None:
        if stamp_of(path) or self.holding(path):
            self.open(path)
            return
        text = f"{path} was not found. It may have been moved or deleted, or be on a drive that is not connected."
        if ask_which(self, text, "&Remove from the List", neither="&Keep"):
            self._preferences.forget_job(path)

    def open_example(self, name: str) -> None:
        try:
            self.open(example_job(name))
        except UserError as error:
            ask(self, str(error))

    def reopen(self) -> None:
        self.open(self.closed_paths.pop())
        self.state_changed.emit()

    def choose_data(self) -> None:
        from dfarchitect.designer.data_fields import pick_data

        if picked := pick_data(self, self._likeliest_folder()):
            self.new_from_data(Path(picked))

    def new_from_data(self, *files: Path) -> "NewFromDataDialog":
        from dfarchitect.designer.new_from_data import NewFromDataDialog

        dialog = NewFromDataDialog(self.window(), self.current.planning_worker, self.current.document.folder, files)
        if files[2:]:
            self.said.emit("New from Data takes two files at most. You can add the others to its job.")
        dialog.created.connect(self._start_from)
        dialog.open()
        return dialog

    def turn(self, step: int) -> None:
        self.setCurrentIndex((self.currentIndex() + step) % self.count())

    def close_job(self, tab: JobTab) -> bool:
        if not self._may_close(tab):
            return False
        if self.count() == 1:
            self.add_spare()
        if tab.document.path:
            self.closed_paths.append(tab.document.path)
        tab.files.autosave.discard()
        tab.blockSignals(True)
        tab.shut_down()
        tab.files.autosave.shut_down()
        self.histories.removeStack(tab.document.undo_stack)
        self.removeTab(self.indexOf(tab))
        tab.deleteLater()
        self._show_state()
        return True

    def close_jobs(self, tabs: Iterable[JobTab]) -> bool:
        """Cancel keeps that job open, and those after it."""
        return all(map(self.close_job, tabs))

    def close_others(self, kept: JobTab) -> None:
        if self.close_jobs([tab for tab in self.all if tab is not kept]):
            self.setCurrentWidget(kept)

    def may_close(self) -> bool:
        return all(map(self._may_close, self.all))

    def discard_autosaves(self) -> None:
        for tab in self.all:
            tab.files.autosave.discard()

    def shut_down(self) -> None:
        self.blockSignals(True)
        self.histories.blockSignals(True)
        for tab in self.all:
            tab.shut_down()
            tab.files.autosave.shut_down()

    def come_forward(self) -> None:
        self.current.files.notice_changes()
        self.current.come_forward()

    def tabInserted(self, index: int) -> None:
        tab, cross = self.all[index], QToolButton(self.tabBar())
        cross.setIcon(theme.icon("remove"))
        cross.setAutoRaise(True)
        cross.setFixedSize(18, 18)
        cross.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        cross.setAccessibleName("Close job")
        cross.setToolTip("Close (Ctrl+W)")
        cross.clicked.connect(lambda: self.close_job(tab))
        self.tabBar().setTabButton(index, QTabBar.ButtonPosition.RightSide, cross)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        is_release = event.type() == QEvent.Type.MouseButtonRelease
        if is_release and isinstance(event, QMouseEvent) and event.button() == Qt.MouseButton.MiddleButton:
            if (index := self.tabBar().tabAt(event.position().toPoint())) >= 0:
                self.close_job(self.all[index])
            return True
        return super().eventFilter(watched, event)

    def _make_tab(self) -> JobTab:
        tab = JobTab(self._preferences)
        tab.files.is_open = lambda path: self.holding(path) is not None
        tab.said.connect(self.said)
        tab.state_changed.connect(self._show_state)
        tab.document.saved.connect(self._on_save)
        self.histories.addStack(tab.document.undo_stack)
        self.added.emit(tab)
        return tab

    def _likeliest_folder(self) -> Path:
        if known := next(filter(None, (self.current.document.path, *self._preferences.recent_jobs())), None):
            return known.parent
        return Path.cwd()

    def _may_close(self, tab: JobTab) -> bool:
        if tab.document.modified or tab.runner.busy or tab.preview_panel.is_exporting:
            self.setCurrentWidget(tab)  # The user is about to be asked about it.
        return tab.may_close()

    def _start_from(self, new: "NewJob") -> None:
        tab = self.show_job(new.job, None)
        # The name was free when the dialog proposed it.
        tab.files.save_as() if new.path.exists() else tab.files.save_to(new.path)
        if new.earlier:
            tab.files.take_decisions_of(new.earlier.path)
        tab.canvas.select([new.match])
        tab.previews.show()

    def _on_save(self) -> None:
        for tab in self.all:
            tab.checker.check()  # It may embed the job.

    def _on_switch(self) -> None:
        self.histories.setActiveStack(self.current.document.undo_stack)
        self.come_forward()
        if self.has_job:
            self.current.setFocus()
        self.state_changed.emit()

    def _show_state(self) -> None:
        if self._spare and not self._spare.document.is_unused:
            self._spare = None
        tabs = self.all
        paths = [tab.document.path for tab in tabs if tab.document.path]
        for index, tab in enumerate(tabs):
            document = tab.document
            name = told_apart(document.path, paths) if document.path else document.name
            if (text := menu_text(name) + " •" * document.modified) != self.tabText(index):
                self.setTabText(index, text)
            if tab.busy == self.tabIcon(index).isNull():
                self.setTabIcon(index, theme.dot(theme.ACCENT) if tab.busy else QIcon())
            job = document.job
            told = (str(document.path or "Not saved yet"), job.title, job.description, "Working…" * tab.busy)
            self.setTabToolTip(index, tooltip("\n".join(filter(None, told))))
        self.state_changed.emit()
