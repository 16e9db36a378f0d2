"""What an address says about its phone: the area codes to expect, and whether a number's is among them."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from typing import NamedTuple

import phonenumbers

import qkb
from dfarchitect.postal.phones.overlays import with_overlays
from dfarchitect.postal.phones.places import place_of_prefix
from dfarchitect.postal.street_keys import city_key
from dfarchitect.postal.zip_codes import zip_code, zip_digits
from qkb.countries import US_TERRITORIES, country_of, locale_for
from qkb.layers import Layers

FITS, UNKNOWN = "fits", "unknown"
OTHER_AREA, OTHER_STATE, OTHER_COUNTRY = "other area", "other state", "other country"
_STATE_LOCALES = {"US": "en_US", "CA": "en_CA"}
_MISNAMED = {"Washington State": "WA", "Washington D.C.": "DC", "British Colombia": "BC"}
_MILITARY = frozenset({"AA", "AE", "AP"})
_WHOLE_STATES = frozenset(
    {"207", "302", "307", "401", "406", "603", "605", "701", "802", "808", "907", "340", "670", "671", "684"}
)
"""The area codes of the states and territories that have only one."""


class Home(NamedTuple):
    """What is known of a row's address."""

    dialling_country: str | None
    """Where a number without a calling code is dialled."""
    country: str | None = None
    """Only if the row itself shows it."""
    states: frozenset[str] = frozenset()
    area_codes: frozenset[str] = frozenset()
    """Those of the ZIP code, with their overlays."""
    towns: frozenset[str] = frozenset()
    """The ZIP code's names, as `city_key` gives them."""


@lru_cache(maxsize=1 << 16)
def home_of(usual_country: str | None, country: str | None, postal_code: str | None, state: str | None) -> Home:
    shown = country_of(country, postal_code)
    # A country that is named but not recognised is not the usual one.
    dialling = shown or (None if locale_for(country) else usual_country)
    if dialling not in US_TERRITORIES and dialling not in _STATE_LOCALES:
        return Home(dialling, shown)
    stated = {found: code for found in _STATE_LOCALES if (code := _state_code(found, state))}
    zipped = zip_code(zip_digits(postal_code) or "") if shown != "CA" and "CA" not in stated else None
    if dialling == "CA" and not stated:
        zipped = None  # Stray digits in a Canadian file are no ZIP code.
    states = {*stated.values(), *([zipped.state] if zipped else _provinces(postal_code))}
    if states & _MILITARY:
        return Home(dialling)
    # Where the ZIP code and the state disagree, either may be the mistake.
    codes = with_overlays(zipped.area_codes) if zipped and len(states) == 1 else frozenset()
    towns = frozenset(map(city_key, (zipped.city, *zipped.other_cities))) if zipped else frozenset()
    return Home(dialling, shown or next(iter(stated), "US" if zipped else None), frozenset(states), codes, towns)


def is_local(home: Home, area_code: str, exchange: str) -> bool:
    """Whether more than the ZIP code speaks for this area code, since many people have a neighbouring area's number."""
    if area_code in _WHOLE_STATES:
        return True
    town, _, state = (place_of_prefix(f"1{area_code}{exchange}") or "").rpartition(", ")
    return state in home.states and city_key(town) in home.towns


def fit_of(home: Home, calling_code: int, country: str, area_code: str | None) -> str:
    """For a number that is tied to a place."""
    if not home.country or not (home_code := phonenumbers.country_code_for_region(home.country)):
        return UNKNOWN
    if area_code in home.area_codes and calling_code == 1:
        return FITS
    if home_code != calling_code or (calling_code == 1 and _nation(home.country) != _nation(country)):
        return OTHER_COUNTRY
    states = frozenset([country]) if country in US_TERRITORIES else _states_of(area_code if calling_code == 1 else None)
    if not (states and home.states):
        return UNKNOWN
    if states.isdisjoint(home.states):
        return OTHER_STATE
    return OTHER_AREA if home.area_codes else FITS


def _nation(country: str) -> str:
    return "US" if country in US_TERRITORIES else country


def _state_code(country: str, text: str | None) -> str | None:
    definition = qkb.load(_STATE_LOCALES[country])["state"]
    return definition.standardize(text) if definition.analyze(text).pattern == "K" else None


def _provinces(postal_code: str | None) -> Iterator[str]:
    if postal_code and country_of(None, postal_code) == "CA":
        yield from _provinces_by_letter()[postal_code.strip()[0].upper()].split()


@cache
def _provinces_by_letter() -> dict[str, str]:
    return dict(Layers.of_locale("en_CA").settings["states_by_postal_letter"])


@cache
def _states_of(area_code: str | None) -> frozenset[str]:
    """From a place such as Ohio, `Chicago, IL` or `Nova Scotia/Prince Edward Island`."""
    places = filter(None, (place_of_prefix(f"1{code}") for code in with_overlays([area_code] if area_code else [])))
    names = (_MISNAMED.get(name, name) for place in places for name in re.sub(".*, ", "", place).split("/"))
    return frozenset(code for name in names for country in _STATE_LOCALES if (code := _state_code(country, name)))
