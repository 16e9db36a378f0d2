"""Finds the pairs worth comparing: those that share all the keys of some pass."""

from collections.abc import Sequence
from dataclasses import dataclass

from dfarchitect.engine.steps import Anyhow, ByKey, Steps, Whole
from dfarchitect.engine.table import ROW, Table
from dfarchitect.errors import SettingError
from dfarchitect.matching.comparison import Key
from dfarchitect.matching.records import CONTENT
from dfarchitect.matching.repeats import repeats
from dfarchitect.matching.sources import ROWS_PER_SOURCE, Source, may_pair, uncompared

MOST_PASSES = 60
IDENTICAL = 1 << MOST_PASSES
"""In a pair's `passes`, which has a bit for each: the two records are prepared alike."""


@dataclass(frozen=True)
class Pass:
    """With no keys, it pairs all records."""

    keys: tuple[Key, ...]
    only_unmatched: bool = False

    @property
    def label(self) -> str:
        return " + ".join(key.label for key in self.keys) or "all pairs"


@dataclass(frozen=True)
class Limits:
    block_rows: int = 1_000
    split_oversized: bool = True
    pairs: int = 200_000_000


@dataclass(frozen=True)
class PassCount:
    """What is known of a pass before any pair is made."""

    label: str
    pairs: int
    largest: int
    """The most records in a block."""
    split: int
    """How many oversized blocks were split by further keys."""


def with_keys(records: str, keys: Sequence[Key]) -> tuple[str, list[str]]:
    """A FROM clause with a row for each block of each record that has all the keys; and the keys' columns in it."""
    parts = [f"key_{n}" for n in range(len(keys))]
    for part, key in zip(parts, keys, strict=True):
        records = f"(SELECT *, {f'unnest({key.value})' if key.is_list else key.sql()} AS {part} FROM {records})"
    present = " AND ".join([*(f"{part} IS NOT NULL" for part in parts), "true"])
    return f"{records} WHERE {present}", parts


def with_admitted(steps: Steps, pairs: Table, passes: Sequence[Pass], anyway: str, would_match: str) -> Table:
    """With `admitted`: whether some pass finds the pair, if one over unmatched records leaves out those matched before.

    `anyway` and `would_match` are conditions on a pair.
    """
    admitted, matched = anyway, dict[str, Whole]()
    for n, one in enumerate(passes):
        found = f"passes & {1 << n}::UBIGINT > 0"
        if one.only_unmatched:
            query = f"SELECT DISTINCT unnest([one, other]) FROM t WHERE ({admitted}) AND {would_match}"
            matched[f"matched_{n}"] = Whole(steps.collect(query, t=Anyhow(pairs), **matched))
            found += f" AND one NOT IN (FROM matched_{n}) AND other NOT IN (FROM matched_{n})"
        admitted += f" OR {found}"
    return steps.step(f"SELECT *, {admitted} AS admitted FROM t", t=Anyhow(pairs), **matched)


