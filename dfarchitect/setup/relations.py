"""How columns go together, judged from pairs of rows that share a value."""

from collections.abc import Sequence
from functools import cache, cached_property

import numpy as np

from dfarchitect.setup.column import MISSING, Integers, SampleColumn
from qkb.folding import fold

Pairs = tuple[Integers, Integers]
_MOST_PAIRS = 3_000
_ROWS_READ = 150
_DISTINCTIVE = 0.02


class Relations:
    def __init__(self, columns: Sequence[SampleColumn]) -> None:
        self._columns = columns
        self.sharing = cache(self._sharing)
        self._tally = cache(self._tally_of)

    @cached_property
    def _order(self) -> Integers:
        """The rows, shuffled by their content."""
        mixed = [_mixed(column.codes) for column in self._columns if not column.is_running]
        return np.argsort(sum(mixed, np.zeros(len(self._columns[0].codes), np.uint64)))

    def _sharing(self, *columns: SampleColumn) -> Pairs:
        """Pairs of rows with the same values in all these columns. Each row is paired with the next such."""
        rows = self._filled(*columns)
        key = np.zeros(len(rows), np.uint64)
        for column in columns:
            key = _mixed(key + column.codes[rows].astype(np.uint64))
        order = np.argsort(key, kind="stable")
        same = np.flatnonzero(np.diff(key[order]) == 0)
        same = same[:: max(1, len(same) // _MOST_PAIRS)]
        return rows[order[same]], rows[order[same + 1]]

    def strangers_sharing(self, column: SampleColumn, but: SampleColumn | None = None) -> Pairs:
        """Pairs that share the column's value and little else: no duplicates, and no household."""
        pairs = self.sharing(column)
        present, agreeing = self._tally(column) - self._evidence(pairs, [but] if but and but is not column else [])
        apart = agreeing <= present / 6
        return pairs[0][apart], pairs[1][apart]

    def _tally_of(self, column: SampleColumn) -> Integers:
        return self._evidence(self.sharing(column), [other for other in self._columns if other is not column])

    @staticmethod
    def _evidence(pairs: Pairs, columns: Sequence[SampleColumn]) -> Integers:
        """For each pair, how many distinctive columns both rows have, and on how many they agree."""
        counts = np.zeros((2, len(pairs[0])), np.int64)
        for column in columns:
            if 0 < column.chance < _DISTINCTIVE:
                one, other = column.codes[pairs[0]], column.codes[pairs[1]]
                counts[0] += (one != MISSING) & (other != MISSING)
                counts[1] += (one != MISSING) & (one == other)
        return counts

    def determines(self, column: SampleColumn, other: SampleColumn) -> float:
        """From 0 to 1: how surely strangers who share the first column share the second, beyond chance."""
        strangers = self.strangers_sharing(column, but=other)
        # A few among many are duplicates with errors in every other column.
        return agreement(other, strangers, fewest=max(4, len(self.sharing(column)[0]) // 4)) or 0

    def repeats(self, whole: SampleColumn, part: SampleColumn) -> float:
        """The share of rows in which the whole holds the part's first word."""
        rows = self._filled(whole, part)[:_ROWS_READ]
        texts = zip(*(map(fold, column.cells.take(rows).to_pylist()) for column in (whole, part)), strict=True)
        found = sum(any(len(word) > 1 and word in text for word in words.split()[:1]) for text, words in texts)
        return found / max(1, len(rows))

    def _filled(self, *columns: SampleColumn) -> Integers:
        rows = self._order
        for column in columns:
            rows = rows[column.codes[rows] != MISSING]
        return rows


def agreement(column: SampleColumn, pairs: Pairs, fewest: int = 1) -> float | None:
    """How often the pairs agree, from 0 for chance to 1. None if too few of them have both values."""
    one, other = column.codes[pairs[0]], column.codes[pairs[1]]
    both = (one != MISSING) & (other != MISSING)
    if both.sum() < fewest:
        return None
    chance = column.chance if column.filled >= 30 else 0
    return max(0.0, float(((one == other)[both].mean() - chance) / max(1 - chance, 1e-9)))


def overlap(one: SampleColumn, other: SampleColumn) -> float:
    """Of the rows that have the emptier column, the share that have both."""
    return float(((one.codes != MISSING) & (other.codes != MISSING)).sum() / max(1, min(one.filled, other.filled)))


def _mixed(numbers: Integers | np.typing.NDArray[np.uint64]) -> np.typing.NDArray[np.uint64]:
    spread = numbers.astype(np.uint64) * np.uint64(0x9E3779B97F4A7C15)
    spread ^= spread >> np.uint64(29)
    spread *= np.uint64(0xBF58476D1CE4E5B9)
    return spread
