"""The cities that a locale knows, and the states and cities that postal codes belong to."""

import sys
from collections.abc import Collection
from functools import cache, cached_property

from qkb.errors import KnowledgeError
from qkb.folding import key_of
from qkb.layers import Layers


class Gazetteer:
    """The cities of reference/cities.csv. Names are keys, and an empty state means any."""

    def __init__(self, layers: Layers) -> None:
        self._layers = layers
        self._states_by_letter: dict[str, str] = layers.settings.get("states_by_postal_letter", {})

    @cached_property
    def _listed(self) -> dict[str, set[str]]:
        cities: dict[str, set[str]] = {"": set()}
        for name, state in self._layers.rows("reference/cities.csv", 2):
            key = name if name.isupper() and name.isalpha() and name.isascii() else key_of(name)
            cities[""].add(key)
            cities.setdefault(state, set()).add(key)
        return cities

    def cities(self, state: str) -> Collection[str]:
        return self._listed.get(state) or self._listed[""]

    def city_of(self, postal_code: str, state: str) -> str:
        return ""

    def states_of(self, postal_code: str) -> list[str]:
        return self._states_by_letter.get(postal_code[:1], "").split()


class ZipCodeGazetteer(Gazetteer):
    """Adds the cities of the zipcodes package, a state at a time, as values ask for them."""

    def __init__(self, layers: Layers, states: list[str]) -> None:
        super().__init__(layers)
        self._states = states
        self._cities: dict[str, frozenset[str]] = {}

    def cities(self, state: str) -> Collection[str]:
        if state not in self._cities:
            known = [_zip_codes(one)[0] for one in ([state] if state else self._states)]
            self._cities[state] = frozenset(self._listed.get(state, ())).union(*known)
        return self._cities[state]

    def city_of(self, postal_code: str, state: str) -> str:
        states = [state] if state else self.states_of(postal_code)
        return _zip_codes(states[0])[1].get(postal_code[:5], "") if states else ""

    def states_of(self, postal_code: str) -> list[str]:
        return self._states_by_area.get(postal_code[:3], [])

    @cached_property
    def _states_by_area(self) -> dict[str, list[str]]:
        states: dict[str, list[str]] = {}
        for state in self._states:
            for area in {code[:3] for code in _zip_codes(state)[1]}:
                states.setdefault(area, []).append(state)
        return states


@cache
def _zip_codes(state: str) -> tuple[frozenset[str], dict[str, str]]:
    """A state's cities, and the main city of each of its ZIP codes."""
    import zipcodes

    records = zipcodes.filter_by(state=state)
    names = {name for record in records for name in (record["city"], *record["acceptable_cities"])}
    keys = {name: sys.intern(key_of(name)) for name in names}
    return frozenset(keys.values()), {record["zip_code"]: keys[record["city"]] for record in records}


def load_gazetteer(layers: Layers, states: list[str]) -> Gazetteer:
    source = layers.settings.get("gazetteer")
    if source not in (None, "zipcodes"):
        raise KnowledgeError(f"Unknown gazetteer {source!r}.")
    return ZipCodeGazetteer(layers, states) if source else Gazetteer(layers)
