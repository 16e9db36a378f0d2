"""What a column can hold, for matching. Columns that describe one thing are compared together."""

from dataclasses import dataclass
from typing import NamedTuple

from dfarchitect.columns import Column


class Holding(NamedTuple):
    label: str
    kind: str
    """The comparison that reads it."""
    group: str | None = None
    """The field that it belongs to unless the user names one. None: a field of its own, named by the column."""


HOLDINGS = {
    "full_name": Holding("Full name", "name", "name"),
    "given_name": Holding("Given name", "name", "name"),
    "middle_name": Holding("Middle name", "name", "name"),
    "family_name": Holding("Family name", "name", "name"),
    "name_suffix": Holding("Name suffix (Jr, Sr)", "name", "name"),
    "organization": Holding("Organization", "organization", "organization"),
    "address": Holding("Street or whole address", "address", "address"),
    "address_line_2": Holding("Second address line", "address", "address"),
    "house_number": Holding("House number", "address", "address"),
    "city": Holding("City", "address", "address"),
    "city_state_postal": Holding("City, state and postal code", "address", "address"),
    "state": Holding("State or region", "address", "address"),
    "postal_code": Holding("Postal code", "address", "address"),
    "phone": Holding("Phone", "phone", "phone"),
    "email": Holding("E-mail", "email", "email"),
    "website": Holding("Website", "website", "website"),
    "date": Holding("Date", "date"),
    "year": Holding("Year of a date", "date", "date"),
    "month": Holding("Month of a date", "date", "date"),
    "day": Holding("Day of a date", "date", "date"),
    "identifier": Holding("Personal or company identifier", "identifier"),
    "code": Holding("Code or category", "code"),
    "gender": Holding("Gender or title", "gender", "gender"),
    "text": Holding("Free text", "text"),
    "number": Holding("Number", "number"),
    "latitude": Holding("Latitude", "distance", "location"),
    "longitude": Holding("Longitude", "distance", "location"),
    "list": Holding("List of items", "list"),
    "veto": Holding("Veto: must not differ", "veto"),
}


@dataclass(frozen=True)
class Field:
    """A column and what it holds. Of several that hold the same part of a field, the first present counts."""

    column: Column
    holds: str
    name: str | None = None
    tolerance: float | None = None
    """Days for a date, the difference for a number, and kilometres for a location."""

    @property
    def group(self) -> str:
        return self.name or HOLDINGS[self.holds].group or self.column.name
