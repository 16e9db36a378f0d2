"""Learns a model without labels, by expectation maximization.

Every pair of records is a duplicate, of a known relation (such as one household), or strangers. Blocking finds
nearly all but the strangers, and a random sample stands for the pairs that it leaves out, so the rates are those
of all pairs and not biased by the passes. Each rate starts from its level's usual value, which small files keep.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from dfarchitect.engine.steps import Anyhow, Steps
from dfarchitect.engine.table import Table
from dfarchitect.matching.comparison import COLLEAGUES, HOUSEHOLD, Factor
from dfarchitect.matching.model import LevelRates, Model, Relation, shares_of_pairs
from dfarchitect.matching.pair_levels import RARITY_STEPS, level_columns
from dfarchitect.matching.records import CONTENT, Comparisons

Floats = NDArray[np.float64]

_MOST_TRAINING_PAIRS = 150_000
LOTS = 256
"""Pairs are sampled by taking some of this many lots, into which they fall by content."""
_MOST_ROUNDS = 40
_PAIRS_BEHIND_USUAL_M = 30
_PAIRS_BEHIND_USUAL_SHARING = 20
_USUAL_ODDS = 1 / 50
_MOST_RELATED_PER_DUPLICATE = 5
_DENSE_SERIES = 3e-4
"""The share of strangers whose numbers are one slip apart, above which the numbers are taken for a series."""
_FIXED_SHARING = 0.02
"""At or below this, and at 1, sharing defines a relation and is not learned."""


@dataclass
class _Evidence:
    """One factor in the training pairs, and its current rates. Level 0 is missing."""

    factor: Factor
    levels: NDArray[np.intp]
    rarity: Floats
    """As a ratio."""
    unpaired: Floats
    """By level, how many of the pairs that blocking left out are on it."""
    m: Floats
    u: Floats
    unpaired_rarity: Floats
    """By level, the mean among those pairs."""

    def ratios(self) -> Floats:
        by_level: Floats = np.concatenate([[1.0], self.m / self.u])
        return by_level[self.levels] * self.rarity

    def count(self, weights: Floats) -> Floats:
        return np.bincount(self.levels, weights, len(self.m) + 1)[1:].astype(float)

    def in_context(self, counts: Floats) -> Floats:
        """For each level, the total of the levels that it competes with."""
        size = len(self.factor.levels)
        return np.repeat(counts.reshape(-1, size).sum(axis=1), size)


def train(steps: Steps, compared: Table, comparisons: Comparisons, rows: int, pairs: int) -> Model:
    factors, relations = comparisons.factors, comparisons.relations
    evidence, counts = _gather(steps, compared, factors, pairs)
    usual = [{n: f.sharing[name] for n, f in enumerate(factors) if name in f.sharing} for name in relations]
    sharing = [dict(shares) for shares in usual]
    sizes = [0.2 * rows + 0.5] * (1 + len(relations))
    least = next((counts * _usual_probability(e) for e in evidence if e.factor is comparisons.lone_factor), None)
    for _ in range(_MOST_ROUNDS):
        ratios = [one.ratios() for one in evidence]
        mixed = [{n: share * ratios[n] + 1 - share for n, share in shares.items()} for shares in sharing]
        priors = shares_of_pairs(sizes, rows, pairs)
        odds = [
            prior * np.prod(list(parts), axis=0)
            for prior, parts in zip(priors, [ratios, *(m.values() for m in mixed)], strict=True)
        ]
        scale = counts / (sum(odds) + 1 - sum(priors))
        duplicates, *related = (one * scale for one in odds)
        strangers = (1 - sum(priors)) * scale
        if least is not None:
            duplicates = np.maximum(duplicates, least) if len(factors) > 1 else least
            strangers = counts - duplicates
        for one in evidence:
            _update(one, duplicates, strangers)
        for shares, start, parts, members in zip(sharing, usual, mixed, related, strict=True):
            for n in (n for n, share in start.items() if _FIXED_SHARING < share < 1):
                known = members * (evidence[n].levels > 0)
                shared = (known * shares[n] * ratios[n] / parts[n]).sum()
                shares[n] = (shared + _PAIRS_BEHIND_USUAL_SHARING * start[n]) / (
                    known.sum() + _PAIRS_BEHIND_USUAL_SHARING
                )
        before, sizes = sizes, [float(members.sum()) + 1 for members in (duplicates, *related)]
        if abs(sizes[0] - before[0]) < 2e-4 * sizes[0] and np.allclose(sizes, before, rtol=0.01):
            break
    # Where duplicates are very few, two equal records would otherwise pass for namesakes under one roof.
    for n, name in enumerate(relations, 1):
        if name in (HOUSEHOLD, COLLEAGUES):
            sizes[n] = min(sizes[n], _MOST_RELATED_PER_DUPLICATE * sizes[0])
    return Model(
        duplicate_pairs_per_record=_tidy(sizes[0] / max(rows, 1)),
        relations={
            name: Relation(
                pairs_per_record=_tidy(size / max(rows, 1)),
                sharing={factors[n].name: _tidy(s) for n, s in shares.items()},
            )
            for name, size, shares in zip(relations, sizes[1:], sharing, strict=True)
        },
        factors={
            one.factor.name: {
                name: LevelRates(m=_tidy(m), u=_tidy(u))
                for name, m, u in zip(one.factor.level_names, one.m, one.u, strict=True)
            }
            for one in evidence
        },
    )


def _update(one: _Evidence, duplicates: Floats, strangers: Floats) -> None:
    usual_m, usual_u = _usual_rates(one.factor)
    found = one.count(duplicates)
    one.m = (found + _PAIRS_BEHIND_USUAL_M * usual_m) / (one.in_context(found) + _PAIRS_BEHIND_USUAL_M)
    found = one.count(strangers) + one.unpaired
    # The usual rate counts as one sighting, however rare the level is.
    total = one.in_context(found) + 1 / usual_u
    # Rarity must average 1 on a level. It is more where the commonest value's pairs are on another, as in one town
    # whose records are mostly of one building, and strangers from any other town would then look like duplicates.
    found = np.maximum(found, one.count(strangers * one.rarity) + one.unpaired * one.unpaired_rarity)
    one.u = np.minimum((found + 1) / total, 1)
    # Neighbours in one series are often neighbours in another, and would be learned as mistyped duplicates.
    is_neighbour = np.resize([level.is_neighbour for level in one.factor.levels], len(one.m))
    one.m = np.where(is_neighbour & (one.u > _DENSE_SERIES), np.minimum(one.m, usual_m), one.m)


def _usual_probability(one: _Evidence) -> Floats:
    """How likely each pair is a duplicate by this factor alone. Without a second one, EM cannot tell."""
    m, u = _usual_rates(one.factor)
    odds = np.concatenate([[0.0], m / u])[one.levels] * one.rarity * _USUAL_ODDS
    return np.where(odds > 0.1, odds / (1 + odds), 0)


def _usual_rates(factor: Factor) -> tuple[Floats, Floats]:
    m, u = np.array([[level.m, level.u] for level in factor.levels]).T
    m, u = m / m.sum(), u / u.sum()
    if not factor.context:
        return m, u
    return np.tile(m, 2), np.concatenate([u, factor.context.u])


def _gather(steps: Steps, compared: Table, factors: Sequence[Factor], pairs: int) -> tuple[list[_Evidence], Floats]:
    """The different patterns among a sample of the blocked pairs, and how many pairs each stands for."""
    lots = max(1, min(LOTS, _MOST_TRAINING_PAIRS * LOTS // max(compared.rows, 1)))
    found = steps.collect(
        f"""SELECT passes = 0 AS is_random, {level_columns(factors)}, count(*) AS n
            FROM t WHERE ({CONTENT} % {LOTS} < {lots} OR passes = 0) AND NOT vetoed GROUP BY ALL""",
        t=Anyhow(compared),
    )
    keys = found.column_names[:-1]
    found = (
        found.group_by(keys, use_threads=False).aggregate([("n", "sum")]).sort_by([(key, "ascending") for key in keys])
    )
    is_random, counts = found["is_random"].to_numpy(), found["n_sum"].to_numpy().astype(float)
    drawn = counts[is_random].sum()
    each_stands_for = max(pairs - (compared.rows - drawn), 0) / max(drawn, 1)
    evidence = []
    for n, factor in enumerate(factors):
        levels, rarity = found[f"level_{n}"].to_numpy().astype(np.intp), found[f"rarity_{n}"].to_numpy()
        m, u = _usual_rates(factor)
        seen = np.bincount(levels[is_random], counts[is_random], len(m) + 1)[1:].astype(float)
        ratios = 2.0 ** (rarity / RARITY_STEPS)
        rare = np.bincount(levels[is_random], (counts * ratios)[is_random], len(m) + 1)[1:]
        one = _Evidence(factor, levels[~is_random], ratios[~is_random], seen, m, u, (rare + 1) / (seen + 1))
        # A level that the sample is too small to show is rare, not impossible.
        one.unpaired = (seen + np.minimum(0.5, 0.1 * u * one.in_context(seen))) * each_stands_for
        _update(one, np.zeros(len(one.levels)), counts[~is_random] * LOTS / lots * 0.3)
        evidence.append(one)
    return evidence, counts[~is_random] * LOTS / lots


def _tidy(rate: float) -> float:
    """Rounded, so that the last digits of a sum cannot differ between machines and decide a pair."""
    return float(f"{rate:.5g}")
