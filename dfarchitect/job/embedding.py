"""What a job becomes when another one uses it as a node."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from functools import reduce
from pathlib import Path
from typing import TYPE_CHECKING

from dfarchitect.columns import find
from dfarchitect.errors import Problem, SettingError
from dfarchitect.job import edits
from dfarchitect.job.model import Job
from dfarchitect.node.base import InputSchemas, OutputSchemas
from dfarchitect.node.embedding import TRIAL, JobEntry, JobExit, JobPort
from dfarchitect.node.ports import REJECTS, InputPort, OutputPort
from dfarchitect.node.registry import NodeTypes

if TYPE_CHECKING:
    from dfarchitect.job.planned import Plan, PlannedNode

MAX_NESTING = 8
MAX_EMBEDDED_JOBS = 200
PATH = ("path",)


@dataclass(frozen=True)
class Nesting:
    """Where a job stands among those that embed it."""

    files: tuple[Path | None, ...]
    """From the outermost job to this one."""
    prefix: str
    """What stands before the names of its nodes."""
    opened: list[Path]
    """Every embedded job so far, shared by the whole tree."""
    topic_prefix: str = ""
    """What stands before its nodes' topics. It outlasts the renaming of a node that embeds them."""

    def entering(self, file: Path, node_id: str, topic: str) -> Nesting:
        for n, outer in enumerate(self.files):
            if outer and outer.exists() and outer.samefile(file):
                circle = " → ".join(path.name for path in (*self.files[n:], file) if path)
                raise SettingError(PATH, f"A job cannot embed itself: {circle}.")
        if len(self.files) > MAX_NESTING:
            raise SettingError(PATH, f"Jobs can be embedded in each other {MAX_NESTING} deep at most.")
        if len(self.opened) >= MAX_EMBEDDED_JOBS:
            raise SettingError(PATH, f"A job can hold {MAX_EMBEDDED_JOBS} embedded jobs at most, at all depths.")
        self.opened.append(file)
        return Nesting((*self.files, file), f"{self.prefix}{node_id}/", self.opened, f"{self.topic_prefix}{topic}/")


@dataclass
class InnerJob:
    plan: Plan

    @property
    def entries(self) -> dict[str, PlannedNode]:
        return self._by_port(entering=True)

    @property
    def exits(self) -> dict[str, PlannedNode]:
        return self._by_port(entering=False)

    def off_ports(self, *, entering: bool) -> dict[str, str]:
        """The ports whose nodes do not run, each with the disabled node that is behind it."""
        kind, running = JobEntry if entering else JobExit, self._by_port(entering=entering)
        ends = ((off.node.node, off.cause) for off in self.plan.nodes.off.values())
        return {end.port_name: cause for end, cause in ends if isinstance(end, kind) and end.port_name not in running}

    def ports(self) -> tuple[tuple[InputPort, ...], tuple[OutputPort, ...]]:
        outputs = (self._output(name, node) for name, node in self.exits.items())
        return tuple(map(InputPort, self.entries)), tuple(sorted(outputs, key=lambda port: port.kind == "rejects"))

    def columns(self, inputs: InputSchemas) -> OutputSchemas:
        # A form may have asked before, with columns that were only likely.
        for node_id in self.plan.job.downstream(entry.id for entry in self.entries.values()):
            self.plan.nodes[node_id].output_columns, self.plan.nodes[node_id].problems = {}, []
        for port, entry in self.entries.items():
            entry.resolve_columns({TRIAL: inputs[port]})
        self.plan.work_out_columns()
        if problems := self.plan.problems:
            raise SettingError(PATH, "\n".join(map(self.located, problems)))
        columns = {port: node.output_columns.get(TRIAL) for port, node in self.exits.items()}
        if (known := columns.get(REJECTS.name)) and not find(known, "reason"):
            raise SettingError(PATH, f"The output '{REJECTS.name}' needs a column 'reason'.")
        return columns

    def located(self, problem: Problem) -> str:
        assert self.plan.path is not None
        return f"In {self.plan.path.name}, {problem}"

    def _by_port(self, *, entering: bool) -> dict[str, PlannedNode]:
        kind = JobEntry if entering else JobExit
        nodes = (self.plan.nodes[node_id] for node_id in self.plan.job.ids if node_id in self.plan.nodes)
        return {node.node.port_name: node for node in nodes if isinstance(node.node, kind)}

    def _output(self, name: str, exit_node: PlannedNode) -> OutputPort:
        """It carries the kind of table that reaches it, so rejects that are passed out still need a wire."""
        if name == REJECTS.name:
            return REJECTS
        for source in exit_node.sources.get("in", ()):
            for port in self.plan.nodes[source.node].outputs if source.node in self.plan.nodes else ():
                if port.name == source.port:
                    return replace(port, name=name)
        return OutputPort(name)


def without_trials(job: Job, types: NodeTypes) -> Job:
    """The job without the nodes that only serve to try it on its own."""
    entries, exits = (
        {node.id for node in job.nodes if node.type in types and issubclass(types[node.type], kind)}
        for kind in (JobEntry, JobExit)
    )
    feeding = [wire for wire in job.wires() if wire.node in entries]
    cut = reduce(edits.disconnect, feeding, job)
    after = cut.downstream(w.node for w in cut.wires() if w.source.node in exits) - exits
    needed = _feeders(cut, (cut.downstream(entries) - after) | exits)
    before = _feeders(job, [wire.source.node for wire in feeding])
    return edits.remove_nodes(cut, (after | cut.downstream(before - needed)) - needed)


def repeated_ports(nodes: Iterable[PlannedNode]) -> Iterable[PlannedNode]:
    seen = set()
    for planned in nodes:
        if isinstance(planned.node, JobPort):
            if (port := (isinstance(planned.node, JobEntry), planned.node.port_name)) in seen:
                yield planned
            seen.add(port)


def _feeders(job: Job, ids: Collection[str]) -> set[str]:
    return {feeder for node_id in ids for feeder in job.upstream(node_id)}
