"""Chooses between the light and the dark theme, and puts the choice into effect in every window."""

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QApplication, QWidget

from dfarchitect.designer.theme.colours import Colour
from dfarchitect.designer.theme.focus_ring import FocusFollower
from dfarchitect.designer.theme.icons import icon
from dfarchitect.designer.theme.recolouring import recolour
from dfarchitect.designer.theme.style_sheet import palette, style_sheet

SYSTEM = "system"
_SCHEMES = {SYSTEM: Qt.ColorScheme.Unknown, "light": Qt.ColorScheme.Light, "dark": Qt.ColorScheme.Dark}


class Switch(QObject):
    changed = Signal()
    """Connect a method of a QObject, so that the connection ends with it. Only what keeps a colour needs this:
    every widget is repainted, and the colours of list items and of text formats are exchanged."""

    choice = SYSTEM

    def follow(self) -> None:
        is_dark = _wants_dark()
        if is_dark != Colour.is_dark:
            Colour.is_dark = is_dark
            _dress()
            for widget in QApplication.allWidgets():
                recolour(widget)
                QWidget.update(widget)
            self.changed.emit()


switch = Switch()


def apply(application: QApplication, choice: object = SYSTEM) -> None:
    """Call it before the first window is made."""
    if not application.findChild(FocusFollower):
        FocusFollower(application)
        application.setStyle("Fusion")
        application.setWindowIcon(icon("application"))
        application.styleHints().colorSchemeChanged.connect(switch.follow)
        _dress()
    choose(choice)


def choose(choice: object) -> None:
    """`light` or `dark`; anything else follows the system."""
    switch.choice = choice if isinstance(choice, str) and choice in _SCHEMES else SYSTEM
    # Where the platform allows it, title bars and its own dialogs then follow too.
    QGuiApplication.styleHints().setColorScheme(_SCHEMES[switch.choice])
    switch.follow()


def system_scheme() -> Qt.ColorScheme:
    return QGuiApplication.styleHints().colorScheme()


def _wants_dark() -> bool:
    return (system_scheme() if switch.choice == SYSTEM else _SCHEMES[switch.choice]) == Qt.ColorScheme.Dark


def _dress() -> None:
    application = QApplication.instance()
    assert isinstance(application, QApplication)
    application.setPalette(palette())
    application.setStyleSheet(style_sheet())
