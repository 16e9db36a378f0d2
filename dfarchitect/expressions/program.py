"""Named SQL expressions that build on one another, and the steps that work them out.

Every intermediate result has a name, so the SQL grows in proportion to the expression however often a result is used.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field
from typing import Any

from dfarchitect.columns import HIDDEN_PREFIX
from dfarchitect.engine.steps import Anyhow, Steps
from dfarchitect.engine.table import Table
from dfarchitect.expressions.values import Kind, Value, sql_type

_NAME = re.compile(rf"{HIDDEN_PREFIX}v\d+")
_LEVELS_PER_QUERY = 40

Survey = Callable[[Steps, Table, dict[str, str]], tuple[Table, str]]
"""Looks at a whole table, and notes what it found. Gives the table, perhaps with more columns, and SQL for a result."""


@dataclass
class Program:
    needs_all_rows: bool = False
    """Whether a row's result depends on the others, as it does when a column's date order is found."""
    _names: dict[Hashable, str] = field(default_factory=dict)
    _levels: dict[str, int] = field(default_factory=dict)
    _work: dict[str, str | Survey] = field(default_factory=dict)

    def name(self, sql: str) -> str:
        return sql if _NAME.fullmatch(sql) else self._add(sql, sql, sql)

    def survey(self, key: Hashable, reads: str, survey: Survey) -> str:
        """Names a result that takes more than SQL. `reads` mentions the names that it needs."""
        return self._add((key, reads), reads, survey)

    def first_fault(self, *faults: str | None) -> str | None:
        found = list(dict.fromkeys(filter(None, faults)))
        return self.name(f"coalesce({', '.join(found)})" if len(found) > 1 else found[0]) if found else None

    def value(self, sql: str, kind: Kind, *sources: Value, fault: str | None = None, **facts: Any) -> Value:
        """The result of SQL that cannot raise. A row that lacks one of the sources lacks this too."""
        label = next((source.label for source in sources if source.label), "")
        typed = sql if _NAME.fullmatch(sql) else f"CAST({sql} AS {sql_type(kind, facts.get('places', 0))})"
        faults = self.first_fault(*(source.fault for source in sources), fault)
        return Value(self.name(typed), kind, fault=faults, **{"label": label, **facts})

    def attempt(self, sql: str, kind: Kind, *sources: Value, why: str, **facts: Any) -> Value:
        """The result of SQL that may raise or give NULL. Where it does though no source is missing, `why` says so."""
        result = self.name(f"TRY(CAST({sql} AS {sql_type(kind, facts.get('places', 0))}))")
        if kind is Kind.FLOAT:
            result = self.name(f"CASE WHEN isfinite({result}) THEN {result} END")
        elif kind in (Kind.DATE, Kind.TIMESTAMP):
            result = self.name(f"CASE WHEN year({result}) BETWEEN 1 AND 9999 THEN {result} END")
        given = "".join(f" AND {source.sql} IS NOT NULL" for source in sources)
        return self.value(result, kind, *sources, fault=f"CASE WHEN {result} IS NULL{given} THEN {why} END", **facts)

    def run(self, steps: Steps, table: Table, select: str) -> tuple[Table, Mapping[str, str]]:
        """A select list over the table's columns and the named results; and what the surveys found."""
        levels: dict[int, dict[str, str | Survey]] = defaultdict(dict)
        for name, work in self._work.items():
            levels[self._levels[name]][name] = work
        findings: dict[str, str] = {}
        source, depth = "t", 0
        for _, level in sorted(levels.items()):
            if depth >= _LEVELS_PER_QUERY or (depth and any(map(callable, level.values()))):
                table, source, depth = steps.step(f"FROM {source}", t=Anyhow(table)), "t", 0
            results = []
            for name, work in level.items():
                table, sql = (table, work) if isinstance(work, str) else work(steps, table, findings)
                results.append(f"{sql} AS {name}")
            source, depth = f"(SELECT *, {', '.join(results)} FROM {source})", depth + 1
        return steps.step(f"SELECT {select} FROM {source}", t=Anyhow(table)), findings

    def _add(self, key: Hashable, reads: str, work: str | Survey) -> str:
        if key not in self._names:
            name = self._names[key] = f"{HIDDEN_PREFIX}v{len(self._names)}"
            self._levels[name] = 1 + max((self._levels.get(used, 0) for used in _NAME.findall(reads)), default=0)
            self._work[name] = work
        return self._names[key]
