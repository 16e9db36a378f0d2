"""Reads a column of text as dates or times, with one order of day and month throughout."""

from __future__ import annotations

import re
from datetime import UTC, datetime
from functools import partial
from typing import TYPE_CHECKING, Any

from dfarchitect.cleansing.date_order import date_orders
from dfarchitect.cleansing.knowledge import Knowledge, Results, Values
from dfarchitect.columns import Column
from dfarchitect.engine.sql import identifier, literal
from dfarchitect.engine.steps import Anyhow, ByKey, Steps
from dfarchitect.engine.table import ROW, Table
from dfarchitect.errors import SettingError
from dfarchitect.expressions.conventions import AUTOMATIC, Conventions
from dfarchitect.expressions.date_formats import format_codes, parts_in
from dfarchitect.expressions.mistakes import ExpressionError
from dfarchitect.expressions.program import Program
from dfarchitect.expressions.values import Kind, Value

if TYPE_CHECKING:
    from qkb.knowledge import KnowledgeBase

KNOWLEDGE = Knowledge("neutral")
"""Has the month names of every language that the knowledge base knows, and prefers no order."""
_ISO = r"\d{4}-\d\d-\d\d([ T]([01]\d|2[0-3]):\d\d(:\d\d(\.\d{1,6})?)?)?"
_CLOCKS = ("%H:%M", "%H:%M:%S", "%H:%M:%S.%f", "%I:%M%p", "%I:%M:%S%p", "%I:%M:%S.%f%p", "%I%p")
_SOUND = (None, "two_digit_year", "other_order")
_COMPLAINTS = {
    "wrong_order": "does not fit the column's order of day and month",
    "invalid_date": "is not a real date",
    "incomplete": "is not a whole date",
    "too_fine": "has more than six decimals of a second",
}


def read_timestamp(program: Program, text: Value, conventions: Conventions, *, in_utc: bool) -> Value:
    """A time with a zone is moved to UTC if `in_utc`, and is otherwise left as written."""
    if conventions.date_format:
        return _by_format(program, text, conventions.date_format, {"year", "month", "day"})
    # Python, which is slow, sees only the values that SQL cannot be trusted with.
    iso = program.name(f"CASE WHEN regexp_full_match({text.sql}, '{_ISO}') THEN TRY_CAST({text.sql} AS TIMESTAMP) END")
    rest = program.name(f"CASE WHEN {iso} IS NULL THEN {text.sql} END")
    program.needs_all_rows |= conventions.date_order == AUTOMATIC
    survey = partial(_in_the_columns_order, rest, text.label, conventions, in_utc)
    read = program.survey(("date", conventions.date_order, in_utc), rest, survey)
    cases = " ".join(f"WHEN '{reason}' THEN {text.complaint(what)}" for reason, what in _COMPLAINTS.items())
    why = f"CASE {read} {cases} ELSE {text.complaint('is not a date')} END"
    return program.attempt(f"coalesce({iso}, TRY_CAST({read} AS TIMESTAMP))", Kind.TIMESTAMP, text, why=why)


def read_time(program: Program, text: Value, conventions: Conventions) -> Value:
    if conventions.date_format:
        return _by_format(program, text, conventions.date_format, {"hour"})
    tidy = rf"regexp_replace(regexp_replace(upper({text.sql}), '\s*([AP])\.?M\.?$', '\1M'), '(\d)H(\d)', '\1:\2')"
    clock = f"try_strptime(replace({tidy}, ',', '.'), [{', '.join(map(literal, _CLOCKS))}])"
    return program.attempt(clock, Kind.TIMESTAMP, text, why=text.complaint("is not a time"))


def _by_format(program: Program, text: Value, written: str, needed: set[str]) -> Value:
    from qkb.date_reading import CENTURY_PIVOT

    codes = format_codes(written)
    if lacking := sorted(needed - parts_in(codes)):
        raise ExpressionError(f"The format {written} has no {' or '.join(lacking)}.")
    read = program.name(f"try_strptime({text.sql}, {literal(codes)})")
    if "%y" in codes:
        moment = f"CASE WHEN year({read}) >= {2000 + CENTURY_PIVOT} THEN {read} - INTERVAL 100 YEAR ELSE {read} END"
    else:
        moment = f"CASE WHEN year({read}) >= 1000 THEN {read} END"  # DuckDB takes 21 for the year 0021.
    sound = f"CASE WHEN regexp_matches({text.sql}, '[0-9]') THEN {moment} END"  # It also takes the word 'epoch'.
    return program.attempt(sound, Kind.TIMESTAMP, text, why=text.complaint(f"does not fit the format {written}"))


def _in_the_columns_order(
    name: str, label: str, conventions: Conventions, in_utc: bool, steps: Steps, table: Table, findings: dict[str, str]
) -> tuple[Table, str]:
    order: str | None = conventions.date_order
    if order == AUTOMATIC:
        shown = label or "text"
        alone = steps.step(f"SELECT {ROW}, {name} AS {identifier(shown)} FROM t WHERE {name} NOT NULL", t=Anyhow(table))
        try:
            order = date_orders(steps, alone, shown, KNOWLEDGE).get(KNOWLEDGE.locale)
        except SettingError as error:
            raise SettingError((*conventions.settings, *error.setting), str(error)) from error
        if order:
            findings[f"date_order:{label}"] = order
    value_map = KNOWLEDGE.value_map(partial(_timestamps, order, in_utc), [name], (Column("read"),))
    # Columns whose names are hidden cannot be added by a value map, and the user's must not be displaced.
    narrow = steps.step(f"SELECT {ROW}, {name} FROM t WHERE {name} NOT NULL", t=Anyhow(table))
    read = steps.map_distinct(narrow, [value_map])
    result = f"{name}_read_{len(table.columns)}"
    if not read.rows:
        return table, "CAST(NULL AS VARCHAR)"
    query = f"SELECT t.*, r.read AS {result} FROM t LEFT JOIN r USING ({ROW})"
    return steps.step(query, t=ByKey(table, [ROW]), r=ByKey(read, [ROW])), result


def _timestamps(order: str | None, in_utc: bool, kb: KnowledgeBase, values: Values) -> Results:
    dates: Any = kb["date"]
    dates = dates.in_order(order) if order else dates
    return [[value and _timestamp(dates, value, in_utc) for value in values]]


def _timestamp(dates: Any, value: str, in_utc: bool) -> str:
    """The moment in ISO form, or else a word for why there is none."""
    iso, reason = dates.iso(value)
    if reason not in _SOUND:
        return str(reason)
    if re.search(r"\.\d{7}", iso):
        return "too_fine"
    try:
        moment = datetime.fromisoformat(iso)
        moment = moment.astimezone(UTC) if moment.tzinfo and in_utc else moment
    except (ValueError, OverflowError):
        return "invalid_date"
    return moment.replace(tzinfo=None).isoformat()
