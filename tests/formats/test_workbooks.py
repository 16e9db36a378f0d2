import zipfile
from datetime import date, datetime, time, timedelta
from decimal import Decimal

import openpyxl
import pyarrow as pa
import pytest
import xlwt
from odf.number import Number, NumberStyle
from odf.opendocument import OpenDocumentSpreadsheet
from odf.style import Style
from odf.table import Table, TableCell, TableColumn, TableRow
from odf.text import P

import dfarchitect
from dfarchitect.formats import compression, sheet_rows, workbook_writer
from tests.formats.files import parquet, reader, shown, writer, xlsx
from tests.workbench import READ, node

HEADER = ["id", "name", "town"]
ROWS = [[1, "Zoë Quillon", "Fernby"], [2, '12" pipe', None], [3, None, "Boise"]]
CLEAN = {"id": ["1", "2", "3"], "name": ["Zoë Quillon", '12" pipe', None], "town": ["Fernby", None, "Boise"]}


def xls(bench, rows, name):
    workbook = xlwt.Workbook()
    sheet = workbook.add_sheet("Sheet")
    styles = {date: xlwt.easyxf(num_format_str="d-mmm-yy"), time: xlwt.easyxf(num_format_str="hh:mm")}
    for row, cells in enumerate(rows):
        for column, cell in enumerate(cells):
            sheet.write(row, column, cell, styles.get(type(cell), xlwt.Style.default_style))
    workbook.save(bench.folder / name)


def ods(bench, rows, name):
    def cell(value):
        match value:
            case None:
                return TableCell()
            case date():
                return TableCell(valuetype="date", datevalue=str(value))
            case time():
                return TableCell(valuetype="time", timevalue=f"PT{value.hour:02}H{value.minute:02}M00S")
            case str():
                made = TableCell(valuetype="string")
                made.addElement(P(text=value))
                return made
        return TableCell(valuetype="float", value=value)

    document, table = OpenDocumentSpreadsheet(), Table(name="Sheet")
    for cells in rows:
        table.addElement(row := TableRow())
        for value in cells or [None]:
            row.addElement(cell(value))
    document.spreadsheet.addElement(table)
    document.save(str(bench.folder / name))


every_kind = pytest.mark.parametrize("save", [xlsx, xls, ods])


@every_kind
@pytest.mark.parametrize(
    "rows",
    [
        [HEADER, *ROWS],
        [["Customers"], [], HEADER, *ROWS],
        [["Customers"], ["Printed:", date(2021, 3, 3)], HEADER, *ROWS],
        [[], [], HEADER, [], ROWS[0], [" "], *ROWS[1:]],
        [[None, None, *row] for row in [["Customers"], HEADER, *ROWS]],
        [[" id ", "name  ", "town", " "], *ROWS],
        [HEADER, ROWS[0], HEADER, *ROWS[1:]],
    ],
)
def test_ordinary_saves_read_as_the_clean_table(bench, save, rows):
    save(bench, rows, name := f"März list.{save.__name__}")
    assert shown(bench, name) == CLEAN


@every_kind
@pytest.mark.parametrize("zone", ["Pacific/Kiritimati", "America/Anchorage"])
def test_numbers_dates_times_and_codes(bench, save, zone, monkeypatch):
    monkeypatch.setenv("TZ", zone)
    rows = [["n", "day", "at", "code"], [5021, date(2021, 4, 3), time(14, 5), "00417"], [0.5, None, None, 22]]
    save(bench, rows, name := f"in.{save.__name__}")
    assert bench.preview(reader(name)).types == ("DOUBLE", "DATE", "TIME", "VARCHAR")
    bench.run(reader(name), writer("out.csv"))
    assert (bench.folder / "out.csv").read_text() == "n,day,at,code\n5021,2021-04-03,14:05:00,00417\n0.5,,,22\n"


def test_the_number_5021_joins_the_text_5021(bench):
    bench.file("in.csv", "key,name\n5021,Ada\n7,Oren\n")
    sheet = node("sheet", "excel_input", path=xlsx(bench, [["id"], [5021], [0.5]]))
    join = node("join", "join", keys=[{"left": "id", "right": "key"}]) | {"inputs": {"left": "sheet", "right": "read"}}
    assert bench.preview(sheet, READ, join).rows.to_pylist() == [{"id": "5021", "key": "5021", "name": "Ada"}]


