"""Mark where an address's street line ends and its city, state, postal code and country are.

Word classes alone cannot tell: CT is a court or Connecticut, and Washington a street, city or state.
"""

import re

from qkb.places import CITY, COUNTRY, POSTAL_CODE, STATE, Places, phrase_key, skip_separators
from qkb.words import COMMA, Word

# Classes are explained in patterns/address.toml.
_TAKES_A_NUMBER = "UF#nBPrRX"
_STREET_WORDS = "TAtXDdF"
_PLAIN_STREET = re.compile(r"[95H]f?[Dd]?[?OIt]+[TA]D?")
_FINISHED_STREET = re.compile(r".*(?:[^95H,Dd][Dd]?[TAtX][Dd]?|[UF#BRX][95HIh]|[hu]|[Oo]F)")
_ONLY_STREET_WORDS = re.compile(r"[TAtXF]|[Ddn]+|^[?t][TA]")
_HAS_STREET_NAME = re.compile(r"[^95HfDd]|[95H].*[95H]")


def mark_last_line(words: list[Word], pattern: str, places: Places) -> str:
    if _PLAIN_STREET.fullmatch(pattern):
        return pattern
    kinds = list(pattern)
    end = skip_separators(words, len(words))

    country = places.countries.ending_at(words, end)
    if country and _is_country(words, pattern, country[0], end, places):
        kinds[country[0] : end] = COUNTRY * (end - country[0])
        end = skip_separators(words, country[0])

    postal_code = ""
    if (start := _postal_code_start(words, pattern, end, places)) < end:
        postal_code = words[start].key[:5]
        kinds[start:end] = POSTAL_CODE * (end - start)
        end = skip_separators(words, start)

    state = ""
    found = places.states.ending_at(words, end)
    if found and _is_state(words, pattern, found[0], end, found[1].standard, postal_code, places):
        state = found[1].standard
        kinds[found[0] : end] = STATE * (end - found[0])
        end = skip_separators(words, found[0])
        if end and not postal_code and (start := _postal_code_start(words, pattern, end, places)) < end:
            kinds[start:end] = POSTAL_CODE * (end - start)
            end = skip_separators(words, start)

    if end:
        start = _city_start(words, pattern, end, state, postal_code, places)
        kinds[start:end] = CITY * (end - start)
    return "".join(kinds)


def _is_country(words: list[Word], pattern: str, start: int, end: int, places: Places) -> bool:
    if not start:
        return True
    state = places.states.ending_at(words, end)
    if state and state[0] < start:  # New Mexico
        return False
    return pattern[start - 1] in "5," or places.states.ending_at(words, start) is not None


def _postal_code_start(words: list[Word], pattern: str, end: int, places: Places) -> int:
    if not end or pattern[end - 1] not in "59":
        return end
    start = end - 1
    if pattern[start] == "9":
        if len(words[start].key) not in (4, 8):
            return end
        before = skip_separators(words, start)
        if before > 1 and pattern[before - 1] == "5" and len(words[before - 1].key) == 5:
            start = before - 1
        else:
            # After a state these digits are a ZIP code that lost its leading zero.
            state = places.states.ending_at(words, before)
            if not state or not state[0]:
                return end
            if pattern[before - 1] == "?":
                return start
            known_city = places.city_starts(words, skip_separators(words, state[0]), state[1].standard)
            return start if any(_leaves_a_street(pattern, at) for at in known_city) else end
    takes_it = start and pattern[start - 1] in _TAKES_A_NUMBER
    if takes_it and words[start - 1].key not in places.states.entries:
        return end
    return start


def _is_state(
    words: list[Word], pattern: str, start: int, end: int, state: str, postal_code: str, places: Places
) -> bool:
    key = phrase_key(words[start:end])
    before = skip_separators(words, start)
    if len(key) == 2:
        if pattern[start] not in _STREET_WORDS:
            return bool(
                postal_code or before < start or not start or _HAS_STREET_NAME.search(pattern, 0, start)
            )
        # CT, NE, FL and the like are street words too.
        if before < start and pattern[before - 1] not in "TA":
            return True
        if not start or any(_leaves_a_street(pattern, at) for at in places.city_starts(words, before, state)):
            return True
        return pattern[before - 1] not in "TAOo" and bool(_FINISHED_STREET.match(pattern, 0, before - 1))
    if before and any(_leaves_a_street(pattern, at) for at in places.city_starts(words, before, state)):
        return True
    if postal_code and places.gazetteer.city_of_postal_code.get(postal_code) == key:
        return False
    if not before or _ends_a_street(pattern, before):
        return start not in places.city_starts(words, end, state)
    if any(at < start for at in places.city_starts(words, end, "")):  # Port Washington
        return False
    return before < start or bool(_FINISHED_STREET.match(pattern, 0, start))


def _ends_a_street(pattern: str, end: int) -> bool:
    return _FINISHED_STREET.fullmatch(pattern, 0, end) is not None


def _leaves_a_street(pattern: str, start: int) -> bool:
    """Whether what comes before a city at `start` is nothing, or more than a house number."""
    if not start or pattern[start - 1] == COMMA:
        return True
    return pattern[start - 1] not in "#B" and _HAS_STREET_NAME.search(pattern, 0, start) is not None


def _city_start(
    words: list[Word], pattern: str, end: int, state: str, postal_code: str, places: Places
) -> int:
    """Where a known city starts, or `end`: the rules then place an unknown one by its position."""
    if pattern[end - 1] in "95Hh":
        return end
    is_street_line = pattern[0] in "95H" and COMMA not in pattern and not state and not postal_code
    if is_street_line and not _FINISHED_STREET.match(pattern, 0, end - 1):
        # No city can follow yet, and the gazetteer need not be loaded to learn that.
        return end
    if postal_code and not state:
        state = places.gazetteer.state_of_postal_area.get(postal_code[:3], "")
    starts = [at for at in places.city_starts(words, end, state) if _leaves_a_street(pattern, at)]
    if not state:
        # Somewhere there is a town called Street, or West.
        starts = [at for at in starts if not _ONLY_STREET_WORDS.fullmatch(pattern, at, end)]
    if not state and not postal_code:
        starts = [at for at in starts if not at or pattern[at - 1] == COMMA or _ends_a_street(pattern, at)]
    if not starts:
        return end
    if len(starts) > 1 and starts[0] and pattern[starts[0] - 1] != COMMA:
        # In "Main St N Chicago" or "Main St Charles", the street may need the city's first word.
        city = places.gazetteer.city_of_postal_code.get(postal_code)
        for start in starts:
            if city == phrase_key(words[start:end]):
                return start
        if (pattern[starts[0]] == "D" and not city) or (
            pattern[starts[0]] == "T" and pattern[starts[0] - 1] in "?O"
        ):
            return starts[1]
    return starts[0]
