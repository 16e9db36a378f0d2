"""Adds columns from a reference table, without ever multiplying rows."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal

from dfarchitect.columns import HIDDEN_PREFIX, Column, Columns
from dfarchitect.engine.counting import count_where
from dfarchitect.engine.sql import as_text, identifier, literal, select_extended
from dfarchitect.engine.steps import Anyhow, ByKey, Steps
from dfarchitect.engine.table import ROW, Table
from dfarchitect.relational.keys import Keyed

OnConflict = Literal["reject", "leave_missing", "first", "last"]
ANSWERS = f"{HIDDEN_PREFIX}answers"
"""How many different answers the reference has for a row's key."""


@dataclass(frozen=True)
class LookedUp:
    table: Table
    """The rows with their own columns, ANSWERS, and what `values` reads."""
    values: Mapping[Column, str]
    found: int
    conflicts: int

    def select(self, steps: Steps, own: Columns, added: Mapping[Column, str], where: str) -> Table:
        return steps.step(f"SELECT {select_extended('t', own, added)} FROM t WHERE {where}", t=Anyhow(self.table))


def look_up(steps: Steps, keys: Keyed, fetched: Mapping[Column, str], on_conflict: OnConflict) -> LookedUp:
    """`fetched` gives each added column's name in the reference. Rows that agree on all of them are one answer."""
    values = {column: f"{HIDDEN_PREFIX}value_{n}" for n, column in enumerate(fetched)}
    cells = "".join(f", {identifier(fetched[column])} AS {name}" for column, name in values.items())
    position = f"min({'-' * (on_conflict == 'last')}{ROW})"
    sure = "true" if on_conflict in ("first", "last") else "count(*) = 1"
    chosen = "".join(f", CASE WHEN {sure} THEN arg_min_null({v}, position) END AS {v}" for v in values.values())
    answers = steps.step(
        f"""SELECT {keys.listed}, count(*) AS {ANSWERS} {chosen}
            FROM (SELECT {keys.listed}, {position} AS position {cells} FROM r WHERE {keys.present} GROUP BY ALL)
            GROUP BY {keys.listed}""",
        r=keys.right,
    )
    taken = "".join(f", r.{name}" for name in values.values())
    table = steps.step(
        f"SELECT l.*, coalesce(r.{ANSWERS}, 0) AS {ANSWERS} {taken} FROM l LEFT JOIN r ON {keys.equal('l', 'r')}",
        l=keys.left,
        r=ByKey(answers, keys.names),
    )
    return LookedUp(table, values, *count_where(steps, table, f"{ANSWERS} > 0", f"{ANSWERS} > 1"))


def why_unanswered(key: Columns, present: str) -> str:
    """SQL for why a row has no single answer. `present` tells whether it has its key."""
    quote = literal("'")
    shown = f"{quote} || concat_ws(', ', {', '.join(map(as_text, key))}) || {quote}"
    return f"""CASE WHEN NOT ({present}) THEN 'its key is missing'
                    WHEN {ANSWERS} = 0 THEN 'the reference has no row for ' || {shown}
                    ELSE concat('the reference has ', {ANSWERS}, ' different answers for ', {shown}) END"""
