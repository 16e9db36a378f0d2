"""A large sheet is read in pieces and kept in batches. Here both are made tiny, and must change nothing."""

import errno
import io
import random
import re
import tempfile
import tracemalloc
import zipfile
from datetime import date, datetime, time, timedelta

import pyarrow as pa
import pytest
import xlsxwriter

from dfarchitect.errors import UserError
from dfarchitect.formats import sheet_rows, workbook_reader, xlsx_pieces, xlsx_survey
from dfarchitect.formats.workbook_reader import Sheet

SHEET = "xl/worksheets/sheet1.xml"
FORMATS = {date: "d mmm yyyy", datetime: "d mmm yyyy h:mm", time: "h:mm", timedelta: "[h]:mm"}
CELLS = [
    [None], [7, 0, -0.0, 2**53], [0.1, 1e21], [True, False], ["Zoë", "<row> & </row>", " ", "00417"],
    [date(2021, 4, 3)], [datetime(2021, 4, 3, 9, 30)], [time(14, 5)], [timedelta(hours=36)],
    [(417, "00000")], [(-3, "d mmm yyyy")],
]  # fmt: skip
DIALECTS = {
    "usual": lambda xml: xml,
    "prefixed": lambda xml: re.sub(r"<(/?)(?=\w)", r"<\1x:", xml).replace("xmlns=", "xmlns:x="),
    "indented": lambda xml: re.sub("(?=<row|<c |</row)", "\n  ", xml),
    "unnumbered": lambda xml: re.sub(r' r="\w+"', "", xml),
    "partly numbered": lambda xml: re.sub(r' r="([A-Z]+\d+|\d*[1-46-9])"', "", xml),
}


def save(path, rows, rewrite=DIALECTS["usual"], other=None, **options):
    with xlsxwriter.Workbook(content := io.BytesIO(), options) as workbook:
        for lines in filter(None, (rows, other)):
            sheet = workbook.add_worksheet()
            for row, cells in enumerate(lines):
                for column, cell in enumerate(cells):
                    value, shown = cell if type(cell) is tuple else (cell, FORMATS.get(type(cell)))
                    sheet.write(row, column, value, shown and workbook.add_format({"num_format": shown}))
    with zipfile.ZipFile(content) as made, zipfile.ZipFile(path, "w") as archive:
        for name in made.namelist():
            archive.writestr(name, rewrite(made.read(name).decode()) if name == SHEET else made.read(name))
    return path


def any_rows(chance):
    """Columns that start late and change their type, among titles, gaps and repeats of the header."""
    margin, width, height = [None] * chance.randrange(2), chance.randint(1, 4), chance.randint(1, 30)
    header = [*margin, *["name", "town", "note", None][:width]]
    rows = [*chance.choice([[], [[], []], [["List of customers"], []]]), header]
    choices = [chance.choice(CELLS) for _ in range(width)]
    for _ in range(height):
        if chance.random() < 0.15:
            position = chance.randrange(len(choices) + 1)
            choices[position : position + 1] = [chance.choice(CELLS) + chance.choice([[], *CELLS])]
        rows.append(chance.choices([[*margin, *map(chance.choice, choices)], [], header], [8, 1, 1])[0])
    return rows


def outcome(path, header_row=None):
    workbook_reader._contents.cache_clear()
    try:
        sheet = Sheet(path, None, header_row)
    except UserError as error:
        return str(error)
    rows = [repr(row) for batch in sheet.batches() for row in batch.rows.to_pylist()]
    return sheet.columns, rows, sheet.details, sheet.notes, sheet.warnings


@pytest.fixture
def in_pieces(monkeypatch, tmp_path):
    def read(path, header_row=None, piece_bytes=1, batch_cells=1):
        (temporary := tmp_path / "temporary").mkdir(exist_ok=True)
        with monkeypatch.context() as patch:
            patch.setattr(tempfile, "tempdir", str(temporary))
            patch.setattr(xlsx_pieces, "WHOLE_BYTES", 0)
            patch.setattr(xlsx_pieces, "PIECE_BYTES", piece_bytes)
            patch.setattr(sheet_rows, "BATCH_CELLS", batch_cells)
            found = outcome(path, header_row)
        workbook_reader._contents.cache_clear()
        assert list(temporary.iterdir()) == []
        return found

    return read


@pytest.mark.parametrize("dialect", DIALECTS)
def test_the_result_does_not_depend_on_the_size_of_pieces_or_batches(tmp_path, in_pieces, monkeypatch, dialect):
    for seed in range(20):
        chance = random.Random(f"{dialect} {seed}")
        options = {"constant_memory": chance.random() < 0.5, "date_1904": chance.random() < 0.3}
        path = save(tmp_path / "in.xlsx", any_rows(chance), DIALECTS[dialect], **options)
        header_row = chance.choice([None, None, None, 0, 3])
        whole = outcome(path, header_row)
        with monkeypatch.context() as patch:
            patch.delattr(xlsx_survey, "survey")  # Only reading it whole needs this, which would prove nothing.
            for sizes in ((1, 1), (chance.randint(50, 900), chance.randint(2, 40))):
                assert in_pieces(path, header_row, *sizes) == whole, (seed, sizes)


