"""What the menus share."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu

from dfarchitect.designer import theme
from dfarchitect.designer.job_tab import JobTab

if TYPE_CHECKING:
    from dfarchitect.designer.window import MainWindow


class Menu(QMenu):
    def __init__(self, title: str, window: "MainWindow") -> None:
        super().__init__(title, window)
        self._window = window

    @property
    def tab(self) -> JobTab:
        return self._window.tab

    def enable(self) -> None:
        """Enable the commands that make sense now."""

    def add(self, text: str, perform: Callable[[], object], keys: str = "", icon: str = "") -> QAction:
        return add_command(self, text, perform, keys, icon)

    def empty(self) -> None:
        """Not `clear`, after which PySide takes the actions that other menus share with this one for deleted."""
        for action in self.actions():
            self.removeAction(action)
            if action.parent() is self:
                action.deleteLater()

    def add_groups(self, *groups: Sequence[QAction]) -> None:
        for group in groups:
            self.addSeparator()
            self.addActions(group)

    def keep_to_canvas(self, *actions: QAction) -> None:
        """Their keys mean something else in the preview and the search box."""
        for action in actions:
            action.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        self._window.tabs.added.connect(lambda tab: tab.canvas.viewer.addActions(actions))


def add_command(menu: QMenu, text: str, perform: Callable[[], object], keys: str = "", icon: str = "") -> QAction:
    action = menu.addAction(text)
    action.triggered.connect(lambda: perform())
    action.setIconText(text.replace("&", "").rstrip("…"))
    if keys:
        action.setShortcut(QKeySequence(keys))
        action.setToolTip(f"{action.iconText()} ({keys})")
    if icon:
        action.setIcon(theme.icon(icon))
    return action
