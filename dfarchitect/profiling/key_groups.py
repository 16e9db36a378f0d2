"""Rows grouped by a key, and counts of them that are defined once for both the number and its rows."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from dfarchitect.columns import HIDDEN_PREFIX, Column, Columns, names
from dfarchitect.engine.sql import as_text, identifier, is_float, literal
from dfarchitect.engine.steps import ByKey, Steps
from dfarchitect.engine.table import ROW, Table

Record = Mapping[str, object]


@dataclass(frozen=True)
class Count:
    where: str = "true"
    """The groups that it looks at."""
    amount: str = "n"
    """How many rows of such a group it counts."""
    which: str = "true"
    """Those rows, as a condition on a row `t` and its group `g`."""
    side: str = "t"
    """The table that they are in."""


def first_rows(where: str, first: str = "first_row", side: str = "t") -> Count:
    """Counts groups, each of which its first row stands for."""
    return Count(where, "1", f"t.{ROW} = g.{first}", side)


@dataclass(frozen=True)
class Groups:
    steps: Steps
    key: Sequence[str]
    """The hidden columns that the rows are grouped by. The groups have them too."""
    sides: Mapping[str, Table]
    """The tables of rows, by their names in the query."""
    query: str
    table: Table | None = None
    """The query's result, if it is kept."""

    def kept(self) -> "Groups":
        """The same groups, worked out once for many questions."""
        return replace(self, table=self.select("*"))

    def select(self, select: str, where: str = "true") -> Table:
        source, inputs = self._source()
        return self.steps.step(f"SELECT {select} FROM {source} WHERE {where}", **inputs)

    def totals(self, counts: Mapping[str, Count]) -> dict[str, int]:
        source, inputs = self._source()
        sums = (f"sum({c.amount}) FILTER ({c.where})::BIGINT AS {identifier(name)}" for name, c in counts.items())
        parts = self.steps.collect(f"SELECT {', '.join(sums)} FROM {source}", **inputs)
        return {name: sum(parts[name].drop_null().to_pylist()) for name in counts}

    def rows(self, count: Count) -> Table:
        """The rows that `totals` counts, without hidden columns."""
        source, inputs = self._source()
        table = self.sides[count.side]
        shown = [ROW, *(name for name in names(table.columns) if not name.startswith(HIDDEN_PREFIX))]
        same = " AND ".join(f"t.{name} IS NOT DISTINCT FROM g.{name}" for name in self.key)
        return self.steps.step(
            f"""SELECT {", ".join(f"t.{identifier(name)}" for name in shown)}
                FROM members AS t JOIN (FROM {source} WHERE {count.where}) AS g ON {same} WHERE {count.which}""",
            members=ByKey(table, self.key),
            **inputs,
        )

    @property
    def label(self) -> str:
        """A group's key as one text."""
        return label_of(next(iter(self.sides.values())).pick(self.key))

    def labelled(self, label: str | None) -> str:
        return f"{self.label} = {literal(label or '')}"

    def _source(self) -> tuple[str, dict[str, ByKey]]:
        if self.table:
            return "kept", {"kept": ByKey(self.table, self.key)}
        return f"({self.query})", {name: ByKey(table, self.key) for name, table in self.sides.items()}


def label_of(key: Columns) -> str:
    """Different keys get different texts: a part that holds a comma or a quote is quoted, as in a CSV file."""
    texts = list(map(key_text, key))
    if len(texts) == 1:
        return texts[0]
    quoted = (
        f"""CASE WHEN regexp_matches({text}, '[,"]') THEN '"' || replace({text}, '"', '""') || '"' ELSE {text} END"""
        for text in texts
    )
    return " || ', ' || ".join(quoted)


def key_text(column: Column) -> str:
    text = as_text(column)
    # Zero and minus zero are one key.
    return f"CASE WHEN {identifier(column.name)} = 0 THEN '0' ELSE {text} END" if is_float(column.type) else text
