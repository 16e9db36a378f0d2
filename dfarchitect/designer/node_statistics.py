"""The tab that says what the selected node did in the last run."""

from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QHBoxLayout, QPlainTextEdit, QStackedWidget, QVBoxLayout, QWidget

from dfarchitect.designer.charts.bar_chart import BarChart
from dfarchitect.designer.charts.chart import Mark
from dfarchitect.designer.charts.titled import Titled
from dfarchitect.designer.page_parts import Bar, notice, paper, stack_up
from dfarchitect.designer.plain_text import ElidedLabel, label
from dfarchitect.designer.preview.table_model import quoted
from dfarchitect.engine.report import NodeReport
from dfarchitect.job.model import Source
from dfarchitect.phrases import spoken

if TYPE_CHECKING:
    from dfarchitect.designer.job_tab import JobTab


class StatisticsPage(QWidget):
    def __init__(self, tab: "JobTab") -> None:
        super().__init__()
        self._tab = tab
        self.title, self.time = ElidedLabel("title"), ElidedLabel("help")
        self.warning = label("This node or its input has changed since that run.", "warning")
        self.message = notice()
        self.rows, self.ports, self.details = (Titled(BarChart(name)) for name in ("Rows", "Ports", "Details"))
        self.notes = QPlainTextEdit()
        self.notes.setReadOnly(True)
        self.notes.setAccessibleName("Notes")
        self._notes_part, self._figures = QWidget(), QWidget()
        column = QVBoxLayout(self._notes_part)
        column.setContentsMargins(0, 3, 0, 0)
        column.addWidget(label(" Notes", "title"), alignment=Qt.AlignmentFlag.AlignLeft)
        column.addWidget(self.notes)
        paper(self._figures)
        line = QHBoxLayout(self._figures)
        line.setSpacing(18)
        for part, stretch in ((self.rows, 2), (self.ports, 3), (self.details, 3), (self._notes_part, 3)):
            part.setMaximumWidth(520)
            line.addWidget(part, stretch)
        line.addStretch()
        self._pages = QStackedWidget()
        self._pages.addWidget(self.message)
        self._pages.addWidget(self._figures)
        self._bar = Bar(self.title, self.time, None)
        stack_up(self, self._bar, self.warning, self._pages)
        for cue in (tab.canvas.selection_changed, tab.checker.outdated, tab.runner.ended):
            cue.connect(self._refresh)
        self.ports.chart.opened.connect(lambda source: tab.previews.show_port(source))

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        runner, selected = self._tab.runner, self._tab.canvas.selected_nodes()
        report = runner.finished.get(selected[0]) if len(selected) == 1 else None
        self._bar.setVisible(report is not None)
        self.warning.setVisible(report is not None and report.id in runner.edited_since)
        self._pages.setCurrentWidget(self._figures if report else self.message)
        if report:
            self._describe(report)
        elif not runner.finished:
            self.message.setText("Press F9 to run the job. Then select a node to see what it did.")
        elif len(selected) == 1:
            self.message.setText("The last run did not finish this node.")
        else:
            self.message.setText("Select one node to see what it did in the last run.")

    def _describe(self, report: NodeReport) -> None:
        self.title.set_text(report.id)
        time = "came from the cache" if report.cached else f"took {report.seconds:.2f} s"
        self.time.set_text(f"In the last run it {time}")
        rows = [_count("In", report.rows_in), _count("Out", report.rows_out)]
        others = {"Rejected": report.rows_rejected, "Removed": report.rows_removed, "Added": report.rows_added}
        _fill(self.rows, [*rows, *(_count(name, n, alarming=name == "Rejected") for name, n in others.items() if n)])
        _fill(self.ports, list(self._port_marks(report)))
        details = [_detail(name, value) for name, value in report.details.items()]
        inner = [Mark(one.id, 0, f"{one.rows_in:,} in, {one.rows_out:,} out") for one in report.inner]
        _fill(self.details, [*details, *inner])
        self.notes.setPlainText("\n\n".join(report.notes))
        self._notes_part.setVisible(bool(report.notes))

    def _port_marks(self, report: NodeReport) -> Iterator[Mark]:
        runner = self._tab.runner
        for wire in runner.job.node(report.id).wires():
            if feeder := runner.finished.get(wire.source.node):
                rows = feeder.ports.get(wire.source.port, 0)
                yield _count(f"Input ‘{wire.port}’, from {wire.source}", rows)
        for port, rows in report.ports.items():
            target = Source(report.id, port) if rows and report.id not in runner.edited_since else None
            yield Mark(f"Output ‘{port}’", rows, f"{rows:,}", target=target, alarming=port == "rejects")


def _detail(name: str, value: int | str) -> Mark:
    caption = spoken(": ".join(part.strip() for part in name.split(":", 1)))
    return Mark(caption, 0, f"{value:,}" if isinstance(value, int) else quoted(value))


def _count(name: str, rows: int, *, alarming: bool = False) -> Mark:
    return Mark(name, rows, f"{rows:,}", alarming=alarming)


def _fill(part: Titled[BarChart], marks: Sequence[Mark]) -> None:
    part.chart.show_marks(marks)
    part.setVisible(bool(marks))
