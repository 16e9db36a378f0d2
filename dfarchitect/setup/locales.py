"""Chooses the locale from countries, postal codes, states and streets; neutral where they leave doubt."""

import re
from collections import Counter
from functools import partial

from dfarchitect.setup import vocabulary
from dfarchitect.setup.findings import Findings
from dfarchitect.setup.places import BRITISH_POSTCODE, CANADIAN_POSTCODE
from dfarchitect.setup.shapes import COUNTRY
from qkb.countries import NEUTRAL, locale_for

_ENDINGS = {
    "en_GB": re.compile(rf"(?:.*[ ,])?{BRITISH_POSTCODE}(?:,? \D+)?"),
    "en_CA": re.compile(rf"(?:.*[ ,])?{CANADIAN_POSTCODE}(?:,? \D+)?"),
    "en_US": re.compile(r"\d{5}-\d{4}|.*[ ,][a-z]{2},? \d{5}(?:-\d{4})?(?:,? \D+)?"),
}
_ZIP = re.compile(r"\d{5}(?:-?\d{4}|\.0)?")
_AMERICAN_PHONE = re.compile(r"(?:\+?1[ .-]?)?\(?[2-9]\d\d[ )./-]+\d{3}[ .-]\d{4}.*")
_MAJORITY = 0.7


def choose_locale(found: Findings) -> str:
    for column in found.columns:
        if found.reasons.get(column) == COUNTRY and column.fill >= 0.5:
            [(locale, count)] = Counter(map(locale_for, column.values)).most_common(1)
            return locale if locale and count >= _MAJORITY * len(column.values) else NEUTRAL
    for column in found.holding("postal_code", "city_state_postal", "address"):
        for locale, ending in _ENDINGS.items():
            if column.share(ending) >= _MAJORITY:
                return locale
        for locale in ("en_US", "en_CA"):
            if column.share_of_words(partial(_ends_in_state_code, locale)) >= _MAJORITY:
                return locale
    postal, street = found.first("postal_code"), found.first("address")
    may_be_zip = not postal or postal.share(_ZIP) >= 0.5
    if state := found.first("state"):
        for locale in _ENDINGS:
            if state.share_in(vocabulary.listed(locale, "states")) >= 0.85 and (may_be_zip or locale != "en_US"):
                return locale
    if street and may_be_zip and street.share_of_words(_is_english_street) >= 0.5:
        phones = found.holding("phone")
        if postal or any(phone.share(_AMERICAN_PHONE) >= _MAJORITY for phone in phones):
            return "en_US"
    return NEUTRAL


def _ends_in_state_code(locale: str, words: list[str]) -> bool:
    """In Italy too, but there a postal code comes before the town."""
    is_code = len(words[-1]) == 2 and words[-1] in vocabulary.listed(locale, "states")
    return is_code and not any(word.isdigit() and len(word) == 5 for word in words)


def _is_english_street(words: list[str]) -> bool:
    """A number, a name and only then a type, unlike `12 avenue Foch`."""
    return words[0].isdigit() and not vocabulary.listed("en_US", "street_types").isdisjoint(words[2:])
