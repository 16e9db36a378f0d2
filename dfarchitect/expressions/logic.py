"""Comparisons, AND, OR and branches. A row's fault counts only where the answer depends on it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from dfarchitect.expressions.mistakes import ExpressionError
from dfarchitect.expressions.operands import Operands
from dfarchitect.expressions.values import Kind, Value

COMPARISONS = ("=", "<>", "<", "<=", ">", ">=", "IS DISTINCT FROM", "IS NOT DISTINCT FROM")


@dataclass(frozen=True)
class Logic:
    operands: Operands
    strict: bool = False
    """Whether a test of a missing value stays unknown, as in SQL, rather than false. So it is after THEN."""

    def answer(self, value: Value) -> Value:
        """A value as a condition."""
        if value.kind not in (Kind.BOOLEAN, Kind.TEXT, Kind.NULL):
            raise ExpressionError(f"A condition is needed, such as [Amount] > 0, but this gives {value.kind}.")
        if value.kind is Kind.TEXT and value.written is not None:
            raise ExpressionError(f"A condition is needed, such as [State] = '{value.written}', but this is only text.")
        value = self.operands.need(value, Kind.BOOLEAN)
        return self._test(value.sql, value)

    def compare(self, operator: str, left: Value, right: Value) -> Value:
        if Kind.NULL in (left.kind, right.kind) and "DISTINCT" not in operator:
            raise ExpressionError("Write IS NULL or IS NOT NULL to test for a missing value.")
        if operator in ("=", "<>") and "" in (left.written, right.written):
            empty = self._is_empty(left if right.written == "" else right)
            return empty if operator == "=" else self.negation(empty)
        left, right = self.operands.comparable([left, right], for_order=operator in ("<", "<=", ">", ">="))
        operator = "IS DISTINCT FROM" if operator == "<>" and not self.strict else operator
        return self._test(f"{left.sql} {operator} {right.sql}", left, right)

    def between(self, values: Sequence[Value]) -> Value:
        value, low, high = self.operands.comparable(values, for_order=True)
        return self._test(f"{value.sql} BETWEEN {low.sql} AND {high.sql}", value, low, high)

    def among(self, value: Value, options: Sequence[Value]) -> Value:
        filled = [option for option in options if option.written != "" and option.kind is not Kind.NULL]
        tests = [self._is_empty(value)] if len(filled) < len(options) else []
        if filled:
            value, *filled = self.operands.comparable([value, *filled], for_order=False)
            tests.append(self._test(f"{value.sql} IN ({', '.join(option.sql for option in filled)})", value, *filled))
        return self.joined("OR", tests) if len(tests) > 1 else tests[0]

    def negation(self, answer: Value) -> Value:
        return self.operands.program.value(f"NOT {answer.sql}", Kind.BOOLEAN, answer)

    def joined(self, operator: str, answers: Sequence[Value]) -> Value:
        """One sound false settles an AND, and one sound true an OR, wherever it stands."""
        program = self.operands.program
        fault = program.first_fault(*(answer.fault for answer in answers))
        if fault:
            settling = "false" if operator == "AND" else "true"
            settled = " OR ".join(f"({one.sql} IS {settling} AND {one.fault or 'NULL'} IS NULL)" for one in answers)
            fault = f"CASE WHEN NOT ({settled}) THEN {fault} END"
        return program.value(f" {operator} ".join(answer.sql for answer in answers), Kind.BOOLEAN, fault=fault)

    def choice(self, conditions: Sequence[Value], results: Sequence[Value]) -> Value:
        """The result of the first condition that holds. There is one more result, for when none does."""
        results = self.operands.alternatives(results)
        values, faults = [], []
        for condition, result in zip(conditions, results[:-1], strict=True):
            values.append(f"WHEN {condition.sql} THEN {result.sql}")
            if condition.fault:
                faults.append(f"WHEN {condition.fault} IS NOT NULL THEN {condition.fault}")
            faults.append(f"WHEN {condition.sql} THEN {result.fault or 'NULL'}")
        last = results[-1]
        can_fail = any(value.fault for value in (*conditions, *results))
        fault = f"CASE {' '.join(faults)} ELSE {last.fault or 'NULL'} END" if can_fail else None
        sources = (replace(result, fault=None) for result in results)
        sql = f"CASE {' '.join(values)} ELSE {last.sql} END"
        return self.operands.program.value(
            sql, last.kind, *sources, fault=fault, places=last.places, padded=last.padded
        )

    def first_present(self, values: Sequence[Value]) -> Value:
        values = self.operands.alternatives(values)
        program = self.operands.program
        present = [program.value(f"{value.sql} IS NOT NULL", Kind.BOOLEAN, value) for value in values[:-1]]
        return self.choice(present, values) if present else values[0]

    def _is_empty(self, value: Value) -> Value:
        text = self.operands.need(value, Kind.TEXT)
        return self.operands.program.value(f"coalesce({text.sql}, '') = ''", Kind.BOOLEAN, text)

    def _test(self, sql: str, *sources: Value) -> Value:
        return self.operands.program.value(sql if self.strict else f"coalesce({sql}, false)", Kind.BOOLEAN, *sources)
