"""Mark where a North American street line ends and the city, state, postal code and country are.

Word classes alone cannot tell: CT is a court or Connecticut, and Washington a street, city or state.
"""

import re
from functools import lru_cache
from typing import NamedTuple

from qkb.addresses.places import (
    CITY,
    MILITARY_CITIES,
    POSTAL_CODE,
    STATE,
    Places,
    mark_country,
    phrase_key,
    skip_separators,
)
from qkb.words import COMMA, Word

# Classes are explained in data/en/patterns/address.toml.
_TAKES_A_NUMBER = "UF#nBPrRXs"
_STREET_WORDS = "TAtXDdF"
_PLAIN_STREET = re.compile(r"[95H]f?[Dd]?[?OIt]+[TA]D?(?:,?[U#][9HI]|,?h)?")
_FINISHED_STREET = re.compile(r".*(?:[^95H,Dd][Dd]?[TAtX][Dd]?[Dd]?|[UF#BRXr][95HIh]|[huvqbG]|[Oo]F|L[^,]*[?Dd])")
_ONLY_STREET_WORDS = re.compile(r"[TAtXF]|[Ddn]+|^[?t][TA]")
_HAS_STREET_NAME = re.compile(r"[^95HfDdL]|[95H].*[95H]|[95H]L.")
# Where commas fence the city off, the gazetteer has nothing to add.
_FENCED_CITY = re.compile(r",(?:\?,?|[?t]{2,3},)(?:\?|[^,]5)")
_USUAL_END = re.compile(
    r"(?:,|[?tO][TA]|[U#][9HI]|h)(?P<city>(?:(?<=,)[Td])?[?t]{1,3}),?"
    r"(?P<state>\?|[TFRtD](?=5))(?P<postal_code>5?)$"
)
_HAS_A_DIRECTION = re.compile(r"[95H][Dd][^TA].*[TAX]d$|.*[TAX?]DD?[DI]$|.*,[Dd]$")


class _Usual(NamedTuple):
    """A pattern that ends in city, state and perhaps postal code, if the words bear that out."""

    marked: str
    city_start: int
    city_end: int
    state_at: int
    is_fenced: bool


@lru_cache(maxsize=1 << 13)
def _as_usual(pattern: str) -> _Usual | str | None:
    """The pattern itself if it is only a street line."""
    if _PLAIN_STREET.fullmatch(pattern):
        return pattern
    if not (usual := _USUAL_END.search(pattern)):
        return None
    (start, end), state_at = usual.span("city"), usual.start("state")
    tail = pattern[end:state_at] + STATE + POSTAL_CODE * len(usual["postal_code"])
    is_fenced = _FENCED_CITY.fullmatch(pattern, start - 1) is not None
    return _Usual(pattern[:start] + CITY * (end - start) + tail, start, end, state_at, is_fenced)


def mark_last_line(words: list[Word], pattern: str, places: Places) -> str:
    usual = _as_usual(pattern)
    if isinstance(usual, str):
        return usual
    if usual:
        marked, start, end, state_at, is_fenced = usual
        states, state, city = places.states.entries, words[state_at].key, phrase_key(words[start:end])
        is_plain = states.get(state) == state and city not in states and city not in MILITARY_CITIES
        if end - start > 1 and states.get(words[end - 1].key) == state:
            # "Dayton Ohio, OH" gives the state twice; "Fort Washington, WA" does not.
            is_plain = is_plain and start not in places.city_starts(words, end - 1, state)
        if is_plain and (is_fenced or city in places.gazetteer.cities(state)):
            return marked
        if is_plain and pattern[state_at:] == "?5" and _is_only_state(words, end, state, places):
            kinds = [*pattern[:state_at], STATE, POSTAL_CODE]
            return _mark_city(words, pattern, kinds, end, state, words[-1].key[:5], places)
    return _mark_from_the_right(words, pattern, places)


def _is_only_state(words: list[Word], city_end: int, state: str, places: Places) -> bool:
    """Whether the word before the state is no part of it, as it is in W VA and in Ohio, OH."""
    before, endings = words[city_end - 1].key, places.states.endings
    return len(state) == 2 and before not in endings and before + state not in endings


