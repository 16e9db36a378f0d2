"""One open job: joins its document and its workers to a canvas and the panels under it."""

from typing import TYPE_CHECKING

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QCursor
from PySide6.QtWidgets import QToolTip, QVBoxLayout, QWidget

from dfarchitect.designer.canvas.canvas import Canvas
from dfarchitect.designer.checker import Checker
from dfarchitect.designer.connections.job_link import ConnectionsLink
from dfarchitect.designer.document import Document
from dfarchitect.designer.forms.renaming import Renaming
from dfarchitect.designer.job_files import JobFiles
from dfarchitect.designer.knowledge.job_link import KnowledgeLink
from dfarchitect.designer.node_statistics import StatisticsPage
from dfarchitect.designer.page_parts import split
from dfarchitect.designer.panels import Panels
from dfarchitect.designer.plain_text import Button, ask, tooltip
from dfarchitect.designer.preferences import Preferences
from dfarchitect.designer.preview.driller import Driller
from dfarchitect.designer.preview.link import PreviewLink
from dfarchitect.designer.preview.panel import PreviewPanel
from dfarchitect.designer.preview.previewer import Previewer
from dfarchitect.designer.problems import ProblemsPage
from dfarchitect.designer.relationships.page import RelationshipsPage
from dfarchitect.designer.review.link import ReviewLink
from dfarchitect.designer.run_log import RunLog
from dfarchitect.designer.runner import Runner
from dfarchitect.designer.statuses import Statuses
from dfarchitect.designer.worker.client import Worker
from dfarchitect.designer.worker.computing import ClearCache, WarmUp
from dfarchitect.engine.control import Progress
from dfarchitect.job.model import Source

if TYPE_CHECKING:
    from dfarchitect.designer.directories.dialog import DirectoryDialog
    from dfarchitect.designer.forms.node_dialog import NodeDialog
    from dfarchitect.designer.forms.variables_dialog import VariablesDialog
    from dfarchitect.designer.next_step import NextStep


