"""`name-and-address`: build the template's job for a customer file, and run it."""

import argparse
from pathlib import Path

from dfarchitect.cli import file_jobs
from dfarchitect.cli.terminal import say


def add_commands(parsers: "argparse._SubParsersAction[argparse.ArgumentParser]") -> None:
    parser = parsers.add_parser("name-and-address", help="verify a customer file and merge its duplicates")
    add = parser.add_argument
    add("file", type=Path, metavar="FILE")
    add("-o", "--output", type=Path, required=True, metavar="OUT", help="one best record of each customer")
    add("--directory", type=Path, metavar="PATH", help="street data; without it, only towns are checked")
    file_jobs.add_options(parser, "unless set, it is found from the data")
    parser.set_defaults(command=clean)


def clean(arguments: argparse.Namespace) -> None:
    from dfarchitect.setup.name_and_address import Wish, set_up

    with file_jobs.naming_options():
        reading = file_jobs.reading(arguments)._replace(sheet=file_jobs.customer_sheet(arguments.file, arguments))
        wish = Wish(arguments.file, arguments.output, arguments.directory, arguments.rejects, arguments.locale, reading)
        template = set_up(wish, file_jobs.job_folder(arguments))
    plan = file_jobs.planned(template.job, arguments)
    if not arguments.quiet:
        say("\n".join([*template.proposal.summary(), *template.notes]))
    arguments.rejects = wish.files().unreadable
    report = file_jobs.run(plan, arguments, "clean")
    if not arguments.quiet:
        file_jobs.say_written(report, arguments)
        ports = {node.type: node.ports for node in report.nodes}
        kept, aside, best = ports["filter"]["out"], ports["filter"]["dropped"], ports["surviving_record"]["out"]
        say(f"Rows read: {kept + aside:,}. Customers: {best:,}. Merged: {kept - best:,}. Set aside: {aside:,}.")
