"""The strip in which a value, or a record of a composite domain, is tried against the draft."""

from PySide6.QtWidgets import QFrame, QGridLayout, QLineEdit, QWidget

from dfarchitect.designer.controls import line_edit
from dfarchitect.designer.knowledge.domains.requests import TryValues
from dfarchitect.designer.knowledge.domains.session import DomainSession
from dfarchitect.designer.plain_text import ElidedLabel, label
from dfarchitect.designer.status_marks import StatusMark
from dfarchitect.designer.worker.client import Worker
from dfarchitect.designer.worker.debounced import Debounced
from dfarchitect.errors import Problem
from qkb.domains.model import Composite, Domain
from qkb.domains.verdict import CORRECTED, SUGGESTED, Verdict

_PAUSE_MS = 150


class TrialLine:
    def __init__(self, name: str) -> None:
        self.caption = ElidedLabel("title")
        self.caption.set_text(f"Try {name}")
        self.caption.setMaximumWidth(170)
        self.caption.setMinimumWidth(min(170, self.caption.sizeHint().width()))
        self.value: QLineEdit = line_edit(f"Try {name}", "Type it as the data might have it")
        self.value.setFixedWidth(260)
        self.value.setClearButtonEnabled(True)
        self.mark, self.status, self.details = StatusMark(), label(role="title"), ElidedLabel()
        self.widgets: tuple[QWidget, ...] = (self.caption, self.value, self.mark, self.status, self.details)

    def show(self, verdict: Verdict | None, note: str = "") -> None:
        self.status.setText(verdict.status if verdict else "")
        if not verdict:
            self.mark.show_status(None)
            self.details.set_text(note)
            return
        self.mark.show_status(verdict.status)
        shown = verdict.suggestion or verdict.output or "nothing"
        parts = [f"→ {shown}"] * (shown != self.value.text()) + [verdict.reason]
        parts += [f"{verdict.confidence:.0%} sure"] * (verdict.status in (CORRECTED, SUGGESTED))
        self.details.set_text("   ·   ".join(parts))


class TryOut(QFrame):
    def __init__(self, session: DomainSession, worker: Worker) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._session = session
        self._about: tuple[str, ...] = ()
        self.trying = Debounced(self, worker, self._show, self._show_fault)
        self.lines: list[TrialLine] = []
        self._grid = QGridLayout(self)
        self._grid.setContentsMargins(10, 6, 10, 6)
        self._grid.setColumnStretch(4, 1)

    def present(self, subject: Domain | Composite | None) -> None:
        names = subject.domains if isinstance(subject, Composite) else ("a value",) * (subject is not None)
        if (about := (subject.name if subject else "", *names)) != self._about:
            self._about = about
            for widget in (widget for line in self.lines for widget in line.widgets):
                widget.hide()
                widget.deleteLater()
            self.lines = list(map(TrialLine, names))
            for row, line in enumerate(self.lines):
                line.value.textChanged.connect(self._ask)
                for column, widget in enumerate(line.widgets):
                    self._grid.addWidget(widget, row, column)
            self.setVisible(bool(names))
        self._ask()

    def _ask(self) -> None:
        values, folder, state = (
            tuple(line.value.text() for line in self.lines),
            self._session.folder,
            self._session.state,
        )
        if folder and "".join(values).strip():
            self.trying.send(lambda: TryValues(folder, state.files, self._about[0], values), _PAUSE_MS)
        else:
            self.trying.drop()
            for line in self.lines:
                line.show(None)

    def _show(self, verdicts: list[Verdict]) -> None:
        for line, verdict in zip(self.lines, verdicts, strict=True):
            line.show(verdict if line.value.text().strip() or verdict.status == "Invalid" else None)

    def _show_fault(self, problem: Problem) -> None:
        for line in self.lines:
            line.show(None, problem.message if line is self.lines[0] else "")
