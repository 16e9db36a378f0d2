"""Proposes schemes from a column's variant spellings, and applies schemes to batches of values."""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial
from typing import TYPE_CHECKING, Any

from dfarchitect.cleansing.batches import transposed
from dfarchitect.cleansing.knowledge import Knowledge, Results, Values
from dfarchitect.columns import INTEGER, Column, name_key
from dfarchitect.engine.sql import as_text, trimmed
from dfarchitect.engine.steps import Anyhow, ByKey, Steps
from dfarchitect.engine.table import Table

if TYPE_CHECKING:
    from qkb.knowledge import KnowledgeBase
    from qkb.schemes import Scheme

SCHEME_COLUMNS = (Column("value"), Column("standard"), Column("count", INTEGER), Column("group_count", INTEGER))
_WORD = r"[\pL\pM\pN]+(?:[''’][\pL\pM]+)*"


def propose(
    steps: Steps,
    table: Table,
    column: Column,
    knowledge: Knowledge,
    definition: str,
    sensitivity: int,
    *,
    by_word: bool,
    standardize: bool,
    keep_lone: bool,
) -> Table:
    """Groups the values that share a match code, under the most frequent of each group."""
    values = f"unnest(regexp_extract_all({as_text(column)}, '{_WORD}'))" if by_word else trimmed(as_text(column))
    counted = steps.step(
        f"SELECT value, count(*) AS n FROM (SELECT {values} AS value FROM t) GROUP BY 1", t=Anyhow(table)
    )
    counted = steps.step("SELECT value, sum(n) AS n FROM t WHERE value <> '' GROUP BY 1", t=ByKey(counted, ["value"]))
    work = partial(_code_and_form, definition, sensitivity)
    described = knowledge.value_map(work, ["value"], (Column("code"), Column("form")))
    coded = steps.map_distinct(steps.number(counted, "value"), [described])
    # Among equally frequent variants, one that is already in standard form wins, and then the longest.
    best = "(PARTITION BY code ORDER BY n DESC, value = form DESC, length(value) DESC, value)"
    grouped = steps.step(
        f"""SELECT value, first({"form" if standardize else "value"}) OVER {best} AS standard, n::BIGINT AS count,
                   (sum(n) OVER (PARTITION BY code))::BIGINT AS group_count
            FROM t WHERE code IS NOT NULL QUALIFY {keep_lone} OR group_count > count OR standard <> value""",
        t=ByKey(coded, ["code"]),
    )
    return steps.number(grouped, "group_count DESC, standard, count DESC, value")


def apply(scheme: Scheme, by_word: bool, values: Values) -> Results:
    return [[scheme.apply(value, by_word) for value in values]]


def apply_named(
    schemes: Mapping[str, Scheme] | None, by_word: bool, kb: KnowledgeBase, values: Values, names: Values = ()
) -> Results:
    """Each value through the scheme of that name, among `schemes` or else the knowledge base's; and a status."""
    names = names or [""] * len(values)
    if schemes is None:
        wanted = {name_key(name or "") for name in names}
        schemes = {name_key(name): kb.scheme(name) for name in kb.schemes if name_key(name) in wanted}
    results: list[tuple[Any, str]] = []
    for value, name in zip(values, names, strict=True):
        if (scheme := schemes.get(name_key(name or ""))) is None:
            results.append((value, "no such scheme"))
        else:
            standard = scheme.apply(value, by_word)
            results.append((standard, "unchanged" if standard == value else "changed"))
    return transposed(results)


def _code_and_form(name: str, sensitivity: int, kb: KnowledgeBase, values: Values) -> Results:
    definition = kb[name]
    return [[definition.match_code(value, sensitivity) for value in values], list(map(definition.standardize, values))]
