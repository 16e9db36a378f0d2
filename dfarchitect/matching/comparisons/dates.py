"""A date, in one column or split over three."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING, Any

from dfarchitect.cleansing.knowledge import Results, Values
from dfarchitect.engine.steps import ValueMap
from dfarchitect.matching.comparison import HOUSEHOLD, Comparison, Factor, Key, Level, both, first_of, same
from dfarchitect.matching.likeness import as_date, mistyped_number

if TYPE_CHECKING:
    from qkb.knowledge import KnowledgeBase

_YEAR_FIRST = re.compile(r"(1\d{3}|20\d\d)([-/.]?)(\d\d)\2(\d\d)", re.ASCII)
_DEFAULTS = frozenset((17530101, 18991230, 18991231, 19000101, 19010101, 19700101, 99991231))
"""What databases and spreadsheets put for no date."""
_GENERATION = (16, 49)


class DateComparison(Comparison):
    """Holds a date as the number yyyymmdd, so that one with a typing error, such as 31 February, compares too."""

    kind = "date"

    def texts(self) -> dict[str, str]:
        if not self.holds("year"):
            return {"text": self.mapped_cell("date")}
        parts = [f"regexp_replace({self.cell(part)}, '\\.0$', '')" for part in ("year", "month", "day")]
        joined = f"CASE WHEN {parts[0]} IS NOT NULL THEN concat_ws('-', {', '.join(parts)}) END"
        return {"text": first_of(*self.cells("date"), joined)}

    def maps(self) -> list[ValueMap]:
        return [self.value_map(_numbers, "text", {"found": "INTEGER"})]

    def values(self) -> dict[str, str]:
        return {"date": "@found"}

    def terms(self) -> dict[str, str]:
        return {
            "same_year": "l.@date // 10000 = r.@date // 10000",
            "turned": "@same_year AND l.@date % 100 = r.@date // 100 % 100 AND r.@date % 100 = l.@date // 100 % 100",
            "days": f"abs({as_date('l.@date')} - {as_date('r.@date')})" if self.tolerance else "NULL",
        }

    def factors(self) -> list[Factor]:
        half_agrees = "(@same_year OR l.@date % 10000 = r.@date % 10000)"
        levels = [
            Level("same", self.vouches(), 0.82, 1e-4, counted="date"),
            Level("day and month swapped", "@turned AND l.@date <> r.@date", 0.03, 2e-5),
            *([Level("within the tolerance", f"@days <= {self.tolerance}", 0.1, 1e-3)] if self.tolerance else []),
            Level("only the year known", "@same_year AND least(l.@date, r.@date) % 10000 IN (0, 101)", 0.02, 5e-4),
            Level("typing error", f"{half_agrees} AND {mistyped_number('l.@date', 'r.@date')}", 0.06, 1e-3),
            Level("same day and month", "l.@date % 10000 = r.@date % 10000 AND l.@date % 10000 > 101", 0.015, 3e-3),
            Level("a year apart at most", "abs(l.@date // 10000 - r.@date // 10000) <= 1", 0.025, 0.04),
            Level("different", "", 0.015, 0.95),
        ]
        if any(c.kind in ("address", "phone") and c.identifies() for c in self.others) and self.other("name"):
            # A son may have his father's name, address and phone, and share his mailbox.
            years = f"abs(l.@date // 10000 - r.@date // 10000) BETWEEN {_GENERATION[0]} AND {_GENERATION[1]}"
            levels[-1:] = [
                Level("a generation apart", years, 0.007, 0.45, keeps_apart=True, unless_often="different"),
                Level("different", "", 0.008, 0.5),
            ]
        return [Factor(self.name, both("date"), levels, {HOUSEHOLD: 0.01})]

    def vouches(self) -> str:
        # 1 January is what gets entered when only the year is known.
        return f"{same('date')} AND l.@date % 10000 <> 101"

    def blocking_keys(self) -> list[Key]:
        date = Key(self.name, "@date", (self.name,), 0.83)
        return [date, date.first(4, 0.92)]

    def identity(self) -> str:
        return "@date"

    def similarity(self) -> str:
        near = f"WHEN @days <= {self.tolerance or 0} THEN 1 WHEN @turned THEN 0.9"
        slip = mistyped_number("l.@date", "r.@date")
        return f"CASE WHEN {same('date')} THEN 1 {near} WHEN {slip} THEN 0.8 ELSE 0 END"


def _numbers(kb: KnowledgeBase, values: Values) -> Results:
    """A date that fits both orders is read in one; the comparison then tries the other too."""
    dates: Any = kb["date"]
    readers = [dates, dates.in_order("dmy")]

    def number(value: str) -> int | None:
        if plain := _YEAR_FIRST.fullmatch(value):
            return int(plain[1] + plain[3] + plain[4])
        for reader in readers:
            year, month, day = (*(reader.match_key(value, 95) or ()), "", "", "")[:3]
            if year.isdigit():
                return int(year) * 10000 + int(month or 0) * 100 + int(day or 0)
        digits = re.sub(r"\D", "", value, flags=re.ASCII)
        return int(digits) if len(digits) == 8 else int(digits) * 10000 if len(digits) == 4 else None

    numbers = (number(value.strip()) if value else None for value in values)
    return [[None if found in _DEFAULTS else found for found in numbers]]
