"""A reviewer's decisions inside a probabilistic match: as pairs to learn from, and as bounds on its clusters."""

from collections.abc import Callable, Mapping, Sequence

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from dfarchitect.columns import INTEGER, Column
from dfarchitect.engine.steps import Anyhow, ByKey, Steps, Whole
from dfarchitect.engine.table import Table
from dfarchitect.matching.linking import Marks, Verdict
from dfarchitect.matching.model import Scorer
from dfarchitect.matching.pair_levels import Comparer
from dfarchitect.matching.pair_tables import Rows, among, cluster_labels, pair_table, pairs_in, with_row_ids
from dfarchitect.matching.records import CONTENT
from dfarchitect.matching.settling import regrouped, stars, touched
from dfarchitect.memory.decided import Decided, Pair

Mask = NDArray[np.bool_]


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

    def rejected(self, likely: pa.Table, is_copy: Mask) -> Mask:
        """Which pairs were rejected, themselves or for copies of their records."""
        standing = {copy: row for row, copy in pairs_in(likely.filter(is_copy))}
        pairs = {tuple(sorted(standing.get(row, row) for row in pair)) for pair in self._decided.different}
        return among(likely, {(one, other) for one, other in pairs if one != other})

    def settle(
        self, judged: pa.Table, is_copy: Mask, marks_of: Callable[[Rows], Mapping[int, Marks]]
    ) -> tuple[pa.Table, pa.Table]:
        """The pairs with their final verdicts, and links that connect the clusters."""
        decided, verdicts = self._decided, judged["verdict"].to_numpy().copy()
        is_joined = verdicts == Verdict.JOINED
        joined = judged.select(["one", "other"]).filter(is_joined)
        is_touched = touched(joined, decided)
        copies = stars(self._steps, self._rows, pairs_in(joined.filter(is_touched & is_copy[is_joined])))
        turns = {row: turn for turn, row in enumerate(copies, 1)}
        matches = [
            *copies.values(),
            *(
                [row for side in sorted(pair, key=lambda row: turns.get(row, 0)) for row in copies.get(side, [side])]
                for pair in pairs_in(joined.filter(is_touched & ~is_copy[is_joined]))
            ),
        ]
        marks = marks_of(np.unique([*decided.rows(), *(row for rows in matches for row in rows)]).astype(np.int64))
        links = pa.concat_tables([joined.filter(~is_touched), regrouped(matches, decided, marks)])
        labels = cluster_labels(links)

        def clusters_of(pairs: pa.Table) -> pa.Table:
            ends = [labels(pairs[end].to_numpy()) for end in ("one", "other")]
            return pa.table({"one": np.minimum(*ends), "other": np.maximum(*ends)})

        clusters = clusters_of(judged)
        verdicts[is_joined & (clusters["one"].to_numpy() != clusters["other"].to_numpy())] = Verdict.VETO
        # A question is answered once any two records of its two clusters are known to differ.
        verdicts[among(clusters, set(pairs_in(clusters_of(pair_table(decided.different)))))] = Verdict.NONE
        return judged.drop_columns("verdict").append_column("verdict", pa.array(verdicts)), links

    def with_accepted(self, judged: pa.Table, scorer: Scorer) -> pa.Table:
        """An accepted pair has matched, however little speaks for it."""
        is_accepted = among(judged, set(self._decided.same))
        verdicts = np.where(is_accepted, Verdict.JOINED, judged["verdict"].to_numpy()).astype(np.int8)
        others = judged.drop_columns("verdict").append_column("verdict", pa.array(verdicts))
        unlisted = set(self._decided.same) - set(pairs_in(judged.filter(is_accepted)))
        accepted = self._scored(list(unlisted), Verdict.JOINED, scorer).cast(judged.schema)
        return pa.concat_tables([others, accepted]).sort_by([("weight", "descending")])

    def reopened(self, scorer: Scorer) -> pa.Table:
        return self._scored(self._decided.reopened, Verdict.REOPENED, scorer)

    def _scored(self, pairs: Sequence[Pair], verdict: Verdict, scorer: Scorer) -> pa.Table:
        found = self._steps.collect(
            f"""SELECT one, other, passes, kept_apart, weight, probability, {verdict.value}::TINYINT AS verdict,
                       {CONTENT}
                FROM {scorer.scored("(FROM t SEMI JOIN listed USING (one, other))")}""",
            t=Anyhow(self._compared),
            listed=Whole(pair_table(pairs)),
        )
        return found.sort_by([(name, "ascending") for name in (CONTENT, "one", "other")]).drop_columns(CONTENT)
