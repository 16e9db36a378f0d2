"""What is known of a value before any row is read: its SQL, its type, and why a row may lack it."""

import re
from dataclasses import dataclass
from enum import StrEnum

from dfarchitect.columns import BOOLEAN, INTEGER, NUMBER, TEXT, Column
from dfarchitect.engine.sql import identifier, literal
from dfarchitect.relational.types import MOST_DIGITS, SMALL_INTEGERS

WORKING_PLACES = 18
"""The decimal places with which a number from text is held, since its own are not known beforehand."""
_SHOWN_CHARACTERS = 60


class Kind(StrEnum):
    """Each value is what messages call the kind."""

    TEXT = "text"
    INTEGER = "a whole number"
    DECIMAL = "a decimal number"
    FLOAT = "a floating-point number"
    DATE = "a date"
    TIME = "a time"
    TIMESTAMP = "a date and time"
    BOOLEAN = "true or false"
    INTERVAL = "an interval"
    NULL = "NULL"


NUMBERS = (Kind.INTEGER, Kind.DECIMAL, Kind.FLOAT)
MOMENTS = (Kind.DATE, Kind.TIMESTAMP)
_TYPES = {
    Kind.TEXT: TEXT,
    Kind.INTEGER: INTEGER,
    Kind.FLOAT: NUMBER,
    Kind.DATE: "DATE",
    Kind.TIME: "TIME",
    Kind.TIMESTAMP: "TIMESTAMP",
    Kind.BOOLEAN: BOOLEAN,
    Kind.INTERVAL: "INTERVAL",
}


@dataclass(frozen=True)
class Value:
    sql: str
    """A name or a constant, so it may be used many times. It never raises, whatever the row holds."""
    kind: Kind
    places: int = 0
    """Of a decimal."""
    fault: str | None = None
    """SQL for why a row has no such value, which is NULL for a sound row. None if no row can fail."""
    label: str = ""
    """The column that it comes from, for messages."""
    written: str | None = None
    """A constant as it was written."""
    padded: bool = False
    """Whether a decimal's places are only working room, so that its trailing zeros mean nothing."""
    rough: bool = False
    """Whether it comes straight from floating-point arithmetic, so that its last digits are noise."""
    stated: bool = False
    """Whether text was asked for, so that it is not taken for a number or a date."""
    zoned: bool = False
    """Whether it is a column of timestamps with a time zone, whose text says that it is in UTC."""

    @property
    def type(self) -> str:
        return sql_type(self.kind, self.places)

    def complaint(self, what: str) -> str:
        """SQL for a reason that quotes the row's value: 'abc' in [Amount] is not a number."""
        text = self.as_text()
        shown = f"left({text}, {_SHOWN_CHARACTERS}) || if(length({text}) > {_SHOWN_CHARACTERS}, '…', '')"
        where = f" in [{self.label}]" if self.label else ""
        return f"'''' || {shown} || {literal(chr(39) + where + ' ' + what)}"

    def as_text(self) -> str:
        text = self.sql if self.kind is Kind.TEXT else f"CAST({self.sql} AS VARCHAR)"
        if self.zoned:
            return f"CAST(CAST({self.sql} AS TIMESTAMPTZ) AS VARCHAR)"
        if self.padded:
            return f"rtrim(rtrim({text}, '0'), '.')"
        return rf"regexp_replace({text}, '\.0$', '')" if self.kind is Kind.FLOAT else text


def sql_type(kind: Kind, places: int = 0) -> str:
    return f"DECIMAL({MOST_DIGITS},{places})" if kind is Kind.DECIMAL else _TYPES.get(kind, TEXT)


def text_constant(text: str) -> Value:
    return Value(f"({literal(text)})", Kind.TEXT, written=text)


def column_value(column: Column) -> Value:
    """A column in the widest type of its kind. A type that has no kind counts as text."""
    name, places = identifier(column.name), 0
    kind = next((kind for kind, known in _TYPES.items() if known == column.type), None)
    if kind:
        return Value(name, kind, label=column.name)
    if decimal := re.fullmatch(r"DECIMAL\(\d+, ?(\d+)\)|UBIGINT", column.type):
        kind, places = Kind.DECIMAL, int(decimal[1] or 0)
    elif column.type in SMALL_INTEGERS:
        kind = Kind.INTEGER
    elif column.type == "FLOAT":
        kind, name = Kind.FLOAT, f"CAST({name} AS VARCHAR)"  # Widened directly, 0.1 would be 0.10000000149.
    else:
        kind = Kind.TIMESTAMP if re.fullmatch(r"TIMESTAMP[\w ]*", column.type) else Kind.TEXT
    zoned = column.type in ("TIMESTAMPTZ", "TIMESTAMP WITH TIME ZONE")
    return Value(f"CAST({name} AS {sql_type(kind, places)})", kind, places, label=column.name, zoned=zoned)
