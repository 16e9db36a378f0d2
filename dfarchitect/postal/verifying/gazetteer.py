"""What the directory, the ZIP code list and the knowledge base together know of cities and postal codes."""

import re
from collections.abc import Iterable
from functools import cached_property, lru_cache
from typing import NamedTuple

from dfarchitect.postal import zip_codes
from dfarchitect.postal.directory.lookup import Directory
from dfarchitect.postal.directory.postal_codes import Code, read_code
from dfarchitect.postal.directory.records import Place
from dfarchitect.postal.street_keys import city_key
from dfarchitect.postal.verifying.spelling import near_cities
from dfarchitect.postal.zip_codes import ZipCode
from qkb.addresses.places import classify_place_word
from qkb.folding import fold, key_of
from qkb.knowledge import KnowledgeBase

_AREA = re.compile(r"[A-Z]+")


class District(NamedTuple):
    """A ZIP code, or the first half of a Canadian or British code."""

    code: Code
    zip_code: ZipCode | None
    places: tuple[Place, ...]
    states: tuple[str, ...]
    names: dict[str, str]
    """The cities that go with it, by key. The main one comes first."""


class City(NamedTuple):
    name: str
    state: str
    zip_codes: tuple[ZipCode, ...]
    places: tuple[Place, ...]


class Gazetteer:
    """For one country."""

    def __init__(self, kb: KnowledgeBase, directory: Directory | None) -> None:
        self._kb, self._directory = kb, directory
        self._places = kb.places
        self.country = self._places.home_country
        self.cities = lru_cache(maxsize=1 << 14)(self._cities)
        self.state = lru_cache(maxsize=1 << 10)(self._state)
        self._city_names = lru_cache(maxsize=128)(self._read_city_names)

    def is_blank(self, text: str | None) -> bool:
        return not text or text.lower() in self._kb.placeholders or not key_of(text).strip("0")

    def code(self, text: str) -> Code | None:
        return read_code(text, self.country) or read_code(self._places.postal_codes.standard(text), self.country)

    def district(self, code: Code) -> District:
        listed = zip_codes.zip_code(code.district) if self.country == "US" else None
        places = self._directory.places_of_code(code.district, self.country) if self._directory else ()
        names = [listed.city, *listed.other_cities] if listed else []
        states = [listed.state] if listed else []
        if self.country == "CA":
            states = self._places.gazetteer.states_of(code.district)
        states = list(dict.fromkeys(filter(None, [*states, *(place.state for place in places)])))
        return District(code, listed, places, tuple(states), _by_key([*names, *(place.city for place in places)]))

    def standard_city(self, text: str) -> str:
        """With the user's aliases, and the built-in ones such as NYC."""
        return self._kb["city"].standardize(text) or text

    def near_cities(self, name: str, state: str) -> list[City]:
        names = self._city_names(state) if state or self.country == "GB" else {}
        return [city for near in near_cities(name, names) if len(name) > 4 for city in self.cities(near, state)]

    def is_part_of_a_name(self, city: str, district: District) -> bool:
        """Outside the US, a district's places have names such as Ottawa West, or lie in Greater London."""
        words = f" {' '.join(fold(city).split())} "
        names = (name for place in district.places for name in (place.city, place.county))
        return self.country != "US" and any(words in f" {' '.join(fold(name).split())} " for name in names)

    def may_be_post_town(self, city: City, district: District) -> bool:
        """A British post town serves villages in the districts around it, and no open file lists which."""
        area = _AREA.findall(district.code.district)[:1]
        beside = {place.district for place in city.places if _AREA.findall(place.district)[:1] == area}
        return self.country == "GB" and len(beside) > 1

    def _state(self, text: str) -> str | None:
        """Its two letters; None if it is no state. A British county plays no part."""
        if self.country == "GB":
            return ""
        states = self._places.states.entries
        return states.get(key_of(text)) or states.get(key_of(self._kb["state"].standardize(text) or ""))

    def _cities(self, name: str, state: str) -> tuple[City, ...]:
        """The cities of that name: one in the state, or one for each state if none is given."""
        key = city_key(name)
        places = self._directory.places_of_city(name, state, self.country) if self._directory and key else ()
        states = [state] if state or self.country == "GB" else sorted({place.state for place in places})
        found = []
        for one in states or self._all_states:
            codes = zip_codes.zip_codes_of(name, one) if self.country == "US" else ()
            own = tuple(place for place in places if place.state in (one, ""))
            names = _by_key(
                [*(n for code in codes for n in (code.city, *code.other_cities)), *(place.city for place in own)]
            )
            if key in names or own or self._is_listed(name, one):
                found.append(City(names.get(key) or self.standard_city(name), one, codes, self._around(own, codes)))
        return tuple(found)

    def _around(self, places: tuple[Place, ...], codes: tuple[ZipCode, ...]) -> tuple[Place, ...]:
        """A directory may file a ZIP code's streets under another of its names."""
        if not self._directory:
            return places
        others = (place for code in codes for place in self._directory.places_of_code(code.code, "US"))
        return tuple(sorted({*places, *others}, key=lambda place: (place[:4], place.ids)))

    def _is_listed(self, name: str, state: str) -> bool:
        if self.country == "US":
            return False
        words = [classify_place_word(word, self._places) for word in name.split()]
        return bool(words) and self._places.knows_city(words, state)

    def _read_city_names(self, state: str) -> dict[str, str]:
        codes = zip_codes.cities_of(state).values() if self.country == "US" else ()
        listed = (name for of_city in codes for name in (of_city[0].city, *of_city[0].other_cities))
        return _by_key([*listed, *(self._directory.cities(state, self.country) if self._directory else ())])

    @cached_property
    def _all_states(self) -> list[str]:
        return sorted(set(self._places.states.entries.values()))


def _by_key(names: Iterable[str]) -> dict[str, str]:
    by_key: dict[str, str] = {}
    for name in filter(None, names):
        by_key.setdefault(city_key(name), name)
    return by_key
