"""NodeGraphQt's viewer, with our look and with its habits mended. It pans, zooms and boxes in, and knows no job."""

from NodeGraphQt.widgets.viewer import NodeViewer
from PySide6.QtCore import QPoint, QPointF, QRect, QRectF, QSizeF, Qt, Signal
from PySide6.QtGui import QFont, QKeyEvent, QMouseEvent, QPainter, QResizeEvent, QTransform, QWheelEvent
from PySide6.QtWidgets import QFrame, QGraphicsScene, QGraphicsSceneMouseEvent, QGraphicsView

from dfarchitect.designer import theme
from dfarchitect.designer.canvas.items import NO_CACHE, Port

_MIN_ZOOM, _MAX_ZOOM = 0.02, 2.5
_MARGIN = 24
_HEADING = "Drop a data file here"
_FIRST_STEPS = (
    "A CSV file, a workbook or another table becomes your first node.\n"
    "Then drag from the dot on its right to empty canvas, and choose what comes next.\n\n"
    "Or press Tab to search for a node, or drag one from the list on the left."
)


class Viewer(NodeViewer):  # type: ignore[misc]
    gesture_ended = Signal()
    """A pan, a box or a cut through wires is over."""
    view_changed = Signal()
    menu_wanted = Signal(QPoint, object)
    """Where, and the output whose rows pass the port or the wire under the pointer, if there is one."""

    def __init__(self) -> None:
        super().__init__()
        self.empty = True
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setAccessibleName("Canvas")
        self.setCacheMode(QGraphicsView.CacheModeFlag.CacheNone)
        self.setMinimumSize(320, 160)
        # The index keeps pointers to removed items whose shape has changed.
        self.scene().setItemIndexMethod(QGraphicsScene.ItemIndexMethod.NoIndex)
        self._search_widget.setParent(self, Qt.WindowType.Popup)  # Unused, but it must go when we do.
        self._LIVE_PIPE.setCacheMode(NO_CACHE)
        self._LIVE_PIPE.setEnabled(False)
        self._LIVE_PIPE._idx_text.hide()
        self._LIVE_PIPE._idx_pointer.hide()
        self.look_at(QPointF(), 1)

    @property
    def zoom(self) -> float:
        return float(self.transform().m11())

    def visible_area(self) -> QRectF:
        return QRectF(self._scene_range)

    def look_at(self, centre: QPointF, zoom: float) -> None:
        self._scene_range = QRectF(QPointF(), QSizeF(self.viewport().size()) / zoom)
        self._scene_range.moveCenter(centre)
        self._update_scene()

    def fit(self, area: QRectF, most: float = 1) -> None:
        width, height = (max(side - 2 * _MARGIN, 1) for side in (self.viewport().width(), self.viewport().height()))
        zoom = min(most, width / max(area.width(), 1), height / max(area.height(), 1))
        self.look_at(area.center(), max(zoom, _MIN_ZOOM))

    def reveal(self, area: QRectF) -> None:
        """Pan no further than is needed to show `area`, or the top left of it if it is too large."""
        area, seen = area.adjusted(-_MARGIN, -_MARGIN, _MARGIN, _MARGIN), self.visible_area()
        self.pan(
            min(max(0, area.right() - seen.right()), area.left() - seen.left()),
            min(max(0, area.bottom() - seen.bottom()), area.top() - seen.top()),
        )

    def pan(self, right: float, down: float) -> None:
        if right or down:
            self._set_viewer_pan(right, down)

    def zoom_by(self, factor: float, around: QPointF | None = None) -> None:
        self.scale(min(max(self.zoom * factor, _MIN_ZOOM), _MAX_ZOOM) / self.zoom, None, around)

    def on_screen(self, point: QPointF) -> QPoint:
        return QPoint(self.viewport().mapToGlobal(self.mapFromScene(point)))

    def show_live_wire(self, start: Port, end: QPointF) -> None:
        self._LIVE_PIPE.set_pipe_styling(theme.ACCENT.now.getRgb(), 2, self._LIVE_PIPE.style)
        corner = start.boundingRect().bottomRight()  # The base class takes a port's place for its top left.
        self._LIVE_PIPE.setPos(-corner)
        self._LIVE_PIPE.draw_path(start, cursor_pos=end + corner)
        self._LIVE_PIPE.show()

    def drop_live_wire(self) -> None:
        self._LIVE_PIPE.hide()

    def sceneMousePressEvent(self, event: QGraphicsSceneMouseEvent) -> None:
        """The base class would rewire the items. `Pointer` edits the job instead."""

    sceneMouseReleaseEvent = sceneMouseMoveEvent = sceneMousePressEvent  # noqa: N815

    def mousePressEvent(self, event: QMouseEvent) -> None:
        # The base class follows key presses, and misses a release that happens in a dialog.
        held, keys = event.modifiers(), Qt.KeyboardModifier
        self.ALT_state, self.CTRL_state = bool(held & keys.AltModifier), False
        self.SHIFT_state = bool(held & (keys.ShiftModifier | keys.ControlModifier))
        super().mousePressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        super().mouseReleaseEvent(event)
        self.clear_key_state()
        self.gesture_ended.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        event.ignore()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.pan(-event.angleDelta().x() / 2 / self.zoom, 0)
        self.zoom_by(1.001 ** event.angleDelta().y(), self.mapToScene(event.position().toPoint()))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._scene_range.setSize(QSizeF(self.viewport().size()) / self.zoom)
        self._update_scene()

    def drawBackground(self, painter: QPainter, rect: QRectF) -> None:
        painter.fillRect(rect, theme.CANVAS.now)
        if not self.empty:
            return
        painter.save()
        painter.resetTransform()
        centred = Qt.AlignmentFlag.AlignHCenter | Qt.TextFlag.TextWordWrap
        whole = self.viewport().rect().adjusted(_MARGIN, 0, -_MARGIN, 0)
        steps = painter.boundingRect(whole, centred, _FIRST_STEPS)
        steps = QRect(whole.left(), whole.center().y() - steps.height() // 2 + 18, whole.width(), steps.height())
        painter.setPen(theme.MUTED.now)
        painter.drawText(steps, centred, _FIRST_STEPS)
        heading = QFont(self.font())
        heading.setPixelSize(20)
        painter.setFont(heading)
        painter.setPen(theme.INK.now)
        painter.drawText(steps.translated(0, -38), centred, _HEADING)
        painter.restore()

    def _items_near(self, *where: object) -> list[object]:
        """`Pointer` has dealt with any item that was hit, so a press that gets here starts a box."""
        return []

    def _update_scene(self) -> None:
        # The base class uses fitInView, whose margin shrinks the picture a little each time.
        zoom = self.viewport().width() / self._scene_range.width()
        self.setSceneRect(self._scene_range)
        self.setTransform(QTransform.fromScale(zoom, zoom))
        self.centerOn(self._scene_range.center())
        self.view_changed.emit()
