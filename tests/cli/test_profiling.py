import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from dfarchitect.formats.kinds import writer_for
from tests.workbench import READ, node

PEOPLE = "name,zip,born\nOren Vask,00417,03/04/2021\nAda Quillon,,04/03/2021\nIlse Brandt,19901,05/06/2020\n"
SAS_FILE = Path(__file__).parents[2] / "resources/examples/data/formats/members.sas7bdat"


@pytest.fixture(autouse=True)
def people(bench):
    bench.file("in.csv", PEOPLE)


def columns(path):
    return {row["column"]: row for row in json.loads(Path(path).read_text())["sections"][0]["table"]["rows"]}


def test_the_summary_is_printed_and_no_file_is_left(cli):
    status, out, _ = cli("profile", "in.csv")
    assert status == 0
    assert out.startswith("3 rows, 3 columns\n")
    assert "zip code postal_code 1 0 2 2 00417 19901 66.7% 99999" in [" ".join(s.split()) for s in out.splitlines()]
    assert [path.name for path in Path().iterdir()] == ["in.csv"]


def test_ambiguous_dates_are_named_until_the_order_is_given(cli):
    assert "\nborn: " in cli("profile", "in.csv")[1]
    assert cli("profile", "in.csv", "--date-order", "DMY", "-o", "out.json")[0] == 0
    assert columns("out.json")["born"]["max"] == "03/04/2021"


@pytest.mark.parametrize("name", ["a.xlsx", "a.parquet", "a.jsonl", "a.tsv.gz", "a.fwf"])
def test_every_kind_of_file_gives_the_same_counts(bench, cli, name):
    writer, settings = writer_for(Path(name))
    bench.run(READ, node("write", writer, "read", path=name, **settings))
    assert cli("profile", name, "-o", "out.json")[0] == 0
    found = {name: (row["missing"], row["distinct"]) for name, row in columns("out.json").items()}
    assert found == {"name": (0, 3), "zip": (1, 2), "born": (0, 3)}


def test_a_sas_data_set_is_profiled(cli):
    assert cli("profile", str(SAS_FILE), "-o", "out.json")[0] == 0
    assert all(row["rows"] for row in columns("out.json").values())


def test_the_saved_job_writes_the_same_page(cli):
    assert cli("profile", "in.csv", "-o", "out.html", "--save-job", "jobs/profile.dfjob")[0] == 0
    first = Path("out.html").read_bytes()
    Path("out.html").unlink()
    assert cli("run", "jobs/profile.dfjob")[0] == 0
    assert Path("out.html").read_bytes() == first


def test_an_unreadable_row_stops_it_unless_it_is_set_aside(bench, cli):
    bench.file("in.csv", PEOPLE + "a,b,c,d\n")
    status, out, messages = cli("profile", "in.csv")
    assert (status, out) == (1, "")
    assert "--rejects" in messages
    assert cli("profile", "in.csv", "--rejects", "bad.csv")[1].startswith("3 rows")
    assert "a,b,c,d" in Path("bad.csv").read_text()


def test_a_value_cannot_steer_the_terminal(bench, cli):
    bench.file("in.csv", "note,n\n\x1b[2Jgone,1\nplain,2\n")
    assert r"\x1b[2Jgone" in cli("profile", "in.csv")[1]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["absent.csv"], "does not exist"),
        (["in.csv", "-o", "out.csv"], "must end in .html or .json"),
        (["in.csv", "-o", "out.html", "--rejects", "in.csv"], "never overwritten"),
        (["in.csv", "--save-job", "a.dfjob"], "needs -o"),
    ],
)
def test_a_mistake_has_status_2(cli, words, message):
    status, _, messages = cli("profile", *words)
    assert status == 2
    assert message in messages


def test_preview_drills_down_from_a_cell(bench, cli):
    bench.job(READ, node("profile", "column_profile", "read"))
    assert (
        cli("preview", "job.dfjob", "profile", "--drill", "2:Missing")[1] == "name,zip,born\nAda Quillon,,04/03/2021\n"
    )
    assert "no row 9" in cli("preview", "job.dfjob", "profile", "--drill", "9")[2]
    assert "Did you mean 'missing'" in cli("preview", "job.dfjob", "profile", "--drill", "1:mising")[2]
    assert "no rows behind it" in cli("preview", "job.dfjob", "read", "--drill", "1")[2]


def test_an_output_that_lacks_a_script_gets_escapes(bench):
    bench.file("in.csv", "name,n\n山田,1\nVask,2\n")
    words = [sys.executable, "-m", "dfarchitect", "profile", "in.csv"]
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    done = subprocess.run(words, capture_output=True, cwd=bench.folder, env=environment, check=True)
    assert rb"\u5c71\u7530" in done.stdout


def test_blank_rows_are_not_passed_over_in_silence(bench, cli):
    bench.file("in.csv", "name\nVask\n\n\nQuillon\n")
    note = "Blank rows passed over, and not counted in the profile: 2."
    assert cli("profile", "in.csv")[2].count(note) == 1
    cli("profile", "in.csv", "-o", "profile.html")
    assert note in (bench.folder / "profile.html").read_text(encoding="utf-8")


def test_the_summary_shows_outer_spaces_and_lines_up_wide_letters(bench, cli):
    bench.file("in.csv", "名前,note\n Vask,a\nBrandt,b\n")
    wide, narrow = cli("profile", "in.csv")[1].splitlines()[3:5]
    assert '" Vask"  Brandt' in wide
    assert wide.index("text") + 2 == narrow.index("text")
