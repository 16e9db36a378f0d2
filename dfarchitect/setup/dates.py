"""Finds dates, whole or split over three columns, and keeps those that belong to the entity."""

import re

from dfarchitect.setup.column import SampleColumn
from dfarchitect.setup.findings import MAIN_DATE, Findings, ranked
from dfarchitect.setup.relations import Pairs, agreement

_YEAR = r"(?:1\d|20)\d\d"
_MONTH_NAME = (
    r"(?:jan|ene|gen|f[eé][bv]|m[aä]r|mrt|a[pbv]r|ma[iyg]|mei|ju[nli]|giu|lug|au|ago|ao[uû]|se[pt]|o[ckut]t|nov|d[eéi][czs])"
    r"[^\W\d]{0,7}\.?"
)
_DATE = re.compile(
    rf"""(?:{_YEAR}[-/.年 ]\ ?\d\d?[-/.月 ]\ ?\d\d?日? | [0-3]?\d[-/.]\ ?[0-3]?\d[-/.]\ ?(?:{_YEAR}|\d\d)
        | {_YEAR}(?:0\d|1[0-2])(?:[0-2]\d|3[01]) | (?:[0-2]\d|3[01])(?:0\d|1[0-2])(?:19|20)\d\d
        | (?:0\d|1[0-2])(?:[0-2]\d|3[01])(?:19|20)\d\d
        | \d\d?(?:st|nd|rd|th|er|\.)?[- ]?(?:de\ )?{_MONTH_NAME}[-, ]*(?:de\ )?(?:{_YEAR}|\d\d)
        | {_MONTH_NAME}\ \d\d?(?:st|nd|rd|th)?,?\ {_YEAR}
    )(?:\.0|[ t]\d\d?:\d\d.*)?""",
    re.VERBOSE,
)
_TIME_OF_DAY = re.compile(r".*[ t](?!0?0:00|12:00:00 am)\d\d?:\d\d.*")
_MONTH = re.compile(rf"(?:0?[1-9]|1[0-2])(?:\.0)?|{_MONTH_NAME}")
_DAY = re.compile(r"(?:0?[1-9]|[12]\d|3[01])(?:\.0)?")
_WHOLE_YEAR = re.compile(r"(?:1[5-9]\d\d|20[0-4]\d)(?:\.0)?")
# Business records rarely reach back this far, and a quarter of any adults were born before it.
_BEFORE_RECORDS = 1995
_EVENT = "not a birth date"


def is_date(column: SampleColumn) -> bool:
    return column.share(_DATE) >= 0.7


def find_dates(found: Findings) -> None:
    """Takes every date for now, so that none is taken for something else. `judge_dates` follows."""
    for column in found.open:
        if is_date(column):
            found.take(column, "date", column.name)
    years = [c for c in found.open if c.share(_WHOLE_YEAR) >= 0.9 and not c.hinted("postal", "house", "identifier")]
    found.take_best("year", years, lambda c: 1 + c.hinted("birth"), 0)
    if found.first("year"):
        months = ranked(found.open, lambda c: _part_score(c, _MONTH, "month", 12), 1)
        days = ranked([c for c in found.open if c not in months[:1]], lambda c: _part_score(c, _DAY, "day", 31), 1)
        if months and days:
            found.take_best("month", months[:1], lambda _: 1, 0)
            found.take_best("day", days[:1], lambda _: 1, 0)


def judge_dates(found: Findings, duplicates: Pairs, *, has_names: bool) -> None:
    """The likeliest birth date joins the field `date`, which aligns it with the other sources'."""
    candidates = found.holding("date", "year")
    kept = ranked(candidates, lambda column: _belonging(column, duplicates), 0.5 if has_names else 0)
    for column in candidates:
        is_year = found.uses[column].holds == "year"
        if column in kept[:1]:
            found.take(column, found.uses[column].holds, None if is_year else MAIN_DATE)
        elif column not in kept or is_year or found.relations.determines(column, kept[0]) > 0.5:
            reason = _EVENT if column not in kept else f"repeats {kept[0].name}"
            for part in (column, *(found.holding("month", "day") if is_year else ())):
                found.ignore(part, reason)


def _belonging(column: SampleColumn, duplicates: Pairs) -> float:
    """How likely the date is to describe the entity, rather than something that happened to its record."""
    if column.share(_TIME_OF_DAY) > 0.5 and not column.hinted("birth"):
        return -1
    years = sorted(filter(None, map(_year, column.values)))
    is_old = bool(years) and years[len(years) // 4] < _BEFORE_RECORDS
    score = 0.6 * is_old + 0.6 * column.hinted("birth") - 0.3 * column.hinted("event")
    steady = agreement(column, duplicates, fewest=8)
    if steady is not None and column.chance < 0.05:
        # The likely duplicates may be namesakes, whom only the birth date tells apart.
        score += 0.55 if steady >= 0.6 else -0.5 if steady < 0.1 and not (is_old or column.hinted("birth")) else 0
    return score * (1 if is_date(column) else 0.95)


def _year(value: str) -> int | None:
    if value.isdecimal() and len(value) == 8:
        return int(value[4:] if value[4:6] in ("19", "20") else value[:4])
    if whole := re.search(_YEAR, value):
        return int(whole[0])
    short = re.search(r"\d\d$", value)
    return int(short[0]) + (1900 if int(short[0]) > 35 else 2000) if short else None


def _part_score(column: SampleColumn, shape: re.Pattern[str], hint: str, size: int) -> float:
    if column.share(shape) < 0.9:
        return 0
    spans = len(column.distinct) >= min(0.7 * size, 0.4 * column.filled) and not column.hinted("house")
    return spans + column.hinted(hint)
