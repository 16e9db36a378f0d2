"""A reviewer's decisions. They are only ever added, so that who decided what, and when, is never lost."""

import hashlib
import sqlite3
from collections.abc import Sequence
from datetime import UTC, datetime
from itertools import groupby
from typing import Literal, NamedTuple

from dfarchitect.memory.file import MEMORY, Memory
from qkb.user import current_user

Kind = Literal["pair", "survivor", "value"]
WITHDRAWN = "withdrawn"
"""The verdict that takes back an earlier one on the same subject."""
_SUBJECT = "kind, source_1, record_1, source_2, record_2, field, value"


class Decision(NamedTuple):
    """The kind, the records, the field and the value are its subject. What a kind has no use for is empty."""

    kind: Kind
    verdict: str
    source_1: str = ""
    record_1: str = ""
    fingerprint_1: str = ""
    """Of what the reviewer saw of the record. The decision reopens when that changes."""
    source_2: str = ""
    record_2: str = ""
    fingerprint_2: str = ""
    field: str = ""
    value: str = ""
    correction: str | None = None

    @property
    def subject(self) -> tuple[str, ...]:
        return self.kind, self.source_1, self.record_1, self.source_2, self.record_2, self.field, self.value

    def in_order(self) -> "Decision":
        """A pair is one subject whichever record is named first."""
        one, other = self[2:5], self[5:8]
        if self.kind != "pair" or one <= other:
            return self
        return Decision(self.kind, self.verdict, *other, *one, self.field, self.value, self.correction)


class Recorded(NamedTuple):
    decision: Decision
    who: str
    time: datetime


def decide(
    memory: Memory, label: str, decisions: Sequence[Decision], who: str | None = None, time: datetime | None = None
) -> int:
    """Keeps the decisions as one action, which is on disk when this returns. Gives its number, for undo."""
    with MEMORY.writing(memory.path) as database:
        return _add(database, memory.topic, label, decisions, who or current_user(), time or datetime.now(UTC))


def decide_each(memory: Memory, label: str, recorded: Sequence[Recorded]) -> list[int]:
    """Keeps all or none, with their own makers and times. Gives the numbers of the actions."""
    if not recorded:
        return []
    with MEMORY.writing(memory.path) as database:
        return [
            _add(database, memory.topic, label, [one.decision for one in made], who, time)
            for (who, time), made in groupby(recorded, key=lambda one: (one.who, one.time))
        ]


def _add(
    database: sqlite3.Connection, topic: str, label: str, decisions: Sequence[Decision], who: str, time: datetime
) -> int:
    when = time.astimezone(UTC).isoformat(timespec="seconds")
    query = "INSERT INTO actions (topic, label, who, time) VALUES (?, ?, ?, ?)"
    action = database.execute(query, (topic, label, who, when)).lastrowid
    assert action is not None
    database.executemany(
        f"INSERT INTO decisions (action, {', '.join(Decision._fields)}) VALUES (?{', ?' * len(Decision._fields)})",
        ((action, *decision.in_order()) for decision in decisions),
    )
    return action


def set_undone(memory: Memory, actions: Sequence[int], undone: bool) -> None:
    with MEMORY.writing(memory.path) as database:
        database.executemany("UPDATE actions SET undone = ? WHERE id = ?", ((undone, action) for action in actions))


def in_force(memory: Memory) -> list[Recorded]:
    """The last decision on each subject, oldest first. This creates no file."""
    with MEMORY.reading(memory.path) as database:
        # SQLite takes the other columns from the row that holds the max.
        query = f"""SELECT max(decisions.id) AS last, who, time, {", ".join(Decision._fields)}
                    FROM decisions JOIN actions ON actions.id = action WHERE topic = ? AND NOT undone
                    GROUP BY {_SUBJECT} ORDER BY last"""
        rows = database.execute(query, (memory.topic,)).fetchall() if database else []
    found = (Recorded(Decision._make(row[3:]), row[1], datetime.fromisoformat(row[2])) for row in rows)
    return [one for one in found if one.decision.verdict != WITHDRAWN]


def digest(recorded: Sequence[Recorded]) -> str:
    """Differs whenever what is decided does."""
    return hashlib.sha256(repr([one.decision for one in recorded]).encode()).hexdigest()[:12]
