import json
import os
import re
import subprocess
import sys
from datetime import date, time
from pathlib import Path, PureWindowsPath
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dfarchitect.cli.main import main
from dfarchitect.errors import UserError
from dfarchitect.scheduling.cron import cron_line
from dfarchitect.scheduling.entry import Entry, Timetable
from dfarchitect.scheduling.task_scheduler import ENCODING, schtasks_command, task_xml
from tests.workbench import READ, node

AWKWARD = " a'b\" 100% %PATH% \\% \\\\ $HOME `id` ${x} $(Arg0) & ^ ; # * ~ é 日本\r\n\tend\\\n"
TEXTS = st.text(alphabet="a %\\'\"$(&^`\n\r!é", max_size=12)
JOB = PureWindowsPath(r"C:\Jobs & more\nightly.dfjob")
posix = pytest.mark.skipif(os.name != "posix", reason="needs /bin/sh")


def as_cron_runs(line, *, halves_backslashes=False):
    """What crontab(5) says cron does to a line, and then /bin/sh in cron's bare environment."""
    assert "\n" not in line and "%" not in re.sub(r"\\.", "", line)
    escaped = "%\\" if halves_backslashes else "%"
    command = re.sub(r"\\(.)", lambda m: m[1] if m[1] in escaped else m[0], line.split(" ", 5)[5])
    kept = {name: value for name, value in os.environ.items() if name.startswith(("XDG_", "DFARCHITECT_"))}
    environment = {"PATH": "/usr/bin:/bin", **kept}
    return subprocess.run(["/bin/sh", "-c", command], capture_output=True, env=environment, cwd="/", timeout=120)


