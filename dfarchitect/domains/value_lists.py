"""Imports and exports a domain's values as DQS lays them out: the leading value first, its synonyms beside it.

Nothing here touches a knowledge folder or its lock, so a worker can import while the window holds the draft.
"""

import re
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import BinaryIO

from dfarchitect.domains.list_layout import find_separator, header_position, text_rows, value_columns
from dfarchitect.domains.reference_tables import read_table
from dfarchitect.errors import SettingError, UserError, require_file
from dfarchitect.formats import kinds
from dfarchitect.formats.encoding import detect_encoding
from dfarchitect.formats.header import Row
from dfarchitect.formats.text_layout import SEPARATORS, first_lines
from dfarchitect.formats.text_records import NO_SEPARATOR, UNDECODED, open_text, read_line
from dfarchitect.staging import Staging
from qkb.domains.importing import Imported, Listed, with_listed, with_marked
from qkb.domains.model import Domain, value_key
from qkb.domains.tables_file import VALUE_COLUMNS
from qkb.errors import KnowledgeError

_MARKED_HEADER = [*VALUE_COLUMNS.names, "note"]
_SAMPLE_LINES = 2_000
_MOST_CHARACTERS = 200_000_000
_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?\s*', re.IGNORECASE)
_FOOTER = re.compile(r"\(?(?:total:? )?\d[\d,]* (?:rows?|records?)\b.*|(?:grand )?total\b.*\d.*", re.IGNORECASE)


def import_values(
    domain: Domain,
    path: Path,
    *,
    sheet: str | None = None,
    header_row: int | None = None,
    separator: str | None = None,
    encoding: str | None = None,
) -> Imported:
    """The domain with the file's values added. Whatever is None is found from the file. Raises UserError."""
    notes: list[str] = []
    try:
        require_file(path)
        if (kind := kinds.kind_of(path)) is kinds.DELIMITED:
            rows = _rows_of_text(path, domain.name, header_row, separator, encoding, notes)
        elif kind is kinds.WORKBOOK:
            rows = _rows_of_sheet(path, sheet, domain.decimal_mark, notes)
        else:
            table, header_row = read_table(path), 1
            found = [table.columns, *table.rows_with(domain.decimal_mark)]
            rows = [Row(line, [cell or "" for cell in cells]) for line, cells in enumerate(found, 1)]
        header, listed = _under_header(rows, domain.name, header_row, path.name, notes)
        names = [value_key(name).replace(" ", "_") for name in header]
        is_marked = names[:3] in (_MARKED_HEADER[:3], ["value", "type", "correct_to"])
        imported = with_marked(domain, listed) if is_marked else with_listed(domain, _arranged(header, listed, notes))
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}.") from error
    except KnowledgeError as error:
        raise UserError(str(error)) from error
    return imported._replace(notes=tuple(notes))


def listed_rows(domain: Domain, *, marked: bool = False) -> list[Sequence[str]]:
    """A header and the rows. Only `marked`, with a row for each value, has room for errors and invalid values."""
    if marked:
        return [_MARKED_HEADER, *domain.values]
    groups = {value_key(value.text): [value.text] for value in domain.values if value.is_leading}
    for value in domain.values:
        if value.is_synonym:
            groups.setdefault(value_key(value.correct_to), [value.correct_to]).append(value.text)
    width = max([2, *map(len, groups.values())])
    header = [domain.name, *(f"Synonym {number}" for number in range(1, width))]
    return [header, *(group + [""] * (width - len(group)) for group in groups.values())]


def write_csv(rows: Sequence[Sequence[str]], file: BinaryIO, separator: str = ",", encoding: str = "utf-8") -> None:
    import pyarrow as pa

    from dfarchitect.formats.text_writer import TextFormat, write_text

    header, *body = rows
    columns = [pa.array([row[at] for row in body], pa.string()) for at in range(len(header))]
    write_text(header, [pa.record_batch(columns, names=list(header))], file, TextFormat(separator, encoding))


def export_values(domain: Domain, path: Path, *, marked: bool = False) -> None:
    """To an .xlsx, .csv or .tsv file, which is replaced whole."""
    if (suffix := path.suffix.lower()) not in (".xlsx", ".csv", ".tsv"):
        raise UserError(f"Name a file that ends in .xlsx, .csv or .tsv, not {path.name}.")
    rows = listed_rows(domain, marked=marked)
    try:
        with Staging() as staging:
            with staging.stage(path).open("wb") as file:
                if suffix == ".xlsx":
                    _write_sheet(rows, file)
                else:
                    write_csv(rows, file, "\t" if suffix == ".tsv" else ",", "utf-8-sig")
            staging.commit()
    except OSError as error:
        raise UserError(f"Cannot write {path}: {error.strerror}.") from error


