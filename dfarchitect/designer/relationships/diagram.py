"""Tables as boxes with their keys, and joins as lines in crow's-foot notation. Each link is a mark."""

import math
from collections.abc import Sequence

from PySide6.QtCore import QLineF, QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QPainter, QPainterPath, QPainterPathStroker, QPen

from dfarchitect.designer import theme
from dfarchitect.designer.charts.chart import Chart, Mark
from dfarchitect.designer.painting import CENTRE, RIGHT, write
from dfarchitect.designer.relationships.links import End, Link, arranged
from dfarchitect.designer.wording import cardinality
from dfarchitect.phrases import counted

_BOX_WIDTH, _GAP = 150, 170
_HEAD, _KEY_ROW, _BELOW = 42, 44, 22
_MARGIN, _FOOT = 14, 26
_FILTER_WIDTH = 46


class Diagram(Chart):
    opens_on_click = True

    def __init__(self) -> None:
        super().__init__("Analysed joins")
        self.links: Sequence[Link] = ()
        self.boxes: dict[str, QRectF] = {}
        self._slots: dict[str, list[tuple[int, int]]] = {}
        """For each table, its rows: the link, and which of its ends. A row to each keeps the lines apart."""
        self._extent = QRectF()

    def show_links(self, links: Sequence[Link]) -> None:
        self.links, self.boxes, self._slots = links, {}, {}
        groups = arranged(links)
        order = [table for group in groups for column in group for table in column]
        for table in order:
            ends = [(n, side) for n, link in enumerate(links) for side in (0, 1) if link.ends[side].table == table]
            self._slots[table] = sorted(ends, key=lambda at: order.index(links[at[0]].ends[1 - at[1]].table))
        top = 0.0
        for group in groups:
            for place, column in enumerate(group):
                self._place_column(column, place * (_BOX_WIDTH + _GAP))
            boxes = [self.boxes[table] for column in group for table in column]
            drop = top - min(box.top() for box in boxes)
            for box in boxes:
                box.translate(0, drop)
            top = max(box.bottom() for box in boxes) + _BELOW
        self._extent = QRectF()
        for area in (*self.boxes.values(), *map(self._name_place, range(len(links)))):
            self._extent |= area.adjusted(-_MARGIN, -_MARGIN, _MARGIN, _MARGIN)
        current = self.current
        self.show_marks([Mark(link.node, tip=_described(link), target=link.node) for link in links])
        self.current = min(current, max(0, len(links) - 1))

    def minimumSizeHint(self) -> QSize:
        return self._extent.size().toSize()

    def place_of(self, index: int) -> QRectF:
        return self._caption(index).translated(self._shift())

    def mark_at(self, point: QPointF) -> int | None:
        if (captioned := super().mark_at(point)) is not None:
            return captioned
        stroker = QPainterPathStroker()
        stroker.setWidth(14)
        lines = (stroker.createStroke(self._line(index)) for index in range(len(self.links)))
        return next((index for index, line in enumerate(lines) if line.contains(point - self._shift())), None)

    def draw(self, painter: QPainter, exposed: QRectF) -> None:
        painter.translate(self._shift())
        for index in range(len(self.links)):
            self._draw_line(painter, index)
        for table in self.boxes:
            self._draw_box(painter, table)
        for index in range(len(self.links)):
            self._draw_caption(painter, index)

    def _place_column(self, tables: Sequence[str], x: float) -> None:
        """Each level with its first link to the column before, where there is room."""
        free = -math.inf
        for table in tables:
            index, side = self._slots[table][0]
            linked = self.links[index].ends[1 - side].table in self.boxes
            y = max(free, self._row(index, 1 - side).top() - _HEAD if linked else 0)
            self.boxes[table] = QRectF(x, y, _BOX_WIDTH, self._height(table))
            free = y + self._height(table) + _BELOW

    def _shift(self) -> QPointF:
        return QPointF((QRectF(self.rect()).center() - self._extent.center()).toPoint()) + QPointF(0.5, 0.5)

    def _height(self, table: str) -> int:
        return _HEAD + _KEY_ROW * len(self._slots[table])

    def _row(self, index: int, side: int) -> QRectF:
        table = self.links[index].ends[side].table
        box, slot = self.boxes[table], self._slots[table].index((index, side))
        return QRectF(box.left(), box.top() + _HEAD + _KEY_ROW * slot, box.width(), _KEY_ROW)

    def _anchor(self, index: int, side: int) -> tuple[QPointF, int]:
        """Where a link meets a box, and the direction in which it leaves."""
        own, other = self._row(index, side), self._row(index, 1 - side)
        way = -1 if other.left() < own.left() else 1
        return QPointF(own.left() if way < 0 else own.right(), own.center().y()), way

    def _line(self, index: int) -> QPainterPath:
        (start, out), (end, back) = self._anchor(index, 0), self._anchor(index, 1)
        reach = _GAP / 2 + (10 if out == back else 0)
        line = QPainterPath(start)
        line.lineTo(start + QPointF(out * _FOOT, 0))
        line.cubicTo(start + QPointF(out * reach, 0), end + QPointF(back * reach, 0), end + QPointF(back * _FOOT, 0))
        line.lineTo(end)
        return line

    def _caption(self, index: int) -> QRectF:
        box = QRectF(0, 0, _GAP - 2 * _FOOT - 14, 22)
        box.moveCenter(self._line(index).pointAtPercent(0.5) + QPointF(8 if self._loops(index) else 0, 0))
        return box

    def _name_place(self, index: int) -> QRectF:
        box = self._caption(index)
        return QRectF(box.center().x() - _GAP / 2 + 3, box.top() - 18, _GAP - 6, 17)

    def _loops(self, index: int) -> bool:
        return self._anchor(index, 0)[1] == self._anchor(index, 1)[1]

    def _draw_line(self, painter: QPainter, index: int) -> None:
        link, lit = self.links[index], self.is_lit(index)
        pen = QPen((theme.ACCENT if lit else theme.MUTED).now, 2 if lit else 1.4)
        joins = link.cardinality not in (None, "none")
        pen.setStyle(Qt.PenStyle.SolidLine if joins else Qt.PenStyle.DashLine)
        painter.strokePath(self._line(index), pen)
        if not joins:
            return
        painter.setPen(pen)
        painter.setBrush(theme.PAPER.now)
        for side, end in enumerate(link.ends):
            at, way = self._anchor(index, side)
            near, far = at + QPointF(way * 11, 0), at + QPointF(way * 18, 0)
            for rise in (QPointF(0, -7), QPointF(0, 7)):
                painter.drawLine(QLineF(near, (at if end.many else near) + rise))
            if link.ends[1 - side].unmatched:  # Some rows of the other table have none here.
                painter.drawEllipse(far, 4, 4)
            else:
                painter.drawLine(QLineF(far - QPointF(0, 7), far + QPointF(0, 7)))

    def _draw_caption(self, painter: QPainter, index: int) -> None:
        link, box = self.links[index], self._caption(index)
        painter.setPen((theme.ACCENT if self.is_lit(index) else theme.LINE).now)
        painter.setBrush((theme.CHOSEN if self.is_lit(index) else theme.PAPER).now)
        painter.drawRoundedRect(box, 11, 11)
        kind = link.cardinality
        if kind and self._anchor(index, 0)[1] < 0:  # It is read from left to right on the screen.
            kind = "-to-".join(reversed(kind.split("-to-")))
        write(painter, box, cardinality(kind), theme.LINK, CENTRE, scale=0.92)
        name = self._name_place(index)
        margin = max(0, name.width() - self.fontMetrics().horizontalAdvance(link.node) * 0.85) / 2
        painter.fillRect(name.adjusted(margin, 2, -margin, -1), theme.PAPER.now)  # A line may pass behind it.
        write(painter, name, link.node, theme.MUTED, CENTRE, scale=0.85)

    def _draw_box(self, painter: QPainter, table: str) -> None:
        box = self.boxes[table]
        ends = [self.links[index].ends[side] for index, side in self._slots[table]]
        painter.setPen(theme.EDGE.now)
        painter.setBrush(theme.PANEL.now)
        painter.drawRoundedRect(box, 6, 6)
        head = QRectF(box.left() + 9, box.top() + 3, box.width() - 18, 20)
        write(painter, head, table, bold=True)
        if sizes := [end.rows for end in ends if end.rows is not None]:
            write(painter, head.translated(0, 17), counted(max(sizes), "row"), theme.MUTED, scale=0.88)
        for (index, side), end in zip(self._slots[table], ends, strict=True):
            row = self._row(index, side)
            painter.setPen(theme.LINE.now)
            painter.drawLine(row.topLeft(), row.topRight())
            line = QRectF(row.left() + 9, row.top() + 4, row.width() - 18, 19)
            key_place = line.adjusted(0, 0, -_FILTER_WIDTH if end.condition else 0, 0)
            write(painter, key_place, end.key)
            if end.rows is not None:
                text = f"{end.unmatched:,} unmatched" if end.unmatched else "all matched"
                write(painter, line.translated(0, 17), text, theme.WARNING if end.unmatched else theme.GOOD, scale=0.88)
            if end.condition:
                beside = line.adjusted(key_place.width(), 0, 0, 0)
                write(painter, beside, "filtered", theme.MUTED, RIGHT, italic=True, scale=0.8)


def _described(link: Link) -> str:
    def side(end: End) -> str:
        where = f", where {end.condition}" if end.condition else ""
        unmatched = f": {counted(end.unmatched, 'row')} with no match" if end.rows is not None else ""
        return f"{end.table} by {end.key}{where}{unmatched}"

    return "\n".join([f"{link.node}: {cardinality(link.cardinality)}", *map(side, link.ends), "Click to open it."])
