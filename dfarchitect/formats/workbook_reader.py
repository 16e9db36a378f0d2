"""Reads a sheet of an Excel or OpenDocument workbook."""

import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache, partial
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple
from xml.etree.ElementTree import ParseError

import python_calamine as calamine

from dfarchitect.columns import Column, Columns, name_key
from dfarchitect.errors import SettingError, suggest
from dfarchitect.formats import ods_survey, xls_survey, xlsx_survey
from dfarchitect.formats.cells import cell_text, column_of, common_type, types_of
from dfarchitect.formats.compression import require_small_archive
from dfarchitect.formats.header import Header, Row, can_repeat, column_names, find_header, is_usual_name
from dfarchitect.formats.number_formats import Corrections
from dfarchitect.formats.table_ends import TableEnds, find_totals, total_note
from dfarchitect.formats.table_file import (
    BATCH_CELLS,
    Batch,
    TableFile,
    batch_of,
    require_few_columns,
    require_short_fields,
)
from dfarchitect.formats.text_layout import is_markup
from qkb.stamps import file_stamp

_SAMPLE_ROWS = 200
_MOST_COVER_LINES = 5
_NumberedRow = tuple[int, list[Any]]


class _Contents(NamedTuple):
    columns: Columns
    batches: list[Batch]
    details: dict[str, int | str]
    notes: list[str]


class Sheet(TableFile):
    """Any cell may change a column's type, so the whole sheet is read, once for each version of the file."""

    def __init__(self, path: Path, sheet: str | None, header_row: int | None, wanted: Sequence[str] = ()) -> None:
        super().__init__()
        found = _contents(path, file_stamp(path), sheet, header_row, frozenset(map(name_key, wanted)))
        self.columns, self._batches = found.columns, found.batches
        self.details, self.notes = dict(found.details), list(found.notes)

    def batches(self, wanted: int | None = None) -> Iterator[Batch]:
        ends = TableEnds("Row", "the sheet")
        for batch in self._batches:
            ends.see(batch.rows)
        self.warnings = ends.doubts(whole=True)
        for done, batch in enumerate(self._batches, 1):
            self.share_read = done / len(self._batches)
            yield batch


def sheet_names(path: Path) -> tuple[str, ...]:
    return _sheet_names(path, file_stamp(path))


def visible_sheet_names(path: Path) -> list[str]:
    with _opened(path) as workbook:
        shown = {one.name for one in workbook.sheets_metadata if one.visible == calamine.SheetVisibleEnum.Visible}
        return [name for name in _worksheets(workbook) if name in shown]


def sheet_rows(path: Path, name: str | None) -> tuple[str, list[str], Iterator[_NumberedRow]]:
    """For a sheet that is no table: its name, those of the others, and its rows with each cell in its own type."""
    sheet, corrections, others = _chosen(path, name)
    return sheet.name, others, _rows(sheet, corrections, 1)


@lru_cache(maxsize=8)
def _sheet_names(path: Path, _version: object) -> tuple[str, ...]:
    with _opened(path) as workbook:
        return tuple(_worksheets(workbook))


@contextmanager
def _opened(path: Path) -> Iterator[calamine.CalamineWorkbook]:
    with path.open("rb") as file:
        if is_markup(file.read(200).decode("utf-8-sig", "replace")):
            message = f"{path.name} is a web page or XML, whatever its name says."
            raise SettingError(("path",), f"{message} Open it in a spreadsheet and save it as .xlsx.")
    is_ods = False
    try:
        if _is_zip(path):
            with zipfile.ZipFile(path) as archive:
                require_small_archive(archive, path.name)
                if "xl/workbook.bin" in archive.namelist():  # The library tells no formats, so 00417 would be 417.
                    raise SettingError(("path",), f"{path.name} is a binary workbook (.xlsb). Save it as .xlsx.")
                # The library trusts neither sizes nor checksums, so an archive that understates its size stops here.
                if damaged := archive.testzip():
                    raise zipfile.BadZipFile(damaged)
                is_ods = "content.xml" in archive.namelist() and path.suffix == ".ods"
        # From a file object the library goes by the content, so a workbook with the wrong extension opens too.
        # Only from a path does it tell why an .ods does not open.
        with path.open("rb") as file, calamine.load_workbook(path if is_ods else file) as workbook:
            yield workbook
    except (calamine.PasswordError, RuntimeError) as error:
        raise SettingError(("path",), f"{path.name} has a password. Save a copy without one.") from error
    except (calamine.CalamineError, zipfile.BadZipFile, zlib.error, EOFError, KeyError, ParseError) as error:
        if "Cell limit" in str(error):
            message = f"A sheet of {path.name} spans more than {xlsx_survey.MAX_CELLS:,} cells."
            raise SettingError(("path",), f"{message} Delete any stray cells far from the table.") from error
        message = f"{path.name} is not a workbook, or is damaged or has a password."
        raise SettingError(("path",), f"{message} If it is text with another name, use Text Input.") from error


