"""A large button with an icon, a title and a line or two of explanation."""

from collections.abc import Callable
from typing import Literal

from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QFont, QIcon, QKeyEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QAbstractButton, QSizePolicy

from dfarchitect.designer import theme
from dfarchitect.designer.plain_text import menu_text, one_line, tooltip

Look = Literal["leading", "framed", "listed"]
_MARGIN, _ICON, _LISTED_ICON = 12, 26, 18


class Card(QAbstractButton):
    def __init__(
        self, title: str, line: str, icon: QIcon, perform: Callable[[], object], look: Look = "framed"
    ) -> None:
        """A listed card is a low one without a frame, whose line is a path."""
        super().__init__()
        self.title, self.line, self._look = one_line(title), one_line(line), look
        self.setText(menu_text(self.title))
        self.setIcon(icon)
        self.setAccessibleName(title)
        self.setAccessibleDescription(line)
        self.setToolTip(tooltip(f"{title}\n{line}"))
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.clicked.connect(lambda: perform())

    def sizeHint(self) -> QSize:
        line = self.fontMetrics().lineSpacing()
        return QSize(14 * line, 2 * line + 10 if self._look == "listed" else 3 * line + 2 * _MARGIN + 2)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.click()
        else:
            super().keyPressEvent(event)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            self._paint_ground(painter)
            side = _LISTED_ICON if self._look == "listed" else _ICON
            self.icon().paint(painter, QRect(_MARGIN + 2, (self.height() - side) // 2, side, side))
            self._paint_words(painter, self.rect().adjusted(2 * _MARGIN + side + 2, 0, -_MARGIN, 0))

    def _paint_ground(self, painter: QPainter) -> None:
        is_lit = self.underMouse() or self.hasFocus()
        if self._look != "listed" or is_lit:
            is_leading = self._look == "leading"
            edge = theme.ACCENT if is_lit or is_leading else theme.LINE
            painter.setPen(QPen(edge.now, 2 if self.hasFocus() else 1))
            painter.setBrush((theme.CHOSEN if is_leading or self.underMouse() else theme.PAPER).now)
            inset = painter.pen().widthF() / 2
            painter.drawRoundedRect(QRectF(self.rect()).adjusted(inset, inset, -inset, -inset), 7, 7)

    def _paint_words(self, painter: QPainter, room: QRect) -> None:
        metrics, line = self.fontMetrics(), self.line
        step, wrap = metrics.lineSpacing(), Qt.TextFlag.TextWordWrap
        if self._look == "listed":
            line = metrics.elidedText(line, Qt.TextElideMode.ElideMiddle, room.width())
        lines = 2 if self._look != "listed" and metrics.horizontalAdvance(line) > room.width() else 1
        top = (self.height() - step * (1 + lines) - 2) // 2
        painter.setPen(theme.MUTED.now)
        painter.drawText(QRect(room.left(), top + step + 2, room.width(), step * lines), wrap * (lines - 1), line)
        bold = self.font()
        bold.setWeight(QFont.Weight.DemiBold)
        painter.setFont(bold)
        painter.setPen((theme.LINK if self._look == "leading" else theme.INK).now)
        title = painter.fontMetrics().elidedText(self.title, Qt.TextElideMode.ElideRight, room.width())
        painter.drawText(QRect(room.left(), top, room.width(), step), Qt.TextFlag.TextSingleLine, title)
