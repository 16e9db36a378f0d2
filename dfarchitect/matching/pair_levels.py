"""Compares pairs of records: each factor's level, and how rare the value is on which they agree."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import NamedTuple

from dfarchitect.engine.steps import Anyhow, ByKey, Paired, Steps, Whole
from dfarchitect.engine.table import Table
from dfarchitect.matching.comparison import Factor, Level
from dfarchitect.matching.records import CONTENT, Comparisons
from dfarchitect.matching.repeats import repeats

RARITY_STEPS = 4
"""Rarity is kept in whole quarters of a bit."""


@dataclass(frozen=True)
class Comparer:
    steps: Steps
    records: Table
    sql: str
    """Over the paired records `p`, and the counts."""
    counts: Mapping[str, Table]

    def compare(self, pairs: Table) -> Table:
        """The pairs with `content`, `vetoed`, `kept_apart`, `apart_if_reliable`, and each `level_n` and `rarity_n`.

        Rarity is log2 of how many records share the average record's value over how many share this one.
        """
        counts = {name: Whole(table) for name, table in self.counts.items()}
        return self.steps.step(self.sql, p=Paired(pairs, self.records), **counts)


def comparer_of(
    steps: Steps,
    comparisons: Comparisons,
    records: Table,
    frequent_values: Callable[[str], tuple[Table, float]] | None = None,
) -> Comparer:
    """`frequent_values` counts a value among more records than these."""
    factors = comparisons.factors
    counted = list(_levels(factors, lambda level: bool(level.counted)))
    values = list(dict.fromkeys(str(found.level.counted) for found in counted))
    counting = frequent_values or partial(_frequent_values, steps, records)
    counts = dict(zip(values, steps.side_by_side(counting, values), strict=True))
    vetoed = " OR ".join(["false", *(f"l_{veto} <> r_{veto}" for veto in comparisons.vetoes)])
    codes = ", ".join(f"{factor.code()} AS level_{n}" for n, factor in enumerate(factors))
    inner = [
        f"hash(l_{CONTENT} // 2 + r_{CONTENT} // 2) AS {CONTENT}",
        f"coalesce({vetoed}, false) AS vetoed",
        *(f"{found.level.counted_as} AS shared_{k}" for k, found in enumerate(counted)),
    ]
    rarities: list[list[str]] = [["0"] for _ in factors]
    joins, inputs = [], {}
    sharers: dict[str | None, str] = {}
    for k, (n, level, is_on_it) in enumerate(counted):
        frequent, average = counts[str(level.counted)]
        inputs[f"counts_{k}"] = frequent
        joins.append(f"LEFT JOIN counts_{k} ON counts_{k}.value = CASE WHEN {is_on_it} THEN hash(shared_{k}) END")
        sharers.setdefault(level.counted, f"coalesce(counts_{k}.n, 2) AS {level.counted}_sharers")
        bits = f"log2({average} / coalesce(counts_{k}.n, 2))"
        rarities[n].append(f"CASE WHEN {is_on_it} THEN round({RARITY_STEPS} * {bits}) ELSE 0 END")
    outer = (f"({' + '.join(parts)})::TINYINT AS rarity_{n}" for n, parts in enumerate(rarities))
    sql = f"""SELECT one, other, passes, {CONTENT}, vetoed, {_kept_apart(factors, waivable=False)} AS kept_apart,
                   {_kept_apart(factors, waivable=True)} AS apart_if_reliable, {level_columns(factors)}
            FROM (SELECT {", ".join(["compared.*", *sharers.values(), *outer])}
                  FROM (SELECT *, {", ".join(inner)}
                        FROM (SELECT *, {codes} FROM {comparisons.with_terms("p")})) compared
                  {" ".join(joins)})"""
    return Comparer(steps, records, sql, inputs)


class _Found(NamedTuple):
    factor: int
    level: Level
    is_on_it: str


def _levels(factors: Sequence[Factor], wanted: Callable[[Level], bool]) -> Iterator[_Found]:
    for n, factor in enumerate(factors):
        for code, level in enumerate(factor.levels, 1):
            if wanted(level):
                yield _Found(n, level, f"level_{n} IN ({code}, {code + len(factor.levels)})")


def _kept_apart(factors: Sequence[Factor], *, waivable: bool) -> str:
    rules = _levels(factors, lambda level: level.keeps_apart and bool(level.unless_often) == waivable)
    apart = (f"CASE WHEN {f.is_on_it} THEN ({factors[f.factor].excuse}) IS NOT true ELSE false END" for f in rules)
    doubts = () if waivable else _levels(factors, lambda level: bool(level.in_doubt))
    doubted = (f"CASE WHEN {f.is_on_it} THEN ({f.level.in_doubt}) IS true ELSE false END" for f in doubts)
    identified = (found.is_on_it for found in _levels(factors, lambda level: level.identifies))
    return f"({' OR '.join(['false', *apart, *doubted])}) AND NOT ({' OR '.join(['false', *identified])})"


def has_difference(factors: Sequence[Factor]) -> str:
    """Whether a compared pair is on a level that keeps apart, as one that is merely in doubt is not."""
    return f"({' OR '.join(['false', *(f.is_on_it for f in _levels(factors, lambda level: level.keeps_apart))])})"


def level_columns(factors: Sequence[Factor]) -> str:
    return ", ".join(f"level_{n}, rarity_{n}" for n in range(len(factors)))


def _frequent_values(steps: Steps, records: Table, value: str) -> tuple[Table, float]:
    """The hashes of the values that three or more records share, with counts; and the average record's count."""
    hashes = f"SELECT hash({value}) FROM t WHERE {value} IS NOT NULL"
    counts = steps.step(repeats(hashes, 3), t=ByKey(records, [value]))
    sums = steps.collect("SELECT sum(n)::BIGINT AS n, sum(n * n)::BIGINT AS squares FROM t", t=Anyhow(counts))
    filled = sum(steps.collect(f"SELECT count({value}) FROM t", t=Anyhow(records))[0].to_pylist())
    frequent, squares = (sum(filter(None, column.to_pylist())) for column in sums.columns)
    return counts, (squares + 2 * (filled - frequent)) / filled if filled else 2
