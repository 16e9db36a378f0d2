"""A monitor's history: its rules on the left, and the chosen one's value from run to run."""

import math
from datetime import UTC, datetime

from PySide6.QtWidgets import QHBoxLayout

from dfarchitect.designer import theme
from dfarchitect.designer.charts.axes import written
from dfarchitect.designer.charts.chart import Mark
from dfarchitect.designer.charts.line_chart import LineChart
from dfarchitect.designer.charts.titled import Titled
from dfarchitect.designer.page_parts import notice
from dfarchitect.designer.preview.table_model import Record
from dfarchitect.designer.viewers.base import PortViewer, Shown
from dfarchitect.designer.viewers.registry import viewer_of
from dfarchitect.designer.viewers.side_list import SideList
from dfarchitect.phrases import counted

_NO_RUNS = "No run is recorded yet. Save the job and press F9: each run adds a point to the chart."


@viewer_of("trend")
class TrendViewer(PortViewer):
    def __init__(self, shown: Shown) -> None:
        super().__init__(shown)
        self._runs: dict[str, list[Record]] = {}
        for row in shown.table.records():
            self._runs.setdefault(row["rule"] or "", []).append(row)
        latest = {rule: _breached(runs[-1]) for rule, runs in self._runs.items()}
        self.rules = SideList("Rules", [(rule, "breached" if bad else "met") for rule, bad in latest.items()], 290)
        for entry, bad in zip(self.rules.entries, latest.values(), strict=True):
            entry.setForeground(1, (theme.BAD if bad else theme.GOOD).now)
        self.trend, self.message = Titled(LineChart("Trend")), notice()
        self.message.setText(_NO_RUNS)
        self.trend.setContentsMargins(4, 4, 10, 6)
        line = QHBoxLayout(self)
        line.setContentsMargins(0, 0, 0, 0)
        for part in (self.rules, self.trend, self.message):
            line.addWidget(part)
            part.setVisible((part is self.message) != bool(self._runs))
        self.rules.currentItemChanged.connect(self._show_rule)
        shown.tab.runner.ended.connect(self._reload)
        if self._runs:
            self.rules.go_to(max(range(len(latest)), key=list(latest.values()).__getitem__))

    @property
    def chosen(self) -> str | None:
        return list(self._runs)[self.rules.place] if self._runs else None

    def take_place_of(self, earlier: PortViewer) -> None:
        assert isinstance(earlier, TrendViewer)
        if (rule := earlier.chosen) in self._runs:
            self.rules.go_to(list(self._runs).index(rule))

    def _reload(self) -> None:
        """A run has added to the history."""
        tab = self.shown.tab
        if tab.preview_panel.viewer is self and tab.previewer.target:
            tab.previewer.start(tab.previewer.target)

    def _show_rule(self) -> None:
        rule = self.chosen or ""
        runs = self._runs[rule]
        days = [_time(run).date() for run in runs]
        style = "%Y-%m-%d" if len(set(days)) == len(days) else "%H:%M:%S" if len(set(days)) == 1 else "%Y-%m-%d %H:%M"
        limit = _number(runs[-1]["limit"])
        limits = [Mark(f"Limit: {written(limit)}", limit)] if math.isfinite(limit) else []
        self.trend.chart.show_marks([_point(run, style) for run in runs], limits)
        self.trend.title.set_text(rule)
        breaches = f"Breached in {sum(map(_breached, runs)):,} of {counted(len(runs), 'run')}"
        self.trend.remark.set_text("  ·  ".join(filter(None, (runs[-1]["unit"], breaches))))


def _point(run: Record, style: str) -> Mark:
    value, limit = _number(run["value"]), _number(run["limit"])
    figure = "No value" if math.isnan(value) else written(round(value, 2) if abs(value) >= 1 else value)
    lines = [f"Run {run['run']}, {_time(run):%Y-%m-%d %H:%M:%S}", f"{figure} {run['unit'] or ''}"]
    lines += [] if math.isnan(limit) else [f"Limit: {written(limit)}"]
    tip = "\n".join([*lines, "Breached" if _breached(run) else "Met"])
    return Mark(_time(run).strftime(style), value, figure, tip, alarming=_breached(run))


def _time(run: Record) -> datetime:
    """In the user's zone."""
    return datetime.fromisoformat(run["time"] or "").replace(tzinfo=UTC).astimezone()


def _number(text: str | None) -> float:
    return math.nan if text is None else float(text)


def _breached(run: Record) -> bool:
    return run["breached"] == "true"
