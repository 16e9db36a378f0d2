"""Tells clicks, drags and drops on the canvas apart. What it lets through, the viewer takes for a pan or a box."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QEvent, QObject, QPoint, QPointF, Qt
from PySide6.QtGui import QContextMenuEvent, QDropEvent, QMouseEvent
from PySide6.QtWidgets import QGraphicsItem

from dfarchitect.designer.canvas.annotation_items import AnnotationItem
from dfarchitect.designer.canvas.drags import Drag, Moving, Resizing, Wiring
from dfarchitect.designer.canvas.items import Card, Piece, Port
from dfarchitect.designer.canvas.wires import WireItem
from dfarchitect.designer.drops import files_in, node_type_in

if TYPE_CHECKING:
    from dfarchitect.designer.canvas.canvas import Canvas

_LEFT = Qt.MouseButton.LeftButton
_ADDING = Qt.KeyboardModifier.ShiftModifier | Qt.KeyboardModifier.ControlModifier
_TREMBLE = 4
"""A pointer that moves fewer pixels than this has clicked."""
_EDGE_PAN = 0.25


class Pointer(QObject):
    def __init__(self, canvas: "Canvas") -> None:
        super().__init__(canvas.viewer)
        self._canvas, self._viewer = canvas, canvas.viewer
        self._pressed: QGraphicsItem | None = None
        self._origin, self._start = QPoint(), QPointF()
        self._drag: Drag | None = None
        self._handlers: dict[QEvent.Type, Callable[[Any], bool]] = {
            QEvent.Type.MouseButtonPress: self._press,
            QEvent.Type.MouseMove: self._move,
            QEvent.Type.MouseButtonRelease: self._release,
            QEvent.Type.MouseButtonDblClick: self._double_click,
            QEvent.Type.ContextMenu: self._offer_menu,
            QEvent.Type.DragEnter: self._hover,
            QEvent.Type.DragMove: self._hover,
            QEvent.Type.DragLeave: self._leave,
            QEvent.Type.Drop: self._drop,
        }
        self._viewer.viewport().installEventFilter(self)

    @property
    def is_down(self) -> bool:
        return self._pressed is not None or bool(self._viewer.LMB_state)

    def let_go(self) -> None:
        """End a drag without its edit."""
        drag, self._drag, self._pressed = self._drag, None, None
        if drag:
            drag.tidy()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        # As the window is taken apart, events still come when Python has emptied this object.
        handler = getattr(self, "_handlers", {}).get(event.type())
        return bool(handler and handler(event))

    def _item_at(self, point: QPoint) -> QGraphicsItem | None:
        under = [item for item in self._viewer.items(point) if isinstance(item, Port | Piece | WireItem)]
        if under and isinstance(under[0], WireItem):  # Of wires that run side by side, the nearest.
            where = self._viewer.mapToScene(point)
            return min((item for item in under if isinstance(item, WireItem)), key=lambda item: item.distance(where))
        return next(iter(under), None)

    def _press(self, event: QMouseEvent) -> bool:
        if self._pressed is not None or event.button() == Qt.MouseButton.RightButton:
            return True
        self._origin = event.position().toPoint()
        item = self._item_at(self._origin)
        if item is None or event.button() != _LEFT or event.modifiers() & Qt.KeyboardModifier.AltModifier:
            return False
        self._pressed, self._start = item, self._viewer.mapToScene(self._origin)
        if isinstance(item, Port):
            return True
        if event.modifiers() & _ADDING:
            item.setSelected(not item.isSelected())
        elif not item.isSelected():
            self._select_only(item)
        return True

    def _move(self, event: QMouseEvent) -> bool:
        if self._pressed is None:
            return False
        point = event.position().toPoint()
        if not event.buttons() & _LEFT:  # Another window took the release.
            self._canvas.sync()
            return False
        if self._drag is None and (point - self._origin).manhattanLength() >= _TREMBLE:
            self._drag = self._drag_of(self._pressed)
        if self._drag:
            self._pan_towards(point)
            self._drag.move(self._start, self._viewer.mapToScene(point))
        return True

    def _pan_towards(self, point: QPoint) -> None:
        """A drag past the edge brings more of the canvas into view."""
        size, speed = self._viewer.viewport().size(), _EDGE_PAN / self._viewer.zoom
        right = min(point.x(), 0) + max(point.x() - size.width(), 0)
        down = min(point.y(), 0) + max(point.y() - size.height(), 0)
        self._viewer.pan(right * speed, down * speed)

    def _drag_of(self, item: QGraphicsItem) -> Drag | None:
        if isinstance(item, Port):
            return Wiring(self._canvas, item)
        if isinstance(item, AnnotationItem) and item.grip().contains(item.mapFromScene(self._start)):
            return Resizing(self._canvas, item)
        return Moving(self._canvas) if isinstance(item, Piece) and item.isSelected() else None

    def _release(self, event: QMouseEvent) -> bool:
        item, drag = self._pressed, self._drag
        if item is None or event.button() != _LEFT:
            return item is not None or event.button() == Qt.MouseButton.RightButton
        if drag:
            drag.finish(self._viewer.mapToScene(event.position().toPoint()))
        elif not isinstance(item, Port) and not event.modifiers() & _ADDING:
            self._select_only(item)
        self._canvas.sync()  # It also puts back what a refused edit left out of place.
        return True

    def _double_click(self, event: QMouseEvent) -> bool:
        point = event.position().toPoint()
        if event.button() != _LEFT or event.modifiers():
            return self._press(event)
        item = self._item_at(point)
        if isinstance(item, Card):
            self._viewer.node_double_clicked.emit(item.id)
        elif isinstance(item, AnnotationItem):
            self._canvas.annotating.write_on(item)
        elif item is None:
            self._canvas.adding.search_later(self._viewer.mapToScene(point))
        else:
            return self._press(event)
        return True

    def _offer_menu(self, event: QContextMenuEvent) -> bool:
        if self._pressed is not None:
            return True
        item = self._item_at(event.pos())
        source = item.source if isinstance(item, Port) else item.wire.source if isinstance(item, WireItem) else None
        if item is None:
            self._viewer.scene().clearSelection()
        elif not isinstance(item, Port) and not item.isSelected():
            self._select_only(item)
        self._canvas.sync()
        self._viewer.menu_wanted.emit(event.globalPos(), source)
        return True

    def _select_only(self, item: QGraphicsItem) -> None:
        self._viewer.scene().clearSelection()
        item.setSelected(True)

    def _hover(self, event: QDropEvent) -> bool:
        type_name, adding = node_type_in(event.mimeData()), self._canvas.adding
        if type_name and adding.fits_a_wire(type_name):
            adding.light(adding.wire_near(self._viewer.mapToScene(event.position().toPoint())))
        event.setDropAction(Qt.DropAction.CopyAction)  # After a move, a file manager would delete the file.
        event.setAccepted(bool(type_name or files_in(event.mimeData())))
        return True

    def _leave(self, event: QEvent) -> bool:
        self._canvas.adding.light(None)
        return True

    def _drop(self, event: QDropEvent) -> bool:
        self._hover(event)
        adding, point = self._canvas.adding, self._viewer.mapToScene(event.position().toPoint())
        if type_name := node_type_in(event.mimeData()):
            adding.drop_node(type_name, point)
        elif paths := files_in(event.mimeData()):
            adding.drop_files(paths, point)
        adding.light(None)
        return True
