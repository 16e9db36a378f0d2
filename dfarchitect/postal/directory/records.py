"""What a directory holds. Text that the data does not give is empty."""

from typing import Literal, NamedTuple

from dfarchitect.postal.directory.house_numbers import HouseNumber

Position = tuple[float, float]
"""Latitude and longitude."""
Parity = Literal["odd", "even", "both"]


class Place(NamedTuple):
    """Where one city and one postal district overlap. Either may be empty: TIGER names no cities."""

    country: str
    """US, CA or GB; empty if the data does not tell."""
    state: str
    """A state's or province's two letters. Always empty in the UK."""
    city: str
    district: str
    """A five-digit ZIP code, a Canadian forward sortation area (K1A) or a British outward code (SW1A)."""
    county: str
    county_fips: str
    """Both are empty where the place spans several counties."""
    has_streets: bool
    centroid: Position | None
    """From a postal-code file."""
    ids: tuple[int, ...]


class Street(NamedTuple):
    """A street within one place."""

    key: str
    """As `street_key` gives it."""
    name: str
    """As the data writes it."""
    place: Place
    ids: tuple[int, ...]


class Range(NamedTuple):
    """The house numbers on one side of a street segment."""

    series: str
    """See `HouseNumber`."""
    from_number: int
    """The number at the start of the shape. It may be the higher one."""
    to_number: int
    parity: Parity
    side: str
    """L or R, looking from the start of the shape to its end."""
    postal_code: str
    """In full: 02138, K1A 0B1 or SW1A 1AA. It may be only the district."""
    plus4: str
    county_fips: str
    shape: tuple[Position, ...]
    """Every vertex of the segment, or none."""

    def spans(self, number: HouseNumber) -> bool:
        """Whether the number lies between the ends, whatever its parity."""
        ends = self.from_number, self.to_number
        return number.series == self.series and min(ends) <= number.value <= max(ends)

    def holds(self, number: HouseNumber) -> bool:
        return self.spans(number) and self.parity in ("both", "odd" if number.value % 2 else "even")


class Point(NamedTuple):
    """One address that exists."""

    number: HouseNumber
    unit: str
    """As the data writes it: `2`, `Apt 2` or `#2`."""
    postal_code: str
    plus4: str
    county_fips: str
    position: Position | None


class PostalCode(NamedTuple):
    """A row of a postal-code file."""

    code: str
    place: Place
    centroid: Position | None
