"""The Domains tab: the draft's standing, its domains, the chosen one's pages, and its problems."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QHBoxLayout, QListWidget, QListWidgetItem, QStackedWidget, QVBoxLayout, QWidget

from dfarchitect.designer import theme
from dfarchitect.designer.controls import button, in_line
from dfarchitect.designer.knowledge.domains.domain_list import DomainList
from dfarchitect.designer.knowledge.domains.pages import DomainPages
from dfarchitect.designer.knowledge.domains.requests import Fault, Publish, Review, Standing
from dfarchitect.designer.knowledge.domains.session import DomainSession, State
from dfarchitect.designer.knowledge.domains.standing_bar import StandingBar
from dfarchitect.designer.knowledge.domains.try_out import TryOut
from dfarchitect.designer.plain_text import ask, label, one_line
from dfarchitect.designer.questions import confirm_changes
from dfarchitect.designer.worker.client import Worker
from dfarchitect.designer.worker.debounced import Debounced
from dfarchitect.errors import Problem
from dfarchitect.phrases import counted
from qkb import KnowledgeError
from qkb.domains.model import Composite, Domain

_PAUSE_MS = 400
_WELCOME = (
    "A domain says what one field may hold, such as the cities that you deliver to,\n"
    "and how to mend the rest. The Cleanse node checks your data against it."
)


class DomainsTab(QWidget):
    said = Signal(str)
    published = Signal(Path)

    def __init__(self, worker: Worker, save: Callable[[], bool]) -> None:
        """`save` saves the whole knowledge base, asking for a folder if it has none."""
        super().__init__()
        self._save = save
        self.session, self.standing = DomainSession(self), Standing()
        self._reviewed: State | None = None
        self._then: Callable[[], object] | None = None
        self._reviewing = Debounced(self, worker, self._take_standing, self._on_unreviewed)
        self._publishing = Debounced(self, worker, self._on_published, self._on_refused)
        self.bar, self.domains = StandingBar(), DomainList(self.session, save)
        self.pages, self.try_out = DomainPages(self.session, worker), TryOut(self.session, worker)
        self.problems, self.message = QListWidget(), label(wrap=True)
        self.first = button("New Domain…", self.domains.ask_for_new)
        self._stack, self._empty = QStackedWidget(), QWidget()
        self._lay_out()
        self.session.changed.connect(self._on_change)
        self.domains.chosen.connect(self._show_domain)
        self.domains.created.connect(self._start_editing)
        self.pages.said.connect(self.said)
        self.bar.publish.clicked.connect(lambda: self._once_reviewed(self._ask_to_publish))
        self.bar.discard.clicked.connect(lambda: self._once_reviewed(self._ask_to_discard))
        for chosen in (self.problems.itemClicked, self.problems.itemActivated):
            chosen.connect(self._go_to_problem)
        self._on_change()

    @property
    def idle(self) -> bool:
        pages = self.pages
        errands = (self._reviewing, self._publishing, self.try_out.trying, pages.source.looking, pages.exporting)
        return not (any(one.busy for one in errands) or pages.discovery.busy)

    def open(self, folder: Path | None) -> None:
        self.standing = Standing()
        self.pages.discovery.forget()
        self.session.open(folder)

    def shut_down(self) -> None:
        self.session.close()
        for errands in self.findChildren(Debounced):
            errands.drop()

    def catch_up(self) -> None:
        """Another editor may have saved or published, and a reference table may have changed."""
        with suppress(KnowledgeError):  # The review will say so.
            self.session.catch_up()
        self._review()

    def step(self, *, back: bool) -> None:
        try:
            self.domains.go_to(self.session.undo() if back else self.session.redo())
        except KnowledgeError as error:
            ask(self, str(error))

    def show_value(self, domain: str, text: str) -> None:
        self.domains.go_to(domain)
        self.pages.go_to(Fault(domain, "values", text, ""))

    def focus_trial(self) -> None:
        for line in self.try_out.lines[:1]:
            line.value.setFocus()

    def showEvent(self, event: QShowEvent) -> None:
        self._review()

    def _lay_out(self) -> None:
        self.problems.setAccessibleName("Problems of the domains")
        self.message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        empty = QVBoxLayout(self._empty)
        empty.setSpacing(14)
        empty.addStretch(2)
        empty.addWidget(self.message)
        empty.addLayout(in_line(None, self.first, None))
        empty.addStretch(3)
        self._stack.addWidget(self._empty)
        self._stack.addWidget(self.pages)
        right, below, middle, layout = QVBoxLayout(), QVBoxLayout(), QHBoxLayout(), QVBoxLayout(self)
        below.setContentsMargins(9, 0, 9, 0)
        below.setSpacing(6)
        below.addWidget(self.try_out)
        below.addWidget(self.problems)
        right.setSpacing(0)
        right.addWidget(self._stack, 1)
        right.addLayout(below)
        middle.addWidget(self.domains)
        middle.addLayout(right, 1)
        layout.setSpacing(8)
        layout.addWidget(self.bar)
        layout.addLayout(middle, 1)
        self.problems.hide()

    def _on_change(self) -> None:
        if self.session.state is not self._reviewed:
            self._review(_PAUSE_MS if self.session.modified else 0)
        self._show_standing()
        self._show_domain()

    def _review(self, pause_ms: int = 0) -> None:
        folder, state = self.session.folder, self.session.state
        if folder and self.isVisible():
            self._reviewed = state
            self._reviewing.send(lambda: Review(folder, state.files), pause_ms)
        else:
            self._reviewing.drop()

    def _once_reviewed(self, perform: Callable[[], object]) -> None:
        self._then = perform
        self._review()

    def _take_standing(self, standing: Standing) -> None:
        self.standing = standing
        self._show_standing()
        self.problems.clear()
        for fault in standing.faults:
            text = f"{fault.domain}: {fault.message}" if fault.domain else fault.message
            QListWidgetItem(one_line(text), self.problems).setForeground(theme.BAD.now)
        self.problems.setFixedHeight(min(len(standing.faults), 3) * self.problems.sizeHintForRow(0) + 6)
        self.problems.setVisible(bool(standing.faults))
        then, self._then = self._then, None
        if then:
            then()

    def _on_unreviewed(self, problem: Problem) -> None:
        self._then = None
        self.said.emit(problem.message)

    def _show_standing(self) -> None:
        self.bar.present(self.standing, self.session)
        self.domains.present(self.standing)
        self.pages.mark(self.standing.faults)

    def _show_domain(self) -> None:
        subject: Domain | Composite | None = None
        try:
            subject = self.session.state.get(self.domains.name) if self.domains.name else None
            self.message.setText(_WELCOME)
        except KnowledgeError as error:
            self.message.setText(f"{error}\n\nMend the file in another program, or discard the draft.")
        if subject:
            self.pages.present(subject)
            self.pages.mark(self.standing.faults)
        self._stack.setCurrentWidget(self.pages if subject else self._empty)
        self.first.setVisible(not self.domains.name and self.session.writable)
        self.try_out.present(subject)

    def _start_editing(self) -> None:
        is_composite = self.domains.name in self.session.state.base.composite_names
        self.pages.setCurrentWidget(self.pages.members if is_composite else self.pages.values)
        (self.pages.members.members if is_composite else self.pages.values.new).setFocus()

    def _go_to_problem(self, item: QListWidgetItem) -> None:
        fault = self.standing.faults[self.problems.row(item)]
        self.domains.go_to(fault.domain)
        self.pages.go_to(fault)

    def _ask_to_publish(self) -> None:
        standing = self.standing
        if standing.faults:
            self._go_to_problem(self.problems.item(0))
            ask(self, f"The draft has {counted(len(standing.faults), 'problem')} to mend first, listed at the bottom.")
        elif not standing.change_count:
            self.said.emit("The draft does not differ from the published version.")
        else:
            text = f"Publish these changes as version {standing.version + 1}? Every job then uses it from its next run."
            confirm_changes(self, "Publish", text, standing.changes, lambda: None).accepted.connect(self.publish)

    def publish(self) -> None:
        if (folder := self.session.folder) and self._save():
            self.session.set_publishing(True)
            self._publishing.send(lambda: Publish(folder))

    def _on_published(self, version: int) -> None:
        self.session.set_publishing(False)
        self.catch_up()
        self.said.emit(f"Published version {version}.")
        if folder := self.session.folder:
            self.published.emit(folder)

    def _on_refused(self, problem: Problem) -> None:
        self.session.set_publishing(False)
        ask(self, problem.message)

    def _ask_to_discard(self) -> None:
        back = f"go back to version {self.standing.version}" if self.standing.version else "start afresh"
        text = f"Throw these changes away, saved or not, whoever made them, and {back}? This cannot be undone."
        question = confirm_changes(self, "Discard", text, self.standing.changes, self.session.discard)
        question.buttons.button(question.buttons.StandardButton.Cancel).setFocus()
