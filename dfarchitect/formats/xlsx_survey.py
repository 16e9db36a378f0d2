"""Looks in an .xlsx sheet's XML for what the workbook library does not tell."""

import posixpath
import re
from collections.abc import Iterable, Iterator
from datetime import time
from xml.etree import ElementTree
from zipfile import ZipFile

from xlsxwriter.utility import xl_cell_to_rowcol, xl_rowcol_to_cell

from dfarchitect.errors import SettingError

MAX_CELLS = 100_000_000
_CHUNK = 1 << 22
_CODE_FORMAT = re.compile(r"0[0 -]*0")
_DATE_FORMAT = re.compile("[dmyh]", re.IGNORECASE)
_BUILT_IN_DATE_FORMATS = (*range(14, 23), 45, 47)
_CELL = rb"<(?:\w+:)?c\s"
_PLACE = rb'(?=[^>]*?\br="([A-Z]+\d+)")'
_NO_RESULT = re.compile(
    _CELL + _PLACE + rb'(?![^>]*\bt="str")[^>]*><f\b[^>]*(?:/>|>[^<]*</f>)(?:<v ?/>|<v></v>)?</c>',
)
_FILLED = re.compile(_CELL + _PLACE + rb"[^>]*(?<!/)>")
_DIMENSION = re.compile(rb'dimension ref="(?:[A-Z]+\d+:)?([A-Z]+\d+)"')

Corrections = dict[int, dict[int, str | float]]
"""By row and column, from 0: a format such as `00000` that shows a number as a code, or a negative date's number."""


def survey(archive: ZipFile, sheet: str) -> Corrections:
    """Raises SettingError if the sheet cannot be read truly, or would not fit in memory."""
    styles = _number_formats(archive)
    formats = {style: code for style, code in styles.items() if _CODE_FORMAT.fullmatch(code)}
    dates = [style for style, code in styles.items() if _DATE_FORMAT.search(re.sub(r"\[.*?]", "", code))]
    styled = re.compile(_styled(formats))
    negative = re.compile(_styled(dates) + rb"(?:<f\b[^>]*(?:/>|>[^<]*</f>))?<v>(-\d+(?:\.\d+)?)<")
    corrections: Corrections = {}
    last_row = last_column = 0
    may_be_vast = None
    for chunk in _chunks(archive, _part_of(archive, sheet)):
        if may_be_vast is None:
            declared = _DIMENSION.search(chunk)
            may_be_vast = not declared or _area(*xl_cell_to_rowcol(declared[1].decode())) > MAX_CELLS
        if b"<f" in chunk and (found := _NO_RESULT.search(chunk)):
            message = f"The formula in {found[1].decode()} of the sheet '{sheet}' has never been calculated."
            raise SettingError(("path",), f"{message} Open the workbook in a spreadsheet and save it.")
        for place, style in styled.findall(chunk) if formats else ():
            row, column = xl_cell_to_rowcol(place.decode())
            corrections.setdefault(row, {})[column] = formats[style]
        for place, _, number in negative.findall(chunk) if dates and b"<v>-" in chunk else ():
            row, column = xl_cell_to_rowcol(place.decode())
            corrections.setdefault(row, {})[column] = float(number)
        for place in _FILLED.findall(chunk) if may_be_vast else ():
            row, column = xl_cell_to_rowcol(place.decode())
            last_row, last_column = max(last_row, row), max(last_column, column)
    if _area(last_row, last_column) > MAX_CELLS:
        corner = xl_rowcol_to_cell(last_row, last_column)
        message = f"The sheet '{sheet}' reaches {corner}, which makes more than {MAX_CELLS:,} cells."
        raise SettingError(("path",), f"{message} Delete any stray cells far from the table, or save it as CSV.")
    return corrections


def corrected(cell: object, correction: str | float) -> object:
    if isinstance(correction, str):
        return _as_code(cell, correction)
    # The library gives midnight for a negative date. Spreadsheets disagree on its day, so the number is kept.
    return correction if isinstance(cell, time) else cell


def _as_code(cell: object, code_format: str) -> object:
    """The text that a spreadsheet shows for a whole number in that format. Any other cell stays as it is."""
    if type(cell) is not float or cell < 0 or not cell.is_integer():
        return cell
    digits = list(str(int(cell)).zfill(code_format.count("0")))
    shown = [digits.pop() if letter == "0" else letter for letter in reversed(code_format)]
    return "".join([*digits, *reversed(shown)])


def _styled(styles: Iterable[bytes]) -> bytes:
    """A pattern for the start of a cell that has one of these styles and is not empty."""
    return _CELL + _PLACE + rb'[^>]*?\bs="(' + b"|".join(styles) + rb')"[^>]*(?<!/)>'


def _area(row: int, column: int) -> int:
    return (row + 1) * (column + 1)


def _number_formats(archive: ZipFile) -> dict[bytes, str]:
    """By the number of a style."""
    if "xl/styles.xml" not in archive.namelist():
        return {}
    styles = ElementTree.fromstring(archive.read("xl/styles.xml"))
    formats: dict[str | None, str] = dict.fromkeys(map(str, _BUILT_IN_DATE_FORMATS), "d")
    formats |= {
        entry.get("numFmtId"): re.sub(r'[\\"]', "", entry.get("formatCode", ""))
        for entry in styles.iterfind("{*}numFmts/{*}numFmt")
    }
    used = (formats.get(style.get("numFmtId"), "") for style in styles.iterfind("{*}cellXfs/{*}xf"))
    return {b"%d" % number: code for number, code in enumerate(used)}


def _part_of(archive: ZipFile, sheet: str) -> str | None:
    workbook = ElementTree.fromstring(archive.read("xl/workbook.xml"))
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    entries = (entry for entry in workbook.iterfind("{*}sheets/{*}sheet") if entry.get("name") == sheet)
    ids = [value for entry in entries for key, value in entry.items() if key.endswith("}id")]
    parts = (posixpath.join("/xl", link.get("Target", ""))[1:].lower() for link in links if link.get("Id") in ids)
    return {name.lower(): name for name in archive.namelist()}.get(next(parts, ""))


def _chunks(archive: ZipFile, part: str | None) -> Iterator[bytes]:
    """Pieces that end with a row."""
    if part is None:
        return
    rest = b""
    with archive.open(part) as file:
        while more := file.read(_CHUNK):
            rows, end, rest = (rest + more).rpartition(b"row>")
            if end:
                yield rows
