"""A probabilistic match, from rows to verdicts on pairs: prepare, block, compare, train, score and link."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from dfarchitect.engine.steps import Anyhow, Steps
from dfarchitect.engine.table import Table
from dfarchitect.matching.answers import Answers
from dfarchitect.matching.blocking import IDENTICAL, Blocker, Limits, Pass, PassCount
from dfarchitect.matching.calibration import FEWEST_ANSWERS, Lesson, Rule, learn
from dfarchitect.matching.households import household_pairs, household_pass
from dfarchitect.matching.linking import Edges, Marks, Verdict, link
from dfarchitect.matching.marks import marks_of
from dfarchitect.matching.model import Model, Overrides, Scorer
from dfarchitect.matching.pair_levels import Comparer, comparer_of, has_difference
from dfarchitect.matching.pass_planning import plan_passes
from dfarchitect.matching.records import CONTENT, Comparisons
from dfarchitect.matching.sampling import random_pairs
from dfarchitect.matching.sources import Source, possible_pairs
from dfarchitect.matching.training import train
from dfarchitect.memory.decided import Decided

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
    decided: Decided = field(default_factory=Decided)
    lifted: Sequence[Rule] = ()
    """With a model: the rules that reviewers' answers lifted when it was learned."""
    for_review: bool = False
    """Keeps the prepared records, so that any pair can be compared later."""


@dataclass(frozen=True)
class Candidates:
    """The compared pairs, and how they were found."""

    comparer: Comparer
    compared: Table
    passes: Sequence[Pass]
    counts: Sequence[PassCount]
    different: int
    """How many of the records are no copies."""
    possible: int
    """How many pairs those could make."""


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
    kept_apart: str = "kept_apart"
    """SQL for whether a rule keeps a compared pair apart."""
    settled: pa.Table | None = None
    """Where decisions have a say: pairs that connect each cluster."""
    reopened: pa.Table | None = None
    """Like `pairs`, those whose decisions no longer hold."""
    lesson: Lesson | None = None
    comparer: Comparer | None = None
    blocking: Sequence[Pass] = ()
    different: int = 0

    @property
    def links(self) -> pa.Table:
        """Pairs that connect each cluster."""
        return self.having(Verdict.JOINED) if self.settled is None else self.settled

    def summary(self) -> dict[str, int | str]:
        return {
            "passes": "; ".join(f"{count.label}: {count.pairs:,} pairs" for count in self.passes),
            "matched_pairs": len(self.having(Verdict.JOINED)),
            "match_cutoff": f"{self.match_cutoff:g}",
            "review_cutoff": f"{self.review_cutoff:g}",
            "prior_weight": f"{self.scorer.prior_weight:.2f}",
            **({"answers_learned_from": self.lesson.answers} if self.lesson and self.lesson.answers else {}),
        }

    def notes(self) -> list[str]:
        return [
            f"In pass {n} ({count.label}), {count.split:,} oversized blocks were split by further keys."
            for n, count in enumerate(self.passes, 1)
            if count.split
        ] + (self.lesson.notes() if self.lesson else [])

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
    comparer = comparer_of(steps, comparisons, records)
    compared = comparer.compare(pairs)
    del pairs
    progress(0.8)
    candidates = Candidates(comparer, compared, passes, counts, different, possible)
    return judge(steps, comparisons, rows, candidates, options, partial(marks_of, steps, comparisons, records, sources))


def judge(
    steps: Steps,
    comparisons: Comparisons,
    rows: Table,
    candidates: Candidates,
    options: MatchOptions,
    marks: Callable[[NDArray[np.int64]], Mapping[int, Marks]],
    with_earlier: Callable[[pa.Table], pa.Table] = lambda likely: likely,
) -> Match:
    """Trains, scores and links. `with_earlier` puts before the likely pairs those that an earlier run has settled."""
    comparer, compared, decided = candidates.comparer, candidates.compared, options.decided
    model = options.model or train(steps, compared, comparisons, candidates.different, candidates.possible)
    lesson = Lesson(model, options.lifted)
    weigh = partial(_weigh, steps, comparisons, candidates, options, marks, with_earlier, model)
    answers = Answers(steps, rows, comparer, decided) if decided.binds or decided.reopened else None
    if answers and not options.model and len(decided.same) + len(decided.confirmed_different) >= FEWEST_ANSWERS:
        before = weigh(lesson, None)
        labelled = answers.labelled(before.kept_apart, before.links)
        lesson = learn(model, before.scorer, before.match_cutoff, comparisons.factors, labelled)
        del before
    found = weigh(lesson, answers)
    homes = household_pairs(steps, comparisons, compared, found.links) if options.households else None
    found = replace(found, blocking=candidates.passes, different=candidates.different)
    return replace(found, households=homes, comparer=comparer if options.for_review else None)


