"""Moves values that sit in the wrong column, where nothing is overwritten and the evidence is clear."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from dfarchitect.cleansing.batches import transposed
from dfarchitect.cleansing.knowledge import Results, Values

if TYPE_CHECKING:
    from qkb.knowledge import KnowledgeBase

_NAMES = {"person", "organization", "city", "state", "country"}
"""Kinds that one word can be at once: Charlotte, Georgia, Jordan."""
_EMPTY = "empty"


class Slot(NamedTuple):
    column: str
    kind: str


def right_field(slots: Sequence[Slot], kb: KnowledgeBase, *columns: Values) -> Results:
    """The values for each slot, and then a note of each row's moves."""

    @cache
    def kind_in(value: str | None, expected: str) -> str:
        if not value or value.strip().lower() in ("", *kb.placeholders):
            return _EMPTY
        kind = kb.identify(value)
        if kind in _NAMES and expected in _NAMES and kind != expected and _could_be(kb, value, expected):
            return expected
        return kind if kind == expected or kb.is_evident(value, kind) else "unknown"

    return transposed([_refielded(slots, row, kind_in) for row in zip(*columns, strict=True)])


def _could_be(kb: KnowledgeBase, value: str, kind: str) -> bool:
    if kind in ("person", "organization"):
        return len(value.split()) == 1
    return kb[kind].analyze(value).reason is None


def _refielded(slots: Sequence[Slot], row: Values, kind_in: Callable[[str | None, str], str]) -> list[str | None]:
    kinds = [kind_in(value, slot.kind) for value, slot in zip(row, slots, strict=True)]
    wanted = {slot.kind for slot in slots}
    leaving = [n for n, slot in enumerate(slots) if kinds[n] in wanted and kinds[n] != slot.kind]
    while True:
        # A value that finds no room stays, which may in turn take the room that another counted on.
        free = [n for n in range(len(slots)) if kinds[n] == _EMPTY or n in leaving]
        moves = {}
        for origin in leaving:
            if (target := next((n for n in free if slots[n].kind == kinds[origin]), None)) is not None:
                moves[origin] = target
                free.remove(target)
        if len(moves) == len(leaving):
            break
        leaving = list(moves)
    placed = [None if n in moves else value for n, value in enumerate(row)]
    for origin, target in moves.items():
        placed[target] = row[origin]
    return [*placed, "; ".join(f"{slots[a].column} to {slots[b].column}" for a, b in moves.items()) or None]
