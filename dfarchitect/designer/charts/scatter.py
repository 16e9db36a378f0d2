"""Places as dots, to zoom into, drag around and click."""

from collections.abc import Sequence
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QEvent, QLineF, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QHelpEvent,
    QImage,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QApplication, QToolTip, QWidget

from dfarchitect.designer import theme
from dfarchitect.designer.charts.axes import ticks
from dfarchitect.designer.charts.dots import stamped
from dfarchitect.designer.charts.globe import (
    METRES_PER_DEGREE,
    Degrees,
    View,
    unwrapped,
    written_latitude,
    written_longitude,
)
from dfarchitect.designer.painting import CENTRE, RIGHT, write
from dfarchitect.designer.plain_text import tooltip
from dfarchitect.phrases import counted

Indexes = NDArray[np.intp]
_REACH = 7
_STEP = 60
_ZOOM = 1.5
_SMALL = 0.88
_HINT = "Scroll to zoom, drag to move, and click a dot to see its rows."
_MOVES: dict[int, tuple[int, int]] = {
    Qt.Key.Key_Left: (-_STEP, 0),
    Qt.Key.Key_Right: (_STEP, 0),
    Qt.Key.Key_Up: (0, -_STEP),
    Qt.Key.Key_Down: (0, _STEP),
}
_ZOOMS: dict[int, float] = {Qt.Key.Key_Plus: _ZOOM, Qt.Key.Key_Equal: _ZOOM, Qt.Key.Key_Minus: 1 / _ZOOM}


