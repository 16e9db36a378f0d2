"""The records before the reviewer, and what each command would decide of them. It has no widgets."""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

from dfarchitect.designer.review.match.cases import MOST_SHOWN, Case, fields_of, title_of
from dfarchitect.designer.review.match.standing import Standing, State, is_as_seen
from dfarchitect.errors import UserError
from dfarchitect.memory.decisions import Decision, Recorded
from dfarchitect.memory.fingerprints import Identity
from dfarchitect.phrases import counted
from dfarchitect.review import actions
from dfarchitect.review.match_review import MatchReview, Record

_MOST_PARTED = 100
"""Keeping each record from each takes a decision for every pair."""
_MOST_MATES = 20
_TITLE_CHARACTERS = 48


class Ruling(NamedTuple):
    label: str
    decisions: Sequence[Decision]


class Sitting:
    def __init__(self, review: MatchReview, in_force: Sequence[Recorded]) -> None:
        self.review, self.fields = review, fields_of(review)
        self.case: Case | None = None
        self.records: list[Record] = []
        """The picked record, the case's, and those that were merged with its cluster since the run."""
        self.mates: dict[int, Record] = {}
        """A pair's cluster mates are shown too, since accepting it joins them. By position, whose mate each is."""
        self.current = 0
        self.picked: Record | None = None
        self.marked: set[int] = set()
        """Positions."""
        self.take(in_force)

    def take(self, in_force: Sequence[Recorded]) -> None:
        self.standing, self._in_force = Standing(in_force), [one.decision for one in in_force]
        self._gather(self.record)

    def open(self, case: Case | None) -> None:
        self.case, self.marked = case, set()
        self._gather(case.records[0] if case else None)

    def pick(self, record: Record | None) -> None:
        self.picked, self.marked = record, set()
        self._gather(self.record)

    def state_of(self, case: Case) -> State:
        return self.standing.state(identities(case.records), is_cluster=not case.is_pair)

    @property
    def record(self) -> Record | None:
        return self.records[self.current] if self.records else None

    @property
    def pair(self) -> tuple[Record, Record] | None:
        """The two records that a command is about. None if it is about a cluster, or nothing."""
        if self.picked:
            return (self.picked, self.record) if self.record and self.record != self.picked else None
        return (self.records[0], self.records[1]) if self.case and self.case.is_pair else None

    @property
    def is_on_cluster(self) -> bool:
        return not self.picked and not self.pair and len(self.records) > 1

    def counterpart(self, index: int) -> Record:
        """What a record is compared with: the picked or else the first one, which is compared with the current."""
        if (pair := self.pair) and not self.picked:
            record = self.records[index]
            return pair[self.mates.get(record.position, record) == pair[0]]
        anchor = self.records.index(self.picked) if self.picked else 0
        if index != anchor:
            return self.records[anchor]
        return self.records[self.current if self.current != anchor else min(int(not anchor), len(self.records) - 1)]

    def accept(self) -> Ruling:
        if self.pair:
            one, other = self.pair
            made = actions.accept(one.identity, other.identity)
            # It would be kept, and never applied.
            if self.standing.without(made).are_apart([one.identity], [other.identity]):
                raise UserError("Your earlier decisions keep these two apart. Merge clusters (M) overrules them.")
            return self._ruling("Accepted", made)
        return self._ruling("Accepted", actions.merge(identities(self._members()), self._in_force))

    def reject(self) -> Ruling:
        members = self.pair or self._members()
        if len(members) > _MOST_PARTED:
            raise UserError(f"At most {_MOST_PARTED} records can be parted at once. Tighten the node's settings.")
        named = identities(members)
        pairs = combinations(named if len(set(named)) == 1 else dict.fromkeys(named), 2)
        return self._ruling("Rejected", [made for pair in pairs for made in actions.reject(*pair)])

    def split(self) -> Ruling:
        members, marked = self._members(), self.marked or {self.records[self.current].position}
        leaving = [one for one in members if one.position in marked]
        if len(leaving) == len(members):
            raise UserError("All the records are marked, so none would stay.")
        made = actions.split(identities(leaving), identities([one for one in members if one.position not in marked]))
        return self._ruling(f"Split off {counted(len(leaving), 'record')}", made, leaving[0])

    def merge(self) -> Ruling:
        members = list({one.position: one for side in self.pair or () for one in self._group(side)}.values())
        made = actions.merge(identities(members), self._in_force)
        return self._ruling(f"Merged {counted(len(members), 'record')}", made)

    def choose_survivor(self) -> Ruling:
        chosen = self.records[self.current]
        if len(members := self._group(chosen)) == 1:
            raise UserError("This record is in no cluster, so it survives anyway.")
        made = actions.choose_survivor(chosen.identity, identities(members), self._in_force)
        return self._ruling("Chose the survivor", made, chosen)

    def _ruling(self, verb: str, made: Sequence[Decision], about: Record | None = None) -> Ruling:
        if not made:
            raise UserError("Identical rows are remembered as one record, so there is nothing to decide.")
        title = title_of(about or self.records[0], self.review.summary)
        return Ruling(f"{verb}: {title[:_TITLE_CHARACTERS]}{'…' * (len(title) > _TITLE_CHARACTERS)}", made)

    def _members(self) -> list[Record]:
        """With those of a large cluster that are not shown."""
        rest = self.review.members(self.case.cluster) if self.case and self.case.cluster is not None else []
        return list({one.position: one for one in (*self.records, *rest)}.values())

    def _group(self, record: Record, most: int | None = None) -> list[Record]:
        """Its cluster as decided since the run, so that a merge does not bring back what was split off."""
        apart = self.standing.are_apart
        members = [record] if record.cluster is None else self.review.members(record.cluster, most)
        kept = [one for one in members if not apart([one.identity], [record.identity])]
        return [*kept, *self._joined(kept)]

    def _joined(self, records: Sequence[Record]) -> list[Record]:
        found = []
        joined = self.standing.joined_to(identities(records))[:MOST_SHOWN]
        positions = self.review.positions_of([seen[:2] for seen in joined]) if joined else {}
        for seen in joined:
            position = positions.get(seen[:2])
            if position is not None and is_as_seen(seen, (record := self.review.record(position)).identity):
                found.append(record)
        return found

    def _gather(self, current: Record | None) -> None:
        records = list(self.case.records) if self.case else []
        self.mates = {}
        if self.case and self.case.is_pair:
            for side in self.case.records:
                mates = [one for one in self._group(side, _MOST_MATES) if one not in records]
                self.mates |= dict.fromkeys((one.position for one in mates), side)
                records += mates
        elif self.case:
            records += [one for one in self._joined(records) if one not in records]
        self.records = [self.picked, *records] if self.picked and self.picked not in records else records
        self.current = self.records.index(current) if current in self.records else 0


def identities(records: Sequence[Record]) -> list[Identity]:
    return [record.identity for record in records]
