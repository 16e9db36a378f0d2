"""Sums with numbers and dates. Decimals stay exact, and a result that does not exist is a fault of its row."""

from dataclasses import dataclass, replace

from dfarchitect.engine.sql import literal
from dfarchitect.expressions.mistakes import ExpressionError
from dfarchitect.expressions.operands import Operands
from dfarchitect.expressions.values import MOMENTS, NUMBERS, WORKING_PLACES, Kind, Value

OPERATORS = ("+", "-", "*", "/", "//", "%", "^")
_HALF_PLACES = WORKING_PLACES // 2


@dataclass(frozen=True)
class Arithmetic:
    operands: Operands
    where: str
    """The place of the operation, for a row's reason."""

    def apply(self, operator: str, left: Value, right: Value) -> Value:
        if operator in "+-" and {left.kind, right.kind} & {*MOMENTS, Kind.TIME, Kind.INTERVAL}:
            return self._with_dates(operator, left, right)
        if operator in ("/", "^"):
            left, right = (self._float(value) for value in (left, right))
            why = self._dividing(operator, right) if operator == "/" else self._why("^", "has no result")
            return self.operands.program.attempt(
                f"{left.sql} {operator} {right.sql}", Kind.FLOAT, left, right, why=why, rough=True
            )
        if operator == "*" and Kind.FLOAT not in (left.kind, right.kind):
            left, right = self.operands.number(left), self.operands.number(right)
            if Kind.DECIMAL in (left.kind, right.kind) and Kind.FLOAT not in (left.kind, right.kind):
                return self._exact_product(left, right)
        if operator == "//":
            left, right = (self.operands.need(value, Kind.INTEGER) for value in (left, right))
        left, right = self.operands.numbers([left, right])
        why = self._dividing(operator, right) if operator in ("//", "%") else self._why(operator)
        return self.like(left, f"{left.sql} {operator} {right.sql}", left, right, why=why)

    def signed(self, operator: str, value: Value) -> Value:
        if value.kind is Kind.INTERVAL:
            return self.like(value, f"{operator}{value.sql}", value, why=self._why(operator))
        number = self.operands.number(value)
        return replace(self.like(number, f"{operator}{number.sql}", number, why=self._why(operator)), rough=value.rough)

    def like(self, model: Value, sql: str, *sources: Value, why: str) -> Value:
        """A result of the same type as `model`."""
        facts = {"places": model.places, "padded": model.padded, "rough": model.kind is Kind.FLOAT}
        return self.operands.program.attempt(sql, model.kind, *sources, why=why, **facts)

    def _float(self, value: Value) -> Value:
        if value.kind not in (Kind.TEXT, *NUMBERS):
            value = self.operands.number(value)
        return self.operands.need(value, Kind.FLOAT)

    def _exact_product(self, left: Value, right: Value) -> Value:
        program, why = self.operands.program, self._why("*")
        places = left.places + right.places
        if places <= WORKING_PLACES:
            sql = " * ".join(f"CAST({value.sql} AS DECIMAL(38,{value.places}))" for value in (left, right))
            return program.attempt(
                sql, Kind.DECIMAL, left, right, why=why, places=places, padded=left.padded or right.padded
            )
        # A product has the places of both factors, so each may use half of the room. Longer ones are approximated.
        short = [program.name(f"TRY_CAST({value.sql} AS DECIMAL(38,{_HALF_PLACES}))") for value in (left, right)]
        rough = f"printf('%.15g', CAST({left.sql} AS DOUBLE) * CAST({right.sql} AS DOUBLE))"
        sql = f"""CASE WHEN {short[0]} = {left.sql} AND {short[1]} = {right.sql} THEN {short[0]} * {short[1]}
                       ELSE CAST({rough} AS DECIMAL(38,{WORKING_PLACES})) END"""
        return program.attempt(sql, Kind.DECIMAL, left, right, why=why, places=WORKING_PLACES, padded=True)

    def _with_dates(self, operator: str, left: Value, right: Value) -> Value:
        operands = self.operands
        kind: Kind
        if operator == "+" and left.kind is not right.kind and (right.kind in MOMENTS or left.kind is Kind.INTERVAL):
            left, right = right, left
        if right.kind is Kind.INTERVAL and left.kind in (Kind.TIME, Kind.INTERVAL):
            kind = left.kind
        elif right.kind is Kind.INTERVAL:
            # Text plus whole days stays a date, as its user sees it. SQL would add a time of 00:00:00.
            units = (right.written or "").lower()
            by_days = units and not any(unit in units for unit in ("hour", "minute", "second"))
            left = operands.whole_day(left) if by_days and left.kind is Kind.TEXT else operands.moment(left)
            kind = left.kind if by_days else Kind.TIMESTAMP
        elif operator == "-" and right.kind in (*MOMENTS, Kind.TEXT) and Kind.TIME not in (left.kind, right.kind):
            left, right = operands.comparable([left, right], for_order=True)
            kind = Kind.INTEGER if left.kind is Kind.DATE else Kind.INTERVAL
        elif left.kind is Kind.DATE and right.kind is Kind.TIME and operator == "+":
            kind = Kind.TIMESTAMP
        elif left.kind in MOMENTS and right.kind in (*NUMBERS, Kind.TEXT, Kind.NULL):
            days, kind = operands.need(right, Kind.INTEGER), left.kind
            right = replace(days, sql=f"TRY(to_days(CAST({days.sql} AS INTEGER)))")
            sql = f"{left.sql} {operator} {right.sql}"
            return operands.program.attempt(sql, kind, left, days, why=self._why(operator, "gives no real date"))
        else:
            raise ExpressionError(f"{left.kind.capitalize()} {operator} {right.kind} has no meaning. See date_diff.")
        why = self._why(operator, "gives no real date")
        return operands.program.attempt(f"{left.sql} {operator} {right.sql}", kind, left, right, why=why)

    def _dividing(self, operator: str, divisor: Value) -> str:
        return f"if({divisor.sql} = 0, {self._why(operator, 'divides by zero')}, {self._why(operator)})"

    def _why(self, operator: str, what: str = "gives too large a number") -> str:
        return literal(f"the {operator} at {self.where} {what}")
