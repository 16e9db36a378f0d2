"""The cities that a country's postal service knows."""

import sys
from functools import cache
from typing import NamedTuple

from qkb.errors import KnowledgeError
from qkb.folding import key_of


class Gazetteer(NamedTuple):
    states_of_city: dict[str, str]
    """By a city's key, the codes of the states that have such a city, as ` IL MO`."""
    city_of_postal_code: dict[str, str]
    state_of_postal_area: dict[str, str]
    """By the first three digits of a postal code."""


@cache
def load_gazetteer(source: str, states: tuple[str, ...]) -> Gazetteer:
    if source != "zipcodes":
        raise KnowledgeError(f"Unknown gazetteer {source!r}.")
    import zipcodes

    gazetteer = Gazetteer({}, {}, {})
    # A state at a time, because all 42,000 records at once take some 70 MB.
    for state in states:
        names: set[str] = set()
        for record in zipcodes.filter_by(state=state):
            names.update((record["city"], *record["acceptable_cities"]))
            gazetteer.city_of_postal_code[record["zip_code"]] = sys.intern(key_of(record["city"]))
            gazetteer.state_of_postal_area[record["zip_code"][:3]] = state
        for key in set(map(key_of, names)):
            gazetteer.states_of_city[key] = f"{gazetteer.states_of_city.get(key, '')} {state}"
    return gazetteer
