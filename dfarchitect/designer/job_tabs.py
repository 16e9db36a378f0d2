"""The open jobs, a tab each. There is always one, so that its workers have started before they are needed."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import Signal
from PySide6.QtGui import QUndoGroup
from PySide6.QtWidgets import QFileDialog, QTabWidget

from dfarchitect.designer.job_files import FILTERS
from dfarchitect.designer.job_tab import JobTab
from dfarchitect.designer.new_from_data import NewFromDataDialog
from dfarchitect.designer.plain_text import ask, menu_text, tooltip
from dfarchitect.designer.preferences import Preferences
from dfarchitect.designer.worker.setting_up import NewJob
from dfarchitect.errors import UserError
from dfarchitect.examples import example_job
from dfarchitect.job import file
from dfarchitect.job.model import Job


class JobTabs(QTabWidget):
    added = Signal(JobTab)
    said = Signal(str)
    state_changed = Signal()
    """Another tab is the current one, or a tab's state has changed."""

    def __init__(self, preferences: Preferences) -> None:
        super().__init__()
        self._preferences = preferences
        self.histories = QUndoGroup(self)
        self.setDocumentMode(True)
        self.setMovable(True)
        self.setTabsClosable(True)
        self.setTabBarAutoHide(True)
        self.tabBar().setAccessibleName("Open jobs")
        self.tabCloseRequested.connect(lambda index: self.close_job(self.all[index]))
        self.currentChanged.connect(self._on_switch)

    @property
    def current(self) -> JobTab:
        return self.all[self.currentIndex()]

    @property
    def all(self) -> list[JobTab]:
        return [tab for tab in map(self.widget, range(self.count())) if isinstance(tab, JobTab)]

    def new(self) -> JobTab:
        tab = JobTab(self._preferences)
        tab.said.connect(self.said)
        tab.state_changed.connect(partial(self._on_state, tab))
        self.histories.addStack(tab.document.undo_stack)
        self.added.emit(tab)
        self.setCurrentIndex(self.addTab(tab, ""))
        self._on_state(tab)
        return tab

    def show_job(self, job: Job, path: Path | None) -> JobTab:
        """In the current tab if nothing has been done there, or else in a new one."""
        document = self.current.document
        is_unused = not (document.path or document.job.nodes or document.undo_stack.count())
        tab = self.current if is_unused else self.new()
        tab.document.replace(job, path)
        if path:
            self._preferences.remember_job(path)
        else:
            tab.document.undo_stack.resetClean()  # It is not saved anywhere yet.
        return tab

    def open(self, path: Path) -> JobTab | None:
        for tab in self.all:
            if tab.document.path and tab.document.path.resolve() == path.resolve():
                self.setCurrentWidget(tab)
                return tab
        try:
            return self.show_job(file.load(path), path)
        except UserError as error:
            ask(self, str(error))
            return None

    def choose_and_open(self) -> None:
        picked, _ = QFileDialog.getOpenFileName(self, "Open Job", str(self.current.document.folder), FILTERS)
        if picked:
            self.open(Path(picked))

    def open_example(self, name: str) -> None:
        try:
            self.open(example_job(name))
        except UserError as error:
            ask(self, str(error))

    def new_from_data(self) -> NewFromDataDialog:
        dialog = NewFromDataDialog(self, self.current.planning_worker, self.current.document.folder)
        dialog.created.connect(self._start_from)
        dialog.open()
        return dialog

    def close_job(self, tab: JobTab) -> bool:
        if not self._may_close(tab):
            return False
        if self.count() == 1:
            self.new()
        tab.shut_down()
        self.histories.removeStack(tab.document.undo_stack)
        self.removeTab(self.indexOf(tab))
        tab.deleteLater()
        return True

    def may_close(self) -> bool:
        return all(map(self._may_close, self.all))

    def shut_down(self) -> None:
        self.blockSignals(True)
        self.histories.blockSignals(True)
        for tab in self.all:
            tab.shut_down()

    def _may_close(self, tab: JobTab) -> bool:
        if tab.document.modified or tab.runner.busy:
            self.setCurrentWidget(tab)  # The user is about to be asked about it.
        return tab.may_close()

    def _start_from(self, found: NewJob) -> None:
        tab = self.show_job(found.job, None)
        tab.canvas.select([node.id for node in found.job.nodes if node.type == "probabilistic_match"])

    def _on_switch(self) -> None:
        self.histories.setActiveStack(self.current.document.undo_stack)
        self.current.come_forward()
        self.current.setFocus()
        self.state_changed.emit()

    def _on_state(self, tab: JobTab) -> None:
        document, index = tab.document, self.indexOf(tab)
        self.setTabText(index, menu_text(document.name) + " •" * document.modified)
        self.setTabToolTip(index, tooltip(str(document.path or "Not saved yet")))
        self.state_changed.emit()
