"""Turns a parsed expression into the values of a program, checking its columns, functions and types."""

import difflib
from collections.abc import Iterable
from dataclasses import replace

from dfarchitect.columns import Column, name_key
from dfarchitect.errors import suggest
from dfarchitect.expressions.arithmetic import OPERATORS, Arithmetic
from dfarchitect.expressions.constants import constant_as, number_constant
from dfarchitect.expressions.conventions import Conventions
from dfarchitect.expressions.functions import ALIASES, FUNCTIONS, OPERATOR_FUNCTIONS
from dfarchitect.expressions.functions.call import Call
from dfarchitect.expressions.logic import COMPARISONS, Logic
from dfarchitect.expressions.mistakes import ExpressionError, place
from dfarchitect.expressions.operands import Operands
from dfarchitect.expressions.program import Program
from dfarchitect.expressions.syntax import Term, parse
from dfarchitect.expressions.values import NUMBERS, Kind, Value, column_value, text_constant
from dfarchitect.relational.types import MOST_DIGITS

_CASTS = {
    **dict.fromkeys(("VARCHAR", "TEXT", "STRING", "CHAR"), Kind.TEXT),
    **dict.fromkeys(("INTEGER", "INT", "BIGINT", "SMALLINT"), Kind.INTEGER),
    **dict.fromkeys(("DECIMAL", "NUMERIC"), Kind.DECIMAL),
    **dict.fromkeys(("DOUBLE", "FLOAT", "REAL"), Kind.FLOAT),
    **dict.fromkeys(("TIMESTAMP", "DATETIME"), Kind.TIMESTAMP),
    **dict.fromkeys(("BOOLEAN", "BOOL"), Kind.BOOLEAN),
    "DATE": Kind.DATE,
    "TIME": Kind.TIME,
    "INTERVAL": Kind.INTERVAL,
}
_REFUSALS = {
    **dict.fromkeys(
        ("now", "today", "getdate", "current_date", "current_time", "current_timestamp", "localtimestamp", "age"),
        "A job gives the same result on any day, so it cannot read the clock. Pass the date in a variable: '${today}'.",
    ),
    **dict.fromkeys(("random", "rand", "uuid"), "A job gives the same result every time, so nothing in it is random."),
    **dict.fromkeys(
        ("sum", "avg", "count", "count_star", "count_distinct", "count_if", "min", "max", "median"),
        "An expression works on one row. Use the Aggregate node for many rows, or greatest and least within one.",
    ),
    **dict.fromkeys(("strftime", "to_char"), "Write format_date([Column], 'DD.MM.YYYY')."),
    **dict.fromkeys(("strptime", "to_date"), "Write date([Column], 'DD.MM.YYYY')."),
}
_EXACT_FLOATS = 2**53


