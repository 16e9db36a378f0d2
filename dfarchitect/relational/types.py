"""Tells DuckDB's types apart, and finds one that holds the values of several."""

import re
from collections.abc import Iterable

from dfarchitect.columns import INTEGER, NUMBER, TEXT
from dfarchitect.engine.sql import is_float

MOST_DIGITS = 38
SMALL_INTEGERS = {"TINYINT": 3, "UTINYINT": 3, "SMALLINT": 5, "USMALLINT": 5, "INTEGER": 10, "UINTEGER": 10}
_INTEGERS = SMALL_INTEGERS | {INTEGER: 19, "UBIGINT": 20, "HUGEINT": MOST_DIGITS, "UHUGEINT": MOST_DIGITS}
_MOMENTS = {"DATE", "TIMESTAMP", "TIMESTAMP_S", "TIMESTAMP_MS"}


def exact_digits(kind: str) -> tuple[int, int] | None:
    """For an integer or decimal type, how many digits it has before the point and after it."""
    if found := re.fullmatch(r"DECIMAL\((\d+), ?(\d+)\)", kind):
        return int(found[1]) - int(found[2]), int(found[2])
    return (_INTEGERS[kind], 0) if kind in _INTEGERS else None


def is_number(kind: str) -> bool:
    return is_float(kind) or exact_digits(kind) is not None


def is_moment(kind: str) -> bool:
    return kind == "DATE" or kind.startswith("TIMESTAMP")


def decimal(scale: int, digits: int = MOST_DIGITS) -> str:
    return f"DECIMAL({digits},{scale})"


def common_type(types: Iterable[str]) -> str:
    """A type that changes no value of any of these. Text, if there is no other."""
    kinds = set(types)
    if len(kinds) == 1:
        return kinds.pop()
    if kinds <= {*SMALL_INTEGERS, INTEGER}:
        return INTEGER
    if kinds <= {*SMALL_INTEGERS, NUMBER, "FLOAT"}:
        return NUMBER
    if kinds <= _MOMENTS:
        return "TIMESTAMP"
    exact = list(filter(None, map(exact_digits, kinds)))
    if len(exact) == len(kinds):
        whole, scale = map(max, zip(*exact, strict=True))
        if whole + scale <= MOST_DIGITS:
            return decimal(scale, whole + scale)
    return TEXT
