"""The histogram of weights, and what dragging its cut-offs does to the node's settings."""

from pydantic import JsonValue
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QHBoxLayout, QPushButton, QVBoxLayout, QWidget

from dfarchitect.designer.plain_text import label
from dfarchitect.designer.review.desk import Desk
from dfarchitect.designer.review.match.cases import percent
from dfarchitect.designer.review.match.weight_chart import MATCH, MINIMUM, REVIEW, WeightChart, pairs_above
from dfarchitect.phrases import counted
from dfarchitect.review.summary import Charts
from qkb.own.policies import Rule

_SETTINGS = {REVIEW: "review_cutoff", MATCH: "match_cutoff"}
_UNMOVED = 0.05


class CutoffPanel(QWidget):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk = desk
        self._charts = Charts("weight", ())
        self.chart, self.effect, self.automatic = WeightChart(), label(wrap=True), QPushButton("Automatic")
        self.automatic.setToolTip("Let the node choose its cut-offs again.")
        self.automatic.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.rule = QComboBox()
        self.rule.setAccessibleName("Rule")
        self.rule.setToolTip("The rule whose minimum score the flag shows.")
        self.rule.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.rule.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.rule.setMaximumWidth(180)
        self.effect.setFixedHeight(2 * self.fontMetrics().lineSpacing() + 2)  # The chart must not move in a drag.
        foot = QHBoxLayout()
        foot.addWidget(self.effect, 1)
        foot.addWidget(self.automatic)
        foot.addWidget(self.rule)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(2)
        layout.addWidget(self.chart, 1)
        layout.addLayout(foot)
        self.chart.dragged.connect(self._describe)
        self.chart.dropped.connect(self._apply)
        self.automatic.clicked.connect(lambda: desk.set_settings("Made the cut-offs automatic", _UNSET))
        self.rule.activated.connect(self._follow_settings)
        desk.outdated.connect(self._follow_settings)

    def show_charts(self, charts: Charts) -> None:
        self._charts, chosen = charts, self.rule.currentText()
        self.rule.clear()
        self.rule.addItems([finder.label for finder in charts.finders] if charts.minimums else [])
        self.rule.setCurrentText(chosen)
        self._follow_settings()

    def _setting(self, name: str) -> JsonValue:
        job = self._desk.tab.document.job
        return job.node(self._desk.node).settings.get(name) if self._desk.node in job.ids else None

    def _settings(self) -> dict[str, JsonValue]:
        return {name: self._setting(setting) for name, setting in _SETTINGS.items()}

    def _rules(self) -> list[dict[str, JsonValue]]:
        """A policy's own, as the job has them now."""
        rules = self._setting("rules")
        return [rule for rule in rules if isinstance(rule, dict)] if isinstance(rules, list) else []

    def _minimum(self) -> float | None:
        """The chosen rule's. None if the rule is not in the node's settings, as those of a shared policy are not."""
        for rule in self._rules() if self._charts.minimums else ():
            if rule.get("name") == self.rule.currentText():
                value = rule.get("minimum_score", Rule.minimum_score)
                return value if isinstance(value, int | float) else self._charts.minimums[self.rule.currentIndex()]
        return None

    def _in_use(self) -> dict[str, float]:
        used = self._charts.cutoffs
        return {REVIEW: used.weight_of(used.review), MATCH: used.weight_of(used.match)} if used else {}

    def _follow_settings(self) -> None:
        used, weights, settings = self._charts.cutoffs, self._in_use(), self._settings()
        if used:
            weights |= {name: used.weight_of(p) for name, p in settings.items() if isinstance(p, float) and 0 < p < 1}
            weights[REVIEW] = min(weights.values())
        elif (minimum := self._minimum()) is not None:
            weights = {MINIMUM: minimum}
        self.rule.setVisible(self.rule.count() > 1 and bool(self._rules()))
        self.chart.show_bars(self._charts.histogram, weights)
        self.automatic.setVisible(bool(used) and any(value is not None for value in settings.values()))
        self._describe()

    def _describe(self) -> None:
        used, before, now, bars = self._charts.cutoffs, self._in_use(), self.chart.cutoffs, self.chart.bars
        if not used:
            self.effect.setText(self._effect_of_minimum())
        elif all(abs(before[name] - now[name]) < _UNMOVED for name in now):
            self.effect.setText(
                f"Pairs match from {percent(used.match)} likely, and are queued from {percent(used.review)}.\n"
                "Drag a flag to change that. ▼ is the pair on show."
            )
        else:
            more = {name: round(pairs_above(bars, now[name]) - pairs_above(bars, before[name])) for name in now}
            self.effect.setText(
                f"After a rerun, about {_change(more[MATCH])} would reach the match cut-off, "
                f"and {_change(more[REVIEW] - more[MATCH])} would lie between the two."
            )

    def _effect_of_minimum(self) -> str:
        if (now := self.chart.cutoffs.get(MINIMUM)) is None:
            return "The pairs that matched, by score. A shared policy's minimums are in the knowledge base."
        before, bars = self._charts.minimums[self.rule.currentIndex()], self.chart.bars
        if now == before:
            return "The pairs that matched, by score.\nDrag the flag to change the rule's minimum."
        if now < before:
            return f"After a rerun, the rule would also match the pairs that score from {now:g} to {before:g}."
        lost = round(pairs_above(bars, before) - pairs_above(bars, min(now, bars[-1].low)))
        return f"After a rerun, the rule would lose up to {counted(lost, 'pair')}."

    def _apply_minimum(self, minimum: float) -> None:
        name = self.rule.currentText()
        rules: list[JsonValue] = [
            rule | {"minimum_score": minimum} if rule.get("name") == name else rule for rule in self._rules()
        ]
        self._desk.set_settings(f"Moved the minimum score of {name} to {minimum:g}", {"rules": rules})

    def _apply(self, moved: str) -> None:
        used, weights = self._charts.cutoffs, self.chart.cutoffs
        if moved == MINIMUM:
            self._apply_minimum(weights[moved])
            return
        assert used is not None
        value, review = used.setting_for(weights[moved]), self._settings()[REVIEW]
        changes: dict[str, JsonValue] = {_SETTINGS[moved]: value}
        if moved == MATCH and isinstance(review, float) and review > value:
            changes[_SETTINGS[REVIEW]] = value
        elif moved == REVIEW and isinstance(match := self._settings()[MATCH], float):
            changes[_SETTINGS[REVIEW]] = min(value, match)  # Rounding must not put it above.
        self._desk.set_settings(f"Moved the {moved} cut-off to {weights[moved]:.1f}", changes)


_UNSET: dict[str, JsonValue] = dict.fromkeys(_SETTINGS.values())


def _change(pairs: int) -> str:
    return counted(abs(pairs), "more pair" if pairs > 0 else "fewer pair") if pairs else "as many pairs"