def _write_sheet(rows: Sequence[Sequence[str]], file: BinaryIO) -> None:
    import pyarrow as pa

    from dfarchitect.columns import Column
    from dfarchitect.engine.local import LocalSteps
    from dfarchitect.formats.header import column_names
    from dfarchitect.formats.table_file import batch_of
    from dfarchitect.formats.workbook_writer import write_workbook

    header, *body = rows
    cells = [pa.array([row[at] or None for row in body], pa.string()) for at in range(len(header))]
    with LocalSteps() as steps:
        table = steps.load(tuple(map(Column, column_names(header))), [batch_of(range(len(body)), cells).rows])
        write_workbook(steps, table, file, "Values", header=True)


def _rows_of_text(
    path: Path, domain: str, header_row: int | None, separator: str | None, encoding: str | None, notes: list[str]
) -> list[Row]:
    encoding = encoding or detect_encoding(path)
    first_lines(path, encoding, 0)  # Names the cause for what is no text.
    lines, size = [], 0
    with open_text(path, encoding) as file:
        for line in iter(partial(read_line, file), ""):
            lines.append("\n" if line.startswith("```") else line)  # Around a list pasted from a chat or a wiki.
            if (size := size + len(line)) > _MOST_CHARACTERS:
                raise UserError(f"{path.name} is too large for a list of values.")
            if UNDECODED.search(line):
                message = f"{path.name}, line {len(lines)} is not {encoding} text. Choose the file's encoding."
                raise SettingError(("encoding",), message)
    if declared := _SEPARATOR_LINE.fullmatch(lines[0]):
        separator, lines[0] = separator or declared[1], "\n"
    if header_row:
        lines[: header_row - 1] = ["\n"] * (header_row - 1)
    separator = separator or find_separator(lines[: (header_row or 0) + _SAMPLE_LINES], domain, header_row)
    rows = text_rows(lines, separator)
    unquoted = (line for line in lines if '"' not in line) if separator == NO_SEPARATOR else ()
    if sign := next((sign for line in unquoted for sign in SEPARATORS if sign in line), None):
        notes.append(f"Each line was read as one value. If '{sign}' sets off synonyms, give it as the separator.")
    return rows


def _rows_of_sheet(path: Path, sheet: str | None, decimal_mark: str, notes: list[str]) -> list[Row]:
    from dfarchitect.formats.cells import cell_text
    from dfarchitect.formats.workbook_reader import sheet_rows

    def text(cell: object) -> str:
        return cell_text(cell).replace(".", decimal_mark) if type(cell) is float else cell_text(cell)

    name, others, found = sheet_rows(path, sheet)
    if others and not sheet:
        notes.append(f"The sheet '{name}' was read. The others are {', '.join(map(repr, others))}.")
    rows: list[Row] = []
    for line, cells in found:
        rows.append(Row(line, list(map(text, cells)), bool(rows) and line > rows[-1].line + 1))
    return rows


def _under_header(
    rows: list[Row], domain: str, header_row: int | None, file: str, notes: list[str]
) -> tuple[Sequence[str], list[Listed]]:
    at = header_position(rows, domain, header_row) if rows else None
    if header_row and at is None:
        raise SettingError(("header_row",), f"Line {header_row} of {file} holds no column names.")
    header, body = (Row(0, ()), rows) if at is None else (rows[at], rows[at + 1 :])
    if at is None:
        notes += ["The first row looks like a value, so it was not taken for a header."] * (header_row is None)
    else:
        above = f" Lines of text above it were passed over: {at}." if at else ""
        notes.append(f"Line {header.line} is the header: {', '.join(header.filled)[:100]}.{above}")
    for row in body:
        if not row.cells:
            raise UserError(f"{file}, line {row.line}: its quotation marks do not pair up.")
    if len(header.filled) > 1:
        body = [row for row in body if row.filled != header.filled]
    if len(body) > 1 and _FOOTER.fullmatch(" ".join(body[-1].filled)) and body[-1].after_gap:
        notes.append(f"Line {body[-1].line} was passed over as a footer: {' '.join(body.pop().filled)[:100]}.")
    if not body:
        raise UserError(f"{file} holds no values{' below its header' * bool(header.cells)}.")
    margin = _margin(header, body)
    return header.cells[margin:], [Listed(row.line, row.cells[margin:]) for row in body]


def _arranged(header: Sequence[str], listed: list[Listed], notes: list[str]) -> list[Listed]:
    width = max(len(row.cells) for row in listed)
    if (columns := value_columns(header, width)) == list(range(width)):
        if header and (row := next((row for row in listed if "".join(row.cells[len(header) :]).strip()), None)):
            notes.append(f"Cells beyond the header's last column were read as synonyms, first in line {row.line}.")
        return listed
    notes += [f"The column {header[at]} was passed over." for at in range(width) if at not in columns]
    return [Listed(line, [cells[at] if at < len(cells) else "" for at in columns]) for line, cells in listed]


def _margin(header: Row, body: Sequence[Row]) -> int:
    """How many columns on the left are empty, or number the rows without a name, as a data frame's index does."""
    margin = 0
    while margin < len(body[0].cells) - 1 and not "".join(header.cells[margin : margin + 1]).strip():
        cells = ["".join(row.cells[margin : margin + 1]).strip() for row in body]
        if any(cells) and not (header.cells and all(map(str.isdecimal, cells))):
            break
        margin += 1
    return margin
