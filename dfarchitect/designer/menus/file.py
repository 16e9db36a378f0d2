"""The File menu."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QMenu

from dfarchitect.designer.menus.menu import Menu, add_command
from dfarchitect.designer.plain_text import menu_text, tooltip
from dfarchitect.examples import FOR_NEWCOMERS, shipped_examples

if TYPE_CHECKING:
    from dfarchitect.designer.window import MainWindow


class FileMenu(Menu):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__("&File", window)
        tabs = window.tabs
        self.new = self.add("&New", tabs.new, "Ctrl+N", "new")
        self.new_from_data = self.add("New from &Data…", tabs.choose_data, "Ctrl+Shift+N")
        self.open = self.add("&Open…", tabs.choose_and_open, "Ctrl+O", "open")
        self.recent = self.addMenu("Open &Recent")
        self.recent.aboutToShow.connect(self._list_recent)
        self.examples = self.addMenu("Open &Example")
        self.examples.setToolTipsVisible(True)
        for name, job in shipped_examples().items():
            example = add_command(self.examples, menu_text(job.title or name), partial(tabs.open_example, name))
            example.setToolTip(tooltip(job.description))
            if name == FOR_NEWCOMERS[-1]:
                self.examples.addSeparator()
        self.addSeparator()
        self.save = self.add("&Save", lambda: self.tab.files.save(), "Ctrl+S", "save")
        self.save_as = self.add("Save &As…", lambda: self.tab.files.save_as(), "Ctrl+Shift+S")
        self.describe = self.add("Descri&be Job…", self._describe)
        self.addSeparator()
        self.next_job = self.add("Ne&xt Job", partial(tabs.turn, 1))
        self.next_job.setShortcuts([QKeySequence("Ctrl+Tab"), QKeySequence("Ctrl+PgDown")])
        self.previous_job = self.add("&Previous Job", partial(tabs.turn, -1))
        self.previous_job.setShortcuts([QKeySequence("Ctrl+Shift+Tab"), QKeySequence("Ctrl+PgUp")])
        self.addSeparator()
        self.close_job = self.add("&Close", lambda: tabs.close_job(self.tab), "Ctrl+W")
        self.close_others = self.add("Close O&thers", lambda: tabs.close_others(self.tab))
        self.close_all = self.add("Close A&ll", lambda: tabs.close_jobs(tabs.all), "Ctrl+Shift+W")
        self.reopen = self.add("Reopen Closed &Job", tabs.reopen, "Ctrl+Shift+T")
        self.addSeparator()
        self.add("&Quit", window.close, "Ctrl+Q")
        tabs.tabBar().setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        tabs.tabBar().customContextMenuRequested.connect(self._offer_for_tab)

    def enable(self) -> None:
        tabs = self._window.tabs
        for action in (self.save, self.save_as, self.describe, self.close_job, self.close_all):
            action.setEnabled(tabs.has_job)
        for action in (self.next_job, self.previous_job, self.close_others):
            action.setEnabled(tabs.count() > 1)
        self.reopen.setEnabled(bool(tabs.closed_paths))

    def _describe(self) -> None:
        from dfarchitect.designer.job_description import ask_for_description

        ask_for_description(self._window, self.tab.document)

    def _offer_for_tab(self, point: QPoint) -> None:
        bar = self._window.tabs.tabBar()
        if (index := bar.tabAt(point)) >= 0:
            bar.setCurrentIndex(index)
        menu = QMenu(self._window)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addActions([self.save, self.save_as])
        menu.addSeparator()
        menu.addActions([self.close_job, self.close_others, self.close_all, self.reopen])
        menu.popup(bar.mapToGlobal(point))

    def _list_recent(self) -> None:
        self.recent.clear()
        for path in self._window.preferences.recent_jobs():
            add_command(self.recent, menu_text(str(path)), partial(self._window.tabs.open_recent, path))
        if self.recent.isEmpty():
            self.recent.addAction("No recent jobs").setEnabled(False)
