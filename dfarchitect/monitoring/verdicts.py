"""Judges every row by several rules in one pass. A count and its rows come from the same condition."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from dfarchitect.columns import HIDDEN_PREFIX, REASON, Columns, names
from dfarchitect.engine.sql import identifiers, literal, select_extended
from dfarchitect.engine.steps import Anyhow, Steps
from dfarchitect.engine.table import ROW, Table
from dfarchitect.expressions.program import Program
from dfarchitect.phrases import counted
from dfarchitect.profiling.percentages import percent

_OUTCOMES = {
    "failed": "{why} NOT NULL",
    "passed": "{why} IS NULL AND {applies}",
    "checked": "{why} NOT NULL OR {applies}",
    "skipped": "{why} IS NULL AND NOT {applies}",
}


@dataclass(frozen=True)
class RowTest:
    """SQL over the results of a program."""

    why: str
    """Why a row fails, or NULL."""
    applies: str = "true"
    """False for a row that the test has nothing to say about. Never NULL."""
    kept: tuple[str, ...] = ()
    """The names of further results that stay in the judged table."""


@dataclass(frozen=True)
class Tally:
    failed: int
    passed: int
    checked: int
    skipped: int

    @property
    def compliance(self) -> float | None:
        """The percentage of checked rows that pass. It is 100 only if all do, and 0 only if none does."""
        return percent(self.passed, self.checked)

    def within(self, tolerance: float) -> bool:
        return 100 * self.failed <= Decimal(str(tolerance)) * self.checked

    def told(self, tolerance: float) -> str:
        allowed = f"; the tolerance is {tolerance:g}%" if tolerance else ""
        return f"{self.failed:,} of {counted(self.checked, 'row')} failed{allowed}."


class Verdicts:
    def __init__(self, steps: Steps, table: Table, program: Program, tests: Sequence[RowTest]) -> None:
        self._steps, self._columns = steps, table.columns
        self._names = [
            {"why": f"{HIDDEN_PREFIX}why{n}", "applies": f"{HIDDEN_PREFIX}applies{n}"} for n in range(len(tests))
        ]
        results = (
            f"CAST({test.why} AS VARCHAR) AS {name['why']}, {test.applies} AS {name['applies']}"
            for test, name in zip(tests, self._names, strict=True)
        )
        kept = dict.fromkeys(name for test in tests for name in test.kept)
        self.table, self.findings = program.run(steps, table, ", ".join([_listed(table.columns), *results, *kept]))

    def tallies(self) -> list[Tally]:
        counts = [(n, outcome) for n in range(len(self._names)) for outcome in _OUTCOMES]
        select = ", ".join(f"count(*) FILTER ({self._condition(*count)}) AS c{n}" for n, count in enumerate(counts))
        total: Counter[tuple[int, str]] = Counter()
        for part in self._steps.collect(f"SELECT {select} FROM t", t=Anyhow(self.table)).to_pylist():
            total.update(dict(zip(counts, part.values(), strict=True)))
        return [Tally(**{outcome: total[n, outcome] for outcome in _OUTCOMES}) for n in range(len(self._names))]

    def rows(self, test: int, outcome: str) -> Table:
        """The rows behind one count of a test's tally."""
        return self._where(_listed(self._columns), self._condition(test, outcome))

    def passing(self) -> Table:
        return self._where(_listed(self._columns), f"NOT ({self._any_failed()})")

    def failing(self, labels: Sequence[str]) -> Table:
        """Each row that fails a test, once, with all its reasons. Each test has a label to stand before its reason."""
        reasons = (f"{literal(label)} || {name['why']}" for label, name in zip(labels, self._names, strict=True))
        select = select_extended("t", self._columns, {REASON: f"concat_ws('; ', {', '.join(reasons)})"})
        return self._where(select, self._any_failed())

    def _any_failed(self) -> str:
        return " OR ".join(self._condition(test, "failed") for test in range(len(self._names)))

    def _condition(self, test: int, outcome: str) -> str:
        return _OUTCOMES[outcome].format(**self._names[test])

    def _where(self, select: str, condition: str) -> Table:
        return self._steps.step(f"SELECT {select} FROM t WHERE {condition}", t=Anyhow(self.table))


def _listed(columns: Columns) -> str:
    return identifiers([ROW, *names(columns)])
