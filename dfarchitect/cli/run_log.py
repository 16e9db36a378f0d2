"""`run --log FILE`. The program keeps the log itself, since Task Scheduler has no shell to redirect messages with."""

import traceback
from argparse import Namespace
from collections.abc import Callable, Iterator
from contextlib import contextmanager, redirect_stderr
from datetime import datetime
from typing import TextIO

from dfarchitect.cli.terminal import say
from dfarchitect.errors import JobError, UserError
from dfarchitect.job.planned import Plan
from dfarchitect.job.run_files import LOG_HEADING, dated, why_not_log
from dfarchitect.job.variables import with_built_ins


@contextmanager
def logged(arguments: Namespace, make_plan: Callable[[Namespace], Plan]) -> Iterator[Plan]:
    """Messages go to the log, if there is one. An error goes there and to the caller, so that cron mails only that."""
    if not arguments.log:
        yield make_plan(arguments)
        return
    try:
        plan = make_plan(arguments)
    except UserError:
        with _writing_log(arguments, None):
            raise
    with _writing_log(arguments, plan):
        yield plan


@contextmanager
def _writing_log(arguments: Namespace, plan: Plan | None) -> Iterator[None]:
    with _opened(arguments, plan) as file, redirect_stderr(file):
        say(f"{LOG_HEADING}, {datetime.now().astimezone().isoformat(' ', 'seconds')}, {arguments.job.absolute()}")
        try:
            yield
        except UserError as error:
            for line in str(error).splitlines():
                say(f"error: {line}")
            raise
        except (Exception, KeyboardInterrupt):
            traceback.print_exc()
            raise


def _opened(arguments: Namespace, plan: Plan | None) -> TextIO:
    variables = plan.variables if plan else with_built_ins({})
    path = dated(arguments.log, variables)
    try:
        if fault := why_not_log(path, plan, arguments.report and dated(arguments.report, variables)):
            raise JobError(f"--log: {fault}")
        path.parent.mkdir(parents=True, exist_ok=True)
        return path.open("a", buffering=1, encoding="utf-8", errors="backslashreplace")
    except OSError as error:
        raise JobError(f"--log: Cannot write {path}: {error.strerror}.") from error
