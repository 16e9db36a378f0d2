"""A reviewer's decisions inside a probabilistic match: as pairs to learn from, and as bounds on its clusters."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
import pyarrow as pa

from dfarchitect.columns import INTEGER, Column
from dfarchitect.engine.steps import Anyhow, ByKey, Steps, Whole
from dfarchitect.engine.table import Table
from dfarchitect.matching.clusters import positions_of
from dfarchitect.matching.linking import Marks, Verdict
from dfarchitect.matching.model import Scorer
from dfarchitect.matching.pair_levels import Comparer
from dfarchitect.matching.pair_tables import Rows, cluster_labels, pair_table, pairs_in, with_row_ids
from dfarchitect.matching.records import CONTENT
from dfarchitect.matching.settling import regrouped, stars, touched
from dfarchitect.matching.verdicts import FACTS, IS_COPY, IS_JOINED
from dfarchitect.memory.decided import Decided, Pair


class Answers:
    def __init__(self, steps: Steps, rows: Table, comparer: Comparer, decided: Decided) -> None:
        self._steps, self._rows, self._decided = steps, rows, decided
        pairs = pair_table(dict.fromkeys([*decided.same, *decided.different, *decided.reopened]))
        listed = steps.load((Column("one", INTEGER), Column("other", INTEGER)), [with_row_ids(pairs)])
        self._compared = comparer.compare(
            steps.step("SELECT one, other, 0::UBIGINT AS passes FROM t", t=Anyhow(listed))
        )

    def labelled(self, kept_apart: str, unreviewed: pa.Table) -> pa.Table:
        """The compared pairs with `is_same`, and `was_apart` if the links of an unreviewed match do not connect them.

        Copies of a pair count once, and a vetoed pair teaches nothing.
        """
        same, cluster = self._decided.same, cluster_labels(unreviewed)
        labels = pair_table([*same, *self._decided.confirmed_different])
        was_apart = cluster(labels["one"].to_numpy()) != cluster(labels["other"].to_numpy())
        labels = labels.append_column("is_same", [np.arange(len(labels)) < len(same)])
        labels = labels.append_column("was_apart", [was_apart])
        found = self._steps.collect(
            f"""SELECT * EXCLUDE (one, other) REPLACE ({kept_apart} AS kept_apart)
                FROM t JOIN labels USING (one, other) WHERE NOT vetoed""",
            t=Anyhow(self._compared),
            labels=Whole(labels),
        )
        order = [CONTENT, *(name for name in found.column_names if name != CONTENT)]
        return found.group_by(order, use_threads=False).aggregate([]).sort_by([(name, "ascending") for name in order])

    def beside(self, compared: Table) -> Table:
        """The compared pairs with the decided ones that no pass found."""
        return self._steps.step(
            "FROM t UNION ALL (FROM more ANTI JOIN t USING (one, other))",
            t=ByKey(compared, ["one"]),
            more=ByKey(self._compared, ["one"]),
        )

    def rejected(self, likely: Table) -> pa.Table:
        """The pairs that were rejected, with the record that stands for it in place of a copy."""
        query = f"SELECT one, other FROM t WHERE {IS_COPY} AND other IN (SELECT unnest([one, other]) FROM different)"
        copies = self._steps.collect(query, t=Anyhow(likely), different=Whole(pair_table(self._decided.different)))
        standing = {copy: row for row, copy in pairs_in(copies)}
        pairs = {tuple(sorted(standing.get(row, row) for row in pair)) for pair in self._decided.different}
        return pair_table((one, other) for one, other in pairs if one != other)

    def settle(
        self, judged: Table, links: pa.Table, marks_of: Callable[[Rows], Mapping[int, Marks]]
    ) -> tuple[Table, pa.Table]:
        """The pairs with their final verdicts, and links that connect the clusters."""
        decided, is_touched = self._decided, touched(links, self._decided)
        rows = np.union1d(positions_of(links.filter(is_touched))[0], np.array(decided.rows(), np.int64))
        links = pa.concat_tables(
            [links.filter(~is_touched), regrouped(self._matches(judged, rows), decided, marks_of(rows))]
        )
        labels = cluster_labels(links)
        # A question is answered once any two records of its two clusters are known to differ.
        differing = labels(np.array(decided.different, np.int64).ravel()).reshape(-1, 2).tolist()
        answered = pair_table({pair for a, b in differing for pair in ((a, b), (b, a))})
        settled = self._steps.step(
            f"""SELECT t.* REPLACE (
                    CASE WHEN answered.one IS NOT NULL THEN {Verdict.NONE}
                         WHEN {IS_JOINED} AND a.label <> b.label THEN {Verdict.VETO} ELSE verdict
                    END::TINYINT AS verdict)
                FROM t LEFT JOIN labels AS a ON a.id = t.one LEFT JOIN labels AS b ON b.id = t.other
                LEFT JOIN answered ON answered.one = a.label AND answered.other = b.label""",
            t=Anyhow(judged),
            labels=Whole(pa.table({"id": rows, "label": labels(rows)})),
            answered=Whole(answered),
        )
        return settled, links

    def with_accepted(self, judged: Table, scorer: Scorer) -> Table:
        """An accepted pair has matched, however little speaks for it."""
        return self._steps.step(
            """SELECT t.* REPLACE (coalesce(accepted.verdict, t.verdict) AS verdict)
               FROM t LEFT JOIN accepted USING (one, other) UNION ALL (FROM accepted ANTI JOIN t USING (one, other))""",
            t=ByKey(judged, ["one"]),
            accepted=ByKey(self._scored(self._decided.same, Verdict.JOINED, scorer), ["one"]),
        )

    def reopened(self, scorer: Scorer) -> Table:
        return self._scored(self._decided.reopened, Verdict.REOPENED, scorer)

    def _matches(self, judged: Table, rows: Rows) -> list[list[int]]:
        """Lists of those rows that all match each other: first the copies, and then by the strongest pair."""
        joined = self._steps.collect(
            f"SELECT *, {IS_COPY} AS is_copy FROM t WHERE {IS_JOINED} AND one IN (FROM wanted)",
            t=Anyhow(judged),
            wanted=Whole(pa.table({"id": rows})),
        ).sort_by([("weight", "descending"), *((name, "ascending") for name in (CONTENT, "one", "other"))])
        is_copy = joined["is_copy"].to_numpy()
        copies = stars(self._steps, self._rows, pairs_in(joined.filter(is_copy)))
        turns = {row: turn for turn, row in enumerate(copies, 1)}
        return [
            *copies.values(),
            *(
                [row for side in sorted(pair, key=lambda row: turns.get(row, 0)) for row in copies.get(side, [side])]
                for pair in pairs_in(joined.filter(~is_copy))
            ),
        ]

    def _scored(self, pairs: Sequence[Pair], verdict: Verdict, scorer: Scorer) -> Table:
        listed = scorer.scored("(FROM t SEMI JOIN listed USING (one, other))")
        query = f"SELECT {FACTS}, {verdict}::TINYINT AS verdict FROM {listed}"
        return self._steps.step(query, t=Anyhow(self._compared), listed=Whole(pair_table(pairs)))
