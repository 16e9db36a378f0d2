"""Points out units or an underline below the header and a total at the foot.

They stay in the table: a firm may be called Total, and only the user can tell.
"""

import re

import pyarrow as pa

from dfarchitect.formats.cells import cell_text
from dfarchitect.formats.header import Row
from dfarchitect.phrases import excerpt

_FIRST_ROWS, _LAST_ROWS = 20, 3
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
        self._first = self._first or _as_rows(rows.slice(0, _FIRST_ROWS))
        self._last = [*self._last, *_as_rows(rows.slice(max(0, len(rows) - _LAST_ROWS)))][-_LAST_ROWS:]

    def doubts(self, *, whole: bool) -> list[str]:
        """`whole` says that the table's last rows have been seen."""
        found = [(row, "units") for row in self._first[:1] if _holds_units(row, self._first[1:])]
        found += [(row, "an underline") for row in self._first[:1] if re.fullmatch("[-=_ ]+", "".join(row.filled))]
        found += [(row, "a total") for row in self._last if whole and _is_total(row, self._first)]
        return [
            f"{self._unit} {row.line} of {self._place} looks like {what}, not a record: "
            f"'{excerpt(', '.join(row.filled))}'. "
            "It is read as data. To leave it out, delete it or add a Filter."
            for row, what in found
        ]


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


def _is_total(row: Row, first: list[Row]) -> bool:
    """Whether it has a label such as `Total`, and otherwise only amounts."""
    words = [cell for cell in row.filled if not _AMOUNT.fullmatch(cell)]
    return row.line != first[0].line and bool(words) and all(map(_TOTAL.fullmatch, words))
