"""What the commands share that build a job for some files and run it."""

from __future__ import annotations

import argparse
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

import qkb
from dfarchitect.cli.commands import run_and_report
from dfarchitect.cli.terminal import say
from dfarchitect.errors import JobError, RunError, SettingError, UserError
from dfarchitect.formats.encoding import checked_encoding
from dfarchitect.formats.kinds import WORKBOOK, kind_of
from dfarchitect.job.file import save
from dfarchitect.job.model import Job
from dfarchitect.job.plan import make_plan
from dfarchitect.job.planned import Plan
from dfarchitect.node.text_settings import checked_separator

if TYPE_CHECKING:
    from dfarchitect.engine.report import RunReport
    from dfarchitect.setup.file_sample import Reading

_READING_OPTIONS = ("encoding", "separator", "header_row", "sheet")
_OPTION_OF_SETTING = {name: name.replace("_", "-") for name in (*_READING_OPTIONS, "memory")} | {"key_column": "key"}


def add_options(parser: argparse.ArgumentParser, locale_help: str) -> None:
    add = parser.add_argument
    add("--save-job", type=_in_resolved_folder, metavar="JOB", help="keep the job, to edit or run again")
    add("--rejects", type=Path, metavar="FILE", help="write rows that cannot be read here, and go on")
    add("--locale", choices=qkb.locales(), help=locale_help)
    add_reading_options(parser)
    add("--report", type=Path, metavar="FILE.json", help="write the run report, also on failure")
    add("--memory-limit", metavar="SIZE", help="such as 500MB; beyond it, tables spill to disk")
    add("--quiet", action="store_true", help="print only errors")
    parser.set_defaults(cache=False, checksums=False)


def add_reading_options(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("--separator", type=_checked_by(checked_separator), help="such as ; or tab; unless set, it is found")
    add("--encoding", type=_checked_by(checked_encoding), help="such as cp1252; unless set, it is found")
    add("--header-row", type=_line_number, metavar="LINE", help="0 for none; unless set, it is found")
    add("--sheet", type=_sheet, help="of a workbook; unless set, it is found")


def reading(arguments: argparse.Namespace) -> Reading:
    from dfarchitect.setup.file_sample import Reading

    return Reading(*(getattr(arguments, name) for name in _READING_OPTIONS))


def customer_sheet(path: Path, arguments: argparse.Namespace) -> str | None:
    """None where there is no choice, so that a saved job also reads a later export whose sheet has another name."""
    named: str | None = arguments.sheet
    if named or kind_of(path) is not WORKBOOK or not path.is_file():
        return named
    from dfarchitect.formats.workbook_reader import sheet_names, visible_sheet_names
    from dfarchitect.setup.sheet_choice import likeliest_sheet

    try:
        if len(visible_sheet_names(path)) < 2:
            return None
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}.") from error
    chosen = likeliest_sheet(path, arguments.header_row)
    if not arguments.quiet:
        others = ", ".join(repr(name) for name in sheet_names(path) if name != chosen)
        say(f"Reading the sheet '{chosen}' of {path.name}. The others are {others}; --sheet chooses one.")
    return chosen


def job_folder(arguments: argparse.Namespace) -> Path:
    return arguments.save_job.parent if arguments.save_job else Path.cwd()


@contextmanager
def naming_options() -> Iterator[None]:
    """Tells the option where an error blames a setting."""
    try:
        yield
    except SettingError as error:
        raise UserError(_with_option(str(error), error.setting)) from error


def planned(job: Job, arguments: argparse.Namespace) -> Plan:
    """Checks the job, and saves it if that was asked for."""
    plan = make_plan(job, arguments.save_job)
    if plan.problems:
        raise JobError(*(_with_option(problem.message, problem.setting) for problem in plan.problems))
    if arguments.save_job:
        if fault := replace(plan, path=None).why_not_output(arguments.save_job, plan.nodes.values()):
            raise JobError(f"--save-job: {fault}")
        # Before the run, so that a job that fails can be mended.
        save(job, arguments.save_job)
    return plan


def run(plan: Plan, arguments: argparse.Namespace, verb: str) -> RunReport:
    try:
        report = run_and_report(plan, arguments)
    except RunError as error:
        if any(node.rows_rejected for node in error.report.nodes) and not arguments.rejects:
            say(f"Add --rejects FILE to set aside the rows that cannot be read, and {verb} the others.")
        raise
    for node in () if arguments.quiet else report.nodes:
        for note in node.notes:
            say(f"{node.id}: {note}")
        if node.rows_rejected:
            say(f"{node.id}: rows that could not be read: {node.rows_rejected:,}.")
    return report


def say_written(report: RunReport, arguments: argparse.Namespace) -> None:
    for path in (*(output.path for output in report.outputs), *filter(None, [arguments.save_job])):
        say(f"Wrote {path}")


def _with_option(message: str, setting: tuple[str | int, ...]) -> str:
    option = _OPTION_OF_SETTING.get(str(setting[0])) if setting else None
    return f"{message} The option is --{option}." if option else message


def _in_resolved_folder(text: str) -> Path:
    return Path(text).absolute().parent.resolve() / Path(text).name


def _checked_by(check: Callable[[str], str]) -> Callable[[str], str]:
    """Keeps the message of a ValueError, for which argparse would give its own."""

    def parse(text: str) -> str:
        try:
            return check(text)
        except ValueError as error:
            raise argparse.ArgumentTypeError(str(error)) from error

    return parse


def _sheet(text: str) -> str:
    if not text.strip():
        raise argparse.ArgumentTypeError("give the sheet's name")
    return text


def _line_number(text: str) -> int:
    if not text.isdecimal():
        raise argparse.ArgumentTypeError(f"'{text}' is not a line number")
    return int(text)
