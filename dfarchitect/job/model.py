"""A job as plain, immutable data. An edit makes a new job, so undo is keeping the old one."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple, Self

from pydantic import BaseModel, ConfigDict, FiniteFloat, JsonValue, field_validator, model_validator

from dfarchitect.errors import JobError, suggest
from dfarchitect.job.annotations import MAX_ANNOTATIONS, Frame, Note

FORMAT = 1
MAX_NODES = 2_000
DEFAULT_INPUT = "in"
DEFAULT_OUTPUT = "out"


class Source(NamedTuple):
    """An output port of a node: where a wire starts."""

    node: str
    port: str = DEFAULT_OUTPUT

    @classmethod
    def parse(cls, text: str) -> Self:
        node, _, port = text.partition(".")
        return cls(node, port or DEFAULT_OUTPUT)

    def __str__(self) -> str:
        return self.node if self.port == DEFAULT_OUTPUT else f"{self.node}.{self.port}"


class Wire(NamedTuple):
    """A connection from an output port to the input port `port` of `node`."""

    source: Source
    node: str
    port: str = DEFAULT_INPUT


class JobNode(BaseModel):
    """A node as the file holds it. Its settings are unchecked, so a node of unknown type survives."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    id: str
    type: str
    disabled: bool = False
    """It stays in the job and does not run. See `dfarchitect.job.disabling`."""
    inputs: dict[str, str | tuple[str, ...]] = {}
    settings: dict[str, JsonValue] = {}

    @field_validator("id")
    @classmethod
    def _can_be_named_in_an_input(cls, node_id: str) -> str:
        if not node_id.strip() or "." in node_id or not node_id.isprintable():
            raise ValueError("A node's name cannot be empty or hold a full stop or a line break.")
        return node_id

    def wires(self) -> Iterator[Wire]:
        for port, sources in self.inputs.items():
            for source in (sources,) if isinstance(sources, str) else sources:
                yield Wire(Source.parse(source), self.id, port)


class Job(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", coerce_numbers_to_str=True)

    format: int = FORMAT
    title: str = ""
    description: str = ""
    """With the title, what the welcome screen says of the job."""
    variables: dict[str, str] = {}
    nodes: tuple[JobNode, ...] = ()
    layout: dict[str, tuple[FiniteFloat, FiniteFloat]] = {}
    notes: tuple[Note, ...] = ()
    frames: tuple[Frame, ...] = ()

    @field_validator("nodes", mode="before")
    @classmethod
    def _not_too_many(cls, nodes: object) -> object:
        if isinstance(nodes, list | tuple) and len(nodes) > MAX_NODES:
            raise ValueError(f"A job can have at most {MAX_NODES:,} nodes, not {len(nodes):,}.")
        return nodes

    @field_validator("notes", "frames", mode="before")
    @classmethod
    def _not_too_many_annotations(cls, found: object) -> object:
        if isinstance(found, list | tuple) and len(found) > MAX_ANNOTATIONS:
            raise ValueError(f"A job can have at most {MAX_ANNOTATIONS} notes, and as many frames.")
        return found

    @model_validator(mode="after")
    def _ids_differ(self) -> Self:
        seen: set[str] = set()
        for node in self.nodes:
            if node.id in seen:
                raise ValueError(f"Two nodes are named '{node.id}'.")
            seen.add(node.id)
        return self

    @property
    def ids(self) -> list[str]:
        return [node.id for node in self.nodes]

    def node(self, node_id: str) -> JobNode:
        for node in self.nodes:
            if node.id == node_id:
                return node
        raise JobError(f"There is no node '{node_id}'.{suggest(node_id, self.ids)}")

    def wires(self) -> list[Wire]:
        return [wire for node in self.nodes for wire in node.wires()]

    def downstream(self, ids: Iterable[str]) -> set[str]:
        """The nodes and all that they feed, directly or not."""
        if not (ids := set(ids)):
            return ids
        readers: dict[str, list[str]] = {}
        for wire in self.wires():
            readers.setdefault(wire.source.node, []).append(wire.node)
        return _reached(ids, readers)

    def upstream(self, node_id: str) -> set[str]:
        """The node and all that feed it, directly or not."""
        feeders = {node.id: [wire.source.node for wire in node.wires()] for node in self.nodes}
        return _reached({node_id}, feeders)


def _reached(starts: set[str], neighbours: dict[str, list[str]]) -> set[str]:
    found, waiting = set(starts), list(starts)
    while waiting:
        new = set(neighbours.get(waiting.pop(), ())) - found
        found |= new
        waiting += new
    return found
