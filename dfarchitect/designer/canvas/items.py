"""How nodes and their ports look."""

from collections.abc import Collection, Mapping
from typing import TYPE_CHECKING, NamedTuple

from NodeGraphQt.constants import Z_VAL_PORT
from NodeGraphQt.qgraphics.node_abstract import AbstractNodeItem
from NodeGraphQt.qgraphics.port import PortItem
from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QPainter, QPen
from PySide6.QtWidgets import QGraphicsItem, QGraphicsSceneHoverEvent

from dfarchitect.designer import theme
from dfarchitect.designer.canvas.lettering import fitted_name, is_legible, write
from dfarchitect.designer.layout import CARD_WIDTH, PORT_STEP, card_height, first_rows
from dfarchitect.designer.plain_text import tooltip
from dfarchitect.designer.statuses import State, Status
from dfarchitect.job.model import DEFAULT_INPUT, DEFAULT_OUTPUT, Source
from dfarchitect.node.registry import node_types

if TYPE_CHECKING:
    from dfarchitect.designer.canvas.wires import WireItem

_BODY = 42
_FOOT = 22
_PORT_AREA = QRectF(-10, -10, 20, 20)
_CENTRE = QPointF()
_ICON = QRect(11, 10, 24, 24)
_OFF_OPACITY = 0.45
_NO_PEN, _NO_BRUSH = Qt.PenStyle.NoPen, Qt.BrushStyle.NoBrush
NO_CACHE = QGraphicsItem.CacheMode.NoCache
SELECTABLE = QGraphicsItem.GraphicsItemFlag.ItemIsSelectable
_STATE_COLOURS: dict[State, theme.Colour] = {
    "invalid": theme.WARNING,
    "running": theme.ACCENT,
    "done": theme.GOOD,
    "failed": theme.BAD,
}


class Piece(AbstractNodeItem):  # type: ignore[misc]
    """What can be selected and moved: a card, a note or a frame."""

    def __init__(self, name: str = "") -> None:
        super().__init__(name)
        self.id = name
        self.setFlags(SELECTABLE)  # The pointer moves it, along with all that belongs to it.
        self.setCacheMode(NO_CACHE)  # A cached picture would keep the old theme, and be exported as pixels.
        self._area = QRectF()

    def boundingRect(self) -> QRectF:
        return self._area


class Make(NamedTuple):
    """All that decides a card's shape."""

    type: str
    inputs: Mapping[str, bool]
    """Of each input port, whether it takes several wires."""
    outputs: list[str]
    gone: Collection[str]
    """Those of `outputs` that the node no longer has, but a wire still names."""


class Port(PortItem):  # type: ignore[misc]
    # The base class would redraw a wire once for each end that moves.
    itemChange = QGraphicsItem.itemChange  # noqa: N815

    def __init__(self, card: "Card", name: str, row: int, *, is_output: bool, many: bool) -> None:
        # Past the base class, whose look we would only undo: that was a fifth of the time that a paste takes.
        QGraphicsItem.__init__(self, card)
        self.card, self.is_output = card, is_output
        self._pipes: list[WireItem] = []
        self._hovered = self._locked = False
        self._name, self._multi_connection, self._port_type = name, many, "out" if is_output else "in"
        self.setAcceptHoverEvents(True)
        self.setZValue(Z_VAL_PORT)
        self.setPos(CARD_WIDTH if is_output else 0, _port_y(row))

    @property
    def source(self) -> Source | None:
        """The output whose rows pass here. An input has one only through its wire."""
        if self.is_output:
            return Source(self.card.id, self.name)
        return self.connected_pipes[0].wire.source if len(self.connected_pipes) == 1 else None

    def light(self, is_lit: bool) -> None:
        self.hovered = is_lit
        self.update()

    def hoverEnterEvent(self, event: QGraphicsSceneHoverEvent) -> None:
        side = "Output" if self.is_output else "Input"
        hint = f"{side} '{self.name}'. Drag to a node to wire it, or to empty canvas for a new node."
        if self.is_output and self.name in self.card.gone:
            hint = f"There is no output '{self.name}' now. Move or delete its wires."
        self.setToolTip(tooltip(hint))
        super().hoverEnterEvent(event)

    def boundingRect(self) -> QRectF:
        return _PORT_AREA

    def paint(self, painter: QPainter, option: object, widget: object = None) -> None:
        if not is_legible(painter):
            return
        colour = theme.ACCENT if self.hovered else theme.FAINT if self.card.is_off else theme.MUTED
        painter.setPen(QPen(colour.now, 1.5))
        painter.setBrush((colour if self.hovered or self.connected_pipes else theme.PAPER).now)
        radius = 6.5 if self.hovered else 5
        painter.drawEllipse(_CENTRE, radius, radius)


