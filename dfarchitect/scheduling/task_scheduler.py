"""A task for Windows' Task Scheduler, as XML. It starts the program itself, so no shell reads `&` or `^`."""

import re
from datetime import date, datetime
from xml.etree import ElementTree
from xml.etree.ElementTree import Element, SubElement

from dfarchitect.errors import UserError
from dfarchitect.scheduling.entry import DAYS, Entry, Timetable

ENCODING = "utf-16"
"""Of a saved task, as Task Scheduler's own exports have it. The text is ASCII, so it survives a pipe or a paste."""
NAMESPACE = "http://schemas.microsoft.com/windows/2004/02/mit/task"
_MONTHS = "January February March April May June July August September October November December"
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_SETTINGS = {
    "MultipleInstancesPolicy": "IgnoreNew",
    "DisallowStartIfOnBatteries": "false",
    "StopIfGoingOnBatteries": "false",
    "StartWhenAvailable": "true",
}


def task_name(entry: Entry) -> str:
    """Of letters that mean nothing to cmd.exe or PowerShell, and that a file's name may have."""
    return "DF Architect " + re.sub(r"[^\w .-]", "_", entry.job.stem)


def schtasks_command(entry: Entry) -> str:
    """Registers the task, in the folder where it was saved under its own name."""
    return f'schtasks /Create /TN "{task_name(entry)}" /XML "{task_name(entry)}.xml"'


def task_xml(entry: Entry, today: date | None = None) -> str:
    program, *arguments = words = entry.words()
    if found := _NOT_IN_XML.search("".join(words)):
        raise UserError(f"A task cannot hold the character {found[0]!a}.")
    if program.count("%") > 1:
        raise UserError(f"Task Scheduler would read part of {program} as an environment variable.")
    task = Element("Task", version="1.2", xmlns=NAMESPACE)
    SubElement(SubElement(task, "RegistrationInfo"), "Description").text = f"Runs {entry.job.name}. {entry.timetable}."
    _add_trigger(SubElement(SubElement(task, "Triggers"), "CalendarTrigger"), entry.timetable, today or date.today())
    settings = SubElement(task, "Settings")
    for name, value in _SETTINGS.items():
        SubElement(settings, name).text = value
    action = SubElement(SubElement(task, "Actions"), "Exec")
    SubElement(action, "Command").text = f'"{program}"'
    SubElement(action, "Arguments").text = " ".join(map(_quoted, arguments))
    if str(entry.folder).count("%") > 1:
        raise UserError(f"Task Scheduler would read part of {entry.folder} as an environment variable. Move the job.")
    SubElement(action, "WorkingDirectory").text = str(entry.folder)
    ElementTree.indent(task)
    # A reader would turn a bare carriage return into a line feed.
    text = ElementTree.tostring(task, encoding="us-ascii").decode().replace("\r", "&#13;")
    return f'<?xml version="1.0"?>\n{text}\n'


def _add_trigger(trigger: Element, when: Timetable, today: date) -> None:
    start = datetime.combine(today, when.at.replace(hour=0) if when.every == "hour" else when.at)
    SubElement(trigger, "StartBoundary").text = start.isoformat(timespec="seconds")
    if when.every == "hour":
        repetition = SubElement(trigger, "Repetition")
        SubElement(repetition, "Interval").text = "PT1H"
        SubElement(repetition, "Duration").text = "P1D"
    if when.every in ("day", "hour"):
        SubElement(SubElement(trigger, "ScheduleByDay"), "DaysInterval").text = "1"
    elif when.every == "month":
        monthly = SubElement(trigger, "ScheduleByMonth")
        SubElement(SubElement(monthly, "DaysOfMonth"), "Day").text = str(when.day)
        SubElement(monthly, "Months").extend(map(Element, _MONTHS.split()))
    else:
        weekly = SubElement(trigger, "ScheduleByWeek")
        SubElement(weekly, "WeeksInterval").text = "1"
        days = DAYS[:5] if when.every == "weekday" else [DAYS[when.weekday]]
        SubElement(weekly, "DaysOfWeek").extend(map(Element, days))


def _quoted(word: str) -> str:
    """As the C runtime splits a command line.

    Task Scheduler expands %NAME% and has no escape for it. With each % outside the quotes, what stands between two of
    them holds a quotation mark, and so names no variable. $(Arg0), which it also fills in, is broken up alike.
    """
    if re.fullmatch(r"[\w.-]+", word):
        return word
    return re.sub(r"(?:(?!\$\()[^%])+", _in_quotes, word) + '""' * (word[-1:] in ("", "%"))


def _in_quotes(found: re.Match[str]) -> str:
    return '"' + re.sub(r'(\\*)("|\Z)', _doubled, found[0]) + '"'


def _doubled(found: re.Match[str]) -> str:
    return found[1] * 2 + (r"\"" if found[2] else "")
