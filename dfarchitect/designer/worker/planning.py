"""Requests that read no more than a file's layout: checking a job, Suggest, and following renamed columns."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Self

from pydantic import JsonValue

from dfarchitect.columns import names
from dfarchitect.designer.worker.protocol import Request, Task
from dfarchitect.errors import JobError, Problem, SettingError
from dfarchitect.job import renaming
from dfarchitect.job.model import Job, Source
from dfarchitect.job.plan import make_plan, with_likely_columns
from dfarchitect.job.planned import Plan, PlannedNode
from dfarchitect.job.variables import literal_throughout, substitute
from dfarchitect.memory.decisions import digest
from dfarchitect.memory.file import Memory
from dfarchitect.node.file_input import FileInput
from dfarchitect.node.ports import InputPort, OutputPort
from dfarchitect.node.remembering import RememberingNode
from dfarchitect.node.settings import ANY_INPUT, FEEDERS, OWN_OUTPUT
from dfarchitect.node.spec import all_specs, describe
from qkb.own.folder import is_unpublished


@dataclass(frozen=True)
class NodeOutline:
    """What the window needs of a planned node."""

    inputs: tuple[InputPort, ...]
    outputs: tuple[OutputPort, ...]
    columns: dict[str, list[str]]
    """By input port, the columns that arrive there, where they are known."""
    problems: tuple[Problem, ...]
    file_stamps: tuple[tuple[int, int], ...]
    """The time and size of each file that the node reads."""
    options: dict[str, Sequence[tuple[Any, str]]]
    """By the name of a setting, the choices that depend on the node's other settings."""
    can_illustrate: bool
    memory: Memory | None
    decided: str | None
    """A digest of the node's decisions."""
    memories: tuple[Memory, ...] = ()
    """Its own, or those of the nodes that it embeds."""
    gives: dict[str, list[str]] = field(default_factory=dict)
    """By output port, its columns, where they are known."""
    off: str = ""
    """Why it does not do its work, if it is disabled or skipped."""
    disabled: bool = False


@dataclass(frozen=True)
class Outline:
    nodes: dict[str, NodeOutline]

    @classmethod
    def of(cls, plan: Plan) -> Self:
        nodes = with_likely_columns(plan).nodes
        outlines = {node.id: _outline(node, plan) for node in nodes.values() if node.id not in nodes.off}
        for name, off in nodes.off.items():  # Its ports and columns serve the canvas and its form.
            unchecked = replace(off.node, node=None, problems=[], reads={}, inner=None)
            unchecked.take_input_columns(nodes)
            stand_in = nodes.get(name)
            problems = tuple(stand_in.problems) if stand_in else ()
            outline, disabled = _outline(unchecked, plan), off.state == "disabled"
            outline = replace(outline, memories=_memories(off.node))  # Or renaming it would lose its decisions.
            outlines[name] = replace(outline, off=off.reason, disabled=disabled, problems=problems)
        return cls(outlines)


@dataclass(frozen=True)
class Check(Request):
    """Tells an Outline."""

    job: Job
    path: Path | None

    def perform(self, task: Task) -> None:
        task.tell(Outline.of(make_plan(self.job, self.path)))


@dataclass(frozen=True)
class Suggestion:
    settings: dict[str, JsonValue]


@dataclass(frozen=True)
class Suggest(Request):
    """Tells a Suggestion."""

    job: Job
    path: Path | None
    node: str

    def perform(self, task: Task) -> None:
        planned = make_plan(self.job, self.path).nodes[self.node]
        # Other problems, such as a wrong separator, are what Suggest is there to mend.
        if planned.node is None or not all(path.exists() for path in planned.reads.values()):
            raise JobError(*planned.problems)
        task.tell(Suggestion(planned.node.suggest()))


@dataclass(frozen=True)
class CarryEdit(Request):
    """Tells what would be Carried on from an edit of one node's settings."""

    job: Job
    path: Path | None
    before: Job
    node: str

    def perform(self, task: Task) -> None:
        task.tell(renaming.after_edit(self.before, self.job, self.node, self.path))


@dataclass(frozen=True)
class CarryHeaders(Request):
    """Tells what would be Carried on from new names in the sources' files."""

    job: Job
    path: Path | None
    started: Mapping[Source, Mapping[str, str]]

    def perform(self, task: Task) -> None:
        task.tell(renaming.carry(self.job, self.path, self.started))


def _outline(node: PlannedNode, plan: Plan) -> NodeOutline:
    columns = {
        port: list(dict.fromkeys(name for wire in wires for name in names(wire or ())))
        for port, wires in node.input_columns.items()
        if any(wire is not None for wire in wires)
    }
    if columns:
        columns[ANY_INPUT] = list(dict.fromkeys(name for found in columns.values() for name in found))
        columns[FEEDERS] = [str(source) for wires in node.sources.values() for source in wires]
    if own := node.output_columns.get("out"):
        columns[OWN_OUTPUT] = names(own)
    stamps = []
    for path in (path for one in node.with_inner_nodes() for path in one.reads.values()):
        with suppress(OSError):
            # A folder's own time stays as it is when a file in it is edited.
            inside = sorted(path.rglob("*.*")) if path.is_dir() and not node.problems else []
            inside = [file for file in inside if not is_unpublished(path, file)]
            stamps += [(status.st_mtime_ns, status.st_size) for status in map(Path.stat, [path, *inside])]
    can_illustrate = bool(node.node and node.output_columns and node.node.can_illustrate())
    facts = (columns, tuple(node.problems), tuple(stamps), _options(node, plan), can_illustrate)
    return NodeOutline(node.inputs, node.outputs, *facts, *_remembered(node), _memories(node), _gives(node))


def _gives(node: PlannedNode) -> dict[str, list[str]]:
    return {port: names(found) for port, found in node.output_columns.items() if found}


def _memories(planned: PlannedNode) -> tuple[Memory, ...]:
    nodes = (one.node for one in planned.with_inner_nodes())
    return tuple(node.memory for node in nodes if isinstance(node, RememberingNode) and node.memory)


def _remembered(planned: PlannedNode) -> tuple[Memory | None, str | None]:
    if isinstance(planned.node, RememberingNode):
        with suppress(SettingError):  # It is among the node's problems.
            return planned.node.memory, digest(planned.node.decisions())
    return None, None


def _options(node: PlannedNode, plan: Plan) -> dict[str, Sequence[tuple[Any, str]]]:
    if node.node_class is None:
        return {}
    settings: Any = plan.job.node(node.id).settings
    with suppress(SettingError):
        settings = substitute(settings, plan.variables)
    folder = plan.path.parent if plan.path else Path.cwd()
    specs = all_specs(describe(node.node_class.settings_model))
    options = {s.name: s.choices.for_settings(settings, folder) for s in specs if s.choices and s.choices.for_settings}
    if isinstance(node.node, FileInput) and node.node.names_in_file:
        options["column"] = [(literal_throughout(name), name) for name in node.node.names_in_file]
    return options
