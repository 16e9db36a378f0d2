"""The list of what every worker is doing or has waiting, and its button in the status bar."""

import re
import time
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QHeaderView,
    QProgressBar,
    QToolButton,
    QTreeWidget,
    QTreeWidgetItem,
    QVBoxLayout,
)

from dfarchitect.designer.controls import button
from dfarchitect.designer.job_tab import JobTab
from dfarchitect.designer.plain_text import label, one_line
from dfarchitect.designer.worker.client import Ticket, Worker
from dfarchitect.designer.worker.protocol import Request

if TYPE_CHECKING:
    from dfarchitect.designer.window import MainWindow

_LOOK_MS = 400
"""Looking now and then costs the workers nothing, and spares the eye the checks that are over at once."""
_TITLES = {
    "Browse": "Sort and filter the preview",
    "Check": "Check the job",
    "ClearCache": "Clear the cache",
    "ComputeDrill": "Find the rows behind a figure",
    "ComputeFirstRow": "Analyse",
    "ComputePreview": "Preview",
    "ComputeReview": "Prepare a review",
    "Describe": "Read an address directory",
    "Import": "Import an address directory",
    "ListChoices": "Count a column's values",
    "LookAtInput": "Make first choices",
    "SetUpMatching": "Set up a job from data",
    "SetUpNameAndAddress": "Set up a job from data",
    "Suggest": "Suggest settings",
    "SuggestFromRows": "Suggest settings",
    "Summarize": "Sum up the preview's columns",
    "WarmUp": "Start the engine",
}
_WORK, _JOB, _STATE, _PROGRESS, _TIME, _STOP = range(6)


class Work(NamedTuple):
    worker: Worker
    ticket: Ticket


def all_work() -> list[Work]:
    found = (Work(worker, ticket) for worker in list(Worker.living) for ticket in worker.tickets)
    return sorted(found, key=lambda work: work.ticket.submitted)


def title(request: Request) -> str:
    """A kind of work that has no title here goes by the words of its class."""
    kind = type(request).__name__
    what = _TITLES.get(kind) or re.sub(r"(?<=.)(?=[A-Z])", " ", kind).capitalize()
    if until := getattr(request, "until", None):
        return f"{what} up to {until}"
    return f"{what}: {node}" if isinstance(node := getattr(request, "node", None), str) else what


class WorkButton(QToolButton):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__()
        self._window = window
        self._dialog: WorkDialog | None = None
        self.setAutoRaise(True)
        self.setAccessibleName("Background work")
        self.setToolTip("Show the background work of all jobs (Alt+6)")
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.clicked.connect(self.open)
        timer = QTimer(self)
        timer.timeout.connect(self.refresh)
        timer.start(_LOOK_MS)
        self.refresh()

    def open(self) -> "WorkDialog":
        self._dialog = self._dialog or WorkDialog(self._window)
        self._dialog.show()
        self._dialog.activateWindow()
        self.refresh()
        return self._dialog

    def refresh(self) -> None:
        work = all_work()
        running = sum(one.ticket.started is not None for one in work)
        counts = [f"{n} {state}" for n, state in ((running, "running"), (len(work) - running, "waiting")) if n]
        self.setText(f"Background work: {', '.join(counts) or 'none'}")
        if self._dialog and self._dialog.isVisible():
            self._dialog.show_work(work)


class WorkDialog(QDialog):
    def __init__(self, window: "MainWindow") -> None:
        super().__init__(window)
        self.setWindowTitle("Background Work")
        self.resize(760, 280)
        self.rows: dict[Work, QTreeWidgetItem] = {}
        self.list = QTreeWidget()
        self.list.setAccessibleName("Background work")
        self.list.setProperty("role", "boxed")
        self.list.setHeaderLabels(["Work", "Job", "State", "Progress", "Time", ""])
        self.list.setRootIsDecorated(False)
        self.list.setSelectionMode(QTreeWidget.SelectionMode.NoSelection)
        self.list.header().setStretchLastSection(False)
        self.list.header().setSectionResizeMode(_WORK, QHeaderView.ResizeMode.Stretch)
        for column, width in ((_JOB, 160), (_STATE, 85), (_PROGRESS, 120), (_TIME, 60), (_STOP, 80)):
            self.list.setColumnWidth(column, width)
        self.summary = label(role="help")
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Close)
        buttons.rejected.connect(self.reject)
        layout = QVBoxLayout(self)
        for widget in (self.list, self.summary, buttons):
            layout.addWidget(widget)

    def show_work(self, work: list[Work]) -> None:
        """Rows stay while their work does, so that no Stop button is replaced under the pointer."""
        for ended in self.rows.keys() - set(work):
            self.list.takeTopLevelItem(self.list.indexOfTopLevelItem(self.rows.pop(ended)))
        for one in work:
            self._update(self.rows.get(one) or self._add(one), one.ticket)
        self.summary.setText("A stopped run leaves its outputs as they were." if work else "Nothing is running.")

    def _add(self, work: Work) -> QTreeWidgetItem:
        what = one_line(title(work.ticket.request))
        item = self.rows[work] = QTreeWidgetItem(self.list, [what, one_line(_job_of(work.worker))])
        bar, stop = QProgressBar(), button("Stop", partial(work.worker.cancel, work.ticket))
        bar.setAccessibleName(f"Progress of {what}")
        stop.setAccessibleName(f"Stop {what}")
        self.list.setItemWidget(item, _PROGRESS, bar)
        self.list.setItemWidget(item, _STOP, stop)
        return item

    def _update(self, item: QTreeWidgetItem, ticket: Ticket) -> None:
        is_running = ticket.started is not None
        item.setText(_STATE, "Stopping" if ticket.cancelled else "Running" if is_running else "Waiting")
        minutes, seconds = divmod(int(time.monotonic() - (ticket.started or ticket.submitted)), 60)
        item.setText(_TIME, f"{minutes}:{seconds:02}")
        self.list.itemWidget(item, _STOP).setEnabled(not ticket.cancelled)
        if isinstance(bar := self.list.itemWidget(item, _PROGRESS), QProgressBar):
            bar.setMaximum(0 if is_running and ticket.progress is None else 100)
            bar.setValue(round(100 * (ticket.progress or 0)))


def _job_of(owner: QObject | None) -> str:
    while owner and not isinstance(owner, JobTab):
        owner = owner.parent()
    return owner.document.name if isinstance(owner, JobTab) else ""
