"""What each node's card says: its problem, that it is running, or its row count."""

from collections.abc import Collection, Iterable
from typing import Literal, NamedTuple

from PySide6.QtCore import QObject, Signal

from dfarchitect.designer.checker import Checker
from dfarchitect.designer.wording import explained
from dfarchitect.engine.report import NodeReport
from dfarchitect.errors import Problem
from dfarchitect.job.model import Source
from dfarchitect.phrases import counted

State = Literal["ready", "invalid", "running", "done", "partial", "failed", "off"]
"""`off`: disabled, or skipped because a disabled node gives it no rows."""


class Status(NamedTuple):
    state: State
    text: str
    detail: str = ""


class RowCount(NamedTuple):
    rows: int
    whole: bool
    """False if it is only a preview's."""


class Statuses(QObject):
    changed = Signal()

    def __init__(self, checker: Checker) -> None:
        super().__init__(checker)
        self._checker = checker
        self._results: dict[str, Status] = {}
        self._rows: dict[Source, RowCount] = {}
        self._failures: dict[str, Problem] = {}
        self._running: tuple[str, ...] = ()
        checker.outdated.connect(self._forget)
        checker.checked.connect(self.changed)

    def of(self, node_id: str) -> Status:
        if node_id in self._running:
            return Status("running", "Running…")
        outline = self._checker.outlines.get(node_id)
        if outline and outline.problems and node_id not in self._checker.unchecked:
            first = outline.problems[0]
            unset = first.message in ("This setting needs a value.", "Add at least one entry.")
            text = "Double-click to set up" if unset else first.message
            return Status("invalid", text, "\n".join(explained(one, self._checker.job) for one in outline.problems))
        if outline and outline.off and node_id not in self._checker.unchecked:
            return Status("off", "Disabled" if outline.disabled else "Skipped", outline.off)
        return self._results.get(node_id, Status("ready", "Not run yet"))

    def rows_at(self, source: Source) -> RowCount | None:
        """How many rows left by an output, if that is known and still holds."""
        return self._rows.get(source)

    def set_running(self, *ids: str) -> None:
        if ids != self._running:
            self._running = ids
            self.changed.emit()

    def record(self, reports: Iterable[NodeReport], *, whole: bool) -> None:
        for report in reports:
            rows = self._row_count(report)
            rejected = f", {report.rows_rejected:,} rejected" if report.rows_rejected else ""
            if whole:
                self._results[report.id] = Status("done", rows + rejected, "\n".join(report.notes))
            elif self.of(report.id).state != "done":
                self._results[report.id] = Status("partial", f"Previewed {rows}{rejected}")
            else:
                continue
            self._rows |= {Source(report.id, port): RowCount(count, whole) for port, count in report.ports.items()}
        self.changed.emit()

    def _row_count(self, report: NodeReport) -> str:
        """The rows that leave a profiling node are only its findings, so it shows those that it read."""
        outline = self._checker.outlines.get(report.id)
        if outline and outline.outputs and outline.outputs[0].is_profile and not outline.outputs[0].counted:
            return f"{counted(report.rows_in, 'row')} in"
        rows, main = counted(report.rows_out, "row"), report.ports.get("out", report.rows_out)
        # A filter's count takes in the rows that it dropped.
        return f"{main:,} of {rows}" if main < report.rows_out else rows

    def record_failure(self, problems: Iterable[Problem]) -> None:
        for problem in problems:
            if problem.node in self._checker.outlines and self.is_failure(problem):
                self._failures[problem.node] = problem
                self._results[problem.node] = Status("failed", problem.message, explained(problem, self._checker.job))
        self.changed.emit()

    def is_failure(self, problem: Problem) -> bool:
        """False for what validation knows, which comes and goes with the checker's outline."""
        outline = self._checker.outlines.get(problem.node or "")
        return not (outline and (outline.off or problem in outline.problems))

    def failures(self) -> list[Problem]:
        """Those that the cards show."""
        return [problem for node_id, problem in self._failures.items() if self.of(node_id).state == "failed"]

    def _forget(self, ids: Collection[str]) -> None:
        self._results = {name: status for name, status in self._results.items() if name not in ids}
        self._rows = {source: count for source, count in self._rows.items() if source.node not in ids}
        self.changed.emit()
