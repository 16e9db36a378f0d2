"""The Job menu."""

from typing import TYPE_CHECKING

from dfarchitect.designer.menus.menu import Menu
from dfarchitect.designer.plain_text import Button, ask
from dfarchitect.designer.preview.link import AUTOMATIC
from dfarchitect.designer.review.page import reviewable

if TYPE_CHECKING:
    from dfarchitect.designer.run_place import RunPlaceDialog
    from dfarchitect.designer.schedule_dialog import ScheduleDialog
    from dfarchitect.designer.window import MainWindow


class JobMenu(Menu):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__("&Job", window)
        self.preview = self.add("Pre&view", lambda: self.tab.previews.show(), "F5", "preview")
        self.profile = self.add("Pro&file Rows", lambda: self.tab.previews.profile(), "F6")
        self.auto_preview = self.addAction("&Auto-preview")
        self.auto_preview.setCheckable(True)
        self.auto_preview.setChecked(bool(window.preferences.value(AUTOMATIC, True, bool)))
        self.auto_preview.toggled.connect(self._set_auto_preview)
        self.addSeparator()
        self.run = self.add("&Run", lambda: self.tab.run(), "F9", "run")
        self.run_until = self.add(
            "Run &Up To Here", lambda: self.tab.run(self.tab.canvas.selected_nodes()[0]), "Ctrl+F9"
        )
        self.stop = self.add("&Stop", lambda: self.tab.stop(), "Shift+F9", "stop")
        self.run_place = self.add("W&here to Run…", self.choose_run_place)
        self.schedule = self.add("Sch&edule…", self.show_schedule)
        self.addSeparator()
        self.review = self.add("Revie&w…", lambda: self.tab.review.open(), "F7", "review")
        self.variables = self.add("Var&iables…", lambda: self.tab.edit_variables(), "Ctrl+E", "variables")
        self.knowledge = self.add("&Knowledge Base…", lambda: self.tab.knowledge.open(), "Ctrl+K")
        self.connections = self.add("Co&nnections…", lambda: self.tab.connections.open())
        self.directory = self.add("Address &Directory…", lambda: self.tab.import_directory())
        self.clear_cache = self.add("&Clear Cache", lambda: self.tab.clear_cache())

    def enable(self) -> None:
        tab = self.tab
        for action in (self.preview, self.run):
            action.setEnabled(bool(tab.document.job.nodes) and not tab.runner.busy)
        for action in (self.profile, self.run_until):
            action.setEnabled(len(tab.canvas.selected_nodes()) == 1 and not tab.runner.busy)
        self.review.setEnabled(bool(reviewable(tab.document.job)))
        self.schedule.setEnabled(bool(tab.document.job.nodes))
        self.stop.setEnabled(tab.busy)

    def choose_run_place(self) -> "RunPlaceDialog":
        from dfarchitect.designer.run_place import RunPlaceDialog

        dialog = RunPlaceDialog(self._window, self._window.preferences)
        dialog.open()
        return dialog

    def show_schedule(self) -> "ScheduleDialog | None":
        from dfarchitect.designer.schedule_dialog import ScheduleDialog

        tab = self.tab
        if tab.document.path is None or tab.document.modified:
            question = "A scheduled run uses the job's file. Save the job now?"
            if ask(tab, question, Button.Save | Button.Cancel) != Button.Save or not tab.files.save():
                return None
        dialog = ScheduleDialog(tab)
        dialog.open()
        return dialog

    def _set_auto_preview(self, is_on: bool) -> None:
        self._window.preferences.setValue(AUTOMATIC, is_on)
        self.tab.previews.schedule()