def _mark_from_the_right(words: list[Word], pattern: str, places: Places) -> str:
    kinds, end = mark_country(words, pattern, places, _is_country)

    postal_code = ""
    if (start := _postal_code_start(words, pattern, end, places)) < end:
        postal_code = words[start].key[:5]
        kinds[start:end] = POSTAL_CODE * (end - start)
        end = skip_separators(words, start)

    state = ""
    found = places.states.ending_at(words, end)
    if found and _is_state(words, pattern, found[0], end, found[1], postal_code, places):
        start, state = found
        if (again := places.states.ending_at(words, skip_separators(words, start))) and again[1] == state:
            # Ohio, OH; but New York, NY is a city.
            is_city = places.city_starts(words, skip_separators(words, start), state)
            start = start if is_city or not again[0] else again[0]
        kinds[start:end] = [kind if kind == COMMA else STATE for kind in kinds[start:end]]
        end = skip_separators(words, start)
        if end and not postal_code and (start := _postal_code_start(words, pattern, end, places)) < end:
            kinds[start:end] = POSTAL_CODE * (end - start)
            end = skip_separators(words, start)
    elif postal_code and end > 2 and len(words[end - 1].key) == 2 and pattern[end - 2 : end] in (",?", ",I"):
        # A mistyped state, which `Places.doubt` reports.
        kinds[end - 1] = STATE
        end = skip_separators(words, end - 1)
    return _mark_city(words, pattern, kinds, end, state, postal_code, places)


def _mark_city(
    words: list[Word], pattern: str, kinds: list[str], end: int, state: str, postal_code: str, places: Places
) -> str:
    if end:
        start = _city_start(words, pattern, end, state, postal_code, places)
        kinds[start:end] = CITY * (end - start)
        if start < end and words[start].key in MILITARY_CITIES:
            # There, Unit 2050 Box 4190 is a mail route like PSC 2050.
            kinds[:start] = "".join(kinds[:start]).replace("U9B", "r9B").replace("U5B", "r5B")
        elif postal_code and not state and 0 < start < end:
            before = skip_separators(words, start)
            if before and words[before - 1].key in places.gazetteer.states_of(postal_code):
                kinds[before - 1] = STATE if pattern[before - 1] == "?" else kinds[before - 1]
    return "".join(kinds)


def _is_country(words: list[Word], pattern: str, start: int, end: int, places: Places) -> bool:
    state = places.states.ending_at(words, end)
    if state and state[0] <= start:  # New Mexico, Georgia
        return False
    before = skip_separators(words, start)
    if places.postal_code_start(words, before) < before or places.states.ending_at(words, before):
        return before < start or before > 1
    if start and before == start:
        return False
    # Lebanon and Peru are towns too.
    if not places.is_foreign(words[start:end]) or (COMMA in pattern[:before] and not _ends_a_street(pattern, before)):
        return True
    return start not in places.city_starts(words, end, "")


def _postal_code_start(words: list[Word], pattern: str, end: int, places: Places) -> int:
    if not end or pattern[end - 1] not in "59HO?":
        return end
    start = places.postal_code_start(words, end)
    if start == end - 2 and not start and pattern[start] == "5":
        return start if end == len(words) else end
    if start == end:
        return _damaged_postal_code_start(words, pattern, end, places) if pattern[end - 1] == "9" else end
    takes_it = start and pattern[start - 1] in _TAKES_A_NUMBER and words[start].key.isdigit()
    return end if takes_it and words[start - 1].key not in places.states.entries else start


def _damaged_postal_code_start(words: list[Word], pattern: str, end: int, places: Places) -> int:
    """Digits after a state are a postal code, though they lost a leading zero or gained a space."""
    start = end - 1
    before = skip_separators(words, start)
    if before > 1 and pattern[before - 1] in "59" and places.postal_codes.fits(phrase_key(words[before - 1 : end])):
        start = before - 1
        if pattern[start] == "5":
            return start
        before = skip_separators(words, start)
    state = places.states.ending_at(words, before)
    if not state or not state[0] or len(phrase_key(words[start:end])) < 3:
        return end
    if pattern[before - 1] == "?" and len(words[start].key) in (4, 8):
        return start
    known_city = places.city_starts(words, skip_separators(words, state[0]), state[1])
    return start if any(_leaves_a_street(pattern, at) for at in known_city) else end


def _is_state(
    words: list[Word], pattern: str, start: int, end: int, state: str, postal_code: str, places: Places
) -> bool:
    key = phrase_key(words[start:end])
    before = skip_separators(words, start)
    if len(key) == 2:
        if pattern[start] not in _STREET_WORDS:
            return bool(postal_code or before < start or not start or _HAS_STREET_NAME.search(pattern, 0, start))
        # CT, NE, FL and the like are street words too.
        if before and before < start and pattern[before - 1] not in "TA":
            return True
        if not start or any(_leaves_a_street(pattern, at) for at in places.city_starts(words, before, state)):
            return True
        return pattern[before - 1] not in "TAOo" and bool(_FINISHED_STREET.match(pattern, 0, before - 1))
    if before and any(_leaves_a_street(pattern, at) for at in places.city_starts(words, before, state)):
        return True
    if postal_code and places.gazetteer.city_of(postal_code, "") == key:
        return False
    if not before or _ends_a_street(pattern, before):
        return start not in places.city_starts(words, end, state)
    if any(at < start for at in places.city_starts(words, end, "")):  # Port Washington
        return False
    return before < start or bool(postal_code and start > 2) or bool(_FINISHED_STREET.match(pattern, 0, start))


