"""The View menu."""

from typing import TYPE_CHECKING

from dfarchitect.designer.menus.menu import Menu
from dfarchitect.designer.menus.themes import ThemeMenu

if TYPE_CHECKING:
    from PySide6.QtWidgets import QFileDialog

    from dfarchitect.designer.window import MainWindow

_ZOOM_STEP = 1.2


class ViewMenu(Menu):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__("&View", window)
        self.add("Zoom &In", lambda: self.tab.canvas.viewer.zoom_by(_ZOOM_STEP), "Ctrl+=")
        self.add("Zoom &Out", lambda: self.tab.canvas.viewer.zoom_by(1 / _ZOOM_STEP), "Ctrl+-")
        self.fit = self.add("&Fit", lambda: self.tab.canvas.fit(), "Ctrl+0", "fit")
        self.add("Act&ual Size", self._zoom_to_actual_size, "Ctrl+1")
        self.fit_selection = self.add("&Zoom to the Selection", lambda: self.tab.canvas.fit_selection(), "Ctrl+2")
        self.arrange = self.add("Arran&ge Nodes", lambda: self.tab.canvas.arrange(), "Ctrl+L")
        self.picture = self.add("E&xport a Picture…", self.export_picture)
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
        self.fit_selection.setEnabled(bool(self.tab.canvas.selection()))
        for action in (self.arrange, self.picture):
            action.setEnabled(not self.tab.canvas.viewer.empty)

    def export_picture(self) -> "QFileDialog":
        from dfarchitect.designer.canvas.picture import choose_and_export

        return choose_and_export(self.tab)

    def _zoom_to_actual_size(self) -> None:
        viewer = self.tab.canvas.viewer
        viewer.zoom_by(1 / viewer.zoom)
