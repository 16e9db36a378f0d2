"""Finds a table's header among title lines and blank rows, and names its columns."""

import re
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from dfarchitect.columns import HIDDEN_PREFIX, name_key, numbered
from dfarchitect.errors import SettingError

_MOST_TITLE_LINES = 30
# Numbers, dates, phones, street lines and e-mail: what cells hold and names of columns hardly do.
_BOX_OR_UNIT = r"(?:p\.? ?o\.? ?box|post office box|rr|rural route|flat|apt\.?|suite) ?#?\d"
_VALUE = re.compile(rf"[^\w#%]*\d|\S+@\S+\.\w|{_BOX_OR_UNIT}", re.IGNORECASE)
# These name no column, however the cells below them are written.
_SURE_VALUE = re.compile(
    rf"\S+@\S+\.\w|{_BOX_OR_UNIT}"
    r"|\d+\w? .*\w\.? (?:st|street|rd|road|ave|avenue|ln|lane|dr|drive|blvd|boulevard|way|ct|court|pl|place)\b",
    re.IGNORECASE,
)
_COLUMN_NAME = re.compile(
    r"(?:(?:full|first|last|given|family|sur|fore|middle|name|contact|customer|client|person|employee|member|owner"
    r"|author|company|organi[sz]ation|address|street|city|town|place|location|state|county|country|zip|post|postal"
    r"|code|e-?mail|phone|id|title|date|type|status|description|note|comment|value|key|label|standard)[ _]?)+",
    re.IGNORECASE,
)
_YEAR = re.compile(r"(19|20)\d\d")


class Row(NamedTuple):
    """A row that is not blank."""

    line: int
    cells: Sequence[str]
    after_gap: bool = False
    """Whether a blank row lies just above it."""

    @property
    def filled(self) -> list[str]:
        return [cell.strip() for cell in self.cells if cell.strip()]


class Header(NamedTuple):
    start: int
    """The position of the table's first row among the rows."""
    present: bool
    """Whether that row names the columns, rather than holding data."""


def find_header(rows: Sequence[Row]) -> Header:
    index = 0
    while index < min(len(rows) - 1, _MOST_TITLE_LINES) and _is_title(rows, index):
        index += 1
    return Header(index, not _is_data(rows[index], rows[index + 1 :]))


def column_names(cells: Sequence[str]) -> list[str]:
    """A distinct, printable name for each header cell. An empty one is named by its position."""
    tidied = (" ".join("".join(c if c.isprintable() else " " for c in cell).split()) for cell in cells)
    wanted = [
        name.lstrip("_") if name_key(name).startswith(HIDDEN_PREFIX) else name or f"column_{position}"
        for position, name in enumerate(tidied, 1)
    ]
    taken, seen, names = set(map(name_key, wanted)), Counter[str](), []
    for name in wanted:
        seen[key := name_key(name)] += 1
        names.append(numbered(name, taken, seen[key]) if seen[key] > 1 else name)
    return names


def is_usual_name(cell: str) -> bool:
    """Whether it is made of words that often name a column, as `Last Name` is."""
    return len(cell) < 50 and bool(_COLUMN_NAME.fullmatch(cell.strip()))


def can_repeat(header: Row) -> bool:
    """Whether a later row like this header is no record. In a single column, a value may well equal its name."""
    return len(header.filled) > 1 or any(map(is_usual_name, header.filled))


def is_one_column(rows: Sequence[Row]) -> bool:
    """Whether a lone cell right above rows that split is their column's name, rather than a table's title."""
    top, first, below = rows[0], rows[1], rows[2:]
    if first.after_gap or any(map(is_usual_name, first.filled)) or _names_values(first, below):
        return False
    if is_usual_name(top.cells[0]):
        return True
    if len(first.cells) == 2 and below and all(map(_could_be_names, rows)):
        raise SettingError(
            ("header_row",),
            f"Line {top.line} could name the file's one column, or be a title above two columns. Set the header "
            f"row to {top.line} for one column, or to {first.line} for two.",
        )
    return False


def usual_width(rows: Sequence[Row]) -> int:
    """The most frequent number of cells in a row; on a tie, the one met first."""
    return Counter(len(row.cells) for row in rows).most_common(1)[0][0]


def _is_title(rows: Sequence[Row], index: int) -> bool:
    row, below = rows[index], rows[index + 1 :]
    width = usual_width([r for r in rows[index:] if len(r.cells) > 1] or below)
    fuller = (n for n, other in enumerate(below) if len(other.filled) > len(row.filled) and len(other.cells) == width)
    position = next(fuller, None)
    if position is None or position > _MOST_TITLE_LINES:
        return _is_title_as_wide_as_table(row, below)
    rival = below[position]
    if len(row.filled) == 1 and (row.cells[0].strip() or len(rival.filled) > 2):
        return True
    return _could_be_names(rival) and (
        2 * len(row.filled) < len(rival.filled)
        or rival.after_gap
        or not _could_be_names(row)
        or _names_values(rival, below[position + 1 :])
    )


def _is_title_as_wide_as_table(row: Row, below: Sequence[Row]) -> bool:
    rival = below[0]
    if not (rival.after_gap and _could_be_names(rival) and len(rival.filled) == len(row.filled)):
        return False
    if _names_values(rival, below[1:]) or any(re.search(r"\d{4}", cell) for cell in row.filled):
        return True
    if len(row.filled) == 1 and len(row.filled[0].split()) > len(rival.filled[0].split()):
        raise SettingError(
            ("header_row",),
            f"The header could be line {row.line} or line {rival.line}. Set the header row to one of them.",
        )
    return False


def _could_be_names(row: Row) -> bool:
    names = row.filled
    return not any(_VALUE.match(name) and not _YEAR.fullmatch(name) for name in names)


def _above_values(row: Row, below: Sequence[Row]) -> list[str]:
    """The row's cells in the columns that hold mostly numbers, dates and the like."""
    cells = []
    for position, cell in enumerate(row.cells):
        values = [value for r in below if position < len(r.cells) and (value := r.cells[position].strip())]
        if cell.strip() and values and sum(bool(_VALUE.match(value)) for value in values) >= 0.8 * len(values):
            cells.append(cell.strip())
    return cells


def _names_values(row: Row, below: Sequence[Row]) -> bool:
    return any(not _VALUE.match(cell) for cell in _above_values(row, below))


def _is_data(row: Row, below: Sequence[Row]) -> bool:
    """Whether the row is like those below it. A series of years or dates is a header all the same."""
    cells = _above_values(row, below)
    if not all(map(_VALUE.match, cells)):
        return False
    if any(map(_SURE_VALUE.match, row.filled)) and not any(map(is_usual_name, row.filled)):
        return True
    # In a short file, one odd cell keeps a column from holding mostly values.
    cells += [
        cell
        for position, cell in enumerate(map(str.strip, row.cells))
        if _VALUE.match(cell)
        and not any(map(is_usual_name, row.filled))
        and any(position < len(r.cells) and _shape(r.cells[position].strip()) == _shape(cell) for r in below)
    ]
    if all(map(_YEAR.fullmatch, cells)):
        return False
    shapes_below = {_shape(cell) for other in below for cell in other.filled}
    return any(_shape(cell) in shapes_below for cell in cells)


def _shape(cell: str) -> str:
    return re.sub(r"\d+", "9", re.sub(r"[^\W\d]+( [^\W\d]+)*", "a", cell))
