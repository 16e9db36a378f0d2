"""The match page: joins the lists, the case, the commands and the charts to one computed match."""

from collections.abc import Callable, Collection, Mapping
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QFocusEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import QStackedWidget, QVBoxLayout, QWidget

from dfarchitect.designer import theme
from dfarchitect.designer.page_parts import Bar, notice, split, stack_up
from dfarchitect.designer.plain_text import ElidedLabel, label, tooltip
from dfarchitect.designer.review.desk import Desk
from dfarchitect.designer.review.match.case_list import Entry
from dfarchitect.designer.review.match.case_view import CaseView, name_of
from dfarchitect.designer.review.match.cases import Case, title_of
from dfarchitect.designer.review.match.key_button import KeyButton
from dfarchitect.designer.review.match.lists import Lists
from dfarchitect.designer.review.match.overview import Overview
from dfarchitect.designer.review.match.requests import ComputeReview, DiscardReview, Explain
from dfarchitect.designer.review.match.sitting import Ruling, Sitting, identities
from dfarchitect.designer.review.match.why_panel import WhyPanel
from dfarchitect.designer.review.page import RecordName, ReviewPage
from dfarchitect.designer.wording import MOST_PROBLEMS, failure
from dfarchitect.designer.worker.latest import Latest
from dfarchitect.designer.worker.planning import Outline
from dfarchitect.designer.worker.protocol import Ended
from dfarchitect.errors import UserError
from dfarchitect.review.match_review import MatchReview, ReviewFiles

_TIPS = {
    "A": "The two records, or all of the cluster's, are the same.",
    "R": "Never merge these records with each other.",
    "S": "Take the blue record, or the marked ones together, out of the cluster.",
    "M": "Make one cluster of the two records' clusters, whatever was decided before.",
    "V": "The blue record is the one that survives.",
    "Space": "Mark several records, to split them off together.",
    "P": "Keep the blue record in view, to compare it with any other.",
}


