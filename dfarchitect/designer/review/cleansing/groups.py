"""A Cleanse node's distinct values, with the decisions made since they were computed laid over them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from dfarchitect.cleansing.value_decisions import FOR_RECORD, FOR_VALUE, Group, decided, decision_field
from dfarchitect.memory.decisions import Decision
from dfarchitect.memory.verdicts import APPROVED
from qkb.domains.model import value_key
from qkb.domains.verdict import STATUSES, Status

Numbers = NDArray[np.intp]
"""Of rows of the port `values`."""
Subject = tuple[str, str]


class CleansedField(NamedTuple):
    column: str
    domain: str


def subject_of(group: Group) -> Subject:
    return value_key(decision_field(group.domain, group.rule)), group.value or ""


class Decided:
    """The decisions on values, by what they are about."""

    def __init__(self, decisions: Iterable[Decision]) -> None:
        self.on_values: dict[Subject, Decision] = {}
        self.on_records: dict[Subject, dict[str, Decision]] = defaultdict(dict)
        for one in (one for one in decisions if one.kind == "value"):
            if one.record_1:
                self.on_records[value_key(one.field), one.value][one.record_1] = one
            else:
                self.on_values[value_key(one.field), one.value] = one

    def on_record(self, group: Group, record: str) -> Decision | None:
        return self.on_records.get(subject_of(group), {}).get(record)

    def behind(self, group: Group) -> list[Decision]:
        """Those that gave a group its verdict."""
        if group.decided != FOR_RECORD:
            return [one] if (one := self.on_values.get(subject_of(group))) else []
        own = [(one, decided(group.judged, one)) for one in self.on_records.get(subject_of(group), {}).values()]
        alike = [(one, value_key(found.output or "")) for one, found in own if found.status == group.verdict.status]
        # The node writes a correction in the domain's format, so the texts tell only between several.
        is_plain = len({output for _, output in alike}) == 1
        return [one for one, output in alike if is_plain or output == value_key(group.verdict.output or "")]

    def approval(self, group: Group, own: Decision | None = None) -> Decision:
        """Approving what has been retyped keeps what was typed."""
        earlier = own or self.on_values.get(subject_of(group))
        return group.approval(earlier.correction if earlier and earlier.verdict == APPROVED else None)


class Groups:
    """It makes objects only of the rows that are looked at or decided on, since a column may have a million."""

    def __init__(self, table: pa.Table, computed_with: Decided) -> None:
        self._table, self.computed_with = table.combine_chunks(), computed_with
        self._values = pc.fill_null(self._table["value"], "")
        columns = self._table["column"].combine_chunks().dictionary_encode()
        self._field = columns.indices.to_numpy()
        firsts = np.unique(self._field, return_index=True)[1]
        self.fields = [
            CleansedField(*(self._table[name][at].as_py() for name in CleansedField._fields)) for at in firsts
        ]
        self._counts = pc.cast(self._table["count"], pa.int64()).to_numpy()
        self._computed_status = pc.index_in(self._table["status"], pa.array(STATUSES)).to_numpy()
        self._was_decided = _where(pc.equal(self._table["decided"], FOR_VALUE))
        self._read: dict[int, Group] = {}
        self._changed: dict[int, Group] = {}
        self._status = self._computed_status

    def __getitem__(self, number: int) -> Group:
        return self._changed.get(number) or self._as_computed(number)

    def several(self, numbers: Sequence[int]) -> list[Group]:
        """Much faster than one at a time."""
        if unread := [number for number in numbers if number not in self._read]:
            self._read.update(zip(unread, map(Group.of, self._table.take(unread).to_pylist()), strict=True))
        return [self[number] for number in numbers]

    def cell_row(self, number: int) -> dict[str, str | None]:
        """As the node put it out."""
        row: dict[str, str | None] = self._table.slice(number, 1).to_pylist()[0]
        return row

    def has_changed(self, number: int) -> bool:
        return number in self._changed

    def apply(self, now: Decided) -> None:
        before = self.computed_with.on_values
        differing = {key for key in before.keys() | now.on_values.keys() if before.get(key) != now.on_values.get(key)}
        self._changed, self._status = {}, self._computed_status.copy()
        touched = np.union1d(self.holding(value for _, value in now.on_values), self._was_decided).tolist()
        for number, group in zip(touched, self.several(touched), strict=True):
            if group.decided == FOR_RECORD:
                continue
            decision = now.on_values.get(subject := subject_of(group))
            verdict = decided(group.judged, decision) if decision else group.judged
            if subject in differing or verdict.status != group.verdict.status:
                self._changed[number] = group._replace(verdict=verdict, decided=FOR_VALUE if decision else "")
                self._status[number] = STATUSES.index(verdict.status)

    def holding(self, values: Iterable[str]) -> Numbers:
        return _where(pc.is_in(self._values, pa.array(set(values), pa.string())))

    def numbers(self, field: int, status: Status, search: str = "") -> Numbers:
        found = np.flatnonzero((self._field == field) & (self._status == STATUSES.index(status)))
        if not search:
            return found
        fitting = np.zeros(len(found), bool)
        for name in ("value", "output", "suggestion"):
            fitting[_where(pc.match_substring(self._table[name].take(found), search, ignore_case=True))] = True
        return found[fitting]

    def tally(self) -> Sequence[dict[Status, int]]:
        """For each field, how many records have each status."""
        cells = np.bincount(self._field * len(STATUSES) + self._status, self._counts, len(self.fields) * len(STATUSES))
        return [dict(zip(STATUSES, map(int, row), strict=True)) for row in cells.reshape(-1, len(STATUSES))]

    def _as_computed(self, number: int) -> Group:
        if number not in self._read:
            self._read[number] = Group.of(self.cell_row(number))
        return self._read[number]


def _where(mask: pa.ChunkedArray) -> Numbers:
    return np.flatnonzero(pc.fill_null(mask, False).to_numpy())
