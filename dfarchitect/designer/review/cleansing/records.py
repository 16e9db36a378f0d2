"""The records of the current group, read from the node's input when the cursor comes to rest."""

from contextlib import suppress

import pyarrow as pa
from PySide6.QtWidgets import QVBoxLayout, QWidget

from dfarchitect.cleansing.value_decisions import Group
from dfarchitect.designer.grids.keyed import KeyedGrid
from dfarchitect.designer.pauses import pause_before
from dfarchitect.designer.plain_text import ElidedLabel, one_line
from dfarchitect.designer.review.cleansing.models import RecordsModel
from dfarchitect.designer.review.desk import Desk
from dfarchitect.designer.wording import failure
from dfarchitect.designer.worker.computing import ComputeDrill, Rows
from dfarchitect.designer.worker.latest import Latest
from dfarchitect.designer.worker.protocol import Ended
from dfarchitect.node.ports import Cell
from dfarchitect.phrases import counted

_REST_MS = 120
_WIDEST_COLUMN, _COLUMN_GAP = 300, 14


def table_of(rows: Rows) -> pa.Table:
    with pa.memory_map(str(rows.file)) as source:
        table = pa.ipc.open_file(source).read_all()
    # The mapping outlives the name. Windows refuses, and there the file goes with its folder.
    with suppress(OSError):
        rows.discard()
    return table


class Records(QWidget):
    def __init__(self, desk: Desk) -> None:
        super().__init__()
        self._desk = desk
        self._group: Group | None = None
        self._row: dict[str, str | None] = {}
        self._reading: Latest[ComputeDrill] = Latest(desk.tab.engine_worker, self._receive)
        self._rest = pause_before(self._read, self)
        self.heading, self.model = ElidedLabel("title"), RecordsModel(self)
        self.grid = KeyedGrid(self.model, "Records", ())
        self.grid.horizontalHeader().setResizeContentsPrecision(30)
        self.grid.horizontalHeader().setMaximumSectionSize(_WIDEST_COLUMN)
        self.grid.setHorizontalScrollMode(KeyedGrid.ScrollMode.ScrollPerPixel)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(4)
        layout.addWidget(self.heading)
        layout.addWidget(self.grid, 1)

    @property
    def busy(self) -> bool:
        return self._rest.isActive() or self._reading.busy

    def present(self, group: Group | None, row: dict[str, str | None]) -> None:
        """`row` is the group as the node put it out; empty while that is being computed again."""
        if (group, row) == (self._group, self._row):
            return
        shown, self._group, self._row = self.model.group, group, row
        # When only some records have left the group, the others stay to be worked on until they are read again.
        if not (group and shown and group._replace(count=0) == shown._replace(count=0)):
            self.model.show_records(None, pa.table({}))
        self.grid.when_empty = "Reading…" if group else ""
        held = f"“{one_line(group.value)}”" if group and group.value else "no value"
        self.heading.set_text(f"{counted(group.count, 'record')} with {held} in {group.column}" if group else "Records")
        self._rest.start(_REST_MS) if row else self._rest.stop()

    def release(self) -> None:
        self._reading.abandon()
        self.present(None, {})

    def _read(self) -> None:
        if self._reading.busy:  # Cancelling could cost the worker's process, and all that it has loaded.
            self._rest.start(_REST_MS)
        else:
            document = self._desk.tab.document
            self._reading.submit(
                ComputeDrill(document.job, document.path, self._desk.node, Cell("values", self._row, "count"))
            )

    def _receive(self, request: ComputeDrill, message: object) -> None:
        is_current = request.cell.row is self._row
        if isinstance(message, Rows) and not is_current:
            message.discard()
        elif isinstance(message, Rows):
            row = max(self.grid.currentIndex().row(), 0)
            record = self.model.record(row) if self.model.rowCount() else ""
            self.model.show_records(self._group, table_of(message))
            self.grid.when_empty = "These records have changed since. Rerun (F5) to see them."
            for column in range(self.model.columnCount()):
                self.grid.resizeColumnToContents(column)
                self.grid.setColumnWidth(column, self.grid.columnWidth(column) + _COLUMN_GAP)
            if self.grid.hasFocus():
                self.grid.go_to(self.model.row_of(record, row))
        elif isinstance(message, Ended) and message.problems and is_current:
            self.grid.when_empty = failure("The records cannot be read:", message.problems, request.job)
            self.grid.viewport().update()