class JobTab(QWidget):
    said = Signal(str)
    """A passing message for the status bar."""
    state_changed = Signal()
    """Its name, its selection or its work is another, and so may be the commands that make sense."""

    def __init__(self, preferences: Preferences) -> None:
        super().__init__()
        self.preferences = preferences
        self.progress = 0.0
        """How far its work has come, from 0 to 1."""
        # Two processes, so that forms are still checked while a long run goes on. They are the job's own, as are the
        # connections that they may use.
        self.engine_worker, self.planning_worker = Worker(self, WarmUp()), Worker(self)
        self.document = Document(self)
        self.checker = Checker(self.document, self.planning_worker)
        self.statuses = Statuses(self.checker)
        self.previewer = Previewer(self.document, self.checker, self.statuses, self.engine_worker)
        self.driller = Driller(self.previewer, self.engine_worker)
        self.runner = Runner(self.document, self.checker, self.statuses, self.engine_worker)
        self.files = JobFiles(self, self.document, preferences)
        self.knowledge = KnowledgeLink(self, self.document, self.checker)
        self.connections = ConnectionsLink(self)
        self.review = ReviewLink(self)
        self.renaming = Renaming(self)
        self.canvas = Canvas(self.document, self.checker, self.statuses)
        self.preview_panel = PreviewPanel(self)
        self.run_log = RunLog(self)
        self.problems = ProblemsPage(self)
        self.statistics = StatisticsPage(self)
        self.relationships = RelationshipsPage(self)
        self.panels = Panels(self.canvas.viewer)
        self.guide: NextStep | None = None
        self._lay_out()
        self.previews = PreviewLink(self)
        self._connect()
        self.checker.check()

    @property
    def busy(self) -> bool:
        works = (self.runner, self.previewer, self.driller, self.preview_panel, self.relationships)
        return any(work.busy for work in works)

    def say(self, text: str) -> None:
        self.said.emit(text)

    def run(self, until: str | None = None) -> None:
        # Up to a node that has outputs, the run only reads, as a preview does.
        if not self.connections.may_connect(until if until and self.checker.ports(until)[1] else None):
            return
        self.previewer.stop()
        self.driller.stop()
        self.panels.setCurrentWidget(self.run_log)
        self.runner.start(self.preferences.scheduler(), until)

    def stop(self) -> None:
        self.previewer.stop()
        self.driller.stop()
        self.preview_panel.stop()
        self.relationships.stop()
        self.runner.stop()

    def go_to_node(self, node_id: str) -> None:
        """A node inside an embedded job, named as `outer/inner`, leads to the node that embeds it."""
        if found := [name for name in (node_id, node_id.partition("/")[0]) if name in self.document.job.ids][:1]:
            self.panels.shrink()
            self.canvas.select(found)
            self.canvas.reveal(found)
            self.previews.unschedule()  # The list that led here stays in front.
        else:
            self.say(f"The job no longer has a node '{node_id}'.")

    def configure(self, node_id: str | None = None) -> "NodeDialog":
        from dfarchitect.designer.forms.node_dialog import NodeDialog

        node_id = node_id or self.canvas.selected_nodes()[0]
        outline = self.checker.outlines.get(node_id)
        dialog = NodeDialog(self, self.document, node_id, self.planning_worker, self.engine_worker, outline)
        dialog.changed_settings.connect(self.renaming.after_edit)
        self.connections.attach(dialog, node_id)
        dialog.applied.connect(self._select)
        dialog.open()
        return dialog

    def rename(self) -> None:
        dialog = self.configure()
        dialog.name.setFocus()
        dialog.name.selectAll()

    def edit_variables(self) -> "VariablesDialog":
        from dfarchitect.designer.forms.variables_dialog import VariablesDialog

        dialog = VariablesDialog(self, self.document)
        dialog.open()
        return dialog

    def import_directory(self) -> "DirectoryDialog":
        from dfarchitect.designer.directories.dialog import DirectoryDialog

        dialog = DirectoryDialog(self, self.document, self.engine_worker, self.planning_worker)
        dialog.finished.connect(lambda: self.checker.check())  # Previews of the old directory are outdated.
        dialog.open()
        return dialog

    def clear_cache(self) -> None:
        def report(message: object) -> None:
            if isinstance(message, int):
                self.say(f"Cleared the cache, which held {message / 1e6:,.1f} MB.")

        self.engine_worker.submit(ClearCache(), report)

    def come_forward(self) -> None:
        """The user is back, and may have changed a file in another program or another tab."""
        self.checker.check()
        if self.review.screen:
            self.previews.schedule()

    def may_close(self) -> bool:
        return self.knowledge.may_close() and self.files.may_close() and self._may_interrupt()

    def shut_down(self) -> None:
        """End the workers and delete their files, asking nothing."""
        self.previews.shut_down()
        self.document.undo_stack.blockSignals(True)  # It signals as it is destroyed, after our widgets.
        self.preview_panel.release_rows()
        self.review.shut_down()
        self.knowledge.shut_down()
        self.connections.shut_down()
        self.engine_worker.close()
        self.planning_worker.close()

    def _lay_out(self) -> None:
        self.panels.addTab(self.preview_panel, "Preview")
        self.panels.addTab(self.run_log, "Run")
        self.panels.addTab(self.problems, "Problems")
        self.panels.addTab(self.statistics, "Statistics")
        self.panels.addTab(self.relationships, "Relationships")
        self.work_area = split(Qt.Orientation.Vertical, {self.canvas.viewer: 370, self.panels: 290})
        layout = self._column = QVBoxLayout(self)
        layout.setSpacing(0)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.addWidget(self.work_area, 1)
        self.setFocusProxy(self.canvas.viewer)

    def _connect(self) -> None:
        # Queued, so that the click is over before the dialog takes the mouse.
        self.canvas.viewer.node_double_clicked.connect(self.configure, Qt.ConnectionType.QueuedConnection)
        self.canvas.refused.connect(self._refuse)
        self.run_log.node_chosen.connect(self.go_to_node)
        self.document.replaced.connect(self.panels.shrink)
        self.document.replaced.connect(self._offer_guide)
        self.relationships.diagram.opened.connect(self._open_analysis)
        self.preview_panel.state_changed.connect(self.state_changed)
        deaths = (self.engine_worker.died, self.planning_worker.died)
        for message in (self.canvas.said, self.preview_panel.said, self.run_log.said, self.files.said, *deaths):
            message.connect(self.said)
        for work in (self.previewer, self.driller, self.runner):
            work.progressed.connect(self._on_progress)
            work.started.connect(self._on_start)
            work.ended.connect(self.state_changed)
        changes = (self.document.changed, self.document.undo_stack.cleanChanged, self.panels.enlarge.toggled)
        for change in (*changes, self.canvas.selection_changed, self.previewer.outdated):
            change.connect(self.state_changed)

    def _offer_guide(self) -> None:
        """Only as a job opens: a bar that came with an edit would move the canvas under the pointer."""
        if self.guide is None and any(node.type == "probabilistic_match" for node in self.document.job.nodes):
            from dfarchitect.designer.next_step import NextStep

            self.guide = NextStep(self)
            self._column.insertWidget(0, self.guide)
        if self.guide:
            self.guide.begin()
            self._column.activate()
            self.canvas.fit()

    def _on_start(self) -> None:
        self.progress = 0.0
        self.state_changed.emit()

    def _on_progress(self, progress: Progress) -> None:
        self.progress = progress.overall
        self.state_changed.emit()

    def _open_analysis(self, node_id: str) -> None:
        self.previews.show_port(Source(node_id))
        self.canvas.reveal([node_id])

    def _select(self, node_id: str) -> None:
        self.canvas.select([node_id])

    def _refuse(self, reason: str) -> None:
        self.say(reason)
        QTimer.singleShot(0, self, lambda: QToolTip.showText(QCursor.pos(), tooltip(reason), self))

    def _may_interrupt(self) -> bool:
        if self.runner.busy:
            if ask(self, "The job is still running. Stop it?", Button.Yes | Button.No) != Button.Yes:
                return False
            self.runner.stop()
        if self.preview_panel.is_exporting:
            return ask(self, "Rows are still being exported. Stop that?", Button.Yes | Button.No) == Button.Yes
        return True