class Compiler:
    """Compiles any number of expressions over one table into one program."""

    def __init__(self, columns: Iterable[Column], conventions: Conventions) -> None:
        self.program = Program()
        self._operands = Operands(self.program, conventions)
        self._scope = {name_key(column.name): column_value(column) for column in columns}
        self._expression = ""
        self._cells: list[Value] = []
        self._done: dict[tuple[Term, bool], Value] = {}

    def condition(self, expression: str) -> Value:
        """True or false for each sound row, and never missing."""
        return self._condition(self._begin(expression), strict=False)

    def column(self, name: str, expression: str) -> Value:
        """A value to be stored, which later expressions can read under this name."""
        value = self._value(self._begin(expression), strict=False)
        if value.padded:
            large = value.complaint("has too many digits to store. Use round or CAST to say what type it is")
            fault = f"CASE WHEN abs(CAST({value.sql} AS DOUBLE)) >= {_EXACT_FLOATS} THEN {large} END"
            value = self.program.value(f"CAST({value.as_text()} AS DOUBLE)", Kind.FLOAT, value, fault=fault)
        elif value.kind in (Kind.TEXT, Kind.NULL):
            value = self.program.value(f"nullif({value.sql}, '')", Kind.TEXT, value)
        self._scope[name_key(name)] = Value(value.sql, value.kind, value.places, value.fault, label=name)
        return value

    def _begin(self, expression: str) -> Term:
        term = parse(expression)
        read = (self._scope.get(key) for key in dict.fromkeys(map(name_key, term.column_names())))
        self._expression, self._done = expression, {}
        self._cells = [value for value in read if value and value.kind is Kind.TEXT]
        return term

    def _condition(self, term: Term, strict: bool) -> Value:
        try:
            value = self._branches(term, as_condition=True) if term.form == "if" else self._value(term, strict)
            return Logic(self._operands, strict).answer(value)
        except ExpressionError as error:
            error.at = term.at if error.at is None else error.at
            raise

    def _value(self, term: Term, strict: bool) -> Value:
        return self._operands.settled(self._rough_value(term, strict))

    def _rough_value(self, term: Term, strict: bool) -> Value:
        if (term, strict) not in self._done:
            try:
                self._done[term, strict] = self._compile(term, strict)
            except ExpressionError as error:
                error.at = term.at if error.at is None else error.at
                raise
        return self._done[term, strict]

    def _compile(self, term: Term, strict: bool) -> Value:
        logic = Logic(self._operands, strict)
        match term.form:
            case "column":
                return self._column(term)
            case "text":
                return text_constant(term.word)
            case "number":
                return number_constant(term.word)
            case "boolean":
                return Value("true" if term.word == "true" else "false", Kind.BOOLEAN)
            case "null":
                return Value("NULL", Kind.NULL)
            case "call":
                return self._call(term, logic)
            case "if" | "case":
                return self._branches(term, strict=strict)
            case "AND" | "OR":
                return logic.joined(term.form, [self._condition(part, strict) for part in term.parts])
            case "NOT":
                return logic.negation(self._condition(term.parts[0], strict))
        first, *others = values = [self._value(part, strict) for part in term.parts]
        match term.form:
            case "cast" | "try_cast":
                return self._cast(term, first, others)
            case "interval":
                count = self._operands.need(first, Kind.INTEGER)
                why = count.complaint("is too long an interval")
                sql = f"to_{term.word}s(CAST({count.sql} AS INTEGER))"
                return replace(self.program.attempt(sql, Kind.INTERVAL, count, why=why), written=term.word)
            case "IS NULL" | "IS NOT NULL":
                return self.program.value(f"{first.sql} {term.form}", Kind.BOOLEAN, first)
            case "BETWEEN":
                return logic.between(values)
            case "IN":
                return logic.among(first, others)
        assert term.form in COMPARISONS
        return logic.compare(term.form, *values)

    def _column(self, term: Term) -> Value:
        if value := self._scope.get(name_key(term.word)):
            return value
        written = self._expression[term.at : term.at + 1]
        if written not in '["' and term.word.lower() in _REFUSALS and "_" in term.word:
            raise ExpressionError(_REFUSALS[term.word.lower()])
        hint = suggest(term.word, (value.label for value in self._scope.values()))
        if written != "[" and not hint.startswith(" Did"):
            hint = f" If it is text, put it in single quotes: '{term.word}'.{hint}"
        raise ExpressionError(f"There is no column '{term.word}'.{hint}")

    def _call(self, term: Term, logic: Logic) -> Value:
        where = place(self._expression, term.at)
        if term.word in OPERATORS and len(term.parts) in (1, 2):
            values = [self._rough_value(part, logic.strict) for part in term.parts]
            arithmetic = Arithmetic(self._operands, where)
            if len(values) == 2:
                return arithmetic.apply(term.word, *values)
            if term.word in ("+", "-"):
                return arithmetic.signed(term.word, values[0])
        name = ALIASES.get(term.word, term.word)
        if not (function := FUNCTIONS.get(name) or OPERATOR_FUNCTIONS.get(name)):
            raise ExpressionError(_REFUSALS.get(name) or _unknown_function(name))
        if not function.takes(len(term.parts)):
            raise ExpressionError(f"{name} is written {function.signature}.")
        arguments = [self._value(part, logic.strict) for part in term.parts]
        result = function.build(Call(name, arguments, logic, where, self._cells))
        # As with a comparison, a test of a missing value is false.
        return logic.answer(result) if result.kind is Kind.BOOLEAN and name not in ("coalesce", "nullif") else result

    def _branches(self, term: Term, *, strict: bool = False, as_condition: bool = False) -> Value:
        """An IF whose results are conditions is a rule: it passes where it does not apply, and fails on the unknown."""
        is_if, pairs = term.form == "if", len(term.parts) // 2
        conditions = [self._condition(part, strict=False) for part in term.parts[: 2 * pairs : 2]]
        compile_result = self._condition if as_condition else self._value
        results = [compile_result(part, strict or is_if) for part in (*term.parts[1::2], *term.parts[2 * pairs :])]
        is_rule = is_if and all(result.kind is Kind.BOOLEAN for result in results)
        if len(results) == pairs:
            results.append(Value("true", Kind.BOOLEAN) if is_rule else Value("NULL", Kind.NULL))
        logic = Logic(self._operands)
        chosen = logic.choice(conditions, results)
        return logic.answer(chosen) if is_rule else chosen

    def _cast(self, term: Term, value: Value, sizes: list[Value]) -> Value:
        if not (kind := _CASTS.get(term.word)):
            raise ExpressionError(f"There is no type '{term.word}'.{suggest(term.word, _CASTS)}")
        places = 0
        if kind is Kind.DECIMAL:
            written = [size.written or "" for size in sizes]
            if (
                not written
                or not all(map(str.isdecimal, written))
                or not int(written[-1]) <= int(written[0]) <= MOST_DIGITS
            ):
                raise ExpressionError(f"Give a decimal's digits and places, at most {MOST_DIGITS}: DECIMAL(18, 2).")
            places = int(written[1]) if len(written) > 1 else 0
        source = value
        if value.kind is Kind.TEXT and value.written and (term.form == "cast" or kind is Kind.INTERVAL):
            source = constant_as(value.written, kind) or value
        # Taking the day from a date and time is what a cast to DATE is for.
        result = self._operands.convert(source, kind, places, rounding=kind not in NUMBERS)
        if term.form == "try_cast" and result.fault:
            sql = f"CASE WHEN {result.fault} IS NULL THEN {result.sql} END"
            result = self.program.value(sql, kind, value, places=places)
        return replace(result, stated=kind is Kind.TEXT, written=source.written if result is source else None)


def _unknown_function(name: str) -> str:
    nearest = difflib.get_close_matches(name, [*FUNCTIONS, *ALIASES], n=1)
    hint = f" Did you mean '{ALIASES.get(nearest[0], nearest[0])}'?" if nearest else ""
    return f"There is no function '{name}'.{hint}"
