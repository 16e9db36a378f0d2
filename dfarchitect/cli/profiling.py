"""`profile`: build a job that profiles a file, and run it."""

from __future__ import annotations

import argparse
from pathlib import Path
from typing import TYPE_CHECKING

from dfarchitect.cli import file_jobs
from dfarchitect.cli.terminal import inert
from dfarchitect.errors import UserError
from dfarchitect.scratch import Scratch

if TYPE_CHECKING:
    from dfarchitect.engine.report import RunReport


def add_commands(parsers: argparse._SubParsersAction[argparse.ArgumentParser]) -> None:
    parser = parsers.add_parser("profile", help="describe a file's columns")
    add = parser.add_argument
    add("file", type=Path, metavar="FILE")
    add("-o", "--output", type=Path, metavar="REPORT", help="an .html or .json file, in place of the summary")
    add("--decimal-mark", choices=("point", "comma"), help="for columns whose numbers fit both")
    add("--date-order", choices=("dmy", "mdy", "ymd"), type=str.lower, help="for columns whose dates fit several")
    file_jobs.add_options(parser, "of the knowledge that finds each column's meaning")
    parser.set_defaults(command=profile)


def profile(arguments: argparse.Namespace) -> None:
    from dfarchitect.reporting.content import Report
    from dfarchitect.reporting.summary import summary_lines

    if arguments.output:
        report = _write(arguments, arguments.output)
        if not arguments.quiet:
            file_jobs.say_written(report, arguments)
        return
    if arguments.save_job:
        raise UserError("--save-job needs -o, to name the report that the job writes.")
    with Scratch() as folder:
        figures = folder / "profile.json"
        _write(arguments, figures)
        [section] = Report.model_validate_json(figures.read_bytes()).sections
    print("\n".join(summary_lines(section, inert)))


def _write(arguments: argparse.Namespace, output: Path) -> RunReport:
    from dfarchitect.setup.job_builder import JobBuilder

    builder = JobBuilder(file_jobs.job_folder(arguments))
    settings = {name: getattr(arguments, name) for name in ("locale", "decimal_mark", "date_order")}
    read = builder.read(arguments.file, file_jobs.reading(arguments), (0, 0))
    profiled = builder.add("profile", "column_profile", [read], (1, 0), **settings)
    builder.add("report", "report", [profiled], (2, 0), path=output, title=arguments.file.name)
    if arguments.rejects:
        builder.write_rejects(read, arguments.rejects, (1, 1.5))
    return file_jobs.run(file_jobs.planned(builder.job(), arguments), arguments, "profile")
