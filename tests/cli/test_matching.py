import csv
import json
from collections import defaultdict
from pathlib import Path

import pytest

from dfarchitect.job.file import load
from tests.formats.files import xlsx

PEOPLE = """id,name,street,phone
1,Oren Vask,12 Elm Street,302-555-0142
2,Ada Quillon,4 Mill Lane,503-555-0177
3,"VASK, OREN",12 Elm St,(302) 555-0142
4,Ilse Brandt,90 Harbor Road,775-555-0109
"""
OTHERS = """Nr;Nachname;Vorname;Telefon
1;Brandt;Ilse;+1 775 555 0109
2;Marsh;Steven;+1 208 555 0133
3;Quillon;Ada;+1 503 555 0177
"""


@pytest.fixture
def command(cli):
    Path("people.csv").write_text(PEOPLE)
    Path("others.v2.csv").write_text(OTHERS)
    return lambda line: cli(*line.split())


def read(path):
    return list(csv.DictReader(Path(path).read_text().splitlines()))


def clusters(path):
    found = defaultdict(list)
    for position, row in enumerate(read(path), 1):
        found[row["cluster_id"]].append(position)
    return sorted(found.values())


def test_dedupe_keeps_every_row_and_says_what_it_did(command):
    status, out, err = command("dedupe people.csv -o out.csv")
    assert (status, out) == (0, "")
    assert [list(row.items())[:4] for row in read("out.csv")] == [list(r.items()) for r in read("people.csv")]
    assert clusters("out.csv") == [[1, 3], [2], [4]]
    assert "name (full name)" in err and "Ignoring: id (a row id)." in err
    assert err.endswith("4 rows in 3 clusters: 1 duplicate.\n")


def test_link_aligns_the_columns_and_finds_duplicates_within(command):
    assert command("link people.csv others.v2.csv -o out.csv --quiet") == (0, "", "")
    assert [row["source"] for row in read("out.csv")] == ["people"] * 4 + ["others_v2"] * 3
    assert clusters("out.csv") == [[1, 3], [2, 7], [4, 5], [6]]


def test_one_to_one_joins_no_rows_of_one_file(command):
    command("link people.csv others.v2.csv -o out.csv --one-to-one")
    assert clusters("out.csv") == [[1], [2, 7], [3], [4, 5], [6]]


def test_a_saved_job_gives_the_same_bytes_from_another_folder(command, monkeypatch, tmp_path):
    Path("${a}.csv").write_text(PEOPLE.replace("street", "${street}"))
    command("dedupe ${a}.csv -o out.csv --save-job jobs/it.dfjob --locale en_CA --report r.json")
    first, job = Path("out.csv").read_bytes(), load(Path("jobs/it.dfjob"))
    assert job.node("match").settings["locale"] == "en_CA" and set(job.layout) == set(job.ids)
    assert json.loads(Path("r.json").read_text())["status"] == "done"
    Path("out.csv").unlink()
    monkeypatch.chdir("jobs")
    assert command("run it.dfjob")[0] == 0
    assert (tmp_path / "out.csv").read_bytes() == first


@pytest.mark.parametrize(
    "options",
    ["-o people.csv", "-o ./x/../people.csv", "-o o.csv --save-job o.csv"]
    + [f"-o o.csv {option} people.csv" for option in ("--save-job", "--rejects", "--report")],
)
def test_no_file_is_written_over_an_input_or_another_output(command, options):
    status, _, err = command(f"dedupe people.csv {options}")
    assert status == 2 and "error: " in err
    assert Path("people.csv").read_text() == PEOPLE and not Path("o.csv").exists()


def test_an_unreadable_row_stops_the_run_unless_it_is_set_aside(command):
    Path("people.csv").write_text(PEOPLE + "5,Vask, Oren,12 Elm St,\n")
    status, _, err = command("dedupe people.csv -o out.csv")
    assert status == 1 and "--rejects" in err and not Path("out.csv").exists()
    assert command("link others.v2.csv people.csv -o out.csv --rejects bad.csv")[0] == 0
    assert (read("bad.csv"), [row["line"] for row in read("bad_2.csv")]) == ([], ["6"])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "does not exist"),
        ("", "is empty"),
        ("id,active\n1,\n2,\n3,\n", "nothing to match on"),
        ("a,b;c\nd,e;f\n", "--separator"),
    ],
)
def test_bad_input_is_named(command, content, cause):
    if content is not None:
        Path("bad.csv").write_text(content)
    status, _, err = command("dedupe bad.csv -o out.csv")
    assert status == 2 and cause in err


def test_a_file_without_rows_gives_a_header(command):
    Path("none.csv").write_text("name,phone\n")
    assert command("dedupe none.csv -o out.csv")[0] == 0
    assert Path("out.csv").read_text() == "name,phone,cluster_id,cluster_size\n"
    assert command("link people.csv none.csv -o out.csv")[0] == 0
    assert clusters("out.csv") == [[1, 3], [2], [4]]


def test_the_output_of_one_run_is_no_evidence_for_the_next(command):
    command("dedupe people.csv -o once.csv")
    _, _, err = command("dedupe once.csv -o twice.csv")
    assert "cluster" not in err.splitlines()[0]
    assert clusters("twice.csv") == clusters("once.csv")


@pytest.mark.parametrize("verb", ["dedupe", "name-and-address"])
def test_the_sheet_with_the_customers_is_read_and_named(command, bench, verb):
    people = [line.split(",") for line in PEOPLE.replace('"VASK, OREN"', "Oren Vask").splitlines()]
    xlsx(bench, [["month", "sales"], ["May", 3], ["June", 4]], Customers=people)
    status, _, said = command(f"{verb} in.xlsx -o out.csv --save-job job.dfjob")
    assert status == 0 and "Reading the sheet 'Customers' of in.xlsx. The others are 'Sheet'" in said
    assert {row["name"] for row in read("out.csv")} == {"Oren Vask", "Ada Quillon", "Ilse Brandt"}
    assert load(Path("job.dfjob")).node("in").settings["sheet"] == "Customers"
    assert "Reading the sheet" not in command(f"{verb} in.xlsx -o out.csv --sheet Customers")[2]
