"""How notes and frames look."""

from typing import Generic, TypeVar

from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QFontMetricsF, QPainter, QPainterPath, QPen
from PySide6.QtWidgets import QGraphicsSceneHoverEvent

from dfarchitect.designer import theme
from dfarchitect.designer.canvas.framing import TITLE_HEIGHT
from dfarchitect.designer.canvas.items import Piece
from dfarchitect.designer.canvas.lettering import font, is_legible, write
from dfarchitect.designer.plain_text import tooltip
from dfarchitect.job.annotations import Annotation, Frame, Note

TEXT_SIZE = 12
_INSET = 8
_GRIP = 16
_FRAME_OPACITY = 0.4
_WRAPPED = Qt.TextFlag.TextWordWrap | Qt.AlignmentFlag.AlignTop
A = TypeVar("A", bound=Annotation)


class AnnotationItem(Piece, Generic[A]):
    def __init__(self, annotation: A) -> None:
        super().__init__()
        self.setAcceptHoverEvents(True)
        self.index = 0
        """Its place in the job's list."""
        self.adopt(annotation)

    def adopt(self, annotation: A) -> None:
        self.prepareGeometryChange()
        self.annotation = annotation
        self._area = QRectF(0, 0, annotation.width, annotation.height)
        self.setPos(annotation.x, annotation.y)

    def text_area(self) -> QRectF:
        raise NotImplementedError

    def grip(self) -> QRectF:
        """The corner by which it is resized."""
        return QRectF(self._area.bottomRight() - QPointF(_GRIP, _GRIP), self._area.bottomRight())

    def hoverMoveEvent(self, event: QGraphicsSceneHoverEvent) -> None:
        self.setCursor(Qt.CursorShape.SizeFDiagCursor) if self.grip().contains(event.pos()) else self.unsetCursor()

    def _paint_edge(self, painter: QPainter, *, is_on_screen: bool) -> None:
        edge = theme.TINTS[self.annotation.colour][1]
        painter.setPen(QPen(theme.ACCENT.now, 2) if self.isSelected() else QPen(edge.now, 1))
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawRoundedRect(self._area.adjusted(1, 1, -1, -1), 5, 5)
        if is_on_screen and (self.isSelected() or self.isUnderMouse()):
            corner = self._area.bottomRight() - QPointF(4, 4)
            painter.setPen(QPen(theme.MUTED.now, 1.2))
            painter.drawLines([QLineF(corner - QPointF(side, 0), corner - QPointF(0, side)) for side in (4, 9)])


class NoteItem(AnnotationItem[Note]):
    def adopt(self, annotation: Note) -> None:
        super().adopt(annotation)
        self.setZValue(-2)  # Below the wires, so that none is hidden.

    def text_area(self) -> QRectF:
        return self._area.adjusted(_INSET, _INSET - 2, -_INSET, -_INSET + 2)

    def height_for(self, text: str) -> float:
        needed = QFontMetricsF(font(TEXT_SIZE)).boundingRect(self.text_area(), _WRAPPED, text)
        return needed.height() + 2 * _INSET

    def hoverEnterEvent(self, event: QGraphicsSceneHoverEvent) -> None:
        text = self.annotation.text
        self.setToolTip(tooltip(text) if self.height_for(text) > self.annotation.height + _INSET else "")
        self.update()

    def paint(self, painter: QPainter, option: object, widget: object = None) -> None:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(theme.TINTS[self.annotation.colour][0].now)
        painter.drawRoundedRect(self._area.adjusted(1, 1, -1, -1), 5, 5)
        self._paint_edge(painter, is_on_screen=widget is not None)
        if is_legible(painter):
            text = self.annotation.text
            painter.setFont(font(TEXT_SIZE, italic=not text))
            painter.setPen((theme.INK if text else theme.MUTED).now)
            painter.drawText(self.text_area(), _WRAPPED, text or "Double-click to write")


class FrameItem(AnnotationItem[Frame]):
    def adopt(self, annotation: Frame) -> None:
        super().adopt(annotation)
        self.setZValue(-3 - annotation.width * annotation.height)  # One that is inside another is drawn on it.

    def text_area(self) -> QRectF:
        return QRectF(_INSET + 2, 3, self._area.width() - 2 * _INSET - 4, TITLE_HEIGHT - 5)

    def shape(self) -> QPainterPath:
        """Only its title and its grip, so that within it the canvas works as anywhere else."""
        path = QPainterPath()
        path.setFillRule(Qt.FillRule.WindingFill)
        path.addRect(0, 0, self._area.width(), TITLE_HEIGHT)
        path.addRect(self.grip())
        return path

    def paint(self, painter: QPainter, option: object, widget: object = None) -> None:
        fill = theme.TINTS[self.annotation.colour][0].now
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(fill)
        painter.drawRoundedRect(QRectF(1, 1, self._area.width() - 2, TITLE_HEIGHT - 1), 5, 5)
        fill.setAlphaF(_FRAME_OPACITY)
        painter.setBrush(fill)
        painter.drawRoundedRect(self._area.adjusted(1, 1, -1, -1), 5, 5)
        self._paint_edge(painter, is_on_screen=widget is not None)
        write(painter, self.text_area(), self.annotation.title, theme.INK, TEXT_SIZE, bold=True)
