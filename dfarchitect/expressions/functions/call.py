"""What a function is, and what it is given."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from dfarchitect.engine.sql import literal
from dfarchitect.expressions.logic import Logic
from dfarchitect.expressions.mistakes import ExpressionError
from dfarchitect.expressions.operands import Operands
from dfarchitect.expressions.values import Kind, Value

MOST_GROWTH = 1_000
"""The bytes by which a text may be longer than all the cells that its expression reads."""


@dataclass(frozen=True)
class Call:
    name: str
    arguments: Sequence[Value]
    logic: Logic
    where: str
    cells: Sequence[Value]
    """The columns of text that the whole expression reads."""

    @property
    def operands(self) -> Operands:
        return self.logic.operands

    def need(self, *kinds: Kind) -> list[Value]:
        """The leading arguments, as far as they are given, in these kinds."""
        return [self.operands.need(value, kind) for value, kind in zip(self.arguments, kinds, strict=False)]

    def constant(self, index: int, what: str, default: str = "") -> str:
        if index >= len(self.arguments):
            return default
        if (written := self.arguments[index].written) is None:
            raise ExpressionError(f"The {what} must be written out. It cannot come from a column or a function.")
        return written

    def why(self, what: str = "has no result") -> str:
        return literal(f"{self.name} at {self.where} {what}")

    def attempt(self, sql: str, kind: Kind, *sources: Value) -> Value:
        return self.operands.program.attempt(sql, kind, *sources, why=self.why())

    def grown(self, make: Callable[[str], str], size: str, *sources: Value) -> Value:
        """A text made from the first source, in the rows where its `size` in bytes, known beforehand, is allowed."""
        program = self.operands.program
        room = program.name(f"list_sum([{', '.join([str(MOST_GROWTH), *(f'strlen({c.sql})' for c in self.cells)])}])")
        too_long = program.name(f"{size} > {room}")
        why = self.why(f"would lengthen a text by more than {MOST_GROWTH:,} bytes")
        fault = f"CASE WHEN {too_long} THEN {why} END"
        # DuckDB works out constants even in a branch that no row takes, so the argument is withheld as well.
        sql = make(program.name(f"CASE WHEN NOT {too_long} THEN {sources[0].sql} END"))
        return program.value(f"CASE WHEN NOT {too_long} THEN {sql} END", Kind.TEXT, *sources, fault=fault)


@dataclass(frozen=True)
class Function:
    signature: str
    """Such as `round(number, places?)`. A question mark shows what may be left out, and … what may be repeated."""
    help: str
    build: Callable[[Call], Value]

    @property
    def name(self) -> str:
        return self.signature.partition("(")[0]

    def takes(self, count: int) -> bool:
        parameters = self.signature.partition("(")[2].removesuffix(")").split(", ")
        needed = sum(not parameter.endswith(("?", "…")) for parameter in parameters)
        return needed <= count and (count <= len(parameters) or "…" in parameters)


def as_in_sql(result: Kind, *kinds: Kind) -> Callable[[Call], Value]:
    """DuckDB's function of the same name, with its arguments brought to these kinds."""

    def build(call: Call) -> Value:
        values = call.need(*kinds)
        return call.attempt(f'"{call.name}"({", ".join(value.sql for value in values)})', result, *values)

    return build
