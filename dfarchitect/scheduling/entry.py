"""When a job is to run, and the command that runs it."""

import os
import shutil
import sys
import sysconfig
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import time
from pathlib import Path
from typing import Literal, get_args

from dfarchitect.errors import UserError

Every = Literal["day", "weekday", "week", "month", "hour"]
PERIODS: tuple[Every, ...] = get_args(Every)
# Not the calendar module's, which follow the locale: the task's XML needs these very words.
DAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
LAST_DAY = 28
"""A later day would pass over February."""


@dataclass(frozen=True)
class Timetable:
    every: Every = "day"
    at: time = time(2)
    """By the computer's clock. Hourly, only its minute counts."""
    weekday: int = 0
    """From Monday."""
    day: int = 1
    """Of the month."""

    def __post_init__(self) -> None:
        if not 1 <= self.day <= LAST_DAY:
            raise UserError(f"Choose a day from 1 to {LAST_DAY}, which every month has.")

    def __str__(self) -> str:
        if self.every == "hour":
            return f"Every hour, at minute {self.at.minute}"
        days = {"week": f"Every {DAYS[self.weekday]}", "month": f"On day {self.day} of every month"}
        return f"{days.get(self.every, f'Every {self.every}')} at {self.at:%H:%M}"


def this_program() -> tuple[str, ...]:
    """By its full path, since a scheduler's PATH is not the user's."""
    script = shutil.which("dfarchitect", path=sysconfig.get_path("scripts"))
    return (script,) if script else (sys.executable, "-P", "-m", "dfarchitect")


@dataclass(frozen=True)
class Entry:
    job: Path
    """Absolute."""
    timetable: Timetable = Timetable()
    variables: Mapping[str, str] = field(default_factory=dict)
    report: str = ""
    log: str = ""
    scheduler: str | None = None
    program: tuple[str, ...] = field(default_factory=this_program)

    @property
    def folder(self) -> Path:
        """Where the run starts, so that a relative path means what it does in the job."""
        return self.job.parent

    def words(self) -> list[str]:
        options = [("--set", f"{name}={value}") for name, value in self.variables.items()]
        options += [("--report", os.path.expanduser(self.report)), ("--log", os.path.expanduser(self.log))]  # noqa: PTH111
        options += [("--scheduler", self.scheduler or "")]
        words = [*self.program, "run", str(self.job), *([] if self.log else ["--quiet"])]
        for option, value in options:
            if value:
                words += [f"{option}={value}"] if value.startswith("-") else [option, value]
        if any("\0" in word for word in words):
            raise UserError("A command cannot hold the character NUL.")
        return words
