import pytest

from dfarchitect.formats import text_reader
from dfarchitect.setup.file_sample import Reading, sample_of_file
from tests.formats.files import reader, xlsx
from tests.workbench import node

HEADER = ["name", "town", "weight", "paid"]
ROWS = [["Ada Vask", "Fernby", 61, 12.5], ["Oren Quillon", "Boise", 80, 7]]


def csv(bench, rows, name="in.csv"):
    bench.file(name, "".join(",".join(str(cell or "") for cell in row) + "\n" for row in rows))
    return name


def fixed(bench, rows):
    bench.file("in.fwf", "".join("".join(f"{cell or '':<22}" for cell in row) + "\n" for row in rows))
    return "in.fwf"


every_kind = pytest.mark.parametrize("save", [csv, xlsx, fixed])


@every_kind
@pytest.mark.parametrize(
    ("rows", "number", "said"),
    [
        ([*ROWS, ["Total", None, 141, 19.5]], 4, "looks like a total, not a record: 'Total, 141, 19.5'"),
        ([*ROWS, [None, "TOTAL:", None, "$19.50"]], 4, "looks like a total"),
        ([*ROWS, ["Summe", None, 141, None], ["Printed", None, None, None]], 4, "looks like a total"),
        ([[None, None, "kg", "(EUR)"], *ROWS], 2, "looks like units, not a record: 'kg, (EUR)'"),
    ],
)
def test_the_row_is_kept_and_named_in_the_report_and_the_preview(bench, save, rows, number, said):
    read = reader(save(bench, [HEADER, *rows]))
    report, preview = bench.run(read).node("read"), bench.preview(read)
    assert report.rows_out == preview.total_rows == len(rows)
    assert [said in note and f" {number} of the " in note for note in report.notes] == [True]
    assert [warning.message for warning in preview.warnings] == report.notes


@every_kind
@pytest.mark.parametrize(
    "rows",
    [
        [*ROWS, ["Total", "Courbevoie", 70, 3]],
        [*ROWS, ["Total Tools LLC", None, 70, 3]],
        [["Min", "IN", None, None], *ROWS],
        [[None, None, "n/a", None], *ROWS],
    ],
)
def test_records_that_only_resemble_them_get_no_note(bench, save, rows):
    assert bench.run(reader(save(bench, [HEADER, *rows]))).node("read").notes == []


def test_an_underline_is_named(bench):
    [note] = bench.run(reader(csv(bench, [HEADER, ["----"] * 4, *ROWS]))).node("read").notes
    assert note.startswith("Line 2 of the file looks like an underline")


def test_each_of_many_files_is_named(bench):
    for name in ("north.csv", "south.csv"):
        csv(bench, [HEADER, *ROWS, ["Total", None, 141, 19.5]], name)
    notes = bench.run(reader("*th.csv")).node("read").notes
    assert [note.partition(" looks")[0] for note in notes] == ["Line 4 of north.csv", "Line 4 of south.csv"]


CUSTOMERS = [
    ["id", "name", "town", "visits", "paid"],
    [1, "Ada Vask", "Fernby", 3, 12.5],
    [2, "Oren Quillon", "Boise", 1, 7],
    [3, "Tova Machado", "Fernby", 4, 1200.25],
    [4, "Ian Marsh", "Leeds", 2, None],
    [5, "Orla Bishop", "Boise", 5, 80],
    [6, "Ana Kiln", "Leeds", 3, 0.25],
]
TOTAL = ["Total", None, None, 18, 1300]


@every_kind
@pytest.mark.parametrize(
    "foot",
    [
        [TOTAL],
        [[None, "GRAND TOTAL:", 6, "-", "$1300.00"]],
        [[None, "Summe", None, None, "1300 EUR"], [None, "Average", None, 3, 260]],
        [["6 records", None, None, None, None]],
    ],
)
def test_a_proven_total_is_passed_over_and_quoted(bench, save, foot):
    clean = bench.preview(reader(save(bench, CUSTOMERS))).rows
    read = reader(save(bench, [*CUSTOMERS, *foot]))
    report, preview = bench.run(read).node("read"), bench.preview(read)
    assert preview.rows == clean and not preview.warnings
    assert (report.rows_in, report.rows_out, report.details["blank_rows"]) == (6, 6, 0)
    quotes = [note.partition("was passed over: ")[2] for note in report.notes]
    assert quotes == [f"'{', '.join(str(cell) for cell in row if cell)}'." for row in foot]


@pytest.mark.parametrize(
    "row",
    [
        ["Total", None, None, 18, 1301],
        [7, "Total", None, 18, None],
        [6, "Total", None, None, None],
        [None, "Total", None, 3, None],
        [None, "Total", None, None, None],
        [None, "Sum", None, None, 260],
    ],
)
def test_a_row_whose_figures_prove_nothing_stays(bench, row):
    report = bench.run(reader(csv(bench, [*CUSTOMERS, row]))).node("read")
    assert report.rows_out == 7 and ["looks like a total" in note for note in report.notes] == [True]


@pytest.mark.parametrize("figures", [[12, 11, 10, 9, 8, 7, 6], [9.99, -9.99, 9.99, 9.99]])
def test_a_firm_called_total_stays_if_its_figure_is_like_the_others(bench, figures):
    rows = [["firm", "n"], *(["Vask Ltd", n] for n in figures[:-1]), ["Total", figures[-1]]]
    assert bench.run(reader(csv(bench, rows))).node("read").rows_out == len(figures)


def test_units_are_found_when_the_rows_below_come_in_later_blocks(bench, monkeypatch):
    monkeypatch.setattr(text_reader, "BLOCK_CHARACTERS", 1)
    [note] = bench.run(reader(csv(bench, [HEADER, [None, None, "kg", "(EUR)"], *ROWS]))).node("read").notes
    assert note.startswith("Line 2 of the file looks like units")


def test_a_total_with_decimal_commas_is_proven_across_blocks_and_above_other_text(bench, monkeypatch):
    monkeypatch.setattr(text_reader, "BLOCK_CHARACTERS", 1)
    bench.file("in.csv", "name;paid\nAda;1.200,50\nOren;(0,25)\nTova;7\nGesamt;1.207,25\nPrinted;\n")
    bench.run(reader("in.csv"), node("write", "text_output", "read", path="out.csv"))
    assert (bench.folder / "out.csv").read_text() == 'name,paid\nAda,"1.200,50"\nOren,"(0,25)"\nTova,7\nPrinted,\n'


@pytest.mark.parametrize("count", [999, 1000, 1001])
def test_a_preview_that_ends_near_the_total_agrees_with_the_run(bench, count):
    rows = [["name", "paid"], *[["Ada", 2]] * count, ["Total", 2 * count], ["Printed", None], ["by Oren", None]]
    preview = bench.preview(reader(csv(bench, rows)), whole=False)
    assert preview.rows["name"].to_pylist() == [*["Ada"] * count, "Printed"][:1000]
    assert preview.extent == "head"


def test_set_up_does_not_see_the_total(bench):
    sample = sample_of_file(bench.folder / csv(bench, [*CUSTOMERS, TOTAL]), Reading())
    assert sample.rows["id"].to_pylist() == list("123456")
