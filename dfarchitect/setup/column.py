"""What a sample shows of one column. Nothing here depends on the order of the rows, or on their case."""

from __future__ import annotations

import re
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from statistics import fmean

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from dfarchitect.setup.headers import hints_in
from dfarchitect.setup.sample import Sample
from dfarchitect.setup.vocabulary import placeholders
from qkb.folding import fold

Integers = NDArray[np.int64]
MISSING = 0
_MOST_VALUES = 240
_LONGEST_VALUE = 400
_COUNTER = re.compile(r"(\D*)(\d{1,15})(?:\.0)?(\D*)", re.ASCII)


class SampleColumn:
    """A column of the stacked samples. It may have another name, or none, in each source."""

    def __init__(self, samples: Sequence[Sample], names: Mapping[int, str]) -> None:
        self.names = dict(names)
        """By the position of a source."""
        self.hints = frozenset(hint for name in names.values() for hint in hints_in(name))
        self.share_read = min(samples[source].share for source in names)
        self._samples = samples
        self._shares: dict[frozenset[str], float] = {}
        parts = [
            sample.rows[names[source]].combine_chunks() if source in names else pa.nulls(len(sample.rows), "string")
            for source, sample in enumerate(samples)
        ]
        cells = pc.utf8_lower(pc.utf8_trim_whitespace(pa.concat_arrays(parts)))
        self.cells: pa.Array = pc.if_else(pc.is_in(cells, pa.array(placeholders())), None, cells)
        encoded = self.cells.dictionary_encode()
        order = pc.sort_indices(encoded.dictionary).to_numpy()
        self.distinct: pa.Array = encoded.dictionary.take(order)
        ranks = np.zeros(len(order) + 1, np.int64)
        ranks[order] = np.arange(1, len(order) + 1)
        self.codes: Integers = ranks[encoded.indices.fill_null(len(order)).to_numpy()]
        """For each row, its value's position in `distinct`, from 1; or MISSING."""
        self.counts = np.bincount(self.codes, minlength=1)[1:]
        self.filled = int(self.counts.sum())
        self.fill = self.filled / max(1, sum(len(samples[source].rows) for source in names))

    @property
    def name(self) -> str:
        return next(iter(self.names.values()))

    @cached_property
    def values(self) -> list[str]:
        """Values from evenly spaced places in the sorted column, so that frequent ones recur."""
        places = np.linspace(0, self.filled, min(self.filled, _MOST_VALUES), endpoint=False)
        chosen = np.searchsorted(np.cumsum(self.counts), places, side="right")
        return [value[:_LONGEST_VALUE] for value in self.distinct.take(chosen).to_pylist()]

    @cached_property
    def words(self) -> list[list[str]]:
        """The folded words of each of `values`."""
        return [fold(value).split() for value in self.values]

    @cached_property
    def word_count(self) -> float:
        return fmean([len(value.split()) for value in self.values] or [0])

    @cached_property
    def length(self) -> float:
        return fmean([len(value) for value in self.values] or [0])

    @cached_property
    def digit_share(self) -> float:
        """Of the letters and digits."""
        text = "".join(self.values)
        digits = sum(map(str.isdigit, text))
        return digits / max(1, digits + sum(map(str.isalpha, text)))

    @cached_property
    def chance(self) -> float:
        """How often two rows that both have a value have the same one."""
        return float((self.counts * (self.counts - 1)).sum() / max(1, self.filled * (self.filled - 1)))

    @property
    def variety(self) -> float:
        return len(self.distinct) / max(1, self.filled)

    @property
    def is_category(self) -> bool:
        """Whether so few values recur so often that they cannot name the records."""
        return self.filled >= 30 and self.variety < 0.15 and self.chance > 0.015 and len(self.distinct) < 120

    def share(self, pattern: re.Pattern[str]) -> float:
        """Of the values, those that the pattern matches whole."""
        return sum(1 for value in self.values if pattern.fullmatch(value)) / max(1, len(self.values))

    def share_of_words(self, test: Callable[[list[str]], float]) -> float:
        return sum(test(words) for words in self.words if words) / max(1, len(self.words))

    def share_in(self, keys: frozenset[str]) -> float:
        if keys not in self._shares:
            self._shares[keys] = self.share_of_words(lambda words: "".join(words) in keys)
        return self._shares[keys]

    def hinted(self, *hints: str) -> bool:
        return not self.hints.isdisjoint(hints)

    @cached_property
    def numbers(self) -> list[float]:
        """Those of `values` that are plain numbers, in order."""
        plain = (value for value in self.values if re.fullmatch(r"[-+]?\d{1,18}(?:[.,]\d+)?", value, re.ASCII))
        return sorted(float(value.replace(",", ".")) for value in plain)

    @cached_property
    def is_running(self) -> bool:
        """Whether each source counts its rows here, in any order and with any prefix, leaving few gaps."""
        if len(self.names) > 1:
            return all(SampleColumn(self._samples, {n: name}).is_running for n, name in self.names.items())
        found = [match for value in self.values if (match := _COUNTER.fullmatch(value))]
        if len(found) < max(2, 0.95 * len(self.values)) or self.variety < 1:
            return False
        if len({(match[1], match[3]) for match in found}) > max(1, min(5, len(found) // 10)):
            return False
        numbers = [int(match[2]) for match in found]
        return max(numbers) - min(numbers) < 3 * self.filled / self.share_read
