"""Edits of a job. Each returns a new job, or raises JobError and changes nothing."""

from collections.abc import Collection, Iterable, Mapping
from itertools import count
from typing import Any, NamedTuple

from pydantic import JsonValue, ValidationError

from dfarchitect.errors import JobError
from dfarchitect.job.annotations import Annotation, Note
from dfarchitect.job.model import Job, JobNode, Source, Wire

Position = tuple[float, float]


class Part(NamedTuple):
    """Some of a job. Notes and frames have no names, and go by their places in its lists."""

    nodes: frozenset[str] = frozenset()
    notes: frozenset[int] = frozenset()
    frames: frozenset[int] = frozenset()

    def __bool__(self) -> bool:
        return any(self)

    def __or__(self, other: "Part") -> "Part":
        return Part(self.nodes | other.nodes, self.notes | other.notes, self.frames | other.frames)

    def __sub__(self, other: "Part") -> "Part":
        return Part(self.nodes - other.nodes, self.notes - other.notes, self.frames - other.frames)


def whole(job: Job) -> Part:
    return Part(frozenset(job.ids), frozenset(range(len(job.notes))), frozenset(range(len(job.frames))))


def free_id(wanted: str, taken: Collection[str]) -> str:
    """`wanted`, or else `wanted_2`, `wanted_3` and so on."""
    if wanted not in taken:
        return wanted
    stem, _, number = wanted.rpartition("_")
    stem = stem if stem and number.isdigit() else wanted
    return next(name for n in count(2) if (name := f"{stem}_{n}") not in taken)


def add_node(job: Job, node: JobNode, position: Position) -> Job:
    return _changed(job, nodes=(*job.nodes, node), layout=job.layout | {node.id: position})


def remove_nodes(job: Job, ids: Collection[str]) -> Job:
    kept = (node for node in job.nodes if node.id not in ids)
    return _changed(
        job,
        nodes=[_wired(node, (w for w in node.wires() if w.source.node not in ids)) for node in kept],
        layout={node_id: place for node_id, place in job.layout.items() if node_id not in ids},
    )


def remove(job: Job, part: Part) -> Job:
    notes = [note for index, note in enumerate(job.notes) if index not in part.notes]
    frames = [frame for index, frame in enumerate(job.frames) if index not in part.frames]
    return _changed(remove_nodes(job, part.nodes), notes=notes, frames=frames)


def shift(job: Job, part: Part, offset: Position) -> Job:
    right, down = offset
    return _changed(
        job,
        layout={name: (x + right, y + down) if name in part.nodes else (x, y) for name, (x, y) in job.layout.items()},
        notes=[note.moved(*offset) if index in part.notes else note for index, note in enumerate(job.notes)],
        frames=[frame.moved(*offset) if index in part.frames else frame for index, frame in enumerate(job.frames)],
    )


def annotate(job: Job, annotation: Annotation, index: int | None = None) -> Job:
    """Add a note or a frame, or put it in the place of the one at `index`."""
    kind = "notes" if isinstance(annotation, Note) else "frames"
    listed = list(getattr(job, kind))
    index = len(listed) if index is None else index
    listed[index : index + 1] = [dict(annotation)]  # As plain data, so that it is checked again.
    return _changed(job, **{kind: listed})


def set_disabled(job: Job, ids: Collection[str], disabled: bool) -> Job:
    nodes = [node.model_copy(update={"disabled": disabled}) if node.id in ids else node for node in job.nodes]
    return _changed(job, nodes=nodes)


def move_nodes(job: Job, positions: Mapping[str, Position]) -> Job:
    return _changed(job, layout={**job.layout, **positions})


def rename_node(job: Job, old: str, new: str) -> Job:
    return _renamed(job, {job.node(old).id: new})


def set_settings(job: Job, node_id: str, settings: Mapping[str, JsonValue]) -> Job:
    return _replaced(job, job.node(node_id).model_copy(update={"settings": dict(settings)}))


def set_variables(job: Job, variables: Mapping[str, str]) -> Job:
    return _changed(job, variables=dict(variables))


