"""Reads a sheet of an Excel or OpenDocument workbook."""

from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache, partial
from itertools import chain, islice
from pathlib import Path
from typing import NamedTuple

from dfarchitect.columns import Column, Columns, name_key, names
from dfarchitect.engine.held_rows import HeldTables
from dfarchitect.errors import SettingError
from dfarchitect.formats.cells import cell_text
from dfarchitect.formats.header import Header, Row, can_repeat, column_names, find_header
from dfarchitect.formats.sheet_rows import SheetRows
from dfarchitect.formats.table_ends import TableEnds, find_totals, total_note
from dfarchitect.formats.table_file import Batch, TableFile, require_few_columns, require_short_fields
from dfarchitect.formats.workbook_sheets import NumberedRow, OpenSheet, read_sheet, worksheets
from qkb.stamps import file_stamp

_SAMPLE_ROWS = 200


class _Table(NamedTuple):
    columns: Columns
    batches: HeldTables
    rows: int
    ends: TableEnds


class _Contents(NamedTuple):
    table: _Table
    details: dict[str, int | str]
    notes: list[str]


class Sheet(TableFile):
    """Any cell may change a column's type, so the whole sheet is read, once for each version of the file."""

    def __init__(self, path: Path, sheet: str | None, header_row: int | None, wanted: Sequence[str] = ()) -> None:
        super().__init__()
        found = _contents(path, file_stamp(path), sheet, header_row, frozenset(map(name_key, wanted)))
        self.columns, self._table = found.table.columns, found.table
        self.details, self.notes = dict(found.details), list(found.notes)

    def batches(self, wanted: int | None = None) -> Iterator[Batch]:
        self.warnings = self._table.ends.doubts(whole=True)
        for done, rows in enumerate(self._table.batches, 1):
            self.share_read = done / len(self._table.batches)
            yield Batch(rows)


def sheet_names(path: Path) -> tuple[str, ...]:
    return _sheet_names(path, file_stamp(path))


def visible_sheet_names(path: Path) -> list[str]:
    return worksheets(path, only_visible=True)


def sheet_rows(path: Path, name: str | None) -> tuple[str, list[str], list[NumberedRow]]:
    """For a sheet that is no table: its name, those of the others, and its rows with each cell in its own type."""
    return read_sheet(path, name, lambda sheet: (sheet.name, sheet.others, _padded(list(sheet.rows(1)), sheet.width)))


@lru_cache(maxsize=8)
def _sheet_names(path: Path, _version: object) -> tuple[str, ...]:
    return tuple(worksheets(path))


@lru_cache(maxsize=2)
def _contents(
    path: Path, _version: object, name: str | None, header_row: int | None, wanted: frozenset[str]
) -> _Contents:
    return read_sheet(path, name, partial(_read, path.name, name, header_row, wanted))


def _read(file: str, name: str | None, header_row: int | None, wanted: frozenset[str], sheet: OpenSheet) -> _Contents:
    rest = sheet.rows(header_row or 1)
    sample = _padded(list(islice(rest, _SAMPLE_ROWS)), sheet.width)
    header, top = _header(sample, header_row, sheet.name)
    require_few_columns(len(top.filled), file)
    body: Iterable[NumberedRow] = chain(sample[header.start + header.present :], rest)
    repeats = _Repeats(top)
    rows = SheetRows(repeats.without(body) if header.present and can_repeat(top) else body)
    titles = list(top.cells) if header.present else []
    titles += [""] * (sheet.width - len(titles))
    table = _table(rows, titles, wanted, file, [])
    # The table is made again without its totals, since their labels and figures must not decide a column's type.
    if totals := find_totals(lambda: table.batches):
        table = _table(rows, titles, wanted, file, totals)
    below = sheet.height + 1 - top.line - header.present
    details: dict[str, int | str] = {
        "sheet": sheet.name,
        "header_row": top.line if header.present else 0,
        "blank_rows": below - repeats.count - len(totals) - table.rows,
    }
    others = ", ".join(map(repr, sheet.others))
    notes = {
        f"The sheet '{sheet.name}' was read. The others are {others}.": others and not name,
        f"Rows of text above the table were passed over: {header.start}.": header.start,
        f"Repeats of the header were passed over: {repeats.count}.": repeats.count,
        "The first row looks like data, so the columns are numbered.": not header.present and header_row is None,
        **{total_note(row, "Row", "the sheet"): True for row in totals},
    }
    return _Contents(table, details, [note for note, applies in notes.items() if applies])


def _padded(rows: list[NumberedRow], width: int) -> list[NumberedRow]:
    return [(number, cells + [None] * (width - len(cells))) for number, cells in rows]


def _header(rows: list[NumberedRow], header_row: int | None, sheet: str) -> tuple[Header, Row]:
    """The header, and the table's first row."""
    sample: list[Row] = []
    for number, cells in rows:
        sample.append(Row(number, list(map(cell_text, cells)), number > (sample[-1].line if sample else 0) + 1))
    if header_row and (not sample or sample[0].line != header_row):
        raise SettingError(("header_row",), f"Row {header_row} of the sheet '{sheet}' holds no column names.")
    if not sample:
        raise SettingError(("sheet",), f"The sheet '{sheet}' holds no table.")
    header = find_header(sample) if header_row is None else Header(0, header_row > 0)
    return header, sample[header.start]


class _Repeats:
    def __init__(self, header: Row) -> None:
        self.count = 0
        self._titles = [title or None for title in header.cells]
        while self._titles and self._titles[-1] is None:
            self._titles.pop()

    def without(self, rows: Iterable[NumberedRow]) -> Iterator[NumberedRow]:
        width = len(self._titles)
        for row in rows:
            if row[1][:width] == self._titles and all(cell is None for cell in row[1][width:]):
                self.count += 1
            else:
                yield row


def _table(rows: SheetRows, titles: list[str], wanted: frozenset[str], file: str, totals: list[Row]) -> _Table:
    typed = rows.typed(len(titles), without={row.line for row in totals})
    columns = {
        position: Column(title, typed.kinds[position])
        for position, title in enumerate(column_names(titles))
        if titles[position].strip() or typed.is_filled[position] or name_key(title) in wanted
    }
    require_few_columns(len(columns), file)
    batches, count, ends = HeldTables(), 0, TableEnds("Row", "the sheet")
    for batch in typed.batches(columns):
        require_short_fields(names(columns.values()), batch.columns[1:], file)
        ends.see(batch)
        batches.append(batch)
        count += len(batch)
    return _Table(tuple(columns.values()), batches, count, ends)
