"""The Go menu: the keyboard's ways between the palette, the canvas and the panels."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QApplication

from dfarchitect.designer.menus.menu import Menu

if TYPE_CHECKING:
    from dfarchitect.designer.window import MainWindow

_PANELS = ("Pre&view", "&Run Log", "&Problems", "&Statistics", "Re&lationships")


class GoMenu(Menu):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__("&Go", window)
        self.add("Pale&tte", window.find_node, "Alt+9")
        self.add("&Canvas", self._to_canvas, "Alt+0")
        self.add("Next &Area", self._to_next_area, "Shift+F6")
        self.addSeparator()
        for index, name in enumerate(_PANELS):
            self.add(name, partial(self._to_panel, index), f"Alt+{index + 1}")
        self.work = self.add("&Background Work…", lambda: window.work.open(), "Alt+6")
        self.addSeparator()
        self.add("&Next Problem", lambda: self.tab.problems.step(1), "F8")
        self.add("Previous Pr&oblem", lambda: self.tab.problems.step(-1), "Shift+F8")

    def enable(self) -> None:
        for action in self.actions():
            action.setEnabled(self._window.tabs.has_job or action is self.work)

    def _to_canvas(self) -> None:
        self.tab.panels.shrink()
        self.tab.canvas.viewer.setFocus()

    def _to_panel(self, index: int) -> None:
        if page := self.tab.panels.widget(index):
            self.tab.panels.go_to(page)

    def _to_next_area(self) -> None:
        focused, panels = QApplication.focusWidget(), self.tab.panels
        if focused and self._window.node_palette.isAncestorOf(focused):
            self._to_canvas()
        elif focused and panels.isAncestorOf(focused):
            self._window.find_node()
        else:
            self._to_panel(panels.currentIndex())
