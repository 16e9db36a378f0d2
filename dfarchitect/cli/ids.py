"""`ids`: the merges and splits that a memory file has logged."""

from __future__ import annotations

import argparse
import csv
import sys
from pathlib import Path

from dfarchitect.cli.decisions import plan_at
from dfarchitect.errors import UserError


def add_commands(parsers: argparse._SubParsersAction[argparse.ArgumentParser]) -> None:
    parser = parsers.add_parser("ids", help="print the merges and splits of kept cluster ids, as CSV")
    parser.add_argument("place", type=Path, metavar="JOB", help="a job, or a memory file")
    parser.set_defaults(command=show)


def show(arguments: argparse.Namespace) -> None:
    from dfarchitect.memory.ids.store import LOG_HEADER, whole_log
    from dfarchitect.node.id_keeping import IdKeepingNode

    place: Path = arguments.place
    if plan := plan_at(place):
        nodes = (one.node for one in plan.every_node())
        memories = [node.memory for node in nodes if isinstance(node, IdKeepingNode) and node.keeps_ids and node.memory]
        if not memories:
            raise UserError(f"No valid node of {place.name} keeps ids.")
        rows = [row for memory in memories for row in whole_log(memory.path) if row[0] == memory.topic]
    elif place.exists():
        rows = whole_log(place)
    else:
        raise UserError(f"There is no job or memory file {place}.")
    csv.writer(sys.stdout, lineterminator="\n").writerows([LOG_HEADER, *rows])
