"""Turns cells that each have a type of their own, as in a sheet, into a column of one type."""

from collections.abc import Collection, Sequence
from datetime import date, datetime, time, timedelta
from typing import Any

import pyarrow as pa

from dfarchitect.columns import BOOLEAN, INTEGER, NUMBER, TEXT

_EXACT_INTEGERS = 2**53
_TYPES = {bool: BOOLEAN, int: INTEGER, date: "DATE", datetime: "TIMESTAMP", time: "TIME", timedelta: "INTERVAL"}
_WIDER = {NUMBER: INTEGER, "TIMESTAMP": "DATE", "INTERVAL": "TIME"}
ARROW_TYPES = {
    TEXT: pa.string(),
    BOOLEAN: pa.bool_(),
    INTEGER: pa.int64(),
    NUMBER: pa.float64(),
    "DATE": pa.date32(),
    "TIMESTAMP": pa.timestamp("us"),
    "TIME": pa.time64("us"),
    "INTERVAL": pa.duration("us"),
}


def types_of(cells: Sequence[Any]) -> set[str]:
    """The DuckDB types of the cells that are not missing."""
    kinds = set(map(type, cells)) - {type(None)}
    types = {_TYPES.get(kind, TEXT) for kind in kinds - {float}}
    if float in kinds:
        whole = all(cell.is_integer() and abs(cell) <= _EXACT_INTEGERS for cell in cells if type(cell) is float)
        types.add(INTEGER if whole else NUMBER)
    if int in kinds and any(type(cell) is int and abs(cell) > _EXACT_INTEGERS for cell in cells):
        types.add(TEXT)
    return types


def common_type(types: Collection[str]) -> str:
    """The type that holds values of all these types unharmed."""
    widest = set(types) - {_WIDER.get(kind) for kind in types}
    return widest.pop() if len(widest) == 1 else TEXT


def column_of(cells: Sequence[Any], kind: str) -> pa.Array:
    if kind == TEXT:
        cells = [cell if cell is None or type(cell) is str else cell_text(cell) for cell in cells]
    elif kind == INTEGER:
        cells = [None if cell is None else int(cell) for cell in cells]
    elif kind == "TIMESTAMP":
        cells = [datetime.combine(cell, time()) if type(cell) is date else cell for cell in cells]
    elif kind == "INTERVAL":
        cells = [datetime.combine(date.min, cell) - datetime.min if type(cell) is time else cell for cell in cells]
    return pa.array(cells, ARROW_TYPES[kind])


def cell_text(cell: object) -> str:
    """As the engine writes a value of that type."""
    match cell:
        case None:
            return ""
        case bool():
            return str(cell).lower()
        case float():
            return repr(cell).removesuffix(".0")
        case datetime() | time():
            return str(cell).rstrip("0") if cell.microsecond else str(cell)
        case timedelta():
            hours, rest = divmod(abs(cell), timedelta(hours=1))
            return f"{'-' * (cell < timedelta())}{hours:02}{cell_text((datetime.min + rest).time())[2:]}"
    return str(cell)
