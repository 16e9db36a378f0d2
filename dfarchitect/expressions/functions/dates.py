"""Functions of dates and times. Names of months and days are English on every machine."""

from dataclasses import replace

from dfarchitect.errors import suggest
from dfarchitect.expressions.functions.call import Call, Function, as_in_sql
from dfarchitect.expressions.mistakes import ExpressionError
from dfarchitect.expressions.values import Kind, Value

_DAYS_AND_LONGER = ("year", "quarter", "month", "week", "day")
_CLOCK_UNITS = ("hour", "minute", "second")
_DATE, _WHOLE = Kind.DATE, Kind.INTEGER


def _unit(call: Call, *more: str) -> str:
    units = (*_DAYS_AND_LONGER, *_CLOCK_UNITS, *more)
    if (unit := call.constant(0, "unit").lower().removesuffix("s")) not in units:
        raise ExpressionError(f"'{unit}' is not a unit of time.{suggest(unit, units)}")
    return unit


def _in_unit(call: Call, value: Value, unit: str) -> Value:
    if unit not in _CLOCK_UNITS:
        return call.operands.need(value, _DATE)
    return value if value.kind is Kind.TIME else call.operands.need(value, Kind.TIMESTAMP)


def _part(call: Call) -> Value:
    unit = _unit(call, "isodow", "doy") if call.name == "date_part" else call.name
    moment = _in_unit(call, call.arguments[-1], unit)
    return call.attempt(f"date_part('{unit}', {moment.sql})", _WHOLE, moment)


def _difference(call: Call) -> Value:
    unit = _unit(call)
    start, end = call.arguments[1:]
    if Kind.TIME in (start.kind, end.kind) and unit in _CLOCK_UNITS:
        start, end = call.operands.alike([start, end])
    start, end = _in_unit(call, start, unit), _in_unit(call, end, unit)
    return call.attempt(f"{call.name}('{unit}', {start.sql}, {end.sql})", _WHOLE, start, end)


def _start_of(call: Call) -> Value:
    unit = _unit(call)
    moment = call.operands.need(call.arguments[1], Kind.TIMESTAMP if unit in _CLOCK_UNITS else _DATE)
    return call.attempt(f"date_trunc('{unit}', {moment.sql})", moment.kind, moment)


def _formatted(call: Call) -> Value:
    operands, value = call.operands, call.arguments[0]
    moment = value if value.kind is Kind.TIME else operands.moment(value)
    conventions = replace(operands.conventions, date_format=call.constant(1, "format"))
    return replace(replace(operands, conventions=conventions).text(moment), stated=True)


FUNCTIONS = (
    Function("year(date)", "The year", _part),
    Function("quarter(date)", "The quarter, from 1 to 4", _part),
    Function("month(date)", "The month, from 1 to 12", _part),
    Function("week(date)", "The ISO week", _part),
    Function("day(date)", "The day of the month", _part),
    Function("isodow(date)", "The day of the week, from 1 for Monday", _part),
    Function("hour(timestamp)", "The hour. For text with no date, write hour(time([Column]))", _part),
    Function("minute(timestamp)", "The minute", _part),
    Function("second(timestamp)", "The second", _part),
    Function("monthname(date)", "The month's English name", as_in_sql(Kind.TEXT, _DATE)),
    Function("dayname(date)", "The weekday's English name", as_in_sql(Kind.TEXT, _DATE)),
    Function("date_part(unit, date)", "One part. A unit is 'year', 'quarter', 'month', 'week', 'day', 'hour' …", _part),
    Function("date_diff(unit, start, end)", "How often the unit changes between two dates", _difference),
    Function("date_sub(unit, start, end)", "The whole units between two dates, such as an age", _difference),
    Function("date_trunc(unit, date)", "The start of the date's year, month or other unit", _start_of),
    Function("last_day(date)", "The last day of the month", as_in_sql(_DATE, _DATE)),
    Function("make_date(year, month, day)", "A date from its parts", as_in_sql(_DATE, _WHOLE, _WHOLE, _WHOLE)),
    Function("format_date(date, format)", "As text, in a format such as 'D MMMM YYYY'", _formatted),
)
