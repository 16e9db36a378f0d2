"""Reads a column of text as the numbers or dates that people wrote in it."""

from __future__ import annotations

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import partial
from itertools import count
from typing import Any, Literal

import qkb
from dfarchitect.cleansing.date_order import date_orders
from dfarchitect.cleansing.knowledge import Knowledge, Results, Values, with_definition
from dfarchitect.columns import HIDDEN_PREFIX, TEXT, Column
from dfarchitect.engine.sql import as_text, identifier, is_float, says_something
from dfarchitect.engine.steps import Anyhow, ByKey, Steps
from dfarchitect.engine.table import ROW, Table
from dfarchitect.profiling.numbers import DECIMAL_MARKS, digits_from, tidied_number, undecided_mark
from dfarchitect.relational.keys import SPACE, unless_blank
from dfarchitect.relational.types import is_moment, is_number

ReadAs = Literal["automatic", "text", "exact_text", "number", "date"]
_JUDGED_VALUES = 500
_ISO_MOMENT = r"\d{4}-\d\d-\d\d([ T]\d\d:\d\d:\d\d(\.\d+)?(Z|[-+]\d\d(:\d\d)?)?)?"


@dataclass(frozen=True)
class Ordering:
    """Expressions on the reader's table."""

    keys: tuple[str, ...]
    """What to order by. The first is missing for a value that is missing or cannot be read."""
    present: str
    read_as: ReadAs

    @property
    def unreadable(self) -> str:
        return f"({self.present} AND {self.keys[0]} IS NULL)"