class Blocker:
    def __init__(
        self, steps: Steps, records: Table, sources: Sequence[Source], keys: Sequence[Key], limits: Limits
    ) -> None:
        self._steps, self._records, self._sources, self._limits = steps, records, sources, limits
        self._further = sorted((key for key in keys if not key.is_list), key=lambda key: -key.agreement)
        # A record stands for its identical copies, or a much repeated row would fill a block alone.
        skipped = f"WHERE {ROW} // {ROWS_PER_SOURCE} NOT IN ({', '.join(map(str, [-1, *uncompared(sources)]))})"
        self.copies = steps.step(
            f"""SELECT one, {ROW} AS other, {IDENTICAL}::UBIGINT AS passes FROM t JOIN (
                    SELECT {CONTENT}, min({ROW}) AS one FROM t {skipped} GROUP BY ALL HAVING count(*) > 1
                ) USING ({CONTENT}) WHERE one <> {ROW}""",
            t=ByKey(records, [CONTENT]),
        )

    def pairs(self, passes: Sequence[Pass], *more: Table) -> tuple[Table, list[PassCount]]:
        """`one`, `other` and `passes`, once for each pair of any pass, of identical records or of `more`.

        Raises SettingError, before any pair is made, if a block or the total is too large.
        """
        blocks = self._steps.side_by_side(lambda numbered: self._blocks(*numbered), enumerate(passes))
        counts = [count for _, count in blocks]
        if (total := sum(count.pairs for count in counts)) > self._limits.pairs:
            most = max(counts, key=lambda count: count.pairs)
            raise SettingError(
                ("most_pairs",),
                f"The passes give {total:,} pairs, over the limit of {self._limits.pairs:,}. Most come from pass "
                f"{counts.index(most) + 1} ({most.label}): {most.pairs:,}. Add a key to it, or raise the limit.",
            )
        allowed = may_pair(self._sources, "a.member", "b.member")
        joins = (
            f"""SELECT a.member AS one, b.member AS other, {1 << n}::UBIGINT AS passes
                FROM t{n} AS a JOIN t{n} AS b ON a.block = b.block WHERE {allowed}"""
            for n in range(len(blocks))
        )
        members = {f"t{n}": ByKey(table, ["block"]) for n, (table, _) in enumerate(blocks)}
        parts = [self._steps.step(" UNION ALL ".join(joins), **members), self.copies, *more]
        inputs = {f"p{n}": ByKey(part, ["one"]) for n, part in enumerate(parts)}
        stacked = " UNION ALL ".join(f"FROM {name}" for name in inputs)
        merged = f"SELECT one, other, bit_or(passes) AS passes FROM ({stacked}) GROUP BY ALL"
        return self._steps.step(merged, **inputs), counts

    def _blocks(self, index: int, one: Pass) -> tuple[Table, PassCount]:
        """`member` (a row id) and `block`, for the blocks that give a pair."""
        keyed, parts = with_keys(f"(FROM t ANTI JOIN copies ON other = {ROW})", one.keys)
        members = self._steps.step(
            f"SELECT {ROW} AS member, hash({', '.join(parts) or 0}) AS block FROM {keyed}",
            t=ByKey(self._records, [ROW]),
            copies=ByKey(self.copies, ["other"]),
        )
        further, split = [key for key in self._further if key not in one.keys], 0
        while True:
            sizes = self._sizes(members)
            facts = self._steps.collect(
                f"SELECT sum(pairs), max(size), count(*) FILTER (size > {self._limits.block_rows}) FROM t",
                t=Anyhow(sizes),
            )
            pairs, largest, oversized = ([int(n or 0) for n in column.to_pylist()] for column in facts.columns)
            # A pass without keys is meant to be one block.
            if not sum(oversized) or not one.keys:
                kept = "FROM t SEMI JOIN sizes USING (block)"
                members = self._steps.step(kept, t=ByKey(members, ["block"]), sizes=ByKey(sizes, ["block"]))
                return members, PassCount(one.label, sum(pairs), max(largest), split)
            if not further or not self._limits.split_oversized:
                raise self._refusal(index, one, members, sizes)
            split = split or sum(oversized)
            members = self._split(members, sizes, further.pop(0))

    def _sizes(self, members: Table) -> Table:
        """`block`, `size` and `pairs`, for the blocks that give a pair."""
        if not (apart := uncompared(self._sources)):
            found = self._steps.step(repeats("SELECT block FROM t", 2), t=ByKey(members, ["block"]))
            return self._steps.step(
                "SELECT value AS block, n AS size, n * (n - 1) // 2 AS pairs FROM t", t=Anyhow(found)
            )
        own = (f"count(*) FILTER (member // {ROWS_PER_SOURCE} = {n})" for n in apart)
        pairs = " - ".join(f"{count} * ({count} - 1) // 2" for count in ["count(*)", *own])
        query = f"SELECT block, count(*) AS size, {pairs} AS pairs FROM t GROUP BY block HAVING pairs > 0"
        return self._steps.step(query, t=ByKey(members, ["block"]))

    def _split(self, members: Table, sizes: Table, key: Key) -> Table:
        large = self._steps.step(f"SELECT block FROM t WHERE size > {self._limits.block_rows}", t=Anyhow(sizes))
        return self._steps.step(
            f"""SELECT member, CASE WHEN block IN (FROM large) THEN hash(block, {key.sql()}) ELSE block END AS block
                FROM t JOIN records ON {ROW} = member""",
            t=ByKey(members, ["member"]),
            records=ByKey(self._records, [ROW]),
            large=Whole(large),
        )

    def _refusal(self, index: int, one: Pass, members: Table, sizes: Table) -> SettingError:
        largest = self._steps.collect("SELECT size, block FROM t ORDER BY ALL DESC LIMIT 1", t=Anyhow(sizes))
        size, block = max(tuple(row.values()) for row in largest.to_pylist())
        values = ", ".join(f"CAST({key.sql()} AS VARCHAR)" for key in one.keys)
        named = self._steps.collect(
            f"SELECT min(concat_ws(', ', {values})) FROM t JOIN records ON {ROW} = member WHERE block = {block}",
            t=ByKey(members, ["member"]),
            records=ByKey(self._records, [ROW]),
        )
        return SettingError(
            ("largest_block",),
            f"In pass {index + 1} ({one.label}), the block '{min(filter(None, named[0].to_pylist()))}' has {size:,} "
            f"records, over the limit of {self._limits.block_rows:,}. Add a key to the pass, or raise the limit.",
        )
