"""The review screen's window: the choice of node, undo and redo, Rerun, the page and the list of decisions."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, QSize, Qt, Signal
from PySide6.QtGui import QAction, QCloseEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QComboBox, QMainWindow, QProgressBar, QSizePolicy, QStackedWidget, QWidget

from dfarchitect.designer import theme
from dfarchitect.designer.controls import command_bar
from dfarchitect.designer.page_parts import notice, stack_up
from dfarchitect.designer.plain_text import ask, label, tooltip
from dfarchitect.designer.review.decision_list import DecisionList
from dfarchitect.designer.review.desk import Desk
from dfarchitect.designer.review.page import ReviewPage, page_for, reviewable
from dfarchitect.designer.wording import failure
from dfarchitect.errors import UserError

if TYPE_CHECKING:
    from dfarchitect.designer.job_tab import JobTab

_WINDOW_FRAME = QSize(8, 40)
_MESSAGE_MS = 10_000


class ReviewWindow(QMainWindow):
    closed = Signal()

    def __init__(self, tab: "JobTab") -> None:
        # With a parent it would always cover the main window, in which the node's settings are edited.
        super().__init__()
        self._tab = tab
        self.node = ""
        self._job_path = tab.document.path
        self.desk: Desk | None = None
        self.page: ReviewPage | None = None
        self.nodes, self.decisions, self.message = QComboBox(), DecisionList(), notice()
        self.outdated = label(
            "The job or its data has changed since this was computed. Rerun (F5) to see it.", "warning"
        )
        self._pages, self._progress, self._kept = QStackedWidget(), QProgressBar(), label(role="help")
        self._add_commands()
        self._lay_out()
        self.nodes.activated.connect(lambda: self.review(self.nodes.currentText()))
        tab.document.changed.connect(self.follow_job)
        tab.document.undo_stack.cleanChanged.connect(self._show_state)
        tab.checker.checked.connect(self.follow_job)

    def review(self, node: str) -> None:
        if node != self.node and self._tab.connections.may_connect(node):
            self.release()
            self.node = node
        self.follow_job()

    def rerun(self) -> None:
        if self.desk and self.page and self._tab.connections.may_connect(self.node):
            self.desk.reload()
            self.outdated.hide()
            self.show_decisions.setChecked(False)
            self.page.load()

    def note_outdated(self) -> None:
        if self.desk:
            self.outdated.show()
            self.desk.outdated.emit()

    def say(self, text: str) -> None:
        self.statusBar().showMessage(text, _MESSAGE_MS)

    def release(self) -> None:
        if self.page and self.desk:
            self.page.release()
            self._pages.removeWidget(self.page)
            self.page.deleteLater()
            self.desk.blockSignals(True)
            self.desk.deleteLater()
        self.desk = self.page = None
        self.decisions.watch(None)
        self.outdated.hide()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.ActivationChange and self.isActiveWindow() and self.desk:
            self.desk.reload()
            self._tab.checker.check()  # The user may have changed a file in another program.
        super().changeEvent(event)

    def closeEvent(self, event: QCloseEvent) -> None:
        self.closed.emit()

    def _add_commands(self) -> None:
        bar = command_bar(self)
        bar.addWidget(label("  Review of  "))
        bar.addWidget(self.nodes)
        bar.addSeparator()
        self.undo = self._action("Undo", lambda: self.desk.undo() if self.desk else None, "undo", "Ctrl+Z")
        self.redo = self._action(
            "Redo", lambda: self.desk.redo() if self.desk else None, "redo", "Ctrl+Y", "Ctrl+Shift+Z"
        )
        self.rerun_action = self._action("Rerun with decisions", self.rerun, "run", "F5")
        self.stop = self._action("Stop", lambda: self.page.stop() if self.page else None, "stop", "Shift+F9")
        self.show_decisions = self._action("Decisions", lambda: None, "review", "Ctrl+D")
        self.show_decisions.setCheckable(True)
        self.show_decisions.toggled.connect(self._turn)
        bar.addActions([self.undo, self.redo])
        bar.addSeparator()
        bar.addActions([self.rerun_action, self.stop])
        self.save = self._action("Save job", self._tab.files.save, "save", "Ctrl+S")
        bar.addAction(self.save)
        gap = QWidget()
        gap.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
        bar.addWidget(gap)
        bar.addAction(self.show_decisions)
        self._action("Close", self.close, "", "Ctrl+W")
        QShortcut(
            QKeySequence("Esc"),
            self.decisions,
            self.show_decisions.toggle,
            context=Qt.ShortcutContext.WidgetWithChildrenShortcut,
        )

    def _action(self, text: str, perform: Callable[[], object], icon: str, *keys: str) -> QAction:
        action = QAction(text, self)
        action.triggered.connect(lambda: perform())
        action.setShortcuts([QKeySequence(key) for key in keys])
        action.setToolTip(f"{text} ({keys[0]})")
        if icon:
            action.setIcon(theme.icon(icon))
        self.addAction(action)
        return action

    def _lay_out(self) -> None:
        self.nodes.setAccessibleName("Node under review")
        self.nodes.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.nodes.setMaximumWidth(300)
        self.nodes.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self._pages.addWidget(self.message)
        self._pages.addWidget(self.decisions)
        whole = QWidget()
        stack_up(whole, self.outdated, self._pages)
        self.setCentralWidget(whole)
        self._progress.setRange(0, 0)
        self._progress.setFixedSize(160, 14)
        self.statusBar().addPermanentWidget(self._progress)
        self.statusBar().addPermanentWidget(self._kept)
        self.resize((self.screen().availableSize() - _WINDOW_FRAME).boundedTo(QSize(1440, 900)))

    def follow_job(self) -> None:
        document, checker = self._tab.document, self._tab.checker
        self.setWindowTitle(f"Review – {document.name.replace('[*]', '[*][*]')}[*] – DF Architect")
        if document.path != self._job_path:  # No decision may go to the file of the job's old name.
            self._job_path = document.path
            self._close_page("")
        offered = reviewable(document.job)
        if offered != [self.nodes.itemText(index) for index in range(self.nodes.count())]:
            self.nodes.clear()
            self.nodes.addItems(offered)
        self.nodes.setCurrentIndex(offered.index(self.node) if self.node in offered else -1)
        outline = checker.outlines.get(self.node)
        if self.node not in offered:
            self._close_page("The node is no longer in the job under that name. Choose one above.")
        elif outline is None or self.node in checker.unchecked:
            self.message.setText("Checking the job…")
        elif outline.off:
            self._close_page(f"This node cannot be reviewed now. {outline.off}")
        elif outline.memory is None:
            self._close_page(failure("This node cannot be reviewed yet:", outline.problems, document.job))
        elif not self.desk or self.desk.memory != outline.memory:
            self.release()
            try:
                self._open_page(Desk(self._tab, self.node, outline.memory))
            except UserError as error:
                self._close_page(str(error))
        self._show_state()

    def _close_page(self, reason: str) -> None:
        self.release()
        self.message.setText(reason)
        self._turn()

    def _open_page(self, desk: Desk) -> None:
        self.desk = desk
        desk.said.connect(self.say)
        desk.failed.connect(lambda text: ask(self, text))
        desk.changed.connect(lambda: self._tab.review.note_decisions(desk.node))
        self.page = page_for(self._tab.document.job.node(desk.node).type)(desk)
        for change in (desk.changed, desk.stepped, self.page.busy_changed):
            change.connect(self._show_state)
        self._pages.addWidget(self.page)
        self.decisions.watch(self.page)
        self._turn()
        self.page.load()

    def _turn(self) -> None:
        shown = self.decisions if self.show_decisions.isChecked() else self.page
        self._pages.setCurrentWidget(shown if shown and self.page else self.message)
        self._pages.currentWidget().setFocus()

    def _show_state(self) -> None:
        desk, busy = self.desk, bool(self.page and self.page.busy)
        for action, steps in ((self.undo, desk.done if desk else []), (self.redo, desk.undone if desk else [])):
            action.setEnabled(bool(steps))
            what = f": {steps[-1].label}" if steps else ""
            action.setToolTip(tooltip(f"{action.text()}{what} ({action.shortcut().toString()})"))
        self.setWindowModified(self._tab.document.modified)
        self.save.setVisible(self.isWindowModified())  # Decisions need no saving, but a moved cut-off does.
        self.rerun_action.setEnabled(desk is not None and not busy)
        self.stop.setEnabled(busy)
        self._progress.setVisible(busy)
        self.show_decisions.setEnabled(desk is not None)
        self.show_decisions.setIconText(f"Decisions ({len(desk.in_force):,})" if desk else "Decisions")
        self._kept.setText(f"Decisions are kept at once in {desk.memory.path.name} " if desk else "")
