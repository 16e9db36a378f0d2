"""Table models over the groups of equal values, and over the records of one group."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow as pa
from PySide6.QtCore import QObject, Qt

from dfarchitect.cleansing.value_decisions import FOR_RECORD, Group, decided
from dfarchitect.designer import theme
from dfarchitect.designer.grids.model import ROOT, Index, Role, TextModel
from dfarchitect.designer.plain_text import one_line
from dfarchitect.designer.preview.table_model import MISSING
from dfarchitect.designer.review.cleansing.groups import Decided, Groups, Numbers
from dfarchitect.designer.status_marks import dot
from dfarchitect.memory.decisions import Decision
from qkb.domains.verdict import CORRECTED, SUGGESTED, Verdict

_VALUE, _COUNT, BECOMES, CONFIDENCE, _REASON = range(5)
_IDENTITY = ("source_1", "record_1", "fingerprint_1")


class GroupsModel(TextModel):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent, ("value", "records", "correct to", "sure", "reason"))
        self.groups: Groups | None = None
        self.numbers: Numbers = np.empty(0, np.intp)

    def show_groups(self, groups: Groups | None, numbers: Numbers) -> None:
        self.beginResetModel()
        self.groups, self.numbers = groups, numbers
        self.endResetModel()

    def several(self, rows: Sequence[int]) -> list[Group]:
        return self.groups.several(self.numbers[list(rows)].tolist()) if self.groups and rows else []

    def group(self, row: int) -> Group:
        assert self.groups is not None
        return self.groups[int(self.numbers[row])]

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.numbers)

    def text(self, row: int, column: int) -> str:
        group = self.group(row)
        verdict = group.verdict
        is_guess = verdict.status in (SUGGESTED, CORRECTED) and not group.decided
        reason = verdict.reason + ", record by record" * (group.decided == FOR_RECORD)
        confidence = f"{verdict.confidence:.0%}" * is_guess
        return (group.value or MISSING, f"{group.count:,}", _becomes(group.value, verdict), confidence, reason)[column]

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        column = index.column()
        if role == Role.TextAlignmentRole and column in (_COUNT, CONFIDENCE):
            return Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        if role == Role.BackgroundRole and self.group(index.row()).decided:
            return theme.NEW_CELL.now
        if role == Role.ForegroundRole and column == _VALUE and not self.group(index.row()).value:
            return theme.FAINT.now
        if role == Role.ForegroundRole and column == _REASON:
            return theme.MUTED.now
        found = super().data(index, role)
        return one_line(found) if role == Role.DisplayRole else found


class RecordsModel(TextModel):
    """Each record's own verdict, and then its cells as the source has them."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent, ())
        self.group: Group | None = None
        self.decided = Decided(())
        self._table = pa.table({})

    def show_records(self, group: Group | None, table: pa.Table) -> None:
        """The table's last columns name each record."""
        self.beginResetModel()
        self.group, self._table = group, table
        self.columns = ("Verdict", *table.column_names[: -len(_IDENTITY)]) if group else ()
        self.endResetModel()

    def record(self, row: int) -> str:
        return str(self._table["record_1"][row].as_py())

    def row_of(self, record: str, otherwise: int) -> int:
        row: int = self._table["record_1"].index(record).as_py()
        return otherwise if row < 0 else row

    def about(self, row: int, decision: Decision) -> Decision:
        """The decision, for this record alone."""
        source, record, fingerprint = (self._table[name][row].as_py() or "" for name in _IDENTITY)
        return decision._replace(source_1=source, record_1=record, fingerprint_1=fingerprint)

    def own_decision(self, row: int) -> Decision | None:
        """One made before the record changed has been reopened."""
        own = self.group and self.decided.on_record(self.group, self.record(row))
        applies = own and self.group and (self.group.decided == FOR_RECORD or own == self.about(row, own))
        return own if applies else None

    def verdict(self, row: int) -> Verdict:
        assert self.group is not None
        own = self.own_decision(row)
        return decided(self.group.judged, own) if own else self.group.verdict

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else int(self._table.num_rows)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        is_name = role == Role.DisplayRole and orientation == Qt.Orientation.Horizontal
        return one_line(self.columns[section]) if is_name else None

    def text(self, row: int, column: int) -> str:
        if column:
            return self._table.column(column - 1)[row].as_py() or ""
        verdict = self.verdict(row)
        return verdict.status + f" → {verdict.output or MISSING}" * (verdict.status == CORRECTED)

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role == Role.DecorationRole and not index.column():
            return dot(self.verdict(index.row()).status)
        if role == Role.BackgroundRole and self.group and index.column():
            return theme.BANDS[1].now if self.columns[index.column()] == self.group.column else None
        found = super().data(index, role)
        return one_line(found) if role == Role.DisplayRole else found


def _becomes(value: str | None, verdict: Verdict) -> str:
    if verdict.suggestion:
        return verdict.suggestion
    return "" if verdict.output == value else verdict.output or MISSING
