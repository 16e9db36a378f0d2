"""Validation: turns a job into nodes that can run, with their columns, or into its problems."""

import os
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import Any

from dfarchitect.columns import Columns
from dfarchitect.errors import JobError, Problem, SettingError, SettingPath, UserError, suggest
from dfarchitect.job import variables
from dfarchitect.job.binding import Scope, bind_columns, bind_settings
from dfarchitect.job.model import Job, JobNode, Source
from dfarchitect.node.base import InputSchemas, Node
from dfarchitect.node.ports import InputPort, OutputPort
from dfarchitect.node.registry import NodeTypes, node_types
from dfarchitect.node.spec import describe, leaves
from dfarchitect.staging import why_not_writable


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
    writes: dict[SettingPath, Path] = field(default_factory=dict)
    problems: list[Problem] = field(default_factory=list)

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

    @contextmanager
    def noting_problems(self) -> Iterator[None]:
        try:
            yield
        except UserError as error:
            self.add_problem(str(error), error.setting if isinstance(error, SettingError) else ())


@dataclass
class Plan:
    job: Job
    path: Path | None
    variables: dict[str, str]
    nodes: dict[str, PlannedNode]
    """In an order that they can run in."""

    @property
    def problems(self) -> list[Problem]:
        return [problem for node in self.nodes.values() for problem in node.problems]

    def require_valid(self, ids: Collection[str]) -> None:
        if problems := [problem for problem in self.problems if problem.node in ids]:
            raise JobError(*problems)

    def why_not_output(self, path: Path, writers: Iterable[PlannedNode]) -> str | None:
        """Why writing to `path` would fail or destroy something: an input, the job, or a writer's output."""
        if self.path and _same_file(path, self.path):
            return f"{path} is the job's own file."
        for node in self.nodes.values():
            if any(_same_file(path, read) for read in node.reads.values()):
                return f"{path} is an input of node '{node.id}', and an input is never overwritten."
        for node in writers:
            if any(_same_file(path, written) for written in node.writes.values()):
                return f"{path} is also written by node '{node.id}'."
        return why_not_writable(path)


def make_plan(
    job: Job, path: Path | None = None, overrides: Mapping[str, str] | None = None, types: NodeTypes | None = None
) -> Plan:
    """Validate a job that is saved at `path`, if anywhere, with some variables set by the caller."""
    overrides = overrides or {}
    known = [*job.variables, *(name for node in job.nodes for name in variables.references(node.settings))]
    if unknown := [name for name in overrides if name not in known]:
        raise JobError(*(f"The job has no variable '{name}'.{suggest(name, known)}" for name in unknown))
    path = path.absolute() if path else None
    scope = Scope({**job.variables, **overrides}, overrides.keys(), path.parent if path else Path.cwd())
    types = node_types() if types is None else types
    nodes = {node.id: _bind(node, scope, types) for node in job.nodes}
    plan = Plan(job, path, dict(scope.variables), {name: nodes[name] for name in _run_order(nodes)})
    writers: list[PlannedNode] = []
    for node in plan.nodes.values():
        _check_wires(node, nodes)
        _check_files(node, plan, writers)
        if node.node and not any(problem.setting for problem in node.problems):
            with node.noting_problems():
                node.node.check()
        _work_out_columns(node, nodes)
        if node.writes:
            writers.append(node)
    return plan


def _bind(saved: JobNode, scope: Scope, types: NodeTypes) -> PlannedNode:
    node = PlannedNode(saved.id, types.get(saved.type), {})
    for wire in saved.wires():
        node.sources.setdefault(wire.port, []).append(wire.source)
    if node.node_class is None:
        node.add_problem(f"The node type '{saved.type}' is not installed.{suggest(saved.type, types)}")
        return node
    settings, faults = bind_settings(node.node_class.settings_model, saved.settings, scope)
    for fault in faults:
        node.add_problem(str(fault), fault.setting)
    if settings is not None:
        node.node = node.node_class(settings)
        node.node.feeders = {port: list(map(str, wires)) for port, wires in node.sources.items()}
        for place, spec, value in leaves(describe(type(settings)), settings):
            if spec.file:
                (node.reads if spec.file.mode == "read" else node.writes)[place] = value
    ports: Any = node.node or node.node_class
    node.inputs, node.outputs = ports.inputs, ports.outputs
    return node


def _run_order(nodes: Mapping[str, PlannedNode]) -> list[str]:
    feeders = {
        node.id: [source.node for wires in node.sources.values() for source in wires if source.node in nodes]
        for node in nodes.values()
    }
    while True:
        try:
            return list(TopologicalSorter(feeders).static_order())
        except CycleError as error:
            cycle = error.args[1]
            nodes[cycle[0]].add_problem(f"The wires make a cycle: {' → '.join(cycle)}.")
            feeders[cycle[0]] = []


def _check_wires(node: PlannedNode, nodes: Mapping[str, PlannedNode]) -> None:
    ports = {port.name: port for port in node.inputs}
    for port in node.inputs:
        wires = len(node.sources.get(port.name, ()))
        if port.required and not wires:
            node.add_problem(f"The input '{port.name}' is missing: wire another node to it.")
        if wires > 1 and not port.many:
            node.add_problem(f"The input '{port.name}' takes one wire, not {wires}.")
    for name, sources in node.sources.items():
        if node.node_class and name not in ports:
            node.add_problem(f"It has no input '{name}'.{suggest(name, ports)}")
        for source in sources:
            feeder = nodes.get(source.node)
            if feeder is None:
                hint = suggest(source.node, (other for other in nodes if other != node.id))
                node.add_problem(f"The input '{name}' names the missing node '{source.node}'.{hint}")
            elif feeder.node and source.port not in (outputs := [port.name for port in feeder.outputs]):
                hint = suggest(source.port, outputs)
                node.add_problem(f"The input '{name}' names the missing output '{source.port}' of '{feeder.id}'.{hint}")


def _check_files(node: PlannedNode, plan: Plan, writers: Iterable[PlannedNode]) -> None:
    for place, path in node.reads.items():
        if not os.access(path, os.F_OK):
            node.add_problem(f"{path} does not exist.", place)
    for place, path in node.writes.items():
        try:
            fault = plan.why_not_output(path, writers)
        except OSError as error:
            fault = f"Cannot write {path}: {error.strerror}."
        if fault:
            node.add_problem(fault, place)


def _work_out_columns(node: PlannedNode, nodes: Mapping[str, PlannedNode]) -> None:
    node.input_columns = {
        port: [nodes[s.node].output_columns.get(s.port) if s.node in nodes else None for s in sources]
        for port, sources in node.sources.items()
    }
    known = {port: [c for c in wires if c is not None] for port, wires in node.input_columns.items()}
    if node.node and not node.problems and known == node.input_columns:
        node.resolve_columns(known)


def _same_file(one: Path, other: Path) -> bool:
    try:
        return one.samefile(other)
    except OSError:
        return os.path.normcase(os.path.realpath(one)) == os.path.normcase(os.path.realpath(other))