class MatchPage(ReviewPage):
    def __init__(self, desk: Desk) -> None:
        super().__init__(desk)
        self.sitting: Sitting | None = None
        self._work = Latest(desk.tab.engine_worker, self._receive)
        self.lists, self.case_view = Lists(self._describe), CaseView()
        self.why, self.overview = WhyPanel(desk.tab.engine_worker), Overview(desk)
        self.message, self.notes = notice(), label(role="warning", wrap=True)
        self.buttons = {
            key: KeyButton(self, key, text, perform, colour)
            for key, text, perform, colour in (
                ("A", "Accept", partial(self._decide, Sitting.accept), theme.GOOD),
                ("R", "Reject", partial(self._decide, Sitting.reject), theme.BAD),
                ("S", "Split off", partial(self._decide, Sitting.split), theme.BAD),
                ("M", "Merge clusters", partial(self._decide, Sitting.merge), theme.GOOD),
                ("V", "Survivor", partial(self._decide, Sitting.choose_survivor), theme.LINK),
                ("Space", "Mark", self._mark, theme.MUTED),
                ("P", "Pick", self._pick, theme.MUTED),
            )
        }
        self._pages = QStackedWidget()
        self._lay_out()
        self._connect()

    @property
    def busy(self) -> bool:
        return self._work.busy

    def load(self) -> None:
        document = self.desk.tab.document
        self._work.submit(ComputeReview(document.job, document.path, self.desk.node))
        self.message.setText("Matching…")
        self.busy_changed.emit()

    def stop(self) -> None:
        self._work.stop()

    def release(self) -> None:
        self._work.abandon()
        self._close_review()

    def describe_records(self, names: Collection[RecordName]) -> Mapping[RecordName, str]:
        if not self.sitting:
            return {}
        review = self.sitting.review
        records = {name: review.record(position) for name, position in review.positions_of(names).items()}
        return {name: f"{name_of(one, review)}: {title_of(one, review.summary)}" for name, one in records.items()}

    def show_files(self, files: ReviewFiles) -> None:
        review = MatchReview(files)
        self._replace_sitting(Sitting(review, self.desk.in_force))
        self._pages.setCurrentIndex(1)
        self.lists.show_review(review)
        self.overview.show_summary(files.summary)
        notes = files.summary.notes
        self.notes.setText("\n".join(notes[:MOST_PROBLEMS]))
        self.notes.setVisible(bool(notes))
        self._open_case()
        if self.isVisible():
            self.lists.view.setFocus()

    def focusInEvent(self, event: QFocusEvent) -> None:
        self.lists.view.setFocus()

    def _lay_out(self) -> None:
        keys = ElidedLabel("help")
        keys.set_text("↑ ↓ case    ← → record")
        for key, button in self.buttons.items():
            button.setToolTip(tooltip(_TIPS[key]))
        commands = Bar(*self.buttons.values(), None, keys)
        commands.setFixedHeight(commands.height() + 10)
        upper = QWidget()
        column = QVBoxLayout(upper)
        column.setContentsMargins(0, 0, 0, 0)
        column.setSpacing(0)
        column.addWidget(self.case_view, 1)
        column.addWidget(commands)
        charts = split(Qt.Orientation.Horizontal, {self.why: 520, self.overview: 520})
        right = split(Qt.Orientation.Vertical, {upper: 400, charts: 250})
        whole = split(Qt.Orientation.Horizontal, {self.lists: 320, right: 1040})
        whole.setStretchFactor(1, 1)
        self._pages.addWidget(self.message)
        self._pages.addWidget(whole)
        self.notes.hide()
        stack_up(self, self.notes, self._pages)

    def _connect(self) -> None:
        lists, grid = self.lists, self.case_view.grid
        lists.moved.connect(self._open_case)
        lists.sideways.connect(lambda step: self._choose(self.sitting.current + step) if self.sitting else None)
        grid.chosen.connect(self._choose)
        self.overview.sizes.chart.opened.connect(lists.show_size)
        self.why.answered.connect(self._place_pair)
        self.desk.changed.connect(self._restate)
        self.busy_changed.connect(self._show)
        self.desk.returned.connect(self._return_to)
        keys: dict[str, Callable[[], object]] = {
            "Ctrl+F": lists.start_search,
            "Esc": self._let_go,
            "Shift+Up": partial(grid.scroll_fields, -3),
            "Shift+Down": partial(grid.scroll_fields, 3),
            **{str(tab + 1): partial(lists.turn_to, tab) for tab in range(len(lists.views))},
        }
        for key, perform in keys.items():
            QShortcut(QKeySequence(key), self, perform, context=Qt.ShortcutContext.WidgetWithChildrenShortcut)

    def _receive(self, request: ComputeReview, message: object) -> None:
        match message:
            case Outline():
                self.desk.tab.review.adopt(request.job, message)
            case ReviewFiles():
                self.show_files(message)
            case Ended():
                if message.problems:
                    self._close_review()
                    self.message.setText(failure("Nothing to review:", message.problems, request.job))
                elif message.stopped:
                    self.message.setText("Stopped. Press F5 to try again.")
                    self.desk.said.emit("Stopped.")
                self.busy_changed.emit()

    def _close_review(self) -> None:
        self._replace_sitting(None)
        self.lists.show_review(None)
        self.notes.hide()
        self._pages.setCurrentWidget(self.message)

    def _replace_sitting(self, sitting: Sitting | None) -> None:
        earlier, self.sitting = self.sitting, sitting
        self.why.explain(None)
        if earlier:
            self.desk.tab.engine_worker.submit(DiscardReview(earlier.review.files), lambda _: None)

    def _describe(self, case: Case) -> Entry:
        assert self.sitting is not None
        return Entry(title_of(case.records[0], self.sitting.review.summary), case.remark, self.sitting.state_of(case))

    def _open_case(self) -> None:
        if self.sitting and self.lists.is_filled:
            self.sitting.open(self.lists.view.case())
            self._show()

    def _restate(self) -> None:
        if self.sitting:
            self.sitting.take(self.desk.in_force)
            for view in self.lists.views:
                view.restate()
            self._show()

    def _show(self) -> None:
        if (sitting := self.sitting) is None:
            return
        self.case_view.show_sitting(sitting)
        pair, cluster, record, review = bool(sitting.pair), sitting.is_on_cluster, sitting.record, sitting.review
        offered = {"A": pair or cluster, "R": pair or cluster, "S": cluster, "M": pair, "Space": cluster}
        for key, button in self.buttons.items():
            # The end of a rerun replaces the case, and a key pressed just then would decide on one not yet seen.
            button.setEnabled(offered.get(key, record is not None) and not self.busy)
        self.buttons["P"].setText("Let go" if sitting.picked else "Pick")
        if record and len(sitting.records) > 1:
            one, other = sorted((record, sitting.counterpart(sitting.current)), key=sitting.records.index)
            about = f"{name_of(one, review)} against {name_of(other, review)}"
            self.why.explain(
                Explain(review.files.folder, one.position, other.position), review.summary.charts.unit, about
            )
        else:
            self.why.explain(None, about="Pick a record (P), then go to any other." if record else "")

    def _place_pair(self) -> None:
        chart = self.overview.cutoffs.chart
        chart.pair = self.why.why.total if self.why.why else None
        chart.update()

    def _choose(self, index: int) -> None:
        if self.sitting and 0 <= index < len(self.sitting.records):
            self.sitting.current = index
            self._show()
        self.lists.view.setFocus()

    def _mark(self) -> None:
        if self.sitting and self.sitting.record:
            self.sitting.marked ^= {self.sitting.record.position}
            self._show()

    def _pick(self) -> None:
        if self.sitting:
            self.sitting.pick(None if self.sitting.picked else self.sitting.record)
            self._show()

    def _let_go(self) -> None:
        if self.sitting and self.lists.view.hasFocus():
            self.sitting.pick(None)
            self._show()
        self.lists.view.setFocus()

    def _decide(self, command: Callable[[Sitting], Ruling]) -> None:
        sitting, view = self.sitting, self.lists.view
        if not (sitting and sitting.case):
            return
        try:
            ruling = command(sitting)
        except UserError as error:
            self.desk.failed.emit(str(error))
            return
        place = (self.lists.tabs.currentIndex(), view.row, identities(sitting.case.records))
        if not self.desk.decide(*ruling, place):
            return
        was_picking = sitting.picked is not None
        sitting.pick(None)
        self._show()
        view.setFocus()
        if not was_picking and not view.move_on():
            self.desk.said.emit(f"{ruling.label}  ·  That was the last one. F5 reruns with your decisions")

    def _return_to(self, place: tuple[int, int, object]) -> None:
        """Unless a rerun or another order has put something else there."""
        tab, row, named = place
        view = self.lists.views[tab]
        if row < view.length and identities(view.case_at(row).records) == named:
            view.go_to(row)
            self.lists.turn_to(tab)
