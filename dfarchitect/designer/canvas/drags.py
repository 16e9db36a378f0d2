"""What a drag does. Until the button is let go only the items change; then there is one edit of the job."""

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QPointF

from dfarchitect.designer.canvas.annotation_items import AnnotationItem
from dfarchitect.designer.canvas.framing import with_contents
from dfarchitect.designer.canvas.items import Card, Port
from dfarchitect.designer.canvas.wires import wire_between
from dfarchitect.job import edits
from dfarchitect.job.model import Job

if TYPE_CHECKING:
    from dfarchitect.designer.canvas.canvas import Canvas

_SNAP = 6
"""A card that comes this near to another's row or column lines up with it."""


class Drag(ABC):
    def __init__(self, canvas: "Canvas") -> None:
        self._canvas = canvas

    @abstractmethod
    def move(self, start: QPointF, point: QPointF) -> None: ...

    @abstractmethod
    def finish(self, point: QPointF) -> None: ...

    def tidy(self) -> None:
        """Take away whatever it has lit."""
        self._canvas.adding.light(None)


class Moving(Drag):
    """The selection, and all that its frames hold."""

    def __init__(self, canvas: "Canvas") -> None:
        super().__init__(canvas)
        self._part = with_contents(canvas.job, canvas.selection())
        self._places = {piece: piece.pos() for piece in canvas.drawing.pieces(self._part)}
        cards = [piece for piece in self._places if isinstance(piece, Card)]
        self._wires = {item for card in cards for item in card.wire_items()}
        self._only = cards[0] if len(self._places) == len(cards) == 1 else None
        self._is_loose = self._only is not None and canvas.adding.is_loose(self._only.id)
        self._offset = (0, 0)

    def move(self, start: QPointF, point: QPointF) -> None:
        self._offset = self._snapped(round(point.x() - start.x()), round(point.y() - start.y()))
        offset = QPointF(*self._offset)
        for piece, place in self._places.items():
            piece.setPos(place + offset)
        for item in self._wires:
            item.follow()
        if self._only and self._is_loose:
            adding = self._canvas.adding
            adding.light(adding.wire_near(self._only.sceneBoundingRect().center(), self._only.id))

    def finish(self, point: QPointF) -> None:
        def moved(job: Job) -> Job:
            return edits.shift(job, self._part, self._offset)

        if self._only and (lit := self._canvas.adding.lit):
            self._canvas.adding.insert(self._only.id, lit.wire, moved)
        else:
            self._canvas.edit("Move", moved)

    def _snapped(self, right: int, down: int) -> tuple[int, int]:
        if self._only is None:
            return right, down
        x, y = self._places[self._only].x(), self._places[self._only].y()
        others = [place for name, place in self._canvas.job.layout.items() if name != self._only.id]
        return (
            next((round(other - x) for other, _ in others if abs(other - x - right) < _SNAP), right),
            next((round(other - y) for _, other in others if abs(other - y - down) < _SNAP), down),
        )


class Resizing(Drag):
    def __init__(self, canvas: "Canvas", item: AnnotationItem[Any]) -> None:
        super().__init__(canvas)
        self._item, self._before = item, item.annotation

    def move(self, start: QPointF, point: QPointF) -> None:
        by = point - start
        self._item.adopt(self._before.resized(self._before.width + by.x(), self._before.height + by.y()))

    def finish(self, point: QPointF) -> None:
        self._canvas.edit("Resize", lambda job: edits.annotate(job, self._item.annotation, self._item.index))


class Wiring(Drag):
    """From a port. An input that takes only one wire gives up the one that it has."""

    def __init__(self, canvas: "Canvas", port: Port) -> None:
        super().__init__(canvas)
        self._port = port
        self._lifted = [] if port.multi_connection else list(port.connected_pipes)
        self._end: Port | None = None

    def move(self, start: QPointF, point: QPointF) -> None:
        for item in self._lifted:
            item.hide()
        self._aim_at(self._port_at(point))
        self._canvas.viewer.show_live_wire(self._port, self._end.scenePos() if self._end else point)

    def finish(self, point: QPointF) -> None:
        canvas, lifted = self._canvas, [item.wire for item in self._lifted]
        if end := self._port_at(point):
            canvas.connect_ports(wire_between(self._port, end))
        elif self._card_at(point):
            return
        elif lifted:
            canvas.edit("Disconnect", lambda job: edits.disconnect(job, *lifted))
        else:
            canvas.adding.search_later(point, self._port)

    def tidy(self) -> None:
        self._aim_at(None)
        self._port.light(False)
        self._canvas.viewer.drop_live_wire()

    def _aim_at(self, end: Port | None) -> None:
        if self._end:
            self._end.light(False)
        self._end = end
        if end:
            end.light(True)

    def _card_at(self, point: QPointF) -> Card | None:
        under = self._canvas.viewer.scene().items(point)
        return next((i.card if isinstance(i, Port) else i for i in under if isinstance(i, Port | Card)), None)

    def _port_at(self, point: QPointF) -> Port | None:
        """Anywhere on another card means its nearest port on the fitting side."""
        card = self._card_at(point)
        if card is None or card is self._port.card:
            return None
        ports = card.ins if self._port.is_output else card.outs
        return min(ports.values(), key=lambda port: abs(port.scenePos().y() - point.y()), default=None)