def _worksheets(workbook: calamine.CalamineWorkbook) -> list[str]:
    """The visible ones first."""
    sheets = [sheet for sheet in workbook.sheets_metadata if sheet.typ == calamine.SheetTypeEnum.WorkSheet]
    return [sheet.name for sheet in sorted(sheets, key=lambda one: one.visible != calamine.SheetVisibleEnum.Visible)]


def _chosen(path: Path, name: str | None) -> tuple[calamine.CalamineSheet, Corrections, list[str]]:
    """The sheet, the corrections to its cells, and the names of the other sheets."""
    with _opened(path) as workbook:
        candidates = known = _worksheets(workbook)
        if name is not None:
            candidates = [name] if name in known else [one for one in known if name_key(one) == name_key(name)]
            if not candidates:
                raise SettingError(("sheet",), f"{path.name} has no sheet '{name}'.{suggest(name, known)}")
        hidden = {one.name for one in workbook.sheets_metadata if one.visible != calamine.SheetVisibleEnum.Visible}
        cover = None
        for candidate in candidates:
            if cover and candidate in hidden:
                break
            corrections = _surveyed(path, candidate)
            if (sheet := workbook.get_sheet_by_name(candidate, load_merged_cells=False)).start:
                found = sheet, corrections, [other for other in known if other != candidate]
                if not _is_cover(sheet):
                    return found
                cover = cover or found
    if cover:
        return cover
    raise SettingError(("sheet" if name else "path",), f"{f'The sheet {name!r}' if name else path.name} is empty.")


def _is_cover(sheet: calamine.CalamineSheet) -> bool:
    """A few lines under a title, rather than a short list under a column's name."""
    if sheet.width > 1 or sheet.height > _MOST_COVER_LINES:
        return False
    title = cell_text(sheet.to_python(nrows=1)[0][0])
    return len(title.split()) > 1 and not is_usual_name(title)


def _is_zip(path: Path) -> bool:
    """By its start: an .xls may hold its theme as a zip archive, which `zipfile.is_zipfile` would find."""
    with path.open("rb") as file:
        return file.read(2) == b"PK"


def _surveyed(path: Path, sheet: str) -> Corrections:
    if not _is_zip(path):
        return xls_survey.survey(path, sheet)
    with zipfile.ZipFile(path) as archive:
        survey = xlsx_survey.survey if "xl/workbook.xml" in archive.namelist() else ods_survey.survey
        try:
            return survey(archive, sheet)
        except (ValueError, OverflowError) as error:  # A count or a number in its XML is none.
            raise zipfile.BadZipFile(sheet) from error


def _rows(sheet: calamine.CalamineSheet, corrections: Corrections, first: int) -> Iterator[_NumberedRow]:
    """The rows that are not blank, from the one numbered `first`, each starting in column A."""
    margin: list[Any] = [None] * (sheet.start or (0, 0))[1]
    rows: Iterator[list[Any]] = sheet.iter_rows(preserve_errors=True, empty_as_none=True)
    for index, found in islice(enumerate(rows), first - 1, None):
        for cell in found:
            if cell is not None and (type(cell) is not str or cell.strip(" \t\xa0")):
                break
        else:
            continue
        cells = margin + found
        if "" in found or calamine.CellError in map(type, found):
            cells = [None if cell == "" else cell.value if type(cell) is calamine.CellError else cell for cell in cells]
        for column, value in corrections.get(index, {}).items():
            if column < len(cells):
                cells[column] = value
        yield index + 1, cells


