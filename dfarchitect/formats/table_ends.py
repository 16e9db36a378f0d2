"""Finds the rows at a table's ends that are no records: units or an underline below the header, a total at the foot.

A total that its figures prove is passed over. The others are only pointed out, since a firm may be called Total.
"""

import re
from collections.abc import Callable, Iterable
from functools import cached_property

import pyarrow as pa
import pyarrow.compute as pc

from dfarchitect.formats.cells import cell_text
from dfarchitect.formats.header import Row
from dfarchitect.phrases import excerpt

AllRows = Callable[[], Iterable[pa.Table]]
"""Reads a table from its start, in batches: the rows' numbers, and then the columns."""

_FIRST_ROWS, FOOT_ROWS = 20, 3
_AMOUNT = re.compile(r"[-+(]?(?:[$€£¥]|[A-Z]{3})? ?[-+]?\d[\d\s.,':]*(?:[$€£¥%]|[A-Za-z]{1,3})?\)?|-")
_TOTAL = re.compile(
    r"(?:(?:grand|sub|overall|report)[ -]?)?"
    r"(?:totals?|sum|count|average|summe|gesamt(?:summe|ergebnis)?|totaal|totale|totaux|somme|suma)"
    r"(?: (?:général|general|result|amount|count|rows|records|customers|of .*|for .*|\(.*\)))?(?: ?:? ?[\d,.]*)"
    r"|\(?[\d,.]+ (?:rows?|records?|row\(s\)|record\(s\))(?: \w+)?\)?\.?",
    re.IGNORECASE,
)
_UNIT = r"[$€£¥%#]|°[cf]?|[mkcµ]?[gml][²³23]?|t|lbs?|oz|in|ft|mi|s|sec|min|h|hrs?|k?wh?|pcs|usd|eur|gbp|cad|aud|chf|jpy"
_UNIT_WORDS = r"(?:year|month|week|day|hour|minute|second|unit|piece|dollar|euro|pound|mile|thousand|million)s?|yrs"
_UNITS = re.compile(
    rf"\(\D+\)|\[\D+\]|(?:in )?(?:{_UNIT}|{_UNIT_WORDS}|percent)(?: ?/ ?\w+)?|[dmy]{{2,4}}(?:[-/.][dmy]{{2,4}}){{2}}",
    re.IGNORECASE,
)


class TableEnds:
    def __init__(self, unit: str, place: str) -> None:
        """The words around a row's number: `Line` 7 of `the file`."""
        self._unit, self._place = unit, place
        self._first: list[Row] = []
        self._last: list[Row] = []

    def see(self, rows: pa.Table) -> None:
        """Takes each batch in turn: the rows' numbers, and then the columns."""
        self._first += _as_rows(rows.slice(0, _FIRST_ROWS - len(self._first)))
        self._last = [*self._last, *_as_rows(_foot(rows))][-FOOT_ROWS:]

    def doubts(self, *, whole: bool) -> list[str]:
        """`whole` says that the table's last rows have been seen."""
        found = [(row, "units") for row in self._first[:1] if _holds_units(row, self._first[1:])]
        found += [(row, "an underline") for row in self._first[:1] if re.fullmatch("[-=_ ]+", "".join(row.filled))]
        found += [(row, "a total") for row in self._last if whole and row != self._first[0] and _looks_like_total(row)]
        return [
            f"{self._unit} {row.line} of {self._place} looks like {what}, not a record: "
            f"'{excerpt(', '.join(row.filled))}'. "
            "It is read as data. To leave it out, delete it or add a Filter."
            for row, what in found
        ]


class Totals:
    """Takes the proven totals out of a table as it is read. Only a suspect makes it read the table again."""

    def __init__(self, all_rows: AllRows) -> None:
        self._all_rows = all_rows

    def without(self, rows: pa.Table) -> tuple[pa.Table, list[Row]]:
        """A batch's other rows, and its totals. A row of the table's foot is also in the foot of its batch."""
        totals = [row for row in _as_rows(_foot(rows)) if _looks_like_total(row) and row in self._proven]
        if totals:
            rows = rows.filter(pc.invert(pc.is_in(rows[0], pa.array([row.line for row in totals]))))
        return rows, totals

    @cached_property
    def _proven(self) -> list[Row]:
        return find_totals(self._all_rows)


def find_totals(all_rows: AllRows) -> list[Row]:
    """The rows at the foot whose figures prove them to be totals."""
    foot = None
    for rows in all_rows():
        foot = _foot(rows if foot is None else pa.concat_tables([foot, rows]))
    if not foot or not (found := list(filter(_looks_like_total, _as_rows(foot)))):
        return []
    from dfarchitect.formats.totals import Suspect, proven_totals

    suspects = [Suspect(row.line, _labels(row), _figures(row)) for row in found]
    proven = proven_totals(suspects, all_rows(), foot)
    return [row for row in found if row.line in proven]


def total_note(row: Row, unit: str, place: str) -> str:
    quoted = excerpt(", ".join(row.filled), 200)
    return f"{unit} {row.line} of {place} is a total of the rows above it, and was passed over: '{quoted}'."


def _foot(rows: pa.Table) -> pa.Table:
    return rows.slice(max(0, len(rows) - FOOT_ROWS))


def _as_rows(rows: pa.Table) -> list[Row]:
    by_row = zip(*(column.to_pylist() for column in rows.columns), strict=True)
    return [Row(line, list(map(cell_text, cells))) for line, *cells in by_row]


def _holds_units(row: Row, below: list[Row]) -> bool:
    """Whether it has only units, and one of them is above numbers."""
    if not all(_UNITS.fullmatch(cell) or cell == "-" for cell in row.filled):
        return False
    for position, cell in enumerate(map(str.strip, row.cells)):
        values = [value for other in below if (value := other.cells[position].strip())]
        if cell not in ("", "-") and 2 * sum(bool(re.match(r"\W*\d", value)) for value in values) > len(values):
            return True
    return False


def _looks_like_total(row: Row) -> bool:
    """Whether it has a label such as `Total`, and otherwise only amounts."""
    return bool(labels := _labels(row)) and all(map(_TOTAL.fullmatch, labels))


def _labels(row: Row) -> list[str]:
    return [cell for cell in row.filled if not _AMOUNT.fullmatch(cell)]


def _figures(row: Row) -> dict[int, str]:
    cells = enumerate(map(str.strip, row.cells))
    return {position: cell for position, cell in cells if cell != "-" and _AMOUNT.fullmatch(cell)}
