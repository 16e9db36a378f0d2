"""Reads a delimited file's rows as text, a block at a time, and sets aside those that do not fit."""

import io
from collections.abc import Iterator, Sequence
from functools import reduce
from pathlib import Path
from typing import Any, TextIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.csv

from dfarchitect.errors import SettingError
from dfarchitect.formats.compression import share_read
from dfarchitect.formats.text_layout import Layout
from dfarchitect.formats.text_records import (
    LINE_BREAK,
    UNDECODED,
    Record,
    lines_of,
    open_text,
    printable,
    read_line,
    records,
)
from dfarchitect.phrases import counted

BLOCK_CHARACTERS = 4_000_000
_HEAD_BLOCK_CHARACTERS = 100_000
_AROUND_A_NAME = ' \t\f\ufeff"'

Block = tuple[pa.Table, pa.Table]
"""Rows as the line number and then the columns; and rejects as the line number, the text and the reason."""


class TextReader:
    def __init__(self, path: Path, layout: Layout, *, pad_short_rows: bool = False) -> None:
        self.blank_rows = 0
        self.repeated_headers = 0
        self.truncated = False
        self.share_read = 0.0
        self._path = path
        self._layout = layout
        self._pad_short_rows = pad_short_rows
        self.next_line = layout.first_data_line
        self._spare = sorted(set(range(max(layout.widths))) - set(layout.columns))

    def batches(self, limit: int | None = None) -> Iterator[Block]:
        """Every row, or the first `limit` rows."""
        size = BLOCK_CHARACTERS if limit is None else _HEAD_BLOCK_CHARACTERS
        try:
            with open_text(self._path, self._layout.encoding) as file:
                for _ in range(self.next_line - 1):
                    read_line(file)
                while block := file.read(size) + read_line(file):
                    rows, rejects = self._regular(block) or self._irregular(block, file)
                    rows = self._without_headers(rows)
                    self.share_read = share_read(file)
                    if limit is not None and rows.num_rows > limit:
                        self.truncated = True
                        yield rows.slice(0, limit), rejects.filter(pc.field("line") < rows["line"][limit])
                        return
                    limit = None if limit is None else limit - rows.num_rows
                    yield rows, rejects
        except UnicodeError as error:
            raise SettingError(
                ("encoding",), f"After line {self.next_line - 1} the file is not {self._layout.encoding} text."
            ) from error

    def _without_headers(self, rows: pa.Table) -> pa.Table:
        """Joined exports and printed pages repeat the header, perhaps behind a byte-order mark or form feed."""
        repeats = rows
        for position, cell in self._layout.header_cells.items():
            texts = pc.utf8_trim(repeats[str(position)].fill_null(""), _AROUND_A_NAME)
            repeats = repeats.filter(pc.equal(texts, pa.scalar(cell.strip(_AROUND_A_NAME))))
            if not repeats.num_rows:
                return rows
        if not self._layout.header_cells:
            return rows
        self.repeated_headers += repeats.num_rows
        return rows.filter(pc.invert(pc.is_in(rows["line"], repeats["line"].combine_chunks())))

    def _regular(self, block: str) -> Block | None:
        """The quick way, for a block in which each line is one plain row. None for any other block."""
        dialect, width = self._layout.dialect, self._layout.widths[0]
        if dialect.padded or width == 1 or block.startswith("\ufeff") or not self._quotes_are_plain(block):
            return None
        names = [str(position) for position in range(width)]
        try:
            table = pyarrow.csv.read_csv(
                pa.BufferReader(block.encode()),
                pyarrow.csv.ReadOptions(column_names=names),
                pyarrow.csv.ParseOptions(
                    delimiter=dialect.separator, quote_char=dialect.quote or False, ignore_empty_lines=False
                ),
                pyarrow.csv.ConvertOptions(
                    column_types=dict.fromkeys(names, pa.string()), null_values=[""], strings_can_be_null=True
                ),
            )
        except (pa.ArrowInvalid, ValueError):
            return None
        if any(table[position].null_count < table.num_rows for position in self._spare) or _has_blank_row(table):
            return None
        lines = np.arange(self.next_line, self.next_line + table.num_rows)
        self.next_line += table.num_rows
        return self._table(lines, [table[position] for position in self._layout.columns]), _rejects([])

    def _quotes_are_plain(self, block: str) -> bool:
        """Whether each quoted field ends on its line, just before a separator. Arrow does not check that."""
        dialect = self._layout.dialect
        if not dialect.quote or dialect.quote not in block:
            return True
        quote, separator = (f"\\x{{{ord(letter):x}}}" for letter in (dialect.quote, dialect.separator))
        quoted = rf"{quote}(?:[^{quote}\r\n]|{quote}{quote})*{quote}"
        field = rf"(?:{quoted}|[^{quote}{separator}\r\n][^{separator}\r\n]*|)"
        content = pa.array([block.encode(errors="replace")], pa.binary()).cast(pa.string())
        return bool(pc.match_substring_regex(content, rf"\A{field}(?:[{separator}\r\n]{field})*\z")[0].as_py())

    def _irregular(self, block: str, file: TextIO) -> Block:
        layout = self._layout
        lines, rows, rejects = [], [], []
        more = lines_of(file)
        for record in records(io.StringIO(block, newline=""), more, layout.dialect, self.next_line):
            # A lone "" is how writers mark a missing value in a table with one column.
            if record.is_blank and not (layout.widths[0] == 1 and record.cells):
                self.blank_rows += 1
            elif reason := self._fault(record):
                rejects.append((record.line, printable(record.text), reason))
            else:
                lines.append(record.line)
                rows.append(record.cells or [])
        self.next_line = record.line + len(LINE_BREAK.findall(record.text))
        columns = [
            pa.array([(row[position] or None) if position < len(row) else None for row in rows], pa.string())
            for position in layout.columns
        ]
        return self._table(lines, columns), _rejects(rejects)

    def _fault(self, record: Record) -> str | None:
        cells, (usual, fewest) = record.cells, self._layout.widths
        if not record.text.isascii() and UNDECODED.search(record.text):
            return f"it holds bytes that are not {self._layout.encoding} text; check the encoding"
        if cells is None:
            return "a quoted field is not closed, or text follows its closing quote"
        if len(cells) > usual:
            return f"it has {len(cells)} fields, not {usual}; a value may hold the separator and lack quotes"
        if len(cells) not in (usual, fewest) and not self._pad_short_rows:
            fields = counted(len(cells), "field")
            return f"it has {fields}, not {usual}; if only the last are absent, set 'pad short rows'"
        for position in self._spare:
            if position < len(cells) and cells[position].strip():
                return f"it has a value under no name; add column_{position + 1} to the fields to read it"
        return None

    def _table(self, lines: Any, columns: Sequence[Any]) -> pa.Table:
        return pa.table([pa.array(lines, pa.int64()), *columns], ["line", *map(str, self._layout.columns)])


def _has_blank_row(table: pa.Table) -> bool:
    def still_blank(rows: pa.Table, name: str) -> pa.Table:
        return rows.filter(pc.equal(pc.utf8_trim(rows[name].fill_null(""), " \t\xa0\x1a"), pa.scalar("")))

    return len(reduce(still_blank, table.column_names, table)) > 0


def _rejects(rejects: Sequence[tuple[int, str, str]]) -> pa.Table:
    schema = pa.schema({"line": pa.int64(), "text": pa.string(), "reason": pa.string()})
    return pa.Table.from_pylist([dict(zip(schema.names, reject, strict=True)) for reject in rejects], schema)
