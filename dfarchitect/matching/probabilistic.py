"""A probabilistic match, from rows to verdicts on pairs: prepare, block, compare, train, score and link."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from dfarchitect.engine.steps import Anyhow, Steps, Whole
from dfarchitect.engine.table import ROW, Table
from dfarchitect.matching.blocking import IDENTICAL, Blocker, Limits, Pass, PassCount
from dfarchitect.matching.households import household_pairs, household_pass
from dfarchitect.matching.linking import Edges, Marks, Verdict, link
from dfarchitect.matching.model import Model, Overrides, Scorer
from dfarchitect.matching.pair_levels import compare
from dfarchitect.matching.pass_planning import plan_passes
from dfarchitect.matching.records import CONTENT, Comparisons
from dfarchitect.matching.sampling import random_pairs
from dfarchitect.matching.sources import ROWS_PER_SOURCE, Source, possible_pairs
from dfarchitect.matching.training import train

LEAST_PROBABILITY = 0.01
"""Less likely pairs count as impossible, unless a cut-off is lower."""
_REVIEW_CUTOFF = 0.2
_WORTH_OF_RECALL = 0.5
"""The beta of the F-measure that the automatic cut-off makes highest: a wrong merge costs more than a miss."""
_UNRELIABLE_NAMES = 0.08
_UNRELIABLE_DATES = 0.03


@dataclass(frozen=True)
class MatchOptions:
    """What is empty or None is worked out from the data."""

    passes: Sequence[Pass] = ()
    limits: Limits = field(default_factory=Limits)
    overrides: Overrides = field(default_factory=dict)
    model: Model | None = None
    match_cutoff: float | None = None
    review_cutoff: float | None = None
    households: bool = False


@dataclass(frozen=True)
class Match:
    compared: Table
    passes: Sequence[PassCount]
    model: Model
    scorer: Scorer
    match_cutoff: float
    review_cutoff: float
    pairs: pa.Table
    """The likely ones, by falling weight: `one`, `other`, `passes`, `probability`, `kept_apart`, `verdict`."""
    households: pa.Table | None
    """Pairs that connect each household, if those were asked for."""

    def summary(self) -> dict[str, int | str]:
        return {
            "passes": "; ".join(f"{count.label}: {count.pairs:,} pairs" for count in self.passes),
            "matched_pairs": len(self.having(Verdict.JOINED)),
            "match_cutoff": f"{self.match_cutoff:g}",
            "review_cutoff": f"{self.review_cutoff:g}",
            "prior_weight": f"{self.scorer.prior_weight:.2f}",
        }

    def notes(self) -> list[str]:
        return [
            f"In pass {n} ({count.label}), {count.split:,} oversized blocks were split by further keys."
            for n, count in enumerate(self.passes, 1)
            if count.split
        ]

    def having(self, *verdicts: Verdict) -> pa.Table:
        return self.pairs.filter(np.isin(self.pairs["verdict"].to_numpy(), verdicts))


def match(
    steps: Steps,
    comparisons: Comparisons,
    rows: Table,
    sources: Sequence[Source],
    options: MatchOptions,
    progress: Callable[[float], None],
) -> Match:
    records = comparisons.prepare(steps, rows)
    progress(0.3)
    blocker = Blocker(steps, records, sources, comparisons.keys, options.limits)
    # Identical copies take no part in blocking, so the rates are those among different records.
    different = records.rows - blocker.copies.rows
    possible = round(possible_pairs(sources) * (different / max(records.rows, 1)) ** 2)
    passes = [*(options.passes or plan_passes(steps, records, comparisons.keys, possible, options.limits))]
    passes += [household_pass(comparisons)] if options.households and passes[0].keys else []
    drawn = random_pairs(steps, records, sources)
    pairs, counts = blocker.pairs(passes, drawn)
    progress(0.45)
    compared = compare(steps, comparisons, records, pairs)
    del pairs
    progress(0.8)
    model = options.model or train(steps, compared, comparisons, different, possible)
    scorer = Scorer(model, comparisons.factors, options.overrides, different, possible)
    least = min(filter(None, [LEAST_PROBABILITY, options.match_cutoff, options.review_cutoff]))
    likely = _likely_pairs(steps, compared, scorer, least, is_reliable=_is_reliable(comparisons, model))
    one, other, weight, probability, apart, found_by = (
        likely[name].to_numpy() for name in ("one", "other", "weight", "probability", "kept_apart", "passes")
    )
    cutoff = options.match_cutoff or max(_best_cutoff(probability[~apart]), options.review_cutoff or 0)
    admitted = _admitted(passes, found_by, one, other, (probability >= cutoff) & ~apart)
    is_match = (probability >= cutoff) & ~apart & admitted
    # Copies follow the record that stands for them.
    is_copy = found_by == IDENTICAL
    opposes = apart & _opposition_holds(comparisons, model)
    edges = Edges(one, other, weight, probability * (admitted & ~apart), is_match & ~is_copy, opposes)
    verdicts = link(edges, partial(marks_of, steps, comparisons, records, sources))
    verdicts[is_match & is_copy] = Verdict.JOINED
    review_cutoff = options.review_cutoff or min(_REVIEW_CUTOFF, cutoff)
    verdicts[(probability >= review_cutoff) & admitted & ~is_match] = Verdict.DOUBTFUL
    verdicts[(probability >= cutoff) & admitted & apart] = Verdict.KEPT_APART
    progress(0.9)
    people = likely.filter(verdicts == Verdict.JOINED)
    homes = household_pairs(steps, comparisons, compared, people) if options.households else None
    judged = likely.append_column("verdict", pa.array(verdicts))
    return Match(compared, counts, model, scorer, cutoff, review_cutoff, judged, homes)


def marks_of(
    steps: Steps, comparisons: Comparisons, records: Table, sources: Sequence[Source], rows: NDArray[np.int64]
) -> Mapping[int, Marks]:
    """For those of the rows that have any: their values in the vetoes, and their place in a distinct source."""
    marks: dict[int, dict[object, object]] = defaultdict(dict)
    for veto in comparisons.vetoes:
        found = steps.collect(
            f"SELECT {ROW}, {veto} FROM t SEMI JOIN wanted USING ({ROW}) WHERE {veto} IS NOT NULL",
            t=Anyhow(records),
            wanted=Whole(pa.table({ROW: rows})),
        )
        for row, value in zip(*found.to_pydict().values(), strict=True):
            marks[row][veto] = value
    for position, source in enumerate(sources):
        for row in rows[rows // ROWS_PER_SOURCE == position].tolist() if source.within == "distinct" else ():
            marks[row][position] = row
    return dict(marks)


def _likely_pairs(steps: Steps, compared: Table, scorer: Scorer, least: float, *, is_reliable: bool) -> pa.Table:
    apart = f"kept_apart OR apart_if_reliable AND {is_reliable} AS kept_apart"
    scored = scorer.scored(f"(SELECT * REPLACE ({apart}) FROM t WHERE passes > 0 AND NOT vetoed)", least)
    # A pair with nothing in its favour is no match, however full of duplicates the file is.
    found = steps.collect(
        f"""SELECT one, other, passes, kept_apart, weight, probability, {CONTENT} FROM {scored}
            WHERE (probability >= {least} OR kept_apart) AND evidence > 0""",
        t=Anyhow(compared),
    ).combine_chunks()
    order = [("weight", "descending"), *((name, "ascending") for name in (CONTENT, "one", "other"))]
    return found.sort_by(order).drop_columns(CONTENT)


def _best_cutoff(probabilities: NDArray[np.float64]) -> float:
    """The probability from which, by the model's own estimate, matching a pair raises the F-measure."""
    right, beta_squared = np.cumsum(probabilities), _WORTH_OF_RECALL**2
    if not len(right):
        return 0.5
    best = ((1 + beta_squared) * right / (beta_squared * right[-1] + np.arange(1, len(right) + 1))).max()
    return round(max(0.5, float(best) / (1 + beta_squared)), 2)


