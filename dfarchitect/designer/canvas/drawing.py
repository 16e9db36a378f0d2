"""The items of the scene, kept equal to a job."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, TypeVar

from PySide6.QtCore import QRectF
from PySide6.QtWidgets import QGraphicsScene

from dfarchitect.designer.canvas.annotation_items import AnnotationItem, FrameItem, NoteItem
from dfarchitect.designer.canvas.items import Card, Make, Piece
from dfarchitect.designer.canvas.wires import WireItem
from dfarchitect.designer.statuses import Statuses
from dfarchitect.job.edits import Part
from dfarchitect.job.model import Job, JobNode, Wire
from dfarchitect.node.ports import InputPort, OutputPort

PortsOf = Callable[[str], tuple[Sequence[InputPort], Sequence[OutputPort]]]
Item = TypeVar("Item", bound=AnnotationItem[Any])


class Drawing:
    def __init__(self, scene: QGraphicsScene) -> None:
        self._scene = scene
        self.cards: dict[str, Card] = {}
        self.wires: dict[Wire, WireItem] = {}
        self.notes: list[NoteItem] = []
        self.frames: list[FrameItem] = []

    @property
    def heights(self) -> dict[str, float]:
        return {name: card.height for name, card in self.cards.items()}

    def pieces(self, part: Part | None = None) -> list[Piece]:
        """Those of a part, or all."""
        if part is None:
            return [*self.cards.values(), *self.notes, *self.frames]
        cards = (card for name, card in self.cards.items() if name in part.nodes)
        return [
            *cards,
            *(self.notes[at] for at in sorted(part.notes)),
            *(self.frames[at] for at in sorted(part.frames)),
        ]

    def selection(self) -> Part:
        return part_of(piece for piece in self.pieces() if piece.isSelected())

    def area(self, part: Part | None = None) -> QRectF:
        whole = QRectF()
        for piece in self.pieces(part):
            whole |= piece.sceneBoundingRect()
        return whole

    def show(self, job: Job, ports_of: PortsOf) -> None:
        """Only what differs is touched."""
        wires = dict.fromkeys(job.wires())
        wired_outputs: dict[str, list[str]] = {}
        for wire in wires:
            wired_outputs.setdefault(wire.source.node, []).append(wire.source.port)
        makes = {node.id: _make(node, *ports_of(node.id), wired_outputs.get(node.id, ())) for node in job.nodes}
        gone = {name for name, card in self.cards.items() if card.make != makes.get(name)}
        for wire in [w for w in self.wires if w not in wires or w.node in gone or w.source.node in gone]:
            self.wires.pop(wire).delete()
        selected = {name for name in gone if self.cards[name].isSelected()}
        for name in gone:
            self.cards.pop(name).delete()
        moved = self._place_cards(makes, job, selected)
        for wire in wires:
            if item := self.wires.get(wire):
                item.show()  # The pointer hides one that it picks up.
                if wire.node in moved or wire.source.node in moved:
                    item.follow()
            elif feeder := self.cards.get(wire.source.node):
                self.wires[wire] = WireItem(feeder.outs[wire.source.port], self.cards[wire.node].ins[wire.port])
                self._scene.addItem(self.wires[wire])
        self.notes = self._annotations(self.notes, job.notes, NoteItem)
        self.frames = self._annotations(self.frames, job.frames, FrameItem)

    def show_statuses(self, job: Job, statuses: Statuses) -> None:
        for node in job.nodes:
            if card := self.cards.get(node.id):  # The statuses hear of an edit before we do.
                was_off = card.is_off
                card.set_status(statuses.of(node.id), node.disabled)
                if card.is_off != was_off:
                    self._scene.update()  # Its wires change too.
        for wire, item in self.wires.items():
            item.set_count(statuses.rows_at(wire.source))

    def _place_cards(self, makes: Mapping[str, Make], job: Job, selected: set[str]) -> set[str]:
        """Gives the names of those that moved."""
        moved, cards = set(), {}
        for name, make in makes.items():
            if (card := self.cards.get(name)) is None:
                card = Card(name, make)
                card.setSelected(name in selected)
                self._scene.addItem(card)
            if (card.x(), card.y()) != job.layout[name]:
                card.setPos(*job.layout[name])
                moved.add(name)
            cards[name] = card
        self.cards = cards
        return moved

    def _annotations(self, items: list[Item], wanted: Sequence[Any], make: Callable[[Any], Item]) -> list[Item]:
        """With as many as before, each is itself, perhaps changed. Otherwise those that stay are unchanged."""
        if len(items) != len(wanted):
            spare: dict[object, list[Item]] = {}
            for item in items:
                spare.setdefault(item.annotation, []).append(item)
            items = [spare[annotation].pop(0) if spare.get(annotation) else make(annotation) for annotation in wanted]
            for item in (item for left in spare.values() for item in left):
                item.delete()
        for index, (item, annotation) in enumerate(zip(items, wanted, strict=True)):
            item.index = index
            if item.annotation != annotation or (item.x(), item.y()) != (annotation.x, annotation.y):
                item.adopt(annotation)
            if item.scene() is None:
                self._scene.addItem(item)
        return items


def part_of(pieces: Iterable[Piece]) -> Part:
    pieces = list(pieces)
    return Part(
        frozenset(piece.id for piece in pieces if isinstance(piece, Card)),
        frozenset(piece.index for piece in pieces if isinstance(piece, NoteItem)),
        frozenset(piece.index for piece in pieces if isinstance(piece, FrameItem)),
    )


def _make(node: JobNode, inputs: Sequence[InputPort], outputs: Sequence[OutputPort], wired: Sequence[str]) -> Make:
    """A node's own ports, and any others that its wires name, so that no wire is hidden."""
    own, names = {port.name: port.many for port in inputs}, [port.name for port in outputs]
    others = {port: not isinstance(sources, str) for port, sources in node.inputs.items() if port not in own}
    return Make(node.type, own | others, list(dict.fromkeys([*names, *wired])), set(wired).difference(names))
