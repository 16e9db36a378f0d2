"""Brings values to the type that an operation needs. This is where text becomes a number or a date."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from dfarchitect.expressions.constants import apparent_kind, constant_as
from dfarchitect.expressions.conversion import Converter
from dfarchitect.expressions.mistakes import ExpressionError
from dfarchitect.expressions.values import MOMENTS, NUMBERS, Kind, Value
from dfarchitect.relational.types import MOST_DIGITS


@dataclass(frozen=True)
class Operands(Converter):
    def need(self, value: Value, kind: Kind) -> Value:
        """Reads text, and widens. A date is taken from a date and time, but no number is rounded to a whole one."""
        value = self._typed_constant(value, kind)
        if value.kind is kind:
            return value
        related = any(kind in family and value.kind in family for family in (NUMBERS, MOMENTS))
        if kind is Kind.TEXT or related or value.kind in (Kind.TEXT, Kind.NULL):
            return self.convert(value, kind, rounding=kind is not Kind.INTEGER)
        if (value.kind, kind) == (Kind.TIMESTAMP, Kind.TIME):
            return self.convert(value, kind)
        raise ExpressionError(f"{_described(value)} where {kind} is needed.")

    def number(self, value: Value) -> Value:
        return super().number(self._typed_constant(value, Kind.DECIMAL))

    def moment(self, value: Value) -> Value:
        """A date or a date and time, whichever it is."""
        value = self._typed_constant(value, Kind.DATE)
        return value if value.kind in MOMENTS else self.need(value, Kind.TIMESTAMP)

    def whole_day(self, value: Value) -> Value:
        """For a date that may be stored: text with a time of day is a fault, lest the time be lost."""
        value = self._typed_constant(value, Kind.DATE)
        return value if value.kind in MOMENTS else self.convert(value, Kind.DATE)

    def settled(self, value: Value) -> Value:
        """Cuts the noise from floating-point arithmetic, as spreadsheets do, so that 0.3 / 0.1 is 3."""
        if not value.rough:
            return value
        return self.program.value(f"TRY_CAST(printf('%.15g', {value.sql} + 0) AS DOUBLE)", Kind.FLOAT, value)

    def numbers(self, values: Sequence[Value]) -> list[Value]:
        """The values in one type of number that holds them all."""
        if any(value.kind is Kind.FLOAT for value in values):
            return [self.need(value, Kind.FLOAT) for value in values]
        values = [self.number(value) for value in values]
        if any(value.kind is Kind.FLOAT for value in values):
            return self.numbers(values)
        if all(value.kind is Kind.INTEGER for value in values):
            return values
        places, padded = max(value.places for value in values), any(value.padded for value in values)
        return [replace(self.widened(value, places), padded=padded) for value in values]

    def widened(self, value: Value, places: int) -> Value:
        if value.kind is Kind.DECIMAL and value.places == places:
            return value
        if value.written is not None and len(value.written) + places <= MOST_DIGITS:
            return replace(
                value, sql=f"CAST('{value.written}' AS DECIMAL(38,{places}))", kind=Kind.DECIMAL, places=places
            )
        return self.program.attempt(value.sql, Kind.DECIMAL, value, why=value.complaint("is too large"), places=places)

    def comparable(self, values: Sequence[Value], *, for_order: bool, by_day: bool = True) -> list[Value]:
        """The values in one type. Text takes the type of the others. `by_day`, a time of day yields to a date."""
        if all(value.kind in (Kind.TEXT, Kind.NULL) for value in values):
            if any(value.stated for value in values):
                return self.alike(values)
            written = [value.written for value in values if value.written is not None]
            if for_order and not written and sum(value.kind is Kind.TEXT for value in values) > 1:
                first = f"[{values[0].label}]" if values[0].label else "…"
                raise ExpressionError(
                    "These are all text, in which '9' comes after '10'. "
                    f"Say how to compare them: number({first}), date({first}) or text({first})."
                )
            kinds = {apparent_kind(text, for_order=for_order) for text in written}
            if len(kinds) == 1 and len(written) < len(values):
                [kind] = kinds
                values = [self._typed_constant(value, kind) for value in values]
        elif any(value.kind in MOMENTS for value in values):
            values = [self._typed_constant(value, Kind.DATE) for value in values]
        names_a_time = any(value.kind is Kind.TIMESTAMP and value.written for value in values)
        if by_day and not names_a_time and any(value.kind is Kind.DATE for value in values):
            self._one_family(values)
            return [self.need(value, Kind.DATE) for value in values]
        return self.alike(values)

    def alike(self, values: Sequence[Value]) -> list[Value]:
        """The values in one type, into which any text is read."""
        kinds = self._one_family(values)
        if kinds & {*NUMBERS}:
            return self.numbers(values)
        if kinds == {Kind.DATE}:
            days = [self.whole_day(value) for value in values]
            if all(day.kind is Kind.DATE for day in days):
                return days
            kinds.add(Kind.TIMESTAMP)
        kind = Kind.TIMESTAMP if Kind.TIMESTAMP in kinds else next(iter(kinds), Kind.TEXT)
        return [self.need(value, kind) for value in values]

    def alternatives(self, values: Sequence[Value]) -> list[Value]:
        """The results of IF or coalesce in one type. It is text if one of them is a word such as 'none'."""
        kinds = self._one_family(values)
        for value in values:
            if value.kind is Kind.TEXT and (value.stated or not _may_be(value, kinds)):
                return [self.need(value, Kind.TEXT) for value in values]
        return self.alike(values)

    @staticmethod
    def _one_family(values: Sequence[Value]) -> set[Kind]:
        typed = [value for value in values if value.kind not in (Kind.TEXT, Kind.NULL)]
        for value in typed[1:]:
            pair = {typed[0].kind, value.kind}
            if len(pair) > 1 and not pair <= {*NUMBERS} and not pair <= {*MOMENTS}:
                raise ExpressionError(f"{_described(typed[0])}, which does not go with {value.kind}.")
        return {value.kind for value in typed}

    @staticmethod
    def _typed_constant(value: Value, kind: Kind) -> Value:
        if value.kind is not Kind.TEXT or value.written is None or kind is Kind.TEXT:
            return value
        return (constant_as(value.written, kind) or value) if value.written else Value("NULL", Kind.NULL)


def _may_be(text: Value, kinds: set[Kind]) -> bool:
    try:
        return not text.written or all(constant_as(text.written, kind) for kind in kinds)
    except ExpressionError:
        return False


def _described(value: Value) -> str:
    return f"[{value.label}] gives {value.kind}" if value.label else f"This is {value.kind}"
