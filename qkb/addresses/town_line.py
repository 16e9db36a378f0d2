"""Mark the town, county, postal code and country of an address outside North America.

There the postal code may come before the town, and the state or county is usually left out.
"""

import re

from qkb.addresses.places import CITY, POSTAL_CODE, STATE, Places, mark_country, skip_separators
from qkb.words import COMMA, Word

# Classes are explained in data/en/patterns/address.toml.
_TAKES_A_NUMBER = "UF#nBPr"
_FINISHED_STREET = re.compile(r"[^,95H][TAtXe]|[^,][95HfhZ]|[bqG]|[95H].*c")
_STILL_A_STREET = re.compile(r"[^,]+[TA]|L|[^,]*c")
_NUMBER = re.compile(r"[95Hfhbq]")


def mark_town_line(words: list[Word], pattern: str, places: Places) -> str:
    kinds, end = mark_country(words, pattern, places, _is_country)

    start, stop = _postal_code_span(words, pattern, end, places)
    kinds[start:stop] = POSTAL_CODE * (stop - start)
    if stop == end:
        end = skip_separators(words, start)
        if not places.home_country and end == start < stop and _looks_like_a_state_code(words, pattern, end):
            kinds[end - 1] = STATE
            end = skip_separators(words, end - 1)
    elif start < stop < end - 1 and not places.home_country and _is_code(words[end - 1]):
        # 00184 Roma RM
        kinds[end - 1] = STATE
        end = skip_separators(words, end - 1)

    pattern = "".join(kinds)
    while (state := places.states.ending_at(words, end)) and _starts_a_place(words, pattern, state[0], places):
        if any(at < state[0] for at in places.city_starts(words, end, "")):  # Bradford on Avon
            break
        kinds[state[0] : end] = STATE * (end - state[0])
        end = skip_separators(words, state[0])
    if start < stop == end:
        end = skip_separators(words, start)

    if end and pattern[end - 1] not in "95HfhZ":
        for start in places.city_starts(words, end, ""):
            if start and pattern[start - 1] == "d":  # North London
                start -= 1
            if _can_be_a_town(pattern, start, end):
                kinds[start:end] = CITY * (end - start)
                break
    return "".join(kinds)


def _can_be_a_town(pattern: str, start: int, end: int) -> bool:
    if not start or pattern[start - 1] in ",Z":
        # Somerset has a town called Street.
        return bool(start) or end > 1 or pattern[0] not in "TAt"
    if pattern[start - 1] in "dDLa" or pattern[end - 1] in "TA" or pattern[start:end] == "t":
        return False
    line = pattern[pattern.rfind(COMMA, 0, start) + 1 : start]
    # After a comma, a known name at the end of plain words is part of a longer one: Little Milton.
    return _FINISHED_STREET.search(line) is not None or (len(line) > 1 and pattern[end:].strip(",")[:1] == "Z")


def _starts_a_place(words: list[Word], pattern: str, start: int, places: Places) -> bool:
    if not start or pattern[start - 1] in ",Z":
        return True
    if pattern[start - 1] in "L95Ha":
        return False
    return bool(
        _FINISHED_STREET.search(pattern, 0, start)
        or places.states.ending_at(words, start)
        or 0 in places.city_starts(words, start, "")
    )


def _is_country(words: list[Word], pattern: str, start: int, end: int, places: Places) -> bool:
    if (state := places.states.ending_at(words, end)) and state[0] < start:  # New South Wales
        return False
    if places.postal_code_start(words, start) < start:
        # 98000 Monaco
        return bool(places.home_country) or start not in places.city_starts(words, end, "")
    if start and pattern[start - 1] != COMMA and "L" in pattern[pattern.rfind(COMMA, 0, start) + 1 : start]:
        # Rue du Canada
        return "5" in pattern[:start]
    return _starts_a_place(words, pattern, start, places)


def _is_code(word: Word) -> bool:
    return len(word.key) == 2 and word.key.isascii() and word.key.isalpha() and word.text.isupper()


def _looks_like_a_state_code(words: list[Word], pattern: str, end: int) -> bool:
    return (
        end > 1
        and len(words[end - 1].key) == 2
        and pattern[:end].rstrip("?")[-1:] in ",TAt"
        and (pattern[end - 2 : end] == "??" or pattern[end - 3 : end] == "?,?")
    )


def _postal_code_span(words: list[Word], pattern: str, end: int, places: Places) -> tuple[int, int]:
    for stop in range(end, 0, -1):
        if pattern[stop - 1] not in "59HO" and (stop < 2 or pattern[stop - 2] not in "5H"):
            continue
        start = places.postal_code_start(words, stop)
        if start == stop - 2 and words[stop - 1].key.isalpha() and not _is_dutch(words, pattern, stop, end):
            continue
        if start < stop and (not words[start].key.isdigit() or _is_no_house(words, pattern, start, stop, end, places)):
            return start, stop
    if end and places.postal_codes.is_partial(words[end - 1].text) and (end == 1 or pattern[end - 2] in ",?tTA"):
        return end - 1, end
    return end, end


def _is_dutch(words: list[Word], pattern: str, stop: int, end: int) -> bool:
    """1012 AB, but not 1012 St Denis or 1900 La Plata."""
    return words[stop - 1].text.isupper() and (pattern[stop - 1] != "T" or stop == end)


def _is_no_house(words: list[Word], pattern: str, start: int, stop: int, end: int, places: Places) -> bool:
    if start and pattern[start - 1] in _TAKES_A_NUMBER:
        return False
    if stop in places.city_starts(words, end, "") or (not start and stop == end):
        return True
    if _STILL_A_STREET.match(pattern, stop, end):
        return False
    if not start:
        return COMMA not in pattern[:end] and len(words[0].key) > 4
    if _NUMBER.search(pattern, 0, start) or pattern[start - 1] == COMMA:
        return True
    return bool(places.city_starts(words, start, "") or places.states.ending_at(words, start))
