"""Reads personal names into the parts and traits that are compared."""

from __future__ import annotations

import re
import zlib
from typing import TYPE_CHECKING, cast

from dfarchitect.cleansing.batches import transposed
from dfarchitect.cleansing.knowledge import Results, Values
from qkb.folding import fold, key_of, latin_key
from qkb.reference_tables import word_counts
from qkb.words import WordTable

if TYPE_CHECKING:
    from qkb.definitions.name import Name
    from qkb.knowledge import KnowledgeBase
    from qkb.names.counts import PersonalNames

TRAITS = {"formal": "UINTEGER[]", "sex": "TINYINT", "common": "BOOLEAN", "title": "TINYINT"}
_GENERATIONS = {"SR": 1, "I": 1, "JR": 2, "II": 2, "III": 3, "IV": 4, "V": 5}
_COMMON_PER_MILLION = 20
_SEX_BY_TITLE = 2
# Some of these are names or initials too, so they are titles only before two more words.
_FOREIGN_TITLE = re.compile(
    r"(?:(?P<woman>dña\.?|dna\.|d\.?ª|doña|pani|sig\.ra|sig\.na|dott\.ssa|mevr\.?|mw\.|fru)"
    r"|pan|sig\.|dott\.|(?P<letter>[md]\.))\s+(?P<rest>(?P<next>\S+)\s+\S.*)",
    re.IGNORECASE,
)
_EAST_ASIAN = re.compile(r"[\u3005\u3040-\ud7af]{2,7}")
_PATRONYMIC = re.compile(r".{2,}(?:[OE]VICH|[OE]VNA|ICHNA)")


def whole_names(kb: KnowledgeBase, values: Values) -> Results:
    names, rows = _names(kb), []
    for value in values:
        given, middle, family, marks = _whole_name(kb, value or "")
        traits = (*_traits(names, given, marks), _title(kb, "name", _with_english_title(names, value or "")))
        rows.append((given or None, middle or None, family or None, _generation(marks), *traits))
    return transposed(rows)


def _whole_name(kb: KnowledgeBase, value: str) -> list[str]:
    if not value.isascii() and _EAST_ASIAN.fullmatch(joined := key_of(value)):
        # The space is often left out, so the length alone decides where the family name ends.
        end = 2 if len(joined) > 3 else 1
        return [joined[end:], "", joined[:end], ""]
    given, middle, family, marks = _parts(kb, "name", _with_english_title(_names(kb), value))
    if not value.isascii() and middle and " " not in middle and _PATRONYMIC.fullmatch(family):
        return [given, middle, family, marks] if _PATRONYMIC.fullmatch(middle) else [middle, family, given, marks]
    return [given, middle, family, marks]


def _with_english_title(names: PersonalNames, value: str) -> str:
    if not (found := _FOREIGN_TITLE.fullmatch(value)):
        return value
    if not found["letter"]:
        return f"{'Ms' if found['woman'] else 'Mr'} {found['rest']}"
    # Whether M. is Monsieur or an initial, M. Paul Vask is known as Paul.
    key = key_of(found["next"])
    return found["rest"] if len(key) > 1 and names.given_frequency(key) > names.family_frequency(key) / 3 else value


def given_names(kb: KnowledgeBase, values: Values) -> Results:
    names, rows = _names(kb), []
    special = WordTable(kb.layers, "name").entries
    for value in values:
        if value and value.isascii() and value.isalpha() and value.upper() not in special:
            given, middle, marks, title = value.upper(), "", "", 0
        else:
            given, middle, _, marks = _parts(kb, "given_name", value)
            title = _title(kb, "given_name", value or "")
        rows.append((given or None, middle or None, _generation(marks), *_traits(names, given, marks), title))
    return transposed(rows)


def family_names(kb: KnowledgeBase, values: Values) -> Results:
    keys = [_parts(kb, "family_name", value) for value in values]
    return [[key[2] or None for key in keys], [_generation(key[3]) for key in keys]]


def middle_names(_: KnowledgeBase, values: Values) -> Results:
    return [[_in_latin(" ".join(fold(value or "").split())) or None for value in values]]


def suffixes(kb: KnowledgeBase, values: Values) -> Results:
    keys = (kb["name"].match_key(f"Ada Vask {value}", 95) if value else None for value in values)
    return [[_generation(key[-1]) if key else None for key in keys]]


def _parts(kb: KnowledgeBase, definition: str, value: str | None) -> list[str]:
    """Given, middle and family names, and marks."""
    return [_in_latin(part) for part in (*(kb[definition].match_key(value, 95) or ()), "", "", "", "")[:4]]


def _in_latin(words: str) -> str:
    """DuckDB measures likeness in bytes, by which all Cyrillic or Greek words are half alike."""
    return words if words.isascii() else " ".join(map(latin_key, words.split()))


def _names(kb: KnowledgeBase) -> PersonalNames:
    return cast("Name", kb["name"]).names


def _title(kb: KnowledgeBase, definition: str, value: str) -> int:
    """Positive for a woman's and negative for a man's. Beside a given name, a match key may leave it out."""
    gender = cast("Name", kb[definition]).title_gender(value)
    return (gender == "female") - (gender == "male")


def _generation(marks: str) -> int | None:
    return next((_GENERATIONS[mark] for mark in marks.split() if mark in _GENERATIONS), None) if marks else None


def _traits(names: PersonalNames, given: str, marks: str) -> tuple[list[int] | None, int, bool]:
    """The formal names that a known name may stand for; the sex; and whether the name is common.

    The sex is positive for a woman and negative for a man: 2 by a title, and 1 by a common name of one gender.
    """
    frequency = names.given_frequency(given)
    common, formal = frequency >= _COMMON_PER_MILLION, names.formal_names(given)
    if common:  # Carl and Karl are one name.
        formal |= {names.given_key(given).lower()}
    share = word_counts("given_names", 2, 3).get(given, 50) if common else 50
    numbers = sorted(zlib.crc32(name.encode()) for name in formal) if frequency or len(formal) > 1 else None
    titles = marks.split()
    titled = ("female" in titles or "Mrs." in titles) - ("male" in titles)
    return numbers, _SEX_BY_TITLE * titled or (share >= 90) - (share <= 10), common
