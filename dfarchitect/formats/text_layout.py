"""Works out from a text file's first lines how to read it: separator, header and columns."""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path

from dfarchitect.columns import name_key
from dfarchitect.errors import SettingError
from dfarchitect.formats.header import (
    Header,
    Row,
    can_repeat,
    column_names,
    find_header,
    is_one_column,
    is_usual_name,
    usual_width,
)
from dfarchitect.formats.table_file import require_few_columns
from dfarchitect.formats.text_records import LINE_BREAK, NO_SEPARATOR, Dialect, lines_of, open_text, records

SEPARATORS = {",": "Comma", ";": "Semicolon", "\t": "Tab", "|": "Bar"}
_SAMPLE_LINES = 200
_SAMPLE_CHARACTERS = 1_000_000
_EXCEL_SEPARATOR_LINE = re.compile(r'"?sep=(.)"?\s*', re.IGNORECASE)


@dataclass(frozen=True)
class Layout:
    encoding: str
    dialect: Dialect
    header_line: int
    """0 if the file has no header."""
    first_data_line: int
    columns: dict[int, str]
    """The names by position in a row. Columns with neither a name nor values are left out."""
    widths: tuple[int, ...]
    """How many fields a row may have, the usual number first."""
    titles: int
    """How many lines of text above the table are passed over."""
    header_cells: dict[int, str]
    """By position, what a row holds if it repeats the header. Empty if no row can be told to."""


def find_layout(
    path: Path,
    encoding: str,
    separator: str | None = None,
    quote: str | None = '"',
    header_line: int | None = None,
    wanted: Collection[str] = (),
) -> Layout:
    """Whatever is None is found from the file. Unnamed columns in `wanted` are kept, even if empty."""
    lines = first_lines(path, encoding, header_line or 0)
    if declared := _EXCEL_SEPARATOR_LINE.fullmatch(lines[0]):
        separator, lines[0] = separator or declared[1], "\n"
    if header_line:
        lines[: header_line - 1] = ["\n"] * (header_line - 1)
    dialect = _dialect(lines, separator or _find_separator(lines, quote, header_line is None), quote)
    rows = _rows(lines, dialect)
    if header_line and (not rows or rows[0].line != header_line):
        raise SettingError(("header_row",), f"Line {header_line} of {path.name} holds no column names.")
    if not rows:
        raise SettingError(("path",), f"{path.name} holds no table.")
    require_few_columns(usual_width(rows), path.name)  # Before the costly search for a header.
    header = find_header(rows) if header_line is None else Header(0, header_line > 0)
    first, data = rows[header.start], rows[header.start + header.present :]
    width = len(first.cells) if header.present else usual_width(data)
    require_few_columns(width, path.name)
    cells = first.cells if header.present else [""] * width
    used = {n for row in data if len(row.cells) == width for n, cell in enumerate(row.cells) if cell.strip()}
    keys = set(map(name_key, wanted))
    columns = {
        position: name
        for position, name in enumerate(column_names(cells))
        if cells[position].strip() or position in used or name_key(name) in keys or not header.present
    }
    if not columns:
        raise SettingError(("path",), f"{path.name} holds no table.")
    return Layout(
        encoding=encoding,
        dialect=dialect,
        header_line=first.line if header.present else 0,
        first_data_line=_line_after(lines, first.line, dialect) if header.present else first.line,
        columns=columns,
        widths=_widths(width, max(columns) + 1, data),
        titles=header.start,
        header_cells={position: cells[position] for position in columns}
        if header.present and can_repeat(first)
        else {},
    )


def first_lines(path: Path, encoding: str, skipped: int) -> list[str]:
    lines: list[str] = []
    filled = characters = 0
    try:
        with open_text(path, encoding) as file:
            for line in lines_of(file):
                lines.append(line)
                if len(lines) > skipped:
                    filled, characters = filled + bool(line.strip()), characters + len(line)
                # A very long header still needs a row under it, but not one beyond endless blank lines.
                waits_for_row = filled == 1 and len(lines) < skipped + _SAMPLE_CHARACTERS
                if filled >= _SAMPLE_LINES or (characters > _SAMPLE_CHARACTERS and not waits_for_row):
                    break
    except OSError as error:
        raise SettingError(("path",), f"Cannot read {path}: {error.strerror}.") from error
    except UnicodeError as error:
        raise SettingError(("encoding",), f"{path.name} is not {encoding} text. Choose its encoding.") from error
    if not lines:
        raise SettingError(("path",), f"{path.name} is empty.")
    if "\0" in lines[0] or lines[0].startswith(("%PDF-", "PAR1", "ÐÏ\x11à")):
        raise SettingError(("path",), f"{path.name} is not text in {encoding}. Use the input node for its format.")
    if is_markup(lines[0]) and not skipped:
        message = f"{path.name} is a web page or XML, not a table of text."
        raise SettingError(("path",), f"{message} Open it in a spreadsheet and save it as .xlsx or CSV.")
    return lines