def _header(rows: Iterator[_NumberedRow], header_row: int | None, sheet: str) -> tuple[Header, Row]:
    """The header, and the table's first row."""
    sample: list[Row] = []
    for number, cells in islice(rows, _SAMPLE_ROWS):
        sample.append(Row(number, list(map(cell_text, cells)), number > (sample[-1].line if sample else 0) + 1))
    if header_row and (not sample or sample[0].line != header_row):
        raise SettingError(("header_row",), f"Row {header_row} of the sheet '{sheet}' holds no column names.")
    if not sample:
        raise SettingError(("sheet",), f"The sheet '{sheet}' holds no table.")
    header = find_header(sample) if header_row is None else Header(0, header_row > 0)
    return header, sample[header.start]


@lru_cache(maxsize=2)
def _contents(
    path: Path, _version: object, name: str | None, header_row: int | None, wanted: frozenset[str]
) -> _Contents:
    table = partial(_table, path, name, _chosen(path, name), header_row, wanted)
    found = table(totals=[])
    # The table is made again without its totals, since their labels and figures must not decide a column's type.
    totals = find_totals(lambda: (batch.rows for batch in found.batches))
    return table(totals=totals) if totals else found


def _table(
    path: Path,
    name: str | None,
    chosen: tuple[calamine.CalamineSheet, Corrections, list[str]],
    header_row: int | None,
    wanted: frozenset[str],
    totals: list[Row],
) -> _Contents:
    sheet, corrections, others = chosen
    total_lines = {row.line for row in totals}
    header, top = _header(_rows(sheet, corrections, header_row or 1), header_row, sheet.name)
    require_few_columns(len(top.filled), path.name)
    titles = list(top.cells) if header.present else [""] * len(top.cells)
    repeated = [title or None for title in titles] if header.present and can_repeat(top) else None
    repeats: set[int] = set()

    def chunks() -> Iterator[tuple[list[int], list[tuple[Any, ...]]]]:
        rows = _rows(sheet, corrections, top.line + header.present)
        while chunk := list(islice(rows, BATCH_CELLS // len(titles))):
            repeats.update(number for number, cells in chunk if cells == repeated)
            if kept := [row for row in chunk if row[0] not in repeats and row[0] not in total_lines]:
                yield [number for number, _ in kept], list(zip(*(cells for _, cells in kept), strict=True))

    types: list[set[str]] = [set() for _ in titles]
    parts = []
    for numbers, by_column in chunks():
        for known, cells in zip(types, by_column, strict=True):
            known |= types_of(cells)
        kinds = list(map(common_type, types))
        parts.append((numbers, kinds, list(map(column_of, by_column, kinds))))
    kinds = list(map(common_type, types))
    # Where a later cell changed a column's type, the rows before it are converted again.
    outdated = max((count for count, part in enumerate(parts, 1) if part[1] != kinds), default=0)
    for (_, _, arrays), (_, by_column) in zip(parts[:outdated], chunks(), strict=False):
        arrays[:] = map(column_of, by_column, kinds)
    columns = {
        position: Column(title, kinds[position])
        for position, title in enumerate(column_names(titles))
        if titles[position].strip() or types[position] or name_key(title) in wanted
    }
    require_few_columns(len(columns), path.name)
    batches = [batch_of(numbers, [arrays[position] for position in columns]) for numbers, _, arrays in parts]
    for batch in batches:
        require_short_fields((column.name for column in columns.values()), batch.rows.columns[1:], path.name)
    below = (sheet.end or (0, 0))[0] + 2 - top.line - header.present
    details: dict[str, int | str] = {
        "sheet": sheet.name,
        "header_row": top.line if header.present else 0,
        "blank_rows": below - len(repeats) - len(totals) - sum(len(batch.rows) for batch in batches),
    }
    notes = {
        f"The sheet '{sheet.name}' was read. The others are {', '.join(map(repr, others))}.": others and not name,
        f"Rows of text above the table were passed over: {header.start}.": header.start,
        f"Repeats of the header were passed over: {len(repeats)}.": repeats,
        "The first row looks like data, so the columns are numbered.": not header.present and header_row is None,
        **{total_note(row, "Row", "the sheet"): True for row in totals},
    }
    return _Contents(tuple(columns.values()), batches, details, [note for note, applies in notes.items() if applies])
