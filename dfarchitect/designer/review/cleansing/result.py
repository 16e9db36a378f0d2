"""The Cleanse node's result under review, kept in step with the decisions."""

import time

from PySide6.QtCore import QObject, Signal

from dfarchitect.designer.pauses import pause_before
from dfarchitect.designer.review.cleansing.groups import Decided, Groups
from dfarchitect.designer.review.cleansing.records import table_of
from dfarchitect.designer.review.desk import Desk
from dfarchitect.designer.wording import failure
from dfarchitect.designer.worker.computing import ComputePreview, Rows
from dfarchitect.designer.worker.latest import Latest
from dfarchitect.designer.worker.protocol import Ended

_PAUSE_MS = 500
_QUICK_SECONDS = 3
_LAGGING = "Rules across fields are checked against your latest decisions when you rerun (F5) or export."


class Result(QObject):
    """A decision on a value shows at once. What follows from it for other fields takes another run of the node."""

    changed = Signal()
    busy_changed = Signal()

    def __init__(self, parent: QObject, desk: Desk) -> None:
        super().__init__(parent)
        self._desk = desk
        self.groups: Groups | None = None
        self.message = "Cleansing…"
        """Why there are no groups."""
        self.decided = self._asked_with = Decided(one.decision for one in desk.in_force)
        self._notes: list[str] = []
        self._started = self._seconds = 0.0
        self._loading: Latest[ComputePreview] = Latest(desk.tab.engine_worker, self._receive)
        self._pause = pause_before(self._load_when_free, self)
        desk.changed.connect(self._on_decisions)

    @property
    def busy(self) -> bool:
        return self._loading.busy

    @property
    def settled(self) -> bool:
        return not (self.busy or self._pause.isActive())

    @property
    def lags(self) -> bool:
        """Whether anything has been decided since the node was run."""
        return self.groups is not None and self.groups.computed_with is not self.decided

    @property
    def remark(self) -> str:
        return " ".join(self._notes + [_LAGGING] * (self.lags and self._seconds >= _QUICK_SECONDS))

    def load(self) -> None:
        document = self._desk.tab.document
        self._pause.stop()
        self._asked_with, self._started = self.decided, 0
        self._loading.submit(ComputePreview(document.job, document.path, self._desk.node, "values", True, False))
        if not self.groups:
            self.message = "Cleansing…"
            self.changed.emit()
        self.busy_changed.emit()

    def load_soon(self) -> None:
        if not (self.busy and self._asked_with is self.decided):
            self._pause.start(_PAUSE_MS)

    def stop(self) -> None:
        self._pause.stop()
        self._loading.stop()

    def release(self) -> None:
        self._pause.stop()
        self._loading.abandon()
        self.groups = None

    def _load_when_free(self) -> None:
        # Cancelling could cost the worker's process, and all that it has loaded.
        self._pause.start(_PAUSE_MS) if self.busy else self.load()

    def _on_decisions(self) -> None:
        before, self.decided = self.decided, Decided(one.decision for one in self._desk.in_force)
        if self.groups:
            self.groups.apply(self.decided)
        if self._seconds < _QUICK_SECONDS or before.on_records != self.decided.on_records:
            self.load_soon()
        self.changed.emit()

    def _receive(self, request: ComputePreview, message: object) -> None:
        self._started = self._started or time.monotonic()  # Its wait behind other work does not count.
        if isinstance(message, Rows):
            table, self._seconds = table_of(message), time.monotonic() - self._started
            self._notes = list(message.report.node(self._desk.node).notes)
            if message.total_rows > table.num_rows:
                self._notes.append(f"Only the first {table.num_rows:,} of {message.total_rows:,} values are listed.")
            self.groups = Groups(table, self._asked_with) if table.num_rows else None
            self.message = "No records reach this node."
            if self.groups:
                self.groups.apply(self.decided)
            self.changed.emit()
        elif isinstance(message, Ended):
            if message.problems or (message.stopped and not self.groups):
                self.groups = None
                stopped = "Stopped. Rerun (F5) starts again."
                self.message = (
                    failure("The node cannot be run:", message.problems, request.job) if message.problems else stopped
                )
                self.changed.emit()
            self.busy_changed.emit()
