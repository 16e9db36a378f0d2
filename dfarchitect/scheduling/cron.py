"""A line for a user's crontab. Its command is read twice: by cron, and then by /bin/sh."""

import re
import shlex

from dfarchitect.errors import UserError
from dfarchitect.scheduling.entry import Entry, Timetable

MAX_COMMAND_BYTES = 998
"""Vixie cron and its heirs cut a longer command short, or refuse it."""
_SPECIAL = re.compile("([%\x00-\x1f\x7f\udc80-\udcff])")
_AFTER_BACKSLASH = re.compile(r"(?<=\\)")


def cron_line(entry: Entry) -> str:
    command = f"cd {_quoted(str(entry.folder))} && {' '.join(map(_quoted, entry.words()))}"
    if (size := len(command.encode(errors="replace"))) > MAX_COMMAND_BYTES:
        raise UserError(
            f"The command has {size:,} bytes, and cron takes {MAX_COMMAND_BYTES}. "
            "Keep long values in the job's own variables, or use shorter paths."
        )
    return f"{_fields(entry.timetable)} {command}"


def _fields(when: Timetable) -> str:
    if when.every == "hour":
        return f"{when.at.minute} * * * *"
    days = {"day": "* * *", "weekday": "* * 1-5", "week": f"* * {(when.weekday + 1) % 7}", "month": f"{when.day} * *"}
    return f"{when.at.minute} {when.at.hour} {days[when.every]}"


def _quoted(word: str) -> str:
    return "".join(map(_piece, filter(None, _SPECIAL.split(word)))) or "''"


def _piece(text: str) -> str:
    if text == "%":
        # To cron a bare one ends the command. Outside quotes, this is right also for a cron that leaves it alone.
        return r"\%"
    if text == "\n":
        # The line cannot hold one, and $(printf) would drop it. IFS starts as a space, a tab and a line feed.
        return '"${IFS#??}"'
    if _SPECIAL.match(text):
        return f"\"$(printf '\\{ord(text) & 0xFF:03o}')\""
    # Some crons halve two backslashes in a row and some do not, so a quote comes between any two.
    return "".join(shlex.quote(part) for part in _AFTER_BACKSLASH.split(text) if part)
