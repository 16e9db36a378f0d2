"""Draws whatever the document holds, and is the one way by which gestures edit it."""

from collections.abc import Callable, Collection, Iterable, Sequence
from pathlib import Path

from PySide6.QtCore import QObject, QPoint, QPointF, Signal

from dfarchitect.designer.canvas.adding import Adding
from dfarchitect.designer.canvas.annotating import Annotating
from dfarchitect.designer.canvas.commands import Commands
from dfarchitect.designer.canvas.drawing import Drawing
from dfarchitect.designer.canvas.items import Card, Port
from dfarchitect.designer.canvas.keyboard import Keyboard
from dfarchitect.designer.canvas.pointer import Pointer
from dfarchitect.designer.canvas.viewer import Viewer
from dfarchitect.designer.canvas.wires import WireItem, wire_between
from dfarchitect.designer.checker import Checker
from dfarchitect.designer.document import Document
from dfarchitect.designer.statuses import Statuses
from dfarchitect.errors import JobError
from dfarchitect.job import edits
from dfarchitect.job.edits import Part, Position
from dfarchitect.job.model import Job, Wire

_CLOSEST_FIT = 1.5


class Canvas(QObject):
    selection_changed = Signal()
    refused = Signal(str)
    said = Signal(str)
    job_wanted = Signal(Path)
    """Another job should open."""

    def __init__(self, document: Document, checker: Checker, statuses: Statuses) -> None:
        super().__init__(document)
        self.document, self.checker, self._statuses = document, checker, statuses
        self.job = document.job
        """The one that is drawn. Others hear of an edit before the canvas does, and may ask it meanwhile."""
        self._announced: tuple[Part, list[Wire]] = (Part(), [])
        self.viewer = Viewer()
        self.drawing = Drawing(self.viewer.scene())
        self.adding, self.annotating, self.commands = Adding(self), Annotating(self), Commands(self)
        self.pointer, self.keyboard = Pointer(self), Keyboard(self)
        self.viewer.connection_sliced.connect(self._cut_wires)
        self.viewer.gesture_ended.connect(self.sync)
        document.changed.connect(self.sync)
        document.replaced.connect(self.fit)
        checker.checked.connect(self._on_check)
        statuses.changed.connect(self._show_statuses)

    @property
    def cards(self) -> dict[str, Card]:
        return self.drawing.cards

    def wire_items(self) -> list[WireItem]:
        return list(self.drawing.wires.values())

    def selection(self) -> Part:
        return self.drawing.selection()

    def selected_nodes(self) -> list[str]:
        return [node_id for node_id, card in self.cards.items() if card.isSelected()]

    def selected_wires(self) -> list[Wire]:
        return [wire for wire, item in self.drawing.wires.items() if item.isSelected()]

    def select(self, ids: Collection[str]) -> None:
        self.select_part(Part(frozenset(ids)))

    def select_all(self) -> None:
        self.select_part(edits.whole(self.job))

    def select_part(self, part: Part) -> None:
        self.viewer.scene().clearSelection()
        for piece in self.drawing.pieces(part):
            piece.setSelected(True)
        self._announce_selection()

    def reveal(self, ids: Iterable[str]) -> None:
        if not (area := self.drawing.area(Part(frozenset(ids)))).isEmpty():
            self.viewer.reveal(area)

    def fit(self) -> None:
        self.viewer.fit(self.drawing.area())

    def fit_selection(self) -> None:
        self.viewer.fit(self.drawing.area(self.selection()), _CLOSEST_FIT)

    def point_of_interest(self, on_screen: QPoint) -> QPointF:
        """The place under a point of the screen, or if that is not on the canvas, the middle of the view."""
        surface = self.viewer.viewport()
        point = surface.mapFromGlobal(on_screen)
        return QPointF(self.viewer.mapToScene(point if surface.rect().contains(point) else surface.rect().center()))

    def edit(self, title: str, change: Callable[[Job], Job], merge: object = None) -> bool:
        """Apply a change to the job, or say why not."""
        try:
            self.document.edit(title, change(self.document.job), merge)
        except JobError as error:
            self.refused.emit(str(error))
            return False
        return True

    def grow(self, title: str, change: Callable[[Job], Job], merge: object = None) -> bool:
        """An edit that adds things, which are then selected and shown."""
        before = edits.whole(self.job)
        self.edit(title, change, merge)
        if added := edits.whole(self.job) - before:
            self.select_part(added)
            self.viewer.reveal(self.drawing.area(added))
            self.viewer.setFocus()
        return bool(added)

    def add_node(self, type_name: str, position: Position | None = None) -> None:
        self.adding.add(type_name, position)

    def connect_ports(self, wire: Wire) -> bool:
        keep_others = self.cards[wire.node].ins[wire.port].multi_connection
        if wire in self.drawing.wires:
            return True
        return self.edit("Connect", lambda job: edits.connect(job, wire, keep_others=keep_others))

    def arrange(self) -> None:
        from dfarchitect.designer.canvas.arranging import Shape, arranged

        shapes = {name: Shape(card.height, list(card.ins), list(card.outs)) for name, card in self.cards.items()}
        self.edit("Arrange", lambda job: arranged(job, shapes))
        self.fit()

    def sync(self) -> None:
        """It ends any drag, whose items may be about to go."""
        self.job = self.document.job
        self.pointer.let_go()
        self.adding.light(None)
        self.drawing.show(self.job, self.checker.ports)
        if self.viewer.empty != (not self.drawing.pieces()):
            self.viewer.empty = not self.viewer.empty
            self.viewer.viewport().update()
        self._show_statuses()
        self._announce_selection()

    def _cut_wires(self, ends: Sequence[Sequence[Port]]) -> None:
        self.edit("Disconnect", lambda job: edits.disconnect(job, *(wire_between(*pair) for pair in ends)))

    def _on_check(self) -> None:
        if not self.pointer.is_down:  # The gesture's end will sync.
            self.sync()

    def _show_statuses(self) -> None:
        self.drawing.show_statuses(self.job, self._statuses)

    def _announce_selection(self) -> None:
        if (selection := (self.selection(), self.selected_wires())) != self._announced:
            self._announced = selection
            names = self.selected_nodes()
            card = self.cards[names[0]] if len(names) == 1 else None
            self.viewer.setAccessibleDescription(f"{card.id}, {card.title}, {card.status.text}" if card else "")
            self.selection_changed.emit()
