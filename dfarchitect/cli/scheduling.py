"""The `schedule` command."""

import argparse
import sys
from datetime import datetime, time
from typing import Any

from dfarchitect.cli.terminal import say
from dfarchitect.engine.scheduler_address import checked_scheduler
from dfarchitect.errors import JobError
from dfarchitect.job.file import load
from dfarchitect.scheduling.entry import DAYS, LAST_DAY, PERIODS, Entry, Timetable

_DAYS = [day.lower() for day in DAYS]


def add_commands(parsers: Any, job: argparse.ArgumentParser) -> None:
    parser = parsers.add_parser("schedule", parents=[job], help="print a cron line or a Windows task for a job")
    add = parser.add_argument
    add("--every", choices=PERIODS, default="day", help="day unless set")
    add("--at", type=_time, default=Timetable.at, metavar="HH:MM", help="02:00 unless set; hourly, the minute counts")
    add("--weekday", type=str.lower, choices=_DAYS, metavar="DAY", help="with --every week; monday unless set")
    add("--day", type=int, metavar="N", help=f"with --every month: 1 to {LAST_DAY}; 1 unless set")
    add("--report", default="", metavar="FILE.json", help="where each run writes its report")
    add("--log", default="", metavar="FILE", help="where each run adds its messages")
    add("--scheduler", metavar="ADDRESS", help="compute on this Dask cluster; 'local' starts one")
    here = "windows" if sys.platform == "win32" else "cron"
    add("--for", dest="system", choices=("cron", "windows"), default=here, help=f"{here} unless set")
    parser.set_defaults(command=schedule)


def schedule(arguments: argparse.Namespace) -> None:
    from dfarchitect.scheduling.cron import cron_line
    from dfarchitect.scheduling.needs import needs, try_out
    from dfarchitect.scheduling.task_scheduler import schtasks_command, task_name, task_xml

    for option, period in (("weekday", "week"), ("day", "month")):
        if getattr(arguments, option) is not None and arguments.every != period:
            raise JobError(f"--{option} goes with --every {period}.")
    day = 1 if arguments.day is None else arguments.day
    when = Timetable(arguments.every, arguments.at, _DAYS.index(arguments.weekday or _DAYS[0]), day)
    scheduler = arguments.scheduler and checked_scheduler(arguments.scheduler)
    entry = Entry(arguments.job.absolute(), when, dict(arguments.set), arguments.report, arguments.log, scheduler)
    job = load(entry.job)
    problems = try_out(entry, job)
    if arguments.system == "cron":
        print(cron_line(entry))
        say(f"{when}. Add this line with: crontab -e")
    else:
        print(task_xml(entry), end="")
        say(f'{when}. Save this as "{task_name(entry)}.xml", and add it with: {schtasks_command(entry)}')
    for need in needs(entry, job):
        say(need)
    for problem in problems:  # Only warnings, since tonight's input need not be there yet.
        say(f"warning: {problem}")


def _time(text: str) -> time:
    try:
        return datetime.strptime(text, "%H:%M").time()
    except ValueError:
        raise argparse.ArgumentTypeError(f"'{text}' is not a time such as 06:30 or 18:00") from None
