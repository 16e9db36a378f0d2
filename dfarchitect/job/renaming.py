"""Carries new names of columns to the nodes that use them.

No node says where its columns come from. Given the same settings under new names it gives the same columns in the same
order, so comparing its output before and after finds derived names, and stops where a name means another column.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import NamedTuple

from dfarchitect.columns import Columns, name_key, names, numbered
from dfarchitect.job import edits
from dfarchitect.job.model import Job, JobNode, Source
from dfarchitect.job.plan import make_plan, with_likely_columns
from dfarchitect.job.planned import Plan
from dfarchitect.node.new_names import NewNames
from dfarchitect.node.registry import node_types
from dfarchitect.node.renaming import Renames, rewritten
from dfarchitect.node.settings import ANY_INPUT, OWN_OUTPUT
from dfarchitect.node.spec import SettingSpec, describe, labelled_place

Names = Mapping[Source, Sequence[str]]
"""The columns at each output port, where they are known."""


class Change(NamedTuple):
    node: str
    setting: str
    """In the words of the form."""
    before: str
    after: str


@dataclass(frozen=True)
class Carried:
    job: Job
    renames: Renames
    """Those that it started with."""
    changes: tuple[Change, ...]


def may_rename(before: JobNode, after: JobNode) -> bool:
    """Whether an edit touches a name. It reads no file."""
    found = NewNames(_spec(before), before.settings, after.settings)
    return bool(found.of_rows) or found.settings != before.settings


def after_edit(before: Job, after: Job, node_id: str, path: Path | None) -> Carried:
    """For two jobs that differ in the settings of one node."""
    node, old = before.node(node_id), names_in(before, path)
    spec = _spec(node)
    found = NewNames(spec, node.settings, after.node(node_id).settings)
    arriving = {name_key(name) for wire in node.wires() for name in old.get(wire.source, ())}
    own = {name: new for name, new in found.given.items() if name_key(name) not in arriving}
    only_renamed = names_in(edits.set_settings(before, node_id, rewritten(spec, found.settings, {}, own)[0]), path)
    after, changes = _rewrite(after, node_id, {}, own)
    new, started = names_in(after, path), {}
    for port in (port for port in old if port.node == node_id and port in new):
        moved = by_position(old[port], only_renamed.get(port, ())) or {}
        renames = _plainly_renamed(found.of_rows, old[port], new[port]) | moved
        started[port] = {name: to for name, to in renames.items() if to in new[port]}
    carried = carry(after, path, started)
    return Carried(carried.job, carried.renames or own, (*changes, *carried.changes))


def changed_headers(before: Sequence[str], after: Sequence[str]) -> dict[str, str]:
    """The renames in a file's header, if it is plainly the same file: at least half its names stand where they did."""
    renames = by_position(before, after) or {}
    is_plain = 2 * len(renames) <= len(before) and renames == _plainly_renamed(renames, before, after)
    return renames if is_plain else {}


def carry(job: Job, path: Path | None, started: Mapping[Source, Renames]) -> Carried:
    """For a job in which some ports already give the new names."""
    renames, changes = dict(started), []
    origins = {port.node for port in started}
    plan = with_likely_columns(make_plan(job, path))
    old, new = _names_before(job, plan, started), _names(plan)
    for node in _in_order(job, job.downstream(origins) - origins):
        by_port, agreed = _arriving(node, renames, old)
        if not by_port:
            continue
        job, made = _rewrite(job, node.id, by_port)
        changes += made
        if made:
            new = names_in(job, path)
        for port in (port for port in old if port.node == node.id and port in new):
            moved = by_position(old[port], new[port]) if agreed else None
            renames[port] = _plainly_renamed(by_port[ANY_INPUT], old[port], new[port]) if moved is None else moved
    return Carried(job, {name: to for found in started.values() for name, to in found.items()}, tuple(changes))


def names_in(job: Job, path: Path | None) -> dict[Source, list[str]]:
    return _names(with_likely_columns(make_plan(job, path)))


