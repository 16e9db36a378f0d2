"""What the readers of source files give to the writer, and the reading of the values that they share."""

import re
from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple

import qkb
from dfarchitect.postal.directory.house_numbers import house_number
from dfarchitect.postal.directory.postal_codes import Code, read_code
from dfarchitect.postal.directory.records import Parity, Point, Position, Range
from dfarchitect.postal.zip_codes import zip_code
from qkb.folding import key_of

_COUNTRIES = {
    "US": "US USA UNITEDSTATES UNITEDSTATESOFAMERICA PR VI GU AS MP",
    "CA": "CA CAN CANADA",
    "GB": "GB GBR UK UNITEDKINGDOM GREATBRITAIN ENGLAND SCOTLAND WALES NORTHERNIRELAND IM JE GG",
}
COUNTRY_CODES = {name: code for code, names in _COUNTRIES.items() for name in names.split()}
OTHER_COUNTRY = "the country is not the US, Canada or the UK"
_PARITIES: dict[str, Parity] = {"O": "odd", "E": "even", "B": "both"}
_DIGITS = re.compile(r"'?(\d{1,5})(?:\.0+)?", re.ASCII)


class Defaults(NamedTuple):
    """For rows that leave these blank."""

    city: str = ""
    state: str = ""
    country: str = ""


class Where(NamedTuple):
    country: str
    state: str
    city: str
    district: str


class Entry(NamedTuple):
    where: Where
    county: str
    county_fips: str
    position: Position | None
    street: str
    record: Range | Point | str
    """Text is a postal code."""


class Fault(NamedTuple):
    row: int
    reason: str
    value: str = ""
    left_out: bool = True


class SourceFile(NamedTuple):
    name: str
    kind: str
    digest: str
    entries: Iterator[Entry | Fault]


Progress = Callable[[float], None]


class UnusableError(Exception):
    """A row cannot be used. The arguments are the reason and the value at fault."""


@lru_cache(maxsize=1 << 16)
def locate(city: str, state: str, postal_code: str, country: str) -> tuple[Where, Code]:
    """The code is empty if the row has none that can be read."""
    if country and key_of(country) not in COUNTRY_CODES:
        raise UnusableError(OTHER_COUNTRY, country)
    country = COUNTRY_CODES.get(key_of(country), "")
    state_country, state_code = state_named(state) if country != "GB" else ("", "")
    code = read_code(postal_code, country or state_country) or Code(country or state_country, "", "")
    if not code.full and not key_of(city):
        reason = "the postal code cannot be read, and there is no city"
        raise UnusableError(reason if postal_code else "there is neither a city nor a postal code", postal_code)
    if code.country != state_country:
        state_code = ""
    return Where(code.country, state_code or _state_of(code), " ".join(city.split()), code.district), code


def state_named(name: str) -> tuple[str, str]:
    """The country and the two letters of a US state or Canadian province, or two empty texts."""
    key = key_of(name)
    return next(((country, states[key]) for country, states in _states() if key in states), ("", ""))


def range_of(ends: tuple[str, str], parity: str) -> tuple[str, int, int, Parity]:
    """Unless it is given, the parity is that of the ends. Ends that differ stand for every number between them."""
    first, last = house_number(ends[0]), house_number(ends[1])
    if not first or not last:
        reason = "a house number cannot be read" if all(ends) else "a house number is missing"
        raise UnusableError(reason, " to ".join(ends) if any(ends) else "")
    if first.series != last.series:
        raise UnusableError("the two house numbers are of different kinds", " to ".join(ends))
    of_ends: Parity = "both" if (first.value - last.value) % 2 else "odd" if first.value % 2 else "even"
    return first.series, first.value, last.value, _PARITIES.get(parity[:1].upper(), of_ends)


def position_of(lat: str, lon: str) -> Position | None:
    """None for what is no position on Earth, and for 0, 0, which programs write for an unknown one."""
    try:
        at = float(lat.replace(",", ".").replace("−", "-")), float(lon.replace(",", ".").replace("−", "-"))
    except ValueError:
        return None
    return at if abs(at[0]) <= 90 and abs(at[1]) <= 180 and any(at) else None


@lru_cache(maxsize=1 << 14)
def padded(digits: str, length: int) -> str:
    """A code with the zeros that a spreadsheet dropped. Empty if it is no such code."""
    found = _DIGITS.fullmatch(digits)
    return found[1].zfill(length) if found and len(found[1]) <= length and int(found[1]) else ""


def _state_of(code: Code) -> str:
    if code.country == "US":
        return found.state if (found := zip_code(code.district)) else ""
    provinces = qkb.load("en_CA").places.gazetteer.states_of(code.district) if code.country == "CA" else []
    return provinces[0] if len(provinces) == 1 else ""


def _states() -> Iterator[tuple[str, Mapping[str, str]]]:
    for country in ("US", "CA"):
        yield country, qkb.load(f"en_{country}").places.states.entries
