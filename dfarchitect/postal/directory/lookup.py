"""Answers questions of a directory. Each goes through an index by place, so its cost does not grow with the file."""

import sqlite3
import threading
import weakref
from collections.abc import Iterable, Sequence
from functools import cached_property, lru_cache
from itertools import groupby
from pathlib import Path
from typing import Any

from dfarchitect.errors import UserError
from dfarchitect.postal.directory.contents import Contents, contents_of
from dfarchitect.postal.directory.house_numbers import HouseNumber
from dfarchitect.postal.directory.postal_codes import read_code
from dfarchitect.postal.directory.records import Place, Point, Position, PostalCode, Range, Street
from dfarchitect.postal.directory.storage import FORMAT, unpacked
from dfarchitect.postal.street_keys import city_key

_PLACE = "country, state, city_key, district, id, city, county, county_fips, has_streets, lat, lon"
Row = tuple[Any, ...]


class Directory:
    """Answers are ordered by content, and what several files say alike is given once. An empty `country` or `state`
    in a question means any; in the data, it fits any."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._lock = threading.Lock()
        try:
            # Imports replace the file and never change it, so reading needs no locks.
            location = f"{path.absolute().as_uri()}?mode=ro&immutable=1"
            self._database = sqlite3.connect(location, uri=True, check_same_thread=False)
        except sqlite3.Error as error:
            raise UserError(f"Cannot read the directory {path}: {error}.") from error
        self.close = weakref.finalize(self, self._database.close)
        if self.rows("PRAGMA user_version")[0][0] != FORMAT.version:
            raise UserError(
                f"The directory {path} is in the format of another version of DF Architect. "
                "Import its files into a new one."
            )
        self._in_district = lru_cache(maxsize=1 << 14)(self._read_district)
        self._named = lru_cache(maxsize=1 << 14)(self._read_named)

    def places_of_code(self, postal_code: str, country: str = "") -> tuple[Place, ...]:
        """The places in the district of a code, which may be written in any usual way."""
        code = read_code(postal_code, country)
        return _within(self._in_district(code.district), code.country, "") if code else ()

    def places_of_city(self, city: str, state: str = "", country: str = "") -> tuple[Place, ...]:
        """The places of that name, and those with no name whose ZIP code accepts it."""
        return _within(self._named(city_key(city), state), country, state)

    def covers(self, *, postal_code: str = "", city: str = "", state: str = "", country: str = "") -> bool:
        """Whether there is street data for the postal code or for the city."""
        places = self.places_of_code(postal_code, country) + self.places_of_city(city, state, country)
        return any(place.has_streets for place in places)

    def cities(self, state: str, country: str = "") -> tuple[str, ...]:
        """The city names of a state, for mending a misspelt one. British cities are under the empty state."""
        query = "SELECT DISTINCT city FROM places WHERE state = ? AND ? IN ('', country) AND city != '' ORDER BY 1"
        return tuple(city for (city,) in self.rows(query, state, country))

    def postal_codes(self, postal_code: str, country: str = "") -> tuple[PostalCode, ...]:
        """What postal-code files say of exactly this code. For its district, see `places_of_code`."""
        if not (code := read_code(postal_code, country)):
            return ()
        places = {at: place for place in self.places_of_code(code.district, code.country) for at in place.ids}
        rows = self.rows("SELECT place, lat, lon FROM codes WHERE code = ? ORDER BY lat, lon", code.full)
        found = {PostalCode(code.full, places[at], _position(lat, lon)): None for at, lat, lon in rows if at in places}
        return tuple(sorted(found, key=lambda one: one.place[:4]))

    def streets(self, place: Place) -> tuple[Street, ...]:
        """In the order of their keys. Each call reads the file, so keep what is needed again."""
        rows = self.rows(f"SELECT key, name, id FROM streets WHERE place IN ({_listed(place.ids)}) ORDER BY key, id")
        streets = []
        for key, group in groupby(rows, lambda row: row[0]):
            _, names, ids = zip(*group, strict=True)
            streets.append(Street(key, names[0] if len(names) == 1 else _best_written(names), place, ids))
        return tuple(streets)

    def ranges(self, street: Street) -> tuple[Range, ...]:
        query = f"""SELECT series, from_number, to_number, parity, side, postal_code, plus4, county_fips, shape
            FROM ranges WHERE street IN ({",".join("?" * len(street.ids))})"""
        # With parameters the query is compiled once, rather than for each street.
        rows = sorted(set(self.rows(query, *street.ids)))
        return tuple([Range._make((*row[:-1], unpacked(row[-1]))) for row in rows])

    def points(self, street: Street, number: HouseNumber | None = None) -> tuple[Point, ...]:
        """All of the street's, or those with the number's series and value, whatever their suffix and unit."""
        query = f"""SELECT DISTINCT series, number, suffix, unit, postal_code, plus4, county_fips, lat, lon
            FROM points WHERE street IN ({_listed(street.ids)}) {"AND series = ? AND number = ?" if number else ""}
            ORDER BY 1, 2, 3, 4, 5, 6, 7, 8, 9"""
        rows = self.rows(query, *(number[:2] if number else ()))
        return tuple([Point._make((HouseNumber(*row[:3]), *row[3:7], _position(*row[7:]))) for row in rows])

    @cached_property
    def countries(self) -> frozenset[str]:
        """Those of which it holds anything."""
        query = "SELECT 1 FROM places WHERE country = ? LIMIT 1"
        return frozenset(country for country in ("US", "CA", "GB") if self.rows(query, country))

    @cached_property
    def has_points(self) -> bool:
        return bool(self.rows("SELECT 1 FROM points LIMIT 1"))

    def contents(self) -> Contents:
        """What it holds and covers. This reads every place."""
        return contents_of(self.rows)

    def faults(self) -> list[Row]:
        """Every row that was not used whole: its file, its number, the outcome, the reason and the value at fault."""
        return self.rows(
            """SELECT name, row, iif(left_out, 'left out', 'used in part'), reason, value
            FROM faults JOIN sources ON source = id ORDER BY name, digest, row, reason"""
        )

    def warnings(self) -> list[str]:
        """A sentence for each file of which rows were left out."""
        query = """SELECT name, count(*), min(row), reason FROM sources JOIN faults ON source = id AND left_out
            GROUP BY id ORDER BY name"""
        return [
            f"The directory lacks {count:,} of the rows of {name}. The first is row {row:,}: {reason}."
            for name, count, row, reason in self.rows(query)
        ]

    def rows(self, query: str, *values: object) -> list[Row]:
        try:
            with self._lock:
                return self._database.execute(query, values).fetchall()
        except sqlite3.Error as error:
            raise UserError(f"Cannot read the directory {self.path}: {error}. Import its files again.") from error

    def _read_district(self, district: str) -> tuple[Place, ...]:
        return _merged(self.rows(f"SELECT {_PLACE} FROM places WHERE district = ?", district))

    def _read_named(self, key: str, state: str) -> tuple[Place, ...]:
        named = "SELECT place FROM city_names WHERE key = ?" + (" AND state IN ('', ?)" if state else "")
        query = f"SELECT {_PLACE} FROM places WHERE id IN ({named})"
        return _merged(self.rows(query, key, *filter(None, [state])))


def _within(places: tuple[Place, ...], country: str, state: str) -> tuple[Place, ...]:
    return tuple(
        [
            place
            for place in places
            if (not country or place.country in ("", country))
            and (not state or place.state == state or (not place.state and (place.country != "GB" or country == "GB")))
        ]
    )


def _merged(rows: list[Row]) -> tuple[Place, ...]:
    places = []
    for (country, state, _, district), group in groupby(sorted(rows), lambda row: row[:4]):
        ids, cities, counties, fips_codes, with_streets, lats, lons = zip(*(row[4:] for row in group), strict=True)
        centroids = [
            (lat, lon) for streets, lat, lon in zip(with_streets, lats, lons, strict=True) if lat and not streets
        ]
        # NULL stands for several counties, and the empty text for none given.
        is_one_county = None not in counties and len(set(fips_codes) - {""}) < 2
        place = Place(
            country=country,
            state=state,
            city=_best_written(cities),
            district=district,
            county=_best_written(counties) if is_one_county else "",
            county_fips=max(fips_codes) if is_one_county else "",
            has_streets=any(with_streets),
            centroid=_mean(centroids),
            ids=ids,
        )
        places.append(place)
    return tuple(places)


def _best_written(names: Iterable[str]) -> str:
    """Mixed case and accents say more than capitals do."""
    return min(names, key=lambda name: (not name, name.isupper() or name.islower(), name.isascii(), name))


def _mean(positions: Sequence[Position]) -> Position | None:
    if not positions:
        return None
    lat, lon = (round(sum(sorted(degrees)) / len(positions), 6) for degrees in zip(*positions, strict=True))
    return lat, lon


def _position(lat: float | None, lon: float | None) -> Position | None:
    return None if lat is None or lon is None else (lat, lon)


def _listed(ids: Iterable[int]) -> str:
    return ",".join([str(int(one)) for one in ids])
