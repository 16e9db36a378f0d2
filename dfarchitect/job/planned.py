"""A job as validation leaves it: nodes that can run, with their columns, files and problems."""

import os
import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Literal

from dfarchitect.columns import Columns, name_key, names
from dfarchitect.errors import JobError, Problem, SettingError, SettingPath, UserError
from dfarchitect.file_patterns import would_match
from dfarchitect.job.binding import bind_columns
from dfarchitect.job.embedding import InnerJob
from dfarchitect.job.model import Job, Source
from dfarchitect.memory.file import is_memory_file
from dfarchitect.node.base import ColumnAdder, InputSchemas, Node
from dfarchitect.node.embedding import Embedding, JobEntry
from dfarchitect.node.ports import InputPort, OutputPort
from dfarchitect.staging import why_not_writable

_LACKING = re.compile(r"column (?:named )?'(.+?)'(?=[ .,]|$)")
_HINT = re.compile(r" (Did you mean|Choose from|If it is text,) .*")


@dataclass
class PlannedNode:
    id: str
    node_class: type[Node[Any]] | None
    """None for a type that is not installed."""
    sources: dict[str, list[Source]]
    """By input port, where its wires start."""
    node: Node[Any] | None = None
    """None until the settings are valid."""
    inputs: tuple[InputPort, ...] = ()
    outputs: tuple[OutputPort, ...] = ()
    input_columns: dict[str, list[Columns | None]] = field(default_factory=dict)
    output_columns: dict[str, Columns | None] = field(default_factory=dict)
    reads: dict[SettingPath, Path] = field(default_factory=dict)
    patterns: dict[SettingPath, Path] = field(default_factory=dict)
    """Paths that stand for many files. Each of those files is in `reads`, under the place and a number."""
    writes: dict[SettingPath, Path] = field(default_factory=dict)
    keeps: dict[SettingPath, Path] = field(default_factory=dict)
    shared: set[SettingPath] = field(default_factory=set)
    """Those of its reads and writes that are files of many tables."""
    problems: list[Problem] = field(default_factory=list)
    inner: InnerJob | None = None
    """The job that it embeds."""
    prefix: str = ""
    """Inside an embedded job, the nodes that embed it, as `outer/middle/`."""
    bypassed: list["PlannedNode"] = field(default_factory=list)
    """The disabled nodes that its rows have passed, as they would be if they ran."""

    @property
    def full_id(self) -> str:
        return self.prefix + self.id

    @property
    def ports_known(self) -> bool:
        """False where they come from an embedded job that could not be opened."""
        return bool(self.node_class and (self.inner or not issubclass(self.node_class, Embedding)))

    def with_inner_nodes(self) -> list["PlannedNode"]:
        return [self, *(self.inner.plan.every_node() if self.inner else ())]

    def add_problem(self, message: str, setting: SettingPath = ()) -> None:
        self.problems.append(Problem(message, self.id, setting))

    def resolve_columns(self, inputs: InputSchemas) -> None:
        """Check the settings against the input's columns, and work out the output's."""
        assert self.node is not None
        faults = bind_columns(self.node.settings, inputs)
        for fault in faults:
            self.add_problem(str(fault), fault.setting)
        if not faults:
            with self.noting_problems():
                self.output_columns = dict(self.node.columns(inputs))
        if self.problems and self.bypassed:
            self._blame_the_disabled()

    def work_out_columns(self, nodes: Mapping[str, "PlannedNode"]) -> None:
        if self.prefix and isinstance(self.node, JobEntry):
            return  # Its columns come from the outer job.
        if (known := self.take_input_columns(nodes)) is not None and self.node and not self.problems:
            self.resolve_columns(known)

    def take_input_columns(self, nodes: Mapping[str, "PlannedNode"]) -> InputSchemas | None:
        """Gives them too, if all are known."""
        self.input_columns = {
            port: [nodes[s.node].output_columns.get(s.port) if s.node in nodes else None for s in sources]
            for port, sources in self.sources.items()
        }
        return self._known_inputs()

    def _known_inputs(self) -> InputSchemas | None:
        known = {port: [c for c in wires if c is not None] for port, wires in self.input_columns.items()}
        return known if known == self.input_columns else None

    def _blame_the_disabled(self) -> None:
        adders = {name_key(name): node.id for node in self.bypassed for name in node._would_add()}
        for index, problem in enumerate(self.problems):
            lacking = _LACKING.search(problem.message)
            if lacking and (adder := adders.get(name_key(lacking[1]))):
                said = _HINT.sub("", problem.message)
                message = f"{said} The disabled node '{adder}' would have added it."
                self.problems[index] = replace(problem, message=message)

    def _would_add(self) -> set[str]:
        """Nothing where its settings, which nobody has checked, do not tell."""
        if self.node is None or self.problems:
            return set()
        with suppress(UserError):
            self.node.check()
            if isinstance(self.node, ColumnAdder):
                return set(names(self.node.added_columns()))
            if (inputs := self._known_inputs()) and not bind_columns(self.node.settings, inputs):
                own = {name for wire in inputs.get("in", ()) for name in names(wire)}
                return set(names(self.node.columns(inputs).get(self.outputs[0].name) or ())) - own
        return set()

    @contextmanager
    def noting_problems(self) -> Iterator[None]:
        try:
            yield
        except UserError as error:
            self.add_problem(str(error), error.setting if isinstance(error, SettingError) else ())


