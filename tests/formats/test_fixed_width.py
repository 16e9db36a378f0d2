import pytest

import dfarchitect
from tests.formats.files import parquet, reader, shown, writer

TABLE = """\
Code   Full name    Town          Owed
00417  Zoë Quillon  Port Ellis       5
00022  Oren Vask                120.50
00905               Boise
"""
CLEAN = {
    "Code": ["00417", "00022", "00905"],
    "Full name": ["Zoë Quillon", "Oren Vask", None],
    "Town": ["Port Ellis", None, "Boise"],
    "Owed": ["5", "120.50", None],
}


@pytest.mark.parametrize(
    "content",
    [
        TABLE,
        TABLE.replace("\n", "\r\n").encode("cp1252"),
        TABLE.encode("utf-16"),
        "Customers who owe us money\n\n" + TABLE,
        "Customers who owe us money\n" + TABLE,
        TABLE.replace("\n", "\n\n"),
        TABLE.replace("\n", "\n-----  -----------  ----------  ------\n", 1),
        TABLE + "\f" + TABLE.split("\n")[0],
    ],
)
def test_fields_are_found_from_the_gaps(bench, content):
    bench.file("in.fwf", content)
    assert shown(bench, "in.fwf") == CLEAN
    suggested = bench.plan(reader("in.fwf")).nodes["read"].node.suggest()
    assert shown(bench, "in.fwf", **suggested) == CLEAN


def test_single_spaces_part_fields_but_not_the_words_of_one(bench):
    bench.file("in.fwf", "id name town\n01 Ada  Boise\n02 Oren Fernby\n")
    assert list(shown(bench, "in.fwf")) == ["id", "name", "town"]
    bench.file("in.fwf", "Full name  n\nAnna Vask  1\nOren Vask  2\n")
    assert shown(bench, "in.fwf")["Full name"] == ["Anna Vask", "Oren Vask"]


def test_a_late_value_that_runs_over_is_rejected_not_cut(bench):
    bench.file("in.fwf", "name  n\n" + "Ada   1\n" * 300 + "Rosalind 2\n")
    assert shown(bench, "in.fwf", "rejects")["line"] == ["302"]
    bench.file("in.fwf", "name  n\nAda   1\nRosalind 2\n")
    assert "between the names in 'name n'" in bench.problems(reader("in.fwf"))[0]


def test_listed_positions_need_no_gaps_and_no_header(bench):
    bench.file("in.fwf", "NAAda  x\nEUOren y\n")
    positions = [{"name": "region", "start": 1}, {"name": "name", "start": 3, "width": 5}]
    assert "position 8 has text" in shown(bench, "in.fwf", "rejects", positions=positions)["reason"][0]
    assert shown(bench, "in.fwf", positions=positions, skip_other_text=True) == {
        "region": ["NA", "EU"], "name": ["Ada", "Oren"],
    }  # fmt: skip
    assert "No gaps show" in bench.problems(reader(bench.file("in.fwf", "0017Ada\n0022Ian\n").name))[0]


def test_widths_and_alignment(bench):
    fields = [{"column": "n", "width": 6, "align": "right"}]
    read = reader(parquet(bench, {"name": ["Zoë", " Ian "], "n": [5021.0, None]}))
    report = bench.run(read, writer("out.fwf", fields=fields, gap=0, header=False, trim=True))
    assert (bench.folder / "out.fwf").read_text(encoding="utf-8") == "Zoë  5021\nIan      \n"
    assert report.node("write").details["positions"] == "name 1-3, n 4-9"


@pytest.mark.parametrize(
    ("value", "message"),
    [("Rosalind", "row 2, 'v' is wider than its 4"), ("a\nb", "row 2, 'v' has a line break"), ("a ", "for padding")],
)
def test_a_value_is_never_cut(bench, value, message):
    with pytest.raises(dfarchitect.RunError, match=message):
        bench.run(reader(parquet(bench, {"v": ["a", value]})), writer("out.fwf", fields=[{"column": "v", "width": 4}]))
    assert not (bench.folder / "out.fwf").exists()
