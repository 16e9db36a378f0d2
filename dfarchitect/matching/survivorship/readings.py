"""Reads a column of text as numbers or as dates, so that its values can be put in order."""

from __future__ import annotations

from dataclasses import dataclass, replace
from datetime import UTC, datetime
from functools import partial
from typing import Any

from dfarchitect.cleansing.date_order import date_orders
from dfarchitect.cleansing.knowledge import Results, Values, with_definition
from dfarchitect.columns import NUMBER, TEXT, Column
from dfarchitect.engine.sql import as_text, identifier, literal, says_something, trimmed
from dfarchitect.engine.steps import Anyhow, Steps
from dfarchitect.engine.table import ROW, Table
from dfarchitect.matching.survivorship.rules import Rules
from dfarchitect.profiling.numbers import number_from, tidied_number, undecided_mark
from qkb import locales

_DAY = r"(?:0[1-9]|[12]\d|3[01])"
_COMPACT_DATE = literal(rf"(?:19|20)\d\d(?:0[1-9]|1[0-2]){_DAY}|{_DAY}{_DAY}(?:19|20)\d\d")
_PLAIN = literal(r"-?\d{1,7}")
"""Whole numbers that are no dates. Most numbers are such, and need none of the slow tidying."""
_TIME = literal(
    r"(?i)(?:T|,?\s+)(\d{1,2}):([0-5]\d)(?::([0-5]\d(?:\.\d+)?))?\s*(?:([ap])\.?m\.?)?"
    r"\s*(?:Z|UTC|GMT)?(?:([-+])(\d\d):?(\d\d)?)?$"
)
_TIME_PARTS = "['hour', 'minute', 'second', 'half', 'sign', 'zone_hours', 'zone_minutes']"


@dataclass(frozen=True)
class Reading:
    """How a column is read. One way holds for all its rows, in clusters or not."""

    decimal_mark: str | None
    """None for dates."""
    orders: dict[str, str]
    fits: bool = True
    """False for a column that plainly holds something else, such as names."""

    @property
    def kind(self) -> str:
        return "a number" if self.decimal_mark else "a date"


def find_reading(steps: Steps, table: Table, column: Column, rules: Rules) -> Reading:
    summed = any(unit.rule == "sum" and unit.columns == (column.name,) for unit in rules.units)
    if column.type != TEXT:
        dated = column.type.startswith(("DATE", "TIMESTAMP"))
        return Reading(None if dated and not summed else ".", {}, fits=not (dated and summed))
    name = identifier(column.name)
    parts = steps.collect(
        rf"""WITH texts AS (
                SELECT n, {trimmed("cell")} AS text, {tidied_number("text")} AS tidied
                FROM (SELECT if(regexp_full_match({name}, {_PLAIN}), '0', {name}) AS cell, count(*) AS n
                      FROM t GROUP BY 1)
                WHERE regexp_matches(cell, '\pN')
            ), readings AS (
                SELECT *, {number_from("tidied", ".")} AS with_point, {number_from("tidied", ",")} AS with_comma,
                       with_point NOT NULL AS point, with_comma NOT NULL AS comma FROM texts
            )
            SELECT sum(n * (comma::INT - point::INT))::BIGINT AS for_comma,
                   sum(CASE WHEN (point OR comma) AND NOT regexp_full_match(text, {_COMPACT_DATE})
                            THEN n ELSE -n END)::BIGINT AS for_numbers,
                   count(*) FILTER (point OR comma) AS numbers,
                   min(text) FILTER (with_point <> with_comma) AS doubtful
            FROM readings""",
        t=Anyhow(table),
    )
    for_comma, for_numbers, numbers = (sum(filter(None, votes.to_pylist())) for votes in parts.columns[:3])
    if summed or for_numbers >= 0:
        if not (rules.decimal_mark or for_comma) and (doubtful := parts["doubtful"].drop_null().to_pylist()):
            raise undecided_mark(column.name, min(doubtful))
        return Reading(rules.decimal_mark or ("," if for_comma > 0 else "."), {}, fits=numbers > 0)
    if rules.date_order != "automatic":
        return Reading(None, dict.fromkeys(locales(), rules.date_order))
    locale = f", {identifier(rules.knowledge.locale_column)}" if rules.knowledge.locale_column else ""
    days = steps.step(
        rf"""SELECT {ROW}, {_without_time(name)} AS {name}{locale} FROM t
             WHERE {says_something(column)} AND NOT regexp_matches({name}, '^\d{{4}}-')""",
        t=Anyhow(table),
    )
    return Reading(None, date_orders(steps, days, column.name, rules.knowledge))