def connect(job: Job, wire: Wire, *, keep_others: bool = False) -> Job:
    """Add a wire. It replaces the wire on its input unless that input takes several (`keep_others`)."""
    if wire.node in job.upstream(wire.source.node):
        raise JobError(f"A wire from '{wire.source.node}' to '{wire.node}' would make a cycle.")
    node = job.node(wire.node)
    others = [w for w in node.wires() if w != wire and (keep_others or w.port != wire.port)]
    return _replaced(job, _wired(node, [*others, wire]))


def disconnect(job: Job, *wires: Wire) -> Job:
    return redirect(job, dict.fromkeys(wires))


def redirect(job: Job, starts: Mapping[Wire, Source | None]) -> Job:
    """Let wires start elsewhere, or with None remove them. Each keeps its turn among the wires of its input."""

    def redirected(node: JobNode) -> JobNode:
        wires = (wire._replace(source=start) for wire in node.wires() if (start := starts.get(wire, wire.source)))
        return _wired(node, dict.fromkeys(wires))

    ends = {wire.node for wire in starts}
    return _changed(job, nodes=[redirected(node) if node.id in ends else node for node in job.nodes])


def insert(job: Job, wire: Wire, port: str, output: Source) -> Job:
    """Lead a wire through a node: into its input `port`, and on from its `output`."""
    if wire.node in job.upstream(output.node):
        raise JobError(f"Putting '{output.node}' before '{wire.node}' would make a cycle.")
    return redirect(connect(job, Wire(wire.source, output.node, port)), {wire: output})


def bypass(job: Job, feeds: Mapping[Source, Source]) -> Job:
    """Let the readers of each output in `feeds` read what it maps to, or what that maps to in its turn."""
    origins: dict[Source, Source] = {}
    for output in feeds:
        origin, passed = output, set()
        while origin in feeds and origin not in passed:  # A file may hold a cycle.
            passed.add(origin)
            origin = origins.get(origin, feeds[origin])
        origins[output] = origin
    return redirect(job, {wire: origins[wire.source] for wire in job.wires() if wire.source in origins})


def extract(job: Job, part: Part) -> Job:
    """A part and the wires within it, as a job of its own: what Copy takes."""
    return remove(job, whole(job) - part)


def paste(job: Job, fragment: Job, offset: Position) -> tuple[Job, Part]:
    """Add another job's nodes under free names, its notes and frames, and the variables that this one lacks."""
    taken = set(job.ids)
    names: dict[str, str] = {}
    for node_id in fragment.ids:
        names[node_id] = free_id(node_id, taken)
        taken.add(names[node_id])
    fragment = _renamed(fragment, names)
    fragment = shift(fragment, whole(fragment), offset)
    variables = job.variables | {k: v for k, v in fragment.variables.items() if k not in job.variables}
    pasted = _changed(
        job,
        nodes=job.nodes + fragment.nodes,
        layout=job.layout | fragment.layout,
        variables=variables,
        notes=job.notes + fragment.notes,
        frames=job.frames + fragment.frames,
    )
    return pasted, whole(pasted) - whole(job)


def _renamed(job: Job, names: Mapping[str, str]) -> Job:
    def renamed(node: JobNode) -> dict[str, Any]:
        wires = (
            w._replace(source=w.source._replace(node=names.get(w.source.node, w.source.node))) for w in node.wires()
        )
        return dict(_wired(node, wires)) | {"id": names.get(node.id, node.id)}

    layout = {names.get(node_id, node_id): place for node_id, place in job.layout.items()}
    return _changed(job, nodes=[renamed(node) for node in job.nodes], layout=layout)


def _wired(node: JobNode, wires: Iterable[Wire]) -> JobNode:
    sources: dict[str, list[str]] = {}
    for wire in wires:
        sources.setdefault(wire.port, []).append(str(wire.source))
    inputs = {port: found[0] if len(found) == 1 else tuple(found) for port, found in sources.items()}
    return node.model_copy(update={"inputs": inputs})


def _replaced(job: Job, node: JobNode) -> Job:
    """No name changes, so nothing needs checking again, and a loop over all nodes stays quick."""
    return job.model_copy(update={"nodes": tuple(node if other.id == node.id else other for other in job.nodes)})


def _changed(job: Job, **parts: object) -> Job:
    try:
        return Job.model_validate(dict(job) | parts)
    except ValidationError as error:
        raise JobError(error.errors()[0]["msg"].removeprefix("Value error, ")) from error
