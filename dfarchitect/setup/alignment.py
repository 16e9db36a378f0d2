"""Finds which columns of several sources are one and the same, by their values and then by their names."""

from collections.abc import Sequence
from itertools import product

import pyarrow.compute as pc

from dfarchitect.columns import name_key
from dfarchitect.setup.column import SampleColumn
from dfarchitect.setup.sample import Sample

_SAME_NAME = 0.15


def aligned_columns(samples: Sequence[Sample]) -> list[SampleColumn]:
    """Each column of each source is in exactly one of these."""
    known: list[SampleColumn] = []
    for source, sample in enumerate(samples):
        new = [SampleColumn(samples, {source: name}) for name in sample.rows.column_names]
        keys = {column: _keys(column) for column in (*known, *new)} if known else {}
        scored = [(_likeness(a, b, keys[a], keys[b]), a, b) for a, b in product(known, new)]
        for _, one, other in sorted((s for s in scored if s[0]), key=lambda s: (-s[0], s[1].values, s[2].values)):
            if one in known and other in new:
                known[known.index(one)] = SampleColumn(samples, one.names | other.names)
                new.remove(other)
        known += new
    return known


def _keys(column: SampleColumn) -> set[str]:
    return set(pc.replace_substring_regex(column.distinct, r"^0+|[^\pL\pN]", "").to_pylist())


def _likeness(one: SampleColumn, other: SampleColumn, keys: set[str], other_keys: set[str]) -> float:
    named_alike = name_key(other.name) in map(name_key, one.names.values())
    if not (keys and other_keys):
        return _SAME_NAME * named_alike
    if abs(one.digit_share - other.digit_share) > 0.35 or _is_phrase(one, other) or _is_phrase(other, one):
        return 0
    overlap = len(keys & other_keys) / min(len(keys), len(other_keys))
    if one.is_running or other.is_running:
        # Counters overlap any small numbers. Long ones are keys, which the other source may refer to.
        overlap *= min(one.length, other.length) >= 4 and abs(one.length - other.length) < 1
    if named_alike:
        similar_length = max(one.length, other.length) < 1.7 * min(one.length, other.length)
        has_at = ["@" in "".join(column.values[::8]) for column in (one, other)]
        return overlap + _SAME_NAME if overlap > 0.1 or (similar_length and has_at[0] == has_at[1]) else 0
    is_long_code = one.digit_share > 0.5 and min(one.length, other.length) >= 6
    least = 0.01 * min(one.share_read, other.share_read) if is_long_code else 0.3
    return overlap if overlap >= least else 0


def _is_phrase(one: SampleColumn, other: SampleColumn) -> bool:
    """Whether it has several words where the other has one, as a full name beside a family name."""
    return one.digit_share < 0.5 and one.word_count > 1.8 and other.word_count < 1.3
