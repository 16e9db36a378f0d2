"""Validation: turns a job into nodes that can run, with their columns, or into its problems."""

import os
from collections.abc import Mapping
from copy import copy
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import Any

from dfarchitect.errors import JobError, SettingError, suggest
from dfarchitect.file_patterns import files_of, is_pattern
from dfarchitect.job import variables
from dfarchitect.job.binding import Scope, bind_settings, named_inputs
from dfarchitect.job.checks import check_job
from dfarchitect.job.disabling import switch_off
from dfarchitect.job.embedding import PATH, InnerJob, Nesting, without_trials
from dfarchitect.job.file import load
from dfarchitect.job.model import Job, JobNode
from dfarchitect.job.planned import Plan, PlannedNode, RunningNodes
from dfarchitect.node.embedding import Embedding
from dfarchitect.node.registry import NodeTypes, NodeTypesOnDemand
from dfarchitect.node.settings import get_at
from dfarchitect.node.spec import describe, leaves


def make_plan(
    job: Job, path: Path | None = None, overrides: Mapping[str, str] | None = None, types: NodeTypes | None = None
) -> Plan:
    """Validate a job that is saved at `path`, if anywhere, with some variables set by the caller."""
    overrides = overrides or {}
    known = _variable_names(job)
    if unknown := [name for name in overrides if name not in known]:
        raise JobError(*(f"The job has no variable '{name}'.{suggest(name, known)}" for name in unknown))
    path = path.absolute() if path else None
    folder = path.parent if path else Path.cwd()
    values = variables.with_built_ins({**job.variables, **overrides})
    variables.require_valid_built_ins(values)
    # A date is no path: setting it must not move `${run_date}/out.csv` to the working folder.
    scope = Scope(values, {name: Path.cwd() for name in overrides if name != variables.RUN_DATE}, folder)
    plan = _bind_job(job, scope, NodeTypesOnDemand() if types is None else types, Nesting((path,), "", []))
    check_job(plan, plan, [])
    return plan


def with_likely_columns(plan: Plan) -> Plan:
    """A copy for forms, never for a run, in which the columns that nodes are likely to give count as known."""
    if all(None not in node.output_columns.values() for node in plan.nodes.values()):
        return plan
    nodes = {
        name: replace(node, node=copy(node.node), problems=list(node.problems)) for name, node in plan.nodes.items()
    }
    for node in nodes.values():
        if not node.output_columns:
            if node.node:  # Binding columns respells them in the settings.
                node.node.settings = node.node.settings.model_copy(deep=True)
            node.work_out_columns(nodes)
        if node.node and None in node.output_columns.values():
            with node.noting_problems():
                node.output_columns = {**node.output_columns, **node.node.likely_columns()}
    return replace(plan, nodes=RunningNodes(nodes, plan.nodes.off))


def _variable_names(job: Job) -> list[str]:
    used = (name for node in job.nodes for name in variables.references(node.settings))
    return [*job.variables, *used, variables.RUN_DATE]


def _bind_job(job: Job, scope: Scope, types: NodeTypes, nesting: Nesting) -> Plan:
    nodes = {saved.id: _bind(saved, scope, types) for saved in job.nodes}
    for saved, node in zip(job.nodes, nodes.values(), strict=True):
        node.prefix = nesting.prefix
        if node.node:
            node.node.job_path, node.node.full_id = nesting.files[0], node.full_id
            node.node.topic_prefix = nesting.topic_prefix
        if isinstance(node.node, Embedding) and os.access(node.node.job_file, os.F_OK):
            with node.noting_problems():
                node.inner = _embed(node.node, saved, scope, types, nesting)
                node.inputs, node.outputs = node.node.inputs, node.node.outputs
    order, cycles = _run_order(nodes)
    plan = Plan(job, nesting.files[-1], dict(scope.variables), RunningNodes({name: nodes[name] for name in order}))
    plan = switch_off(plan)
    for cycle in cycles:
        for name in [name for name in cycle if name in plan.nodes][:1]:
            plan.nodes[name].add_problem(f"The wires make a cycle: {' → '.join(cycle)}.")
    return plan


def _embed(node: Embedding[Any], saved: JobNode, outer: Scope, types: NodeTypes, nesting: Nesting) -> InnerJob:
    nesting = nesting.entering(node.job_file, saved.id, node.settings.topic or saved.id)
    try:
        job = load(node.job_file)
    except JobError as error:
        raise SettingError(PATH, str(error)) from error
    known, starts = _variable_names(job), {}
    for n, name in enumerate(node.variables):
        if name == variables.RUN_DATE:
            raise SettingError(("variables", n, "name"), f"An embedded job always has the outer job's '{name}'.")
        if name not in known:
            message = f"{node.job_file.name} has no variable '{name}'.{suggest(name, known)}"
            raise SettingError(("variables", n, "name"), message)
        starts[name] = outer.start_of(get_at(saved.settings, ("variables", n)).get("value"))
    run_date = {variables.RUN_DATE: outer.variables[variables.RUN_DATE]}
    scope = Scope(job.variables | node.variables | run_date, starts, node.job_file.parent)
    inner = InnerJob(_bind_job(without_trials(job, types), scope, types, nesting))
    node.inputs, node.outputs = inner.ports()
    node.inner_columns = inner.columns
    node.row_local = all(one.node and one.node.row_local for one in inner.plan.nodes.values() if one.outputs)
    return inner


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
    if settings is None:
        # Its problems stop no run while it is disabled or the run ends before it, and its files must outlive that.
        paths = named_inputs(node.node_class.settings_model, saved.settings, scope)
    else:
        node.node = node.node_class(settings)
        node.node.feeders = {port: list(map(str, wires)) for port, wires in node.sources.items()}
        paths = leaves(describe(type(settings)), settings)
    for place, spec, value in paths:
        if spec.file and spec.file.many and is_pattern(value):
            node.patterns[place] = value
            node.reads |= {(*place, n): file for n, file in enumerate(files_of(value))}
        elif spec.file:
            {"read": node.reads, "write": node.writes, "keep": node.keeps}[spec.file.mode][place] = value
            node.shared |= {place} if spec.file.shared else set()
    ports: Any = node.node or node.node_class
    node.inputs, node.outputs = ports.inputs, ports.outputs
    return node


def _run_order(nodes: Mapping[str, PlannedNode]) -> tuple[list[str], list[list[str]]]:
    """And the cycles that had to be cut for it."""
    cycles: list[list[str]] = []
    feeders = {
        node.id: [source.node for wires in node.sources.values() for source in wires if source.node in nodes]
        for node in nodes.values()
    }
    while True:
        try:
            return list(TopologicalSorter(feeders).static_order()), cycles
        except CycleError as error:
            cycles.append(error.args[1])
            feeders[cycles[-1][0]] = []
