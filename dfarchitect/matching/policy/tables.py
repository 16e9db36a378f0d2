"""The tables of a match by policy: its clusters, pairs, unmatched rows and rules."""

from collections.abc import Callable, Collection, Sequence
from functools import cached_property

from dfarchitect.columns import BOOLEAN, INTEGER, NUMBER, Column, Columns, extended
from dfarchitect.engine.sql import literal, select_extended
from dfarchitect.engine.steps import Anyhow, ByKey, Steps, Whole
from dfarchitect.engine.table import ROW, Table
from dfarchitect.matching.cluster_columns import CLUSTER_ID, CLUSTER_SIZE, PIVOT, RECORD_ID
from dfarchitect.matching.policy.criteria import BoundRule
from dfarchitect.matching.policy.matching import Found
from dfarchitect.matching.policy.scoring import score_names
from dfarchitect.matching.record_names import RecordNames
from dfarchitect.matching.sources import ROWS_PER_SOURCE, Source, source_name

COPIES_IN_ALL_PAIRS = 20
"""Further copies of a record are listed only beside the best of them, or their pairs would grow by the square."""
_ACCEPTED = "accepted in review"
_RULE_COLUMNS = (
    *map(Column, ("rule", "blocking")),
    Column("complete", BOOLEAN),
    *(Column(name, INTEGER) for name in ("pairs_compared", "matches")),
)


def added_columns(rules: Sequence[BoundRule], sources: Sequence[Source]) -> dict[Column, str]:
    """What every row gets, with the SQL for it over the row `t` and its membership `m`."""
    added = {Column("source"): source_name(sources, f"t.{ROW}")} if len(sources) > 1 else {}
    return added | {
        CLUSTER_ID: "m.cluster",
        CLUSTER_SIZE: "m.size",
        Column(RECORD_ID, INTEGER): "m.record",
        Column(PIVOT, BOOLEAN): "m.record = m.leader",
        Column("match_rule"): _rule_name(rules, "m.rule"),
        Column("match_score", NUMBER): "round(m.score, 2)",
        Column("match_record", INTEGER): "m.partner",
    }


def port_columns(rules: Sequence[BoundRule], columns: Columns, names: RecordNames) -> dict[str, Columns]:
    clustered = extended(columns, list(added_columns(rules, names.sources)))
    pairs = tuple(names.pair_columns(_evidence(rules)))
    return {"out": clustered, "matched": pairs, "unmatched": clustered, "rules": _RULE_COLUMNS}


