"""Gives each likely pair of a probabilistic match its verdict. The pairs stay in the engine, where they can spill."""

from collections.abc import Callable, Iterator, Mapping
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from dfarchitect.columns import INTEGER, Column
from dfarchitect.engine.counting import count_by
from dfarchitect.engine.steps import Anyhow, ByKey, Steps, Whole
from dfarchitect.engine.table import Table
from dfarchitect.matching.blocking import IDENTICAL
from dfarchitect.matching.linking import Edges, Marks, Verdict, link
from dfarchitect.matching.model import Scorer
from dfarchitect.matching.pair_tables import Rows, with_row_ids
from dfarchitect.matching.portions import Portions
from dfarchitect.matching.records import CONTENT

FACTS = f"one, other, passes, kept_apart, weight, probability, {CONTENT}"
"""What is known of each likely pair."""
IS_COPY = f"passes = {IDENTICAL}::UBIGINT"
IS_JOINED = f"verdict = {Verdict.JOINED}"
_WORTH_OF_RECALL = 0.5
"""The beta of the F-measure that the automatic cut-off makes highest: a wrong merge costs more than a miss."""
_PROBABILITY_STEPS = 10_000
_REFUSAL_COLUMNS = tuple(Column(name, INTEGER) for name in ("one", "other", "refusal"))


class Cutoffs(NamedTuple):
    match: float
    review: float


def likely_pairs(steps: Steps, compared: Table, scorer: Scorer, least: float, kept_apart: str, differs: str) -> Table:
    """`FACTS`, and whether a difference keeps the two apart."""
    apart = f"{kept_apart} AS kept_apart"
    scored = scorer.scored(f"(SELECT * REPLACE ({apart}) FROM t WHERE passes > 0 AND NOT vetoed)", least)
    # A pair with nothing in its favour is no match, however full of duplicates the file is.
    return steps.step(
        f"""SELECT {FACTS}, kept_apart AND {differs} AS differs
            FROM {scored} WHERE (probability >= {least} OR differs) AND evidence > 0""",
        t=Anyhow(compared),
    )


def best_cutoff(steps: Steps, likely: Table) -> float:
    """The probability from which, by the model's own estimate, matching a pair raises the F-measure."""
    counts = count_by(steps, likely, f"CASE WHEN NOT kept_apart THEN round(probability * {_PROBABILITY_STEPS}) END")
    if not (falling := sorted(filter(None, counts), reverse=True)):
        return 0.5
    pairs, beta_squared = np.array([counts[step] for step in falling]), _WORTH_OF_RECALL**2
    right = np.cumsum(pairs * falling) / _PROBABILITY_STEPS
    best = ((1 + beta_squared) * right / (beta_squared * right[-1] + np.cumsum(pairs))).max()
    return round(max(0.5, float(best) / (1 + beta_squared)), 2)


def by_cutoffs(steps: Steps, likely: Table, cutoffs: Cutoffs, rejected: pa.Table, *, opposition_holds: bool) -> Table:
    """Each pair judged alone, with the `support` that it gives to linking and whether it `opposes` that.

    The pairs say whether they are `admitted`.
    """
    return steps.step(
        f"""SELECT {FACTS}, differs AND {opposition_holds} OR is_rejected AS opposes,
                   CASE WHEN is_rejected OR NOT admitted OR kept_apart THEN 0 ELSE probability END AS support,
                   CASE WHEN is_rejected OR NOT admitted OR probability < {cutoffs.review!r} THEN {Verdict.NONE}
                        WHEN probability < {cutoffs.match!r} THEN {Verdict.DOUBTFUL}
                        WHEN kept_apart THEN {Verdict.KEPT_APART} ELSE {Verdict.JOINED} END::TINYINT AS verdict
            FROM (SELECT t.*, rejected.one IS NOT NULL AS is_rejected FROM t LEFT JOIN rejected USING (one, other))""",
        t=Anyhow(likely),
        rejected=Whole(rejected),
    )


def linked(steps: Steps, portions: Portions, pairs: Table, marks: Callable[[Rows], Mapping[int, Marks]]) -> Table:
    """`FACTS` and `verdict`, once linking has refused the matches that would make a wrong cluster."""

    def refusals() -> Iterator[pa.Table]:
        count = 0
        # Copies follow the record that stands for them.
        for part in portions.groups(pairs, f"{IS_JOINED} AND NOT {IS_COPY}"):
            is_match = (part["verdict"].to_numpy() == Verdict.JOINED) & (part["passes"].to_numpy() != IDENTICAL)
            one, other, weight, content, support, opposes = (
                part[name].to_numpy() for name in ("one", "other", "weight", CONTENT, "support", "opposes")
            )
            verdicts = link(Edges(one, other, weight, content, support, is_match, opposes), marks)
            at = np.flatnonzero(is_match & (verdicts != Verdict.JOINED))
            refused = pa.table({"one": one[at], "other": other[at], "refusal": verdicts[at].astype(np.int64)})
            yield with_row_ids(refused, count)
            count += len(refused)

    return steps.step(
        f"SELECT {FACTS}, coalesce(refusal, verdict)::TINYINT AS verdict FROM t LEFT JOIN refused USING (one, other)",
        t=ByKey(pairs, ["one"]),
        refused=ByKey(steps.load(_REFUSAL_COLUMNS, refusals()), ["one"]),
    )