def test_mixed_cells_become_text_with_nothing_lost(bench):
    cells = [5021, 0.1, "00417", True, date(2021, 4, 3), datetime(2021, 4, 3, 9, 0, 0, 250_000), time(14, 5)]
    cells += [timedelta(hours=36), "#N/A", 0]
    assert shown(bench, xlsx(bench, [["v"], *([cell] for cell in cells)]))["v"] == [
        "5021", "0.1", "00417", "true", "2021-04-03", "2021-04-03 09:00:00.25", "14:05:00", "36:00:00", "#N/A", "0",
    ]  # fmt: skip


def test_a_late_cell_decides_the_type(bench):
    name = xlsx(bench, [["n"], *([n] for n in range(1500)), ["n/a"]])
    head = bench.preview(reader(name), whole=False)
    assert (head.types, head.extent, head.total_rows) == (("VARCHAR",), "head", 1000)


def formatted(bench, name, cells, *, from_1904=False):
    """One column of numbers, each with its format."""
    if name.endswith(".xls"):
        workbook = xlwt.Workbook()
        workbook.dates_1904 = from_1904
        (sheet := workbook.add_sheet("Sheet")).write(0, 0, "v")
        for row, (number, number_format) in enumerate(cells, 1):
            sheet.write(row, 0, number, xlwt.easyxf(num_format_str=number_format))
    else:
        workbook = openpyxl.Workbook()
        workbook.epoch = datetime(1904, 1, 1) if from_1904 else workbook.epoch
        workbook.active.append(["v"])
        for row, (number, number_format) in enumerate(cells, 2):
            workbook.active.cell(row, 1, number).number_format = number_format
    workbook.save(bench.folder / name)
    return shown(bench, name, header_row=1)["v"]


every_excel_file = pytest.mark.parametrize("name", ["in.xlsx", "in.xlsm", "in.xls"])


@every_excel_file
def test_a_number_that_is_shown_with_leading_zeros_keeps_them(bench, name):
    cases = [
        (417, "00000", "00417"),
        (1234567, "00000", "1234567"),
        (21340001, r"00000\-0000", "02134-0001"),
        (417, r"[<=99999]00000;00000\-0000", "00417"),
        (21340001, r"[<=99999]00000;00000\-0000", "02134-0001"),
        (417, "[$-409]00000_);[Red]00000;;@", "00417"),
        (612345678, '0#" "##" "##" "##" "##', "06 12 34 56 78"),
        (1234567890, r"000\.000\.000\-00", "012.345.678-90"),
        (7, '"C-"0000', "C-0007"),
        ("417", "00000", "417"),
        (7.5, "00000", "7.5"),
        (-7, "00000", "-7"),
        (7, "00.00", "7"),
        (7000, "#,#00", "7000"),
        (7, "00%", "7"),
        (7, '0" days"', "7"),
    ]
    assert formatted(bench, name, [case[:2] for case in cases]) == [case[2] for case in cases]


@every_excel_file
def test_dates_before_the_first_day_of_a_workbook(bench, name):
    cells = [(18264, "d mmm yyyy"), (-3, "mm-dd-yy"), (-400.5, "d mmm yyyy"), (-0.25, "h:mm"), (0, "d-mmm-yy")]
    cells += [(0, "h:mm"), (-9e9, "d-mmm-yy"), (-3, '0" days"')]
    assert formatted(bench, name, cells) == [
        "1950-01-01", "1899-12-27", "1898-11-24 12:00:00", "-06:00:00", "0", "00:00:00", "-9000000000", "-3",
    ]  # fmt: skip
    assert formatted(bench, name, [(-3, "d-mmm-yy"), (1, "d-mmm-yy")], from_1904=True) == ["1903-12-29", "1904-01-02"]


def test_codes_and_durations_in_an_ods(bench):
    def add(row, shown_as=None, **attributes):
        row.addElement(cell := TableCell(**attributes))
        if shown_as:
            cell.addElement(P(text=shown_as))

    document, table = OpenDocumentSpreadsheet(), Table(name="Sheet")
    document.styles.addElement(padded := NumberStyle(name="padded"))
    padded.addElement(Number(decimalplaces=0, minintegerdigits=5))
    document.automaticstyles.addElement(Style(name="zip", family="table-cell", datastylename="padded"))
    table.addElement(TableColumn(defaultcellstylename="zip"))
    table.addElement(TableColumn(numbercolumnsrepeated=3))
    header, blank, twice, last = (TableRow(numberrowsrepeated=count) for count in (1, 3, 2, 1))
    for title in ("zip", "a", "b", "took"):
        add(header, title, valuetype="string")
    add(blank)
    add(twice, "00417", valuetype="float", value=417)
    add(twice, "7", valuetype="float", value=7, numbercolumnsrepeated=2)
    add(twice, valuetype="time", timevalue="PT36H00M00S")
    add(last, "02134-0001", valuetype="float", value=21340001)
    add(last)
    add(last, valuetype="float", value=8, stylename="zip")
    add(last, valuetype="time", timevalue="-PT06H30M00S")
    for row in (header, blank, twice, last):
        table.addElement(row)
    document.spreadsheet.addElement(table)
    document.save(str(bench.folder / "in.ods"))
    assert shown(bench, "in.ods") == {
        "zip": ["00417", "00417", "02134-0001"],
        "a": ["7", "7", None],
        "b": ["7", "7", "00008"],
        "took": ["36:00:00", "36:00:00", "-06:30:00"],
    }


