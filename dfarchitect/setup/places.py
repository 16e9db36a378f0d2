"""Finds the parts of an address, and coordinates."""

import math
import re
from collections import Counter
from functools import partial

from dfarchitect.setup import vocabulary
from dfarchitect.setup.column import MISSING, SampleColumn
from dfarchitect.setup.findings import Findings, ranked
from dfarchitect.setup.headers import header_words
from dfarchitect.setup.relations import agreement

SECOND_ADDRESS = "second address"
BRITISH_POSTCODE = r"[a-z]{1,2}\d[a-z\d]? ?\d[a-z]{2}"
CANADIAN_POSTCODE = r"[a-z]\d[a-z][ -]?\d[a-z]\d"
_TELLING_POSTAL = re.compile(
    rf"{BRITISH_POSTCODE}|{CANADIAN_POSTCODE}|[1-9]\d{{3}} ?[a-z]{{2}}"
    rf"|\d{{5}}-\d{{3,4}}|\d{{4}}-\d{{3}}|\d\d-\d{{3}}|\d{{3}} \d\d"
)
_POSTAL = re.compile(rf"(?:[a-z]{{1,2}}-)?\d{{4,6}}(?:\.0)?|\d{{3}}-\d{{4}}|{_TELLING_POSTAL.pattern}")
_PLACE_LINE = re.compile(
    rf"\D{{3,40}}[ ,](?:\d{{5}}(?:-\d{{4}})?|{BRITISH_POSTCODE}|{CANADIAN_POSTCODE})"
    rf"|\d{{4,5}}(?: ?[a-z]{{2}})? \D{{3,40}}|\D{{3,30}}, ?[a-z]{{2}}"
)
_HOUSE = re.compile(r"\d{1,5}(?:\.0| ?[a-z]| bis|[-/]\d{1,4})?")
_NUMBERED = re.compile(r"\d{1,5}[a-z]?,? \D{3}.*|\D{4,}[ ,.]\d{1,4} ?[a-z]?(?:[-/, ].*)?")
_EAST_ASIAN_STREET = re.compile(r".*[省市区區县県都町시구].*\d.*")
_COORDINATE = re.compile(r"[-+]?1?\d?\d[.,]\d{3,}")


def find_streets(found: Findings) -> None:
    streets = ranked((c for c in found.open if c.digit_share < 0.25 or c.word_count > 1.7), _street_score, 0.55)
    for column in streets:
        if not (main := found.first("address")):
            found.take(column, "address")
        elif found.relations.repeats(column, main) > 0.6:
            found.ignore(column, f"repeats {main.name}")
        elif column.share(_NUMBERED) > 0.6 and not column.hinted("line_2") and len(found.holding("address")) < 2:
            found.take(column, "address", SECOND_ADDRESS)
    _find_coordinates(found)


def _street_score(column: SampleColumn) -> float:
    def is_street(words: list[str]) -> bool:
        position = vocabulary.street_word_position(words)
        # After a name, a street makes the value a whole record rather than an address.
        return position is not None and (position < 3 or words[0][0].isdigit() or words[1][0].isdigit())

    if column.share(_EAST_ASIAN_STREET) >= 0.6:
        return 1
    if column.word_count > 12 or column.length < 5 or column.digit_share > 0.6 or column.share_of_words(_is_unit) > 0.6:
        return 0
    typed, numbered = column.share_of_words(is_street), column.share(_NUMBERED)
    if typed < 0.15 and not column.hinted("street"):
        return 0
    firms = column.share_of_words(
        lambda words: vocabulary.has_firm_word(words) or not vocabulary.LINKING_WORDS.isdisjoint(words)
    )
    return typed + 0.5 * numbered + 0.35 * column.hinted("street") - 0.3 * column.hinted("line_2", "city") - 0.7 * firms


def _is_unit(words: list[str]) -> bool:
    return len(words) < 4 and not vocabulary.UNIT_WORDS.isdisjoint(words)


