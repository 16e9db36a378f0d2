"""Arranges a whole job. A frame keeps what it holds, and a note stays with the node that it is next to."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from dfarchitect.designer.canvas.framing import PADDING, TITLE_HEIGHT, frame_around, held_by
from dfarchitect.designer.canvas.layering import Link, layered
from dfarchitect.designer.layout import CARD_WIDTH, ROW_GAP, Area, card_areas, room
from dfarchitect.job import edits
from dfarchitect.job.edits import Position
from dfarchitect.job.model import Job, Wire

_NEXT_TO = 60
"""A note further than this from every node is about its whole frame or job, and goes on top."""


class Shape(NamedTuple):
    """A card as it is drawn."""

    height: float
    inputs: Sequence[str]
    outputs: Sequence[str]


_Key = tuple[str, str | int]
"""A kind of thing, as `Part` names it, and which one."""


@dataclass
class _Block:
    """Things whose places among themselves are settled."""

    width: float = 0
    height: float = 0
    bottom: float = 0
    """Of the lowest thing in it. `height` also has the gap below that."""
    places: dict[_Key, Position] = field(default_factory=dict)

    def put(self, other: "_Block", x: float, y: float) -> None:
        self.places |= {key: (x + right, y + down) for key, (right, down) in other.places.items()}
        self.width, self.height = max(self.width, x + other.width), max(self.height, y + other.height)
        self.bottom = max(self.bottom, y + other.bottom)


def arranged(job: Job, shapes: dict[str, Shape]) -> Job:
    return _Arrangement(job, shapes).result()


class _Arrangement:
    def __init__(self, job: Job, shapes: dict[str, Shape]) -> None:
        self._job, self._shapes = job, shapes
        self._cards = card_areas(job, {name: shape.height for name, shape in shapes.items()})
        self._wires = [wire for wire in job.wires() if wire.source.node in shapes]
        self._frames = list(job.frames)
        owners: dict[_Key, int] = {}
        for index in sorted(
            range(len(job.frames)), key=lambda at: (-job.frames[at].width * job.frames[at].height, -at)
        ):
            held = held_by(job, index)._asdict()
            owners |= {(kind, which): index for kind, members in held.items() for which in members}  # The least wins.
        self._members: dict[int | None, list[_Key]] = {}
        everything: dict[str, Iterable[str | int]] = {"nodes": job.ids}
        everything |= {"notes": range(len(job.notes)), "frames": range(len(job.frames))}
        for key in ((kind, which) for kind, members in everything.items() for which in members):
            self._members.setdefault(owners.get(key), []).append(key)

    def result(self) -> Job:
        job, places = self._job, self._contents(None).places
        job = edits.move_nodes(job, {name: _whole(places["nodes", name]) for name in job.ids})
        notes = tuple(note.placed(*places["notes", index]) for index, note in enumerate(job.notes))
        frames = tuple(frame.placed(*places["frames", index]) for index, frame in enumerate(self._frames))
        return job.model_copy(update={"notes": notes, "frames": frames})

    def _contents(self, frame: int | None) -> _Block:
        members = self._members.get(frame, [])
        names = [str(which) for kind, which in members if kind == "nodes"]
        beside: dict[str | None, list[int]] = {}
        for index in (int(which) for kind, which in members if kind == "notes"):
            beside.setdefault(self._nearest(index, names), []).append(index)
        blocks = [self._node(name, beside.get(name, [])) for name in names]
        blocks += [self._frame(int(which)) for kind, which in members if kind == "frames"]
        whole = _Block()
        for index in beside.get(None, []):
            whole.put(self._note(index), whole.width and whole.width + ROW_GAP, 0)
        top = whole.height and whole.height + _NEXT_TO  # Far enough to count as loose the next time, too.
        places = layered([(block.width, block.height) for block in blocks], list(self._links(blocks)))
        for block, (x, y) in zip(blocks, places, strict=True):
            whole.put(block, x, top + y)
        return whole

    def _nearest(self, note: int, names: Iterable[str]) -> str | None:
        area = Area.of(self._job.notes[note])
        distance, name = min(((area.distance(self._cards[name]), name) for name in names), default=(_NEXT_TO, ""))
        return name if distance < _NEXT_TO else None

    def _note(self, index: int) -> _Block:
        note = self._job.notes[index]
        return _Block(note.width, note.height + ROW_GAP, note.height, {("notes", index): (0, 0)})

    def _node(self, name: str, notes: Sequence[int]) -> _Block:
        """Its notes stay above it or below it, and nearer to it than to any other node."""
        card, block = self._cards[name], _Block()
        above = [index for index in notes if Area.of(self._job.notes[index]).centre[1] < card.y]
        for index in above:
            block.put(self._note(index), 0, block.height and block.height - ROW_GAP / 2)
        top = block.height and block.height - ROW_GAP / 2
        block.put(_Block(CARD_WIDTH, card.height + ROW_GAP, card.height, {("nodes", name): (0, 0)}), 0, top)
        for index in (index for index in notes if index not in above):
            block.put(self._note(index), 0, block.height - ROW_GAP / 2)
        block.height = max(block.height, top + room(card.height))
        return block

    def _frame(self, index: int) -> _Block:
        contents, frame = self._contents(index), self._frames[index]
        if contents.places:
            fitted = frame_around(Area(0, 0, contents.width, contents.bottom))
            frame = self._frames[index] = frame.resized(fitted.width, fitted.height)
        block = _Block(frame.width, frame.height + ROW_GAP, frame.height, {("frames", index): (0, 0)})
        block.put(contents, PADDING, PADDING + TITLE_HEIGHT)
        return block

    def _links(self, blocks: Sequence[_Block]) -> Iterable[Link]:
        homes = {
            which: (number, y)
            for number, block in enumerate(blocks)
            for (kind, which), (_, y) in block.places.items()
            if kind == "nodes"
        }
        turns: dict[str, int] = {}
        for wire in self._wires:
            turn = turns[wire.node] = turns.get(wire.node, -1) + 1
            if wire.source.node in homes and wire.node in homes:
                (tail, tail_drop), (head, head_drop) = homes[wire.source.node], homes[wire.node]
                if tail != head:
                    yield Link(tail, head, tail_drop, head_drop, *self._ports(wire, turn))

    def _ports(self, wire: Wire, turn: int) -> tuple[int, int]:
        """The wires of an input that takes several count as ports, so that their sources are stacked in their order."""
        inputs = self._shapes[wire.node].inputs
        head_port = inputs.index(wire.port) if len(inputs) > 1 else turn
        return self._shapes[wire.source.node].outputs.index(wire.source.port), head_port


def _whole(place: Position) -> Position:
    return round(place[0]), round(place[1])
