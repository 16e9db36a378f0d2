"""View ▸ Theme."""

from functools import partial

from PySide6.QtCore import QSettings
from PySide6.QtGui import QActionGroup
from PySide6.QtWidgets import QMenu

from dfarchitect.designer import theme

_CHOICES = {"system": "Follow the &System", "light": "&Light", "dark": "&Dark"}


class ThemeMenu(QMenu):
    def __init__(self, parent: QMenu, preferences: QSettings) -> None:
        super().__init__("&Theme", parent)
        self._preferences = preferences
        group = QActionGroup(self)
        self.choices = {choice: group.addAction(text) for choice, text in _CHOICES.items()}
        for choice, action in self.choices.items():
            action.setCheckable(True)
            action.triggered.connect(partial(self._choose, choice))
        self.addActions(group.actions())
        self.aboutToShow.connect(self._tick)

    def _choose(self, choice: str, *_: object) -> None:
        theme.choose(choice)
        self._preferences.setValue("theme", choice)

    def _tick(self) -> None:
        self.choices[theme.switch.choice].setChecked(True)
