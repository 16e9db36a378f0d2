"""Corrects a model by a reviewer's answers.

The answered pairs are no fair sample: they are the doubtful ones. So no rate is counted from them. Instead the weights
and the shares of duplicates and of each relation move, under a normal prior, to where they best predict the answers
from the evidence, which does not depend on how pairs were picked by that evidence.

The queue has a second bias: it lacks the doubtful pairs that chains joined anyway, which are mostly duplicates. One
more parameter takes that up. It can only lower the odds of the pairs that were left apart, and is then dropped.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from dfarchitect.matching.comparison import Factor
from dfarchitect.matching.model import LevelRates, Model, Scorer
from dfarchitect.matching.pair_levels import RARITY_STEPS

Floats = NDArray[np.float64]

FEWEST_ANSWERS = 10
"""Fewer change nothing but their own pairs."""
_PRIOR_BITS, _SELECTION_BITS = 0.5, 3.0
"""Standard deviations: of each parameter about what EM found, and of the queue's bias about none."""
_UNEXPLAINED = 0.02
"""The share of answers that are slips, or rest on what no field shows. Such an answer then bends no weight."""
_DOUBTS_OF_A_RULE = (1, 4)
"""A rule starts out as if so many of its pairs had been accepted and rejected."""
_ACCEPTED_TO_LIFT = 0.7


class Rule(NamedTuple):
    """A level that keeps a pair apart."""

    factor: int
    codes: tuple[int, int]
    label: str


class Lesson(NamedTuple):
    model: Model
    lifted: Sequence[Rule] = ()
    answers: int = 0

    def still_apart(self, kept_apart: str, factors: Sequence[Factor]) -> str:
        """The condition, without the pairs that only lifted rules keep apart."""
        left = (f"level_{rule.factor} IN {rule.codes}" for rule in _rules(factors) if rule not in self.lifted)
        return f"({kept_apart} AND ({' OR '.join(['false', *left])}))" if self.lifted else kept_apart

    def notes(self) -> list[str]:
        return [
            f"The difference '{rule.label}' no longer keeps records apart, since reviewers accepted most such pairs."
            for rule in self.lifted
        ]


def learn(model: Model, scorer: Scorer, cutoff: float, factors: Sequence[Factor], answers: pa.Table) -> Lesson:
    """`answers` are compared pairs with `is_same` and `was_apart`, in an order that goes by content."""
    if len(answers) < FEWEST_ANSWERS:
        return Lesson(model)
    is_apart = answers["kept_apart"].to_numpy()
    lifted = _lifted(factors, answers.filter(is_apart))
    # The weights do not decide a pair that a rule keeps apart, so its answer says little about them.
    weighed = answers.filter(~is_apart)
    return Lesson(_corrected(model, scorer, cutoff, factors, weighed) if len(weighed) else model, lifted, len(answers))


def _rules(factors: Sequence[Factor]) -> list[Rule]:
    return [
        Rule(n, (code, code + len(factor.levels)), f"{factor.name}: {level.name}")
        for n, factor in enumerate(factors)
        for code, level in enumerate(factor.levels, 1)
        if level.keeps_apart or level.in_doubt
    ]


def _lifted(factors: Sequence[Factor], answers: pa.Table) -> list[Rule]:
    is_same, lifted = answers["is_same"].to_numpy(), []
    for rule in _rules(factors):
        own = is_same[np.isin(answers[f"level_{rule.factor}"].to_numpy(), rule.codes)]
        if (own.sum() + _DOUBTS_OF_A_RULE[0]) / (len(own) + sum(_DOUBTS_OF_A_RULE)) >= _ACCEPTED_TO_LIFT:
            lifted.append(rule)
    return lifted


