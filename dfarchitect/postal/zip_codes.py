"""The place that a US ZIP code serves."""

import re
from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

# Spreadsheets drop leading zeros, and may add ".0" to what they take for a number.
_ZIP = re.compile(r"(\d{3,5})(?:\s*[-– ]\s*(?:\d{4})?|\.0)?|(\d{4,5})\d{4}", re.ASCII)


class ZipPlace(NamedTuple):
    city: str | None = None
    state: str | None = None
    county: str | None = None
    status: str = "found"


def look_up(value: str | None) -> ZipPlace:
    text = " ".join((value or "").split()).lstrip("'")
    if not text:
        return ZipPlace(status="missing")
    found = _ZIP.fullmatch(text)
    if not found:
        return ZipPlace(status="not a ZIP code")
    digits = found[1] or found[2]
    place = _places().get(digits.zfill(5))
    if place is None:
        return ZipPlace(status="unknown ZIP code")
    return place if len(digits) == 5 else place._replace(status="found with leading zeros")


def look_up_all(values: Sequence[str | None]) -> list[Sequence[str | None]]:
    return list(zip(*map(look_up, values), strict=True))


@cache
def _places() -> dict[str, ZipPlace]:
    import zipcodes

    return {z["zip_code"]: ZipPlace(z["city"], z["state"], z["county"] or None) for z in zipcodes.list_all()}
