"""The last line of an address."""

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import NamedTuple

from qkb.pattern_definition import PatternDefinition
from qkb.places import (
    COUNTRY,
    POSTAL_CODE,
    STATE,
    Places,
    city_sound,
    classify_place_word,
    skip_separators,
)
from qkb.spelling import shorten, skeleton
from qkb.words import Word


class PlaceKey(NamedTuple):
    city: str
    state: str
    postal_code: str


class CityStatePostal(PatternDefinition[PlaceKey]):
    title = "City, state and postal code"
    tokens = ("city", "state", "postal_code")
    catch_all = "city"

    @cached_property
    def _places(self) -> Places:
        return Places(self._layers)

    def _classify(self, text: str) -> Word:
        return classify_place_word(text, self._places)

    def _pattern(self, words: list[Word]) -> str:
        kinds = [word.kind for word in words]
        end = skip_separators(words, len(words))
        if (country := self._places.countries.ending_at(words, end)) and country[0]:
            kinds[country[0] : end] = COUNTRY * (end - country[0])
            end = skip_separators(words, country[0])
        last = end
        while end and kinds[end - 1] in "59,-":
            end -= 1
        if state := self._places.states.ending_at(words, end):
            start = state[0]
            if self._is_state(words, start, end):
                kinds[start:end] = STATE * (end - start)
                # After a state, four digits are a ZIP code that lost its leading zero.
                if last > end and kinds[last - 1] == "9" and len(words[last - 1].key) == 4:
                    kinds[last - 1] = POSTAL_CODE
        return "".join(kinds)

    def _is_state(self, words: list[Word], start: int, end: int) -> bool:
        """Not if its name is the whole city (New York) or the end of one (Port Washington)."""
        if (start and not words[start - 1].key) or sum(len(word.key) for word in words[start:end]) == 2:
            return True
        if start:
            return 0 not in self._places.city_starts(words, end, "")
        state = self._places.states.entries["".join([word.key for word in words[:end]])].standard
        postal_code = words[-1].key[:5]
        city = self._places.gazetteer.city_of_postal_code.get(postal_code)
        if city:
            return city != "".join([word.key for word in words[:end]])
        return 0 not in self._places.city_starts(words, end, state)

    def _standardize(self, value: str) -> str:
        words, plan = self._read(value)
        found = self._words_by_token(value)
        country = [word for word, kind in zip(words, plan.pattern, strict=True) if kind == COUNTRY]
        city = found["city"][: len(found["city"]) - len(country)]
        region = [
            self._places.standard_state(found["state"]),
            self._places.standard_postal_code(found["postal_code"]),
        ]
        lines = [
            self._places.standard_city(city[: skip_separators(city, len(city))] if country else city),
            " ".join(filter(None, region)),
            self._places.standard_country(country),
        ]
        return ", ".join(filter(None, lines))

    def _strictest_key(self, value: str) -> PlaceKey | None:
        words, plan = self._read(value)
        found = self._words_by_token(value)
        country = [word for word, kind in zip(words, plan.pattern, strict=True) if kind == COUNTRY]
        if self._places.standard_country(country) == self._places.home_country:
            del found["city"][-len(country) :]
        key = PlaceKey(
            self._places.city_key(found["city"]),
            self._places.standard_state(found["state"]),
            self._places.standard_postal_code(found["postal_code"]),
        )
        return key if key.state or key.postal_code or any(map(str.isalpha, key.city)) else None

    def _loosening_steps(self) -> Mapping[int, Callable[[PlaceKey], PlaceKey]]:
        def ignore_spelling_and_postal_code(key: PlaceKey) -> PlaceKey:
            return PlaceKey(
                city_sound(key.city), key.state, "" if key.city and key.state else key.postal_code
            )

        return {
            90: lambda key: key._replace(postal_code=key.postal_code[:5]),
            85: ignore_spelling_and_postal_code,
            70: lambda key: key._replace(city=skeleton(key.city)),
            60: lambda key: key._replace(city=shorten(key.city, 6), postal_code=key.postal_code[:3]),
            50: lambda key: key._replace(city=shorten(key.city, 4)),
        }