def _corrected(model: Model, scorer: Scorer, cutoff: float, factors: Sequence[Factor], answers: pa.Table) -> Model:
    from scipy.optimize import minimize
    from scipy.special import expit

    levels = [(n, code, name) for n, f in enumerate(factors) for code, name in enumerate(f.level_names, 1)]
    codes = np.stack([answers[f"level_{n}"].to_numpy() for n in range(len(factors))], axis=1)
    weights = np.stack([answers[f"rarity_{n}"].to_numpy() / RARITY_STEPS for n in range(len(factors))], axis=1)
    is_on = np.stack([codes[:, n] == code for n, code, _ in levels], axis=1)
    for index, (n, _, name) in enumerate(levels):
        is_set = scorer.is_overridden(factors[n], name)
        on = is_on[:, index]
        weights[on, n] = scorer.level_weight(factors[n], name) + (0 if is_set else weights[on, n])
        is_on[:, index] &= not is_set
    factor_of = np.eye(len(factors))[[n for n, _, _ in levels]]
    sharing = np.array([[r.sharing.get(f.name, 0) for f in factors] for r in model.relations.values()])
    sharing = sharing.reshape(-1, 1, len(factors))
    shares = np.array([scorer.related[name] for name in model.relations])
    signs = np.where(answers["is_same"].to_numpy(), 1, -1)
    spread = np.array([_PRIOR_BITS] * (len(levels) + 1 + len(shares)) + [_SELECTION_BITS])
    was_apart = answers["was_apart"].to_numpy()

    def odds_of(bits: Floats) -> tuple[Floats, Floats]:
        """In bits, as `Scorer.scored` reckons them with each parameter moved by so many; and their derivatives."""
        by_level, duplicates, by_relation, selection = np.split(bits, [len(levels), len(levels) + 1, -1])
        moved = weights + (is_on * by_level) @ factor_of
        shared = sharing * 2**moved
        rivals = (shares * 2**by_relation)[:, None] * (shared + 1 - sharing).prod(axis=2)
        against = 1 - shares.sum() + rivals.sum(axis=0)
        odds = moved.sum(axis=1) + scorer.prior_weight + duplicates - np.log2(against) + selection * was_apart
        by_factor = 1 - ((rivals / against)[:, :, None] * shared / (shared + 1 - sharing)).sum(axis=0)
        slopes = [is_on * (by_factor @ factor_of.T), np.ones(len(odds)), -(rivals / against).T, was_apart]
        return odds, np.column_stack(slopes)

    unmoved = np.zeros(len(spread))
    # A pair that had weight enough, and was parted in linking, is no verdict on the weights either.
    counts = ~(was_apart & (odds_of(unmoved)[0] >= math.log2(cutoff / (1 - cutoff))))

    def loss(bits: Floats) -> tuple[float, Floats]:
        odds, slopes = odds_of(bits)
        right = expit(signs * math.log(2) * odds)
        likely = _UNEXPLAINED + (1 - 2 * _UNEXPLAINED) * right
        pull = counts * signs * math.log(2) * (1 - 2 * _UNEXPLAINED) * right * (1 - right) / likely
        return ((bits / spread) ** 2).sum() / 2 - np.log(likely) @ counts, bits / spread**2 - pull @ slopes

    bounds = [*[(None, None)] * (len(spread) - 1), (None, 0)]
    # Rounded, so that the last digits of the search cannot differ between machines and decide a pair.
    found = 2 ** minimize(loss, unmoved, jac=True, method="L-BFGS-B", bounds=bounds, tol=1e-10).x[:-1].round(2)
    corrected = model.model_copy(deep=True)
    for (n, _, name), times in zip(levels, found.tolist(), strict=False):
        rates = model.factors[factors[n].name][name]
        excess = max(1, rates.m * times)
        corrected.factors[factors[n].name][name] = LevelRates(m=rates.m * times / excess, u=rates.u / excess)
    corrected.duplicate_pairs_per_record *= float(found[len(levels)])
    for relation, times in zip(corrected.relations.values(), found[len(levels) + 1 :].tolist(), strict=True):
        relation.pairs_per_record *= times
    return corrected
