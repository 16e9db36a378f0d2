"""How wires look, with the number of rows that went along them."""

from NodeGraphQt.constants import Z_VAL_PIPE
from NodeGraphQt.qgraphics.pipe import PipeItem
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPainterPath, QPainterPathStroker, QPen
from PySide6.QtWidgets import QGraphicsPathItem, QGraphicsSceneHoverEvent

from dfarchitect.designer import theme
from dfarchitect.designer.canvas.items import SELECTABLE, Port
from dfarchitect.designer.canvas.lettering import fitted, font, is_legible
from dfarchitect.designer.layout import CARD_WIDTH
from dfarchitect.designer.plain_text import tooltip
from dfarchitect.designer.statuses import RowCount
from dfarchitect.job.model import Source, Wire
from dfarchitect.phrases import counted

_COUNT_SIZE = 10
_ROOM_FOR_ALL_DIGITS = 76
_SAMPLES = 40


class WireItem(PipeItem):  # type: ignore[misc]
    # The base class restyles a pen that we do not use.
    itemChange = QGraphicsPathItem.itemChange  # noqa: N815

    def __init__(self, start: Port, end: Port) -> None:
        self._area = QRectF()
        self._outline: QPainterPath | None = None
        QGraphicsPathItem.__init__(self)  # Past the base class, which would give every wire an arrow that we hide.
        self._active = False
        self.wire = wire_between(start, end)
        self.count: RowCount | None = None
        self.is_lit = False
        """A node would go into it if it were dropped now."""
        self.setZValue(Z_VAL_PIPE)
        self.setAcceptHoverEvents(True)
        self.setFlags(SELECTABLE)
        self.set_connections(start, end)
        self.follow()

    @property
    def label(self) -> str:
        if self.count is None:
            return ""
        is_roomy = abs(self._ends.dx()) >= _ROOM_FOR_ALL_DIGITS
        return f"{self.count.rows:,}" if is_roomy else short_count(self.count.rows)

    def follow(self) -> None:
        """Run from port to port again."""
        start, end = self.output_port.scenePos(), self.input_port.scenePos()
        run = end.x() - start.x()
        reach = QPointF(min(max(run * 0.6, 24) if run > 0 else 60 - run / 2, CARD_WIDTH), 0)
        path = QPainterPath(start)
        path.cubicTo(start + reach, end - reach, end)
        self.setPath(path)  # It tells the scene of the old area, so it comes first.
        self._ends, self._outline = QLineF(start, end), None
        self._area = path.controlPointRect().adjusted(-24, -20, 24, 8)

    def set_count(self, count: RowCount | None) -> None:
        if count != self.count:
            self.count = count
            self.update()

    def light(self, is_lit: bool) -> None:
        self.is_lit = is_lit
        self.update()

    def distance(self, point: QPointF) -> float:
        path = self.path()
        return min(QLineF(point, path.pointAtPercent(step / _SAMPLES)).length() for step in range(_SAMPLES + 1))

    def description(self) -> str:
        rows = counted(self.count.rows, "row") + ("" if self.count.whole else " in the preview") if self.count else ""
        return f"{self.wire.source} → {self.wire.node}\n{rows}".strip()

    def hoverEnterEvent(self, event: QGraphicsSceneHoverEvent) -> None:
        self.setToolTip(tooltip(self.description()))
        self._active = True
        self.update()

    def hoverLeaveEvent(self, event: QGraphicsSceneHoverEvent) -> None:
        self._active = False
        self.update()

    def shape(self) -> QPainterPath:
        if self._outline is None:
            stroker = QPainterPathStroker()
            stroker.setWidth(12)  # Easier to click than the line.
            self._outline = stroker.createStroke(self.path())
        return self._outline

    def boundingRect(self) -> QRectF:
        return self._area

    def paint(self, painter: QPainter, option: object, widget: object = None) -> None:
        is_off = self.input_port.card.is_off or self.output_port.card.is_off
        if self.is_lit or self.isSelected():
            pen = QPen(theme.ACCENT.now, 5 if self.is_lit else 3)
        else:
            pen = QPen((theme.FAINT if is_off else theme.MUTED).now, 3 if self._active else 1.6)
        if not is_legible(painter):
            pen.setWidth(3 if self.is_lit else 0)  # A hairline at any zoom, and the quickest to draw.
            pen.setCosmetic(True)
        elif is_off and not self.is_lit:
            pen.setStyle(Qt.PenStyle.DashLine)
        painter.strokePath(self.path(), pen)
        if self.count and is_legible(painter):
            self._write_count(painter, self.count.whole)

    def _write_count(self, painter: QPainter, is_whole: bool) -> None:
        text, width = fitted(self.label, 100, _COUNT_SIZE)
        box = QRectF(0, 0, width + 4, 12)
        box.moveCenter(self._ends.center() - QPointF(0, 12 if abs(self._ends.dy()) < 12 else 0))
        if abs(self._ends.dy()) >= 12:
            painter.fillRect(box, theme.CANVAS.now)
        painter.setFont(font(_COUNT_SIZE, italic=not is_whole))
        painter.setPen((theme.INK if is_whole else theme.MUTED).now)
        painter.drawText(box, Qt.AlignmentFlag.AlignCenter, text)


def wire_between(one: Port, other: Port) -> Wire:
    """The wire that joins two ports, given in either order."""
    start, end = (one, other) if one.is_output else (other, one)
    return Wire(Source(start.card.id, start.name), end.card.id, end.name)


def short_count(rows: int) -> str:
    """In at most five characters, to fit between two cards. It is cut, not rounded: 999,999 is no million."""
    if rows < 10_000:
        return f"{rows:,}"
    unit, letter = next((unit, letter) for unit, letter in ((10**9, "G"), (10**6, "M"), (10**3, "k")) if rows >= unit)
    whole, tenths = divmod(rows * 10 // unit, 10)
    return f"{whole}.{tenths}{letter}" if whole < 100 and tenths else f"{whole}{letter}"
