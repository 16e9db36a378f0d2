"""The Preview menu. Its commands are those of the table in front, which owns and enables them."""

from typing import TYPE_CHECKING

from PySide6.QtGui import QAction

from dfarchitect.designer.menus.menu import Menu

if TYPE_CHECKING:
    from dfarchitect.designer.window import MainWindow


class PreviewMenu(Menu):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__("&Preview", window)
        self._lent: list[QAction] = []
        self.aboutToShow.connect(self.enable)
        self.aboutToShow.connect(lambda: self.tab.preview_panel.table_in_front.commands.enable())
        self.triggered.connect(self._show_effect)

    def enable(self) -> None:
        groups = self.tab.preview_panel.table_in_front.commands.groups()
        if (lent := [action for group in groups for action in group]) != self._lent:
            self._lent = lent
            self.empty()
            self.add_groups(*groups)

    def _show_effect(self, action: QAction) -> None:
        panel = self.tab.preview_panel
        table = panel.table_in_front
        if not table.isVisible():
            panel.bring_table_forward()
            if action is table.commands.search:
                table.focus_search()
