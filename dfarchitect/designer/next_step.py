"""The bar above a job that New from Data made, which leads through review and run to the result."""

from collections.abc import Collection
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QFrame, QPushButton

from dfarchitect.designer import theme
from dfarchitect.designer.controls import button, in_line
from dfarchitect.designer.plain_text import ask, label
from dfarchitect.designer.worker.computing import Rows
from dfarchitect.designer.worker.protocol import Ended
from dfarchitect.designer.worker.setting_up import NewJob
from dfarchitect.engine.report import NodeReport
from dfarchitect.phrases import counted

if TYPE_CHECKING:
    from dfarchitect.designer.job_tab import JobTab


class NextStep(QFrame):
    def __init__(self, tab: "JobTab", new: NewJob) -> None:
        super().__init__()
        self._tab, self._match, self._writer = tab, new.match, new.writer
        self._doubtful: int | None = None
        """The pairs that wait for review, while that is known."""
        self._has_reviewed = self._has_failed = False
        self._result: Path | None = None
        self._outcome = ""
        self.advice = label(wrap=True)
        self.review = button("1  Review", self._open_review, "Decide on the pairs that may be duplicates (F7).")
        self.run = button("2  Run", tab.run, "Write the result (F9).")
        self.open_result = button("3  Open Result", self._open_result, "Open it in the program for such files.")
        self.dismiss = button("Hide", self.hide)
        self.dismiss.setFlat(True)
        self.setProperty("role", "guide")
        self.setAccessibleName("Next step")
        line = in_line(self.advice, self.review, self.run, self.open_result, self.dismiss, stretching=self.advice)
        line.setContentsMargins(12, 6, 8, 6)
        self.setLayout(line)
        tab.previewer.arrived.connect(self._on_rows)
        tab.checker.outdated.connect(self._on_outdated)
        tab.runner.ended.connect(self._on_run_end)
        tab.state_changed.connect(self._advise)
        self._advise()

    def _open_review(self) -> None:
        self._has_reviewed = self._tab.review.open(self._match) is not None
        self._advise()

    def _open_result(self) -> None:
        if self._result and not QDesktopServices.openUrl(QUrl.fromLocalFile(self._result)):
            ask(self, f"No program could open {self._result}.")

    def _on_rows(self, rows: Rows) -> None:
        if rows.extent != "sample":
            self._count_doubts(rows.report.nodes)

    def _count_doubts(self, reports: Collection[NodeReport]) -> None:
        for report in reports:
            if report.id == self._match:
                self._doubtful = report.waiting.get("clerical_pairs")
        self._advise()

    def _on_outdated(self, ids: Collection[str]) -> None:
        if self._match in ids:
            self._doubtful = None
            self._has_reviewed |= self._tab.review.screen is not None
        if self._writer in ids:
            self._result = None
        self._advise()

    def _on_run_end(self, end: Ended) -> None:
        runner = self._tab.runner
        report, self._has_failed = runner.report, bool(end.problems)
        if report and report.status == "done" and self._writer not in runner.edited_since:
            for output in (output for output in report.outputs if output.node == self._writer):
                self._result = Path(output.path)
                self._outcome = f"{self._result.name} holds {counted(report.node(self._writer).rows_out, 'record')}"
                if matched := next((node for node in report.nodes if node.id == self._match), None):
                    self._outcome += f", made from {counted(matched.rows_in, 'row')}"
            self._count_doubts(report.nodes)
        self._advise()

    def _advise(self) -> None:
        if not {self._match, self._writer} <= set(self._tab.document.job.ids):
            self.hide()  # The user has made it a job of their own.
            return
        advice, step = self._next()
        self.advice.setText(advice)
        is_running = self._tab.runner.busy
        self.run.setEnabled(not is_running)
        self.open_result.setEnabled(self._result is not None and not is_running)
        for one in (self.review, self.run, self.open_result):
            theme.set_role(one, "primary" if one is step else "")

    def _next(self) -> tuple[str, QPushButton | None]:
        pairs = counted(self._doubtful or 0, "doubtful pair")
        undecided = f" Still to review: {pairs}." if self._doubtful else ""
        if self._tab.runner.busy:
            return "Running…", None
        if self._has_failed:
            return "The run failed, and the Run panel says why. Mend that, and run the job again.", self.run
        if self._result:
            return f"Done. {self._outcome}.{undecided}", self.open_result
        if self._has_reviewed:
            return f"Next, run the job to write the result.{undecided}", self.run
        if self._doubtful == 0:
            return "No pair is in doubt. Next, run the job to write the result.", self.run
        if self._doubtful:
            return f"Next, review {pairs}. Then run the job, and open the result.", self.review
        if self._tab.previewer.busy:
            return "Looking for duplicates…", None
        return "Next, review the doubtful pairs. Then run the job, and open the result.", self.review
