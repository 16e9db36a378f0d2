"""Requests on a preview's kept rows: sorting and filtering them, summing up their columns, and exporting them."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from dfarchitect.browsing.figures import Change, Span, ValueList
from dfarchitect.browsing.kept import TWIN, Kept
from dfarchitect.browsing.view import View
from dfarchitect.designer.worker.arrow_files import arrow_file, with_cluster_numbers
from dfarchitect.designer.worker.computing import Rows
from dfarchitect.designer.worker.protocol import Request, Staged, Task
from dfarchitect.engine.control import CancelledError
from dfarchitect.engine.table import ROW
from dfarchitect.job.model import Job
from dfarchitect.job.plan import make_plan
from dfarchitect.node.ports import OutputPort

if TYPE_CHECKING:
    import pyarrow as pa

    from dfarchitect.browsing.selection import Selection

MOST_VALUES = 300


class Beside(NamedTuple):
    """Which input to show beside the output."""

    number: int = 0
    only_dropped: bool = False


@dataclass(frozen=True)
class Browsed:
    rows: Rows | None
    """None where the rows as they first came will do."""
    changes: tuple[Change, ...]
    changed_rows: int
    """Among all the kept rows."""
    doubts: tuple[str, ...]
    input: Rows | None = None
    dropped: int | None = None
    """How many rows of that input did not come out, if its rows are linked."""
    in_step: bool = False
    """Whether the rows and their twins in that input stand in the same order."""

    def discard(self) -> None:
        for rows in filter(None, (self.rows, self.input)):
            rows.discard()


@dataclass(frozen=True)
class Choices:
    values: ValueList
    span: Span | None


@dataclass(frozen=True)
class Exported:
    rows: int
    notes: tuple[str, ...]


@dataclass(frozen=True)
class OnKeptRows(Request):
    rows: Rows
    """As they first came."""
    view: View
    grouped: bool

    @property
    def kept(self) -> Kept:
        assert self.rows.kept is not None
        return self.rows.kept

    @contextmanager
    def selection(self, task: Task) -> Iterator["Selection"]:
        from dfarchitect.browsing.kept_rows import KeptRows
        from dfarchitect.browsing.selection import Selection
        from dfarchitect.engine.local import LocalSteps

        clusters = self.rows.port.kind == "clusters"
        try:
            with LocalSteps(cancellation=task.cancellation) as steps:
                yield Selection(KeptRows(steps, self.kept), self.view, clusters=clusters, grouped=self.grouped)
        except Exception as error:
            if task.cancellation.asked:  # An interrupted query raises an error of DuckDB's.
                raise CancelledError from error
            raise


@dataclass(frozen=True)
class Browse(OnKeptRows):
    """Tells what was Browsed."""

    beside: Beside | None

    def perform(self, task: Task) -> None:
        from dfarchitect.browsing.selection import CLUSTERED
        from dfarchitect.engine.preview import MAX_ROWS

        with self.selection(task) as selection:
            total, changes = selection.counts()
            changed = selection.rows.changes
            found = Browsed(None, changes, changed.rows if changed else 0, tuple(selection.doubts()))
            if changes or self.beside or not self.view.is_plain:
                table = selection.as_text([change.number for change in changes], MAX_ROWS)
                if self.beside:
                    table, found = self._with_input(task, selection, self.beside, table, found)
                if self.rows.port.kind == "clusters":
                    table = with_cluster_numbers(table, table[CLUSTERED])
                found = replace(
                    found, rows=replace(self.rows, file=arrow_file(table, task), total_rows=total, beside={})
                )
        task.tell(found)

    def _with_input(
        self, task: Task, selection: "Selection", beside: Beside, output: "pa.Table", found: Browsed
    ) -> tuple["pa.Table", Browsed]:
        import pyarrow.compute as pc

        from dfarchitect.browsing.inputs import are_in_step, input_rows, origins_of
        from dfarchitect.engine.preview import MAX_ROWS

        follows = selection.grouped or not self.view.is_plain
        origins = origins_of(selection.rows, beside.number, output[ROW])
        ids = origins if follows else None
        shown = input_rows(selection.rows, beside.number, MAX_ROWS, ids, only_dropped=beside.only_dropped)
        table = shown.rows
        if origins is not None:
            table = table.append_column(TWIN, pc.index_in(table[ROW], origins))
            output = output.append_column(TWIN, pc.index_in(origins, table[ROW]))
            found = replace(found, in_step=are_in_step(output[TWIN]))
        file = arrow_file(table, task)
        rows = Rows(file, shown.total, self.rows.extent, OutputPort(), shown.types, (), (), self.rows.report)
        return output, replace(found, input=rows, dropped=shown.dropped)


@dataclass(frozen=True)
class Summarize(OnKeptRows):
    """Tells a Summary for each column in turn."""

    columns: tuple[str, ...]

    def perform(self, task: Task) -> None:
        from dfarchitect.browsing.summaries import summary_of

        with self.selection(task) as selection:
            shown = selection.table()
            for column in self.columns:
                task.tell(summary_of(selection.rows, shown, column))


@dataclass(frozen=True)
class ListChoices(OnKeptRows):
    """Tells the Choices for a column's filter."""

    column: str
    containing: str

    def perform(self, task: Task) -> None:
        from dfarchitect.browsing.summaries import list_values, span_of

        with self.selection(task) as selection:
            rows, shown = selection.rows, selection.table()
            values = list_values(rows, shown, self.column, MOST_VALUES, self.containing)
            task.tell(Choices(values, span_of(rows, rows.table, self.column)))


@dataclass(frozen=True)
class Export(OnKeptRows):
    """Tells what was Exported."""

    columns: tuple[str, ...]
    target: Path
    job: Job
    path: Path | None

    def perform(self, task: Task) -> None:
        from dfarchitect.engine.exporting import export

        plan = make_plan(self.job, self.path)
        with self.selection(task) as selection:
            table = selection.in_order(self.columns)
            notes = export(plan, selection.rows.steps, table, self.target, lambda path: task.tell(Staged(path)))
        task.tell(Exported(table.rows, tuple(notes)))
