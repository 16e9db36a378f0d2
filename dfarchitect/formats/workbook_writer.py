"""Writes a table as an .xlsx workbook. A column with a value that a cell cannot hold is written as text."""

import re
import traceback
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import datetime
from typing import BinaryIO, NamedTuple
from zipfile import ZipFile

import xlsxwriter
from xlsxwriter.worksheet import Worksheet

from dfarchitect.columns import BOOLEAN, Column
from dfarchitect.engine.counting import first_row_where, highest
from dfarchitect.engine.sql import as_text, identifier, is_float, is_integer
from dfarchitect.engine.steps import Steps
from dfarchitect.engine.table import Table
from dfarchitect.errors import UserError
from dfarchitect.relational.types import exact_digits
from dfarchitect.scratch import Scratch
from dfarchitect.written.clocks import DAY

MAX_ROWS = 1_048_576
MAX_COLUMNS = 16_384
MAX_CELL_UNITS = 32_767
"""In UTF-16, where an emoji takes two."""
_WIDEST_COLUMN = 50
_NO_CLOCK = datetime(2000, 1, 1)
_DAYS_BEFORE_1970 = 25_569
_TEXT_FORMAT = "@"
_NEEDS_ESCAPE = re.compile(r"_(?=x[0-9a-fA-F]{4})|[\x00-\x08\x0b-\x1f\ufffe\uffff]")


class _Cells(NamedTuple):
    """How a column goes into cells."""

    value: str
    """SQL for a number, a flag or text."""
    number_format: str
    fits: str = "true"
    """SQL for whether a cell holds the value exactly."""


class _Exact(float):
    """The library writes 16 digits, and some numbers need 17."""

    def __format__(self, _: str) -> str:
        return repr(self).removesuffix(".0")


class _Worksheet(Worksheet):  # type: ignore[misc]
    @staticmethod
    def _escape_control_characters(text: object) -> str:
        # The library's own misses escapes that share an underscore, as in `_x0041_x0042_`.
        return _NEEDS_ESCAPE.sub(lambda found: f"_x{ord(found[0]):04X}_", str(text))


def write_workbook(steps: Steps, table: Table, file: BinaryIO, sheet_name: str, *, header: bool) -> list[str]:
    """Returns the names of the typed columns that had to be written as text."""
    _require_room(table, header)
    typed = [_typed(column) for column in table.columns]
    misfits = highest(steps, table, [f"NOT ({cells.fits})" if cells else "false" for cells in typed])
    lengths = highest(steps, table, [f"length({as_text(column)})" for column in table.columns])
    _require_short(steps, table, lengths)
    plans = [
        cells if cells and not misfit else _Cells(as_text(column), _TEXT_FORMAT)
        for column, cells, misfit in zip(table.columns, typed, misfits, strict=True)
    ]
    with (
        Scratch() as folder,
        _dropping_unfinished_archive(file),
        xlsxwriter.Workbook(file, {"constant_memory": True, "tmpdir": str(folder), "use_zip64": True}) as workbook,
    ):
        workbook.set_properties({"created": _NO_CLOCK})
        sheet = workbook.add_worksheet(sheet_name, _Worksheet)
        styles = [workbook.add_format({"num_format": plan.number_format}) for plan in plans]
        bold = workbook.add_format({"num_format": _TEXT_FORMAT, "bold": True})
        for position, (column, plan, length) in enumerate(zip(table.columns, plans, lengths, strict=True)):
            width = max(length, len(column.name), len(plan.number_format))
            sheet.set_column(position, position, min(width, _WIDEST_COLUMN) + 2)
            if header:
                sheet.write_string(0, position, column.name, bold)
        if header:
            sheet.freeze_panes(1, 0)
        select = ", ".join(f"{plan.value} AS cell_{n}" for n, plan in enumerate(plans))
        batches = ([column.to_pylist() for column in batch.columns] for batch in steps.stream(table, select))
        for row, cells in enumerate((cells for batch in batches for cells in zip(*batch, strict=True)), header):
            for position, cell in enumerate(cells):
                if type(cell) is str:
                    sheet.write_string(row, position, cell, styles[position])
                elif type(cell) is float:
                    sheet.write_number(row, position, _Exact(cell), styles[position])
                elif cell is not None:
                    sheet.write_boolean(row, position, cell)
    return [column.name for column, misfit in zip(table.columns, misfits, strict=True) if misfit]


