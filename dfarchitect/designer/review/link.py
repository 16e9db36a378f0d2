"""Opens the review screen for the main window, and outdates the previews that a decision changes."""

from collections.abc import Collection
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject

from dfarchitect.designer.plain_text import Button, ask
from dfarchitect.designer.review.page import reviewable
from dfarchitect.designer.worker.planning import Outline
from dfarchitect.job.model import Job

if TYPE_CHECKING:
    from dfarchitect.designer.job_tab import JobTab
    from dfarchitect.designer.review.window import ReviewWindow


class ReviewLink(QObject):
    def __init__(self, tab: "JobTab") -> None:
        super().__init__(tab)
        self.screen: ReviewWindow | None = None
        self._closed: ReviewWindow | None = None
        self._tab = tab
        self._deciding = False
        tab.document.replaced.connect(self.shut_down)
        tab.checker.outdated.connect(self._on_outdated)

    @property
    def in_use(self) -> bool:
        return self.screen is not None and self.screen.isActiveWindow()

    def open(self, node: str | None = None) -> "ReviewWindow | None":
        """Review a node: by default the selected one, or the nearest before it, or the job's first."""
        from dfarchitect.designer.review.window import ReviewWindow

        node = node or self._likeliest()
        if node is None:
            self._tab.say("This job has no node whose results can be reviewed.")
            return None
        if not (self._is_saved() and self._tab.connections.may_connect(node)):
            return None
        if not self.screen:
            self.screen = ReviewWindow(self._tab)
            self.screen.closed.connect(self.shut_down)
        screen = self.screen
        screen.review(node)
        screen.showNormal() if screen.isMinimized() else screen.show()
        screen.raise_()
        screen.activateWindow()
        return screen

    def note_decisions(self, node: str) -> None:
        self._deciding = True
        self._tab.checker.note_decisions(node)
        self._deciding = False

    def adopt(self, job: Job, outline: Outline) -> None:
        """Pass on what a page's request has learnt of the job's files. What it is computing is not outdated by that."""
        self._deciding = True
        self._tab.checker.adopt(job, outline)
        self._deciding = False

    def shut_down(self) -> None:
        if screen := self.screen:
            self._tab.document.changed.disconnect(screen.follow_job)
            self._tab.checker.checked.disconnect(screen.follow_job)
            screen.release()
            screen.hide()
            screen.deleteLater()
            # Python must not free the window while Qt is still closing it.
            self._closed, self.screen = screen, None

    def _likeliest(self) -> str | None:
        job = self._tab.document.job
        offered, selected = reviewable(job), self._tab.canvas.selected_nodes()
        offered = [node for node in offered if not job.node(node).disabled] or offered
        before = [node for node in offered if selected and node in job.upstream(selected[0])]
        if before:
            return max(before, key=lambda node: len(job.upstream(node)))
        return self.screen.node if self.screen and self.screen.node in offered else next(iter(offered), None)

    def _is_saved(self) -> bool:
        if self._tab.document.path:
            return True
        question = "Decisions are kept in a file beside the job, so the job must be saved first."
        return ask(self._tab, question, Button.Save | Button.Cancel) == Button.Save and self._tab.files.save()

    def _on_outdated(self, ids: Collection[str]) -> None:
        if self.screen and self.screen.node in ids and not self._deciding:
            self.screen.note_outdated()
