"""The File menu."""

from functools import partial
from typing import TYPE_CHECKING

from dfarchitect.designer.menus.menu import Menu, add_command
from dfarchitect.designer.plain_text import menu_text
from dfarchitect.examples import example_names
from dfarchitect.phrases import spoken

if TYPE_CHECKING:
    from dfarchitect.designer.window import MainWindow


class FileMenu(Menu):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__("&File", window)
        tabs = window.tabs
        self.new = self.add("&New", tabs.new, "Ctrl+N", "new")
        self.new_from_data = self.add("New from &Data…", tabs.new_from_data, "Ctrl+Shift+N")
        self.open = self.add("&Open…", tabs.choose_and_open, "Ctrl+O", "open")
        self.recent = self.addMenu("Open &Recent")
        self.recent.aboutToShow.connect(self._list_recent)
        self.examples = self.addMenu("Open &Example")
        for name in example_names():
            add_command(self.examples, spoken(name), partial(tabs.open_example, name))
        self.addSeparator()
        self.save = self.add("&Save", lambda: self.tab.files.save(), "Ctrl+S", "save")
        self.add("Save &As…", lambda: self.tab.files.save_as(), "Ctrl+Shift+S")
        self.addSeparator()
        self.close_job = self.add("&Close", lambda: tabs.close_job(self.tab), "Ctrl+W")
        self.add("&Quit", window.close, "Ctrl+Q")

    def _list_recent(self) -> None:
        self.recent.clear()
        for path in self._window.preferences.recent_jobs():
            add_command(self.recent, menu_text(str(path)), partial(self._window.tabs.open, path))
        if self.recent.isEmpty():
            self.recent.addAction("No recent jobs").setEnabled(False)
