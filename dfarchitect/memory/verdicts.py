"""What decisions say, and of which records."""

from collections.abc import Iterable

from dfarchitect.memory.decisions import Decision
from dfarchitect.memory.fingerprints import GUESSED, Identity

SAME, DIFFERENT, CHOSEN = "same", "different", "chosen"
APPROVED, REJECTED = "approved", "rejected"


def on_pair(verdict: str, one: Identity, other: Identity) -> Decision:
    return Decision("pair", verdict, *one, *other).in_order()


def records_of(decision: Decision) -> list[Identity]:
    sides = (Identity(*decision[2:5]), Identity(*decision[5:8]))
    return [side for side in sides if side.record]


def is_about(decision: Decision, records: Iterable[Identity]) -> bool:
    """Whether it names only records among these."""
    named = {name for one in records for name in ((one.source, one.record), (GUESSED, one.record))}
    return all(
        (GUESSED if side.source.endswith(GUESSED) else side.source, side.record) in named
        for side in records_of(decision)
    )