class Results:
    def __init__(
        self, steps: Steps, rows: Table, found: Found, rules: Sequence[BoundRule], names: RecordNames, overlap: bool
    ) -> None:
        self._steps, self._rows, self._found, self._rules, self._names = steps, rows, found, rules, names
        self._overlap = overlap
        self._inputs = {name: Whole(getattr(found, name)) for name in ("ranked", "pairs", "members")}

    def tables(self, wanted: Collection[str]) -> dict[str, Table]:
        makers: dict[str, Callable[[], Table]] = {
            "out": lambda: self._with_rows(self._memberships),
            "matched": self._pairs,
            "unmatched": self._unmatched,
            "rules": self._rule_table,
        }
        return {port: make() for port, make in makers.items() if port in wanted}

    @cached_property
    def matches_by_rule(self) -> list[int]:
        """How many pairs of rows match, each counted for its best rule."""
        sums = ", ".join(f"sum(row_pairs) FILTER (rule = {n})::BIGINT AS n{n}" for n in range(len(self._rules)))
        found = self._steps.collect(f"SELECT {sums} FROM t", t=Anyhow(self._found.pairs))
        return [sum(filter(None, parts.to_pylist())) for parts in found.columns]

    @cached_property
    def _memberships(self) -> Table:
        """For each row in each of its clusters: `id`, `record`, `cluster`, `size`, `leader` and its match."""
        steps = self._steps
        numbered = steps.number(steps.step(f"SELECT {ROW}, {ROW} AS id FROM t", t=Anyhow(self._rows)), "id")
        matched = steps.collect(f"SELECT id, rank, kind, {ROW} AS record FROM t JOIN r USING (id)",
                                t=Anyhow(numbered), r=Whole(self._found.ranked))  # fmt: skip
        # A row shows its match with the pivot; failing that, and for the pivot, its best one in the cluster.
        placed = steps.step(
            """WITH links AS (
                    SELECT one AS kind, other AS partner, rule, score FROM pairs
                    UNION ALL SELECT other, one, rule, score FROM pairs WHERE one <> other
                ), inside AS (
                    SELECT links.*, a."pivot" AS head FROM links JOIN members AS a USING (kind)
                    SEMI JOIN members AS b ON b.kind = partner AND b."pivot" = a."pivot"
                ), seconds AS (SELECT kind, min(rank) AS second FROM ranked WHERE rank <> kind GROUP BY kind
                ), shown AS (
                    SELECT rank, head, rule, score, CASE WHEN partner = rank THEN second ELSE partner END AS partner
                    FROM ranked JOIN inside USING (kind) LEFT JOIN seconds USING (kind)
                    QUALIFY row_number() OVER (PARTITION BY rank, head
                        ORDER BY inside.partner <> head OR rank = head, score DESC, rule, inside.partner) = 1
                )
                SELECT r.id, r.record, h.record AS leader, rule, score, p.record AS partner,
                       count(*) OVER (PARTITION BY head) AS size, min(r.record) OVER (PARTITION BY head) AS first
                FROM shown JOIN ranked AS r USING (rank) JOIN ranked AS h ON h.rank = head
                JOIN ranked AS p ON p.rank = shown.partner""",
            **self._inputs | {"ranked": Whole(matched)},
        )
        every = steps.step(
            f"""SELECT id, {ROW} AS record, coalesce(leader, {ROW}) AS leader, coalesce(first, {ROW}) AS first,
                       coalesce(size, 1) AS size, rule, score, partner FROM t LEFT JOIN placed USING (id)""",
            t=ByKey(numbered, ["id"]),
            placed=ByKey(placed, ["id"]),
        )
        leaders = steps.step("SELECT leader, first FROM t WHERE leader = record", t=Anyhow(every))
        return steps.step(
            f"SELECT t.*, l.{ROW} AS cluster FROM t JOIN l USING (leader)",
            t=ByKey(every, ["leader"]),
            l=ByKey(steps.number(leaders, "first, leader"), ["leader"]),
        )

    def _with_rows(self, memberships: Table) -> Table:
        select = select_extended("t", self._rows.columns, added_columns(self._rules, self._names.sources))
        joined = self._steps.step(
            f"SELECT {select} FROM t JOIN m ON m.id = t.{ROW}", t=ByKey(self._rows, [ROW]), m=ByKey(memberships, ["id"])
        )
        return self._steps.number(joined, f"{RECORD_ID}, cluster_id") if self._overlap else joined

    def _unmatched(self) -> Table:
        """The rows that stand alone; or, against a reference, those whose clusters match none of its records."""
        steps = self._steps
        references = [n for n, source in enumerate(self._names.sources) if source.is_reference]
        if not references:
            return self._with_rows(steps.step("FROM t WHERE size = 1", t=Anyhow(self._memberships)))
        # A record that fits two of the reference equally well is in neither's merged cluster, but it did match.
        fitting = steps.step(
            f"""WITH known AS (SELECT kind FROM ranked WHERE id // {ROWS_PER_SOURCE} IN {references}),
                     near AS (SELECT one FROM pairs WHERE other IN (FROM known)
                              UNION SELECT other FROM pairs WHERE one IN (FROM known))
                SELECT id FROM ranked SEMI JOIN (
                    FROM members WHERE "pivot" IN (SELECT "pivot" FROM members WHERE kind IN (FROM near))
                ) USING (kind)""",
            **self._inputs,
        )
        lone = steps.step(
            f"""FROM t ANTI JOIN fitting USING (id) WHERE id // {ROWS_PER_SOURCE} NOT IN {references}
                QUALIFY cluster = min(cluster) OVER (PARTITION BY id)""",
            t=ByKey(self._memberships, ["id"]),
            fitting=ByKey(fitting, ["id"]),
        )
        return self._with_rows(lone)

    def _pairs(self) -> Table:
        pairs = self._steps.step(
            f"""WITH copies AS (
                    SELECT *, row_number() OVER (PARTITION BY kind ORDER BY rank) <= {COPIES_IN_ALL_PAIRS} AS early
                    FROM ranked
                ), early AS (FROM copies WHERE early), together AS (
                    SELECT DISTINCT one, other FROM pairs JOIN members AS a ON a.kind = one
                    SEMI JOIN members AS b ON b.kind = other AND b."pivot" = a."pivot"
                ), judged AS (
                    SELECT pairs.*, together.one IS NOT NULL AS same_cluster
                    FROM pairs LEFT JOIN together USING (one, other)
                )
                SELECT least(a, b) AS one, greatest(a, b) AS other, * EXCLUDE (a, b, one, other) FROM (
                    SELECT a.id AS a, b.id AS b, judged.* FROM judged JOIN early AS a ON a.kind = one
                    JOIN early AS b ON b.kind = other WHERE one <> other OR a.rank < b.rank
                    UNION ALL SELECT a.id, b.id, judged.* FROM judged JOIN ranked AS a ON a.rank = one
                    JOIN copies AS b ON b.kind = one WHERE one = other AND NOT b.early
                )""",
            **self._inputs,
        )
        ordered = self._steps.number(pairs, "score DESC, one, other")
        return self._names.pairs(self._steps, self._rows, ordered, _evidence(self._rules))

    def _rule_table(self) -> Table:
        each = zip(self._rules, self._found.coverage, self.matches_by_rule, strict=True)
        rows = [(rule.name, one.label, one.is_complete, one.pairs, matches) for rule, one, matches in each]
        return self._steps.table_of(_RULE_COLUMNS, rows)


def _rule_name(rules: Sequence[BoundRule], index: str) -> str:
    return f"[{', '.join(literal(rule.name) for rule in rules)}, {literal(_ACCEPTED)}][{index} + 1]"


def _evidence(rules: Sequence[BoundRule]) -> dict[Column, str]:
    found = {
        Column("rule"): _rule_name(rules, "rule"),
        Column("score", NUMBER): "round(score, 2)",
        Column("same_cluster", BOOLEAN): "same_cluster",
    }
    for n, name in enumerate(score_names(rules)):
        found[Column(f"{name}_score", NUMBER)] = f"round(field_{n}, 2)"
    return found
