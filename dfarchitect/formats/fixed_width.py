"""Reads and writes text whose fields are at fixed positions, counted in characters."""

from collections.abc import Iterator, Sequence
from copy import deepcopy
from itertools import islice
from pathlib import Path
from typing import BinaryIO, NamedTuple

import pyarrow as pa

from dfarchitect.columns import Column
from dfarchitect.engine.counting import first_row_where, highest
from dfarchitect.engine.sql import as_text, literal
from dfarchitect.engine.steps import Steps
from dfarchitect.engine.table import Table
from dfarchitect.errors import SettingError, UserError
from dfarchitect.formats.compression import share_read
from dfarchitect.formats.fixed_layout import Span, find_fixed_layout
from dfarchitect.formats.table_ends import TableEnds, Totals, total_note
from dfarchitect.formats.table_file import BATCH_CELLS, Batch, Reject, TableFile, batch_of, next_lines
from dfarchitect.formats.text_layout import first_lines
from dfarchitect.formats.text_records import UNDECODED, lines_of, open_text
from dfarchitect.formats.text_writer import LineWriter


class FixedWidthFile(TableFile):
    def __init__(
        self, path: Path, encoding: str, spans: Sequence[Span], header_line: int | None, *, skip_other_text: bool
    ) -> None:
        super().__init__()
        self._path, self._encoding = path, encoding
        lines = first_lines(path, encoding, header_line or 0)
        self.layout = layout = find_fixed_layout(lines, spans, header_line)
        self._header = lines[layout.header_line - 1].strip() if layout.header_line and len(layout.spans) > 1 else None
        self._gaps = [] if skip_other_text else _gaps(layout.spans)
        self.columns = tuple(Column(span.name) for span in layout.spans)
        self.details = {"encoding": encoding, "header_row": layout.header_line, "blank_rows": 0}
        if layout.titles:
            self.notes.append(f"Lines of text above the table were passed over: {layout.titles}.")

    def batches(self, wanted: int | None = None) -> Iterator[Batch]:
        ends = TableEnds("Line", "the file")
        # A copy reads ahead, which leaves the progress and the counts of this one alone.
        totals = Totals(lambda: (batch.rows for batch in deepcopy(self)._read(None)))
        for found, rejects in self._read(wanted):
            rows, passed_over = totals.without(found)
            self.notes += [total_note(row, "Line", "the file") for row in passed_over]
            ends.see(rows)
            self.warnings = ends.doubts(whole=False)
            yield Batch(rows, rejects)
        self.warnings = ends.doubts(whole=True)

    def _read(self, wanted: int | None) -> Iterator[Batch]:
        spans, passed_over = self.layout.spans, {"blank_rows": 0, "repeated_headers": 0}
        try:
            with open_text(self._path, self._encoding) as file:
                lines = islice(enumerate(lines_of(file), 1), self.layout.first_data_line - 1, None)
                while chunk := next_lines(lines, wanted or BATCH_CELLS // len(spans)):
                    good, rejects = {}, []
                    for number, line in chunk:
                        if not line.strip(" \f\x1a\r\n") or line.strip() == self._header:
                            passed_over["repeated_headers" if line.strip() == self._header else "blank_rows"] += 1
                        elif reason := self._fault(line := line.rstrip("\r\n")):
                            rejects.append(Reject(number, line, reason))
                        else:
                            good[number] = line
                    self.share_read = share_read(file)
                    self.details |= passed_over
                    cells = [pa.array([span.cut(line) or None for line in good.values()], "string") for span in spans]
                    yield batch_of(list(good), cells, rejects)
        except UnicodeError as error:
            raise SettingError(("encoding",), f"{self._path.name} is not {self._encoding} text.") from error

    def _fault(self, line: str) -> str | None:
        if not line.isascii() and UNDECODED.search(line):
            return f"it holds bytes that are not {self._encoding} text; check the encoding"
        for gap in self._gaps:
            if text := line[gap].lstrip(" "):
                position = gap.start + len(line[gap]) - len(text) + 1
                return f"position {position} has text but is in no field; check the positions, or set 'skip other text'"
        return None


def _gaps(spans: Sequence[Span]) -> list[slice]:
    gaps, reached = [], 0
    for _, start, end in sorted(spans, key=lambda span: span.start):
        if start > reached:
            gaps.append(slice(reached, start))
        if end is None:
            return gaps
        reached = max(reached, end)
    return [*gaps, slice(reached, None)]


class Slot(NamedTuple):
    """Where a column is written."""

    width: int | None = None
    """None for that of its longest value."""
    right: bool = False


class FixedFormat(NamedTuple):
    gap: int
    encoding: str
    line_end: str
    header: bool
    trim: bool


def write_fixed_width(
    steps: Steps, table: Table, file: BinaryIO, slots: Sequence[Slot], form: FixedFormat
) -> list[Span]:
    """Returns where each column was written."""
    texts = [f"trim({as_text(column)}, ' ')" if form.trim else as_text(column) for column in table.columns]
    widths = _widths(steps, table, texts, slots, form.header)
    cells = (
        f"{'lpad' if slot.right else 'rpad'}(coalesce({text}, ''), {width}, ' ')"
        for text, slot, width in zip(texts, slots, widths, strict=True)
    )
    writer, gap = LineWriter(file, form.encoding), " " * form.gap
    spans: list[Span] = []
    titles: list[str] = []
    for (name, _), slot, width in zip(table.columns, slots, widths, strict=True):
        start = len(gap.join([*titles, ""]))
        spans.append(Span(name, start, start + width))
        titles.append((name.rjust if slot.right else name.ljust)(width)[:width])
    if form.header:
        writer.write(pa.array([gap.join(titles) + form.line_end]), header=True)
    for batch in steps.stream(table, f"concat_ws('{gap}', {', '.join(cells)}) || {literal(form.line_end)}"):
        if len(batch):
            writer.write(batch[0])
    return spans


def _widths(steps: Steps, table: Table, texts: Sequence[str], slots: Sequence[Slot], header: bool) -> list[int]:
    """Raises UserError for a value that would not be read back as it is."""
    lengths = highest(steps, table, [f"length({text})" for text in texts])
    odd = highest(steps, table, [rf"regexp_matches({text}, '[\r\n]|^ | $')" for text in texts])
    widths = []
    for (name, _), text, slot, length, is_odd in zip(table.columns, texts, slots, lengths, odd, strict=True):
        if "\n" in name or "\r" in name:
            raise UserError(f"The name {name!r} has a line break, which fixed width cannot hold.")
        if is_odd and (row := first_row_where(steps, table, rf"regexp_matches({text}, '[\r\n]')")):
            raise UserError(f"In row {row:,}, '{name}' has a line break, which fixed width cannot hold.")
        if is_odd and (row := first_row_where(steps, table, f"regexp_matches({text}, '^ | $')")):
            message = f"In row {row:,}, '{name}' starts or ends with a space, which would be taken for padding."
            raise SettingError(("trim",), f"{message} Set 'trim' to drop such spaces.")
        width = slot.width or max(length, len(name) * header, 1)
        if length > width and (row := first_row_where(steps, table, f"length({text}) > {width}")):
            message = f"In row {row:,}, '{name}' is wider than its {width} characters. It needs {length}."
            raise SettingError(("fields",), message)
        if header and len(name) > width:
            message = f"The name '{name}' is wider than its {width} characters. Widen it, or write no header."
            raise SettingError(("fields",), message)
        widths.append(width)
    return widths
