import csv
import io

import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

import dfarchitect
from dfarchitect.formats.text_writer import TextFormat, write_text
from tests.workbench import READ, node

HARMLESS = [
    "-8.25", "+1 805 555 0100", "@quillon", "+1 (805) 555-0100 x12", "-1e5", "-", "- call first", "@zoe99",
    "+44 20 7946 0000 (home)", "a=b", "ada@example.com", "-12%",
]  # fmt: skip
FORMULAS = [
    "=SUM(A1:A9)", "=1+1", " =1+1", "\t=1", "+SUM(1,2)", "-2+3+cmd|' /C calc'!A0", "@SUM(1)", "-A1",
    "+$B$2*2", "-1+hyperlink (1)", "+Sheet2!total", "-1\n+ABS(1)", "+R1C1", "-A:A",
]  # fmt: skip


def write(bench, rows, **settings):
    bench.table(rows)
    read = node("read", "text_input", path="in.csv", header_row=1)
    report = bench.run(read, node("write", "text_output", "read", path="out.csv", **settings))
    return (bench.folder / "out.csv").read_bytes(), report.node("write")


def first_cells(content):
    return [row[0] for row in csv.reader(io.StringIO(content.decode(), newline=""))]


def test_only_what_a_spreadsheet_would_run_gets_an_apostrophe(bench):
    content, report = write(bench, [[value, "x"] for value in ["=head", *HARMLESS, *FORMULAS]])
    assert first_cells(content) == ["'=head", *HARMLESS, *(f"'{value}" for value in FORMULAS)]
    assert report.details["formula_cells_guarded"] == len(FORMULAS) + 1


def test_exact_leaves_every_cell(bench):
    content, report = write(bench, [[value, "x"] for value in ["head", *FORMULAS]], exact=True)
    assert first_cells(content) == ["head", *FORMULAS]
    assert report.details["formula_cells_guarded"] == 0


def test_the_default_is_utf8_with_commas_and_a_header(bench):
    content, _ = write(bench, [["name", "note"], ["Crème", 'a, "b"'], ["Ada", ""]])
    assert content == 'name,note\nCrème,"a, ""b"""\nAda,\n'.encode()


def test_other_forms(bench):
    settings = {"encoding": "utf-16", "separator": "tab", "line_ends": "windows", "header": False}
    content, _ = write(bench, [["name", "note"], ["Crème", "a,b"], ["x\ty", "z"]], **settings)
    assert content == 'Crème\ta,b\r\n"x\ty"\tz\r\n'.encode("utf-16")


def test_a_letter_that_the_encoding_lacks_fails_the_run_and_names_the_row(bench):
    with pytest.raises(dfarchitect.RunError, match="'encoding': Row 2 holds 'Ł'"):
        write(bench, [["name"], ["Ada"], ["Łucja"]], encoding="cp1252")
    assert not (bench.folder / "out.csv").exists()


def test_one_column_keeps_its_missing_values_and_commas(bench):
    values = ["a;b", None, "c;d", "e, f"]
    write(bench, [["name"], *([value] for value in values)])
    (bench.folder / "out.csv").replace(bench.folder / "in.csv")
    assert bench.preview(READ).rows["name"].to_pylist() == values


@given(st.lists(st.tuples(*[st.text(st.characters(codec="utf-8"), max_size=6)] * 2), max_size=6))
def test_the_csv_module_reads_back_what_is_written_exactly(rows):
    table = pa.table([pa.array([row[n] for row in rows], pa.string()) for n in (0, 1)], ["a", "b"])
    file = io.BytesIO()
    write_text(["a", "b"], table.to_batches(2), file, TextFormat(exact=True))
    read = csv.reader(io.StringIO(file.getvalue().decode(), newline=""))
    assert list(map(tuple, read)) == [("a", "b"), *rows]
