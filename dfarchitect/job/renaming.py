"""Carries new names of columns to the nodes that use them.

No node says where its columns come from. Given the same settings under new names it gives the same columns in the same
order, so comparing its output before and after finds derived names, and stops where a name means another column.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

from dfarchitect.columns import Columns, name_key, names, numbered
from dfarchitect.errors import UserError
from dfarchitect.job import edits
from dfarchitect.job.model import Job, JobNode, Source
from dfarchitect.job.plan import make_plan, with_likely_columns
from dfarchitect.job.planned import Plan, PlannedNode
from dfarchitect.job.relocation import path_from
from dfarchitect.job.rewriting import Change, Left, Rewriting, spec_of, with_setting
from dfarchitect.job.variables import literal_throughout, with_built_ins
from dfarchitect.node.base import OutputSchemas
from dfarchitect.node.embedding import TRIAL, Embedding
from dfarchitect.node.new_names import NewNames
from dfarchitect.node.renaming import Renames, new_name, rewritten
from dfarchitect.node.settings import ANY_INPUT, OWN_OUTPUT
from dfarchitect.node.spec import leaves
from qkb import KnowledgeError

Names = Mapping[Source, Sequence[str]]
"""The columns at each output port, where they are known."""


@dataclass(frozen=True)
class Carried:
    job: Job
    renames: Renames
    """Those that it started with."""
    changes: tuple[Change, ...]
    left: tuple[Left, ...]


def may_rename(before: JobNode, after: JobNode) -> bool:
    """Whether an edit touches a name. It reads no file."""
    found = NewNames(spec_of(before), before.settings, after.settings)
    return bool(found.of_rows) or found.settings != before.settings


def after_edit(before: Job, after: Job, node_id: str, path: Path | None) -> Carried:
    """For two jobs that differ in the settings of one node."""
    node, old = before.node(node_id), names_in(before, path)
    spec = spec_of(node)
    found = NewNames(spec, node.settings, after.node(node_id).settings)
    arriving = {name_key(name) for wire in node.wires() for name in old.get(wire.source, ())}
    own = {name: new for name, new in found.given.items() if name_key(name) not in arriving}
    only_renamed = names_in(edits.set_settings(before, node_id, rewritten(spec, found.settings, {}, own)[0]), path)
    carrier = _Carrier(Rewriting(after, with_built_ins(after.variables)), (path,))
    carrier.edit.rewrite(node_id, {}, own)
    new, started = _names(carrier.plan()), {}
    for port in (port for port in old if port.node == node_id and port in new):
        moved = by_position(old[port], only_renamed.get(port, ())) or {}
        renames = _plainly_renamed(found.of_rows, old[port], new[port]) | moved
        started[port] = {name: to for name, to in renames.items() if to in new[port]}
    carrier.spread(started)
    return carrier.result(_together(started) or own)


def changed_headers(before: Sequence[str], after: Sequence[str]) -> dict[str, str]:
    """The renames in a file's header, if it is plainly the same file: at least half its names stand where they did."""
    renames = by_position(before, after) or {}
    is_plain = 2 * len(renames) <= len(before) and renames == _plainly_renamed(renames, before, after)
    return renames if is_plain else {}


def carry(job: Job, path: Path | None, started: Mapping[Source, Renames]) -> Carried:
    """For a job in which some ports already give the new names."""
    carrier = _Carrier(Rewriting(job, with_built_ins(job.variables)), (path,))
    carrier.spread(started)
    return carrier.result(_together(started))


def names_in(job: Job, path: Path | None) -> dict[Source, list[str]]:
    return _names(with_likely_columns(make_plan(job, path)))