def as_windows_splits(line):
    """The C runtime's rules: 2n backslashes and a quote are n and a switch; 2n + 1 and a quote are n and a quote."""
    words, quoted = [""], False
    for slashes, quote, other in re.findall(r'(\\*)(")|(.)', line, re.DOTALL):
        if other == " " and not quoted:
            words.append("")
        else:
            words[-1] += slashes[: len(slashes) // 2] + quote * (len(slashes) % 2) + other
            quoted ^= bool(quote) and len(slashes) % 2 == 0
    return words


@pytest.mark.parametrize(
    ("when", "fields", "trigger"),
    [
        (Timetable("day", time(6, 30)), "30 6 * * *", "2027-01-05T06:30:00 ScheduleByDay 1"),
        (
            Timetable("weekday", time(0)),
            "0 0 * * 1-5",
            "2027-01-05T00:00:00 ScheduleByWeek 1 DaysOfWeek Monday Tuesday Wednesday Thursday Friday",
        ),
        (Timetable("week", time(23), 6), "0 23 * * 0", "2027-01-05T23:00:00 ScheduleByWeek 1 DaysOfWeek Sunday"),
        (Timetable("month", day=28), "0 2 28 * *", "2027-01-05T02:00:00 ScheduleByMonth DaysOfMonth 28 Months January"),
        (Timetable("hour", time(9, 15)), "15 * * * *", "2027-01-05T00:15:00 Repetition PT1H P1D ScheduleByDay 1"),
    ],
)
def test_each_timetable_in_both_formats(when, fields, trigger):
    entry = Entry(Path("/jobs/a.dfjob"), when, program=("dfarchitect",))
    assert cron_line(entry).startswith(f"{fields} cd ")
    _, *parts = ElementTree.fromstring(task_xml(entry, date(2027, 1, 5))).find(".//{*}CalendarTrigger").iter()
    assert " ".join((part.text or "").strip() or part.tag.partition("}")[2] for part in parts).startswith(trigger)


@posix
@settings(max_examples=60)
@given(TEXTS | st.just(AWKWARD) | st.just("\udce9\x1b"), st.booleans())
def test_the_shell_gets_any_text_as_it_was(text, halves):
    entry = Entry(Path("/a.dfjob"), variables={"v": text}, program=("printf", "%s\\0"))
    shown = as_cron_runs(cron_line(entry), halves_backslashes=halves).stdout
    assert os.fsdecode(shown).split("\0")[:-1] == entry.words()[2:]


@given(TEXTS | st.just(AWKWARD), TEXTS)
def test_a_task_gets_any_text_as_it_was(value, log):
    entry = Entry(JOB, variables={"v": value}, log=log, program=(r"C:\Program Files\dfarchitect.exe",))
    text = task_xml(entry)
    arguments = ElementTree.fromstring(text.encode(ENCODING)).find(".//{*}Arguments").text
    assert text.isascii() and as_windows_splits(arguments) == entry.words()[1:]
    assert "$(" not in arguments
    assert all('"' in name or not name for name in arguments.split("%")[1:-1])


def test_what_a_format_cannot_hold_is_refused():
    with pytest.raises(UserError, match="cron takes 998"):
        cron_line(Entry(Path("/a.dfjob"), variables={"v": "é" * 500}))
    with pytest.raises(UserError, match="cannot hold the character"):
        task_xml(Entry(JOB, variables={"v": "\x1b"}))
    with pytest.raises(UserError, match="environment variable"):
        task_xml(Entry(PureWindowsPath(r"C:\%TEMP%\a.dfjob")))
    with pytest.raises(UserError, match="1 to 28"):
        Timetable("month", day=31)
    command = schtasks_command(Entry(PureWindowsPath("C:/50% $a&b é.dfjob")))
    assert command == 'schtasks /Create /TN "DF Architect 50_ _a_b é" /XML "DF Architect 50_ _a_b é.xml"'


@posix
def test_the_printed_line_runs_the_job(bench, capsys):
    folder = "100% 'of' $it & é"
    bench.file(f"{folder}/in.csv", "Name\nOren Vask\n")
    write = node("write", "text_output", "read", path="${output}")
    job = bench.job(READ, write, name=f"{folder}/my job.dfjob", variables={"output": "a.csv", "note": ""})
    options = ["--set", f"note={AWKWARD}", "--set", "output=b c.csv", "--report", "r ${run_date}.json"]
    assert main(["schedule", str(job), "--every", "weekday", "--at", "6:05", "--log", "logs/50%.log", *options]) == 0
    printed = capsys.readouterr()
    assert "Every weekday at 06:05" in printed.err and str(Path(sys.executable).parent) in printed.out
    ended = as_cron_runs(printed.out.removesuffix("\n"))
    assert (ended.returncode, ended.stderr) == (0, b"") and (job.parent / "b c.csv").exists()
    [report] = job.parent.glob("r 2*.json")
    assert json.loads(report.read_text(encoding="utf-8"))["variables"]["note"] == AWKWARD
    assert "Done in" in (job.parent / "logs" / "50%.log").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("options", "said"),
    [
        (["--set", "nope=1"], "no variable 'nope'"),
        (["--day", "3"], "--day goes with --every month"),
        (["--log", "in.csv"], "is an input"),
        (["--report", "job.dfjob"], "the job's own file"),
    ],
)
def test_an_entry_that_could_never_run_is_refused(bench, capsys, options, said):
    bench.file("in.csv", "Name\nOren Vask\n")
    assert main(["schedule", str(bench.job(READ)), *options]) == 2
    assert said in capsys.readouterr().err


def test_a_log_is_added_to_and_no_other_file_is(bench, capsys):
    data, log, job = bench.file("in.csv", "Name\nOren Vask\n"), bench.folder / "run.log", bench.job(READ)
    assert main(["run", str(job), "--log", str(log)]) == 0 and not capsys.readouterr().err
    job.write_text("{")
    assert main(["run", str(job), "--log", str(log)]) == 2 and "invalid JSON" in capsys.readouterr().err
    assert re.search("--- DF Architect.*Done in.*--- DF Architect.*error: job.dfjob", log.read_text(), re.DOTALL)
    assert main(["run", str(job), "--log", str(data)]) == 2 and data.read_text() == "Name\nOren Vask\n"
