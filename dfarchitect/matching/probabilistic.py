"""A probabilistic match, from rows to verdicts on pairs: prepare, block, compare, train, score and link."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from dfarchitect.engine.counting import count_where
from dfarchitect.engine.steps import Steps
from dfarchitect.engine.table import Table
from dfarchitect.matching.answers import Answers
from dfarchitect.matching.blocking import IDENTICAL, Blocker, Limits, Pass, PassCount, with_admitted
from dfarchitect.matching.calibration import FEWEST_ANSWERS, Lesson, Rule, learn
from dfarchitect.matching.households import household_pairs, household_pass
from dfarchitect.matching.linking import Marks
from dfarchitect.matching.marks import marks_of
from dfarchitect.matching.model import Model, Overrides, Scorer
from dfarchitect.matching.pair_levels import Comparer, comparer_of, has_difference
from dfarchitect.matching.pair_tables import pair_table
from dfarchitect.matching.pass_planning import plan_passes
from dfarchitect.matching.portions import Portions
from dfarchitect.matching.records import Comparisons
from dfarchitect.matching.sampling import random_pairs
from dfarchitect.matching.sources import Source, possible_pairs
from dfarchitect.matching.training import train
from dfarchitect.matching.verdicts import IS_JOINED, Cutoffs, best_cutoff, by_cutoffs, likely_pairs, linked
from dfarchitect.memory.decided import Decided

LEAST_PROBABILITY = 0.01
"""Less likely pairs count as impossible, unless a cut-off is lower."""
_REVIEW_CUTOFF = 0.2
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
    pairs: Table
    """The likely ones, with their `FACTS` and `verdict`."""
    links: pa.Table
    """Pairs that connect each cluster."""
    kept_apart: str
    """SQL for whether a rule keeps a compared pair apart."""
    households: pa.Table | None = None
    """Pairs that connect each household, if those were asked for."""
    reopened: Table | None = None
    """Like `pairs`, those whose decisions no longer hold."""
    lesson: Lesson | None = None
    comparer: Comparer | None = None
    blocking: Sequence[Pass] = ()
    different: int = 0

    def summary(self, steps: Steps) -> dict[str, int | str]:
        return {
            "passes": "; ".join(f"{count.label}: {count.pairs:,} pairs" for count in self.passes),
            "matched_pairs": count_where(steps, self.pairs, IS_JOINED)[0],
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
    with_earlier: Callable[[Table], Table] = lambda likely: likely,
) -> Match:
    """Trains, scores and links. `with_earlier` adds to the likely pairs those that an earlier run has settled."""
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
    homes = household_pairs(steps, comparisons, compared, found.links, rows.rows) if options.households else None
    found = replace(found, blocking=candidates.passes, different=candidates.different)
    return replace(found, households=homes, comparer=comparer if options.for_review else None)


def _weigh(
    steps: Steps,
    comparisons: Comparisons,
    candidates: Candidates,
    options: MatchOptions,
    marks: Callable[[NDArray[np.int64]], Mapping[int, Marks]],
    with_earlier: Callable[[Table], Table],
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
    likely = with_earlier(likely_pairs(steps, compared, scorer, least, kept_apart, has_difference(comparisons.factors)))
    cutoff = options.match_cutoff or max(best_cutoff(steps, likely), options.review_cutoff or 0)
    cutoffs = Cutoffs(cutoff, options.review_cutoff or min(_REVIEW_CUTOFF, cutoff))
    rejected = answers.rejected(likely) if answers else pair_table(())
    is_identical, would_match = f"passes & {IDENTICAL}::UBIGINT > 0", f"probability >= {cutoff!r} AND NOT kept_apart"
    pairs = with_admitted(steps, likely, candidates.passes, is_identical, would_match)
    del likely
    pairs = by_cutoffs(steps, pairs, cutoffs, rejected, opposition_holds=_opposition_holds(comparisons, trained))
    portions = Portions(steps, candidates.comparer.records.rows)
    pairs = linked(steps, portions, pairs, marks)
    links = portions.links(pairs, IS_JOINED)
    found = Match(compared, candidates.counts, lesson.model, scorer, *cutoffs, pairs, links, kept_apart)
    if not answers:
        return found
    pairs, links = answers.settle(pairs, links, marks)
    found = replace(found, compared=answers.beside(compared), pairs=answers.with_accepted(pairs, scorer), links=links)
    return replace(found, reopened=answers.reopened(scorer), lesson=lesson)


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
