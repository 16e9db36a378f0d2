"""Chooses blocking passes from the data: those that find the most duplicates for the fewest pairs."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from dfarchitect.engine.steps import Steps
from dfarchitect.engine.table import Table
from dfarchitect.matching.blocking import Limits, Pass
from dfarchitect.matching.comparison import Key
from dfarchitect.matching.sampling import sample

ALL_PAIRS_UP_TO = 150_000
_MOST_PASSES = 20
_SPARE_PASSES = 3
_MANY_ROWS = 200_000
_LEAST_GAIN = 0.0025
"""The share of the duplicates that another pass over many rows must add, and more if it brings many pairs."""
_SAMPLE_ROWS = 20_000
_IMAGINED_DUPLICATES = 4_000
_PAIRS_ALWAYS_AFFORDABLE = 1_500_000
_PAIRS_PER_ROW = 1.6
_ROWS_WORTH_ONE_PAIR = 8
"""A pass reads every row, which costs this much less than comparing a pair."""


@dataclass(frozen=True)
class _Candidate:
    keys: tuple[Key, ...]
    pairs: float
    finds: NDArray[np.bool_]
    """Which of the imagined duplicates it pairs."""


def plan_passes(steps: Steps, records: Table, keys: Sequence[Key], possible_pairs: int, limits: Limits) -> list[Pass]:
    if possible_pairs <= min(ALL_PAIRS_UP_TO, limits.pairs) or not keys:
        return [Pass(())]
    hashes = (f"list_transform({k.value}, lambda v: hash(v))" if k.is_list else f"hash({k.sql()})" for k in keys)
    select = ", ".join(
        f"CASE WHEN {k.value} IS NOT NULL THEN {h} END AS k{n}"
        for n, (k, h) in enumerate(zip(keys, hashes, strict=True))
    )
    drawn = sample(steps, records, select, _SAMPLE_ROWS)
    columns = {key: drawn[f"k{n}"].combine_chunks() for n, key in enumerate(keys)}
    columns = {key: column for key, column in columns.items() if column.null_count < len(column)}
    budget = min(max(_PAIRS_ALWAYS_AFFORDABLE, _PAIRS_PER_ROW * records.rows), limits.pairs / 2)
    candidates = _candidates(columns, possible_pairs / max(len(drawn) * (len(drawn) - 1) / 2, 1), budget)
    return [Pass(candidate.keys) for candidate in _best(candidates, records.rows, budget)] or [Pass((keys[0],))]


def _candidates(columns: dict[Key, pa.Array], scale: float, budget: float) -> list[_Candidate]:
    """Combinations of up to three keys on different factors, of which no part is cheap already."""
    finds = _imagined_agreement(columns)
    scalars = {key: column.fill_null(0).to_numpy() for key, column in columns.items() if not key.is_list}
    found: list[_Candidate] = []
    cheap: list[set[Key]] = []
    for size in (1, 2, 3):
        for keys in combinations(columns, size):
            factors = [factor for key in keys for factor in key.factors]
            if len(set(factors)) < len(factors) or sum(key.is_list for key in keys) > 1:
                continue
            if any(part <= set(keys) for part in cheap):
                continue
            pairs = scale * _pairs_in_sample(keys, columns, scalars)
            if pairs <= budget / (1.3 if size == 1 else 2):
                found.append(_Candidate(keys, pairs, np.logical_and.reduce([finds[key] for key in keys])))
            if pairs <= budget / 8:
                cheap.append(set(keys))
    return found


def _pairs_in_sample(keys: Sequence[Key], columns: dict[Key, pa.Array], scalars: dict[Key, NDArray[np.uint64]]) -> int:
    listed = next((columns[key] for key in keys if key.is_list), None)
    rows = slice(None) if listed is None else pc.list_parent_indices(listed).to_numpy()
    parts = [listed.flatten().to_numpy() if key.is_list and listed is not None else scalars[key][rows] for key in keys]
    blocks = np.bitwise_xor.reduce([part * np.uint64(2 * n + 1) for n, part in enumerate(parts)])
    sizes = np.unique(blocks[np.logical_and.reduce([part != 0 for part in parts])], return_counts=True)[1]
    return int((sizes * (sizes - 1) // 2).sum())


def _imagined_agreement(columns: dict[Key, pa.Array]) -> dict[Key, NDArray[np.bool_]]:
    """For made-up duplicates, with the data's own gaps and the usual errors, on which keys they agree."""
    random = np.random.RandomState(0)  # Unlike the newer generators, its stream never changes.
    rows = len(next(iter(columns.values()), ()))
    one, other = random.randint(0, max(rows, 1), (2, _IMAGINED_DUPLICATES))
    factors = dict.fromkeys(
        factor for key in columns for factor in (*key.factors, *(f"{key.factors} {e}" for e in key.errors))
    )
    damage = {factor: random.random_sample(_IMAGINED_DUPLICATES) for factor in factors}
    found = {}
    for key, column in columns.items():
        present = column.is_valid().to_numpy(zero_copy_only=False)
        intact = [damage[factor] < key.agreement for factor in key.factors]
        intact += [damage[f"{key.factors} {part}"] < chance for part, chance in key.errors.items()]
        found[key] = np.logical_and.reduce([present[one], present[other], *intact])
    return found


def _best(candidates: list[_Candidate], rows: int, budget: float) -> list[_Candidate]:
    """Each time the one that finds the most for its cost, while that is worth a pass."""
    # Every pass finds much the same duplicates, which are compared once. So a pass costs only its other pairs.
    duplicates = min((c.pairs / c.finds.mean() for c in candidates if c.finds.mean() > 0.3), default=0)
    costs = np.array([max(0, c.pairs - duplicates * c.finds.mean()) for c in candidates])
    finds = np.array([c.finds for c in candidates]).reshape(len(candidates), _IMAGINED_DUPLICATES)
    overhead = max(rows / _ROWS_WORTH_ONE_PAIR, budget / 20)
    # In a small file, another pass costs next to nothing.
    least = _IMAGINED_DUPLICATES * _LEAST_GAIN * (1 + costs / overhead) if rows > _MANY_ROWS else np.ones(len(costs))
    chosen: list[int] = []
    tried = np.zeros(len(candidates), dtype=bool)
    while len(chosen) < _MOST_PASSES:
        gains = finds[:, ~finds[chosen].any(axis=0)].sum(axis=1)
        fits = (gains >= least) & (costs <= budget - duplicates - costs[chosen].sum()) & ~tried
        worth = gains / (costs + overhead) * (fits | (not chosen))
        if not worth.any():
            break
        chosen.append(int(worth.argmax()))
        tried[chosen[-1]] = True
        # A wider pass may have made an earlier one needless.
        for earlier in chosen[:-1]:
            others = finds[[n for n in chosen if n != earlier]].any(axis=0)
            if (finds[earlier] & ~others).sum() < least[earlier]:
                chosen.remove(earlier)
    if rows <= _MANY_ROWS:
        # Real errors come in heaps more often than the imagined ones do, so a key that costs little is used anyway.
        spare = (n for n, c in enumerate(candidates) if len(c.keys) == 1 and costs[n] <= rows and n not in chosen)
        chosen += sorted(spare, key=lambda n: -finds[n].sum())[: min(_SPARE_PASSES, _MOST_PASSES - len(chosen))]
    return [candidates[n] for n in chosen]