def _weigh(
    steps: Steps,
    comparisons: Comparisons,
    candidates: Candidates,
    options: MatchOptions,
    marks: Callable[[NDArray[np.int64]], Mapping[int, Marks]],
    with_earlier: Callable[[pa.Table], pa.Table],
    trained: Model,
    lesson: Lesson,
    answers: Answers | None,
) -> Match:
    """Scores and links by the lesson's model. Which fields are reliable goes by the trained one."""
    compared = candidates.compared
    kept_apart = f"(kept_apart OR apart_if_reliable AND {_is_reliable(comparisons, trained)})"
    kept_apart = lesson.still_apart(kept_apart, comparisons.factors)
    scorer = Scorer(lesson.model, comparisons.factors, options.overrides, candidates.different, candidates.possible)
    least = min(filter(None, [LEAST_PROBABILITY, options.match_cutoff, options.review_cutoff]))
    likely = _likely_pairs(steps, compared, scorer, least, kept_apart, has_difference(comparisons.factors))
    differs = likely["differs"].to_numpy()
    likely = with_earlier(likely.drop_columns("differs"))
    one, other, weight, probability, apart, found_by = (
        likely[name].to_numpy() for name in ("one", "other", "weight", "probability", "kept_apart", "passes")
    )
    cutoff = options.match_cutoff or max(_best_cutoff(probability[~apart]), options.review_cutoff or 0)
    admitted = _admitted(candidates.passes, found_by, one, other, (probability >= cutoff) & ~apart)
    # Copies follow the record that stands for them.
    is_copy = found_by == IDENTICAL
    opposes = np.pad(differs, (len(likely) - len(differs), 0)) & _opposition_holds(comparisons, trained)
    if answers:
        rejected = answers.rejected(likely, is_copy)
        admitted, opposes = admitted & ~rejected, opposes | rejected
    is_match = (probability >= cutoff) & ~apart & admitted
    verdicts = link(Edges(one, other, weight, probability * (admitted & ~apart), is_match & ~is_copy, opposes), marks)
    verdicts[is_match & is_copy] = Verdict.JOINED
    review_cutoff = options.review_cutoff or min(_REVIEW_CUTOFF, cutoff)
    verdicts[(probability >= review_cutoff) & admitted & ~is_match] = Verdict.DOUBTFUL
    verdicts[(probability >= cutoff) & admitted & apart] = Verdict.KEPT_APART
    judged = likely.append_column("verdict", pa.array(verdicts))
    found = Match(compared, candidates.counts, lesson.model, scorer, cutoff, review_cutoff, judged, None, kept_apart)
    if not answers:
        return found
    judged, links = answers.settle(judged, is_copy, marks)
    found = replace(found, compared=answers.beside(compared), pairs=answers.with_accepted(judged, scorer))
    return replace(found, settled=links, reopened=answers.reopened(scorer), lesson=lesson)


def _likely_pairs(
    steps: Steps, compared: Table, scorer: Scorer, least: float, kept_apart: str, differs: str
) -> pa.Table:
    apart = f"{kept_apart} AS kept_apart"
    scored = scorer.scored(f"(SELECT * REPLACE ({apart}) FROM t WHERE passes > 0 AND NOT vetoed)", least)
    # A pair with nothing in its favour is no match, however full of duplicates the file is.
    found = steps.collect(
        f"""SELECT one, other, passes, kept_apart, weight, probability, kept_apart AND {differs} AS differs, {CONTENT}
            FROM {scored} WHERE (probability >= {least} OR differs) AND evidence > 0""",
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
