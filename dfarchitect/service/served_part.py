"""Finds the part of a job that is served, and refuses a job that cannot be."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import reduce
from pathlib import Path

from dfarchitect.errors import JobError, Problem
from dfarchitect.job import edits
from dfarchitect.job.model import Job
from dfarchitect.job.plan import make_plan
from dfarchitect.job.planned import Plan, PlannedNode
from dfarchitect.job.variables import RUN_DATE, references, with_built_ins
from dfarchitect.node.base import Category
from dfarchitect.node.batch_node import BatchNode
from dfarchitect.node.registry import NodeTypesOnDemand
from dfarchitect.node.service_ends import ServiceEntry, ServiceExit


@dataclass(frozen=True)
class ServedPart:
    plan: Plan
    """Only the nodes that the Service Outputs need."""
    entry: PlannedNode
    records: PlannedNode
    rejecting: list[PlannedNode]
    per_request: set[str]
    """The nodes that depend on the request."""
    left_out: list[str]
    job: Job
    given: Mapping[str, str]
    """The variables that were set."""
    follows_the_date: bool
    """Whether it uses `run_date`, and that is not set to one day."""

    def keeping_row_ids(self) -> set[str]:
        """The nodes at which a row's id still tells its place in the request."""
        found = {self.entry.id}
        for planned in self.plan.nodes.values():
            feeders = _feeders(planned, reference=False)
            if len(feeders) == 1 and feeders[0] in found and planned.node and planned.node.keeps_row_ids():
                found.add(planned.id)
        return found

    def judges_rows_alone(self) -> bool:
        """Whether no record of a request can change the answer for another, and each can be told in the answer."""
        return self.per_request <= self.keeping_row_ids() and all(
            planned.node
            and not planned.inner
            and planned.node.judges_rows_alone()
            and self.per_request.isdisjoint(_feeders(planned, reference=True))
            for planned in map(self.plan.nodes.__getitem__, self.per_request)
        )

    def is_outdated(self) -> bool:
        return self.follows_the_date and with_built_ins({})[RUN_DATE] != self.plan.variables[RUN_DATE]

    def renewed(self) -> "ServedPart":
        assert self.plan.path is not None
        return served_part(self.job, self.plan.path, self.given)


def served_part(job: Job, path: Path, variables: Mapping[str, str]) -> ServedPart:
    types = NodeTypesOnDemand()
    entries, exits = (
        [
            node.id
            for node in job.nodes
            if not node.disabled and node.type in types and issubclass(types[node.type], kind)
        ]
        for kind in (ServiceEntry, ServiceExit)
    )
    if len(entries) != 1:
        raise JobError(f"To be served, a job needs one Service Input. This one has {len(entries) or 'none'}.")
    if not exits:
        raise JobError("To be served, a job needs a Service Output. This one has none.")
    cut = reduce(edits.disconnect, [wire for wire in job.wires() if wire.node in entries], job)
    needed = {node_id for exit_id in exits for node_id in cut.upstream(exit_id)} | set(entries)
    left_out = [node_id for node_id in job.ids if node_id not in needed]
    plan = make_plan(edits.remove_nodes(cut, left_out), path, variables, types)
    plan.require_valid(plan.nodes)
    # An exit for the rejects of a disabled node is not missed. Asking for any other that is skipped says why.
    exits = [exit_id for exit_id in exits if exit_id in plan.nodes or not _is_rejecting(plan.nodes.off[exit_id].node)]
    per_request = plan.job.downstream(entries)
    ends = [plan.nodes[exit_id] for exit_id in exits]
    rejecting = [end for end in ends if _is_rejecting(end)]
    if (count := len(ends) - len(rejecting)) != 1:
        raise JobError(f"A served job needs one Service Output for the records. This one has {count or 'none'}.")
    unfed = "The Service Input does not lead here, so every request would get the same rows."
    problems = [Problem(unfed, end.id) for end in ends if end.id not in per_request]
    if problems := [*problems, *_unservable(plan, per_request)]:
        raise JobError(*problems)
    [records] = [end for end in ends if end not in rejecting]
    follows = RUN_DATE not in {**job.variables, **variables} and _uses_the_date(plan)
    return ServedPart(plan, plan.nodes[entries[0]], records, rejecting, per_request, left_out, job, variables, follows)


def _is_rejecting(end: PlannedNode) -> bool:
    return isinstance(end.node, ServiceExit) and end.node.rejecting


def _feeders(planned: PlannedNode, *, reference: bool) -> list[str]:
    ports = (port for port in planned.inputs if port.reference == reference)
    return [source.node for port in ports for source in planned.sources.get(port.name, ())]


def _uses_the_date(plan: Plan) -> bool:
    jobs = [plan.job, *(one.inner.plan.job for one in plan.every_node() if one.inner)]
    return any(RUN_DATE in references(node.settings) for job in jobs for node in job.nodes)


def _unservable(plan: Plan, per_request: set[str]) -> Iterator[Problem]:
    for planned in plan.nodes.values():
        for one in planned.with_inner_nodes():
            if effect := _effect(one):
                advice = "Turn that off, or wire the node after the Service Output, where only a run reaches it."
                yield Problem(f"It {effect}, which a served job never does. {advice}", one.full_id)
        depends = {source.node in per_request for wires in planned.sources.values() for source in wires}
        if isinstance(planned.node, BatchNode) and len(depends) > 1:
            yield Problem(
                "It would match all its sources again for each request, and learn from the request. "
                "To look records up in a reference, use Find on File.",
                planned.id,
            )


def _effect(planned: PlannedNode) -> str | None:
    node = planned.node
    assert node is not None
    if node.category == Category.MONITORING and not node.cacheable:
        return "sends alerts or records a history"
    if node.commits:
        return "keeps ids or records"
    return "writes to a file or a database" if planned.writes or not planned.outputs else None
