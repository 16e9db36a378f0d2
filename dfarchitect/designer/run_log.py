"""Says how the last run went: the files it wrote, each node's rows and notes, or why it failed."""

from PySide6.QtGui import QFont, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QPlainTextEdit

from dfarchitect.designer import theme
from dfarchitect.designer.runner import Runner
from dfarchitect.designer.wording import located
from dfarchitect.designer.worker.protocol import Ended
from dfarchitect.engine.report import RunReport
from dfarchitect.phrases import counted
from dfarchitect.staging import PARTLY_COMMITTED


class RunLog(QPlainTextEdit):
    def __init__(self, runner: Runner) -> None:
        super().__init__()
        self._runner = runner
        self.setReadOnly(True)
        self.setPlaceholderText("Press F9 to run the whole job and write its outputs.")
        self.document().setDocumentMargin(10)
        runner.started.connect(self._on_start)
        runner.ended.connect(self._on_end)

    def _on_start(self) -> None:
        self.clear()
        self._write(f"Running{self._place()}…", theme.ACCENT, bold=True)

    def _place(self) -> str:
        return f" on Dask ({self._runner.scheduler})" if self._runner.scheduler else ""

    def _on_end(self, end: Ended) -> None:
        self.clear()
        report = self._runner.report
        if report and report.status == "done":
            self._describe(report)
        elif report and report.status == "breached":
            self._write("A breached rule ended the run. No output was changed.", theme.BAD, bold=True)
            self._tell_findings(report)
        elif end.stopped:
            self._write("The run was stopped. No output was changed.", theme.WARNING, bold=True)
        else:
            partly = any(PARTLY_COMMITTED in problem.message for problem in end.problems)
            self._write("The run failed." if partly else "The run failed. No output was changed.", theme.BAD, bold=True)
            for problem in end.problems:
                self._write(located(problem))
            if report:
                self._tell_findings(report, told=report.error or "")
            if place := self._place():
                self._write(f"It was set to run{place}. Job ▸ Where to Run… changes that.", theme.MUTED)
        self.moveCursor(QTextCursor.MoveOperation.Start)

    def _describe(self, report: RunReport) -> None:
        breached = f", with {counted(len(report.breaches), 'breached rule')}" if report.breaches else ""
        colour = theme.WARNING if report.alarms() else theme.GOOD
        self._write(f"The run finished in {report.seconds:.1f} s{self._place()}{breached}.", colour, bold=True)
        self._tell_findings(report)
        for output in report.outputs:
            self._write(f"Wrote {counted(report.node(output.node or '').rows_out, 'row')} to {output.path}")
        tables = [node for node in report.nodes if "inserted" in node.details and "connection" in node.details]
        for node in tables:
            self._write(f"Wrote {counted(node.rows_out, 'row')} to the connection '{node.details['connection']}'")
        if not (report.outputs or tables or report.rules):
            self._write("No file was written. Add a node from Data Outputs to keep the result.")
        for review in report.reviews:
            self._write(f"{review.node} – {review}", theme.ACCENT)
        for node in report.nodes:
            for note in node.notes:
                if not any(note.endswith(str(rule)) for rule in report.breaches):
                    self._write(f"{node.id} – {note}", theme.WARNING)
        self._write("")
        for node in report.nodes:
            rejected = f", {node.rows_rejected:,} rejected" if node.rows_rejected else ""
            time = "from the cache" if node.cached else f"{node.seconds:.2f} s"
            self._write(f"{node.id} – {node.rows_in:,} in, {node.rows_out:,} out{rejected}, {time}", theme.MUTED)

    def _tell_findings(self, report: RunReport, told: str = "") -> None:
        for change in report.column_changes:
            self._write(f"{change.node} – {change}", theme.WARNING)
        for rule in report.breaches:
            self._write(f"{rule.node} – {rule}", theme.BAD if rule.stops else theme.WARNING)
        for delivery in report.deliveries:
            if str(delivery) not in told:
                self._write(f"{delivery.node} – {delivery}", theme.BAD if delivery.error else theme.INK)

    def _write(self, line: str, colour: theme.Colour = theme.INK, *, bold: bool = False) -> None:
        look = QTextCharFormat()
        look.setForeground(colour.now)
        look.setFontWeight(QFont.Weight.Bold if bold else QFont.Weight.Normal)
        self.textCursor().insertText(f"{line}\n", look)
