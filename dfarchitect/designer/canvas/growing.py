"""The ways in which a job gains a node: from a file, at a port, or in a wire."""

from collections.abc import Iterable, Sequence
from pathlib import Path

from pydantic import JsonValue

from dfarchitect.designer.layout import COLUMN_STEP, Heights, place_for
from dfarchitect.designer.topics import with_own_topics
from dfarchitect.errors import JobError
from dfarchitect.formats.kinds import KINDS, reader_for
from dfarchitect.job import edits
from dfarchitect.job.edits import Part, Position
from dfarchitect.job.model import Job, JobNode, Source, Wire
from dfarchitect.job.relocation import path_from
from dfarchitect.job.variables import literal_throughout
from dfarchitect.node.embedding import TRIAL
from dfarchitect.node.ports import InputPort, OutputPort


def with_node(job: Job, node: JobNode, place: Position) -> Job:
    return with_own_topics(edits.add_node(job, node, (round(place[0]), round(place[1]))), [node.id])


def reader_of(job: Job, path: Path, folder: Path) -> JobNode:
    """An input node for a file, named after it."""
    extensions = (extension for kind in KINDS for extension in kind.extensions)
    extension = next((extension for extension in extensions if path.name.lower().endswith(extension)), None)
    if path.is_dir():
        raise JobError(f"'{path.name}' is a folder. Drop the files that are in it.")
    if extension is None:
        known = ", ".join(kind.extensions[0] for kind in KINDS)
        raise JobError(
            f"'{path.name}' is not a kind of file that is known by its name ({known} and their like). "
            "If it is delimited text, add a Text Input and choose the file there."
        )
    stem = "".join(
        "_" if letter == "." or not letter.isprintable() else letter for letter in path.name[: -len(extension)]
    )
    type_name, others = reader_for(path)
    settings: dict[str, JsonValue] = {"path": literal_throughout(path_from(folder, path)), **others}
    return JobNode(id=edits.free_id(stem.strip() or type_name, job.ids), type=type_name, settings=settings)


def way_through(inputs: Sequence[InputPort], outputs: Sequence[OutputPort]) -> tuple[str, str] | None:
    """The input and the output by which a node joins a chain, if it can."""
    if inputs and outputs and TRIAL not in (inputs[0].name, outputs[0].name):
        return inputs[0].name, outputs[0].name
    return None


def inserted(job: Job, wire: Wire, node_id: str, ports: tuple[str, str], heights: Heights) -> Job:
    """The node goes into the wire at about its present place, and all that is right of it makes room."""
    job = edits.insert(job, wire, ports[0], Source(node_id, ports[1]))
    (x, y), start, end = job.layout[node_id], job.layout[wire.source.node], job.layout[wire.node]
    if start[0] < end[0]:
        x = max(min(x, end[0] - COLUMN_STEP), start[0] + COLUMN_STEP)
        y = start[1] if start[1] == end[1] else y
        if (lacking := x + COLUMN_STEP - end[0]) > 0:
            job = _widened(job, end[0], lacking)
    x, y = place_for(edits.remove_nodes(job, [node_id]), job.node(node_id).type, (x, y), heights)
    return edits.move_nodes(job, {node_id: (round(x), round(y))})


def _widened(job: Job, at: float, by: float) -> Job:
    """Everything from `at` rightwards moves, so that nothing comes to lie on anything else."""

    def beyond(lefts: Iterable[float]) -> frozenset[int]:
        return frozenset(index for index, left in enumerate(lefts) if left >= at)

    nodes = frozenset(name for name, (x, _) in job.layout.items() if x >= at)
    moved = Part(nodes, beyond(note.x for note in job.notes), beyond(frame.x for frame in job.frames))
    for index, frame in enumerate(job.frames):
        if at - COLUMN_STEP / 2 < frame.x < at:  # It starts in the gap, and so holds nothing that stays.
            moved |= Part(frames=frozenset([index]))
        elif frame.x < at < frame.x + frame.width:
            job = edits.annotate(job, frame.resized(frame.width + by, frame.height), index)
    return edits.shift(job, moved, (by, 0))
