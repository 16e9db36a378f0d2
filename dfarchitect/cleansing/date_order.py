"""Finds whether a column of dates puts the day or the month first."""

from __future__ import annotations

from collections import Counter, defaultdict
from typing import TYPE_CHECKING, Any

from dfarchitect.cleansing.knowledge import Knowledge, Results, Values
from dfarchitect.columns import Column
from dfarchitect.engine.sql import identifiers
from dfarchitect.engine.steps import Anyhow, Steps
from dfarchitect.engine.table import ROW, Table
from dfarchitect.errors import SettingError

if TYPE_CHECKING:
    from qkb.knowledge import KnowledgeBase

_MOST_TYPOS = 0.05
"""The share of a column's telling dates that may contradict the others. They are kept and flagged."""
_FOUND = (Column("locale"), Column("evidence"), Column("value"))


def date_orders(steps: Steps, table: Table, column: str, knowledge: Knowledge) -> dict[str, str]:
    """By locale, `dmy` or `mdy`. Raises SettingError where the result would be a guess."""
    value_map = knowledge.value_map(_evidence, [column], _FOUND)
    needed = identifiers(dict.fromkeys(name for name, _ in value_map.inputs))
    judged = steps.map_distinct(steps.step(f"SELECT {ROW}, {needed} FROM t", t=Anyhow(table)), [value_map])
    found = steps.collect(
        "SELECT locale, evidence, count(*) AS n, min(value) AS example FROM t WHERE evidence NOT NULL GROUP BY ALL",
        t=Anyhow(judged),
    )
    counts: dict[str, Counter[str]] = defaultdict(Counter)
    examples: dict[str, dict[str, str]] = defaultdict(dict)
    for row in found.sort_by("example").to_pylist():
        counts[row["locale"]][row["evidence"]] += row["n"]
        examples[row["locale"]].setdefault(row["evidence"], row["example"])
    orders = {locale: _order(column, counts[locale], examples[locale]) for locale in sorted(counts)}
    return {locale: order for locale, order in orders.items() if order}


def _order(column: str, counts: Counter[str], examples: dict[str, str]) -> str | None:
    order, other = ("dmy", "mdy") if counts["dmy"] > counts["mdy"] else ("mdy", "dmy")
    if counts[order] and counts[other] <= _MOST_TYPOS * (counts[order] + counts[other]):
        return order
    if not counts["either"]:
        return None  # Each date can be read in one way only.
    cause = f"mixes {examples['dmy']} with {examples['mdy']}" if counts[order] else "fits both orders throughout"
    raise SettingError(
        ("date_order",),
        f"The column '{column}' {cause}, so {examples['either']} could have the day or the month first. "
        "Set the date order.",
    )


def _evidence(kb: KnowledgeBase, values: Values) -> Results:
    dates: Any = kb["date"]
    return [[kb.locale] * len(values), [value and dates.order_evidence(value) for value in values], values]
