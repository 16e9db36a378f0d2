"""Writes rows as delimited text that a spreadsheet will not run."""

import codecs
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import BinaryIO

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from dfarchitect.errors import SettingError

_OPERATOR = r"[-+@*/^&(,:;=<>!%{]"
_SHEET_COLUMN = r"(?:[a-z]{1,2}|[a-w][a-z]{2}|x[a-e][a-z]|xf[a-d])"
_CALLS_FUNCTION = rf"(?:.*{_OPERATOR})?\s*[a-z_][\w.]*\s*\(|.*[\pL_][\w.]*\("
_CALLS_PROGRAM_OR_SHEET = r".*\|.*!|.*['\]\w]![$\w]"
_NAMES_CELL = rf"(?:.*{_OPERATOR})?\s*(?:\$?{_SHEET_COLUMN}\$?\d+|r\d+c\d+|\$?{_SHEET_COLUMN}:\$?{_SHEET_COLUMN})\b"
_FORMULA = rf"(?is)^\s*(?:=|[-+@](?:{_CALLS_FUNCTION}|{_CALLS_PROGRAM_OR_SHEET}|{_NAMES_CELL}))"
"""What a spreadsheet would run. Signed numbers, phone numbers and handles are left alone."""


@dataclass(frozen=True)
class TextFormat:
    separator: str = ","
    encoding: str = "utf-8"
    line_end: str = "\n"
    header: bool = True
    exact: bool = False
    """Leave cells that look like formulas as they are."""


def write_text(names: Sequence[str], batches: Iterable[pa.RecordBatch], file: BinaryIO, form: TextFormat) -> int:
    """Write batches whose columns are all text. Returns how many cells got a leading apostrophe."""
    encoder = codecs.getincrementalencoder(form.encoding)()
    guarded = 0

    def write(columns: Sequence[pa.Array], first_row: int) -> None:
        nonlocal guarded
        cells = []
        for column in columns:
            text, formulas = _as_cells(column, form, alone=len(columns) == 1)
            cells.append(text)
            guarded += formulas
        lines = pc.binary_join_element_wise(*cells, form.separator)
        whole = pa.ListArray.from_arrays(pa.array([0, len(lines)], pa.int32()), lines)
        try:
            file.write(encoder.encode(pc.binary_join(whole, form.line_end)[0].as_py() + form.line_end))
        except UnicodeEncodeError as error:
            letter = error.object[error.start]
            row = first_row + next(n for n, line in enumerate(lines.to_pylist()) if letter in line)
            place = f"Row {row}" if row else "The header"
            message = f"{place} holds '{letter}', which {form.encoding} cannot hold. Choose UTF-8."
            raise SettingError(("encoding",), message) from error

    if form.header:
        write([pa.array([name]) for name in names], 0)
    written = 0
    for batch in batches:
        if batch.num_rows:
            write(batch.columns, written + 1)
        written += batch.num_rows
    return guarded


def _may_hold_formula(text: pa.Array, content: bytes) -> bool:
    """Whether any cell starts with a sign or a space. An empty cell is judged by the next one's first byte."""
    starts = np.frombuffer(text.buffers()[1], np.int32)[text.offset : text.offset + len(text)]
    return bool(np.isin(np.frombuffer(content + b"x", np.uint8)[starts], list(b"=+-@ \t\n\r\f")).any())


def _as_cells(column: pa.Array, form: TextFormat, *, alone: bool) -> tuple[pa.Array, int]:
    """The column as it is written, and how many of its cells got an apostrophe."""
    text, formulas = column.fill_null(""), 0
    # Most columns hold none of the characters that matter, which one look at their bytes shows.
    content = text.buffers()[2]
    content = content.to_pybytes() if content else b""
    if not form.exact and _may_hold_formula(text, content):
        is_formula = pc.match_substring_regex(text, _FORMULA)
        if formulas := int(np.count_nonzero(is_formula.to_numpy(zero_copy_only=False))):
            text = pc.if_else(is_formula, pc.utf8_replace_slice(text, 0, 0, "'"), text)
    if alone or any(letter.encode() in content for letter in f'"\r\n{form.separator}'):
        # An empty line would be read back as no row at all.
        pattern = rf'["\r\n\x{{{ord(form.separator):x}}}]' + (r"|^\s*$|[,;\t|]" if alone else "")
        escaped = pc.replace_substring(text, '"', '""') if b'"' in content else text
        quoted = pc.binary_join_element_wise('"', escaped, '"', "")
        text = pc.if_else(pc.match_substring_regex(text, pattern), quoted, text)
    return text, formulas
