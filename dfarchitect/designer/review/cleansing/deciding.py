"""The commands that decide on the selected groups, or on the selected records of one."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtWidgets import QPushButton, QWidget

from dfarchitect.cleansing.value_decisions import FOR_RECORD, Group
from dfarchitect.designer import theme
from dfarchitect.designer.controls import in_line
from dfarchitect.designer.grids.keyed import KeyedGrid
from dfarchitect.designer.plain_text import label, menu_text, one_line
from dfarchitect.designer.questions import Question, ask_for_text
from dfarchitect.designer.review.cleansing.models import GroupsModel
from dfarchitect.designer.review.cleansing.records import Records
from dfarchitect.designer.review.desk import Desk
from dfarchitect.designer.status_marks import dot
from dfarchitect.memory.decisions import Decision
from dfarchitect.phrases import counted

_CANDIDATES = 3
_CANDIDATE_WIDTH = 150


class Target(NamedTuple):
    """One subject of a decision."""

    group: Group
    earlier: Decision | None
    record: Decision | None = None
    """Names the record, if it is about only one."""

    def given(self, decision: Decision) -> Decision:
        if not (record := self.record):
            return decision
        return decision._replace(source_1=record.source_1, record_1=record.record_1, fingerprint_1=record.fingerprint_1)


class Deciding(QWidget):
    decided = Signal(bool)
    """Whether it was on records, rather than on groups."""

    def __init__(self, desk: Desk, grid: KeyedGrid, groups: GroupsModel, records: Records) -> None:
        super().__init__()
        self._desk, self._grid, self._groups, self._records = desk, grid, groups, records
        self._on_records = False
        self.scope = label(role="title")
        self.scope.setMinimumWidth(84)
        commands: list[tuple[str, str, Callable[[], object], str]] = [
            ("Approve", "A", self.approve, "Take the suggestion or correction. Any other value counts as correct."),
            ("Reject", "R", self.reject, "The value is invalid."),
            ("Retype…", "T", self.ask_for_correction, "Say what the value should be."),
            ("Keep as Is", "K", self.keep, "The value is correct as the source has it."),
            ("Take Back", "Del", self.take_back, "Withdraw the decision, so that the domain's verdict holds again."),
        ]
        hint = "Correct it to this value."
        commands += [("Candidate", str(n + 1), partial(self.choose, n), hint) for n in range(_CANDIDATES)]
        self.buttons: dict[str, QPushButton] = {}
        for text, key, perform, hint in commands:
            self.buttons[key] = grid.add_command(text, key, perform, hint)
            records.grid.share_command(text, key, self.buttons[key])
        self.buttons["A"].setIcon(dot("correct"))
        self.buttons["R"].setIcon(dot("invalid"))
        self.setLayout(line := in_line(self.scope, *self.buttons.values(), None))
        line.setContentsMargins(0, 0, 0, 0)
        for one in (grid, records.grid):
            one.installEventFilter(self)
            one.activated.connect(self.buttons["T"].click)
            one.selectionModel().selectionChanged.connect(self.enable)
            one.model().modelReset.connect(self.enable)
        self.enable()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.FocusIn:
            self._on_records = watched is self._records.grid
            self._pale_groups()
            if not self._on_records:
                self._records.grid.clearSelection()
            elif not self._rows():
                self._records.grid.go_to(0)
            self.enable()
        return False

    def approve(self) -> None:
        approval = self._records.model.decided.approval
        self._decide("Approved", self._targets(), lambda one: approval(one.group, one.earlier))

    def reject(self) -> None:
        self._decide("Rejected", self._targets(), lambda one: one.group.rejection())

    def keep(self) -> None:
        self._decide("Kept", self._targets(), lambda one: one.group.approval(one.group.value or ""))

    def choose(self, number: int) -> None:
        targets = self._targets()
        self.correct(targets, targets[0].group.verdict.candidates[number] if targets else "")

    def correct(self, targets: Sequence[Target], text: str) -> None:
        self._decide("Corrected", targets, lambda one: one.group.approval(text))

    def ask_for_correction(self) -> Question | None:
        if not (targets := self._targets()):
            return None
        verdict = targets[0].group.verdict
        text = f"What should {self._named(targets)} be? Leave it empty for no value."
        start, take = verdict.suggestion or verdict.output or "", partial(self.correct, targets)
        return ask_for_text(self, "Retype", text, take, start, verdict.candidates, may_be_empty=True)

    def take_back(self) -> None:
        targets = [one for one in self._targets() if one.earlier]
        made = [one.earlier for one in targets if one.earlier]
        if not made:
            self._desk.said.emit("Nothing has been decided on this.")
        elif self._desk.withdraw(made, f"Took back the decision on {self._named(targets)}", targets[0].group):
            self.decided.emit(self._on_records)

    def enable(self) -> None:
        rows = self._rows()
        self.scope.setText(f"{counted(len(rows), 'record' if self._on_records else 'value')}:" if rows else "")
        for one in self.buttons.values():
            one.setEnabled(bool(rows))
        group = (
            self._records.model.group if self._on_records else self._groups.group(rows[0]) if len(rows) == 1 else None
        )
        candidates = group.verdict.candidates if group and rows else ()
        # A lone suggestion is what Approve takes.
        is_choice = group and (len(candidates) > 1 or candidates != (group.verdict.suggestion or group.verdict.output,))
        for number in range(_CANDIDATES):
            choice, is_offered = self.buttons[str(number + 1)], bool(is_choice and number < len(candidates))
            choice.setVisible(is_offered)
            choice.setEnabled(is_offered)
            if is_offered:
                metrics = choice.fontMetrics()
                text = metrics.elidedText(one_line(candidates[number]), Qt.TextElideMode.ElideRight, _CANDIDATE_WIDTH)
                choice.setText(f"→ {menu_text(text)}  ({number + 1})")

    def _pale_groups(self) -> None:
        """Only what the commands would act on has the full colour of a selection."""
        theme.set_role(self._grid, "pale" if self._on_records else "boxed")

    def _rows(self) -> list[int]:
        return (self._records.grid if self._on_records else self._grid).selected_rows()

    def _targets(self) -> list[Target]:
        records = self._records.model
        if self._on_records:
            group = records.group
            rows = self._rows() if group else []
            return [Target(group, records.own_decision(r), records.about(r, group.rejection())) for r in rows if group]
        targets = []
        for group in self._groups.several(self._rows()):
            behind = records.decided.behind(group)
            if group.decided == FOR_RECORD:
                # A decision on the value would lose to those on its records, so they are made again.
                targets += [Target(group, one, one) for one in behind]
            else:
                targets.append(Target(group, next(iter(behind), None)))
        return targets

    def _named(self, targets: Sequence[Target]) -> str:
        groups, value = {one.group for one in targets}, targets[0].group.value
        what = counted(len(groups), "value") if len(groups) > 1 else f"“{one_line(value)}”" if value else "the blank"
        return f"{what} in {counted(len(targets), 'record')}" if self._on_records else what

    def _decide(self, verb: str, targets: Sequence[Target], decision_on: Callable[[Target], Decision]) -> None:
        if not targets:
            self._desk.said.emit("These were decided record by record. Select the records below.")
            return
        made = list(dict.fromkeys(one.given(decision_on(one)) for one in targets))
        if self._desk.decide(f"{verb} {self._named(targets)}", made, targets[0].group):
            self.decided.emit(self._on_records)