def find_areas(found: Findings) -> None:
    """Postal codes, and the cities that they or the gazetteer give away. This comes before family names."""
    found.take_best("postal_code", found.open, partial(_postal_score, found), 1)
    if not found.first("postal_code"):
        lines = [
            c
            for c in found.open
            if not c.hinted("name", "organization") and (c.digit_share or c.share_of_words(_ends_in_state) > 0.6)
        ]
        found.take_best("city_state_postal", lines, lambda c: c.share(_PLACE_LINE), 0.7)
    if postal := found.first("postal_code"):
        found.take_best("city", _place_names(found), partial(_implied_city_score, found, postal), 0.5)
    if not found.first("city"):
        found.take_best("city", _place_names(found), _city_score, 0.55)


def _implied_city_score(found: Findings, postal: SampleColumn, column: SampleColumn) -> float:
    if column.hinted("state") or column.fill < 0.3 or found.relations.determines(postal, column) < 0.6:
        return 0
    # Of a city and its county or sales region, the city is the finer.
    return _city_score(column) + 0.9 - 2 * math.sqrt(column.chance) * (column.chance > postal.chance)


def _ends_in_state(words: list[str]) -> bool:
    return words[-1] in vocabulary.states()


def _place_names(found: Findings) -> list[SampleColumn]:
    """The likeliest few, since each is tried against every possible postal code."""
    short = [c for c in found.wordy if c.word_count < 3 and c.length > 2 and not c.hinted("aside", "country")]
    # Most towns have one word, and people two.
    return ranked((c for c in short if c.word_count < 1.8 or _city_score(c) >= 0.3), _city_score, -1)[:12]


def _city_score(column: SampleColumn) -> float:
    named = column.hinted("given", "family", "name", "organization", "state")
    return column.share_in(vocabulary.cities()) + 0.5 * column.hinted("city") - 0.4 * named


def _postal_score(found: Findings, column: SampleColumn) -> float:
    if column.share(_POSTAL) < (0.5 if column.hinted("postal") else 0.8):
        return 0
    score = 1.2 * column.share(_TELLING_POSTAL) + 1.5 * column.hinted("postal")
    if column.hinted("identifier", "house", "aside", "cluster", "official") and not score:
        return 0
    lengths = Counter(len(value.partition("-")[0]) for value in column.values)
    is_even = max(lengths.values()) >= 0.8 * len(column.values)
    implies = max(
        (found.relations.determines(column, c) for c in (*_place_names(found), *found.holding("state"))), default=0
    )
    street = found.first("address")
    implied = agreement(column, found.relations.sharing(street), fewest=4) if street else None
    beside_address = bool(found.first("address", "state")) or any(_city_score(c) > 0.5 for c in _place_names(found))
    # A customer number is shared only by duplicates, and a postal code by neighbours too.
    score -= 0.5 * (column.filled >= 200 and column.variety > 0.6 and not implies and _is_scattered(found, column))
    shared = len(found.relations.strangers_sharing(column)[0]) / column.filled
    return score + 0.5 * is_even + 0.5 * beside_address + implies + 0.2 * (implied or 0) + min(0.3, shared)


def _is_scattered(found: Findings, column: SampleColumn) -> bool:
    """Whether its first digit says nothing about the city, as a postal code's would."""
    for city in ranked(_place_names(found), _city_score, 0.4)[:1]:
        pairs = found.relations.strangers_sharing(city, but=column)
        sides = (column.cells.take(rows).to_pylist() for rows in pairs)
        alike = [one[0] == other[0] for one, other in zip(*sides, strict=True) if one and other]
        return len(alike) >= 20 and sum(alike) < 0.2 * len(alike)
    return column.variety == 1


def complete_address(found: Findings) -> None:
    """The parts that only the others give away, once names are settled."""
    if found.first("postal_code", "city", "city_state_postal", "full_name", "family_name", "organization"):
        unnamed = [
            c for c in found.open if c.digit_share < 0.5 and not c.is_category and c.share_of_words(_is_unit) < 0.5
        ]
        found.take_best(
            "address", unnamed, lambda c: c.share(_NUMBERED) * (c.word_count < 8) * _has_varied_words(c), 0.75
        )
    street = found.first("address")
    if street and street.share(_NUMBERED) < 0.4:
        found.take_best("house_number", found.open, _house_score, 0.8)
    if not found.first("city", "city_state_postal"):
        least = 0.12 if found.first("address", "postal_code", "state") else 0.3
        found.take_best("city", _place_names(found), _leftover_city_score, least)
    if area := found.first("city", "postal_code"):
        regions = [
            c for c in _place_names(found) + [c for c in found.wordy if c.length <= 2] if c.chance >= area.chance
        ]
        found.take_best("state", regions, lambda c: found.relations.determines(area, c) + c.hinted("state"), 0.8)
    if street:
        lines = [c for c in found.open if not c.hinted("aside")]
        found.take_best("address_line_2", lines, partial(_second_line_score, street), 0.4)
    _complete_second_address(found)