@dataclass(frozen=True)
class Off:
    """A node that does not do its work."""

    node: PlannedNode
    """As it would be. Its problems do not count."""
    state: Literal["disabled", "skipped"]
    reason: str
    cause: str
    """The disabled node that is behind it, which may be itself."""


class RunningNodes(dict[str, PlannedNode]):
    """Whoever asks for a node that does not run is told why."""

    def __init__(self, nodes: Mapping[str, PlannedNode] | None = None, off: Mapping[str, Off] | None = None) -> None:
        super().__init__(nodes or {})
        self.off = dict(off or {})
        """A disabled node that passes its rows on is here, and its stand-in is among the running ones."""

    def __missing__(self, node_id: str) -> PlannedNode:
        if node_id in self.off:
            raise JobError(Problem(self.off[node_id].reason, node_id))
        raise KeyError(node_id)


@dataclass
class Plan:
    job: Job
    """Without the wires that disabled nodes leave empty."""
    path: Path | None
    variables: dict[str, str]
    nodes: RunningNodes
    """In an order that they can run in."""
    drawn: Job | None = None
    """With those wires, if there are any."""

    @property
    def problems(self) -> list[Problem]:
        return [problem for node in self.nodes.values() for problem in node.problems]

    def every_node(self) -> list[PlannedNode]:
        """Its own nodes and those of the jobs that it embeds, at any depth."""
        return [one for node in self.nodes.values() for one in node.with_inner_nodes()]

    def every_off(self) -> list[Off]:
        """The nodes that are disabled or skipped, here and in the embedded jobs that run."""
        inner = (off for node in self.nodes.values() if node.inner for off in node.inner.plan.every_off())
        return [*self.nodes.off.values(), *inner]

    def work_out_columns(self) -> None:
        """Go on where columns were not known before."""
        for node in self.nodes.values():
            if not node.output_columns:
                self.give_columns(node)

    def give_columns(self, node: PlannedNode) -> None:
        if off := self.nodes.off.get(node.id):
            off.node.take_input_columns(self.nodes)
        node.work_out_columns(self.nodes)

    def require_valid(self, ids: Collection[str]) -> None:
        if problems := [problem for problem in self.problems if problem.node in ids]:
            raise JobError(*problems)

    def why_not_output(self, path: Path, writers: Iterable[PlannedNode], *, shared: bool = False) -> str | None:
        """Why writing to `path` would fail or destroy something: an input, the job, or a writer's output."""
        if self.path and _same_file(path, self.path):
            return f"{path} is the job's own file."
        # Disabling an input does not give its file up.
        for node in [*self.every_node(), *(one for off in self.every_off() for one in off.node.with_inner_nodes())]:
            if any(_same_file(path, read) for at, read in node.reads.items() if not (shared and at in node.shared)):
                return f"{path} is an input of node '{node.full_id}', and an input is never overwritten."
            if any(_same_file(path, kept) for kept in node.keeps.values()):
                return f"{path} is kept from run to run by node '{node.full_id}'."
            if any(would_match(pattern, path) for pattern in node.patterns.values()):
                return f"{path} fits the pattern of node '{node.full_id}', so the next run would read it as input."
        if is_memory_file(path):
            return f"{path} is a memory file, which keeps review decisions and cluster ids."
        for node in writers:
            if any(_same_file(path, file) for at, file in node.writes.items() if not (shared and at in node.shared)):
                return f"{path} is also written by node '{node.full_id}'."
        return why_not_writable(path)


def _same_file(one: Path, other: Path) -> bool:
    try:
        return one.samefile(other)
    except OSError:
        return os.path.normcase(os.path.realpath(one)) == os.path.normcase(os.path.realpath(other))
