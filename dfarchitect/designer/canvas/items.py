"""How nodes, ports and wires look."""

from collections.abc import Mapping
from typing import Any

from NodeGraphQt.qgraphics.node_base import NodeItem
from NodeGraphQt.qgraphics.pipe import PipeItem
from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QFont, QFontMetricsF, QPainter, QPainterPath, QPainterPathStroker, QPen
from PySide6.QtWidgets import QGraphicsSceneMouseEvent

from dfarchitect.designer import theme
from dfarchitect.designer.layout import PORT_STEP
from dfarchitect.designer.plain_text import tooltip
from dfarchitect.designer.statuses import State, Status
from dfarchitect.job.model import DEFAULT_INPUT, DEFAULT_OUTPUT, JobNode, Source, Wire
from dfarchitect.node.registry import node_types

WIDTH = 164
_BODY = 42
_FOOT = 22
_STATE_COLOURS: dict[State, theme.Colour] = {
    "ready": theme.MUTED,
    "invalid": theme.WARNING,
    "running": theme.ACCENT,
    "done": theme.GOOD,
    "partial": theme.MUTED,
    "failed": theme.BAD,
}


class Card(NodeItem):  # type: ignore[misc]
    """A node. `inputs` says of each input port whether it takes several wires.

    `gone` are those of `outputs` that the node no longer has, but a wire still names.
    """

    def __init__(self, node: JobNode, inputs: Mapping[str, bool], outputs: list[str], gone: set[str]) -> None:
        super().__init__(node.id)
        self.id = node.id
        self.made_from = (node.type, inputs, outputs, gone)
        self.status = Status("ready", "")
        node_class = node_types().get(node.type)
        self._category = node_class.category if node_class else None
        self._title = node_class.title if node_class else f"Unknown: {node.type}"
        self.ins = {name: self.add_input(name, many, False, False, _paint_port) for name, many in inputs.items()}
        self.outs = {name: self.add_output(name, True, False, False, _paint_port) for name in outputs}
        self._text_item.hide()
        self._icon_item.hide()
        self._width = WIDTH
        self.gone = gone if node_class else set()
        # The top row has no room for a name, so ports such as left, US and GB start below it.
        self._first_output_row = int(bool(outputs) and outputs[0] != DEFAULT_OUTPUT)
        self._first_input_row = int(next(iter(inputs), DEFAULT_INPUT) != DEFAULT_INPUT)
        rows = max(self._first_input_row + len(inputs), self._first_output_row + len(outputs), 1)
        self._height = _BODY + PORT_STEP * (rows - 1) + _FOOT
        sides = ((0, self.ins, "Input", self._first_input_row), (WIDTH, self.outs, "Output", self._first_output_row))
        for x, ports, side, first in sides:
            for row, (name, port) in enumerate(ports.items(), first):
                port.setPos(QPointF(x, _port_y(row)) - port.boundingRect().center())
                port.setToolTip(tooltip(f"{side} '{name}'. Drag to wire it; right-click to profile it."))
        for name in self.gone:
            self.outs[name].setToolTip(tooltip(f"There is no output '{name}' now. Move or delete its wires."))

    def draw_node(self) -> None:
        """The base class would size the card to its text."""

    def set_status(self, status: Status) -> None:
        if status != self.status:
            self.status = status
            self.setToolTip(tooltip(f"{self.id} ({self._title})\n{status.detail or status.text}"))
            self.update()

    def mouseDoubleClickEvent(self, event: QGraphicsSceneMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.viewer().node_double_clicked.emit(self.id)

    def paint(self, painter: QPainter, option: object, widget: object = None) -> None:
        state = self.status.state
        colour = _STATE_COLOURS[state]
        border = colour if state in ("invalid", "failed", "running") else theme.FAINT
        painter.setPen(QPen(theme.ACCENT.now, 2) if self.isSelected() else QPen(border.now, 1))
        painter.setBrush(theme.PAPER.now)
        painter.drawRoundedRect(self.boundingRect().adjusted(1, 1, -1, -1), 7, 7)
        foot = self._height - _FOOT
        painter.setPen(theme.CANVAS.now)
        painter.drawLine(4, foot, WIDTH - 4, foot)
        theme.category_icon(self._category).paint(painter, QRect(11, 9, 24, 24))
        _write(painter, QRectF(41, 5, WIDTH - 49, 17), self.id, theme.INK, 13, bold=True)
        _write(painter, QRectF(41, 22, WIDTH - 47, 15), self._title, theme.MUTED, 11)
        taken: dict[int, float] = {}
        for row, name in enumerate(self.ins, self._first_input_row):
            if row and name != DEFAULT_INPUT:
                taken[row] = _write(painter, QRectF(11, _port_y(row) - 8, 68, 16), name, theme.MUTED, 11)
        for row, name in enumerate(self.outs, self._first_output_row):
            if row and (name != DEFAULT_OUTPUT or name in self.gone):
                text, ink = (f"{name} (gone)", theme.BAD) if name in self.gone else (name, theme.MUTED)
                left = 15 + taken.get(row, 0)
                _write(painter, QRectF(left, _port_y(row) - 8, WIDTH - 11 - left, 16), text, ink, 11, right=True)
        painter.setPen(colour.now)
        painter.setBrush((theme.PAPER if state in ("ready", "partial") else colour).now)
        painter.drawEllipse(QPointF(14, foot + 10.5), 3.5, 3.5)
        _write(painter, QRectF(23, foot + 2, WIDTH - 28, 17), self.status.text, colour, 11)


class WireItem(PipeItem):  # type: ignore[misc]
    @property
    def wire(self) -> Wire:
        return wire_between(self.output_port, self.input_port)

    def shape(self) -> QPainterPath:
        stroker = QPainterPathStroker()
        stroker.setWidth(12)  # Easier to click than the line.
        return stroker.createStroke(self.path())

    def boundingRect(self) -> QRectF:
        return QRectF(self.path().controlPointRect().adjusted(-7, -7, 7, 7))

    def _draw_direction_pointer(self) -> None:
        self._dir_pointer.hide()

    def paint(self, painter: QPainter, option: object, widget: object = None) -> None:
        colour = theme.ACCENT if self.isSelected() else theme.MUTED
        painter.setPen(QPen(colour.now, 3 if self.isSelected() or self.active() else 1.6))
        painter.drawPath(self.path())


def wire_between(one: Any, other: Any) -> Wire:
    """The wire that joins two port items, given in either order."""
    start, end = (one, other) if one.port_type == "out" else (other, one)
    return Wire(Source(start.node.id, start.name), end.node.id, end.name)


def source_at(port: Any) -> Source | None:
    """The output whose rows pass a port item. An input has one only through its wire."""
    if port.port_type == "out":
        return Source(port.node.id, port.name)
    return port.connected_pipes[0].wire.source if len(port.connected_pipes) == 1 else None


def _port_y(row: int) -> float:
    return _BODY / 2 + (row * PORT_STEP + 8 if row else 0)


def _paint_port(painter: QPainter, rect: QRectF, port: Mapping[str, Any]) -> None:
    fill = theme.ACCENT if port["hovered"] else theme.MUTED if port["connected"] else theme.PAPER
    painter.setPen(QPen((theme.ACCENT if port["hovered"] else theme.MUTED).now, 1.5))
    painter.setBrush(fill.now)
    radius = 6.5 if port["hovered"] else 5
    painter.drawEllipse(rect.center(), radius, radius)


def _write(
    painter: QPainter,
    box: QRectF,
    text: str,
    colour: theme.Colour,
    size: int,
    *,
    bold: bool = False,
    right: bool = False,
) -> float:
    """Gives the width of what it wrote."""
    font = QFont()
    font.setPixelSize(size)
    font.setBold(bold)
    painter.setFont(font)
    painter.setPen(colour.now)
    side = Qt.AlignmentFlag.AlignRight if right else Qt.AlignmentFlag.AlignLeft
    shown = QFontMetricsF(font).elidedText(text, Qt.TextElideMode.ElideRight, box.width())
    painter.drawText(box, side | Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine, shown)
    return QFontMetricsF(font).horizontalAdvance(shown)
