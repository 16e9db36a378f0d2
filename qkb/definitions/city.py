"""A city's name."""

from collections.abc import Callable, Mapping
from functools import cached_property

from qkb.pattern_definition import PatternDefinition
from qkb.places import Places, city_sound, classify_place_word
from qkb.spelling import shorten, skeleton
from qkb.words import Word

CityKey = tuple[str]


class City(PatternDefinition[CityKey]):
    title = "City"
    tokens = ("city",)
    catch_all = "city"

    @cached_property
    def _places(self) -> Places:
        return Places(self._layers)

    def _classify(self, text: str) -> Word:
        return classify_place_word(text, self._places)

    def _standardize(self, value: str) -> str:
        return self._places.standard_city(self._words_by_token(value)["city"])

    def _strictest_key(self, value: str) -> CityKey | None:
        key = self._places.city_key(self._words_by_token(value)["city"])
        return (key,) if any(map(str.isalpha, key)) else None

    def _loosening_steps(self) -> Mapping[int, Callable[[CityKey], CityKey]]:
        return {
            85: lambda key: (city_sound(key[0]),),
            70: lambda key: (skeleton(key[0]),),
            60: lambda key: (shorten(key[0], 6),),
            50: lambda key: (shorten(key[0], 4),),
        }
