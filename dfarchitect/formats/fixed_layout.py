"""Works out from a fixed-width file's first lines where its header and its fields are."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from dfarchitect.columns import name_key
from dfarchitect.errors import SettingError
from dfarchitect.formats.header import Row, column_names, find_header, is_usual_name

_MOST_TITLE_LINES = 10
_WIDE_GAP = re.compile(r"\S\s\s+\S")
_RULER = re.compile(r" *(?:[-=_]{2,} *)+")
Line = tuple[int, str]


class Span(NamedTuple):
    name: str
    start: int
    """From 0."""
    end: int | None
    """None for the end of the line."""

    def cut(self, line: str) -> str:
        return line[self.start : self.end].strip(" ")


class FixedLayout(NamedTuple):
    spans: Sequence[Span]
    header_line: int
    """0 if the file has no header."""
    first_data_line: int
    titles: int


def find_fixed_layout(first_lines: Sequence[str], spans: Sequence[Span], header_line: int | None) -> FixedLayout:
    """Without spans, they are found where no line has text."""
    lines = [(n, line.rstrip("\r\n")) for n, line in enumerate(first_lines, 1) if n >= (header_line or 0)]
    lines = [(number, line) for number, line in lines if line.strip(" \t\f\x1a")]
    if not lines or (header_line and lines[0][0] != header_line):
        place = f"Line {header_line}" if header_line else "The file"
        raise SettingError(("header_row" if header_line else "path",), f"{place} holds no text.")
    top: int | None
    if header_line is not None:
        top = 0 if header_line else None
    else:
        top = _line_with_names(lines, spans) if spans else _header_position(lines)
    if top is None:
        return FixedLayout(spans or _spans(None, [line for _, line in lines]), 0, 1, 0)
    (number, header), below = lines[top], lines[top + 1 :]
    ruled = bool(below) and bool(_RULER.fullmatch(below[0][1]))
    data = [line for _, line in below[ruled:]]
    spans = spans or _spans(header, data, below[0][1] if ruled else "")
    return FixedLayout(spans, number, (below[0][0] if ruled else number) + 1, top)


def _line_with_names(lines: Sequence[Line], spans: Sequence[Span]) -> int | None:
    """A file with a known layout often has no header, so only the fields' own names make one."""
    for position, (_, line) in enumerate(lines[:_MOST_TITLE_LINES]):
        if 2 * sum(name_key(span.cut(line)) == name_key(span.name) for span in spans) > len(spans):
            return position
    return None


def _header_position(lines: Sequence[Line]) -> int | None:
    """A title is prose: it has no wide gaps, and the table's header or a blank line follows it."""
    for top in range(1, min(len(lines) - 1, _MOST_TITLE_LINES)):
        number, above = lines[top - 1]
        if _WIDE_GAP.search(above) or (len(above.split()) > 1 and all(map(is_usual_name, above.split()))):
            break
        rows = _rows(lines[top:])
        stands_out = lines[top][0] > number + 1 or 2 * sum(map(is_usual_name, rows[0].cells)) > len(rows[0].cells)
        if stands_out and _WIDE_GAP.search(lines[top][1]) and find_header(rows) == (0, True):
            return top
    return 0 if find_header(_rows(lines)) != (0, False) else None


def _rows(lines: Sequence[Line]) -> list[Row]:
    lines = [(number, line) for number, line in lines if not _RULER.fullmatch(line)] or lines
    runs = _runs([line for _, line in lines])
    return [Row(number, [line[start:end].strip() for start, end in runs]) for number, line in lines]


def _runs(lines: Sequence[str]) -> list[tuple[int, int]]:
    """The stretches in which some line has text."""
    marks = bytearray(max(map(len, lines)))
    for line in lines:
        for word in re.finditer("[^ ]+", line):
            marks[word.start() : word.end()] = b"x" * len(word[0])
    return [found.span() for found in re.finditer(b"x+", marks)]


def _spans(header: str | None, data: Sequence[str], ruler: str = "") -> list[Span]:
    lines = [*filter(None, (header, ruler)), *data]
    if sum("\t" in line for line in lines) * 2 > len(lines):
        raise SettingError(("path",), "The file's fields are parted by tabs. Read it with Text Input.")
    first, *others = runs = _runs(lines)
    has_wide_gaps = any(start - end > 1 for (_, end), (start, _) in pairwise(runs))
    fields = [first]
    for run in others:
        if _goes_on(fields[-1], run, header, data, may_be_words=has_wide_gaps and len(ruler.split()) < 2):
            fields[-1] = (fields[-1][0], run[1])
        else:
            fields.append(run)
    if len(fields) == 1 and header is None:
        raise SettingError(("positions",), "No gaps show where the fields start. List them, with their widths.")
    for title in ((header or "")[start:end] for start, end in fields):
        if _WIDE_GAP.search(title):
            message = f"No gap runs through all the lines between the names in '{' '.join(title.split())}'."
            raise SettingError(("positions",), f"{message} Mend the line that is out of step, or list the fields.")
    # One position between two fields belongs to neither, so that a value that runs over is noticed.
    gaps = [end if _is_right_aligned(run, data) else run[0] - 1 for (_, end), run in pairwise(fields)]
    names = column_names([(header or "")[start:end] for start, end in fields])
    return list(map(Span, names, [0, *(gap + 1 for gap in gaps)], [*gaps, None]))


def _goes_on(
    left: tuple[int, int], right: tuple[int, int], header: str | None, data: Sequence[str], *, may_be_words: bool
) -> bool:
    """Whether the right stretch is only more words of the left one's field."""
    if header is not None and not header[slice(*right)].strip():
        return True
    filled = [line for line in data if line[slice(*right)].strip()]
    if right[0] - left[1] > 1 or any(line[left[1] - 1] == " " for line in filter(None, (header, *filled))):
        return False
    if not filled:
        return True
    has_words = all(any(re.search(r"[^\W\d]", line[slice(*run)]) for line in filled) for run in (left, right))
    return may_be_words and has_words


def _is_right_aligned(run: tuple[int, int], data: Sequence[str]) -> bool:
    cells = [cell for line in data if (cell := line[slice(*run)].ljust(run[1] - run[0])).strip()]
    return any(cell.startswith(" ") for cell in cells) and not any(cell.endswith(" ") for cell in cells)
