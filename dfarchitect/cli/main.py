"""Reads the command line, and turns a user's mistake into a message and an exit status."""

import argparse
import io
import os
import signal
import sys
from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path

from dfarchitect import __version__
from dfarchitect.cli import (
    commands,
    connections,
    decisions,
    directories,
    ids,
    knowledge,
    matching,
    name_and_address,
    profiling,
    scheduling,
    serving,
)
from dfarchitect.cli.terminal import say
from dfarchitect.engine.pool import exit_quickly
from dfarchitect.errors import BreachError, RunError, UserError, suggest
from dfarchitect.examples import FIRST_EXAMPLE, example_job
from dfarchitect.full_disk import is_full
from dfarchitect.interrupts import handlers_restored

DONE, RUN_FAILED, BAD_JOB_OR_USAGE, RULE_BREACHED = 0, 1, 2, 3


def main(argv: Sequence[str] | None = None) -> int:
    # Arrow's own allocator keeps what it has freed, about 100 MB after reading a file. Set before Arrow loads.
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
    if isinstance(sys.stdout, io.TextIOWrapper):  # A pipe on Windows has a code page, which lacks most scripts.
        sys.stdout.reconfigure(errors="backslashreplace")
    words = list(sys.argv[1:] if argv is None else argv)
    parser, names = _command_parser()
    try:
        if words and words[0] in (*names, "-h", "--help", "--version"):
            arguments = parser.parse_args(words)
            # A scheduler's stop request then cleans up as Ctrl-C does.
            signal.signal(signal.SIGTERM, signal.default_int_handler)
            exit_quickly()
            # A run ignores stops from when it publishes, to the end of the process unless a program called this.
            with nullcontext() if argv is None else handlers_restored():
                arguments.command(arguments)
            return DONE
        return _open_designer(words, names)
    except UserError as error:
        for line in str(error).splitlines():
            say(f"error: {line}")
        if isinstance(error, BreachError):
            return RULE_BREACHED
        return RUN_FAILED if isinstance(error, RunError) or is_full(error) else BAD_JOB_OR_USAGE
    except KeyboardInterrupt:
        say("Stopped.")
        return RUN_FAILED
    except BrokenPipeError:  # The reader, such as `head`, has all it wants.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return DONE
    except OSError as error:
        if not is_full(error):
            raise
        say(f"error: Cannot write {error.filename or 'the result'}: {error.strerror}.")
        return RUN_FAILED


def _open_designer(words: Sequence[str], command_names: Sequence[str]) -> int:
    if words and words[0].isalpha() and not Path(words[0]).exists():
        raise UserError(f"'{words[0]}' is neither a command nor a job file.{suggest(words[0], command_names)}")
    parser = argparse.ArgumentParser(prog="dfarchitect", description="Open the designer.")
    what = parser.add_mutually_exclusive_group()
    what.add_argument("jobs", nargs="*", default=[], type=Path, metavar="JOB")
    what.add_argument("--example", nargs="?", const=FIRST_EXAMPLE, metavar="NAME")
    arguments = parser.parse_args(words)

    from dfarchitect.designer.launch import launch

    return launch(example_job(arguments.example)) if arguments.example else launch(*arguments.jobs)


def _command_parser() -> tuple[argparse.ArgumentParser, list[str]]:
    parser = argparse.ArgumentParser(
        prog="dfarchitect",
        usage="dfarchitect [JOB... | --example [NAME]]\n       dfarchitect COMMAND ...",
        description="With no command, opens the designer: its welcome screen, some jobs, or your copy of an example.",
        epilog="Exit status: 0 done, 1 the run failed, 2 bad job or usage, 3 a monitored rule ended the run.",
    )
    parser.add_argument("--version", action="version", version=f"DF Architect {__version__}")
    parsers = parser.add_subparsers(title="commands", metavar="COMMAND", prog="dfarchitect")

    job = argparse.ArgumentParser(add_help=False)
    job.add_argument("job", type=Path, metavar="JOB")
    job.add_argument(
        "--set", action="append", default=[], type=_assignment, metavar="NAME=VALUE", help="set a variable"
    )
    engine = argparse.ArgumentParser(add_help=False)
    engine.add_argument("--memory-limit", metavar="SIZE", help="such as 500MB; beyond it, tables spill to disk")
    engine.add_argument("--cache", action="store_true", help="reuse and keep results, as the designer does")

    run = parsers.add_parser("run", parents=[job, engine], help="run a job")
    run.add_argument("--report", type=Path, metavar="FILE.json", help="write the run report, also on failure")
    run.add_argument("--log", type=Path, metavar="FILE", help="add the run's messages to this file")
    run.add_argument("--until", metavar="NODE", help="run only this node and those before it")
    run.add_argument("--scheduler", metavar="ADDRESS", help="compute on this Dask cluster; 'local' starts one here")
    run.add_argument("--checksums", action="store_true", help="add SHA-256 of the job, inputs and outputs")
    run.add_argument("--quiet", action="store_true", help="print only errors and warnings")
    run.set_defaults(command=commands.run)

    parsers.add_parser("check", parents=[job], help="validate a job").set_defaults(command=commands.check)

    preview = parsers.add_parser("preview", parents=[job, engine], help="print a node's rows as CSV")
    preview.add_argument("node", metavar="NODE[.PORT]")
    preview.add_argument("--all", action="store_true", help="all rows, where F5 would show the first ones")
    preview.add_argument(
        "--drill",
        type=_cell,
        metavar="ROW[:COLUMN]",
        help="the input rows behind a cell of a profile, such as 2:missing",
    )
    preview.add_argument("--exact", action="store_true", help="leave cells that look like formulas as they are")
    preview.set_defaults(command=commands.preview)

    scheduling.add_commands(parsers, job)
    serving.add_commands(parsers, job)
    profiling.add_commands(parsers)
    matching.add_commands(parsers)
    name_and_address.add_commands(parsers)
    decisions.add_commands(parsers)
    ids.add_commands(parsers)
    knowledge.add_commands(parsers)
    connections.add_commands(parsers)
    directories.add_commands(parsers)

    examples = parsers.add_parser("examples", help="copy the example jobs to a folder")
    examples.add_argument("folder", type=Path, metavar="FOLDER")
    examples.set_defaults(command=commands.examples)

    cache = parsers.add_parser("cache", help="show where the cache is and its size")
    cache.add_argument("--clear", action="store_true", help="delete it")
    cache.set_defaults(command=commands.cache)
    return parser, list(parsers.choices)


def _cell(text: str) -> tuple[int, str]:
    row, _, column = text.partition(":")
    if not row.isdecimal() or not int(row):
        raise argparse.ArgumentTypeError(f"'{text}' does not start with a row's number, counted from 1")
    return int(row), column.strip()


def _assignment(text: str) -> tuple[str, str]:
    name, equals, value = text.partition("=")
    if not equals or not name.strip():
        raise argparse.ArgumentTypeError(f"'{text}' is not NAME=VALUE")
    return name.strip(), value
