"""Opens a workbook, chooses a sheet, and gives its rows with each cell in its own type."""

import zipfile
import zlib
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import ExitStack, closing, contextmanager
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple, TypeVar
from xml.etree.ElementTree import ParseError

import python_calamine as calamine

from dfarchitect.columns import name_key
from dfarchitect.errors import SettingError, suggest
from dfarchitect.formats import ods_survey, xls_survey, xlsx_pieces, xlsx_survey
from dfarchitect.formats.cells import cell_text
from dfarchitect.formats.compression import require_small_archive
from dfarchitect.formats.header import is_usual_name
from dfarchitect.formats.number_formats import Corrections
from dfarchitect.formats.text_layout import is_markup
from dfarchitect.full_disk import why_full
from dfarchitect.scratch import Scratch

NumberedRow = tuple[int, list[Any]]

_MOST_COVER_LINES = 5
_Result = TypeVar("_Result")


class _Piece(NamedTuple):
    """A sheet, or some of its rows, with at least one cell."""

    cells: calamine.CalamineSheet
    corrections: Corrections
    first_row: int
    first_column: int


class OpenSheet:
    """Its rows can be read once."""

    def __init__(self, name: str, others: list[str], pieces: Iterable[_Piece]) -> None:
        self.name, self.others, self._pieces = name, others, pieces
        self.height = self.width = 0
        """Counted from A1. They grow as the rows are read."""

    def rows(self, first: int) -> Iterator[NumberedRow]:
        """Those that are not blank, from the one numbered `first`. Each starts in column A, and may end early."""
        for piece in self._pieces:
            self.height = piece.first_row + piece.cells.height
            self.width = max(self.width, piece.first_column + piece.cells.width)
            yield from _rows(piece, first)


def worksheets(path: Path, *, only_visible: bool = False) -> list[str]:
    """The visible ones first."""
    with _opened(path, may_cut=True) as (workbook, _):
        visible, hidden = _worksheets(workbook)
    return visible if only_visible else visible + hidden


def read_sheet(path: Path, name: str | None, read: Callable[[OpenSheet], _Result]) -> _Result:
    """What `read` makes of the sheet. It may be called a second time, to start afresh."""
    try:
        try:
            with ExitStack() as stack:
                return read(_chosen(path, name, stack, may_cut=True))
        except xlsx_pieces.CannotCutError:
            pass
        with ExitStack() as stack:
            return read(_chosen(path, name, stack, may_cut=False))
    except OSError as error:
        if message := why_full(error):
            raise SettingError(("path",), message) from error
        raise


@contextmanager
def _explained(path: Path) -> Iterator[None]:
    try:
        yield
    except (calamine.PasswordError, RuntimeError) as error:
        raise SettingError(("path",), f"{path.name} has a password. Save a copy without one.") from error
    except (calamine.CalamineError, zipfile.BadZipFile, zlib.error, EOFError, KeyError, ParseError) as error:
        if "Cell limit" in str(error):
            raise _too_vast(path) from error
        message = f"{path.name} is not a workbook, or is damaged or has a password."
        raise SettingError(("path",), f"{message} If it is text with another name, use Text Input.") from error


def _too_vast(path: Path) -> SettingError:
    message = f"A sheet of {path.name} spans more than {xlsx_survey.MAX_CELLS:,} cells."
    return SettingError(("path",), f"{message} Delete any stray cells far from the table.")


@contextmanager
def _opened(path: Path, *, may_cut: bool) -> Iterator[tuple[calamine.CalamineWorkbook, bool]]:
    """The workbook, and whether it is only the outline of one whose sheets are to be cut."""
    with path.open("rb") as file:
        if is_markup(file.read(200).decode("utf-8-sig", "replace")):
            message = f"{path.name} is a web page or XML, whatever its name says."
            raise SettingError(("path",), f"{message} Open it in a spreadsheet and save it as .xlsx.")
    is_ods, outline = False, None
    with _explained(path):
        if _is_zip(path):
            with zipfile.ZipFile(path) as archive:
                require_small_archive(archive, path.name)
                if "xl/workbook.bin" in archive.namelist():  # The library tells no formats, so 00417 would be 417.
                    raise SettingError(("path",), f"{path.name} is a binary workbook (.xlsb). Save it as .xlsx.")
                # The library trusts neither sizes nor checksums, so an archive that understates its size stops here.
                if damaged := archive.testzip():
                    raise zipfile.BadZipFile(damaged)
                is_ods = "content.xml" in archive.namelist() and path.suffix == ".ods"
                if may_cut and xlsx_pieces.is_large(archive):
                    outline = xlsx_pieces.outline(archive)
        # From a file object the library goes by the content, so a workbook with the wrong extension opens too.
        # Only from a path does it tell why an .ods does not open.
        with path.open("rb") as file, calamine.load_workbook(outline or (path if is_ods else file)) as workbook:
            yield workbook, outline is not None


def _worksheets(workbook: calamine.CalamineWorkbook) -> tuple[list[str], list[str]]:
    """The visible and the hidden ones."""
    sheets = [sheet for sheet in workbook.sheets_metadata if sheet.typ == calamine.SheetTypeEnum.WorkSheet]
    visible = [sheet.name for sheet in sheets if sheet.visible == calamine.SheetVisibleEnum.Visible]
    return visible, [sheet.name for sheet in sheets if sheet.name not in visible]


