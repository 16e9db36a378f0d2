"""Writes rows as delimited text that a spreadsheet will not run."""

import codecs
from collections import deque
from collections.abc import Iterable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dfarchitect.errors import SettingError

_THREADS = 2
_OPERATOR = r"[-+@*/^&(,:;=<>!%{]"
_SHEET_COLUMN = r"(?:[a-z]{1,2}|[a-w][a-z]{2}|x[a-e][a-z]|xf[a-d])"
_CALLS_FUNCTION = rf"(?:.*{_OPERATOR})?\s*[a-z_][\w.]*\s*\(|.*[\pL_][\w.]*\("
_CALLS_PROGRAM_OR_SHEET = r".*\|.*!|.*['\]\w]![$\w]"
_NAMES_CELL = rf"(?:.*{_OPERATOR})?\s*(?:\$?{_SHEET_COLUMN}\$?\d+|r\d+c\d+|\$?{_SHEET_COLUMN}:\$?{_SHEET_COLUMN})\b"
FORMULA = rf"(?is)^\s*(?:=|[-+@](?:{_CALLS_FUNCTION}|{_CALLS_PROGRAM_OR_SHEET}|{_NAMES_CELL}))"
"""What a spreadsheet would run. Signed numbers, phone numbers and handles are left alone."""
_MAY_START_FORMULA = np.isin(np.arange(256), list(b"=+-@ \t\n\r\f"))


@dataclass(frozen=True)
class TextFormat:
    separator: str = ","
    encoding: str = "utf-8"
    line_end: str = "\n"
    header: bool = True
    exact: bool = False
    """Leave cells that look like formulas as they are."""


class LineWriter:
    def __init__(self, file: BinaryIO, encoding: str) -> None:
        self._file, self._encoding = file, encoding
        self._encoder = codecs.getincrementalencoder(encoding)()
        self._rows = 0

    def write(self, lines: pa.Array, *, header: bool = False) -> None:
        """Each line has its line end, so that the array's buffer is the text."""
        ends = np.frombuffer(lines.buffers()[1], np.int32)[lines.offset : lines.offset + len(lines) + 1]
        whole = lines.buffers()[2][int(ends[0]) : int(ends[-1])]
        try:
            self._file.write(whole if self._encoding == "utf-8" else self._encoder.encode(str(whole, "utf-8")))
        except UnicodeEncodeError as error:
            letter = error.object[error.start]
            row = self._rows + next(n for n, line in enumerate(lines.to_pylist(), 1) if letter in line)
            message = (
                f"{'The header' if header else f'Row {row}'} holds '{letter}', which {self._encoding} cannot hold."
            )
            raise SettingError(("encoding",), f"{message} Choose UTF-8.") from error
        self._rows += 0 if header else len(lines)


def write_text(names: Sequence[str], batches: Iterable[pa.RecordBatch], file: BinaryIO, form: TextFormat) -> int:
    """Write batches whose columns are all text. Returns how many cells got a leading apostrophe."""
    writer = LineWriter(file, form.encoding)

    def as_lines(columns: Sequence[pa.Array]) -> tuple[pa.Array, int]:
        cells, guarded = zip(*(_as_cells(column, form, alone=len(columns) == 1) for column in columns), strict=True)
        last = pc.binary_join_element_wise(cells[-1], "", form.line_end, null_handling="replace")
        return pc.binary_join_element_wise(*cells[:-1], last, form.separator, null_handling="replace"), sum(guarded)

    def write(lines: pa.Array, guarded: int, *, header: bool = False) -> int:
        writer.write(lines, header=header)
        return guarded

    guarded = write(*as_lines([pa.array([name]) for name in names]), header=True) if form.header else 0
    # Arrow's work releases the interpreter, so later batches are made ready while this thread writes.
    with ThreadPoolExecutor(_THREADS) as threads:
        ahead: deque[Future[tuple[pa.Array, int]]] = deque()
        for batch in filter(len, batches):
            ahead.append(threads.submit(as_lines, batch.columns))
            if len(ahead) > _THREADS:
                guarded += write(*ahead.popleft().result())
        return guarded + sum(write(*waiting.result()) for waiting in ahead)


def _may_hold_formula(text: pa.Array, content: bytes) -> bool:
    """Whether any cell starts with a sign or a space. An empty cell is judged by the next one's first byte."""
    starts = np.frombuffer(text.buffers()[1], np.int32)[text.offset : text.offset + len(text)]
    return bool(content and _MAY_START_FORMULA[np.frombuffer(content, np.uint8).take(starts, mode="clip")].any())


def _as_cells(column: pa.Array, form: TextFormat, *, alone: bool) -> tuple[pa.Array, int]:
    """The column as it is written, and how many of its cells got an apostrophe."""
    text, formulas = column.fill_null("") if alone else column, 0
    # Most columns hold none of the characters that matter, which one look at their bytes shows.
    content = text.buffers()[2]
    content = content.to_pybytes() if content else b""
    if not form.exact and _may_hold_formula(text, content):
        is_formula = pc.match_substring_regex(text, FORMULA).fill_null(False)
        if formulas := int(np.count_nonzero(is_formula.to_numpy(zero_copy_only=False))):
            text = pc.if_else(is_formula, pc.utf8_replace_slice(text, 0, 0, "'"), text)
    if alone or any(letter.encode() in content for letter in f'"\r\n{form.separator}'):
        # An empty line would be read back as no row at all.
        pattern = rf'["\r\n\x{{{ord(form.separator):x}}}]' + (r"|^\s*$|[,;\t|]" if alone else "")
        escaped = pc.replace_substring(text, '"', '""') if b'"' in content else text
        quoted = pc.binary_join_element_wise('"', escaped, '"', "")
        text = pc.if_else(pc.match_substring_regex(text, pattern), quoted, text)
    return text, formulas
