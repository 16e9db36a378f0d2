"""Asks why two records match or do not, and shows the answer."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QVBoxLayout, QWidget

from dfarchitect.designer.charts.titled import Titled
from dfarchitect.designer.page_parts import paper
from dfarchitect.designer.plain_text import label
from dfarchitect.designer.review.match.cases import percent
from dfarchitect.designer.review.match.requests import Explain
from dfarchitect.designer.review.match.why_chart import WhyChart
from dfarchitect.designer.wording import failure
from dfarchitect.designer.worker.client import Worker
from dfarchitect.designer.worker.debounced import Debounced
from dfarchitect.errors import Problem
from dfarchitect.review.summary import Why


class WhyPanel(QWidget):
    answered = Signal()

    def __init__(self, worker: Worker) -> None:
        super().__init__()
        self.why: Why | None = None
        self.chart, self.outcome = WhyChart(), label(wrap=True)
        self._titled = Titled(self.chart)
        # Never cancelled: scrolling would do it hundreds of times, and a cancel can cost the process.
        self.asking = Debounced(self, worker, self._show, self._show_fault)
        self._wanted: Explain | None = None
        self._unit = ""
        paper(self)
        self.outcome.setIndent(6)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(6, 4, 6, 6)
        layout.setSpacing(4)
        layout.addWidget(self._titled, 1)
        layout.addWidget(self.outcome)

    def explain(self, wanted: Explain | None, unit: str = "", about: str = "") -> None:
        """Without a pair, `about` says how to get one."""
        self._titled.remark.set_text(about)
        if wanted != self._wanted:
            self._wanted, self._unit = wanted, unit
            self._show(None)
            if wanted:
                self.asking.send(lambda: wanted)
            else:
                self.asking.drop()

    def _show_fault(self, problem: Problem) -> None:
        self.outcome.setText(failure("No explanation:", [problem]))

    def _show(self, why: Why | None) -> None:
        self.why = why
        self.chart.show_why(why, self._unit)
        text = ""
        if why:
            odds = "" if why.probability is None else f", {percent(why.probability)} likely"
            total = {"weight": f"Weight {why.total:.1f}{odds}. ", "score": f"Score {why.total:.1f}. "}
            text = total.get(self._unit, "") + why.remark
        self.outcome.setText(text)
        self.answered.emit()
