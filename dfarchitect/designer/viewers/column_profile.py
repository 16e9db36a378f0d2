"""A table's profile: its columns on the left, and the chosen one's facts, values, patterns and histogram."""

from collections.abc import Sequence

from PySide6.QtGui import QIcon, QResizeEvent
from PySide6.QtWidgets import QGridLayout, QHBoxLayout, QToolButton

from dfarchitect.designer import theme
from dfarchitect.designer.charts.bar_chart import BarChart
from dfarchitect.designer.charts.chart import Mark
from dfarchitect.designer.charts.histogram import Histogram
from dfarchitect.designer.charts.titled import Titled
from dfarchitect.designer.plain_text import label
from dfarchitect.designer.preview.table_model import Record
from dfarchitect.designer.profile_notes import noted_columns
from dfarchitect.designer.viewers import column_marks
from dfarchitect.designer.viewers.base import PortViewer, Shown
from dfarchitect.designer.viewers.note_editor import NoteEditor
from dfarchitect.designer.viewers.registry import viewer_of
from dfarchitect.designer.viewers.side_list import SideList
from dfarchitect.phrases import counted


class Frequencies(Titled[BarChart]):
    def __init__(self, name: str) -> None:
        self.rarest = QToolButton()
        super().__init__(BarChart(name), self.rarest)
        self._marks: Sequence[Mark] = ()
        self._full = 0
        self.rarest.setText("Rarest first")
        self.rarest.setProperty("role", "option")
        self.rarest.setCheckable(True)
        self.rarest.toggled.connect(self._draw)

    def fill(self, title: str, marks: Sequence[Mark], remark: str = "", full: int = 0, *, ranked: bool) -> None:
        self.title.set_text(title)
        self.remark.set_text(remark)
        self.rarest.setVisible(ranked)
        self._marks, self._full = marks, full
        self._draw()

    def _draw(self) -> None:
        backwards = self.rarest.isChecked() and not self.rarest.isHidden()
        self.chart.show_marks(self._marks[::-1] if backwards else self._marks, self._full)
        self.chart.go_to(0)


@viewer_of("column_profile")
class ColumnProfileViewer(PortViewer):
    title = "Charts"

    def __init__(self, shown: Shown) -> None:
        super().__init__(shown)
        records = shown.table.records()
        self._columns: dict[str | None, Record | None] = {None: None} | {row["column"]: row for row in records}
        """As they are listed. None is the whole table."""
        listed = [(row["column"] or "", row["type"] or "") for row in records]
        self.columns = SideList("Columns", [("Whole table", ""), *listed], 210)
        bold = self.columns.font()
        bold.setBold(True)
        self.columns.entries[0].setFont(0, bold)
        self.facts = Titled(BarChart("Facts"))
        self.values, self.patterns = Frequencies("Values"), Frequencies("Patterns")
        self.histogram = Titled(Histogram("Histogram"))
        self.remark = label(role="help", wrap=True)
        self.note = NoteEditor(shown)
        self._grid = QGridLayout()
        self._grid.setContentsMargins(4, 4, 10, 6)
        self._grid.setHorizontalSpacing(12)
        self._grid.setVerticalSpacing(5)
        line = QHBoxLayout(self)
        line.setContentsMargins(0, 0, 0, 0)
        line.addWidget(self.columns)
        line.addLayout(self._grid, 1)
        self._arrange()
        for part in (self.facts, self.values, self.patterns, self.histogram):
            part.chart.opened.connect(self.drilled)
        self.note.finished.connect(self.columns.setFocus)
        self.columns.currentItemChanged.connect(self._show_column)
        shown.tab.previewer.annotated.connect(self._show_notes)
        self.columns.go_to(min(1, len(records)))

    @property
    def chosen(self) -> str | None:
        return list(self._columns)[self.columns.place]

    def choose(self, column: str | None) -> None:
        """Show a column, or with None the whole table."""
        if column in self._columns:
            self.columns.go_to(list(self._columns).index(column))

    def take_place_of(self, earlier: PortViewer) -> None:
        assert isinstance(earlier, ColumnProfileViewer)
        self.choose(earlier.chosen)
        self.values.rarest.setChecked(earlier.values.rarest.isChecked())
        self.patterns.rarest.setChecked(earlier.patterns.rarest.isChecked())

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._arrange()

    def _arrange(self) -> None:
        grid, binned = self._grid, bool(self.histogram.chart.marks)
        below, beside = binned and self.is_tall, binned and not self.is_tall
        grid.addWidget(self.facts, 0, 0, 2, 1)
        grid.addWidget(self.values, 0, 1, 1 if below else 2, 1)
        grid.addWidget(self.patterns, 0, 2, 1 if below else 2, 1)
        grid.addWidget(self.histogram, *((1, 1, 1, 2) if self.is_tall else (0, 3, 2, 1)))
        grid.addWidget(self.remark, 2, 0, 1, 4 if beside else 3)
        grid.addWidget(self.note, 3, 0, 1, 4 if beside else 3)
        for column, stretch in enumerate((11, 9, 9, 10) if beside else (10, 12, 12, 0)):
            grid.setColumnStretch(column, stretch)
        grid.setRowStretch(0, 5)
        grid.setRowStretch(1, 4)
        self.histogram.setVisible(binned)
        self.note.fit_lines(2 if self.is_tall else 1)

    def _show_column(self) -> None:
        table, beside = self.shown.table, self.shown.beside
        column = self._columns[self.chosen]
        total = int(beside["table"].record(0)["rows"] or 0)
        if column is None:
            self.facts.remark.set_text("")
            self.facts.chart.show_marks(column_marks.table_facts(beside["table"]), total)
            self.values.fill("Missing values", column_marks.by_column(table, "missing"), full=total, ranked=False)
            self.patterns.fill("Distinct values", column_marks.by_column(table, "distinct"), full=total, ranked=False)
        else:
            meaning = (column["meaning"] or "").replace("_", " ")
            self.facts.remark.set_text(", ".join(dict.fromkeys(filter(None, (column["type"], meaning)))))
            self.facts.chart.show_marks(column_marks.column_facts(table, column), total)
            for part, of, count in ((self.values, "value", "distinct"), (self.patterns, "pattern", "patterns")):
                kinds = int(column[count] or 0)
                marks = column_marks.frequencies(beside[f"{of}s"], column, of, kinds)
                part.fill(counted(kinds, of), marks, ranked=True)
        self.facts.title.set_text(self.chosen or "Whole table")
        self.facts.chart.go_to(0)
        self.histogram.chart.show_marks(column_marks.bins(beside["histogram"], column) if column else ())
        ends = [mark.tip.partition("\n")[0] for mark in self.histogram.chart.marks if mark.alarming]
        self.histogram.remark.set_text(f"Orange: {'; '.join(ends)}" if ends else "")
        self.remark.setText((column and column["remark"]) or "")
        self.remark.setVisible(bool(self.remark.text()))
        self._arrange()
        self._show_notes()

    def _show_notes(self) -> None:
        previewer = self.shown.tab.previewer
        if not previewer.target or previewer.target.node != self.shown.node:
            return
        self.note.show_note(self.chosen)
        noted = noted_columns(previewer.job, self.shown.node, self._columns)
        for name, entry in zip(self._columns, self.columns.entries, strict=True):
            if (name in noted) == entry.icon(1).isNull():  # Each change has the list measure all its entries.
                entry.setIcon(1, theme.icon("note") if name in noted else QIcon())
