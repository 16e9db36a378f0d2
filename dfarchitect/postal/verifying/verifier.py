"""Verifies the addresses of one country, and shares the work among those of one street."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence
from functools import lru_cache
from typing import Any, NamedTuple

from dfarchitect.postal.directory.entries import OTHER_COUNTRY, state_named
from dfarchitect.postal.directory.house_numbers import HouseNumber
from dfarchitect.postal.directory.lookup import Directory
from dfarchitect.postal.directory.records import Place
from dfarchitect.postal.street_words import DIRECTIONS
from dfarchitect.postal.verifying.gazetteer import Gazetteer
from dfarchitect.postal.verifying.judging import Indexes, StreetSearch
from dfarchitect.postal.verifying.localities import Whereabouts, locate
from dfarchitect.postal.verifying.reading import Reader, Values
from dfarchitect.postal.verifying.results import COSTS, Level, Reading, Town, Verdict, Verified, cost_of
from dfarchitect.postal.verifying.street_index import StreetIndex, written
from dfarchitect.postal.zip_codes import zip_code
from qkb.countries import country_of, locale_for
from qkb.folding import key_of
from qkb.knowledge import KnowledgeBase

LOCALES = {"US": "en_US", "CA": "en_CA", "GB": "en_GB"}
ABROAD = Verdict(Level.NO_CITY, OTHER_COUNTRY)
FOREIGN_CODE = Verdict(Level.NO_CITY, "the postal code is of another country")
FOREIGN_STATE = Verdict(Level.NO_CITY, "the state or province is of another country")
_TWO_PLACES = Verdict(Level.SEVERAL, "the address line and the other columns name different places")
_NOT_A_STREET = "boxes, rural routes and military addresses are not in street data"
_CITY_CHANGES = frozenset(change for change in COSTS if change.startswith("city"))
_LONGEST_PLACE = 100
_MOST_PLANS = 50_000
_MOST_STREETS = 30_000

Judge = Callable[[str | None, str | None], tuple[Verdict, HouseNumber | None]]
"""Takes a house number and a unit."""
Key = tuple[Hashable, str | None, str | None, str | None]


class _Plan(NamedTuple):
    """What is done once for the addresses that differ only in their house numbers."""

    reading: Reading
    judge: Judge
    is_shared: bool
    doubts: tuple[bool, ...]
    line: str
    given: tuple[str | None, ...]
    """The city, state and postal code from their own columns."""
    others: list[list[tuple[Reading, Judge]]]
    """Empty until other readings are first needed."""


class Verifier:
    """For one locale and one directory. It remembers places and streets, which addresses share."""

    def __init__(self, kb: KnowledgeBase, directory: Directory | None) -> None:
        self._locale, self._directory = kb.locale, directory
        self._reader = Reader(kb)
        self._gazetteer = Gazetteer(kb, directory)
        self._plans: dict[Key, _Plan] = {}
        self._locate = lru_cache(maxsize=1 << 16)(self._work_out_place)
        self._search = lru_cache(maxsize=1 << 16)(self._work_out_street)
        self._indexes = lru_cache(maxsize=1 << 16)(self._indexes_of_place)
        self._index = lru_cache(maxsize=1 << 11)(self._read_streets)

    def verify(self, lines: Values, cities: Values, states: Values, codes: Values) -> list[Verified]:
        numbers, shapes = self._reader.numbers_and_shapes(lines)
        # A street's addresses are done together, while its ranges are in the processor's cache.
        rows_of: defaultdict[Key, list[int]] = defaultdict(list)
        for row, key in enumerate(zip(shapes, cities, states, codes, strict=True)):
            rows_of[key].append(row)
        if len(self._plans) > _MOST_PLANS:
            self._forget()
        results: list[Any] = [None] * len(lines)
        locale, make = self._locale, tuple.__new__
        for key, rows in rows_of.items():
            plan = self._plans.get(key) or self._plans.setdefault(key, self._plan(lines[rows[0]] or "", key))
            if not (numbers[rows[0]] and plan.is_shared):
                for row in rows:
                    # The parser may take a line's first word for something else than the whole house number.
                    own = plan if (lines[row] or "") == plan.line else self._plan(lines[row] or "", key)
                    results[row] = self._alone(own)
                continue
            rest, unit, judge, doubts = plan.reading[1:], plan.reading.unit, plan.judge, plan.doubts
            for row in rows:
                number = numbers[row]
                verdict, counted = judge(number, unit)
                result = make(Verified, (verdict, counted, make(Reading, (number, *rest)), locale))
                results[row] = self._reconsidered(result, plan, number) if doubts[verdict[0]] else result
        return results

    def _alone(self, plan: _Plan) -> Verified:
        result = Verified(*plan.judge(plan.reading.number, plan.reading.unit), plan.reading, self._locale)
        return self._reconsidered(result, plan, None) if plan.doubts[result.verdict.level] else result

    def _forget(self) -> None:
        """Or a large file would draw the whole directory into memory."""
        self._plans = {}
        if self._search.cache_info().currsize > _MOST_STREETS:
            self._search.cache_clear()
            self._indexes.cache_clear()
            self._index.cache_clear()

    def _plan(self, line: str, key: Key) -> _Plan:
        given = key[1:]
        reading = self._reader.read(line, *given)
        judge = self._judge_of(reading)
        is_lost = given[0] and self._locate(*reading[5:10]).without_street.level == Level.NO_CITY
        if is_lost and (split := self._reader.with_last_line(reading)):
            reading, given = split, (split.city, split.state, split.postal_code)
            judge = self._judge_of(reading)
        is_shared = line.partition(" ")[0] == reading.number
        return tuple.__new__(_Plan, (reading, judge, is_shared, self._doubts(reading), line, given, []))

    def _doubts(self, reading: Reading) -> tuple[bool, ...]:
        """By level, whether another reading of the words might fare better, or as well."""
        in_line = reading.place_in_line
        if not self._directory:
            return False, in_line, False, False, False, False, False
        may_start_city = reading.street[-1] or (reading.unit or "")[-2:].isalpha()
        is_open = bool(reading.locality or (in_line and (may_start_city or _starts_with_direction(reading.city))))
        return is_open, in_line, True, True, True, True, is_open

    def _reconsidered(self, first: Verified, plan: _Plan, number: str | None) -> Verified:
        if not plan.others:
            others = self._reader.others(plan.reading, plan.line, *plan.given)
            plan.others.append([(other, self._judge_of(other)) for other in others])
        results = []
        for other, judge in plan.others[0]:
            reading = other._replace(number=number) if number else other
            results.append(Verified(*judge(reading.number, reading.unit), reading, self._locale))
        return _best(first, results) if results else first

    def _judge_of(self, reading: Reading) -> Judge:
        if reading.has_two_places:
            return lambda number, unit: (_TWO_PLACES, None)
        return self._search(reading.street, reading.box is not None, reading[5:10])

    def _work_out_street(self, street: tuple[str | None, ...], has_box: bool, place: tuple[str | None, ...]) -> Judge:
        where = self._locate(*place)
        verdict = where.without_street
        # Beside a ZIP code for boxes the box is meant, and the street's code would send its mail astray.
        is_box = has_box and (not any(street) or _is_for_boxes(verdict.town))
        if where.localities and not is_box:
            typed = written(" ".join(filter(None, street)))
            return StreetSearch(typed, where, self._gazetteer.country, self._indexes(*place)).judge
        if is_box and verdict.level == Level.NOT_COVERED:
            verdict = verdict._replace(reason=_NOT_A_STREET)
        return lambda number, unit: (verdict, None)

    def _work_out_place(self, *place: str | None) -> Whereabouts:
        gazetteer = self._gazetteer
        locality, city, state, code, country = [text if text and not gazetteer.is_blank(text) else "" for text in place]
        if gazetteer.country not in LOCALES or (country and locale_for(country) != self._locale):
            return Whereabouts((), ABROAD)
        if code and not gazetteer.code(code) and country_of(None, code) and not gazetteer.state(state):
            return Whereabouts((), FOREIGN_CODE)
        if state and gazetteer.state(state) is None and state_named(state)[0] and not gazetteer.code(code):
            return Whereabouts((), FOREIGN_STATE)
        return locate(gazetteer, city[:_LONGEST_PLACE], locality[:_LONGEST_PLACE], state, code)

    def _indexes_of_place(self, *place: str | None) -> Indexes:
        return [(one, list(map(self._index, one.place_groups()))) for one in self._locate(*place).localities]

    def _read_streets(self, places: tuple[Place, ...]) -> StreetIndex:
        assert self._directory
        return StreetIndex(self._directory, places)


verifier_for = lru_cache(maxsize=8)(Verifier)


@lru_cache(maxsize=1 << 12)
def _starts_with_direction(city: str | None) -> bool:
    words = (city or "").split()
    return len(words) > 1 and key_of(words[0]) in DIRECTIONS


def _best(first: Verified, others: Sequence[Verified]) -> Verified:
    """The reading that matches with the fewest changes; or else the parser's, unless another gets further."""
    if first.verdict.level != Level.NO_CITY:
        # Words only move between the street and the city where that gives a city's very name.
        city = first.reading.city
        others = [one for one in others if one.reading.city == city or _CITY_CHANGES.isdisjoint(one.verdict.changes)]
    matched = [one for one in (first, *others) if one.verdict.level == Level.MATCHED]
    if not matched:
        placed = [one for one in others if one.verdict.town.confirmed and cost_of(one.verdict.changes) == 0]
        if placed and first.verdict.level == Level.NO_CITY:
            return placed[-1]
        on_a_street = (one for one in placed if one.verdict.level in (Level.OUT_OF_RANGE, Level.SEVERAL))
        return next(on_a_street, first) if first.verdict.level == Level.NO_STREET else first
    least = min(cost_of(one.verdict.changes) for one in matched)
    best = [one for one in matched if cost_of(one.verdict.changes) == least]
    if len({(one.verdict.street, one.number and one.number[:2]) for one in best}) > 1:
        return first._replace(verdict=Verdict(Level.SEVERAL, "the words can be read as several addresses"), number=None)
    return best[0]


def _is_for_boxes(town: Town) -> bool:
    listed = zip_code(town.postal_code)
    return bool(listed and listed.kind == "PO BOX")