def is_markup(start: str) -> bool:
    """Many programs export HTML or XML under the name of a workbook."""
    return bool(re.match(r"\s*<(\?xml|!doctype|html|head|table|meta)[\s>]", start, re.IGNORECASE))


def _rows(lines: Sequence[str], dialect: Dialect) -> list[Row]:
    rows: list[Row] = []
    gap = False
    for record in records(lines, iter(()), dialect, 1):
        cells = record.cells or [record.text]
        # Rarer white space, such as U+3000, is a value among the rows, but cannot start a table.
        is_blank = record.is_blank or not (rows or "".join(cells).strip())
        if not is_blank:
            rows.append(Row(record.line, cells, gap))
        gap = is_blank
    return rows


def _find_separator(lines: Sequence[str], quote: str | None, may_have_title: bool) -> str:
    """The one that splits the most rows into the same number of fields."""
    scores = {}
    for separator in SEPARATORS:
        rows = _rows(lines, Dialect(separator, quote, padded=True))
        widths = Counter(len(row.cells) for row in rows if len(row.cells) > 1)
        if widths and (len(rows[0].cells) > 1 or (may_have_title and _is_table_below_title(rows, lines, separator))):
            scores[separator] = widths.most_common(1)[0][1] / len(rows)
    best = [separator for separator, score in scores.items() if score == max(scores.values())]
    if len(best) > 1 and "\t" not in best:
        names = " or ".join(f"a {SEPARATORS[separator].lower()}" for separator in best)
        raise SettingError(("separator",), f"The separator could be {names}. Choose one.")
    return "\t" if "\t" in best else best[0] if best else NO_SEPARATOR


def _is_table_below_title(rows: Sequence[Row], lines: Sequence[str], separator: str) -> bool:
    """Tells a titled table from one column with values such as `Vask, Oren`."""
    start = next(index for index, row in enumerate(rows) if len(row.cells) > 1)
    table = rows[start:]
    line = lines[table[0].line - 1]
    reads_as_prose = line.count(separator) == line.count(f"{separator} ") and not table[0].after_gap
    if reads_as_prose or 2 * sum(len(row.cells) > 1 for row in table) <= len(table):
        return False
    return separator == "\t" or not (_may_be_values(rows[:start]) and is_one_column([rows[0], *table]))


def _may_be_values(above: Sequence[Row]) -> bool:
    """Whether the lines above the first that splits are one, or a column's name and its first values."""
    return len(above) == 1 or (is_usual_name(above[0].cells[0]) and not any(row.after_gap for row in above[1:]))


def _dialect(lines: Sequence[str], separator: str, quote: str | None) -> Dialect:
    rows = _rows(lines, Dialect(separator, quote))
    split = [row for row in rows if len(row.cells) > 1]
    if not split:
        return Dialect(separator, quote)
    width = usual_width(split)
    first = next(row for row in split if len(row.cells) == width)
    return Dialect(separator, quote, padded=all(cell.startswith(" ") for cell in first.cells[1:]))


def _line_after(lines: Sequence[str], line: int, dialect: Dialect) -> int:
    """The line after the record that starts on `line`, which may hold quoted line breaks."""
    text = next(records(lines[line - 1 :], iter(()), dialect, line)).text
    return line + len(LINE_BREAK.findall(text.rstrip("\r\n"))) + 1


def _widths(header_width: int, needed: int, data: Sequence[Row]) -> tuple[int, ...]:
    """A file may end its rows with spare separators, but a lone longer row may be a shifted one."""
    counts = Counter(len(row.cells) for row in data)
    usual = max(counts, key=lambda width: (counts[width], width == header_width), default=header_width)
    spare = all(not "".join(row.cells[needed:]).strip() for row in data if len(row.cells) == usual)
    return (usual if usual >= needed and spare else header_width, needed)
