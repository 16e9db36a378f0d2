"""Whether a value of unknown kind is an address, a city, a state, a postal code or a country."""

import re
from functools import cached_property
from typing import TYPE_CHECKING

from qkb.countries import country_of
from qkb.folding import key_of
from qkb.places import Places
from qkb.words import WordTable

if TYPE_CHECKING:
    from qkb.knowledge import KnowledgeBase

_POSTAL_CODE = re.compile(r"\d{5}(?:-\d{4})?")
_HOUSE_NUMBER_FIRST = re.compile(r"\d+[A-Za-z]?(?:[-/]\d+)?,? ")
_FOREIGN_STREET = re.compile(
    r"(?:^|\s)(?:rue|calle|avenida|carrera|rua|via|viale|piazza|ulica|ul\.|chemin|boulevard)\s.*\w"
    r"|(?:stra(?:ss|ß)e|str\.|weg|platz|gasse|allee|straat|laan|gracht|gatan|vägen|vej|veien|katu)\s+\d",
    re.IGNORECASE,
)
# Types that mean a street even without a house number. Park, Hill and Lane end other names too.
_PLAIN_STREET = re.compile(
    r"\w\.? (?:street|st|road|rd|avenue|ave|boulevard|blvd|drive|highway|hwy)\.?$", re.I
)


class PlaceKinds:
    def __init__(self, kb: "KnowledgeBase") -> None:
        self._kb = kb
        self._places = Places(kb.layers)

    @cached_property
    def _states(self) -> frozenset[str]:
        return frozenset(WordTable(self._kb.layers, "states").entries)

    def is_postal_code(self, text: str) -> bool:
        """The locale's own, or one whose shape gives its country away."""
        if len(text) > 10:
            return False
        if text.isdigit():
            return len(text) == 5
        return bool(_POSTAL_CODE.fullmatch(text) or country_of(None, text))

    def is_state_code(self, text: str) -> bool:
        return len(text) == 2 and text.isupper() and text in self._states

    def is_street(self, text: str) -> bool:
        return bool(_PLAIN_STREET.search(text))

    def with_digits(self, text: str) -> str | None:
        tokens = self._kb["address"].parse(text)
        street = tokens["street_number"] and tokens["street_name"]
        last_line = tokens["postal_code"] and (tokens["state"] or tokens["city"])
        if tokens["po_box"] or _FOREIGN_STREET.search(text):
            return "address"
        if street and (tokens["street_type"] or tokens["pre_direction"] or tokens["unit"] or last_line):
            return "address"
        if last_line:
            return "address" if tokens["street_type"] else "city"
        if tokens["unit"] and not (tokens["building"] or tokens["street_name"]):
            return "address"
        return "address" if street and _HOUSE_NUMBER_FIRST.match(text) else None

    def of_words(self, text: str) -> str | None:
        key = key_of(text)
        if key in self._states:
            return "state"
        if country_of(text) and (len(key) > 3 or key in ("US", "USA", "UK", "GB", "UAE")):
            return "country"
        if self._is_city(key):
            return "city"
        return "city" if self._is_city_and_state(text) else None

    def _is_city(self, key: str) -> bool:
        return key in self._places.gazetteer.states_of_city

    def _is_city_and_state(self, text: str) -> bool:
        words = text.replace(",", " ").split()
        for count in (1, 2):
            city, state = key_of("".join(words[:-count])), key_of("".join(words[-count:]))
            if city and state in self._states and self._is_city(city):
                return True
        return False
