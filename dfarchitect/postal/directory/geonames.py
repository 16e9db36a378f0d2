"""Reads GeoNames' postal-code files: twelve fields, with tabs between them and no header."""

import re
from collections.abc import Iterator, Sequence
from functools import cache

from dfarchitect.postal.counties import county_named, county_with_code
from dfarchitect.postal.directory.entries import Entry, Fault, UnusableError, locate, padded, position_of, state_named
from dfarchitect.postal.directory.street_tables import NO_CODE, NO_POSITION, Rows
from qkb.countries import US_TERRITORIES

FIELDS = 12
USED_FIELDS = (0, 1, 2, 3, 4, 5, 6, 9, 10)
_NEIGHBOURHOODS = re.compile(r"\s*\(.*")


def is_geonames_row(cells: Sequence[str]) -> bool:
    """Some files lack the last field, which is the accuracy."""
    if len(cells) < FIELDS - 1 or any(cells[FIELDS:]) or not re.fullmatch("[A-Za-z]{2}", cells[0].strip()):
        return False
    return bool(cells[1].strip() and position_of(cells[9], cells[10]))


def codes_in(rows: Rows) -> Iterator[Entry | Fault]:
    for row in rows:
        if isinstance(row, Fault):
            yield row
            continue
        line, (country, postal_code, city, state_name, state_code, county, county_code, lat, lon) = row
        # Canada's full file numbers its provinces, and a territory's own file has its districts in the state's place.
        state = country if country in US_TERRITORIES else state_named(state_name)[1] or state_code
        try:
            where, code = locate(_NEIGHBOURHOODS.sub("", city), state, postal_code, country)
            if not code.full:
                raise UnusableError(NO_CODE, postal_code)
        except UnusableError as fault:
            yield Fault(line, *fault.args)
            continue
        county, fips = _us_county(county, county_code, where.state) if where.country == "US" else (county, "")
        position = position_of(lat, lon)
        yield Entry(where, county if where.country != "CA" else "", fips, position, "", code.full)
        if not position and (lat or lon):
            yield Fault(line, NO_POSITION, f"{lat} {lon}", left_out=False)


@cache
def _us_county(name: str, code: str, state: str) -> tuple[str, str]:
    """The code, which lacks the state's two digits, goes before the name: a city and a county may share that."""
    with_code = (county_with_code(f"{of_state:02}{padded(code, 3)}") for of_state in range(1, 100))
    known = next((county for county in with_code if county and county.state == state), county_named(name, state))
    return (known.name, known.fips) if known else (name, "")
