"""Draws a ring on the control that the keyboard has reached, whatever kind of control it is."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QRegion
from PySide6.QtWidgets import QApplication, QFrame, QMenu, QMenuBar, QWidget
from shiboken6 import isValid

_BAND = 3


class Ring(QFrame):
    """A child of the control, so it scrolls, hides and ends with it."""

    def __init__(self, control: QWidget) -> None:
        super().__init__()
        # A splitter would take a new child for one of its panes.
        self.setAttribute(Qt.WidgetAttribute.WA_NoChildEventsForParent)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.setProperty("role", "ring")
        self.setParent(control)
        for watched in (control, *control.children()):
            if watched is not self:
                watched.installEventFilter(self)
        self._fit(control)
        self.show()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize and isinstance(watched, QWidget) and watched is self.parent():
            self._fit(watched)
        elif event.type() == QEvent.Type.ZOrderChange:  # A table raises its scroll bars each time it is laid out.
            self.raise_()
        return False

    def _fit(self, control: QWidget) -> None:
        self.setGeometry(control.rect())
        self.setMask(QRegion(self.rect()) - QRegion(self.rect().adjusted(_BAND, _BAND, -_BAND, -_BAND)))


class FocusFollower(QObject):
    def __init__(self, application: QApplication) -> None:
        super().__init__(application)
        self._ring: Ring | None = None
        application.focusChanged.connect(self._move)

    def _move(self) -> None:
        if self._ring and isValid(self._ring):  # type: ignore[no-untyped-call]
            self._ring.hide()
            self._ring.deleteLater()
        control = QApplication.focusWidget()
        self._ring = Ring(control) if control and _is_reached_by_keyboard(control) else None


def _is_reached_by_keyboard(control: QWidget) -> bool:
    if QApplication.mouseButtons() or control.isWindow() or isinstance(control, QMenu | QMenuBar):
        return False
    has_tabbed = control.window().testAttribute(Qt.WidgetAttribute.WA_KeyboardFocusChange)
    return has_tabbed or bool(QApplication.keyboardModifiers())
