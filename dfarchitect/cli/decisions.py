"""`decisions list`, `export` and `import`."""

from __future__ import annotations

import argparse
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from dfarchitect.cli.terminal import say
from dfarchitect.errors import UserError, suggest
from dfarchitect.job.file import SUFFIX, load
from dfarchitect.job.plan import make_plan
from dfarchitect.phrases import counted

if TYPE_CHECKING:
    from dfarchitect.job.planned import Plan
    from dfarchitect.memory.file import Memory


def add_commands(parsers: argparse._SubParsersAction[argparse.ArgumentParser]) -> None:
    parser = parsers.add_parser("decisions", help="list, export or import review decisions")
    verbs = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    shared = argparse.ArgumentParser(add_help=False)
    shared.add_argument("place", type=Path, metavar="JOB", help="a job, or a memory file")
    shared.add_argument("--node", metavar="NAME", help="needed if several nodes keep decisions")
    verbs.add_parser("list", parents=[shared], help="print those in force").set_defaults(command=show)
    export = verbs.add_parser("export", parents=[shared], help="write them as CSV")
    export.add_argument("file", type=Path, nargs="?", metavar="FILE", help="unless given, standard output")
    export.add_argument("-o", "--output", type=Path, metavar="FILE", help="the same")
    export.set_defaults(command=write)
    load = verbs.add_parser("import", parents=[shared], help="add those of a CSV file")
    load.add_argument("file", type=Path, metavar="FILE", help="an export, or just two keys and a verdict on each line")
    load.set_defaults(command=read)


def show(arguments: argparse.Namespace) -> None:
    from dfarchitect.memory.decisions import in_force
    from dfarchitect.memory.fingerprints import GUESSED
    from dfarchitect.memory.verdicts import records_of

    total = 0
    for name, memory in _memories(arguments, plan_at(arguments.place)).items():
        for decision, who, time in in_force(memory):
            subject = [
                repr(one.record) + ("" if one.source == "1" or GUESSED in one.source else f" of source {one.source}")
                for one in records_of(decision)
            ]
            subject += [f"{decision.field!r}: {decision.value!r}"] if decision.kind == "value" else []
            outcome = "" if decision.correction is None else f" as {decision.correction!r}"
            print(f"{time:%Y-%m-%d %H:%M} UTC  {who}  {name}  {' and '.join(subject)}: {decision.verdict}{outcome}")
            total += 1
    say(f"{counted(total, 'decision')} in force.")


def write(arguments: argparse.Namespace) -> None:
    from dfarchitect.memory.decisions import in_force
    from dfarchitect.memory.exchange import as_csv, export_decisions

    plan = plan_at(arguments.place)
    memory, path = _only(_memories(arguments, plan)), arguments.file or arguments.output
    if not path:
        sys.stdout.buffer.write(as_csv(in_force(memory)).encode())
    elif plan and (fault := plan.why_not_output(path.absolute(), plan.every_node())):
        raise UserError(fault)
    else:
        say(f"Wrote {counted(export_decisions(memory, path), 'decision')} to {path}")


def read(arguments: argparse.Namespace) -> None:
    from dfarchitect.memory.exchange import import_decisions

    memories = _memories(arguments, plan_at(arguments.place), may_be_new=True)
    say(str(import_decisions(_only(memories), arguments.file)))


def plan_at(place: Path) -> Plan | None:
    """None for a memory file."""
    return make_plan(load(place), place) if place.suffix.lower() == SUFFIX else None


def _memories(arguments: argparse.Namespace, plan: Plan | None, *, may_be_new: bool = False) -> dict[str, Memory]:
    from dfarchitect.memory.file import Memory
    from dfarchitect.memory.topics import topics
    from dfarchitect.node.remembering import RememberingNode
    from dfarchitect.setup.job import MATCH

    place, wanted = arguments.place, arguments.node
    if plan:
        nodes = (one.node for one in plan.every_node() if isinstance(one.node, RememberingNode))
        found = {node.full_id: node.memory for node in nodes if node.memory}
    elif not place.exists() and not may_be_new:
        raise UserError(f"There is no job or memory file {place}.")
    else:
        names = [wanted] if wanted and may_be_new else topics(place) or [MATCH]
        found = {name: Memory(place, name) for name in names}
    if not found:
        raise UserError(f"No valid node of {place.name} keeps decisions.")
    if wanted and wanted not in found:
        raise UserError(f"No node '{wanted}' keeps decisions in {place.name}.{suggest(wanted, found)}")
    return {wanted: found[wanted]} if wanted else found


def _only(memories: dict[str, Memory]) -> Memory:
    if len(set(memories.values())) > 1:
        raise UserError(f"Several nodes keep decisions. Choose with --node: {', '.join(memories)}.")
    return next(iter(memories.values()))
