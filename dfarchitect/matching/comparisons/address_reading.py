"""Reads the columns of an address into the parts that are compared."""

from __future__ import annotations

import re
from collections.abc import Collection
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any

from dfarchitect.cleansing.batches import transposed
from dfarchitect.cleansing.knowledge import Results, Values, Work
from dfarchitect.matching.comparisons.street_spelling import in_full
from qkb.folding import key_of
from qkb.words import WordTable

if TYPE_CHECKING:
    from qkb.knowledge import KnowledgeBase

STREET_PARTS = ("number", "street", "way", "direction", "unit", "city", "state", "postal")
_PLACE_PARTS = ("city", "state", "postal")
_SHORT_LINE = re.compile(r"(?:[\w.]+ ){0,3}[A-Za-z.]{3,}|(?:[\w.]+ ){0,2}[A-Za-z.]+")
"""Too short to hold a street and a city, and not ending in a state or a postal code."""


@lru_cache(maxsize=8)
def street_vocabulary(kb: KnowledgeBase) -> Collection[str]:
    return WordTable(kb.layers, "street_types", "address").entries.keys()


def _streets(kb: KnowledgeBase, values: Values) -> Results:
    whole: Any = kb["address"]
    # British and neutral rules find the street's own parts while they look for the town.
    short, rows = (whole.of_street_lines() if kb.locale in ("en_US", "en_CA") else whole), []
    for value in map(in_full, values) if kb.locale == "neutral" else values:
        key = (short if _SHORT_LINE.fullmatch(" ".join((value or "").split())) else whole).match_key(value, 95)
        parts = key._asdict() if key and hasattr(key, "_asdict") else {}
        street = parts.get("street") or parts.get("building") or ""
        number, direction = parts.get("number"), parts.get("pre_direction") or parts.get("post_direction")
        if parts.get("box") and not (street and number):
            number, street = parts["box"], "BOX"
        unit = parts.get("unit") or ""
        if not street and len(unit) > 4 and unit.isalpha():
            # With no number and no known type, a street is left over as if it were a unit.
            street, unit = unit, ""
        found = (number, street.rstrip("."), parts.get("street_type"), direction, unit)
        place = (parts.get("city"), parts.get("state"), _postal_key(parts.get("postal_code")))
        rows.append([part or None for part in (*found, *place)])
    return transposed(rows)


def _places(kb: KnowledgeBase, values: Values) -> Results:
    parsed = [kb["city_state_postal"].parse(value) for value in values]
    works = {"city": _cities, "state": _states, "postal_code": _postal_codes}
    return [work(kb, [tokens[token] for tokens in parsed])[0] for token, work in works.items()]


def _cities(kb: KnowledgeBase, values: Values) -> Results:
    rules = kb["city"]

    def city(value: str) -> str | None:
        if len(value) > 4 and value.isascii() and value.isalpha() and not kb.layers.own.tables:
            return value.upper()
        key = rules.match_key(value, 95)
        return key[0] if key else None

    return [[value and city(value) for value in values]]


def _states(kb: KnowledgeBase, values: Values) -> Results:
    standard = cache(kb["state"].standardize)
    return [[key_of(standard(value) or "") or None for value in values]]


def _postal_codes(_: KnowledgeBase, values: Values) -> Results:
    return [list(map(_postal_key, values))]


def _postal_key(text: str | None) -> str | None:
    """Without a ZIP+4's last four, and without leading zeros, which spreadsheets drop."""
    key = key_of((text or "").removesuffix(".0"))
    return (key[:-4] if key.isdigit() and len(key) in (8, 9) else key).lstrip("0") or None


def _plain(_: KnowledgeBase, values: Values) -> Results:
    return [[key_of(value or "").lstrip("0") or None for value in values]]


READERS: dict[str, tuple[Work, tuple[str, ...]]] = {
    "house_number": (_plain, ("number",)),
    "city": (_cities, ("city",)),
    "state": (_states, ("state",)),
    "postal_code": (_postal_codes, ("postal",)),
    "city_state_postal": (_places, _PLACE_PARTS),
    "address": (_streets, STREET_PARTS),
    "address_line_2": (_streets, STREET_PARTS),
}
"""By what a column holds, how it is read and into which parts. Of two that give a part, the earlier counts."""
