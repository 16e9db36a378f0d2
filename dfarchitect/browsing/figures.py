"""What is found out about a column. Plain data, which the designer's window may import."""

from dataclasses import dataclass

from dfarchitect.browsing.view import Between, OneOf, Scale


@dataclass(frozen=True)
class Bar:
    rows: int
    filter: OneOf | Between
    """Keeps exactly the rows that the bar counts."""


@dataclass(frozen=True)
class Span:
    scale: Scale
    least: str
    greatest: str
    readable: int
    """How many values are numbers, or dates."""


@dataclass(frozen=True)
class Summary:
    column: str
    rows: int
    missing: int
    distinct: int
    bars: tuple[Bar, ...]
    """With a span, a histogram. Otherwise the commonest values."""
    span: Span | None = None
    doubt: str = ""
    """What was assumed in order to read the values."""


@dataclass(frozen=True)
class ValueList:
    counts: tuple[tuple[str, int], ...]
    """The commonest values, each with its rows."""
    distinct: int
    present: int
    """How many rows hold any of the distinct values."""


@dataclass(frozen=True)
class Change:
    column: str
    source: str
    """The input's column that it is compared with."""
    number: int
    """Its place among the compared columns."""
    cells: int
