"""The tabs under the canvas, which can take the whole window."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QTabWidget, QToolButton, QWidget

from dfarchitect.designer import theme


class Panels(QTabWidget):
    def __init__(self, canvas: QWidget) -> None:
        super().__init__()
        self._canvas = canvas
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

    def shrink(self) -> None:
        self.enlarge.setChecked(False)

    def _resize(self, enlarged: bool) -> None:
        self._canvas.setVisible(not enlarged)
        self._label(enlarged=enlarged)

    def _label(self, *, enlarged: bool) -> None:
        self.enlarge.setIcon(theme.icon("shrink" if enlarged else "enlarge"))
        self.enlarge.setIconText("Show canvas" if enlarged else "Enlarge")
        self.enlarge.setToolTip(f"{self.enlarge.iconText()} (F11)")
