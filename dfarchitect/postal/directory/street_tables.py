"""Reads the two tables of streets: the plain one of ranges, and OpenAddresses' points."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import PurePath

from dfarchitect.postal.directory.entries import (
    OTHER_COUNTRY,
    Defaults,
    Entry,
    Fault,
    UnusableError,
    locate,
    padded,
    position_of,
    range_of,
    state_named,
)
from dfarchitect.postal.directory.house_numbers import house_number
from dfarchitect.postal.directory.postal_codes import Code
from dfarchitect.postal.directory.records import Point, Range
from dfarchitect.postal.street_keys import street_key
from qkb.folding import key_of

Columns = Mapping[str, str]
"""By a column's own name, the keys of the headers that stand for it."""
Rows = Iterable[tuple[int, Sequence[str]] | Fault]

_PLACE_COLUMNS = {
    "street": "STREET STREETNAME FULLNAME",
    "unit": "UNIT",
    "city": "CITY TOWN POSTTOWN",
    "state": "STATE PROVINCE REGION",
    "zip": "ZIP ZIPCODE ZIP5 POSTCODE POSTALCODE",
    "country": "COUNTRY",
}
RANGE_COLUMNS: Columns = _PLACE_COLUMNS | {
    "from_number": "FROMNUMBER",
    "to_number": "TONUMBER",
    "side": "SIDE",
    "parity": "PARITY",
    "zip4": "ZIP4 PLUS4 ZIPPLUS4 ZIPPLUSFOUR ZIP9 ADDON",
    "county": "COUNTY",
    "county_fips": "COUNTYFIPS FIPS",
    "from_lat": "FROMLAT FROMLATITUDE",
    "from_lon": "FROMLON FROMLONG FROMLNG FROMLONGITUDE",
    "to_lat": "TOLAT TOLATITUDE",
    "to_lon": "TOLON TOLONG TOLNG TOLONGITUDE",
}
POINT_COLUMNS: Columns = _PLACE_COLUMNS | {
    "number": "NUMBER HOUSENUMBER",
    "lat": "LAT LATITUDE",
    "lon": "LON LONG LNG LONGITUDE",
}
_MUNICIPALITY = re.compile(r"(?:city|town|village|borough)_of_([a-z_]+)(?:-addresses-\w+)?")
NO_CODE = "the postal code cannot be read"
_NO_STATE = "the state or province is not known"
NO_POSITION = "the coordinates cannot be read"
_BETWEEN_THE_AMERICAS_AND_GUAM = (-50, 130)


def ranges_in(rows: Rows, defaults: Defaults) -> Iterator[Entry | Fault]:
    """A row with no `to_number` is one address."""
    for row in rows:
        if isinstance(row, Fault):
            yield row
            continue
        line, (street, unit, city, state, postal_code, country, first, last, side, parity, *rest) = row
        add_on, county, given_fips, *degrees = rest
        try:
            _require_name(street)
            where, code = locate(
                city or defaults.city, state or defaults.state, postal_code, country or defaults.country
            )
            numbers = range_of((first, last or first), parity)
        except UnusableError as fault:
            yield Fault(line, *fault.args)
            continue
        plus4, fips = _plus4(add_on, code), padded(given_fips, 5)
        start, end = position_of(*degrees[:2]), position_of(*degrees[2:])
        record: Range | Point
        if not last and (number := house_number(first)):
            record, end = Point(number, unit, code.full, plus4, fips, start), start
        else:
            side = side[:1].upper() if side.upper() in ("L", "R", "LEFT", "RIGHT") else ""
            record = Range(*numbers, side, code.full, plus4, fips, (start, end) if start and end else ())
        middle = ((start[0] + end[0]) / 2, (start[1] + end[1]) / 2) if start and end else None
        yield Entry(where, county, fips, middle, street, record)
        if postal_code and not code.full:
            yield Fault(line, NO_CODE, postal_code, left_out=False)
        if state and not where.state and where.country != "GB":
            yield Fault(line, _NO_STATE, state, left_out=False)
        if add_on.strip("0") and not plus4:
            yield Fault(line, "the ZIP+4 code cannot be read, or is of another ZIP code", add_on, left_out=False)
        if given_fips and not fips:
            yield Fault(line, "the county's FIPS code cannot be read", given_fips, left_out=False)
        if not middle and any(degrees):
            yield Fault(line, NO_POSITION, " ".join(degrees), left_out=False)


def points_in(rows: Rows, defaults: Defaults) -> Iterator[Entry | Fault]:
    west, east = _BETWEEN_THE_AMERICAS_AND_GUAM
    for row in rows:
        if isinstance(row, Fault):
            yield row
            continue
        line, (street, unit, city, state, postal_code, country, written, lat, lon) = row
        position = position_of(lat, lon)
        try:
            _require_name(street)
            if not (number := house_number(written)):
                raise UnusableError(f"a house number {'cannot be read' if written else 'is missing'}", written)
            where, code = locate(
                city or defaults.city, state or defaults.state, postal_code, country or defaults.country
            )
            # Much of Europe has five-digit codes too.
            if where.country == "US" and position and west < position[1] < east:
                raise UnusableError(f"the coordinates are wrong, or {OTHER_COUNTRY}", f"{lat} {lon}")
        except UnusableError as fault:
            yield Fault(line, *fault.args)
            continue
        yield Entry(where, "", "", position, street, Point(number, unit, code.full, code.plus4, "", position))
        if postal_code and not code.full:
            yield Fault(line, NO_CODE, postal_code, left_out=False)
        if state and not where.state and where.country != "GB":
            yield Fault(line, _NO_STATE, state, left_out=False)
        if not position and (lat or lon):
            yield Fault(line, NO_POSITION, f"{lat} {lon}", left_out=False)


def defaults_by_path(path: PurePath, given: Defaults) -> Defaults:
    """OpenAddresses files its sources as us/vt/city_of_barre.csv, and leaves blank what the path says."""
    country, state = ("", "", *(part.upper() for part in path.parent.parts))[-2:]
    if state_named(state) != (country, state):
        state = ""
    named = _MUNICIPALITY.fullmatch(path.name.partition(".")[0])
    city = named[1].replace("_", " ").title() if named else ""
    return Defaults(given.city or city, given.state or state, given.country)


def positions_of(columns: Columns, header: Mapping[int, str]) -> dict[str, int | None]:
    """Where each column is in a file with this header."""
    found = {key_of(name): position for position, name in reversed(list(header.items()))}
    return {name: next((found[key] for key in keys.split() if key in found), None) for name, keys in columns.items()}


def _require_name(street: str) -> None:
    if not street_key(street):
        raise UnusableError("the street has no name", street)


def _plus4(add_on: str, code: Code) -> str:
    """The column may hold the last four digits or all nine."""
    if not add_on or code.country != "US":
        return code.plus4
    digits = add_on.removesuffix(".0").replace("-", "").replace(" ", "")
    is_whole = len(digits) > 4 and digits[:-4].zfill(5) == code.district
    return padded(digits[-4:] if is_whole else digits, 4) or code.plus4
