"""The tabs under the canvas, which can take the whole window."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QIcon
from PySide6.QtWidgets import QAbstractScrollArea, QTabWidget, QToolButton, QWidget

from dfarchitect.designer import theme


class Panels(QTabWidget):
    def __init__(self, canvas: QWidget) -> None:
        super().__init__()
        self._canvas = canvas
        self.tabBar().setAccessibleName("Panels")
        self.setIconSize(QSize(12, 12))
        self.enlarge = QAction("&Enlarge the Panel", self)
        self.enlarge.setCheckable(True)
        self.enlarge.toggled.connect(self._resize)
        self.button = QToolButton()
        self.button.setDefaultAction(self.enlarge)
        self.button.setAutoRaise(True)
        self.button.setIconSize(QSize(16, 16))
        self.button.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.setCornerWidget(self.button)
        self.tabBarDoubleClicked.connect(lambda: self.enlarge.toggle())
        self._label(enlarged=False)

    def go_to(self, page: QWidget) -> None:
        """Show a page and put the keyboard's focus on its main list, or else on its tab."""
        self.setCurrentWidget(page)
        views = (view for view in page.findChildren(QAbstractScrollArea) if view.isVisible())
        focusable = [view for view in views if view.focusPolicy() & Qt.FocusPolicy.TabFocus]
        largest = max(focusable, key=lambda view: view.width() * view.height(), default=None)
        (largest or self.tabBar()).setFocus(Qt.FocusReason.ShortcutFocusReason)

    def count_on(self, page: QWidget, title: str, count: int) -> None:
        index = self.indexOf(page)
        self.setTabText(index, f"{title} ({count:,})" if count else title)
        self.setTabIcon(index, theme.dot(theme.BAD) if count else QIcon())

    def shrink(self) -> None:
        self.enlarge.setChecked(False)

    def _resize(self, enlarged: bool) -> None:
        self._canvas.setVisible(not enlarged)
        self._label(enlarged=enlarged)

    def _label(self, *, enlarged: bool) -> None:
        self.enlarge.setIcon(theme.icon("shrink" if enlarged else "enlarge"))
        self.enlarge.setIconText("Show canvas" if enlarged else "Enlarge")
        self.enlarge.setToolTip(f"{self.enlarge.iconText()} (F11)")
