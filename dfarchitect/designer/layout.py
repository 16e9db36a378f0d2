"""The sizes of things on the canvas, and free places for new ones."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import NamedTuple, Self

from dfarchitect.job import edits
from dfarchitect.job.annotations import Annotation
from dfarchitect.job.edits import Position
from dfarchitect.job.model import DEFAULT_INPUT, DEFAULT_OUTPUT, Job
from dfarchitect.node.registry import node_types

CARD_WIDTH = 164
CARD_HEIGHT = 64
"""With one row of ports."""
COLUMN_STEP = 200
ROW_STEP = 100
PORT_STEP = 20
ROW_GAP = 16
_CLEARANCE = 6

Heights = Mapping[str, float]
"""Of the cards as they are drawn, since a node's settings may give it more ports than its type has."""


class Area(NamedTuple):
    x: float
    y: float
    width: float
    height: float

    @classmethod
    def of(cls, annotation: Annotation) -> Self:
        return cls(annotation.x, annotation.y, annotation.width, annotation.height)

    @classmethod
    def around(cls, areas: Iterable["Area"]) -> Self:
        lefts, tops, rights, bottoms = zip(*((a.x, a.y, a.right, a.bottom) for a in areas), strict=True)
        return cls(min(lefts), min(tops), max(rights) - min(lefts), max(bottoms) - min(tops))

    @property
    def right(self) -> float:
        return self.x + self.width

    @property
    def bottom(self) -> float:
        return self.y + self.height

    @property
    def centre(self) -> Position:
        return self.x + self.width / 2, self.y + self.height / 2

    def holds(self, point: Position) -> bool:
        return self.x <= point[0] <= self.x + self.width and self.y <= point[1] <= self.y + self.height

    def distance(self, other: "Area") -> float:
        """The gap between the two, which is negative if they overlap."""
        return max(self.x - other.right, other.x - self.right, self.y - other.bottom, other.y - self.bottom)


def first_rows(inputs: Sequence[str], outputs: Sequence[str]) -> tuple[int, int]:
    """The top row has no room for a name, so ports such as left, US and GB start below it."""
    return int(bool(inputs) and inputs[0] != DEFAULT_INPUT), int(bool(outputs) and outputs[0] != DEFAULT_OUTPUT)


def card_height(inputs: Sequence[str], outputs: Sequence[str]) -> int:
    first_input, first_output = first_rows(inputs, outputs)
    return CARD_HEIGHT + PORT_STEP * (max(first_input + len(inputs), first_output + len(outputs), 1) - 1)


@cache
def usual_height(type_name: str) -> int:
    node_class = node_types().get(type_name)
    if node_class is None:
        return CARD_HEIGHT
    return card_height([port.name for port in node_class.inputs], [port.name for port in node_class.outputs])


def room(height: float) -> float:
    """What a card and the gap below it take."""
    return max(ROW_STEP, height + ROW_GAP)


def card_areas(job: Job, heights: Heights | None = None) -> dict[str, Area]:
    return {
        node.id: Area(*job.layout[node.id], CARD_WIDTH, (heights or {}).get(node.id) or usual_height(node.type))
        for node in job.nodes
        if node.id in job.layout
    }


def laid_out(job: Job) -> Job:
    """Each node that has no place goes right of those that feed it, on the first one's row where that is free."""
    taken = card_areas(job)
    types = {node.id: node.type for node in job.nodes}
    waiting = {
        node.id: [wire.source.node for wire in node.wires() if wire.source.node in types]
        for node in job.nodes
        if node.id not in taken
    }
    notes = list(map(Area.of, job.notes))
    while waiting:
        ready = (node_id for node_id, feeders in waiting.items() if all(f in taken for f in feeders))
        node_id = next(ready, next(iter(waiting)))  # In a cycle none is ready.
        placed = [taken[feeder] for feeder in waiting.pop(node_id) if feeder in taken]
        x, y = (max(area.x for area in placed) + COLUMN_STEP, placed[0].y) if placed else (0, 0)
        wanted = Area(x, y, CARD_WIDTH, usual_height(types[node_id]))
        taken[node_id] = free_area(wanted, [*taken.values(), *notes])
    return edits.move_nodes(job, {node_id: (area.x, area.y) for node_id, area in taken.items()})


def place_for(job: Job, type_name: str, wanted: Position, heights: Heights | None = None) -> Position:
    """`wanted`, or the first place below it where a new node would cover no node and no note."""
    found = free_area(Area(*wanted, CARD_WIDTH, usual_height(type_name)), occupied(job, heights))
    return found.x, found.y


def occupied(job: Job, heights: Heights | None = None) -> list[Area]:
    return [*card_areas(job, heights).values(), *map(Area.of, job.notes)]


def free_area(wanted: Area, taken: Iterable[Area]) -> Area:
    left, right = wanted.x - _CLEARANCE, wanted.right + _CLEARANCE
    in_column = (area for area in taken if area.x < right and area.x + area.width > left)
    y = wanted.y
    for other in sorted(in_column, key=lambda area: area.y):
        if other.y - wanted.height - _CLEARANCE < y < other.y + other.height + _CLEARANCE:
            y = other.y + room(other.height)
    return wanted._replace(y=y)
