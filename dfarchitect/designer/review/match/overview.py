"""The charts of the whole match: weights, cluster sizes, and pairs by what found them."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTabWidget

from dfarchitect.designer.charts.bar_chart import BarChart
from dfarchitect.designer.charts.chart import Mark
from dfarchitect.designer.charts.titled import Titled
from dfarchitect.designer.page_parts import paper
from dfarchitect.designer.review.desk import Desk
from dfarchitect.designer.review.match.cutoff_panel import CutoffPanel
from dfarchitect.phrases import counted
from dfarchitect.review.summary import Finder, Summary

_FINDERS = {"weight": "Blocking passes", "score": "Rules", "agreement": "Conditions"}


class Overview(QTabWidget):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self.cutoffs = CutoffPanel(desk)
        self.sizes, self.finders = Titled(BarChart("Clusters by size")), Titled(BarChart("Pairs"))
        self.sizes.chart.opens_on_click = True
        paper(self)
        self.tabBar().setFocusPolicy(Qt.FocusPolicy.TabFocus)
        for page, name in ((self.cutoffs, "Weights"), (self.sizes, "Cluster sizes"), (self.finders, "")):
            self.addTab(page, name)
            if layout := page.layout():
                layout.setContentsMargins(10, 4, 10, 6)

    def show_summary(self, summary: Summary) -> None:
        charts = summary.charts
        self.cutoffs.show_charts(charts)
        self.setTabText(0, "Weights" if charts.unit == "weight" else "Scores")
        self.setTabVisible(0, bool(charts.histogram))
        self.sizes.remark.set_text(f"{counted(summary.sizes.get(1, 0), 'record')} in none. Click a size to list it.")
        sizes = sorted(item for item in summary.sizes.items() if item[0] > 1)
        self.sizes.chart.show_marks([Mark(counted(size, "record"), n, f"{n:,}", target=size) for size, n in sizes])
        self.setTabText(2, _FINDERS[charts.unit])
        is_exact = charts.unit == "agreement"
        self.finders.remark.set_text("that agree" if is_exact else "matched, of those compared")
        self.finders.chart.show_marks([_mark(finder, is_exact) for finder in charts.finders])


def _mark(finder: Finder, is_exact: bool) -> Mark:
    return Mark(finder.label, finder.pairs, f"{'' if is_exact else f'{finder.matches:,} of '}{finder.pairs:,}")