def with_reading(steps: Steps, members: Table, value: Column, result: str, how: Reading, rules: Rules) -> Table:
    """The table with a DOUBLE column `result`: the number, or the date in seconds. NULL if it is neither."""
    if value.type != TEXT:
        number = f"TRY_CAST({value.name} AS DOUBLE)" if how.decimal_mark else f"epoch({value.name})"
        return steps.step(f"SELECT *, {number} AS {result} FROM t", t=Anyhow(members))
    if how.decimal_mark:
        # 12,5 has one meaning even in a column of points.
        marks = (how.decimal_mark, "," if how.decimal_mark == "." else ".")
        readings = ", ".join(number_from("tidied", mark) for mark in marks)
        plain = f"regexp_full_match({value.name}, {_PLAIN})"
        number = f"if({plain}, TRY_CAST({value.name} AS DOUBLE), coalesce({readings}))"
        return steps.step(
            f"""SELECT * EXCLUDE (text, tidied), {number} AS {result}
                FROM (SELECT *, if({plain}, NULL, {trimmed(value.name)}) AS text,
                             {tidied_number("text")} AS tidied FROM t)""",
            t=Anyhow(members),
        )
    # Times are read in SQL: nearly every one differs, while a column has few distinct days.
    split = steps.step(f"SELECT *, {_without_time(as_text(value))} AS day_text FROM t", t=Anyhow(members))
    knowledge = replace(rules.knowledge, locale_column=rules.knowledge.locale_column and "locale")
    days = knowledge.value_map(
        partial(with_definition, _seconds, "date", how.orders), ["day_text"], (Column("day_start", NUMBER),)
    )
    hour, minute, second, zone_hours, zone_minutes = (
        f"coalesce(TRY_CAST(clock.{part} AS DOUBLE), 0)"
        for part in ("hour", "minute", "second", "zone_hours", "zone_minutes")
    )
    hours = f"CASE lower(clock.half) WHEN 'a' THEN {hour} % 12 WHEN 'p' THEN {hour} % 12 + 12 ELSE {hour} END"
    zone = f"if(clock.sign = '-', -1, 1) * ({zone_hours} * 3600 + {zone_minutes} * 60)"
    return steps.map_distinct(
        split,
        [days],
        f"""SELECT * EXCLUDE (day_text, day_start, clock), CASE WHEN {hour} <= 24
                   THEN day_start + {hours} * 3600 + {minute} * 60 + {second} - {zone} END AS {result}
            FROM (SELECT *, regexp_extract({trimmed(value.name)}, {_TIME}, {_TIME_PARTS}) AS clock FROM t)""",
    )


def _without_time(text: str) -> str:
    return f"CASE WHEN contains({text}, ':') THEN regexp_replace({trimmed(text)}, {_TIME}, '') ELSE {text} END"


def _seconds(dates: Any, values: Values) -> Results:
    """A year or a month stands for its first day. A filler such as 9999-12-31 is no date."""

    def read(value: str | None) -> float | None:
        if not value or not dates.analyze(value).confidence:
            return None
        iso = dates.standardize(value).split()[0]
        try:
            moment = datetime.fromisoformat(iso + "-01-01"[max(0, len(iso) - 4) :])
        except ValueError:  # The user's own knowledge may give any text as the standard form.
            return None
        return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()

    return [list(map(read, values))]
