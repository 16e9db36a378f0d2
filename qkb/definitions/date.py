"""A calendar date, with or without a time."""

from collections.abc import Callable, Mapping
from copy import copy
from functools import cached_property
from typing import Literal, NamedTuple, get_args

from qkb.analysis import Analysis
from qkb.date_reading import MONTH, SMALL_WORD, WEEKDAY, Order, Reading, WrittenDate, full_year, split_date, words_of
from qkb.definition import LONGEST_VALUE, Definition
from qkb.errors import KnowledgeError
from qkb.folding import join_pieces, key_of, pieces_of
from qkb.terms import NUMBER, Term, by_shape
from qkb.words import Entry, WordTable

ORDERS: tuple[Order, ...] = get_args(Order)
_MEANINGS = {MONTH: "month", WEEKDAY: "weekday", SMALL_WORD: "small word (of)"}


class DateKey(NamedTuple):
    year: str = ""
    month: str = ""
    day: str = ""
    time: str = ""
    unread: str = ""
    """Text that was not understood, which matches only itself."""


class _Result(NamedTuple):
    written: WrittenDate | None
    reading: Reading | None
    confidence: float
    reason: str | None


class Date(Definition[DateKey]):
    title = "Date"
    tokens = ("year", "month", "day", "weekday", "time", "note")
    catch_all = "note"
    word_tables = ("date",)
    _only_order: Order | None = None

    @property
    def classes(self) -> Mapping[str, str]:
        return _MEANINGS

    def terms(self, value: str) -> list[Term]:
        words, time = words_of(self.with_aliases(value))
        terms = [
            Term(word, entry.kind, _MEANINGS.get(entry.kind, ""), True, entry.standard)
            if (entry := self._words.get(key_of(word)))
            else by_shape(word)
            if not word[0].isdigit()
            else Term(word, NUMBER, "number")
            for word in words
        ]
        return terms + [Term(time, "T", "time")] * bool(time)

    def order_evidence(self, value: str | None) -> Literal["dmy", "mdy", "either"] | None:
        """What a value says about its column. None if the order does not matter, or it is no date."""
        tidy = " ".join(value.split()) if value else ""
        if not tidy or len(tidy) > LONGEST_VALUE or self._is_placeholder(tidy):
            return None
        written = split_date(tidy, self._words)
        readings = written.readings() if written else {}
        if "dmy" in readings and "mdy" in readings:
            return None if readings["dmy"].iso == readings["mdy"].iso else "either"
        return "dmy" if "dmy" in readings else "mdy" if "mdy" in readings else None

    def in_order(self, order: Order) -> "Date":
        """The definition for a column of one order. A leading four-digit year fits every order."""
        if order not in ORDERS:
            raise KnowledgeError(f"Unknown date order {order!r}. Choose from: {', '.join(ORDERS)}.")
        ordered = copy(self)
        ordered._only_order = order
        return ordered

    def iso(self, value: str) -> tuple[str | None, str | None]:
        """The ISO form, even of a placeholder such as 31/12/9999, and the reason for any doubt about it."""
        if len(value) > LONGEST_VALUE:
            return None, "too_long"
        written, reading, _, reason = self._read(value)
        return ("T".join(filter(None, [reading.iso, written.iso_time])) if written and reading else None), reason

    @cached_property
    def _words(self) -> dict[str, Entry]:
        return WordTable(self._layers, "date").entries

    def _read(self, value: str) -> _Result:
        written = split_date(value.strip(), self._words)
        if not written or not written.parts:
            return _Result(None, None, 0.0, "not_a_date")
        readings = written.readings()
        if not readings or written.iso_time is None:
            looks_like_one = len(written.parts) == 3 or len(written.parts[0].digits) == 8
            return _Result(None, None, 0.0, "invalid_date" if looks_like_one else "not_a_date")
        reading, confidence, reason = self._choose(readings)
        if not reading:
            return _Result(None, None, 0.0, reason)
        if not reading.day and (written.other_words or written.time):
            return _Result(None, None, 0.0, "not_a_date")
        if written.other_words:
            return _Result(written, reading, 0.5, "unhandled_words")
        if not reading.day:
            return _Result(written, reading, 0.7, "incomplete")
        if len(reading.year.digits) == 2:
            return _Result(written, reading, min(confidence, 0.8), reason or "two_digit_year")
        return _Result(written, reading, confidence, reason)

    def _choose(self, readings: Mapping[Order | None, Reading]) -> tuple[Reading | None, float, str | None]:
        if None in readings:
            return readings[None], 1.0, None
        if self._only_order:
            reading = readings.get(self._only_order)
            return reading, 1.0, None if reading else "wrong_order"
        # A two-digit year is taken to come first only if it cannot come last.
        likely = [readings[order] for order in ORDERS[:2] if order in readings] or [readings["ymd"]]
        certain = likely[0].iso == likely[-1].iso
        usual = self._layers.settings.get("date_order")
        if usual in ORDERS and usual in readings:
            return readings[usual], 1.0 if certain else 0.9, None
        if not certain:
            return None, 0.0, "ambiguous"
        return (likely[0], 0.8, "other_order") if usual else (likely[0], 1.0, None)

    def _analyze(self, value: str) -> Analysis:
        written, reading, confidence, reason = self._read(value)
        tokens = self._no_tokens.copy()
        if not written or not reading:
            words = value.split()
            return Analysis(tokens | {"note": " ".join(words)}, "?", 0.0, (*words,), reason)
        parts = {"year": reading.year, "month": reading.month, "day": reading.day}
        tokens |= {token: part.text for token, part in parts.items() if part}
        tokens["weekday"] = written.weekday or None
        tokens["time"] = written.time or None
        tokens["note"] = " ".join(written.small_words + written.other_words) or None
        pattern = reading.order + "T" * bool(written.time) + "?" * len(written.other_words)
        return Analysis(tokens, pattern, confidence, (*written.other_words,), reason)

    def assemble(self, tokens: Mapping[str, str | None]) -> str:
        """Year first, which no locale reads in another order."""
        year, month, day = ((tokens.get(token) or "").strip() for token in ("year", "month", "day"))
        if len(year) == 2 and year.isdecimal():
            year = str(full_year(int(year)))
        date = "-".join(filter(None, [year, month, day]))
        return " ".join(filter(None, [date, tokens.get("time"), tokens.get("note")]))

    def _standardize(self, value: str) -> str:
        written, reading, _, _ = self._read(value)
        if not written or not reading:
            return value
        iso = f"{reading.iso}T{written.iso_time}" if written.iso_time else reading.iso
        return " ".join([iso, *written.other_words])

    def _strictest_key(self, value: str) -> DateKey | None:
        written, reading, _, _ = self._read(value)
        if not written or not reading:
            pieces = [piece.lstrip("0") or "0" for piece in pieces_of(value)]
            return DateKey(unread=join_pieces(pieces)) if any(map(str.isdigit, pieces)) else None
        if self._is_placeholder(reading.iso):
            return None
        iso, unread = reading.iso, join_pieces(pieces_of(" ".join(written.other_words)))
        return DateKey(iso[:4], iso[5:7], iso[8:], written.iso_time or "", unread)

    def _loosening_steps(self) -> Mapping[int, Callable[[DateKey], DateKey]]:
        def ignore_order(key: DateKey) -> DateKey:
            swap = key.day and key.day < key.month
            return key._replace(month=key.day, day=key.month) if swap else key

        return {
            90: lambda key: key._replace(time=""),
            75: ignore_order,
            70: lambda key: key._replace(year=key.year[2:]),
            55: lambda key: key._replace(month="", day=""),
        }
