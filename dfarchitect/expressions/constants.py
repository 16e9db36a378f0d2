"""Constants in an expression. They are written one way on every machine: 1234.5, '2021-04-25', '14:05'."""

import math
import re
from datetime import datetime, time
from decimal import Decimal

from dfarchitect.expressions.mistakes import ExpressionError
from dfarchitect.expressions.values import MOMENTS, NUMBERS, WORKING_PLACES, Kind, Value, sql_type
from dfarchitect.relational.types import MOST_DIGITS

_NUMBER = re.compile(r"[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d{1,3})?", re.IGNORECASE | re.ASCII)
_MOMENT = re.compile(r"\d{4}-\d\d-\d\d([ T]\d\d:\d\d(:\d\d(\.\d{1,6})?)?)?", re.ASCII)
_TIME = re.compile(r"\d\d?:\d\d(:\d\d(\.\d{1,6})?)?", re.ASCII)
_LOCAL_DATE = re.compile(r"\d\d?[-./]\d\d?[-./]\d{2,4}|\d{4}[-./]\d\d?[-./]\d\d?", re.ASCII)
_INTERVAL = re.compile(r"(-?\d{1,6} *(year|quarter|month|week|day|hour|minute|second)s? *){1,7}", re.I | re.ASCII)


def number_constant(written: str) -> Value:
    if not _NUMBER.fullmatch(written):
        raise ExpressionError(f"'{written}' is not a number. Write one such as 1234.5.")
    if not math.isfinite(float(written)):
        raise ExpressionError(f"{written[:40]} is too large a number.")
    number = Decimal(written)
    if number and not float(written):
        raise ExpressionError(f"{written[:40]} is too small a number.")
    plain = f"{number:f}"
    whole, _, fraction = plain.lstrip("-").partition(".")
    if not fraction and -(2**63) <= number < 2**63:
        kind = Kind.INTEGER
    else:
        fits = len(fraction) <= WORKING_PLACES and len(whole) + len(fraction) <= MOST_DIGITS
        kind = Kind.DECIMAL if fits else Kind.FLOAT
    places = len(fraction) if kind is Kind.DECIMAL else 0
    return Value(f"CAST('{plain}' AS {sql_type(kind, places)})", kind, places, written=plain)


def constant_as(written: str, kind: Kind) -> Value | None:
    """What a quoted text means where a value of this kind is needed. None for a kind that has no special form."""
    written = written.strip()
    if kind in NUMBERS:
        return number_constant(written)
    try:
        if kind in MOMENTS:
            moment = datetime.fromisoformat(written if _MOMENT.fullmatch(written) else "")
            if len(written) == len("2021-04-25"):
                return Value(f"DATE '{moment.date()}'", Kind.DATE, written=written)
            return Value(f"TIMESTAMP '{moment}'", Kind.TIMESTAMP, written=written)
        if kind is Kind.TIME:
            hour, _, rest = written.partition(":")
            clock = time.fromisoformat(f"{hour:0>2}:{rest}" if _TIME.fullmatch(written) else "")
            return Value(f"TIME '{clock}'", kind, written=written)
    except ValueError:
        example = "'14:05'" if kind is Kind.TIME else "'2021-04-25', with the year first"
        raise ExpressionError(f"'{written}' is not {kind}. Write one such as {example}.") from None
    if kind is Kind.INTERVAL:
        if not _INTERVAL.fullmatch(written):
            raise ExpressionError(f"'{written}' is not an interval. Write one such as INTERVAL 3 DAY.")
        return Value(f"TRY_CAST('{written}' AS INTERVAL)", kind, written=written)
    return None


def apparent_kind(written: str, *, for_order: bool) -> Kind:
    """What a quoted text looks like. Equal codes stay text, but nobody wants '9' to come after '10'."""
    if _MOMENT.fullmatch(written) or (for_order and _LOCAL_DATE.fullmatch(written)):
        return Kind.DATE
    if for_order and _TIME.fullmatch(written):
        return Kind.TIME
    is_code = re.match(r"0\d|.*[eE]", written)
    return Kind.DECIMAL if for_order and _NUMBER.fullmatch(written) and not is_code else Kind.TEXT
