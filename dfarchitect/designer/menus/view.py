"""The View menu."""

from typing import TYPE_CHECKING

from dfarchitect.designer.menus.menu import Menu
from dfarchitect.designer.menus.themes import ThemeMenu

if TYPE_CHECKING:
    from dfarchitect.designer.window import MainWindow

_ZOOM_STEP = 1.2


class ViewMenu(Menu):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__("&View", window)
        self.add("Zoom &In", lambda: self.tab.canvas.viewer.zoom_by(_ZOOM_STEP), "Ctrl+=")
        self.add("Zoom &Out", lambda: self.tab.canvas.viewer.zoom_by(1 / _ZOOM_STEP), "Ctrl+-")
        self.fit = self.add("&Fit", lambda: self.tab.canvas.fit(), "Ctrl+0", "fit")
        self.add("&Arrange Nodes", lambda: self.tab.canvas.arrange(), "Ctrl+L")
        self.addSeparator()
        self.enlarge = self.add("&Enlarge the Panel", lambda: self.tab.panels.enlarge.toggle(), "F11")
        self.enlarge.setCheckable(True)
        self.statistics = self.add("Node &Statistics", lambda: self.tab.panels.setCurrentWidget(self.tab.statistics))
        self.add("&Relationships", lambda: self.tab.panels.setCurrentWidget(self.tab.relationships))
        self.addSeparator()
        self.themes = ThemeMenu(self, window.preferences)
        self.addMenu(self.themes)

    def enable(self) -> None:
        self.enlarge.setChecked(self.tab.panels.enlarge.isChecked())
        self.statistics.setEnabled(len(self.tab.canvas.selected_nodes()) == 1)
