"""Labels in batches: a list of values for each line."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from dfarchitect.cleansing.batches import details_of, transposed
from dfarchitect.cleansing.knowledge import Results, Values
from qkb.label import ROLES, Label, Lines

if TYPE_CHECKING:
    from qkb.knowledge import KnowledgeBase


def parse(roles: Sequence[str], with_details: bool, kb: KnowledgeBase, *lines: Values) -> Results:
    analyses = map(Label(kb).analyze, _labels(roles, lines))
    return transposed([(*a.tokens.values(), *(details_of(a) if with_details else ())) for a in analyses])


def standardize(roles: Sequence[str], proper_case: bool, kb: KnowledgeBase, *lines: Values) -> Results:
    label = Label(kb)
    standard = [label.standardize(one, proper_case=proper_case) for one in _labels(roles, lines)]
    return [[found[role] for found in standard] for role in ROLES]


def _labels(roles: Sequence[str], lines: Sequence[Values]) -> Iterator[Lines]:
    return (zip(texts, roles, strict=True) for texts in zip(*lines, strict=True))
