"""The large tables derived from public counts. Each is read once, for all locales."""

from functools import cache

from qkb.layers import BUILT_IN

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