@contextmanager
def _dropping_unfinished_archive(file: BinaryIO) -> Iterator[None]:
    """The library leaves its archive open after an error. It would write again later, and print a traceback."""
    try:
        yield
    except BaseException as error:
        cause: BaseException | None = error
        while cause:
            for frame, _ in traceback.walk_tb(cause.__traceback__):
                for value in frame.f_locals.values():
                    if isinstance(value, ZipFile) and value.fp is file:
                        value.fp = None
            cause = cause.__context__
        raise


def _require_room(table: Table, header: bool) -> None:
    for noun, count, most in (("rows", table.rows, MAX_ROWS - header), ("columns", len(table.columns), MAX_COLUMNS)):
        if count > most:
            raise UserError(f"The table has {count:,} {noun}, and a sheet holds {most:,}. Write CSV or Parquet.")


def _require_short(steps: Steps, table: Table, lengths: Sequence[int]) -> None:
    advice = f"more than the {MAX_CELL_UNITS:,} characters that a cell holds. Write CSV or Parquet."
    for position, (column, length) in enumerate(zip(table.columns, lengths, strict=True), 1):
        if len(column.name.encode("utf-16-le")) > 2 * MAX_CELL_UNITS:
            raise UserError(f"The name of column {position} has {advice}")
        units = rf"length(regexp_replace({as_text(column)}, '[\x{{10000}}-\x{{10FFFF}}]', 'xx', 'g'))"
        if 2 * length > MAX_CELL_UNITS and (row := first_row_where(steps, table, f"{units} > {MAX_CELL_UNITS}")):
            raise UserError(f"In row {row:,}, '{column.name}' has {advice}")


def _typed(column: Column) -> _Cells | None:
    """None for a type that a sheet knows only as text."""
    name, kind = identifier(column.name), column.type
    number = f"CAST({as_text(column)} AS DOUBLE)"
    if kind == BOOLEAN:
        return _Cells(name, "General")
    if is_float(kind):
        return _Cells(number, "General", f"{number} = 0 OR abs({number}) BETWEEN 2.3e-308 AND 9.9e307")
    if (exact := exact_digits(kind)) or is_integer(kind):
        places = min(exact[1], 30) if exact else 0
        digits = rf"length(trim(regexp_replace({as_text(column)}, '\D', '', 'g'), '0'))"
        return _Cells(number, f"0.{'0' * places}".rstrip("."), f"abs({number}) < 1e15 AND {digits} <= 15")
    # Spreadsheets keep milliseconds, and disagree about the days before March 1900.
    to_the_millisecond = rf"NOT regexp_matches({as_text(column)}, '\.\d{{4}}')"
    if kind in ("DATE", "TIMESTAMP", "TIMESTAMP_S", "TIMESTAMP_MS", "TIMESTAMP_NS"):
        serial = f"(epoch_us(CAST({name} AS TIMESTAMP)) + {_DAYS_BEFORE_1970 * DAY}) / {DAY}"
        fits = f"CAST({name} AS DATE) BETWEEN '1900-03-01' AND '9999-12-31' AND {to_the_millisecond}"
        return _Cells(serial, "yyyy-mm-dd" if kind == "DATE" else "yyyy-mm-dd hh:mm:ss", fits)
    if kind in ("TIME", "TIME_NS"):
        micros = f"epoch_us(CAST({name} AS TIME))"
        return _Cells(f"{micros} / {DAY}", "hh:mm:ss", f"{micros} < {DAY} AND {to_the_millisecond}")
    if kind == "INTERVAL":
        fits = f"NOT regexp_matches({as_text(column)}, '-|month|year') AND {to_the_millisecond}"
        return _Cells(f"epoch_us({name}) / {DAY}", "[h]:mm:ss", fits)
    return None
