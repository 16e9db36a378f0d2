"""A table model over what discovery proposes. Whether a proposal is accepted is read from the draft."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QObject, Qt

from dfarchitect.designer import theme
from dfarchitect.designer.grids.model import ROOT, Index, Role, TextModel
from dfarchitect.designer.knowledge.domains.value_edits import kind_of
from dfarchitect.designer.status_marks import dot
from qkb.domains.discovery import Proposal
from qkb.domains.model import ERROR, Domain, value_key

OPEN, ACCEPTED, REJECTED = "", "Accepted", "Rejected"
_VALUE, _COUNT, _PROPOSAL, _CONFIDENCE, _REASON, _ANSWER = range(6)


class ProposalsModel(TextModel):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent, ("value", "count", "proposed as", "sure", "why", "your answer"))
        self.shown: Sequence[Proposal] = []
        self._leaders: set[str] = set()
        self.domain = Domain("")
        self.rejected: set[str] = set()

    def show_proposals(self, proposals: Sequence[Proposal]) -> None:
        self.beginResetModel()
        self.shown, self._leaders = proposals, {one.value for one in proposals}
        self.endResetModel()

    def answer_to(self, proposal: Proposal) -> str:
        if not (value := self.domain.find(proposal.value)):
            return REJECTED if proposal.value in self.rejected else OPEN
        meant = self.domain.leader_of(proposal.correct_to) if proposal.correct_to else ""
        if (value.status, value_key(value.correct_to)) == (proposal.status, value_key(meant)):
            return ACCEPTED
        return f"{kind_of(value).capitalize()}{f' → {value.correct_to}' * bool(value.correct_to)}"

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.shown)

    def text(self, row: int, column: int) -> str:
        one = self.shown[row]
        if column == _ANSWER:
            return self.answer_to(one)
        is_error = one.status == ERROR
        proposed = f"Error → {one.correct_to}" if is_error else one.status.capitalize()
        return (one.value, f"{one.count:,}", proposed, f"{one.confidence:.0%}" * is_error, one.reason)[column]

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        one, column = self.shown[index.row()], index.column()
        if role == Role.DecorationRole and column == _PROPOSAL:
            return dot(one.status)
        if role == Role.TextAlignmentRole and column in (_COUNT, _CONFIDENCE):
            return Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        if role == Role.BackgroundRole and self.domain.find(one.value):
            return theme.NEW_CELL.now
        if role == Role.ForegroundRole and (column == _REASON or self.answer_to(one) == REJECTED):
            return (theme.MUTED if column == _REASON else theme.FAINT).now
        if role == Role.DisplayRole and column == _VALUE and one.correct_to in self._leaders:
            return f"      {one.value}"
        return super().data(index, role)