def _admitted(
    passes: Sequence[Pass],
    found_by: NDArray[np.uint64],
    one: NDArray[np.int64],
    other: NDArray[np.int64],
    would_match: NDArray[np.bool_],
) -> NDArray[np.bool_]:
    """The pairs that some pass finds, where a pass over unmatched records leaves out those matched before."""
    admitted: NDArray[np.bool_] = found_by & np.uint64(IDENTICAL) > 0
    for index, blocking in enumerate(passes):
        found = found_by & np.uint64(1 << index) > 0
        if blocking.only_unmatched:
            matched = np.concatenate([ends[admitted & would_match] for ends in (one, other)])
            found &= ~np.isin(one, matched) & ~np.isin(other, matched)
        admitted |= found
    return admitted


def _is_reliable(comparisons: Comparisons, model: Model) -> bool:
    """Whether duplicates seldom have wholly different dates, so that such a date means another person."""
    return all(
        model.factors[factor.name][level.unless_often].m < _UNRELIABLE_DATES
        for factor in comparisons.factors
        for level in factor.levels
        if level.unless_often
    )


def _opposition_holds(comparisons: Comparisons, model: Model) -> bool:
    """Whether two records that are kept apart also keep their clusters apart.

    They do, unless duplicates often have unlike given names and there is no home whose members could explain that.
    """
    if any(c.identifies() for c in comparisons.all if c.kind in ("address", "phone", "email")):
        return True
    rates = (
        model.factors[f.name][level.name].m for f in comparisons.factors for level in f.levels if level.keeps_apart
    )
    return sum(rates) < _UNRELIABLE_NAMES
