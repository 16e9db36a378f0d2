"""The large tables derived from public counts. Each is read once, for all locales."""

from bisect import bisect_left
from functools import cache

from qkb.built_in import BUILT_IN

_FOLDER = BUILT_IN / "en" / "reference"


def _cells(table: str) -> list[str]:
    # No cell is quoted or holds a space, and the CSV reader would take several times as long.
    return (_FOLDER / f"{table}.csv").read_text(encoding="utf-8").replace(",", " ").split()


@cache
def word_set(table: str) -> frozenset[str]:
    return frozenset(_cells(table)[1:])


@cache
def word_counts(table: str, column: int = 1, width: int = 2) -> dict[str, int]:
    """One column of numbers, by the word in the first column."""
    cells = _cells(table)
    return dict(zip(cells[width::width], map(int, cells[width + column :: width]), strict=True))


def word_count(table: str, word: str) -> int:
    """The word's first number in a sorted table, or 0. It spares loading a long table for few look-ups."""
    lines, start = _lines(table), f"{word},"
    at = bisect_left(lines, start)
    return int(lines[at].split(",")[1]) if at < len(lines) and lines[at].startswith(start) else 0


@cache
def _lines(table: str) -> list[str]:
    return (_FOLDER / f"{table}.csv").read_text(encoding="utf-8").split()[1:]