class Scatter(QWidget):
    picked: ClassVar["Signal[Any]"] = Signal(object)
    """The indexes of the points that were clicked, which may be none."""

    def __init__(
        self, latitudes: Degrees, longitudes: Degrees, groups: Indexes, colours: Sequence[theme.Colour]
    ) -> None:
        """Each point's group is an index of `colours`."""
        super().__init__()
        self._latitudes, self._longitudes = latitudes, unwrapped(longitudes)
        self._members = [np.flatnonzero(groups == group) for group in range(len(colours))]
        self._places = [(self._latitudes[members], self._longitudes[members]) for members in self._members]
        self._colours = [colour.now for colour in colours]
        self.hidden_groups: frozenset[int] = frozenset()
        self.chosen_view: View | None = None
        """None until the user moves it, so that all points stay in view when the size changes."""
        self._corners = self._corners_of_shown()
        self.pick_name = ""
        """Where the points last picked are, in words."""
        self._ringed: int | None = None
        self._pressed: QPointF | None = None
        self._dragged = False
        self._drawn: tuple[object, QImage] | None = None
        self.setAccessibleName("Points")
        self.setAccessibleDescription("Arrows move, + and - zoom, Home shows all, Enter lists the rows in view.")
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setCursor(Qt.CursorShape.CrossCursor)
        self.setMinimumSize(160, 60)

    @property
    def view(self) -> View:
        return self.chosen_view or View.of_all(self._corners[0], self._corners[1], self.width(), self.height() - 24)

    def look_at(self, view: View | None) -> None:
        self.chosen_view = view
        self.update()

    def zoom(self, factor: float) -> None:
        self.look_at(self.view.zoomed(factor))

    def show_group(self, group: int, shown: bool) -> None:
        self.hidden_groups = self.hidden_groups - {group} if shown else self.hidden_groups | {group}
        self._corners = self._corners_of_shown()
        self.update()

    def place_of(self, index: int) -> QPointF:
        return QPointF(*map(float, self._pixels(self._latitudes[index], self._longitudes[index])))

    def points_at(self, place: QPointF) -> Indexes:
        """The nearest point within reach, and those that its dot hides."""
        near = self._points_in(QRectF(place.x() - _REACH, place.y() - _REACH, 2 * _REACH, 2 * _REACH))
        if not len(near):
            return near
        x, y = self._pixels(self._latitudes[near], self._longitudes[near])
        nearest = np.hypot(x - place.x(), y - place.y()).argmin()
        hidden: Indexes = near[np.hypot(x - x[nearest], y - y[nearest]) <= 2]
        return hidden

    def pick(self, points: Indexes, *, ringed: bool = False) -> None:
        self._ringed = int(points[0]) if ringed and len(points) else None
        self.pick_name = "in view" if self._ringed is None else self._where(points)
        self.update()
        self.picked.emit(points)

    def unpick(self) -> None:
        self.pick(np.empty(0, np.intp))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), theme.PAPER.now)
            parallels, meridians = self._grid()
            painter.setPen(theme.GRID.now)
            painter.drawLines([QLineF(0, y, self.width(), y) for y in parallels])
            painter.drawLines([QLineF(x, 0, x, self.height()) for x in meridians])
            painter.drawImage(0, 0, self._dots())
            for y, text in parallels.items():
                if 16 < y < self.height() - 18:
                    write(painter, QRectF(5, y - 16, 100, 16), text, theme.MUTED, scale=_SMALL)
            for x, text in meridians.items():
                if 35 < x < self.width() - 35:
                    write(painter, QRectF(x - 50, self.height() - 17, 100, 16), text, theme.MUTED, CENTRE, scale=_SMALL)
            self._draw_ruler(painter)
            if self.chosen_view is None and self._ringed is None:
                write(painter, QRectF(80, 5, self.width() - 280, 16), _HINT, theme.MUTED, scale=_SMALL)
            if self._ringed is not None:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setPen(QPen(theme.INK.now, 1.6))
                painter.drawEllipse(self.place_of(self._ringed), 8, 8)

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            QToolTip.showText(event.globalPos(), tooltip(self.tip_at(QPointF(event.pos()))), self)
            return True
        return super().event(event)

    def tip_at(self, place: QPointF) -> str:
        points = self.points_at(place)
        return f"{counted(len(points), 'row')} {self._where(points)}" if len(points) else ""

    def resizeEvent(self, event: QResizeEvent) -> None:
        """The rows of a clicked dot take room from the chart, and must not push the dot out of it."""
        if self.chosen_view and self._ringed is not None and event.oldSize().width() > self.width():
            x = self.place_of(self._ringed).x()
            self.chosen_view = self.chosen_view.moved(x - min(max(x, _STEP), self.width() - _STEP), 0)

    def wheelEvent(self, event: QWheelEvent) -> None:
        offset = event.position() - QRectF(self.rect()).center()
        self.look_at(self.view.zoomed(_ZOOM ** (event.angleDelta().y() / 120), offset.x(), offset.y()))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._pressed, self._dragged = event.position(), False

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._pressed is None:
            return
        way = self._pressed - event.position()
        if self._dragged or way.manhattanLength() >= QApplication.startDragDistance() / 2:
            self._pressed, self._dragged = event.position(), True
            self.setCursor(Qt.CursorShape.ClosedHandCursor)
            self.look_at(self.view.moved(way.x(), way.y()))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._pressed is not None and not self._dragged:
            self.pick(self.points_at(event.position()), ringed=True)
        self._pressed = None
        self.setCursor(Qt.CursorShape.CrossCursor)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = event.key()
        if key in _MOVES:
            self.look_at(self.view.moved(*_MOVES[key]))
        elif key in _ZOOMS:
            self.zoom(_ZOOMS[key])
        elif key == Qt.Key.Key_Home:
            self.look_at(None)
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.pick(self._points_in(QRectF(self.rect())))
        else:
            super().keyPressEvent(event)

    def _where(self, points: Indexes) -> str:
        latitudes, longitudes = self._latitudes[points], self._longitudes[points]
        word = "near" if np.ptp(latitudes) or np.ptp(longitudes) else "at"
        return f"{word} {written_latitude(float(latitudes[0]))}, {written_longitude(float(longitudes[0]))}"

    def _corners_of_shown(self) -> list[Degrees]:
        filled = {group: places for group, places in enumerate(self._places) if len(places[0])}
        shown = [places for group, places in filled.items() if group not in self.hidden_groups] or filled.values()
        return [np.array([end(places[axis]) for places in shown for end in (np.min, np.max)]) for axis in (0, 1)]

    def _pixels(self, latitudes: Any, longitudes: Any) -> tuple[Degrees, Degrees]:
        view = self.view
        return (
            (longitudes - view.longitude) * view.scale_across + self.width() / 2,
            (view.latitude - latitudes) * view.scale + self.height() / 2,
        )

    def _bounds(self, box: QRectF) -> tuple[float, float, float, float]:
        """South, north, west and east."""
        view, box = self.view, box.translated(-self.width() / 2, -self.height() / 2)
        south, north = (view.latitude - y / view.scale for y in (box.bottom(), box.top()))
        west, east = (view.longitude + x / view.scale_across for x in (box.left(), box.right()))
        return south, north, west, east

    def _within(self, box: QRectF) -> dict[int, NDArray[np.bool_]]:
        """For each group on show, which of its members are in the box."""
        south, north, west, east = self._bounds(box)
        return {
            group: (latitudes > south) & (latitudes < north) & (longitudes > west) & (longitudes < east)
            for group, (latitudes, longitudes) in enumerate(self._places)
            if group not in self.hidden_groups
        }

    def _points_in(self, box: QRectF) -> Indexes:
        found = [self._members[group][inside] for group, inside in self._within(box).items()]
        return np.sort(np.concatenate([np.empty(0, np.intp), *found]))

    def _grid(self) -> tuple[dict[int, str], dict[int, str]]:
        """The labels of the parallels by their y, and of the meridians by their x."""
        south, north, west, east = self._bounds(QRectF(self.rect()))
        parallels = [tick for tick in ticks(south, north, max(self.height() // 55, 2)) if abs(tick) <= 90]
        meridians = ticks(west, east, self.width() // 110)
        x, y = self._pixels(np.array(parallels), np.array(meridians))
        return (
            {int(at): written_latitude(tick) for at, tick in zip(y, parallels, strict=True)},
            {int(at): written_longitude(tick) for at, tick in zip(x, meridians, strict=True)},
        )

    def _draw_ruler(self, painter: QPainter) -> None:
        metres_per_pixel = METRES_PER_DEGREE / self.view.scale
        metres = ticks(0, 45 * metres_per_pixel, 1)[1]
        right = self.width() - 12
        left = right - round(metres / metres_per_pixel)
        painter.setPen(theme.MUTED.now)
        painter.drawLines([QLineF(left, 16, right, 16), QLineF(left, 12, left, 16), QLineF(right, 12, right, 16)])
        text = f"{metres / 1000:,.0f} km" if metres >= 1000 else f"{metres:g} m"
        write(painter, QRectF(left - 86, 5, 80, 16), text, theme.MUTED, RIGHT, scale=_SMALL)

    def _dots(self) -> QImage:
        state = (self.view, self.size(), self.hidden_groups, self.devicePixelRatioF(), theme.Colour.is_dark)
        if self._drawn is None or self._drawn[0] != state:
            layers = [
                (self._colours[group], *self._pixels(*(degrees[inside] for degrees in self._places[group])))
                for group, inside in self._within(QRectF(self.rect())).items()
            ]
            self._drawn = state, stamped(layers, self.size(), self.devicePixelRatioF())
        return self._drawn[1]
