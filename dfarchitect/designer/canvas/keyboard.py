"""The keys that work on the canvas itself. Commands, and their keys, are in the menus."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QObject, QPointF, Qt
from PySide6.QtGui import QKeyEvent

from dfarchitect.designer.canvas.annotation_items import AnnotationItem, FrameItem
from dfarchitect.designer.canvas.drawing import part_of
from dfarchitect.designer.canvas.framing import with_contents
from dfarchitect.designer.canvas.items import Card, Piece
from dfarchitect.designer.layout import CARD_HEIGHT, CARD_WIDTH
from dfarchitect.job import edits

if TYPE_CHECKING:
    from dfarchitect.designer.canvas.canvas import Canvas

_Key, _Held = Qt.Key, Qt.KeyboardModifier
_ARROWS: dict[int, tuple[int, int]] = {
    _Key.Key_Left: (-1, 0),
    _Key.Key_Right: (1, 0),
    _Key.Key_Up: (0, -1),
    _Key.Key_Down: (0, 1),
}
_TURNS: dict[int, int] = {_Key.Key_PageUp: -1, _Key.Key_PageDown: 1}
_STEP = 20
_SIDEWAYS_COST = 3
_KEY_PRESS, _MENU, _FOCUS_OUT = QEvent.Type.KeyPress, QEvent.Type.ContextMenu, QEvent.Type.FocusOut


class Keyboard(QObject):
    def __init__(self, canvas: "Canvas") -> None:
        super().__init__(canvas.viewer)
        self._canvas, self._viewer = canvas, canvas.viewer
        self._last: Piece | None = None
        self._after_escape = False
        self._held = object()
        """A key that is held down makes one edit, however often it repeats."""
        self._viewer.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        kind = event.type()
        if kind == _KEY_PRESS and isinstance(event, QKeyEvent):
            return bool(self._viewer.hasFocus() and self._press(event))
        if kind == _MENU:  # That of a click goes to the viewport.
            self._offer_menu()
            return True
        if kind == _FOCUS_OUT:
            self._after_escape = False
        return False

    def _press(self, event: QKeyEvent) -> bool:
        key, held = event.key(), event.modifiers() & ~_Held.KeypadModifier
        after_escape, self._after_escape = self._after_escape, key == _Key.Key_Escape
        if not event.isAutoRepeat():
            self._held = object()
        if key == _Key.Key_Escape:
            self._canvas.sync() if self._canvas.pointer.is_down else self._canvas.select([])
            return False  # It may also close a panel.
        if key == _Key.Key_Tab and not held and not after_escape:
            self._canvas.adding.search_for_next()
        elif key == _Key.Key_F10 and held == _Held.ShiftModifier:
            self._offer_menu()
        elif key in _TURNS and not held:
            self._take_turn(_TURNS[key])
        elif key in _ARROWS and not self._canvas.pointer.is_down:
            self._arrow(_ARROWS[key], held)
        else:
            return False
        return True

    def _arrow(self, way: tuple[int, int], held: Qt.KeyboardModifier) -> None:
        right, down = way[0] * _STEP, way[1] * _STEP
        if held & _Held.AltModifier:
            self._viewer.pan(4 * right / self._viewer.zoom, 4 * down / self._viewer.zoom)
        elif not held & _Held.ControlModifier:
            self._go_to(self._neighbour(way), extend=bool(held & _Held.ShiftModifier))
        elif not held & _Held.ShiftModifier:
            self._move(right, down)
        elif isinstance(item := self._current(), AnnotationItem):
            resized = item.annotation.resized(item.annotation.width + right, item.annotation.height + down)
            self._canvas.edit("Resize", lambda job: edits.annotate(job, resized, item.index), self._held)

    def _move(self, right: int, down: int) -> None:
        canvas = self._canvas
        part = with_contents(canvas.job, canvas.selection())
        canvas.edit("Move", lambda job: edits.shift(job, part, (right, down)), self._held)
        self._show(self._current())

    def _current(self) -> Piece | None:
        """Where the walk has got to, if that is still selected."""
        selected = self._canvas.drawing.pieces(self._canvas.selection())
        return self._last if self._last in selected else next(iter(selected), None)

    def _in_order(self) -> list[Piece]:
        return sorted(self._canvas.drawing.pieces(), key=lambda piece: (not isinstance(piece, Card), *piece.xy_pos))

    def _take_turn(self, step: int) -> None:
        """Through everything, so that what lies exactly under something else is reached too."""
        if pieces := self._in_order():
            current = self._current()
            self._go_to(pieces[(pieces.index(current) + step) % len(pieces)] if current else pieces[0])

    def _neighbour(self, way: tuple[int, int]) -> Piece | None:
        """The nearest in that direction. Left and right follow a wire where there is one."""
        current = self._current()
        if current is None:
            return next(iter(self._in_order()), None)
        start, costs = _spot(current), {}
        for piece in self._canvas.drawing.pieces():
            gap = _spot(piece) - start
            ahead, aside = gap.x() * way[0] + gap.y() * way[1], abs(gap.x() * way[1]) + abs(gap.y() * way[0])
            if ahead > 0:
                costs[piece] = ahead + _SIDEWAYS_COST * aside
        wires = current.wire_items() if isinstance(current, Card) and way[0] else []
        wired = [port.card for item in wires for port in (item.input_port, item.output_port) if port.card in costs]
        return min(wired or costs, key=costs.__getitem__, default=None)

    def _go_to(self, piece: Piece | None, *, extend: bool = False) -> None:
        if piece is not None:
            self._last, part = piece, part_of([piece])
            self._canvas.select_part(part | self._canvas.selection() if extend else part)
            self._show(piece)

    def _show(self, piece: Piece | None) -> None:
        if piece is not None:
            self._viewer.reveal(piece.mapRectToScene(piece.shape().boundingRect()))

    def _offer_menu(self) -> None:
        self._show(current := self._current())
        point = _spot(current) if current else self._viewer.visible_area().center()
        self._viewer.menu_wanted.emit(self._viewer.on_screen(point), None)


def _spot(piece: Piece) -> QPointF:
    """Near its top left, so that cards of any height count as one row, and a frame is reached at its title."""
    return QPointF(piece.pos()) + QPointF(CARD_WIDTH / 2, 10 if isinstance(piece, FrameItem) else CARD_HEIGHT / 2)
