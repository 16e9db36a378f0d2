"""The bar above a de-duplication job, which leads through review and run to the result."""

import os
from collections.abc import Collection
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtWidgets import QFrame, QPushButton

from dfarchitect.designer import theme
from dfarchitect.designer.controls import button, in_line
from dfarchitect.designer.plain_text import ask, label
from dfarchitect.designer.run_account import DOCUMENTS
from dfarchitect.designer.worker.computing import Rows
from dfarchitect.designer.worker.protocol import Ended
from dfarchitect.engine.report import NodeReport
from dfarchitect.errors import UserError
from dfarchitect.job.model import DEFAULT_OUTPUT, Job
from dfarchitect.job.variables import substitute, with_built_ins
from dfarchitect.memory.decisions import digest
from dfarchitect.node.file_output import FileOutput
from dfarchitect.node.registry import node_types
from dfarchitect.phrases import counted

if TYPE_CHECKING:
    from dfarchitect.designer.job_tab import JobTab


def match_and_writer(job: Job) -> tuple[str, str] | None:
    """The job's one matching node, and the node that writes its best records, or else its clustered rows."""
    running = {node.id: node for node in job.nodes if not node.disabled}
    matches = [name for name, node in running.items() if node.type == "probabilistic_match"]
    if len(matches) != 1:
        return None
    match, after_match = matches[0], job.downstream(matches)
    best = job.downstream(name for name in after_match & set(running) if running[name].type == "surviving_record")
    fed = [
        (wire.source.node, node.id)
        for node in running.values()
        if issubclass(node_types().get(node.type, object), FileOutput)
        for wire in node.wires()
        if wire.source.port == DEFAULT_OUTPUT
    ]
    writers = (writer for feeders in (best, {match}) for feeder, writer in fed if feeder in feeders)
    return next(((match, writer) for writer in writers), None)


class NextStep(QFrame):
    def __init__(self, tab: "JobTab") -> None:
        super().__init__(tab)
        self._tab, self._match, self._writer = tab, "", ""
        self._is_dismissed = False
        self._doubtful: int | None = None
        """The pairs that wait for review, while that is known."""
        self._has_reviewed = self._has_failed = False
        self._result: Path | None = None
        self._outcome = ""
        """What the last run here wrote. Empty while the result is one that was found as the job opened."""
        self._written = ""
        self.advice = label(wrap=True)
        self.review = button("1  Review", self._open_review, "Decide on the pairs that may be duplicates (F7).")
        self.run = button("2  Run", tab.run, "Write the result (F9).")
        self.open_result = button("3  Open Result", self._open_result, "Open it in the program for such files.")
        self.dismiss = button("Hide", self._dismiss)
        self.dismiss.setFlat(True)
        self.setProperty("role", "guide")
        self.setAccessibleName("Next step")
        line = in_line(self.advice, self.review, self.run, self.open_result, self.dismiss, stretching=self.advice)
        line.setContentsMargins(12, 6, 8, 6)
        self.setLayout(line)
        tab.previewer.arrived.connect(self._on_rows)
        tab.checker.outdated.connect(self._on_outdated)
        tab.runner.ended.connect(self._on_run_end)
        tab.document.changed.connect(self._follow_job)
        tab.checker.checked.connect(self._advise)
        tab.state_changed.connect(self._advise)

    def begin(self) -> None:
        """With the job that has just been opened. Nothing is computed, which on a large file would take long."""
        self._is_dismissed = self._has_reviewed = self._has_failed = False
        self._doubtful, self._result, self._outcome = None, None, ""
        self._follow_job()
        if self._writer:
            self._find_earlier_result()
        self._advise()

    def _follow_job(self) -> None:
        match, writer = match_and_writer(self._tab.document.job) or ("", "")
        if (match, writer) != (self._match, self._writer):
            self._match, self._writer, self._doubtful, self._result = match, writer, None, None
        self.setVisible(bool(match) and not self._is_dismissed)
        self._advise()

    def _find_earlier_result(self) -> None:
        document = self._tab.document
        with suppress(UserError, OSError, ValueError):
            named = substitute(
                document.job.node(self._writer).settings.get("path"), with_built_ins(document.job.variables)
            )
            if isinstance(named, str) and (path := document.folder / os.path.expanduser(named)).is_file():  # noqa: PTH111 - Path raises for an unknown user.
                self._result = path
                self._written = f"{datetime.fromtimestamp(path.stat().st_mtime).astimezone():%Y-%m-%d at %H:%M}"

    def _dismiss(self) -> None:
        self._is_dismissed = True
        self.hide()

    def _open_review(self) -> None:
        self._has_reviewed = self._tab.review.open(self._match) is not None
        self._advise()

    def _open_result(self) -> None:
        if result := self._result:
            shown = result if result.suffix.lower() in DOCUMENTS else result.parent
            if not QDesktopServices.openUrl(QUrl.fromLocalFile(shown)):
                ask(self, f"No program could open {shown}.")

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
        if self._result and self._outcome:
            return f"Done. {self._outcome}.{undecided}", self.open_result
        if self._has_reviewed:
            return f"Next, run the job to write the result.{undecided}", self.run
        if self._result:
            found = f"{self._result.name} was written on {self._written}."
            if self._doubtful == 0:
                return f"{found} No pair is in doubt. Run the job to bring it up to date.", self.run
            return (
                f"{found} Review {pairs if self._doubtful else 'any doubtful pairs'}, then run the job again.",
                self.review,
            )
        if self._doubtful == 0:
            return "No pair is in doubt. Next, run the job to write the result.", self.run
        if self._doubtful:
            return f"Next, review {pairs}. Then run the job, and open the result.", self.review
        if self._tab.previewer.busy:
            return "Looking for duplicates…", None
        outline = self._tab.checker.outlines.get(self._match)
        if outline and outline.decided not in (None, digest([])):
            return "Your decisions so far are kept. Go on with the review, then run the job.", self.review
        return "Next, review the doubtful pairs. Then run the job, and open the result.", self.review