@lru_cache(maxsize=1 << 13)
def _ends_a_street(pattern: str, end: int) -> bool:
    return _FINISHED_STREET.fullmatch(pattern, 0, end) is not None


@lru_cache(maxsize=1 << 13)
def _leaves_a_street(pattern: str, start: int) -> bool:
    """Whether what comes before a city at `start` is nothing, or more than a house number."""
    if not start or pattern[start - 1] == COMMA:
        return True
    return pattern[start - 1] not in "#BLs" and _HAS_STREET_NAME.search(pattern, 0, start) is not None


def _city_start(words: list[Word], pattern: str, end: int, state: str, postal_code: str, places: Places) -> int:
    """Where a known city starts, or `end`: the rules then place an unknown one by its position."""
    if pattern[end - 1] in "95Hh(":
        return end
    is_street_line = pattern[0] in "95H" and COMMA not in pattern and not state and not postal_code
    if is_street_line and not _FINISHED_STREET.match(pattern, 0, end - 1):
        # No city can follow yet, and the gazetteer need not be loaded to learn that.
        return end
    if postal_code and not state:
        state = next(iter(places.gazetteer.states_of(postal_code)), "")
    if starts := places.city_starts(words, end, state):
        starts = [at for at in starts if _leaves_a_street(pattern, at)]
    if not state:
        # Somewhere there is a town called Street, or West.
        starts = [at for at in starts if not _ONLY_STREET_WORDS.fullmatch(pattern, at, end)]
    if not state and not postal_code:
        starts = [
            at
            for at in starts
            if not at or pattern[at - 1] == COMMA or _ends_a_street(pattern, at) or _is_apart(pattern, at)
        ]
    if not starts:
        return _misspelled_city_start(words, pattern, end, state, postal_code, places)
    is_second_direction = _HAS_A_DIRECTION.match(pattern, 0, starts[0] + 1)
    # In "Main St S E Lansing", only the postal code tells Lansing from East Lansing.
    splits_a_point = len(starts) > 1 and _ends_in_compass_point(words, pattern, starts[1])
    if splits_a_point and places.gazetteer.city_of(postal_code, state) == phrase_key(words[starts[1] : end]):
        return starts[1]
    if len(starts) > 1 and starts[0] and pattern[starts[0] - 1] != COMMA and not is_second_direction:
        # In "Main St N Chicago" or "Main St Charles", the street may need the city's first word.
        city = places.gazetteer.city_of(postal_code, state)
        for start in starts:
            if city == phrase_key(words[start:end]):
                return start
        if (pattern[starts[0]] == "D" and not city) or (pattern[starts[0]] == "T" and pattern[starts[0] - 1] in "?O"):
            return starts[1]
    start = starts[0]
    if _ends_in_compass_point(words, pattern, start):
        return start
    # A street that has its direction needs no second: this one is of an East Dayton that no list has.
    has_its_direction = start and words[start - 1].standard in ("N", "S", "E", "W")
    return start - 1 if has_its_direction and _HAS_A_DIRECTION.match(pattern, 0, start) else start


def _ends_in_compass_point(words: list[Word], pattern: str, end: int) -> bool:
    """Whether the two words before `end` are one direction, such as S E."""
    return pattern.endswith("DD", 0, end) and words[end - 2].key in "NS" and words[end - 1].key in "EW"


def _is_apart(pattern: str, start: int) -> bool:
    """Whether the words before `start` are a remainder after the street, or no street at all."""
    return not pattern[:start].strip("?") and start > 1


def _misspelled_city_start(
    words: list[Word], pattern: str, end: int, state: str, postal_code: str, places: Places
) -> int:
    """Where the postal code's own city starts, if it is there with one typing error."""
    city = places.gazetteer.city_of(postal_code, state) if postal_code else ""
    if len(city) < 6:
        return end
    typed = ""
    for start in range(end - 1, max(end - 5, -1), -1):
        typed = words[start].key + typed
        if not words[start].key or len(typed) > len(city) + 1:
            break
        if len(typed) >= len(city) - 1 and _leaves_a_street(pattern, start):
            from rapidfuzz.distance import OSA

            if OSA.distance(typed, city) <= 1:
                return start
    return end
