"""Finds the problems of bound nodes: in their wires, their files, their settings and their columns."""

import os
from collections.abc import Iterable, Mapping

from dfarchitect.errors import suggest
from dfarchitect.job.embedding import PATH, repeated_ports
from dfarchitect.job.planned import Plan, PlannedNode


def check_job(plan: Plan, outermost: Plan, writers: list[PlannedNode]) -> None:
    """Files are checked against those of the outermost job and of every job in it."""
    everyone = outermost.every_node()
    for node in repeated_ports(plan.nodes.values()):
        node.add_problem("Another node gives the job a port of this name.", ("name",))
    for node in plan.nodes.values():
        _check_wires(node, plan.nodes)
        if node.node:
            _check_files(node, outermost, writers)
        if node.inner:
            check_job(node.inner.plan, outermost, writers)
            for problem in node.inner.plan.problems:
                node.add_problem(node.inner.located(problem), PATH)
        if node.node and not any(problem.setting for problem in node.problems):
            with node.noting_problems():
                node.node.check()
                node.node.check_beside([one.node for one in everyone if one.node and one is not node])
        plan.give_columns(node)
        if node.writes:
            writers.append(node)


def _check_wires(node: PlannedNode, nodes: Mapping[str, PlannedNode]) -> None:
    ports = {port.name: port for port in node.inputs}
    for port in node.inputs:
        wires = len(node.sources.get(port.name, ()))
        if port.required and not wires and node.ports_known:
            node.add_problem(f"The input '{port.name}' is missing: wire another node to it.")
        if wires > 1 and not port.many:
            node.add_problem(f"The input '{port.name}' takes one wire, not {wires}.")
    for name, sources in node.sources.items():
        if node.ports_known and name not in ports:
            node.add_problem(f"It has no input '{name}'.{suggest(name, ports)}")
        for source in sources:
            feeder = nodes.get(source.node)
            if feeder is None:
                hint = suggest(source.node, (other for other in nodes if other != node.id))
                node.add_problem(f"The input '{name}' names the missing node '{source.node}'.{hint}")
            elif feeder.node and feeder.ports_known and source.port not in (outs := [p.name for p in feeder.outputs]):
                hint = suggest(source.port, outs)
                node.add_problem(f"The input '{name}' names the missing output '{source.port}' of '{feeder.id}'.{hint}")


def _check_files(node: PlannedNode, plan: Plan, writers: Iterable[PlannedNode]) -> None:
    for place, pattern in node.patterns.items():
        if (*place, 0) not in node.reads:
            node.add_problem(f"No file matches {pattern}.", place)
    for place, path in node.reads.items():
        if not os.access(path, os.F_OK):
            node.add_problem(f"{path} does not exist.", place)
    for place, path in node.writes.items():
        try:
            fault = plan.why_not_output(path, writers, shared=place in node.shared)
        except OSError as error:
            fault = f"Cannot write {path}: {error.strerror}."
        if fault:
            node.add_problem(fault, place)