def test_a_binary_workbook_is_refused_with_what_to_do(bench):
    with zipfile.ZipFile(bench.folder / "in.xlsb", "w") as archive:
        archive.writestr("xl/workbook.bin", b"")
    assert "Save it as .xlsx" in bench.problems(reader("in.xlsb"))[0]


@pytest.mark.parametrize("name", ["export.xls", "export.txt"])
def test_a_web_page_under_another_name_is_refused_with_what_to_do(bench, name):
    bench.file(name, "<html>\n<table><tr><td>Ada</td></tr></table>\n</html>\n")
    assert "is a web page or XML" in bench.problems(reader(name))[0]


def test_an_xls_that_holds_a_zip_archive_is_still_an_xls(bench):
    xls(bench, [HEADER, *ROWS], "in.xls")
    with zipfile.ZipFile(bench.folder / "in.xls", "a") as theme:
        theme.writestr("theme/theme1.xml", "<theme/>")
    assert shown(bench, "in.xls") == CLEAN


def test_a_type_that_changes_between_batches_holds_for_all_the_rows(bench, monkeypatch):
    monkeypatch.setattr(sheet_rows, "BATCH_CELLS", 3)
    name = xlsx(bench, [["id", "late", "mixed"], [1, None, None], [2, 1, 1], [3, 2.5, "n/a"], [4, 3, 2]])
    assert bench.preview(reader(name)).types == ("BIGINT", "DOUBLE", "VARCHAR")
    assert list(shown(bench, name).values())[1:] == [[None, "1", "2.5", "3"], [None, "1", "n/a", "2"]]


def test_repeated_empty_and_absent_headers(bench):
    name = xlsx(bench, [["name", "Name", None, "town"], ["Ada", "Vask", "x", "Fernby"]])
    assert list(shown(bench, name)) == ["name", "Name_2", "column_3", "town"]
    assert shown(bench, xlsx(bench, ROWS[::2]))["column_1"] == ["1", "3"]
    assert list(shown(bench, xlsx(bench, [HEADER, ["a", "b", "c"], *ROWS]), header_row=2)) == ["a", "b", "c"]


def test_a_job_finds_a_column_whose_header_differs_in_case_or_spaces(bench):
    name = xlsx(bench, [[" NAME ", "n"], ["ada", 1]])
    counted = node("count", "frequency_distribution", "read", columns=["Name"])
    assert "ada" in str(bench.preview(reader(name), counted).rows.to_pydict())


def test_the_first_sheet_with_cells_is_read_unless_one_is_named(bench):
    name = xlsx(bench, [], North=[HEADER, *ROWS], South=[["id"], [9]])
    assert "The others are 'Sheet', 'South'" in bench.run(reader(name)).node("read").notes[0]
    assert shown(bench, name) == CLEAN
    assert shown(bench, name, sheet="south") == {"id": ["9"]}
    assert "Did you mean 'South'?" in bench.problems(reader(name, sheet="Soth"))[0]
    assert "is empty" in bench.problems(reader(name, sheet="Sheet"))[0]


def test_a_cover_sheet_is_passed_over_but_a_short_list_is_not(bench):
    assert shown(bench, xlsx(bench, [["Exported from the shop"]], Data=[HEADER, *ROWS])) == CLEAN
    assert shown(bench, xlsx(bench, [["Full name"], ["Ada"]], Data=[HEADER, *ROWS])) == {"Full name": ["Ada"]}