class Card(Piece):
    def __init__(self, node_id: str, make: Make) -> None:
        super().__init__(node_id)
        self.make = make
        self.status = Status("ready", "")
        self.disabled = False
        self.node_class = node_types().get(make.type)
        self.title = self.node_class.title if self.node_class else f"Unknown: {make.type}"
        self.gone = set(make.gone) if self.node_class else set()
        self._height = card_height(list(make.inputs), make.outputs)
        self._area = QRectF(0, 0, CARD_WIDTH, self._height)
        self._first_input_row, self._first_output_row = first_rows(list(make.inputs), make.outputs)
        self.ins = {
            name: Port(self, name, row, is_output=False, many=many)
            for row, (name, many) in enumerate(make.inputs.items(), self._first_input_row)
        }
        self.outs = {
            name: Port(self, name, row, is_output=True, many=True)
            for row, name in enumerate(make.outputs, self._first_output_row)
        }
        self.setAcceptHoverEvents(True)

    @property
    def is_off(self) -> bool:
        return bool(self.disabled or self.status.state == "off")

    def wire_items(self) -> list["WireItem"]:
        return [item for port in (*self.ins.values(), *self.outs.values()) for item in port.connected_pipes]

    def set_status(self, status: Status, disabled: bool) -> None:
        if (status, disabled) != (self.status, self.disabled):
            self.status, self.disabled = status, disabled
            if self.toolTip():
                self.setToolTip(self.description())
            self.update()

    def description(self) -> str:
        return tooltip(f"{self.id} ({self.title})\n{self.status.detail or self.status.text}")

    def hoverEnterEvent(self, event: QGraphicsSceneHoverEvent) -> None:
        self.setToolTip(self.description())

    def paint(self, painter: QPainter, option: object, widget: object = None) -> None:
        state, is_selected, outline = self.status.state, self.isSelected(), self._area.adjusted(1, 1, -1, -1)
        colour = theme.MUTED if self.disabled else _STATE_COLOURS.get(state, theme.MUTED)
        border = theme.FAINT if colour in (theme.MUTED, theme.GOOD) else colour
        category = theme.category_colour(self.node_class.category if self.node_class and not self.is_off else None)
        if not is_legible(painter):
            edge = QPen((theme.ACCENT if is_selected else border).now, 2 if is_selected else 1)
            edge.setCosmetic(True)
            painter.setPen(edge)
            painter.setBrush((theme.BAR if is_selected else theme.PAPER).now)
            painter.drawRect(outline)
            painter.fillRect(QRectF(12, 12, 40, 40), category.now)
            return
        painter.setPen(_NO_PEN)
        painter.setBrush((theme.CANVAS if self.disabled else theme.PAPER).now)
        painter.drawRoundedRect(outline, 7, 7)
        foot = self._height - _FOOT
        painter.fillRect(QRectF(1, foot - 1, CARD_WIDTH - 2, 2), category.now)
        edge = QPen(theme.ACCENT.now, 2) if is_selected else QPen(border.now, 1)
        if self.disabled:
            edge.setStyle(Qt.PenStyle.DashLine)
        painter.setPen(edge)
        painter.setBrush(_NO_BRUSH)
        painter.drawRoundedRect(outline, 7, 7)
        painter.setPen(colour.now)
        painter.setBrush(_NO_BRUSH if colour is theme.MUTED else colour.now)
        painter.drawEllipse(QPointF(14, foot + 11), 3.5, 3.5)
        text = "Disabled" if self.disabled and state != "off" else self.status.text
        write(painter, QRectF(23, foot + 2, CARD_WIDTH - 28, 17), text, colour, 11)
        painter.setOpacity(_OFF_OPACITY if self.is_off else 1)
        theme.node_icon(self.node_class).paint(painter, _ICON)
        shown, size = fitted_name(self.id, CARD_WIDTH - 49)
        write(painter, QRectF(41, 5, CARD_WIDTH - 48, 17), shown, theme.INK, size, bold=True)
        write(painter, QRectF(41, 22, CARD_WIDTH - 47, 15), self.title, theme.MUTED, 11)
        self._name_ports(painter)
        painter.setOpacity(1)

    def _name_ports(self, painter: QPainter) -> None:
        taken: dict[int, float] = {}
        for row, name in enumerate(self.ins, self._first_input_row):
            if row and name != DEFAULT_INPUT:
                taken[row] = write(painter, QRectF(11, _port_y(row) - 8, 68, 16), name, theme.MUTED, 11)
        for row, name in enumerate(self.outs, self._first_output_row):
            if row and (name != DEFAULT_OUTPUT or name in self.gone):
                text, ink = (f"{name} (gone)", theme.BAD) if name in self.gone else (name, theme.MUTED)
                left = 15 + taken.get(row, 0)
                write(painter, QRectF(left, _port_y(row) - 8, CARD_WIDTH - 11 - left, 16), text, ink, 11, right=True)


def _port_y(row: int) -> float:
    return _BODY / 2 + (row * PORT_STEP + 8 if row else 0)
