"""NodeGraphQt's viewer, with our look and with its habits mended. It reports gestures and knows no job."""

from types import SimpleNamespace
from typing import Any

from NodeGraphQt.qgraphics.port import PortItem
from NodeGraphQt.widgets.viewer import NodeViewer
from PySide6.QtCore import QPoint, QPointF, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QDragMoveEvent,
    QDropEvent,
    QFont,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QResizeEvent,
    QTransform,
    QWheelEvent,
)
from PySide6.QtWidgets import QFrame, QGraphicsScene, QGraphicsSceneMouseEvent, QGraphicsView

from dfarchitect.designer import theme
from dfarchitect.designer.canvas.items import Card, WireItem, source_at
from dfarchitect.designer.palette import NODE_TYPE_MIME

_MIN_ZOOM, _MAX_ZOOM = 0.1, 2.5
_MARGIN = 24
_FIRST_STEPS = (
    "1.  Drag Text Input here from the list on the left.\n"
    "2.  Double-click it and choose your file.\n"
    "3.  Add more nodes, and drag wires between their dots.\n"
    "4.  Press F5 to see any node's rows.\n\n"
    "Or start from File › Open Example."
)


class Viewer(NodeViewer):  # type: ignore[misc]
    type_dropped = Signal(str, QPointF)
    gesture_ended = Signal()
    menu_wanted = Signal(QPoint, object)
    """Where, and the output whose rows pass the port or the wire under the pointer, if there is one."""

    def __init__(self) -> None:
        super().__init__()
        self.empty = True
        self.accept_connection_types: dict[str, Any] = {}  # Any output fits any input.
        self.reject_connection_types: dict[str, Any] = {}
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setAccessibleName("Canvas")
        self.setCacheMode(QGraphicsView.CacheModeFlag.CacheNone)
        self.setMinimumSize(320, 160)
        # The index keeps pointers to removed items whose shape has changed.
        self.scene().setItemIndexMethod(QGraphicsScene.ItemIndexMethod.NoIndex)
        self._search_widget.setParent(self, Qt.WindowType.Popup)  # Unused, but it must go when we do.
        self._LIVE_PIPE.color = theme.ACCENT.now.getRgb()
        self._LIVE_PIPE.reset()
        self._LIVE_PIPE._idx_text.hide()
        self.look_at(QPointF(), 1)

    @property
    def zoom(self) -> float:
        return float(self.transform().m11())

    @property
    def wiring(self) -> bool:
        return bool(self._LIVE_PIPE.isVisible())

    def visible_area(self) -> QRectF:
        return QRectF(self._scene_range)

    def look_at(self, centre: QPointF, zoom: float) -> None:
        self._scene_range = QRectF(QPointF(), QSizeF(self.viewport().size()) / zoom)
        self._scene_range.moveCenter(centre)
        self._update_scene()

    def fit(self, area: QRectF) -> None:
        area = area.adjusted(-_MARGIN, -_MARGIN, _MARGIN, _MARGIN)
        zoom = min(1, self.viewport().width() / area.width(), self.viewport().height() / area.height())
        self.look_at(area.center(), max(zoom, _MIN_ZOOM))

    def reveal(self, area: QRectF) -> None:
        """Pan no further than is needed to show `area`."""
        area, seen = area.adjusted(-_MARGIN, -_MARGIN, _MARGIN, _MARGIN), self.visible_area()
        self._set_viewer_pan(
            max(0, area.right() - seen.right()) + min(0, area.left() - seen.left()),
            max(0, area.bottom() - seen.bottom()) + min(0, area.top() - seen.top()),
        )

    def zoom_by(self, factor: float, around: QPointF | None = None) -> None:
        self.scale(min(max(self.zoom * factor, _MIN_ZOOM), _MAX_ZOOM) / self.zoom, None, around)

    def drop_live_wire(self) -> None:
        if self.wiring:
            self._detached_port = None
            self.end_live_connection()

    def end_live_connection(self) -> None:
        if self._start_port:
            self._start_port.hovered = False
            self._start_port.update()
        super().end_live_connection()

    def establish_connection(self, start_port: Any, end_port: Any) -> None:
        item = WireItem()
        self.scene().addItem(item)
        item.set_connections(start_port, end_port)
        item.draw_path(item.input_port, item.output_port)

    def acyclic_check(self, start_port: Any, end_port: Any) -> bool:
        return True  # The job refuses a cycle, and says why.

    def apply_live_connection(self, event: QGraphicsSceneMouseEvent) -> None:
        """A wire let go anywhere on a card goes to that card's nearest port."""
        position = event.scenePos()
        under = self.scene().items(position)
        card = next((item for item in under if isinstance(item, Card)), None)
        if self.wiring and card and not any(isinstance(item, PortItem) for item in under):
            ports = card.ins if self._start_port.port_type == "out" else card.outs
            centres = [port.sceneBoundingRect().center() for port in ports.values()]
            position = min(centres, key=lambda c: abs(c.y() - event.scenePos().y()), default=position)
        super().apply_live_connection(SimpleNamespace(scenePos=lambda: position))

    def sceneMousePressEvent(self, event: QGraphicsSceneMouseEvent) -> None:
        # The base class would pick a wire up at a click, so that none could be selected.
        near = self._items_near(event.scenePos(), (PortItem, Card), 5, 5)
        if near and event.button() == Qt.MouseButton.LeftButton:
            super().sceneMousePressEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        # The base class follows key presses, and misses a release that happens in a dialog.
        held, keys = event.modifiers(), Qt.KeyboardModifier
        self.ALT_state, self.CTRL_state = bool(held & keys.AltModifier), False
        self.SHIFT_state = bool(held & (keys.ShiftModifier | keys.ControlModifier))
        super().mousePressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        self.drop_live_wire()
        self.gesture_ended.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.drop_live_wire()
            self.gesture_ended.emit()
        event.ignore()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self._set_viewer_pan(-event.angleDelta().x() / 2 / self.zoom, 0)
        self.zoom_by(1.001 ** event.angleDelta().y(), self.mapToScene(event.position().toPoint()))

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self.RMB_state = False
        under = self.items(event.pos())
        port = next((item for item in under if isinstance(item, PortItem)), None)
        item = next((item for item in under if isinstance(item, Card | WireItem)), None)
        source = source_at(port) if port else item.wire.source if isinstance(item, WireItem) else None
        if item and not port and not item.isSelected():
            self.scene().clearSelection()
            item.setSelected(True)
        self.gesture_ended.emit()
        self.menu_wanted.emit(event.globalPos(), source)

    def dragEnterEvent(self, event: QDragMoveEvent) -> None:
        event.setAccepted(event.mimeData().hasFormat(NODE_TYPE_MIME))

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        self.dragEnterEvent(event)

    def dropEvent(self, event: QDropEvent) -> None:
        type_name = bytes(event.mimeData().data(NODE_TYPE_MIME).data()).decode()
        event.acceptProposedAction()
        self.type_dropped.emit(type_name, self.mapToScene(event.position().toPoint()))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._scene_range.setSize(QSizeF(self.viewport().size()) / self.zoom)
        self._update_scene()

    def drawBackground(self, painter: QPainter, rect: QRectF) -> None:
        painter.fillRect(rect, theme.CANVAS.now)
        if not self.empty:
            return
        painter.save()
        painter.resetTransform()
        whole = self.viewport().rect()
        steps = painter.boundingRect(whole, Qt.AlignmentFlag.AlignLeft, _FIRST_STEPS)
        steps.moveCenter(whole.center())
        painter.setPen(theme.MUTED.now)
        painter.drawText(steps.translated(0, 20), Qt.AlignmentFlag.AlignLeft, _FIRST_STEPS)
        heading = QFont(self.font())
        heading.setPixelSize(20)
        painter.setFont(heading)
        painter.setPen(theme.INK.now)
        painter.drawText(steps.topLeft(), "Build a job")
        painter.restore()

    def _update_scene(self) -> None:
        # The base class uses fitInView, whose margin shrinks the picture a little each time.
        zoom = self.viewport().width() / self._scene_range.width()
        self.setSceneRect(self._scene_range)
        self.setTransform(QTransform.fromScale(zoom, zoom))
        self.centerOn(self._scene_range.center())
