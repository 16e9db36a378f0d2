"""The dialog that names and configures a node. The worker checks the settings as they are typed."""

import inspect
from itertools import pairwise

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QHBoxLayout, QLineEdit, QVBoxLayout, QWidget

from dfarchitect.designer import topics
from dfarchitect.designer.document import Document
from dfarchitect.designer.forms.draft import ABSENT, Draft
from dfarchitect.designer.forms.form import Form
from dfarchitect.designer.forms.list_rows import is_wide
from dfarchitect.designer.forms.page import LABEL_GAP, caption
from dfarchitect.designer.forms.policy_sharing import PolicySharing
from dfarchitect.designer.forms.proposals import Proposals
from dfarchitect.designer.pauses import pause_before
from dfarchitect.designer.plain_text import label
from dfarchitect.designer.wording import explained, prose
from dfarchitect.designer.worker.client import Worker
from dfarchitect.designer.worker.computing import Illustrate, SuggestFromRows
from dfarchitect.designer.worker.latest import Latest
from dfarchitect.designer.worker.planning import Check, NodeOutline, Outline, Suggest, Suggestion
from dfarchitect.designer.worker.protocol import Ended, Request
from dfarchitect.errors import JobError
from dfarchitect.job import edits
from dfarchitect.job.model import Job
from dfarchitect.job.variables import literal_throughout
from dfarchitect.node.policy_settings import MatchingPolicySettings
from dfarchitect.node.registry import node_types
from dfarchitect.node.spec import SettingSpec, describe

_TYPING_PAUSE_MS = 250
_WIDTH, _WIDE = 780, 1040
_ROOM_FOR_ERRORS, _WINDOW_FRAME = 50, 80
_MARGIN = 16