def _names_before(job: Job, plan: Plan, started: Mapping[Source, Renames]) -> Names:
    """As if those ports still gave the old names. The job before the edit will not do: it may differ in more."""
    origins = {port.node for port in started} & plan.nodes.keys()
    for name in origins:  # Settings that cannot be valid leave the columns of the nodes after it to be worked out.
        job = edits.set_settings(job, name, {"": None})
    before = make_plan(job, plan.path)
    for name in origins:
        given = plan.nodes[name].output_columns.items()
        before.nodes[name].output_columns = {
            port: found and _under_old_names(found, started.get(Source(name, port), {})) for port, found in given
        }
    before.work_out_columns()
    return _names(with_likely_columns(before))


def _under_old_names(columns: Columns, renames: Renames) -> Columns:
    back = {new: old for old, new in renames.items()}
    wanted = set(map(name_key, renames))
    taken = wanted | set(map(name_key, names(columns)))
    others = {name: numbered(name, taken) for name in names(columns) if name not in back and name_key(name) in wanted}
    return tuple(column._replace(name=(back | others).get(column.name, column.name)) for column in columns)


def _names(plan: Plan) -> dict[Source, list[str]]:
    nodes = plan.nodes.values()
    return {Source(n.id, port): names(found) for n in nodes for port, found in n.output_columns.items() if found}


def by_position(before: Sequence[str], after: Sequence[str]) -> dict[str, str] | None:
    if len(before) != len(after):
        return None
    return {old: new for old, new in zip(before, after, strict=True) if name_key(old) != name_key(new)}


def _in_order(job: Job, ids: set[str]) -> list[JobNode]:
    """Each after those that feed it, and none where wires make a cycle."""
    feeders = {node.id: [wire.source.node for wire in node.wires()] for node in job.nodes if node.id in ids}
    try:
        return [job.node(name) for name in TopologicalSorter(feeders).static_order() if name in ids]
    except CycleError:
        return []


def _plainly_renamed(renames: Renames, before: Sequence[str], after: Sequence[str]) -> dict[str, str]:
    """Those whose old name has gone, and whose new name has come."""
    were, are = set(map(name_key, before)), set(map(name_key, after))
    gone, come = were - are, are - were
    return {old: new for old, new in renames.items() if name_key(old) in gone and name_key(new) in come}


def _arriving(node: JobNode, renames: Mapping[Source, Renames], old: Names) -> tuple[dict[str, Renames], bool]:
    """By port, the renames on which its wires agree; and whether wires that are stacked agree on all."""
    wires: dict[str, list[Source]] = {ANY_INPUT: []}
    for wire in node.wires():
        wires.setdefault(wire.port, []).append(wire.source)
        wires[ANY_INPUT].append(wire.source)
    if not any(renames.get(source) for source in wires[ANY_INPUT]):
        return {}, True
    by_port: dict[str, Renames] = {}
    agreed = True
    for port, sources in wires.items():
        fates: dict[str, set[str]] = {}
        for source in sources:
            for name in old.get(source, ()):
                fates.setdefault(name_key(name), set()).add(name_key(renames.get(source, {}).get(name, name)))
        offered = {name: to for source in sources for name, to in renames.get(source, {}).items()}
        by_port[port] = {name: to for name, to in offered.items() if len(fates.get(name_key(name), ())) == 1}
        merges = len(sources) > 1 and any(name_key(to) in fates for to in offered.values())
        agreed &= port == ANY_INPUT or (by_port[port] == offered and not merges)
    # An input column that merely starts like a renamed one is not derived from it.
    by_port[OWN_OUTPUT] = {name: name for source in wires[ANY_INPUT] for name in old.get(source, ())}
    return by_port, agreed


def _rewrite(
    job: Job, node_id: str, by_port: Mapping[str, Renames], own: Renames | None = None
) -> tuple[Job, list[Change]]:
    node = job.node(node_id)
    spec = _spec(node)
    settings, made = rewritten(spec, node.settings, by_port, own) if by_port or own else ({}, [])
    changes = [Change(node_id, labelled_place(spec, one.place), one.before, one.after) for one in made]
    return edits.set_settings(job, node_id, settings) if made else job, changes


def _spec(node: JobNode) -> SettingSpec:
    node_class = node_types().get(node.type)
    return describe(node_class.settings_model) if node_class else SettingSpec("group")
