"""Adds nodes: from the palette, from a search, from dropped files, and into a wire."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QPointF, QRectF, QTimer
from PySide6.QtGui import QCursor

from dfarchitect.designer import node_search
from dfarchitect.designer.canvas.growing import inserted, reader_of, way_through, with_node
from dfarchitect.designer.canvas.items import Port
from dfarchitect.designer.canvas.wires import WireItem
from dfarchitect.designer.drops import jobs_and_data
from dfarchitect.designer.layout import CARD_HEIGHT, CARD_WIDTH, COLUMN_STEP, place_for
from dfarchitect.errors import JobError
from dfarchitect.job import edits
from dfarchitect.job.edits import Position
from dfarchitect.job.model import Job, JobNode, Source, Wire
from dfarchitect.node.embedding import TRIAL
from dfarchitect.node.registry import node_types

if TYPE_CHECKING:
    from dfarchitect.designer.canvas.canvas import Canvas

_REACH = QPointF(30, 22)
"""How near a wire must come to the middle of a node that is dropped on it."""
_TOP_PORT = 21


class Adding:
    def __init__(self, canvas: "Canvas") -> None:
        self._canvas = canvas
        self.lit: WireItem | None = None

    def add(self, type_name: str, position: Position | None = None) -> None:
        """With no position, it goes into the selected wire, or follows the selected node and is wired to it."""
        canvas = self._canvas
        if position:
            self._add(type_name, position)
        elif (wire := self._selected_wire()) and self.fits_a_wire(type_name):
            self._add_in_wire(type_name, canvas.job.layout[wire.source.node], wire)
        elif (source := self._selected_output()) and node_types()[type_name].inputs:
            self._add_after(source, self._right_of(source.node), type_name)
        else:
            seen = canvas.viewer.visible_area()
            self._add(type_name, self._free(type_name, (seen.left() + 40, seen.top() + 40)))

    def drop_node(self, type_name: str, point: QPointF) -> None:
        if self.lit:
            self._add_in_wire(type_name, _centred_on(point), self.lit.wire)
        else:
            self._add(type_name, _centred_on(point))

    def drop_files(self, paths: list[Path], point: QPointF) -> None:
        """A job opens in a tab. The other files' nodes go one below another, in one edit."""
        canvas, faults = self._canvas, []
        jobs, data = jobs_and_data(paths)

        def change(job: Job) -> Job:
            for path in data:
                try:
                    node = reader_of(job, path, canvas.document.folder)
                except JobError as error:
                    faults.append(str(error))
                else:
                    job = with_node(job, node, place_for(job, node.type, _centred_on(point), canvas.drawing.heights))
            return job

        canvas.grow("Add File" if len(paths) == 1 else "Add Files", change)
        if faults:
            canvas.refused.emit(faults[0] + (f" {len(faults) - 1} more could not be added." if faults[1:] else ""))
        for path in jobs:  # Later, since a fault shows a message, and the file manager is waiting for the drop's end.
            QTimer.singleShot(0, canvas, partial(canvas.job_wanted.emit, path))

    def fits_a_wire(self, type_name: str) -> bool:
        return way_through(node_types()[type_name].inputs, node_types()[type_name].outputs) is not None

    def is_loose(self, node_id: str) -> bool:
        """A node that is already in a chain is only moved, whatever wire it passes over."""
        card, ports = self._canvas.cards[node_id], way_through(*self._canvas.checker.ports(node_id))
        return ports is not None and not (card.ins[ports[0]].connected_pipes or card.outs[ports[1]].connected_pipes)

    def wire_near(self, point: QPointF, apart_from: str | None = None) -> WireItem | None:
        near = self._canvas.viewer.scene().items(QRectF(point - _REACH, point + _REACH))
        wires = (i for i in near if isinstance(i, WireItem) and apart_from not in (i.wire.node, i.wire.source.node))
        return min(wires, key=lambda item: item.distance(point), default=None)

    def light(self, item: WireItem | None) -> None:
        if item is not self.lit:
            if self.lit:
                self.lit.light(False)
            if item:
                item.light(True)
            self.lit = item

    def insert(self, node_id: str, wire: Wire, moved: Callable[[Job], Job]) -> None:
        canvas = self._canvas
        if ports := way_through(*canvas.checker.ports(node_id)):
            canvas.edit("Insert Node", lambda job: inserted(moved(job), wire, node_id, ports, canvas.drawing.heights))

    def search_for_next(self) -> None:
        """In the selected wire, after the selected node, or else at the pointer."""
        canvas, viewer = self._canvas, self._canvas.viewer
        if wire := self._selected_wire():
            among = list(filter(self.fits_a_wire, node_types()))
            self._offer(
                canvas.drawing.wires[wire].path().pointAtPercent(0.5), among, self._likely(wire.source), self.add
            )
        elif source := self._selected_output():
            place = QPointF(*self._free("", self._right_of(source.node)))
            viewer.reveal(QRectF(place.x(), place.y(), CARD_WIDTH, CARD_HEIGHT))
            self.search(place + QPointF(0, _TOP_PORT), canvas.cards[source.node].outs[source.port])
        else:
            self.search(canvas.point_of_interest(QCursor.pos()))

    def search_later(self, point: QPointF, port: Port | None = None) -> None:
        """When the click is over, which would otherwise close the popup."""
        QTimer.singleShot(0, self._canvas, lambda: self.search(point, port if port and port.scene() else None))

    def search(self, point: QPointF, port: Port | None = None) -> None:
        """For a node at `point`, which is wired to `port`."""
        types, x, y = node_types(), point.x(), point.y() - _TOP_PORT
        if port is None:
            likely = node_search.likely_first()
            self._offer(point, list(types), likely, lambda name: self._add(name, self._free(name, _centred_on(point))))
            return
        if port.is_output:
            source = Source(port.card.id, port.name)
            among = [name for name, node_class in types.items() if node_class.inputs]
            among.sort(key=lambda name: types[name].inputs[0].name == TRIAL)
            self._offer(point, among, self._likely(source), partial(self._add_after, source, (x, y)))
        else:
            among = [name for name, node_class in types.items() if node_class.outputs]
            among.sort(key=lambda name: types[name].outputs[0].name == TRIAL)
            add = partial(self._add_before, port.card.id, port.name, (x - CARD_WIDTH, y))
            self._offer(point, among, node_search.likely_before(port.card.make.type), add)
        self._canvas.viewer.show_live_wire(port, point)

    def _offer(self, point: QPointF, among: list[str], likely: list[str], add: Callable[[str], None]) -> None:
        from dfarchitect.designer.canvas.search_popup import SearchPopup

        viewer = self._canvas.viewer
        popup = SearchPopup(viewer, among, likely)
        popup.chosen.connect(add)
        popup.closed.connect(viewer.drop_live_wire)
        self._canvas.document.changed.connect(popup.close)
        popup.open_at(viewer.on_screen(point))

    def _likely(self, source: Source) -> list[str]:
        kinds = {port.name: port.kind for port in self._canvas.checker.ports(source.node)[1]}
        return node_search.likely_after(self._canvas.job.node(source.node).type, kinds.get(source.port, "rows"))

    def _selected_wire(self) -> Wire | None:
        wires = self._canvas.selected_wires()
        return wires[0] if len(wires) == 1 and not self._canvas.selection() else None

    def _selected_output(self) -> Source | None:
        selected = self._canvas.selected_nodes()
        outputs = self._canvas.checker.ports(selected[0])[1] if len(selected) == 1 else ()
        return Source(selected[0], outputs[0].name) if outputs else None

    def _right_of(self, node_id: str) -> Position:
        x, y = self._canvas.job.layout[node_id]
        return x + COLUMN_STEP, y

    def _free(self, type_name: str, wanted: Position) -> Position:
        return place_for(self._canvas.job, type_name, wanted, self._canvas.drawing.heights)

    def _add_after(self, source: Source, place: Position, type_name: str) -> None:
        port = node_types()[type_name].inputs[0].name
        self._add(type_name, self._free(type_name, place), lambda job, new: edits.connect(job, Wire(source, new, port)))

    def _add_before(self, node_id: str, port: str, place: Position, type_name: str) -> None:
        def wire_up(job: Job, new: str) -> Job:
            source = Source(new, node_types()[type_name].outputs[0].name)
            return edits.connect(job, Wire(source, node_id, port), keep_others=True)

        self._add(type_name, self._free(type_name, place), wire_up)

    def _add_in_wire(self, type_name: str, place: Position, wire: Wire) -> None:
        node_class, heights = node_types()[type_name], self._canvas.drawing.heights
        if ports := way_through(node_class.inputs, node_class.outputs):
            self._add(type_name, place, lambda job, new: inserted(job, wire, new, ports, heights))

    def _add(self, type_name: str, place: Position, wire_up: Callable[[Job, str], Job] = lambda job, _: job) -> None:
        node = JobNode(id=edits.free_id(type_name, self._canvas.job.ids), type=type_name)
        self._canvas.grow("Add Node", lambda job: wire_up(with_node(job, node, place), node.id))


def _centred_on(point: QPointF) -> Position:
    return point.x() - CARD_WIDTH / 2, point.y() - 30
