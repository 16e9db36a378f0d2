"""A CSV file as people save it from a spreadsheet or a text editor, and edits that leave the rest alone."""

import csv
import io
import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from qkb.errors import KnowledgeError, Problem, unknown

NOTE = "note"
# Any other unknown column may be a misnamed one, whose cells would be ignored without a word.
_FOR_PEOPLE = (NOTE, "comment", "remark")
_BYTE_ORDER_MARK = "\ufeff"
_DELIMITERS = ",;\t|"
_DELIMITER_HINT = re.compile(r"sep=.\s*", re.IGNORECASE)
# Spaces, and the invisible characters that pasting and joining files leave.
_PADDING = " \t\r\n\xa0\u202f\u3000\u200b\ufeff\x1a"


class Columns(NamedTuple):
    names: tuple[str, ...]
    required: tuple[str, ...]
    allows_others: bool = False


@dataclass
class Row:
    cells: list[str]
    line: int = 0
    text: str | None = None
    """As it stood in the file, until it is edited."""


def decode(file: str, data: bytes) -> str:
    """A guessed encoding would misread names without a word, so anything but UTF-8 is refused."""
    try:
        text = data.decode()
        at = data.find(b"\0")
    except UnicodeDecodeError as error:
        at = error.start
    if at >= 0:
        advice = 'The text is not UTF-8. Save it as "CSV UTF-8" in Excel, or as UTF-8 in Notepad.'
        raise KnowledgeError.of([Problem(file, data.count(b"\n", 0, at) + 1, advice)])
    return text


def _split_rows(file: str, lines: list[str], delimiter: str) -> list[Row]:
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    rows, start = [], 0
    try:
        for cells in reader:
            text = "".join(lines[start : reader.line_num])
            if text.count('"') % 2 and any("\n" in cell or "\r" in cell for cell in cells):
                raise csv.Error("a quotation mark is not closed")
            rows.append(Row([cell.strip(_PADDING) for cell in cells], start + 1, text))
            start = reader.line_num
    except csv.Error as error:
        raise KnowledgeError.of([Problem(file, start + 1, f"This is not CSV: {error}.")]) from error
    return rows


@dataclass
class Sheet:
    file: str
    header: Row
    rows: list[Row] = field(default_factory=list)
    """Blank ones too, so that they survive a save."""
    delimiter: str = ","
    newline: str = "\n"
    preamble: str = _BYTE_ORDER_MARK
    """What precedes the header. Excel needs the mark to read a new file as UTF-8."""

    @classmethod
    def read(cls, file: str, data: bytes, columns: Columns) -> "Sheet":
        text = decode(file, data)
        lines = list(io.StringIO(text.removeprefix(_BYTE_ORDER_MARK), newline=""))
        filled = (
            at
            for at, line in enumerate(lines)
            if line.strip(_PADDING + _DELIMITERS + '"') and not _DELIMITER_HINT.fullmatch(line)
        )
        if (top := next(filled, None)) is None:
            return cls(file, Row([*columns.names, NOTE]))
        delimiter = max(_DELIMITERS, key=lines[top].count)
        newline = "\r\n" if lines[top].endswith("\r\n") else "\n"
        preamble = _BYTE_ORDER_MARK * text.startswith(_BYTE_ORDER_MARK) + "".join(lines[:top])
        header, *rows = _split_rows(file, lines, delimiter)[top:]
        if "alias" in columns.names and "=" in lines[top]:
            # A list of lines such as SLO = San Luis Obispo needs no header.
            return cls(file, Row([*columns.names, NOTE]), [header, *rows], delimiter, newline, preamble)
        header.cells = [cell.lower() for cell in header.cells]
        if message := _header_problem(header.cells, columns):
            raise KnowledgeError.of([Problem(file, header.line, message)])
        return cls(file, header, rows, delimiter, newline, preamble)

    def filled_rows(self) -> list[Row]:
        return [row for row in self.rows if any(row.cells)]

    def values(self, row: Row) -> dict[str, str]:
        return dict(zip(self.header.cells, row.cells, strict=False))

    def has_stray_cells(self, row: Row) -> bool:
        names = self.header.cells
        # The first column may be a nameless index, as data frames write it.
        return any(cell and (at >= len(names) or (at and not names[at])) for at, cell in enumerate(row.cells))

    def update(self, row: Row, values: Mapping[str, str]) -> None:
        for name, value in values.items():
            if self.values(row).get(name, "") == value:
                continue
            if name not in self.header.cells:
                self.header = Row([*self.header.cells, name])
            row.cells += [""] * (len(self.header.cells) - len(row.cells))
            row.cells[self.header.cells.index(name)] = value
            row.text = None

    def append(self, values: Mapping[str, str]) -> Row:
        self.rows.append(row := Row([""] * len(self.header.cells)))
        self.update(row, values)
        return row

    def remove(self, row: Row) -> None:
        self.rows = [other for other in self.rows if other is not row]

    def to_bytes(self) -> bytes:
        """Also gives each row the line that it now has."""
        texts, line = [], len(self.preamble.lstrip(_BYTE_ORDER_MARK).splitlines()) + 1
        for row in (self.header, *self.rows):
            text = self._text_of(row)
            texts.append(text if text.endswith(("\n", "\r")) else text + self.newline)
            row.line, line = line, line + max(text.count("\n"), 1)
        return (self.preamble + "".join(texts)).encode()

    def _text_of(self, row: Row) -> str:
        if row.text is not None:
            return row.text
        text = io.StringIO()
        csv.writer(text, delimiter=self.delimiter, lineterminator=self.newline).writerow(row.cells)
        return text.getvalue()


def _header_problem(names: list[str], columns: Columns) -> str | None:
    if missing := [name for name in columns.required if name not in names]:
        wanted = ",".join(columns.names)
        return f"The first row must name the columns, as in {wanted}. It lacks {' and '.join(missing)}."
    for name in filter(None, names):
        if name in (*columns.names, NOTE):
            if names.count(name) > 1:
                return f"The column {name} occurs twice."
        elif not columns.allows_others and not name.startswith(_FOR_PEOPLE):
            return unknown("column", name, (*columns.names, NOTE))
    return None
