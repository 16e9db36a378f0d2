"""A city's name."""

from collections.abc import Callable, Mapping

from qkb.addresses.places import as_typed, city_sound
from qkb.place_definition import PlaceDefinition
from qkb.spelling import shorten, skeleton

CityKey = tuple[str]


class City(PlaceDefinition[CityKey]):
    title = "City"
    tokens = ("city",)
    catch_all = "city"
    word_tables = ("city_aliases",)

    def _standardize(self, value: str) -> str:
        return self._places.standard_city(as_typed(self._words_by_token(value)["city"]))

    def _strictest_key(self, value: str) -> CityKey | None:
        key = self._places.city_key(value)
        return (key,) if any(map(str.isalpha, key)) else None

    def _loosening_steps(self) -> Mapping[int, Callable[[CityKey], CityKey]]:
        return {
            85: lambda key: (city_sound(key[0]),),
            70: lambda key: (skeleton(key[0]),),
            60: lambda key: (shorten(key[0], 6),),
            50: lambda key: (shorten(key[0], 4),),
        }