@dataclass
class Reader:
    """Adds hidden columns to `table`, with what its text columns spell."""

    steps: Steps
    table: Table
    decimal_mark: str = "automatic"
    date_order: str = "automatic"
    findings: dict[str, str] = field(default_factory=dict)
    """How each column was read, for the report."""
    _names: count[int] = field(default_factory=count)
    _read: dict[tuple[str, str], str] = field(default_factory=dict)

    def ordering(self, column: Column, read_as: ReadAs) -> Ordering:
        name, present = identifier(column.name), is_present(column)
        native = {"number": is_number(column.type), "date": is_moment(column.type), "automatic": column.type != TEXT}
        if native.get(read_as):
            return Ordering((f"CASE WHEN {present} THEN {name} END",), present, read_as)
        if read_as == "automatic":
            read_as = self._judge(column)
            self.findings[f"read_as:{column.name}"] = read_as
        text = unless_blank(as_text(column))
        match read_as:
            case "number":
                digits = self.digits(column)
                # A DOUBLE alone would tie long identifiers that differ in their last digits.
                exactly = f"CASE WHEN strlen({digits}) > 15 THEN TRY_CAST({digits} AS DECIMAL(38,8)) END"
                rough = f"TRY_CAST({digits} AS DOUBLE)"
                rest = f"CASE WHEN abs({rough}) >= 1e15 THEN coalesce({exactly}, 0) ELSE 0 END"
                return Ordering((rough, rest), present, read_as)
            case "date":
                return Ordering((self._moments(column),), present, read_as)
            case "text":
                return Ordering((alphabetical(text),), present, read_as)
        return Ordering((text,), present, read_as)

    def digits(self, column: Column) -> str:
        """The name of a column with each number as plain text, such as -1234.50; missing where there is none."""
        if known := self._read.get(("number", column.name)):
            return known
        text = as_text(column)
        # Most values need no tidying, which costs ten times as much as telling that they do not.
        plain = rf"regexp_full_match({text}, '-?\d+')"
        simple = rf"regexp_full_match({text}, '-?[\d.,]+')"
        tidied = self._add(f"CASE WHEN {simple} THEN {text} ELSE {tidied_number(_trimmed(text))} END")
        mark = DECIMAL_MARKS.get(self.decimal_mark) or self._voted_mark(column, tidied)
        self.findings[f"decimal_mark:{column.name}"] = mark
        name = self._add(f"CASE WHEN {plain} THEN {text} ELSE {digits_from(tidied, mark)} END")
        return self._read.setdefault(("number", column.name), name)

    def _voted_mark(self, column: Column, tidied: str) -> str:
        point, comma = (digits_from(tidied, mark) for mark in ".,")
        found = self.steps.collect(
            f"""SELECT count(comma) - count(point) AS lead, min(written) FILTER (point <> comma) AS doubtful
                FROM (SELECT {as_text(column)} AS written, {point} AS point, {comma} AS comma
                      FROM t WHERE regexp_matches({tidied}, '[.,]'))""",
            t=Anyhow(self.table),
        )
        lead, doubtful = sum(found["lead"].to_pylist()), found["doubtful"].drop_null().to_pylist()
        if doubtful and not lead:
            raise undecided_mark(column.name, min(doubtful))
        return "," if lead > 0 else "."

    def _moments(self, column: Column) -> str:
        if known := self._read.get(("date", column.name)):
            return known
        text, knowledge, name = as_text(column), Knowledge(), identifier(column.name)
        is_iso = f"regexp_full_match({text}, '{_ISO_MOMENT}')"
        written = self._add(f"CASE WHEN NOT {is_iso} THEN {text} END")
        orders = {knowledge.locale: self.date_order}
        if self.date_order == "automatic":
            telling = f"SELECT {ROW}, {written} AS {name} FROM t WHERE {written} NOT NULL"
            orders = date_orders(self.steps, self.steps.step(telling, t=Anyhow(self.table)), column.name, knowledge)
        if order := orders.get(knowledge.locale):
            self.findings[f"date_order:{column.name}"] = order
        # The engine reserves the hidden prefix, so the map's output has a name that no column here has.
        spare = Column("_" * (1 + max(len(other.name) for other in self.table.columns)))
        read = knowledge.value_map(partial(with_definition, _in_utc, "date", orders), [written], (spare,))
        moments = self._read["date", column.name] = self._new_name()
        moment = f"TRY_CAST(CASE WHEN {is_iso} THEN {text} ELSE {spare.name} END AS TIMESTAMPTZ)"
        then = f"SELECT * EXCLUDE ({spare.name}), {moment} AS {moments} FROM t"
        self.table = self.steps.map_distinct(self.table, [read], then)
        return moments

    def _judge(self, column: Column) -> ReadAs:
        """What most values are, going by a sample that depends on the values alone."""
        name = identifier(column.name)
        values = self.steps.step(f"SELECT {name} AS value FROM t WHERE {says_something(column)}", t=Anyhow(self.table))
        tidied = tidied_number(_trimmed("value"))
        sampled = self.steps.collect(
            f"""SELECT ticket, value, n, coalesce({digits_from(tidied, ".")}, {digits_from(tidied, ",")}) NOT NULL
                FROM (SELECT md5_number_lower(value) AS ticket, value, count(*) AS n FROM t GROUP BY value
                      ORDER BY ticket, value LIMIT {_JUDGED_VALUES})""",
            t=ByKey(values, ["value"]),
        )
        votes: Counter[ReadAs] = Counter()
        for _, value, n, is_a_number in sorted(tuple(row.values()) for row in sampled.to_pylist())[:_JUDGED_VALUES]:
            votes["number" if is_a_number else "date" if _moment(qkb.load()["date"], value) else "text"] += n
        return next((kind for kind, n in votes.items() if 2 * n > votes.total()), "text")

    def _add(self, expression: str) -> str:
        name = self._new_name()
        self.table = self.steps.step(f"SELECT *, {expression} AS {name} FROM t", t=Anyhow(self.table))
        return name

    def _new_name(self) -> str:
        return f"{HIDDEN_PREFIX}read_{next(self._names)}"


def is_present(column: Column) -> str:
    name = identifier(column.name)
    if is_float(column.type):
        return f"coalesce(NOT isnan({name}), false)"
    return f"({unless_blank(name) if column.type == TEXT else name} IS NOT NULL)"


def alphabetical(text: str) -> str:
    """A key that takes no notice of capitals, accents and surrounding spaces, and is the same in every locale."""
    return f"lower(strip_accents(trim({text})))"


def _trimmed(text: str) -> str:
    return f"regexp_replace({text}, '^{SPACE}+|{SPACE}+$', '', 'g')"


def _in_utc(dates: Any, values: Values) -> Results:
    return [[value and _moment(dates, value) for value in values]]


def _moment(dates: Any, value: str) -> str | None:
    """A month or a year stands for its first day."""
    if dates.analyze(value).tokens["year"] is None:
        return None
    iso = dates.standardize(value)
    with suppress(ValueError, OverflowError):
        moment = datetime.fromisoformat(iso + {4: "-01-01", 7: "-01"}.get(len(iso), ""))
        return str(moment.astimezone(UTC) if moment.tzinfo else moment)
    return None
