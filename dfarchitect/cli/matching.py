"""`dedupe` and `link`: build a matching job for some files, and run it."""

from __future__ import annotations

import argparse
import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from dfarchitect.cli import file_jobs
from dfarchitect.cli.terminal import say, tell_reviews
from dfarchitect.errors import UserError
from dfarchitect.phrases import counted

if TYPE_CHECKING:
    from dfarchitect.engine.report import RunReport
    from dfarchitect.job.planned import Plan

_MEGABYTES_PER_CORE = 280
_TIMES_THE_INPUT = 6


def add_commands(parsers: argparse._SubParsersAction[argparse.ArgumentParser]) -> None:
    dedupe = parsers.add_parser("dedupe", help="find the duplicates in a file, with no settings")
    dedupe.add_argument("files", type=Path, nargs=1, metavar="FILE")
    dedupe.set_defaults(one_to_one=False)
    extent = dedupe.add_mutually_exclusive_group().add_argument
    extent("--keep-records", action=argparse.BooleanOptionalAction, help="in the memory, for later batches")
    extent("--batch", action="store_true", help="FILE has only new records: match them against the kept ones")
    link = parsers.add_parser("link", help="match two files with each other, with no settings")
    link.set_defaults(keep_records=None, batch=False)
    link.add_argument("files", type=Path, nargs=2, metavar="FILE")
    link.add_argument("--one-to-one", action="store_true", help="neither file holds duplicates of its own")
    for parser in (dedupe, link):
        add = parser.add_argument
        add("-o", "--output", type=Path, required=True, metavar="OUT", help="every row, with its cluster_id")
        add("--memory", type=Path, metavar="FILE", help="keep review decisions and cluster ids here from run to run")
        add("--key", metavar="COLUMN", help="what names a record there; unless set, its content does")
        file_jobs.add_options(parser, "unless set, it is found from the data")
        parser.set_defaults(command=match)


def match(arguments: argparse.Namespace) -> None:
    from dfarchitect.setup.job import Wish, set_up

    reading = file_jobs.reading(arguments)
    wish = Wish(
        tuple(arguments.files), arguments.output, arguments.one_to_one, arguments.rejects, arguments.locale, reading
    )
    wish = replace(wish, memory=arguments.memory, key=arguments.key, batches=_batches(arguments))
    with file_jobs.naming_options():
        sheets = tuple(file_jobs.customer_sheet(path, arguments) for path in wish.files)
        job, proposal = set_up(replace(wish, sheets=sheets), file_jobs.job_folder(arguments))
    plan = file_jobs.planned(job, arguments)
    _require_key(plan)
    if not arguments.quiet:
        say("\n".join(proposal.summary()))
    files = [path for node in plan.nodes.values() for path in node.reads.values()]
    files += [arguments.memory] if arguments.batch and arguments.memory.exists() else []
    arguments.memory_limit = arguments.memory_limit or _memory_limit(files)
    report = file_jobs.run(plan, arguments, "match")
    if not arguments.quiet:
        file_jobs.say_written(report, arguments)
        tell_reviews(report)
        _summarize(report)


def _batches(arguments: argparse.Namespace) -> str | None:
    from dfarchitect.node.batch_node import ADD, KEEP
    from dfarchitect.setup.job import kept_settings

    if arguments.batch or arguments.keep_records:
        if not arguments.memory:
            raise UserError("Name the file that keeps the records, with --memory.")
        return ADD if arguments.batch else KEEP
    if arguments.keep_records is None and arguments.memory and kept_settings(arguments.memory):
        raise UserError(
            f"{arguments.memory} keeps records for batches. Say what `dedupe` is given: only new records (--batch), "
            "or all of them, to keep (--keep-records) or not (--no-keep-records)."
        )
    return None


def _require_key(plan: Plan) -> None:
    """A forgotten `--key` would merge the pairs that were rejected, and their kept ids with them."""
    from dfarchitect.memory.verdicts import DIFFERENT, records_of
    from dfarchitect.node.reviewed_node import ReviewedNode

    for node in (planned.node for planned in plan.nodes.values()):
        if isinstance(node, ReviewedNode) and node.memory and not node.settings.key_column:
            rejections = (one.decision for one in node.decisions() if one.decision.verdict == DIFFERENT)
            if any(side.has_key for one in rejections for side in records_of(one)):
                raise UserError(f"{node.memory.path} keeps pairs apart by their keys. Name that column with --key.")


def _memory_limit(files: Sequence[Path]) -> str:
    """Enough for matching such files to run at full speed. The engine fills whatever limit it has."""
    from dfarchitect.engine.database import default_megabytes

    needed = max(
        _MEGABYTES_PER_CORE * (os.cpu_count() or 1), _TIMES_THE_INPUT * sum(f.stat().st_size for f in files) // 10**6
    )
    return f"{min(needed, default_megabytes())}MB"


def _summarize(report: RunReport) -> None:
    matched = next(node for node in report.nodes if node.type == "probabilistic_match")
    rows, clusters = matched.ports["out"], int(matched.details["clusters"])
    if (joined := matched.details.get("rows_in_earlier_clusters")) is None:
        say(f"{counted(rows, 'row')} in {counted(clusters, 'cluster')}: {counted(rows - clusters, 'duplicate')}.")
    else:
        kept = counted(int(matched.details["records_kept"]), "record")
        say(f"{counted(rows, 'row')}, of which {joined:,} joined earlier clusters. The memory keeps {kept}.")
    if "decisions_applied" in matched.details:
        counts = (f"{matched.details[f'decisions_{name}']:,} {name}" for name in ("applied", "reopened", "waiting"))
        say(f"Decisions: {', '.join(counts)}.")