def test_what_cannot_be_read_truly_names_the_cause(bench, monkeypatch):
    def problem(name):
        return bench.problems(reader(name))[0]

    assert "formula in B2 of the sheet 'Sheet' has never been calculated" in problem(xlsx(bench, [HEADER, [1, "=A2"]]))
    workbook = openpyxl.Workbook()
    workbook.active["A1"], workbook.active["XFD1000000"] = "name", "stray"
    workbook.save(bench.folder / "vast.xlsx")
    assert "reaches XFD1000000" in problem("vast.xlsx")
    whole = (bench.folder / xlsx(bench, [HEADER, *ROWS])).read_bytes()
    for content in (b"id,name\n1,Ada\n", whole[:2000], whole[:300] + bytes(900) + whole[1200:]):
        assert "is not a workbook, or is damaged" in problem(bench.file("bad.xlsx", content).name)
    monkeypatch.setattr(compression, "MAX_UNPACKED_BYTES", 1000)
    assert "The limit is" in problem("in.xlsx")


def written(bench, columns, **settings):
    report = bench.run(reader(parquet(bench, columns)), writer("out.xlsx", **settings))
    sheet = openpyxl.load_workbook(bench.folder / "out.xlsx").active
    return {cells[0].value: cells[1:] for cells in sheet.columns}, report.node("write").notes


def test_text_never_becomes_a_number_a_formula_or_a_link(bench):
    values = [
        "-8.25",
        "+1 805 555 0100",
        "@quillon",
        "=SUM(A1:A9)",
        "{=A1}",
        "00417",
        "https://example.com",
        "<r>x</r>",
    ]
    columns, _ = written(bench, {"=name": values})
    assert [(c.value, c.data_type, c.hyperlink) for c in columns["=name"]] == [(v, "s", None) for v in values]


def test_typed_values_become_typed_cells(bench):
    values = {
        "whole": 999_999_999_999_999,
        "sum": 0.1 + 0.2,
        "flag": True,
        "moment": datetime(2021, 4, 3, 14, 5, 0, 250_000),
        "at": time(14, 5),
        "took": timedelta(hours=36),
    }
    columns, notes = written(
        bench, {k: [v] for k, v in (values | {"price": Decimal("1.50"), "day": date(1900, 3, 1)}).items()}
    )
    assert {name: columns[name][0].value for name in values} == values
    assert (columns["price"][0].value, columns["price"][0].number_format) == (1.5, "0.00")
    assert (columns["day"][0].value, notes) == (datetime(1900, 3, 1), [])


@pytest.mark.parametrize(
    ("values", "texts"),
    [
        ([1, 2**53 + 1], ["1", "9007199254740993"]),
        ([Decimal("1234567890.1234567")], ["1234567890.1234567"]),
        ([date(2021, 4, 3), date(1899, 12, 31)], ["2021-04-03", "1899-12-31"]),
        ([datetime(2021, 4, 3, 0, 0, 0, 1)], ["2021-04-03 00:00:00.000001"]),
        ([1.0, float("nan"), float("-inf")], ["1", "nan", "-inf"]),
        ([timedelta(hours=-1)], ["-01:00:00"]),
    ],
)
def test_a_column_with_a_value_that_no_cell_holds_is_written_as_text(bench, values, texts):
    columns, notes = written(bench, {"v": values})
    assert [cell.value for cell in columns["v"]] == texts
    assert "'v' was written as text" in notes[0]


def test_what_does_not_fit_is_refused_and_the_old_file_stays(bench):
    bench.file("out.xlsx", "old")
    for columns, message in [
        ({"note": ["a", "x" * 32_768]}, "In row 2, 'note' has more than the 32,767 characters"),
        ({"note": ["😀" * 16_384]}, "In row 1, 'note'"),
        ({"n": pa.repeat(1, workbook_writer.MAX_ROWS)}, "1,048,576 rows, and a sheet holds 1,048,575"),
    ]:
        with pytest.raises(dfarchitect.RunError, match=message):
            written(bench, columns)
        assert (bench.folder / "out.xlsx").read_text() == "old"
    assert len(written(bench, {"note": ["x" * 32_767]})[0]["note"][0].value) == 32_767
    assert "End its name in .xlsx" in bench.problems(reader("in.parquet"), writer("out.xls"))[0]
    assert "at most 31" in bench.problems(reader("in.parquet"), writer("out.xlsx", sheet="a/b"))[0]


def test_a_workbook_carries_no_clock(bench):
    written(bench, {"n": [1]})
    with zipfile.ZipFile(bench.folder / "out.xlsx") as archive:
        assert {entry.date_time[0] for entry in archive.infolist()} == {1980}
        assert archive.read("docProps/core.xml").count(b"2000-01-01T00:00:00Z") == 2
