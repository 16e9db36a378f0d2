"""The rows behind a cell, under a heading that says which cell it was."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QPushButton, QStackedWidget, QWidget

from dfarchitect.designer import theme
from dfarchitect.designer.page_parts import Bar, notice, stack_up
from dfarchitect.designer.plain_text import ElidedLabel, label
from dfarchitect.designer.preview.table_model import Drill, RowsModel
from dfarchitect.designer.preview.table_page import KEY_EVENTS, TablePage
from dfarchitect.designer.wording import failure
from dfarchitect.designer.worker.computing import Rows
from dfarchitect.designer.worker.protocol import Ended

if TYPE_CHECKING:
    from dfarchitect.designer.job_tab import JobTab


class DrillPage(QWidget):
    left = Signal()

    def __init__(self, tab: "JobTab") -> None:
        super().__init__()
        driller = self._driller = tab.driller
        self._document = tab.document
        self._expected: int | None = None
        self.back = QPushButton(theme.icon("back"), "Back")
        self.back.setToolTip("Return to where you were (Esc)")
        self.heading, self.extent = ElidedLabel("title"), label(role="help")
        self.warning, self.message = label(role="warning", wrap=True), notice()
        self.table = TablePage(tab)
        self.view = self.table.view
        self._pages = QStackedWidget()
        self._pages.addWidget(self.message)
        self._pages.addWidget(self.table)
        bar = Bar(self.back, self.heading, self.extent, None, self.table.tools)
        stack_up(self, bar, self.table.chips, self.warning, self._pages)
        self.table.browser.changed.connect(lambda: self.extent.setText(self.table.extent() if self.view.rows else ""))
        self.back.clicked.connect(self.left)
        keys = QShortcut(self)
        keys.setContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
        keys.setKeys([QKeySequence(name) for name in ("Esc", "Backspace", "Alt+Left")])
        keys.activated.connect(self.left)
        driller.arrived.connect(self._on_rows)
        driller.ended.connect(self._on_end)

    def event(self, event: QEvent) -> bool:
        return (event.type() in KEY_EVENTS and self.table.takes_key(event)) or super().event(event)

    def open(self, drill: Drill) -> None:
        self.clear()
        self._expected, self.table.marked = drill.count, drill.cell.row.get("column")
        self.heading.set_text(drill.heading)
        self.message.setText("Finding the rows…")
        self.back.setFocus()
        self._driller.start(drill.cell)

    def clear(self) -> None:
        self._driller.abandon()
        self.table.commands.forget_export()  # Or the next drill's rows would be written in place of these.
        self.table.browser.start_over()
        self.warning.hide()
        self._pages.setCurrentWidget(self.message)

    def _on_rows(self, rows: Rows) -> None:
        self._pages.setCurrentWidget(self.table)
        self.table.browser.hold(rows, RowsModel(rows))
        if self.back.hasFocus():
            self.view.setFocus()
        if self._expected not in (None, rows.total_rows):
            self.warning.setText(f"The count was {self._expected:,}, so the data has changed. Press F5 to count again.")
            self.warning.show()

    def _on_end(self, end: Ended) -> None:
        if end.problems:
            self.message.setText(failure("The rows could not be found:", end.problems, self._document.job))
        elif end.stopped:
            self.message.setText("Stopped.")
