"""Looks in an .xlsx sheet's XML for what the workbook library does not tell."""

import posixpath
import re
from collections.abc import Collection, Iterable, Iterator
from functools import cache
from xml.etree import ElementTree
from zipfile import ZipFile

from xlsxwriter.utility import xl_cell_to_rowcol, xl_rowcol_to_cell

from dfarchitect.errors import SettingError
from dfarchitect.formats.number_formats import BUILT_IN_MOMENTS, Corrections, NumberFormat, number_format

MAX_CELLS = 100_000_000
_CHUNK = 1 << 22
_CELL = rb"<(?:\w+:)?c\s"
_PLACE = rb'(?=[^>]*?\br="([A-Z]+\d+)")'
_NO_RESULT = re.compile(
    _CELL + _PLACE + rb'(?![^>]*\bt="str")[^>]*><f\b[^>]*(?:/>|>[^<]*</f>)(?:<v ?/>|<v></v>)?</c>',
)
_FILLED = re.compile(_CELL + _PLACE + rb"[^>]*(?<!/)>")
_DIMENSION = re.compile(rb'dimension ref="(?:[A-Z]+\d+:)?([A-Z]+\d+)"')
_NUMBER = rb"\d+(?:\.\d*)?(?:[eE][-+]?\d+)?"


class Survey:
    """Takes a sheet's XML in chunks of whole rows. Raises SettingError if it cannot be read truly, or is too vast."""

    def __init__(self, archive: ZipFile, sheet: str) -> None:
        formats, workbook = _number_formats(archive), ElementTree.fromstring(archive.read("xl/workbook.xml"))
        self.part = _part_of(archive, workbook, sheet)
        self.from_1904 = any(found.get("date1904") in ("1", "true") for found in workbook.iterfind("{*}workbookPr"))
        self._sheet, self._formats = sheet, formats
        self._codes = _numbers_styled([style for style, found in formats.items() if found.is_code], _NUMBER)
        self._dates = _numbers_styled([style for style, found in formats.items() if found.is_moment], b"0|-" + _NUMBER)

    def checked(self, chunks: Iterable[bytes]) -> Iterator[bytes]:
        """Passes on all of the sheet's chunks."""
        last_row = last_column = 0
        may_be_vast = None
        for chunk in chunks:
            if may_be_vast is None:
                declared = _DIMENSION.search(chunk)
                may_be_vast = not declared or _area(*xl_cell_to_rowcol(declared[1].decode())) > MAX_CELLS
            if b"<f" in chunk and (found := _NO_RESULT.search(chunk)):
                message = f"The formula in {found[1].decode()} of the sheet '{self._sheet}' has never been calculated."
                raise SettingError(("path",), f"{message} Open the workbook in a spreadsheet and save it.")
            for place in _FILLED.findall(chunk) if may_be_vast else ():
                row, column = xl_cell_to_rowcol(place.decode())
                last_row, last_column = max(last_row, row), max(last_column, column)
            yield chunk
        if _area(last_row, last_column) > MAX_CELLS:
            corner = xl_rowcol_to_cell(last_row, last_column)
            message = f"The sheet '{self._sheet}' reaches {corner}, which makes more than {MAX_CELLS:,} cells."
            raise SettingError(("path",), f"{message} Delete any stray cells far from the table, or save it as CSV.")

    def corrections(self, chunks: Iterable[bytes]) -> Corrections:
        corrections: Corrections = {}
        for chunk in chunks:
            for pattern in filter(None, (self._codes, self._dates if b"v>-" in chunk or b"v>0<" in chunk else None)):
                for style, letters, digits, number in pattern.findall(chunk):
                    if (value := self._formats[style].corrected(float(number), from_1904=self.from_1904)) is None:
                        continue
                    if not letters:
                        message = f"The sheet '{self._sheet}' does not say where its codes or early dates are."
                        raise SettingError(("path",), f"{message} Open the workbook in a spreadsheet and save it.")
                    corrections.setdefault(int(digits) - 1, {})[_column(letters)] = value
        return corrections


def survey(archive: ZipFile, sheet: str) -> Corrections:
    """Those of the whole sheet."""
    whole = Survey(archive, sheet)
    return whole.corrections(whole.checked(_chunks(archive, whole.part)))


def _numbers_styled(styles: Collection[bytes], number: bytes) -> re.Pattern[bytes] | None:
    """Finds the style, the column's letters, the row and the number of each such cell."""
    start = _CELL + rb'(?=[^>]*?\bs="(' + b"|".join(styles) + rb')")(?![^>]*\bt="[^n])'
    place = rb'(?:[^>]*?\br="([A-Z]+)(\d+)")?[^>]*(?<!/)>'
    content = rb"\s*(?:<(?:\w+:)?f\b[^>]*(?:/>|>[^<]*</[\w:]+>)\s*)?<(?:\w+:)?v>(" + number + rb")<"
    return re.compile(start + place + content) if styles else None


@cache
def _column(letters: bytes) -> int:
    return int(xl_cell_to_rowcol(f"{letters.decode()}1")[1])


def _area(row: int, column: int) -> int:
    return (row + 1) * (column + 1)


def _number_formats(archive: ZipFile) -> dict[bytes, NumberFormat]:
    """By the number of a style."""
    if "xl/styles.xml" not in archive.namelist():
        return {}
    styles = ElementTree.fromstring(archive.read("xl/styles.xml"))
    formats: dict[str | None, str] = {str(key): text for key, text in BUILT_IN_MOMENTS.items()}
    formats |= {entry.get("numFmtId"): entry.get("formatCode", "") for entry in styles.iterfind("{*}numFmts/{*}numFmt")}
    used = (formats.get(style.get("numFmtId"), "") for style in styles.iterfind("{*}cellXfs/{*}xf"))
    return {b"%d" % number: number_format(text) for number, text in enumerate(used)}


def _part_of(archive: ZipFile, workbook: ElementTree.Element, sheet: str) -> str | None:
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
