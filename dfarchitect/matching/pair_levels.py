"""Compares pairs of records: each factor's level, and how rare the value is on which they agree."""

from collections.abc import Sequence
from functools import partial

from dfarchitect.engine.steps import Anyhow, ByKey, Input, Paired, Steps, Whole
from dfarchitect.engine.table import Table
from dfarchitect.matching.records import CONTENT, Comparisons
from dfarchitect.matching.repeats import repeats

RARITY_STEPS = 4
"""Rarity is kept in whole quarters of a bit."""


def compare(steps: Steps, comparisons: Comparisons, records: Table, pairs: Table) -> Table:
    """The pairs with `content` (a hash of both records'), `vetoed`, `kept_apart`, and for factor n `level_n` and `rarity_n`.

    Rarity is log2 of how many records share the average record's value over how many share this one.
    """
    factors = comparisons.factors
    counted = list(dict.fromkeys(level.counted for f in factors for level in f.levels if level.counted))
    counts = dict(zip(counted, steps.side_by_side(partial(_frequent_values, steps, records), counted), strict=True))
    inputs: dict[str, Input] = {f"counts_{n}": Whole(counts[value][0]) for n, value in enumerate(counted)}
    carried, joins, rarities, apart, identified = [], [], [], ["false"], ["false"]
    for n, factor in enumerate(factors):
        cases = []
        for position, level in enumerate(factor.levels, 1):
            on_level = f"level_{n} IN ({position}, {position + len(factor.levels)})"
            if level.counted:
                alias = f"shared_{n}_{position}"
                carried.append(f"{level.counted_as} AS {alias}")
                joins.append(
                    f"LEFT JOIN counts_{counted.index(level.counted)} AS c_{alias} "
                    f"ON c_{alias}.value = CASE WHEN {on_level} THEN hash({alias}) END"
                )
                bits = f"log2({counts[level.counted][1]} / coalesce(c_{alias}.n, 2))"
                cases.append(f"WHEN {on_level} THEN round({RARITY_STEPS} * {bits})")
            if level.keeps_apart:
                apart.append(f"{on_level} AND NOT excused_{n}")
        rarities.append(f"(CASE WHEN false THEN 0 {' '.join(cases)} ELSE 0 END)::TINYINT AS rarity_{n}")
        if factor.is_identifier:
            identified.append(f"level_{n} IN (1, 2)")
    vetoed = " OR ".join([*(f"l_{veto} <> r_{veto}" for veto in comparisons.vetoes), "false"])
    inner = [
        f"hash(l_{CONTENT} // 2 + r_{CONTENT} // 2) AS {CONTENT}",
        f"coalesce({vetoed}, false) AS vetoed",
        *(f"{factor.code()} AS level_{n}" for n, factor in enumerate(factors)),
        *(f"coalesce({factor.excuse}, false) AS excused_{n}" for n, factor in enumerate(factors)),
        *carried,
    ]
    outer = [
        f"({' OR '.join(apart)}) AND NOT ({' OR '.join(identified)}) AS kept_apart",
        *(f"level_{n}" for n in range(len(factors))),
        *rarities,
    ]
    return steps.step(
        f"""SELECT one, other, passes, {CONTENT}, vetoed, {", ".join(outer)}
            FROM (SELECT one, other, passes, {", ".join(inner)} FROM {comparisons.with_terms("p")}) {" ".join(joins)}""",
        p=Paired(pairs, records),
        **inputs,
    )


def level_columns(factors: Sequence[object]) -> str:
    return ", ".join(f"level_{n}, rarity_{n}" for n in range(len(factors)))


def _frequent_values(steps: Steps, records: Table, value: str) -> tuple[Table, float]:
    """The hashes of the values that three or more records share, with counts; and the average record's count."""
    hashes = f"SELECT hash({value}) FROM t WHERE {value} IS NOT NULL"
    counts = steps.step(repeats(hashes, 3), t=ByKey(records, [value]))
    sums = steps.collect("SELECT sum(n)::BIGINT AS n, sum(n * n)::BIGINT AS squares FROM t", t=Anyhow(counts))
    filled = sum(steps.collect(f"SELECT count({value}) FROM t", t=Anyhow(records))[0].to_pylist())
    frequent, squares = (sum(filter(None, column.to_pylist())) for column in sums.columns)
    return counts, (squares + 2 * (filled - frequent)) / filled if filled else 2