def test_a_late_text_shows_earlier_cells_as_they_were(tmp_path, in_pieces):
    early = [[date(2021, 4, 3), -0.0, time(14, 5)], [datetime(2021, 4, 3, 9, 30), 7, timedelta(hours=36)]]
    path = save(tmp_path / "in.xlsx", [["day", "n", "took"], *early * 4, ["soon", "n/a", "long", "late"]])
    assert in_pieces(path, 1, batch_cells=15)[1][2:4] == [
        repr({"0": 4, "1": "2021-04-03", "2": "-0", "3": "14:05:00", "4": None}),
        repr({"0": 5, "1": "2021-04-03 09:30:00", "2": "7", "3": "36:00:00", "4": None}),
    ]


PEOPLE = [["name", "paid"], *([f"Ada {n}", 100 + n] for n in range(8))]


@pytest.mark.parametrize(
    ("rows", "rewrite", "expected"),
    [
        ([*PEOPLE, ["Total", "828"]], str, "is a total of the rows above it"),
        ([["Exported from the shop"], ["by Ada"]], str, "The sheet 'Sheet2' was read"),
        ([[]], str, "The sheet 'Sheet2' was read"),
        (PEOPLE, lambda xml: re.sub(r'(<row r="2".*?</row>)(.*</row>)', r"\2\1", xml), "'1': 'Ada 0'"),
        (PEOPLE, lambda xml: xml.replace("Ada 3", "<![CDATA[<row></sheetData>]]>"), "<row></sheetData>"),
        (PEOPLE, lambda xml: xml.replace('<row r="5"', '<!-- <row r="9"> --><row r="5"'), "Ada 7"),
        (PEOPLE, lambda xml: xml.replace("<v>107</v>", "<f>B2</f>"), "B9 of the sheet 'Sheet1' has never been"),
        (PEOPLE, lambda xml: xml.replace("<v>107</v>", "<v>107</w>"), "is damaged"),
        (PEOPLE, lambda xml: xml.partition('<row r="9"')[0], "is damaged"),
        (PEOPLE, lambda xml: re.sub(r'(?<= r=")(\D?)9"', r'\g<1>900000"', xml).replace('"B9', '"XFD9'), "100,000,000"),
    ],
)
def test_odd_and_faulty_sheets_end_the_same_in_pieces(tmp_path, in_pieces, rows, rewrite, expected):
    path = save(tmp_path / "in.xlsm", rows, rewrite, other=PEOPLE, constant_memory=True)
    whole = outcome(path)
    assert expected in str(whole).replace("\\'", "'")
    assert in_pieces(path) == whole


def test_memory_does_not_grow_with_the_rows(tmp_path, monkeypatch):
    monkeypatch.setattr(xlsx_pieces, "WHOLE_BYTES", 0)
    monkeypatch.setattr(xlsx_pieces, "PIECE_BYTES", 50_000)
    monkeypatch.setattr(sheet_rows, "BATCH_BYTES", 50_000)
    monkeypatch.setattr("dfarchitect.engine.held_rows._BYTES_IN_MEMORY", 50_000)
    path = save(tmp_path / "in.xlsx", [["note"], *([f"{n} {'x' * 2_000}"] for n in range(8_000))])
    in_arrow = pa.total_allocated_bytes()
    Sheet(save(tmp_path / "first.xlsx", PEOPLE), None, 1)  # What is imported on first use does not count.
    tracemalloc.start()
    try:
        sheet = Sheet(path, None, 1)
        peak = tracemalloc.get_traced_memory()[1]
    finally:
        tracemalloc.stop()
    assert peak + max(0, pa.total_allocated_bytes() - in_arrow) < 10_000_000
    twice = zip(sheet.batches(), sheet.batches(), strict=True)
    assert sum(one.rows.nbytes for one, other in twice if one == other) > 16_000_000


def test_a_full_temporary_folder_is_not_blamed_on_the_workbook(tmp_path, in_pieces, monkeypatch):
    def full(**_):
        raise OSError(errno.ENOSPC, "No space left on device")

    path = save(tmp_path / "in.xlsx", PEOPLE)
    monkeypatch.setattr("dfarchitect.engine.held_rows._BYTES_IN_MEMORY", 1)
    monkeypatch.setattr(tempfile, "TemporaryFile", full)
    assert "The disk of the temporary folder" in in_pieces(path)
