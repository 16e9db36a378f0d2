"""`dedupe` and `link`: build a matching job for some files, and run it."""

from __future__ import annotations

import argparse
import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import qkb
from dfarchitect.cli.commands import run_and_report
from dfarchitect.cli.terminal import say
from dfarchitect.errors import JobError, RunError, SettingError, UserError
from dfarchitect.formats.encoding import checked_encoding
from dfarchitect.job.file import save
from dfarchitect.job.plan import make_plan
from dfarchitect.node.text_settings import checked_separator

if TYPE_CHECKING:
    from dfarchitect.engine.report import RunReport

_MEGABYTES_PER_CORE = 280
_TIMES_THE_INPUT = 6


def add_commands(parsers: argparse._SubParsersAction[argparse.ArgumentParser]) -> None:
    dedupe = parsers.add_parser("dedupe", help="find the duplicates in a file, with no settings")
    dedupe.add_argument("files", type=Path, nargs=1, metavar="FILE")
    dedupe.set_defaults(one_to_one=False)
    link = parsers.add_parser("link", help="match two files with each other, with no settings")
    link.add_argument("files", type=Path, nargs=2, metavar="FILE")
    link.add_argument("--one-to-one", action="store_true", help="neither file holds duplicates of its own")
    for parser in (dedupe, link):
        add = parser.add_argument
        add("-o", "--output", type=Path, required=True, metavar="OUT", help="every row, with its cluster_id")
        add("--save-job", type=Path, metavar="JOB", help="keep the job, to edit or run again")
        add("--rejects", type=Path, metavar="FILE", help="write rows that cannot be read here, and go on")
        add("--locale", choices=qkb.locales(), help="unless set, it is found from the data")
        add("--separator", type=_separator, help="such as ; or tab; unless set, it is found")
        add("--encoding", type=_encoding, help="such as cp1252; unless set, it is found")
        add("--header-row", type=_line_number, metavar="LINE", help="0 for none; unless set, it is found")
        add("--sheet", type=_sheet, help="of a workbook; unless set, the first with a table")
        add("--report", type=Path, metavar="FILE.json", help="write the run report, also on failure")
        add("--memory-limit", metavar="SIZE", help="such as 500MB; beyond it, tables spill to disk")
        add("--quiet", action="store_true", help="print only errors")
        parser.set_defaults(command=match, cache=False, checksums=False)


def match(arguments: argparse.Namespace) -> None:
    from dfarchitect.setup.file_sample import Reading
    from dfarchitect.setup.job import Wish, set_up

    reading = Reading(arguments.encoding, arguments.separator, arguments.header_row, arguments.sheet)
    wish = Wish(
        tuple(arguments.files), arguments.output, arguments.one_to_one, arguments.rejects, arguments.locale, reading
    )
    job_path: Path | None = (
        arguments.save_job and arguments.save_job.absolute().parent.resolve() / arguments.save_job.name
    )
    try:
        job, proposal = set_up(wish, job_path.parent if job_path else Path.cwd())
    except SettingError as error:
        if error.setting[0] in Reading._fields:
            raise UserError(f"{error} The option is --{str(error.setting[0]).replace('_', '-')}.") from error
        raise
    plan = make_plan(job, job_path)
    if plan.problems:
        raise JobError(*(problem.message for problem in plan.problems))
    if job_path:
        if fault := replace(plan, path=None).why_not_output(job_path, plan.nodes.values()):
            raise JobError(f"--save-job: {fault}")
        # Before the run, so that a job that fails can be mended.
        save(job, job_path)
    if not arguments.quiet:
        say("\n".join(proposal.summary()))
    arguments.memory_limit = arguments.memory_limit or _memory_limit(
        [path for node in plan.nodes.values() for path in node.reads.values()]
    )
    try:
        report = run_and_report(plan, arguments)
    except RunError as error:
        if any(node.rows_rejected for node in error.report.nodes) and not wish.rejects:
            say("Add --rejects FILE to set aside the rows that cannot be read, and match the others.")
        raise
    if not arguments.quiet:
        _summarize(report, job_path)


def _memory_limit(files: Sequence[Path]) -> str:
    """Enough for matching such files to run at full speed. The engine fills whatever limit it has."""
    from dfarchitect.engine.local import default_megabytes

    needed = max(
        _MEGABYTES_PER_CORE * (os.cpu_count() or 1), _TIMES_THE_INPUT * sum(f.stat().st_size for f in files) // 10**6
    )
    return f"{min(needed, default_megabytes())}MB"


def _summarize(report: RunReport, job_path: Path | None) -> None:
    for node in report.nodes:
        for note in node.notes:
            say(f"{node.id}: {note}")
        if node.rows_rejected:
            say(f"{node.id}: rows that could not be read: {node.rows_rejected:,}.")
    for path in (*(output.path for output in report.outputs), *filter(None, [job_path])):
        say(f"Wrote {path}")
    matched = next(node for node in report.nodes if node.type == "probabilistic_match")
    rows, clusters = matched.ports["out"], int(matched.details["clusters"])
    duplicates = _counted(rows - clusters, "duplicate")
    say(f"{_counted(rows, 'row')} in {_counted(clusters, 'cluster')}: {duplicates}.")


def _counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _separator(text: str) -> str:
    try:
        return checked_separator(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from error


def _encoding(text: str) -> str:
    try:
        return checked_encoding(text)
    except ValueError as error:
        raise argparse.ArgumentTypeError(str(error)) from error


def _sheet(text: str) -> str:
    if not text.strip():
        raise argparse.ArgumentTypeError("give the sheet's name")
    return text


def _line_number(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"'{text}' is not a line number")
    return int(text)