def _has_varied_words(column: SampleColumn) -> bool:
    """Unlike `Order 17`, `Order 18`."""
    return len({word for words in column.words for word in words if word.isalpha()}) >= min(10, len(column.distinct))


def _house_score(column: SampleColumn) -> float:
    if column.share(_HOUSE) < 0.8 or column.hinted("aside", "cluster"):
        return 0
    numbers = column.numbers or [1]
    # Low numbers are the most frequent, which is not so of ages or counters.
    is_skewed = numbers[len(numbers) // 2] < 0.45 * (numbers[0] + numbers[-1])
    has_many = len(column.distinct) >= min(15, 0.4 * column.filled)
    signs = (is_skewed, numbers[0] < 10, numbers[-1] > 120, column.digit_share < 1)
    return 0.6 * has_many + column.hinted("house") + 0.25 * sum(signs)


def _leftover_city_score(column: SampleColumn) -> float:
    if column.share_of_words(vocabulary.is_job_title) > 0.3 or column.fill < 0.5:
        return 0
    return _city_score(column) + 0.08 * (column.word_count < 1.7 and not column.is_category)


def _second_line_score(street: SampleColumn, column: SampleColumn) -> float:
    unit = column.share_of_words(lambda words: not vocabulary.UNIT_WORDS.isdisjoint(words))
    return (
        unit
        + column.hinted("line_2")
        + 0.3 * column.hinted("street")
        + (_street_score(column) if column.fill < street.fill else 0)
    )


def _complete_second_address(found: Findings) -> None:
    streets = found.holding("address")
    main = found.first("address")
    second = next((column for column in streets if column is not main), None)
    if not (main and second):
        return
    for holds, score, least in (("postal_code", partial(_postal_score, found), 1), ("city", _city_score, 0.4)):
        first, others = found.first(holds), ranked(found.open, score, least)
        if first and others and len(found.holding(holds)) < 2:
            if _affinity(main, others[0]) + _affinity(second, first) > _affinity(main, first) + _affinity(
                second, others[0]
            ):
                first, others[0] = others[0], first
            found.take(first, holds)
            found.take(others[0], holds, SECOND_ADDRESS)


def _affinity(street: SampleColumn, part: SampleColumn) -> float:
    """Parts of one address are missing together, and often share a word in their names."""
    together = float(((street.codes == MISSING) == (part.codes == MISSING)).mean())
    return together + 0.1 * len(set(header_words(street.name)) & set(header_words(part.name)))


def _find_coordinates(found: Findings) -> None:
    def extent(column: SampleColumn) -> float:
        return max(abs(column.numbers[0]), abs(column.numbers[-1]))

    def is_coordinate(column: SampleColumn) -> bool:
        is_precise = column.share(_COORDINATE) >= 0.15 or column.hinted("latitude", "longitude")
        return is_precise and len(column.numbers) >= 0.9 * len(column.values) and 1 < extent(column) <= 180

    def northness(column: SampleColumn) -> float:
        middle = abs(column.numbers[len(column.numbers) // 2])
        # Few people live beyond 66°. Where both would fit, the choice only stretches distances a little.
        guess = -1 if middle > 66 else middle / 100
        return guess + 2 * column.hinted("latitude") - 2 * column.hinted("longitude") - 9 * (extent(column) > 90)

    candidates = ranked(filter(is_coordinate, found.open), lambda c: 1 + c.hinted("latitude", "longitude"), 0)
    # The two ends of a segment have much the same latitude.
    others = [c for c in candidates[1:] if len(candidates) == 2 or abs(extent(c) - extent(candidates[0])) > 0.5]
    pair = sorted(candidates[:1] + others[:1], key=northness)
    if len(pair) == 2 and extent(pair[1]) <= 90 and not found.first("latitude"):
        found.take(pair[1], "latitude")
        found.take(pair[0], "longitude")
