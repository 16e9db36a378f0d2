"""Finds canvas positions for nodes that have none."""

from collections.abc import Collection

from dfarchitect.job import edits
from dfarchitect.job.edits import Position
from dfarchitect.job.model import Job

COLUMN_STEP = 200
ROW_STEP = 100


def laid_out(job: Job) -> Job:
    """Each node to the right of those that feed it, and on the first one's row where that is free."""
    positions = {node_id: job.layout[node_id] for node_id in job.ids if node_id in job.layout}
    ids = set(job.ids)
    waiting = {
        node.id: [wire.source.node for wire in node.wires() if wire.source.node in ids]
        for node in job.nodes
        if node.id not in positions
    }
    while waiting:
        ready = (node_id for node_id, feeders in waiting.items() if all(f in positions for f in feeders))
        node_id = next(ready, next(iter(waiting)))  # In a cycle none is ready.
        placed = [positions[feeder] for feeder in waiting.pop(node_id) if feeder in positions]
        wanted = (max(x for x, _ in placed) + COLUMN_STEP, placed[0][1]) if placed else (0, 0)
        positions[node_id] = free_position(wanted, positions.values())
    return edits.move_nodes(job, positions)


def free_position(wanted: Position, taken: Collection[Position]) -> Position:
    """`wanted`, or the first place below it where a node would cover no other."""
    x, y = wanted
    for other in sorted(taken, key=lambda position: position[1]):
        if covers((x, y), other):
            y = other[1] + ROW_STEP
    return x, y


def covers(one: Position, other: Position) -> bool:
    return abs(one[0] - other[0]) < COLUMN_STEP * 0.85 and abs(one[1] - other[1]) < ROW_STEP * 0.85
