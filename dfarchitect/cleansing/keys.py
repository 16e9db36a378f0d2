"""Simple keys for blocking and look-ups: phonetic ones, and the first characters of several columns."""

from collections.abc import Sequence
from typing import Any

from dfarchitect.cleansing.knowledge import Knowledge, Results, Values, meaningful


def phonetic_keys(method: Any, knowledge: Knowledge, values: Values) -> Results:
    from qkb.phonetics import phonetic_key

    return [[value and phonetic_key(value, method) for value in meaningful(knowledge.load(), values)]]


def leading_characters(lengths: Sequence[int], knowledge: Knowledge, *columns: Values) -> Results:
    """Each column's first letters and digits, padded with `_` so that parts cannot run into one another."""
    from qkb.folding import key_of

    parts = [
        [key_of(value or "")[:length].ljust(length, "_") for value in meaningful(knowledge.load(), values)]
        for length, values in zip(lengths, columns, strict=True)
    ]
    return [[key if key.strip("_") else None for key in map("".join, zip(*parts, strict=True))]]
