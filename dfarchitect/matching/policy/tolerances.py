"""Whether two numbers or dates are within a tolerance, and keys that any such two share."""

import math

from dfarchitect.matching.likeness import as_date
from qkb.own.policies import Tolerance

_MONTHS = {"month": 1, "year": 12}
_MARGIN = 1.001
"""Widens a band, so that rounding cannot put two bands between values that are just within the tolerance."""


def within(tolerance: Tolerance, one: str, other: str) -> str:
    """The values are numbers, or dates as the number yyyymmdd."""
    amount, unit = tolerance
    if unit == "day":
        return f"abs({as_date(one)} - {as_date(other)}) <= {amount}"
    if unit in _MONTHS:
        earlier, later = as_date(f"least({one}, {other})"), as_date(f"greatest({one}, {other})")
        return f"{later} <= {earlier} + to_months({int(amount) * _MONTHS[unit]})"
    allowed = f"greatest(abs({one}), abs({other})) * {amount!r} / 100" if unit == "%" else repr(amount)
    return f"round(abs({one} - {other}) - {allowed}, 9) <= 0"


def bands(tolerance: Tolerance, value: str) -> str:
    """A list of two hashes. Values that are equal or within the tolerance have one in common."""
    amount, unit = tolerance
    side = "0"
    if unit == "day":
        position, width = f"coalesce({as_date(value)} - DATE '2000-01-01', {value})", amount
    elif unit in _MONTHS:
        position, width = f"{value} // 10000 * 12 + {value} // 100 % 100", amount * _MONTHS[unit]
    elif unit == "%":
        position, width, side = (f"ln(greatest(abs({value}), 1e-9))", -math.log1p(-amount / 100), f"sign({value})")
    else:
        position, width = value, amount
    band = f"floor(({position}) / {width * _MARGIN + 1e-8!r}::DOUBLE)"
    return f"[hash({side}, {band} + 0), hash({side}, {band} + 1)]"
