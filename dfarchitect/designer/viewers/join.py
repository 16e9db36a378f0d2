"""A join analysis: a Venn diagram of the rows, between the figures of each side."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QGridLayout

from dfarchitect.designer.charts.bar_chart import BarChart
from dfarchitect.designer.charts.chart import Mark
from dfarchitect.designer.charts.titled import Titled
from dfarchitect.designer.charts.venn import Venn
from dfarchitect.designer.plain_text import label, one_line
from dfarchitect.designer.viewers.base import PortViewer, Shown
from dfarchitect.designer.viewers.marks import fact, frequency, way_down
from dfarchitect.designer.viewers.registry import viewer_of
from dfarchitect.designer.wording import cardinality
from dfarchitect.phrases import counted
from dfarchitect.reporting.figures import share

_SIDES = ("left", "right")
_MOST_KEYS = 200
_FACTS = {
    "rows": "Rows",
    "matched_rows": "Rows with a match",
    "unmatched_rows": "Rows with no match",
    "missing_keys": "Rows with no key",
    "repeated_rows": "Matched rows that share a key",
    "values": "Distinct keys",
    "matched_values": "Keys with a match",
    "unmatched_values": "Keys with no match",
    "filtered_out": "Rows filtered out",
}


@viewer_of("join")
class JoinViewer(PortViewer):
    title = "Diagram"

    def __init__(self, shown: Shown) -> None:
        super().__init__(shown)
        self._row = row = shown.table.record(0)
        self._names = {wire.port: str(wire.source) for wire in shown.tab.previewer.job.node(shown.node).wires()}
        if self._names["left"] == self._names["right"]:
            self._names = {side: f"{name} ({side})" for side, name in self._names.items()}
        self.venn = Venn("Rows that match and rows that do not")
        regions = (("left", False), ("left", True), ("right", True), ("right", False))
        self.venn.show_marks([self._region(side, matched=matched) for side, matched in regions])
        joined = counted(int(row["joined_rows"] or 0), "joined row")
        self.summary = label(one_line(f"{cardinality(row['cardinality'])}  ·  {joined}"), "title")
        self.summary.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.facts = {side: self._facts(side) for side in _SIDES}
        self.strays = {side: self._strays(side) for side in _SIDES}
        self._grid = grid = QGridLayout(self)
        grid.setContentsMargins(10, 6, 10, 6)
        grid.setHorizontalSpacing(16)
        grid.addWidget(self.summary, 0, 1)
        grid.addWidget(self.venn, 1, 1, 2, 1)
        for side, column in zip(_SIDES, (0, 2), strict=True):
            grid.addWidget(self.facts[side], 0, column, 2, 1)
            grid.addWidget(self.strays[side], 2, column)
        for column, stretch in enumerate((3, 5, 3)):
            grid.setColumnStretch(column, stretch)
        for chart in (self.venn, *(part.chart for part in (*self.facts.values(), *self.strays.values()))):
            chart.opened.connect(self.drilled)

    def resizeEvent(self, event: QResizeEvent) -> None:
        listed = max(facts.chart.minimumSizeHint().height() for facts in self.facts.values())
        self._grid.setRowMinimumHeight(1, listed + 12 if self.is_tall else 0)
        self._grid.setRowStretch(1, int(not self.is_tall))
        self._grid.setRowStretch(2, int(self.is_tall))
        for strays in self.strays.values():
            strays.setVisible(self.is_tall and bool(strays.chart.marks))

    def _count(self, side: str, name: str) -> int:
        return int(self._row[f"{side}_{name}"] or 0)

    def _region(self, side: str, *, matched: bool) -> Mark:
        name = "matched_rows" if matched else "unmatched_rows"
        count, own, other = self._count(side, name), self._names[side], self._names[_SIDES[side == "left"]]
        heading = f"Rows of {own} with {'a' if matched else 'no'} match in {other}"
        target = way_down(self.shown.table, self._row, f"{side}_{name}", heading)
        tip = f"{heading}: {count:,}, {share(count, self._count(side, 'rows'))}"
        return Mark(f"of {own}" if matched else f"only in {own}", count, f"{count:,}", tip, target, not matched)

    def _facts(self, side: str) -> Titled[BarChart]:
        table, row, own = self.shown.table, self._row, self._names[side]
        part = Titled(BarChart(own))
        condition = row[f"{side}_filter"]
        part.remark.set_text(f"by {row[f'{side}_key']}" + (f", where {condition}" if condition else ""))
        total, marks = self._count(side, "rows"), []
        for name, text in _FACTS.items():
            if name != "filtered_out" or condition:
                whole = total if name in ("matched_rows", "unmatched_rows", "missing_keys") else 0
                marks.append(fact(table, row, f"{side}_{name}", text, own, whole, alarming=name != "matched_rows"))
        if side == "right":
            marks.append(fact(table, row, "joined_rows", "Rows of the join", " and ".join(self._names.values())))
        part.chart.show_marks(marks, total)
        return part

    def _strays(self, side: str) -> Titled[BarChart]:
        values, total = self.shown.beside["values"], self._count(side, "rows")
        part = Titled(BarChart("Keys with no match"))
        rows = values.records_where("found_in", side, _MOST_KEYS)
        marks = [frequency(values, row, "key", self._names[side], total, f"{side}_rows") for row in rows]
        part.chart.show_marks([replace(mark, alarming=True) for mark in marks])
        if (strays := self._count(side, "unmatched_values")) > len(rows):
            part.remark.set_text(f"{len(rows):,} of {strays:,}")
        return part
