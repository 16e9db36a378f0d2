"""Edits of a job. Each returns a new job, or raises JobError and changes nothing."""

from collections.abc import Collection, Iterable, Mapping
from itertools import count
from typing import Any

from pydantic import JsonValue, ValidationError

from dfarchitect.errors import JobError
from dfarchitect.job.model import Job, JobNode, Wire

Position = tuple[float, float]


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


def disconnect(job: Job, wire: Wire) -> Job:
    node = job.node(wire.node)
    return _replaced(job, _wired(node, (w for w in node.wires() if w != wire)))


def extract(job: Job, ids: Collection[str]) -> Job:
    """The given nodes and the wires between them, as a job of their own: what Copy takes."""
    return remove_nodes(job, set(job.ids) - set(ids))


def paste(job: Job, fragment: Job, offset: Position) -> tuple[Job, list[str]]:
    """Add another job's nodes under free names, and the variables that this one lacks."""
    taken = set(job.ids)
    names: dict[str, str] = {}
    for node_id in fragment.ids:
        names[node_id] = free_id(node_id, taken)
        taken.add(names[node_id])
    fragment = _renamed(fragment, names)
    moved = {node_id: (x + offset[0], y + offset[1]) for node_id, (x, y) in fragment.layout.items()}
    variables = job.variables | {k: v for k, v in fragment.variables.items() if k not in job.variables}
    pasted = _changed(job, nodes=job.nodes + fragment.nodes, layout=job.layout | moved, variables=variables)
    return pasted, fragment.ids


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
    return _changed(job, nodes=[node if other.id == node.id else other for other in job.nodes])


def _changed(job: Job, **parts: object) -> Job:
    try:
        return Job.model_validate(dict(job) | parts)
    except ValidationError as error:
        raise JobError(error.errors()[0]["msg"].removeprefix("Value error, ")) from error
