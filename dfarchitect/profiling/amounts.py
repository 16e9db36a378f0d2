"""Exact arithmetic on numbers held as plain text, so that a tolerance of 0.01 admits a difference of 0.01."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import MAX_PREC, Context, Decimal, localcontext

from dfarchitect.columns import Column
from dfarchitect.engine.sql import as_text, identifier, is_float
from dfarchitect.engine.steps import Anyhow, Steps
from dfarchitect.engine.table import Table
from dfarchitect.relational.readings import Reader
from dfarchitect.relational.types import is_number
from dfarchitect.written.clocks import DAY

_EXACT, _ROUNDED = Context(prec=MAX_PREC), Context(prec=12)


@dataclass(frozen=True)
class Tolerance:
    """A difference is tolerated if either bound admits it."""

    amount: Decimal = Decimal(0)
    percent: Decimal = Decimal(0)
    """Of the left value."""
    in_days: bool = False
    """Whether the amounts are moments, in microseconds."""

    def __str__(self) -> str:
        unit = (" day" if self.amount == 1 else " days") if self.in_days else ""
        bounds = ((self.amount, unit), (self.percent, "%"))
        return " or ".join(f"{plain(bound.normalize())}{sign}" for bound, sign in bounds if bound)

    def judge(self, left: str, right: str) -> tuple[str, str]:
        """The difference, right less left, and whether that is `same`, `tolerated` or `changed`."""
        before = Decimal(left)
        difference = _EXACT.subtract(Decimal(right), before)
        unit = DAY if self.in_days else 1
        relative = _EXACT.scaleb(_EXACT.multiply(before.copy_abs(), self.percent), -2)
        is_tolerated = difference.copy_abs() <= max(_EXACT.multiply(self.amount, unit), relative)
        shown = plain(_ROUNDED.divide(difference, unit) if self.in_days else difference)
        return shown, "same" if not difference else "tolerated" if is_tolerated else "changed"


def judge_all(
    tolerances: Sequence[Tolerance], positions: list[int], lefts: list[str | None], rights: list[str | None]
) -> list[list[str | None]]:
    judged = [
        tolerances[position].judge(left, right) if left and right else (None, "changed")
        for position, left, right in zip(positions, lefts, rights, strict=True)
    ]
    return [[difference for difference, _ in judged], [verdict for _, verdict in judged]]


def number_text(reader: Reader, column: Column) -> str:
    """An expression on the reader's table, missing where there is no number. A float is what it prints as."""
    if is_float(column.type):
        return f"CASE WHEN isfinite({identifier(column.name)}) THEN {as_text(column)} END"
    return as_text(column) if is_number(column.type) else reader.digits(column)


def moment_text(reader: Reader, column: Column) -> str:
    return f"CAST(epoch_us(CAST({reader.ordering(column, 'date').keys[0]} AS TIMESTAMPTZ)) AS VARCHAR)"


def total(steps: Steps, table: Table, number: str) -> Decimal:
    """Adds whole numbers for each power of ten, so no total is rounded and none overflows."""
    parts = steps.collect(
        f"""SELECT power, sum(short)::VARCHAR AS short, sum(if(short IS NULL, digits, NULL)::BIGNUM)::VARCHAR AS long
            FROM (SELECT replace(mantissa, '.', '') AS digits, TRY_CAST(digits AS BIGINT) AS short,
                         coalesce(TRY_CAST(exponent AS INT), 0) - strlen(split_part(mantissa, '.', 2)) AS power
                  FROM (SELECT split_part(number, 'e', 1) AS mantissa, split_part(number, 'e', 2) AS exponent
                        FROM (SELECT lower({number}) AS number FROM t) WHERE number NOT NULL))
            GROUP BY power""",
        t=Anyhow(table),
    )
    with localcontext(_EXACT):
        terms = (
            Decimal(part[size] or 0).scaleb(part["power"]) for part in parts.to_pylist() for size in ("short", "long")
        )
        return sum(terms, Decimal(0))


def difference_of(left: Decimal, right: Decimal) -> Decimal:
    return _EXACT.subtract(right, left)


def plain(number: Decimal) -> str:
    return f"{number:f}"
