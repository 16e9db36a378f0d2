"""What a scheduled run needs that a run in the designer has by itself."""

import os
from contextlib import chdir
from pathlib import Path

from dfarchitect.connections.passwords import password_variable
from dfarchitect.errors import JobError, Problem
from dfarchitect.job.model import Job
from dfarchitect.job.plan import make_plan
from dfarchitect.job.run_files import dated, why_not_log
from dfarchitect.job.variables import RUN_DATE
from dfarchitect.scheduling.entry import Entry

_CONNECTION_SETTINGS = ("connection", "mail_server", "webhook")


def try_out(entry: Entry, job: Job) -> list[Problem]:
    """The job's problems as the scheduled run would find them today. Raises JobError if the entry could never run."""
    with chdir(entry.folder):
        plan = make_plan(job, entry.job, entry.variables)
        report, log = (
            dated(Path(os.path.expanduser(name)), plan.variables) if name else None  # noqa: PTH111 - as `words` does
            for name in (entry.report, entry.log)
        )
        if report and (fault := plan.why_not_output(report.absolute(), plan.every_node())):
            raise JobError(f"The report cannot go there: {fault}")
        if log and (fault := why_not_log(log, plan, report)):
            raise JobError(f"The log cannot go there: {fault}")
    return plan.problems


def needs(entry: Entry, job: Job) -> list[str]:
    told = ["The computer must be on, and on Windows you must be logged on. The job runs as it is then saved."]
    enabled = [node for node in job.nodes if not node.disabled]
    named = (node.settings.get(setting) for node in enabled for setting in _CONNECTION_SETTINGS)
    if connections := sorted({name for name in named if isinstance(name, str) and name}):
        variables = ", ".join(dict.fromkeys(password_variable("NAME" if "${" in c else c) for c in connections))
        told.append(
            f"The entry holds no password. Cron cannot usually open your keyring, so set {variables} for the run. "
            "A task can while you are logged on."
        )
    if entry.scheduler:
        told.append(f"It runs on Dask ({entry.scheduler}). A later change of Where to Run needs a new entry.")
    else:
        told.append("It runs on this computer. A later change of Where to Run needs a new entry.")
    if disabled := [f"'{node.id}'" for node in job.nodes if node.disabled]:
        told.append(f"Disabled nodes stay disabled: {', '.join(disabled)}.")
    if day := {**job.variables, **entry.variables}.get(RUN_DATE):
        told.append(f"{RUN_DATE} is set, so every run takes the day to be {day}.")
    return told
