"""A definition's operations on a batch of values, in the form that `ValueMap` takes."""

from collections.abc import Sequence

import qkb

Values = Sequence[str | None]


def parse(locale: str, definition: str, values: Values) -> list[Values]:
    rules = qkb.load(locale)[definition]
    parsed = list(map(rules.parse, values))
    return [[tokens[token] for tokens in parsed] for token in rules.tokens]


def standardize(locale: str, definition: str, values: Values) -> list[Values]:
    return [list(map(qkb.load(locale)[definition].standardize, values))]


def match_code(locale: str, definition: str, sensitivity: int, values: Values) -> list[Values]:
    rules = qkb.load(locale)[definition]
    return [[rules.match_code(value, sensitivity) for value in values]]
