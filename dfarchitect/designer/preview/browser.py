"""Holds how a table is sorted and filtered, and asks the worker for the rows and the figures that this gives."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from dfarchitect.browsing.figures import Summary
from dfarchitect.browsing.view import View
from dfarchitect.designer.pauses import pause_before
from dfarchitect.designer.preview.table_model import RowsModel, model_of
from dfarchitect.designer.worker.browsing import Beside, Browse, Browsed, Export, Exported, Summarize
from dfarchitect.designer.worker.client import Ticket, Worker
from dfarchitect.designer.worker.computing import Rows
from dfarchitect.designer.worker.latest import Latest
from dfarchitect.designer.worker.protocol import Ended
from dfarchitect.errors import Problem
from dfarchitect.job.model import Job
from dfarchitect.phrases import counted

_SUMMARY_PAUSE_MS = 200
"""Whoever goes straight on to another node does not wait for figures that nobody saw."""


class Browser(QObject):
    changed = Signal()
    """The view, the rows on show or the work under way."""
    summarized = Signal()
    more_wanted = Signal(bool)
    """The node must be previewed again, for its inputs or, if true, for all its rows."""
    said = Signal(str)
    export_failed = Signal(Problem)

    def __init__(self, parent: QObject, worker: Worker) -> None:
        super().__init__(parent)
        self.view = View()
        self.beside: Beside | None = None
        self.grouped = False
        self.rows: Rows | None = None
        """As they first came."""
        self.first: RowsModel | None = None
        self.shown: RowsModel | None = None
        self.shown_view = View()
        """The view that gave `shown`."""
        self.input: RowsModel | None = None
        self.browsed: Browsed | None = None
        self.summaries: dict[str, Summary] = {}
        self.fault = ""
        self._to_summarize: tuple[str, ...] = ()
        self._worker = worker
        self._browsing: Latest[Browse] = Latest(worker, self._receive)
        self._summarizing: Latest[Summarize] = Latest(worker, self._receive_summary)
        self._exports: list[Ticket] = []
        self._pause = pause_before(self._summarize_now, self)

    @property
    def busy(self) -> bool:
        return self._browsing.busy or self.is_exporting

    @property
    def is_exporting(self) -> bool:
        return bool(self._exports)

    @property
    def needs_all_rows(self) -> bool:
        return not self.view.is_plain or bool(self.beside and self.beside.only_dropped)

    @property
    def has_all_rows(self) -> bool:
        return bool(self.rows and self.rows.kept and self.rows.extent == "whole")

    def hold(self, rows: Rows, model: RowsModel) -> None:
        """Take new rows, and show them as the view says."""
        self._drop()
        self.rows, self.first = rows, model
        view = self.view.within(model.names)
        if view != self.view:
            self.said.emit("The sorting or filtering of a column that is no longer there was removed.")
        self.view = view
        if self.beside and rows.kept:
            inputs = rows.kept.inputs
            number = self.beside.number if self.beside.number < len(inputs) else 0
            self.beside = Beside(number, bool(inputs) and inputs[number].has_twins and self.beside.only_dropped)
        self._browse()

    def release(self) -> None:
        """Let go of the rows. The view stays for the next ones."""
        self._drop()
        self.changed.emit()

    def start_over(self) -> None:
        self.view, self.beside = View(), self.beside and Beside()
        self.release()

    def change(self, view: View) -> None:
        if view != self.view:
            self.view = view
            self._browse()

    def show_input(self, beside: Beside | None) -> None:
        self.beside = beside
        self._browse()

    def ask_for_all_rows(self) -> None:
        if self.rows and not self.has_all_rows:
            self.more_wanted.emit(True)

    def summarize(self, columns: tuple[str, ...]) -> None:
        """Sum up these columns of the rows on show, in this order and in the background."""
        self._to_summarize = columns
        self._pause.start(_SUMMARY_PAUSE_MS)

    def stop_summarizing(self) -> None:
        self._pause.stop()
        self._summarizing.abandon()

    def export(self, target: Path, job: Job, path: Path | None) -> None:
        assert self.rows is not None
        assert self.first is not None
        request = Export(self.rows, self.view, self.grouped, tuple(self.first.names), target, job, path)
        self.stop_summarizing()
        self._exports.append(self._worker.submit(request, partial(self._receive_export, request)))
        self.changed.emit()

    def stop(self) -> None:
        self.stop_summarizing()
        self._browsing.stop()
        for ticket in list(self._exports):
            self._worker.cancel(ticket)

    def _drop(self) -> None:
        self.stop_summarizing()
        self._browsing.abandon()
        self.rows = self.first = self.shown = self.input = self.browsed = None
        self.shown_view, self.summaries, self.fault = View(), {}, ""

    def _browse(self) -> None:
        self.stop_summarizing()
        self._browsing.abandon()
        self.fault = ""
        rows, kept = self.rows, self.rows and self.rows.kept
        beside = self.beside if kept and kept.inputs else None
        lacks_input = bool(kept and beside and not (kept.has_all_inputs or kept.inputs[beside.number].linked))
        lacks = rows is not None and (lacks_input or (self.needs_all_rows and not self.has_all_rows))
        if self.view.is_plain and (self.shown is None or not (kept and (kept.compared or beside))):
            self._show(self.first, self.view)
        if beside is None:
            self.input = None
        if rows and kept and not lacks and (kept.compared or beside or not self.view.is_plain):
            self._browsing.submit(Browse(rows, self.view, self.grouped, beside))
        self.changed.emit()
        if lacks:
            self.more_wanted.emit(self.needs_all_rows)

    def _show(self, model: RowsModel | None, view: View) -> None:
        if replace(view, sort=()) != replace(self.shown_view, sort=()):
            self.summaries = {}
        self.shown, self.shown_view, self.browsed = model, view, None

    def _receive(self, request: Browse, message: object) -> None:
        if isinstance(message, Browsed):
            model = model_of(message.rows) if message.rows else self.first
            assert model is not None
            model.changes = {model.names.index(change.column): change for change in message.changes}
            self._show(model, request.view)
            self.input = RowsModel(message.input) if message.input else None
            self.browsed = message
        elif isinstance(message, Ended):
            if message.problems or message.stopped:
                cause = message.problems[0].message if message.problems else "Stopped."
                self.fault = f"{cause} The rows are shown as they came, unsorted and unfiltered."
                self.view, self.input = View(), None
                self._show(self.first, self.view)
            self.changed.emit()

    def _summarize_now(self) -> None:
        columns = tuple(name for name in self._to_summarize if name not in self.summaries)
        if columns and self.rows and self.rows.kept and self.shown and not self.busy:
            self._summarizing.submit(Summarize(self.rows, self.shown_view, self.grouped, columns))

    def _receive_summary(self, request: Summarize, message: object) -> None:
        if isinstance(message, Summary):
            self.summaries[message.column] = message
            self.summarized.emit()
            if len(self._worker.tickets) > 1:  # Other work is waiting, and goes first.
                self._summarizing.abandon()
                self._pause.start(_SUMMARY_PAUSE_MS)
        elif isinstance(message, Ended) and message.problems:
            self.said.emit(f"The columns could not be summed up: {message.problems[0].message}")

    def _receive_export(self, request: Export, message: object) -> None:
        if isinstance(message, Exported):
            self.said.emit(
                " ".join([f"Wrote {counted(message.rows, 'row')} to {request.target.name}.", *message.notes])
            )
        elif isinstance(message, Ended):
            self._exports = [ticket for ticket in self._exports if ticket.request is not request]
            self.changed.emit()
            if message.stopped:
                self.said.emit("The export was stopped.")
            elif message.problems:
                self.export_failed.emit(message.problems[0])