class NodeDialog(QDialog):
    applied = Signal(str)
    """The node's name, which may be new."""
    changed_settings = Signal(Job, str, object)
    """The job before the edit, but with the node's new name; that name; and the undo step, for edits that join it."""

    def __init__(
        self,
        parent: QWidget,
        document: Document,
        node_id: str,
        worker: Worker,
        engine_worker: Worker,
        outline: NodeOutline | None,
    ) -> None:
        """Rows are read by `engine_worker`, so that checks need not wait for them."""
        super().__init__(parent)
        self._document, self._node_id = document, node_id
        self._checking: Latest[Check] = Latest(worker, self._on_check)
        self._illustrating: Latest[Illustrate] = Latest(worker, self._on_illustration)
        self._suggesting: Latest[Request] = Latest(worker, self._on_suggestion)
        self._memories = outline.memories if outline else ()
        node = document.job.node(node_id)
        node_class = self._node_class = node_types().get(node.type)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(node_class.title if node_class else "Unknown node")
        spec = describe(node_class.settings_model) if node_class else SettingSpec("group")
        self.draft = Draft(spec, node.settings)
        self.form = Form(self.draft, document.folder)
        self.proposals = Proposals(self.form, self.draft, engine_worker)
        self.name = QLineEdit(node_id)
        self.name.setAccessibleName("Node name")
        self.notice = label(role="warning", wrap=True)
        self.notice.hide()
        self.illustration = label(role="card", wrap=True)
        self.illustration.setMargin(8)
        self.illustration.hide()
        self._add_buttons()
        about = inspect.getdoc(node_class) if node_class else "Its settings and wires are kept as they are."
        self._lay_out(about or "")

        self._pause = pause_before(self._ask_for_check, self)
        self.form.edited.connect(self._on_edit)
        if outline:
            self.form.offer(outline.columns, outline.options)
        self.form.focus_on(())
        if outline and outline.problems and node.settings:  # In a long form, the error may be far out of sight.
            self.form.focus_on(outline.problems[0].setting)
        self._ask_for_check()
        self.proposals.look(self._drafted_job(), document.path, node_id)

    @property
    def settled(self) -> bool:
        """Whether the proposals are in, and the errors on show are those of the present settings."""
        work = (self._checking, self._suggesting, self._illustrating, self.proposals)
        return not (any(one.busy for one in work) or self._pause.isActive())

    def accept(self) -> None:
        name = self._node_id if self.name.text() == self._node_id else self.name.text().strip()
        old_settings = self._document.job.node(self._node_id).settings
        try:
            job = edits.set_settings(self._document.job, self._node_id, self.draft.settings())
            job = job if name == self._node_id else topics.renamed(job, self._node_id, name, self._memories)
        except JobError as error:
            self._notify(str(error))
            self.name.setFocus()
            return
        self._document.edit("Change Node", job, step := object())
        self.applied.emit(name)
        super().accept()
        self.changed_settings.emit(edits.set_settings(job, name, old_settings), name, step)

    def done(self, result: int) -> None:
        self._pause.stop()
        self.proposals.stop()
        for work in (self._checking, self._illustrating, self._suggesting):
            work.abandon()
        super().done(result)

    def show_help(self) -> None:
        from dfarchitect.designer.help.window import help_over

        if self._node_class:
            help_over(self).show_node(self._node_class.type_name)

    def _add_buttons(self) -> None:
        standard, node_class = QDialogButtonBox.StandardButton, self._node_class
        self.buttons = QDialogButtonBox(standard.Ok | standard.Cancel)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)
        if node_class:
            self.buttons.addButton(standard.Help).setToolTip("This node's page (F1)")
            self.buttons.helpRequested.connect(self.show_help)
            QShortcut(QKeySequence("F1"), self).activated.connect(self.show_help)
        self.suggest = self.buttons.addButton("&Suggest", QDialogButtonBox.ButtonRole.ResetRole)
        self.suggest.setToolTip("Fill in the settings from the data.")
        self.suggest.setVisible(bool(node_class and node_class.can_suggest()))
        self.suggest.clicked.connect(self._ask_for_suggestion)
        if node_class and issubclass(node_class.settings_model, MatchingPolicySettings):
            self.sharing = PolicySharing(self, self.buttons, self.form, self.draft, self._document)

    def _lay_out(self, about: str) -> None:
        summary, *paragraphs = map(prose, about.split("\n\n"))
        layout = QVBoxLayout(self)
        layout.setContentsMargins(_MARGIN, 14, _MARGIN, 12)
        layout.setSpacing(10)
        layout.addWidget(label(summary, "title", wrap=True))
        if paragraphs:
            layout.addWidget(label("\n".join(paragraphs), "help", wrap=True))
        naming = QHBoxLayout()
        naming.setContentsMargins(0, 4, 6, 0)
        naming.setSpacing(LABEL_GAP)
        naming.addWidget(caption("Node name"))
        naming.addWidget(self.name)
        layout.addLayout(naming)
        layout.addWidget(self.form, 1)
        for part in (self.proposals, self.illustration, self.notice, self.buttons):
            layout.addWidget(part)
        self.resize(min(_WIDE if is_wide(self.draft.spec) else _WIDTH, self.screen().availableSize().width()), 0)
        self._grow()
        self._order_tabs()
        self.form.laid_out.connect(self._on_new_layout)

    def _on_new_layout(self) -> None:
        self._order_tabs()
        self._grow()

    def _order_tabs(self) -> None:
        """Qt would put the widgets of a new page after the buttons."""
        stops = [self.name, *self.form.page.tab_stops(), self.proposals.clear]
        for one, following in pairwise([*stops, *self.buttons.buttons()]):
            self.setTabOrder(one, following)

    def _grow(self) -> None:
        """To show the whole form, as far as the screen allows. It never shrinks under the user's pointer."""
        screen, margins = self.screen().availableGeometry(), 2 * _MARGIN
        around = self.heightForWidth(self.width()) - self.form.sizeHint().height()
        wanted = around + self.form.page.heightForWidth(self.width() - margins) + _ROOM_FOR_ERRORS
        self.resize(self.width(), max(self.height(), min(wanted, screen.height() - _WINDOW_FRAME)))
        if self.isVisible() and (over := self.frameGeometry().bottom() - screen.bottom()) > 0:
            self.move(self.x(), max(screen.top(), self.y() - over))

    def _drafted_job(self) -> Job:
        """A disabled node is checked as it would run."""
        job = edits.set_settings(self._document.job, self._node_id, self.draft.values)
        return edits.set_disabled(job, [self._node_id], False)

    def _on_edit(self) -> None:
        self._pause.start(_TYPING_PAUSE_MS)

    def _ask_for_check(self) -> None:
        self._checking.submit(Check(self._drafted_job(), self._document.path))

    def _on_check(self, request: Check, message: object) -> None:
        if not isinstance(message, Outline) or self._pause.isActive():
            return
        outline = message.nodes[self._node_id]
        self.form.offer(outline.columns, outline.options)
        lines = [explained(problem, request.job) for problem in self.form.show_problems(outline.problems)]
        if not lines and not outline.columns and request.job.node(self._node_id).inputs:
            lines = ["No columns to offer yet: a node before this one is not set up."]
        self._notify(*lines)
        if outline.can_illustrate:
            self._illustrating.submit(Illustrate(request.job, request.path, self._node_id))
        else:
            self._illustrating.abandon()
            self.illustration.hide()

    def _on_illustration(self, request: Illustrate, message: object) -> None:
        if isinstance(message, str):
            self.illustration.setText(message)
            self.illustration.show()

    def _ask_for_suggestion(self) -> None:
        assert self._node_class is not None
        self.suggest.setEnabled(False)
        self._notify("Reading the data…")
        kind = SuggestFromRows if self._node_class.suggests_from_rows() else Suggest
        self._suggesting.submit(kind(self._drafted_job(), self._document.path, self._node_id))

    def _on_suggestion(self, request: Request, message: object) -> None:
        if isinstance(message, Suggestion):
            for name, value in message.settings.items():
                self.draft.set((name,), ABSENT if value is None else literal_throughout(value))
            self.proposals.setVisible(bool(self.draft.proposed))
            self.form.rebuild()
            self._ask_for_check()
        elif isinstance(message, Ended):
            self.suggest.setEnabled(True)
            self._notify(*(f"Cannot suggest. {explained(one, self._document.job)}" for one in message.problems))

    def _notify(self, *lines: str) -> None:
        self.notice.setText("\n".join(lines))
        self.notice.setVisible(bool(lines))
