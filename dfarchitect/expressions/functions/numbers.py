"""Functions of numbers."""

import re
from dataclasses import replace

from dfarchitect.expressions.arithmetic import Arithmetic
from dfarchitect.expressions.functions.call import Call, Function, as_in_sql
from dfarchitect.expressions.mistakes import ExpressionError
from dfarchitect.expressions.values import WORKING_PLACES, Kind, Value


def _abs(call: Call) -> Value:
    number = call.operands.number(call.arguments[0])
    result = Arithmetic(call.operands, call.where).like(number, f"abs({number.sql})", number, why=call.why())
    return replace(result, rough=False)


def _rounded(call: Call) -> Value:
    """In decimal digits, so that 2.675 rounds up although its nearest floating-point number lies below it."""
    written = call.constant(1, "number of places", "0")
    if not re.fullmatch(r"-?[0-9]{1,2}", written) or abs(places := int(written)) > WORKING_PLACES:
        raise ExpressionError(f"The places are a whole number from -{WORKING_PLACES} to {WORKING_PLACES}.")
    number = call.operands.number(call.arguments[0])
    if number.kind is not Kind.DECIMAL:
        room = WORKING_PLACES if number.kind is Kind.FLOAT else 0
        number = call.operands.convert(number, Kind.DECIMAL, room, rounding=True)
    sql = f"{call.name}({number.sql}, {places})" if call.name in ("round", "trunc") else f"{call.name}({number.sql})"
    kind, why = Kind.DECIMAL if places > 0 else Kind.INTEGER, number.complaint("is too large")
    return call.operands.program.attempt(sql, kind, number, why=why, places=max(places, 0))


def _sign(call: Call) -> Value:
    number = call.operands.number(call.arguments[0])
    return call.attempt(f"sign({number.sql})", Kind.INTEGER, number)


def _scientific(call: Call) -> Value:
    return replace(as_in_sql(Kind.FLOAT, Kind.FLOAT, Kind.FLOAT)(call), rough=True)


FUNCTIONS = (
    Function("abs(number)", "Without its sign", _abs),
    Function("sign(number)", "-1, 0 or 1", _sign),
    Function("round(number, places?)", "Rounded, with halves away from zero", _rounded),
    Function("trunc(number, places?)", "Cut off towards zero", _rounded),
    Function("floor(number)", "The whole number at or below it", _rounded),
    Function("ceil(number)", "The whole number at or above it", _rounded),
    Function(
        "mod(number, divisor)",
        "The remainder",
        lambda call: Arithmetic(call.operands, call.where).apply("%", *call.arguments),
    ),
    Function("power(number, exponent)", "The number to a power", _scientific),
    Function("sqrt(number)", "The square root", _scientific),
    Function("exp(number)", "e to a power", _scientific),
    Function("ln(number)", "The natural logarithm", _scientific),
    Function("log10(number)", "The logarithm to base 10", _scientific),
)
