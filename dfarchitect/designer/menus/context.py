"""The menu of a right click on the canvas."""

from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QPoint, Qt

from dfarchitect.designer.menus.menu import Menu
from dfarchitect.designer.plain_text import menu_text
from dfarchitect.job.model import Source

if TYPE_CHECKING:
    from dfarchitect.designer.window import MainWindow


class ContextMenu(Menu):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__("", window)
        window.tabs.added.connect(lambda tab: tab.canvas.viewer.menu_wanted.connect(self._offer))

    def _offer(self, position: QPoint, source: object) -> None:
        self.clear()
        self._fill_for_port(source) if isinstance(source, Source) else self._fill_for_nodes()
        self.popup(position)

    def _fill_for_nodes(self) -> None:
        menus = self._window.menus
        edit, job = menus.edit, menus.job
        self.addActions([edit.configure, edit.rename, job.preview, job.profile, menus.view.statistics, job.review])
        self.addSeparator()
        self.addActions([edit.cut, edit.copy, edit.paste, edit.delete])

    def _fill_for_port(self, source: Source) -> None:
        tab = self.tab
        name = menu_text(self.fontMetrics().elidedText(str(source), Qt.TextElideMode.ElideMiddle, 300))
        for text, perform in (
            (f"&Profile ‘{name}’", tab.previews.profile),
            (f"Pre&view ‘{name}’", tab.previews.show_port),
        ):
            self.add(text, partial(perform, source)).setEnabled(not tab.runner.busy)
        if tab.canvas.selected_wires():
            self.addSeparator()
            self.addAction(self._window.menus.edit.delete)