class _Carrier:
    """Where a name cannot be changed, it goes on as if it had been: the nodes after it are then right once it is."""

    def __init__(self, edit: Rewriting, files: tuple[Path | None, ...]) -> None:
        """`files` lead from the outermost job to this one."""
        self.edit, self._files = edit, files
        self.given: dict[str, OutputSchemas] = {}
        """The nodes whose columns are not to be worked out from their settings."""
        self.left: list[Left] = []

    def plan(self, given: Mapping[str, OutputSchemas] | None = None) -> Plan:
        job, given = self.edit.spelt, {**self.given, **(given or {})}
        for name in given:  # Settings that cannot be valid leave the columns of the nodes after it to be worked out.
            job = edits.set_settings(job, name, {"": None})
        plan = make_plan(job, self._files[-1])
        for name in given.keys() & plan.nodes.keys():
            plan.nodes[name].output_columns = dict(given[name])
        plan.work_out_columns()
        return with_likely_columns(plan)

    def spread(self, started: Mapping[Source, Renames]) -> None:
        job, plan, renames = self.edit.job, self.plan(), dict(started)
        origins = {port.node for port in started}
        # As if those ports still gave the old names. The job before the edit will not do: it may differ in more.
        as_before = {
            name: {
                port: found and _under_old_names(found, started.get(Source(name, port), {}))
                for port, found in plan.nodes[name].output_columns.items()
            }
            for name in origins & plan.nodes.keys()
        }
        old, new = _names(self.plan(as_before)), _names(plan)
        for node in _in_order(job, job.downstream(origins) - origins):
            by_port, agreed = _arriving(node, renames, old)
            if not by_port:
                continue
            before, off = self.edit.spelt, plan.nodes.off.get(node.id)
            planned = off.node if off else plan.nodes[node.id]
            self.edit.rewrite(node.id, by_port)
            self._map_names_in_files(planned, by_port[ANY_INPUT])
            if planned.inner:
                self._enter(planned, by_port, runs=not off)
            if self.edit.spelt is not before or node.id in self.given:
                new = _names(plan := self.plan())
            for port in (port for port in old if port.node == node.id and port in new):
                moved = by_position(old[port], new[port]) if agreed else None
                renames[port] = _plainly_renamed(by_port[ANY_INPUT], old[port], new[port]) if moved is None else moved

    def result(self, renames: Renames) -> Carried:
        job, settled = self.edit.job, self.edit.settle_variables()
        job = edits.set_variables(job, job.variables | settled.values) if settled.values else job
        return Carried(job, renames, (*self.edit.changes, *settled.changes), (*settled.left, *self.left))

    def _map_names_in_files(self, planned: PlannedNode, renames: Renames) -> None:
        with suppress(UserError, KnowledgeError):  # The node shows that its file cannot be read.
            for named in planned.node.named_in_files() if planned.node else ():
                if new := new_name(renames, named.column):
                    self.edit.add(planned.id, named.setting, {**named.entry, "column": new}, named.column, new)
                    why = f"It is in {self._shown(named.file)}. The update maps it to ‘{new}’."
                    self.left.append(Left(planned.id, "Shared file", named.column, why))

    def _enter(self, planned: PlannedNode, by_port: Mapping[str, Renames], *, runs: bool) -> None:
        """Follows the names through an embedded job, and keeps only what that asks of its variables."""
        assert planned.inner is not None
        assert isinstance(planned.node, Embedding)
        file = planned.node.job_file.resolve()
        if any(outer and outer.resolve() == file for outer in self._files):
            return
        inner, started = _Carrier(_on_its_own(planned.inner.plan), (*self._files, planned.node.job_file)), {}
        for port, entry in planned.inner.entries.items():
            if columns := next(iter(planned.input_columns.get(port, ())), None):
                inner.given[entry.id], started[Source(entry.id)] = {"out": columns}, by_port.get(port, {})
                inner.edit.rewrite(entry.id, {TRIAL: by_port.get(port, {})})
        inner.spread(started)
        settled, passed = inner.edit.settle_variables(), list(planned.node.variables)
        self.edit.note_renames(*inner.edit.renames)
        for name, value in settled.values.items():
            old = inner.edit.values[name]
            if name in passed:
                texts = (str(literal_throughout(old)), str(literal_throughout(value)))
                self.edit.put(planned.id, ("variables", passed.index(name), "value"), *texts)
            else:
                self.edit.add(
                    planned.id, "variables", {"name": name, "value": value}, f"{name}: {old}", f"{name}: {value}"
                )
        why = f"It is in {self._shown(planned.node.job_file)}. Change it there."
        left = [Left(node, setting, text, why) for node, setting, text, _ in (*inner.edit.changes, *settled.left)]
        self.left += [one._replace(node=f"{planned.id}/{one.node}") for one in (*left, *inner.left)]
        if runs and (left or inner.left):
            nodes, exits = inner.plan().nodes, planned.inner.exits.items()
            self.given[planned.id] = {port: nodes[node.id].output_columns.get(TRIAL) for port, node in exits}

    def _shown(self, file: Path) -> str:
        return path_from(self._files[0].absolute().parent if self._files[0] else Path.cwd(), file)


def _on_its_own(inner: Plan) -> Rewriting:
    """An embedded job, to be planned without the outer one, from whose folder some of its paths may start."""
    edit = Rewriting(inner.drawn or inner.job, inner.variables)
    for planned in inner.nodes.values():
        settings = planned.node.settings if planned.node and planned.id not in inner.nodes.off else None
        for place, leaf, value in leaves(spec_of(edit.job.node(planned.id)), settings):
            if leaf.kind == "path":
                edit.spelt = with_setting(edit.spelt, planned.id, place, literal_throughout(str(value)))
    return edit


def _together(started: Mapping[Source, Renames]) -> dict[str, str]:
    return {name: to for found in started.values() for name, to in found.items()}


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
