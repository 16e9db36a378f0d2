"""The reviewer's commands as buttons, each of which shows its key."""

from collections.abc import Callable

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QKeySequence, QPainter, QPaintEvent, QShortcut
from PySide6.QtWidgets import QAbstractButton, QWidget

from dfarchitect.designer import theme
from dfarchitect.designer.painting import CENTRE, write


class KeyButton(QAbstractButton):
    def __init__(
        self, page: QWidget, key: str, text: str, perform: Callable[[], None], colour: theme.Colour = theme.MUTED
    ):
        super().__init__()
        self._key, self._colour = key, colour
        self.setText(text)
        self.setAccessibleDescription(f"Key: {key}")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.clicked.connect(lambda: perform())
        shortcut = QShortcut(QKeySequence(key), page, self.click, context=Qt.ShortcutContext.WidgetWithChildrenShortcut)
        shortcut.setAutoRepeat(False)  # A key held down must not decide on records that nobody saw.

    def sizeHint(self) -> QSize:
        metrics = self.fontMetrics()
        return QSize(self._key_width + metrics.horizontalAdvance(self.text()) + 24, metrics.height() + 14)

    def minimumSizeHint(self) -> QSize:
        return QSize(self._key_width + 12, self.sizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        box, is_on = QRectF(self.rect()).adjusted(0.5, 0.5, -0.5, -0.5), self.isEnabled()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen((self._colour if is_on and self.underMouse() else theme.LINE).now)
            painter.setBrush((theme.BAR if self.isDown() else theme.PAPER if is_on else theme.PANEL).now)
            painter.drawRoundedRect(box, 4, 4)
            cap = QRectF(6, 5, self._key_width, self.height() - 10)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush((self._colour if is_on else theme.LINE).now)
            painter.drawRoundedRect(cap, 3, 3)
            write(painter, cap, self._key, theme.PAPER if is_on else theme.FAINT, CENTRE, bold=True, scale=0.85)
            write(painter, box.adjusted(cap.right() + 7, 0, -4, 0), self.text(), theme.INK if is_on else theme.FAINT)

    @property
    def _key_width(self) -> int:
        return max(20, self.fontMetrics().horizontalAdvance(self._key) + 8)
