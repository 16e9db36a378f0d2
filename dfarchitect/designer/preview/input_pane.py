"""A node's input beside its output, with the selection and the scrolling linked where rows can be traced."""

from PySide6.QtCore import QItemSelection, QItemSelectionModel
from PySide6.QtWidgets import QCheckBox, QWidget

from dfarchitect.designer.controls import choice_box, choose, offer
from dfarchitect.designer.page_parts import Bar, stack_up
from dfarchitect.designer.plain_text import ElidedLabel, label, tooltip
from dfarchitect.designer.preview.browser import Browser
from dfarchitect.designer.preview.phrasing import extent_of
from dfarchitect.designer.preview.table_view import RowsView
from dfarchitect.designer.worker.browsing import Beside

_MOST_MIRRORED = 500
_UNLINKED = "This node makes new rows of these, or only looks things up in them, so the two tables scroll apart."


class InputPane(QWidget):
    def __init__(self, browser: Browser, output: RowsView) -> None:
        super().__init__()
        self._browser, self._output = browser, output
        self._is_following = False
        self.choice = choice_box("Input", {})
        self.extent = ElidedLabel("help")
        self.only_dropped = QCheckBox()
        self.only_dropped.setToolTip("Show only the rows of the input that are not on this output.")
        self.view = RowsView()
        self.view.setAccessibleName("Rows of the input")
        self._bar = Bar(label("Input", "title"), self.choice, self.extent, None, self.only_dropped)
        stack_up(self, self._bar, self.view)
        self.choice.activated.connect(lambda number: browser.show_input(Beside(number)))
        self.only_dropped.clicked.connect(self._choose)
        for leader, follower in ((output, self.view), (self.view, output)):
            leader.verticalScrollBar().valueChanged.connect(lambda _, a=leader, b=follower: self._scroll(a, b))
            leader.selected.connect(lambda a=leader, b=follower: self._select(a, b))

    def level_with(self, header_height: int) -> int:
        """The room to leave above an output's header of this height, for the two first rows to be level."""
        own = self.view.header.height()
        self._bar.setFixedHeight(max(self.choice.sizeHint().height() + 2, header_height - own))
        return self._bar.height() + own - header_height

    def refresh(self) -> None:
        browser, rows = self._browser, self._browser.input
        inputs = browser.rows.kept.inputs if browser.rows and browser.rows.kept else ()
        beside, dropped = browser.beside or Beside(), browser.browsed.dropped if browser.browsed else None
        offer(self.choice, {str(number): one.label for number, one in enumerate(inputs)})
        if inputs:
            choose(self.choice, str(beside.number))
        self.only_dropped.setVisible(dropped is not None)
        self.only_dropped.setText(f"Did not come out ({dropped or 0:,})")
        self.only_dropped.setChecked(beside.only_dropped)
        self.only_dropped.setEnabled(bool(dropped) or beside.only_dropped or not browser.has_all_rows)
        self.extent.set_text("Working…" if rows is None else extent_of(rows) + "  ·  not linked" * (dropped is None))
        if rows is not None and dropped is None:
            self.extent.setToolTip(tooltip(_UNLINKED))
        if rows is not self.view.rows:
            self._is_following = True
            self.view.show_rows(rows)
            self._is_following = False
            self._scroll(self._output, self.view)
            self._select(self._output, self.view)

    def _choose(self) -> None:
        self._browser.show_input(Beside(self.choice.currentIndex(), self.only_dropped.isChecked()))

    def _scroll(self, leader: RowsView, follower: RowsView) -> None:
        """The first row in sight that has a twin gets it beside itself. In another order, that would jump about."""
        browsed = self._browser.browsed
        if self._is_following or not (leader.rows and follower.rows and browsed and browsed.in_step):
            return
        top = leader.verticalScrollBar().value()
        for row in range(top, min(top + leader.verticalScrollBar().pageStep() + 1, leader.rows.rowCount())):
            if (twin := leader.rows.twin(row)) is not None:
                self._is_following = True
                follower.verticalScrollBar().setValue(twin - (row - top))
                self._is_following = False
                return

    def _select(self, leader: RowsView, follower: RowsView) -> None:
        rows, others = leader.rows, follower.rows
        if self._is_following or not (rows and others and rows.is_linked and others.is_linked):
            return
        twins, selection = QItemSelection(), leader.selectionModel().selection()
        parts = map(selection.at, range(selection.count()))
        chosen = [row for part in parts for row in range(part.top(), part.bottom() + 1)[:_MOST_MIRRORED]]
        # A row of the input may have come out several times.
        for twin in others.twins_of(chosen, _MOST_MIRRORED) if leader is self.view else set(map(rows.twin, chosen)):
            if twin is not None:
                twins.select(others.index(twin, 0), others.index(twin, others.columnCount() - 1))
        self._is_following = True
        follower.selectionModel().select(twins, QItemSelectionModel.SelectionFlag.ClearAndSelect)
        current = leader.currentIndex()
        if current.isValid() and (twin := rows.twin(current.row())) is not None:
            follower.verticalScrollBar().setValue(twin - (current.row() - leader.verticalScrollBar().value()))
        self._is_following = False
