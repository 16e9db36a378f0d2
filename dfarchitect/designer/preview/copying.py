"""Cells as the text that a spreadsheet pastes."""

from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc

_NEEDS_QUOTES = r'^"|[\t\r\n]'


class Copied(NamedTuple):
    text: str
    guarded: int
    """How many cells got a leading apostrophe."""


def pasteable(cells: pa.Table, *, with_names: bool, exact: bool) -> Copied:
    """Unless `exact`, a cell that a spreadsheet would run as a formula is kept as text, as Text Output keeps it."""
    from dfarchitect.formats.text_writer import FORMULA

    # Not the CSV writer, which quotes more than a spreadsheet takes off again, and a lone empty cell too.
    columns, guarded = [], 0
    for name, column in zip(cells.column_names, cells.columns, strict=True):
        text = pa.chunked_array([*[pa.array([name])] * with_names, *column.chunks], pa.string()).fill_null("")
        if not exact:
            is_formula = pc.match_substring_regex(text, FORMULA)
            guarded += pc.sum(is_formula).as_py() or 0
            text = pc.if_else(is_formula, pc.utf8_replace_slice(text, 0, 0, "'"), text)
        in_quotes = pc.binary_join_element_wise('"', pc.replace_substring(text, '"', '""'), '"', "")
        columns.append(pc.if_else(pc.match_substring_regex(text, _NEEDS_QUOTES), in_quotes, text))
    return Copied("\n".join(pc.binary_join_element_wise(*columns, "\t").to_pylist()), guarded)
