"""The kept rows that a view shows, as a query."""

from collections.abc import Sequence

import pyarrow as pa

from dfarchitect.browsing.figures import Change
from dfarchitect.browsing.kept import before, changed
from dfarchitect.browsing.kept_rows import RANK, KeptRows
from dfarchitect.browsing.view import Between, Contains, Filter, Missing, OneOf, View
from dfarchitect.columns import HIDDEN_PREFIX
from dfarchitect.engine.sql import as_text, identifier, identifiers, literal, select_text
from dfarchitect.engine.steps import Whole
from dfarchitect.engine.table import ROW, Table
from dfarchitect.relational.numbering import renumbered

CLUSTERED = f"{HIDDEN_PREFIX}clustered"
"""Whether a row's cluster has other rows, shown or not."""
_CHANGED = f"{HIDDEN_PREFIX}changed"


class Selection:
    def __init__(self, rows: KeptRows, view: View, *, clusters: bool = False, grouped: bool = False) -> None:
        self.rows, self.view = rows, view
        self._clusters, self.grouped = clusters, clusters and grouped
        self._joined: dict[str, Table] = {}
        self._read = [key.column for key in view.sort]
        conditions = list(map(self._condition, view.filters))
        if view.search:
            conditions.append(" OR ".join(has_text(as_text(column), view.search) for column in rows.table.columns))
        if view.only_changed:
            conditions.append(f"{ROW} IN (SELECT {ROW} FROM {_CHANGED})" if rows.changes else "false")
        self._where = " AND ".join(f"({condition})" for condition in conditions) or "true"

    def doubts(self) -> list[str]:
        """What was assumed of the columns that are sorted or cut to a range."""
        return list(filter(None, (self.rows.reading(name).doubt for name in dict.fromkeys(self._read))))

    def table(self) -> Table:
        """With the row ids of the kept rows."""
        if not self.view.narrows:
            return self.rows.table
        source, inputs = self._source()
        return self.rows.steps.step(f"SELECT t.* FROM {source}", **inputs)

    def counts(self) -> tuple[int, tuple[Change, ...]]:
        """The number of rows; and of changed cells, for each compared column that has any."""
        changes = self.rows.changes
        cells = [f"count({changed(n)})" for n in range(len(self.rows.kept.compared))]
        source, inputs = self._source({_CHANGED: changes} if changes else {})
        found = self.rows.steps.collect(f"SELECT {', '.join(['count(*)', *cells])} FROM {source}", **inputs)
        total, *counts = (column[0].as_py() for column in found.columns)
        return total, tuple(Change(*self.rows.kept.compared[n], n, count) for n, count in enumerate(counts) if count)

    def as_text(self, compared: Sequence[int], most: int) -> pa.Table:
        """In order: the columns, the row id, `changed` and `before` for each of `compared`, and perhaps CLUSTERED."""
        hidden = [ROW, *(name for n in compared for name in (changed(n), before(n))), *[CLUSTERED] * self._clusters]
        changes = self.rows.changes if compared else None
        source, inputs = self._source(self._ranks() | ({_CHANGED: changes} if changes else {}), self._clusters)
        order = ", ".join(self._terms())
        select = f"{select_text(self.rows.table.columns)}, {', '.join(hidden)}"
        return self.rows.steps.collect(f"SELECT {select} FROM {source} ORDER BY {order} LIMIT {most}", **inputs)

    def in_order(self, columns: Sequence[str]) -> Table:
        """These columns with their own types, and row ids in the view's order."""
        source, inputs = self._source(self._ranks(), self.grouped)
        terms = [f"{HIDDEN_PREFIX}term_{n}" for n in range(len(self._terms()))]
        named = ", ".join(f"{term} AS {name}" for term, name in zip(self._terms(), terms, strict=True))
        keyed = self.rows.steps.step(f"SELECT {ROW}, {identifiers(columns)}, {named} FROM {source}", **inputs)
        return renumbered(self.rows.steps, keyed, ", ".join(terms), columns)

    def _ranks(self) -> dict[str, Table]:
        return {f"{RANK}s": self.rows.ranks(self.view.sort)} if self.view.sort else {}

    def _terms(self) -> list[str]:
        if not self.grouped:
            return [RANK if self.view.sort else ROW]
        if self.view.sort:
            return [f"min({RANK}) OVER (PARTITION BY t.cluster_id)", RANK]
        return [f"NOT {CLUSTERED}", "t.cluster_id", ROW]

    def _source(self, more: dict[str, Table] | None = None, clustered: bool = False) -> tuple[str, dict[str, Whole]]:
        """What follows FROM, and the tables that it names."""
        joined = self._joined | (more or {})
        tables = {"t": self.rows.table, **joined}
        if self.view.only_changed and self.rows.changes:
            tables[_CHANGED] = self.rows.changes
        start = f"(SELECT *, count(*) OVER (PARTITION BY cluster_id) > 1 AS {CLUSTERED} FROM t) AS t"
        joins = "".join(f" LEFT JOIN {name} USING ({ROW})" for name in joined)
        return f"{start if clustered else 't'}{joins} WHERE {self._where}", {n: Whole(t) for n, t in tables.items()}

    def _condition(self, wanted: Filter) -> str:
        column = self.rows.column(wanted.column)
        match wanted:
            case OneOf(values=values, negated=negated):
                listed = f"coalesce({as_text(column)} IN ({', '.join(map(literal, values)) or 'NULL'}), false)"
                return f"NOT {listed}" if negated else listed
            case Contains(text=text):
                return has_text(as_text(column), text)
            case Missing(negated=negated):
                return f"{identifier(column.name)} IS {'NOT NULL' if negated else 'NULL'}"
            case Between():
                if self.rows.reading(column.name).scale != wanted.scale:
                    return "false"
                place = self.rows.place(column.name)
                self._read.append(column.name)
                self._joined[f"{place}s"] = self.rows.places(column.name)
                return is_between(place, wanted)


def has_text(text: str, part: str) -> str:
    return f"contains(lower({text}), lower({literal(part)}))"


def is_between(place: str, wanted: Between) -> str:
    kind = "DATE" if wanted.scale == "date" else "DOUBLE"
    ends = ((">=", wanted.low), ("<=" if wanted.includes_high else "<", wanted.high))
    tests = (f"{place} {sign} CAST({literal(end)} AS {kind})" for sign, end in ends if end is not None)
    return " AND ".join([f"{place} IS NOT NULL", *tests])
