"""The menu bar, and the tool bar that repeats its main commands."""

from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QToolBar

from dfarchitect.designer.controls import command_bar
from dfarchitect.designer.menus.context import ContextMenu
from dfarchitect.designer.menus.edit import EditMenu
from dfarchitect.designer.menus.file import FileMenu
from dfarchitect.designer.menus.go import GoMenu
from dfarchitect.designer.menus.help import HelpMenu
from dfarchitect.designer.menus.job import JobMenu
from dfarchitect.designer.menus.preview import PreviewMenu
from dfarchitect.designer.menus.view import ViewMenu

if TYPE_CHECKING:
    from dfarchitect.designer.window import MainWindow


class Menus:
    def __init__(self, window: "MainWindow") -> None:
        self.file, self.edit = FileMenu(window), EditMenu(window)
        self.view, self.job = ViewMenu(window), JobMenu(window)
        self.go, self.preview = GoMenu(window), PreviewMenu(window)
        self.context = ContextMenu(window)
        self.help = HelpMenu(window)
        self._in_bar = (self.file, self.edit, self.view, self.go, self.job, self.preview, self.help)
        for menu in self._in_bar:
            window.menuBar().addMenu(menu)
        self._tabs, self._tool_bar = window.tabs, command_bar(window)
        self._fill(self._tool_bar)
        self._had_job: bool | None = None

    def enable(self) -> None:
        if (has_job := self._tabs.has_job) != self._had_job:
            self._had_job = has_job
            self._tool_bar.setVisible(has_job)
            headings = (menu.menuAction() for menu in (self.edit, self.job, self.preview))
            for action in (*headings, *self.view.actions()):
                action.setEnabled(has_job or action is self.view.themes.menuAction())
        for menu in self._in_bar:
            menu.enable()

    def _fill(self, bar: QToolBar) -> None:
        file, edit, job = self.file, self.edit, self.job
        for group in (
            [file.new, file.open, file.save],
            [edit.undo, edit.redo],
            [job.preview, job.run, job.stop],
            [job.review, job.variables, self.view.fit],
        ):
            bar.addActions(group)
            bar.addSeparator()
        automatic = QCheckBox("Auto-preview")
        automatic.setToolTip("Preview a node whenever it is selected or changed.")
        automatic.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        automatic.setChecked(job.auto_preview.isChecked())
        automatic.toggled.connect(job.auto_preview.setChecked)
        job.auto_preview.toggled.connect(automatic.setChecked)
        bar.addWidget(automatic)