def _chosen(path: Path, name: str | None, stack: ExitStack, *, may_cut: bool) -> OpenSheet:
    with _opened(path, may_cut=may_cut) as (workbook, is_outline):
        visible, hidden = _worksheets(workbook)
        candidates = known = visible + hidden
        if name is not None:
            candidates = [name] if name in known else [one for one in known if name_key(one) == name_key(name)]
            if not candidates:
                raise SettingError(("sheet",), f"{path.name} has no sheet '{name}'.{suggest(name, known)}")
        cover = None
        for candidate in candidates:
            if cover and candidate in hidden:
                break
            pieces: Iterator[_Piece]
            if is_outline:
                pieces = stack.enter_context(closing(_in_pieces(path, candidate)))
            else:
                pieces = iter(_loaded(workbook, candidate, _surveyed(path, candidate)))
            top: list[_Piece] = []
            for piece in pieces:
                top.append(piece)
                if not _is_cover(top):
                    break
            if top:
                found = OpenSheet(candidate, [other for other in known if other != candidate], chain(top, pieces))
                if not _is_cover(top):
                    return found
                cover = cover or found
    if cover:
        return cover
    raise SettingError(("sheet" if name else "path",), f"{f'The sheet {name!r}' if name else path.name} is empty.")


def _is_cover(pieces: list[_Piece]) -> bool:
    """A few lines under a title, rather than a short list under a column's name."""
    top, last = pieces[0], pieces[-1]
    if any(piece.cells.width > 1 or piece.first_column != top.first_column for piece in pieces):
        return False
    if last.first_row + last.cells.height - top.first_row > _MOST_COVER_LINES:
        return False
    title = cell_text(top.cells.to_python(nrows=1)[0][0])
    return len(title.split()) > 1 and not is_usual_name(title)


def _is_zip(path: Path) -> bool:
    """By its start: an .xls may hold its theme as a zip archive, which `zipfile.is_zipfile` would find."""
    with path.open("rb") as file:
        return file.read(2) == b"PK"


@contextmanager
def _numbers_in_xml() -> Iterator[None]:
    try:
        yield
    except (ValueError, OverflowError) as error:  # A count or a number in the XML is none.
        raise zipfile.BadZipFile from error


def _surveyed(path: Path, sheet: str) -> Corrections:
    if not _is_zip(path):
        return xls_survey.survey(path, sheet)
    with zipfile.ZipFile(path) as archive, _numbers_in_xml():
        survey = xlsx_survey.survey if "xl/workbook.xml" in archive.namelist() else ods_survey.survey
        return survey(archive, sheet)


def _loaded(workbook: calamine.CalamineWorkbook, sheet: str, corrections: Corrections) -> list[_Piece]:
    """One piece, or none if the sheet is empty."""
    cells = workbook.get_sheet_by_name(sheet, load_merged_cells=False)
    return [_Piece(cells, corrections, *cells.start)] if cells.start else []


def _in_pieces(path: Path, sheet: str) -> Generator[_Piece]:
    with Scratch() as folder, _explained(path), _numbers_in_xml():
        copy = folder / "pieces.xlsx"
        with zipfile.ZipFile(path) as archive:
            survey = xlsx_survey.Survey(archive, sheet)
            pieces = survey.checked(xlsx_pieces.cut(archive, survey.part))
            names = xlsx_pieces.pack(archive, pieces, copy, from_1904=survey.from_1904)
        rows, columns = range(0), range(0)
        with zipfile.ZipFile(copy) as packed, calamine.load_workbook(copy) as workbook:
            for name in names:
                for piece in _loaded(workbook, name, survey.corrections([xlsx_pieces.piece_of(packed, name)])):
                    if piece.first_row < rows.stop:
                        raise xlsx_pieces.CannotCutError
                    rows = _spanning(rows, piece.first_row, piece.cells.height)
                    columns = _spanning(columns, piece.first_column, piece.cells.width)
                    if len(rows) * len(columns) > xlsx_survey.MAX_CELLS:
                        raise _too_vast(path)
                    yield piece


def _spanning(span: range, start: int, length: int) -> range:
    return range(min(span.start, start) if span else start, max(span.stop, start + length))


def _rows(piece: _Piece, first: int) -> Iterator[NumberedRow]:
    sheet, corrections, above, margin = piece.cells, piece.corrections, piece.first_row, [None] * piece.first_column
    rows: Iterable[list[Any]]
    # The library's iterator starts at row 1, with an empty row for each one above the cells.
    if above > sheet.height:
        rows = sheet.to_python(preserve_errors=True, empty_as_none=True)
    else:
        rows = islice(sheet.iter_rows(preserve_errors=True, empty_as_none=True), above, None)
    for index, found in islice(enumerate(rows, above), max(0, first - 1 - above), None):
        for cell in found:
            if cell is not None and (type(cell) is not str or cell.strip(" \t\xa0")):
                break
        else:
            continue
        cells: list[Any] = margin + found
        if "" in found or calamine.CellError in map(type, found):
            cells = [None if cell == "" else cell.value if type(cell) is calamine.CellError else cell for cell in cells]
        for column, value in corrections.get(index, {}).items():
            if column < len(cells):
                cells[column] = value
        yield index + 1, cells
