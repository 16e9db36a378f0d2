"""Writes text in widgets that paint themselves."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QFont, QFontMetricsF, QPainter
from PySide6.QtWidgets import QAbstractItemView

from dfarchitect.designer import theme
from dfarchitect.designer.plain_text import one_line

LEFT, CENTRE, RIGHT = Qt.AlignmentFlag.AlignLeft, Qt.AlignmentFlag.AlignHCenter, Qt.AlignmentFlag.AlignRight


def write(
    painter: QPainter,
    box: QRectF,
    text: str,
    colour: theme.Colour = theme.INK,
    side: Qt.AlignmentFlag = LEFT,
    *,
    bold: bool = False,
    italic: bool = False,
    scale: float = 1,
) -> None:
    """One line of plain text, cut short to fit."""
    painter.save()
    font = QFont(painter.font())
    font.setBold(bold)
    font.setItalic(italic)
    font.setPointSizeF(font.pointSizeF() * scale)
    painter.setFont(font)
    painter.setPen(colour.now)
    shown = QFontMetricsF(font).elidedText(one_line(text), Qt.TextElideMode.ElideRight, box.width() + 1)
    painter.drawText(box, side | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine, shown)
    painter.restore()


def explain_if_empty(view: QAbstractItemView, text: str) -> None:
    """For the end of a view's `paintEvent`."""
    if not view.model().rowCount():
        with QPainter(view.viewport()) as painter:
            painter.setPen(theme.MUTED.now)
            room = view.viewport().rect().adjusted(24, 0, -24, 0)
            painter.drawText(room, Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, text)
