"""A table model that reads only the cells on screen, from a memory-mapped Arrow file."""

from bisect import bisect_left
from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QAbstractTableModel, Qt
from PySide6.QtGui import QFont

from dfarchitect.browsing.figures import Change
from dfarchitect.browsing.kept import DROPPED, TWIN, before, changed
from dfarchitect.columns import INTEGER, NUMBER, TEXT
from dfarchitect.designer import theme
from dfarchitect.designer.grids.model import ROOT, Index, Role
from dfarchitect.designer.plain_text import one_line, tooltip
from dfarchitect.designer.worker.computing import Rows
from dfarchitect.node.ports import Cell
from dfarchitect.phrases import counted, spoken

if TYPE_CHECKING:
    import pyarrow as pa

Record = Mapping[str, str | None]
"""A row by column name, with every value as text."""
MISSING = "missing"
_NAMING_COLUMNS = 3
_TOOLTIP_FROM = 30
_TYPE_NAMES = {TEXT: "text", INTEGER: "whole number", NUMBER: "number"}


@dataclass(frozen=True)
class Drill:
    """A wish to see the rows behind a cell."""

    cell: Cell
    heading: str
    count: int | None
    """How many rows the cell promises, if it is a count."""


class RowsModel(QAbstractTableModel):
    def __init__(self, rows: Rows, table: "pa.Table | None" = None) -> None:
        """`table` stands in for the file."""
        import pyarrow as pa

        super().__init__()
        if table is None:
            with pa.memory_map(str(rows.file)) as source:
                table = pa.ipc.open_file(source).read_all()
            # The mapping outlives the name. Windows refuses, and there the file goes with its folder.
            with suppress(OSError):
                rows.file.unlink()
        self._source = rows, table
        order = self._column_order(table.column_names[: len(rows.types)], rows)
        self.table = table.select(order)
        self.names: list[str] = self.table.column_names
        self.added = [index for index, name in enumerate(self.names) if name in rows.added]
        self._columns = [*self.table.columns, *table.columns[len(order) :]]
        self._hidden = dict(zip(table.column_names[len(order) :], table.columns[len(order) :], strict=True))
        self.changes: dict[int, Change] = {}
        """By column, where the node changed any of these rows."""
        self.types, self._length = [rows.types[index] for index in order], int(table.num_rows)
        self.port, self.extent, self.total_rows = rows.port, rows.extent, rows.total_rows
        self.drillable = {*rows.port.counts, *rows.port.leads} if rows.extent == "whole" else set()
        """The columns whose cells lead to rows. A sample's figures lead nowhere."""
        self.marked: int | None = None
        """The column that a drill-down is about."""
        self._italic = QFont()
        self._italic.setItalic(True)

    def _column_order(self, names: list[str], rows: Rows) -> list[int]:
        return list(range(len(names)))

    def only(self, positions: Sequence[int]) -> "RowsModel":
        """A model of some of the rows, given in order."""
        import pyarrow as pa

        rows, table = self._source
        batches, start = [], 0
        for batch in table.to_batches():  # Taking from the table as a whole would first copy all of it.
            inside = positions[bisect_left(positions, start) : bisect_left(positions, start + len(batch))]
            batches.append(batch.take(pa.array([position - start for position in inside], pa.int64())))
            start += len(batch)
        return RowsModel(replace(rows, total_rows=len(positions)), table=pa.Table.from_batches(batches, table.schema))

    def value(self, row: int, column: int) -> str | None:
        value: str | None = self._columns[column][row].as_py()
        return value

    def is_changed(self, row: int, column: int) -> bool:
        return column in self.changes and self._hidden[changed(self.changes[column].number)][row].is_valid

    def before(self, row: int, column: int) -> str | None:
        """The old value of a changed cell."""
        value: str | None = self._hidden[before(self.changes[column].number)][row].as_py()
        return value

    @property
    def is_linked(self) -> bool:
        return TWIN in self._hidden

    def twin(self, row: int) -> int | None:
        """Where the same row is in the table that is shown beside this one."""
        return self._hidden[TWIN][row].as_py() if self.is_linked else None

    def twins_of(self, others: Sequence[int], most: int) -> list[int]:
        """The rows whose twins are these rows of the table beside this one."""
        import pyarrow as pa
        import pyarrow.compute as pc

        inside = pc.is_in(self._hidden[TWIN].combine_chunks(), pa.array(others, pa.int32()))
        rows: list[int] = pc.indices_nonzero(inside).slice(0, most).to_pylist()
        return rows

    def is_dropped(self, row: int) -> bool:
        return DROPPED in self._hidden and self._hidden[DROPPED][row].as_py()

    def describe(self, column: int) -> str:
        holds = _TYPE_NAMES.get(self.types[column], self.types[column].lower())
        text = f"{self.names[column]}: {holds}{', added by this node' if column in self.added else ''}"
        if change := self.changes.get(column):
            source = "" if change.source == change.column else f" from {change.source}"
            text += f"\nChanged{source} in {counted(change.cells, 'row')}"
        return text

    def record(self, row: int) -> Record:
        return {name: self.value(row, column) for column, name in enumerate(self.names)}

    def records(self) -> list[Record]:
        records: list[Record] = self.table.to_pylist()
        return records

    def records_where(self, column: str, value: str | None, most: int | None = None) -> list[Record]:
        import pyarrow as pa
        import pyarrow.compute as pc

        matching = self.table.filter(pc.equal(self.table[column], pa.scalar(value, pa.string())))
        records: list[Record] = matching.slice(0, most).to_pylist()
        return records

    def drill(self, row: Record, column: str = "", heading: str = "") -> Drill | None:
        """What a double-click on a cell asks for. Without `column`, or on a plain one, it stands for the row."""
        drilled = self.port.drilled_column(column)
        if drilled is None or (value := row[drilled]) is None:
            return None
        count = int(value) if drilled in self.port.counts else None
        return Drill(Cell(self.port.name, row, drilled), heading or self._heading(row, drilled), count)

    def _heading(self, row: Record, drilled: str) -> str:
        """Names the row by the columns that stand before its first count."""
        first = min((self.names.index(name) for name in self.port.counts), default=len(self.names))
        naming = [name for name in self.names[:first] if name != drilled][:_NAMING_COLUMNS]
        return "  ·  ".join(f"{spoken(name)}: {quoted(row[name])}" for name in [*naming, drilled])

    def leads_to_rows(self, row: int, column: int) -> bool:
        name, value = self.names[column], self.value(row, column)
        return name in self.drillable and value is not None and not (value == "0" and name in self.port.counts)

    @cached_property
    def bar_column(self) -> int | None:
        compared = self.port.counts and self.port.is_profile and self._length > 1
        return self.names.index(self.port.counts[0]) if compared else None

    def bar_share(self, row: int, column: int) -> float:
        return int(self.value(row, column) or 0) / self._longest_bar

    @cached_property
    def _longest_bar(self) -> int:
        import pyarrow.compute as pc

        return pc.max(self.table.column(self.bar_column).cast("int64")).as_py() or 1

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else self._length

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.names)

    def background(self, row: int, column: int) -> theme.Colour | None:
        if self.is_changed(row, column):
            return theme.DIFFERENT_CELL
        if self.is_dropped(row):
            return theme.FAULTY
        return theme.CHOSEN if column == self.marked else theme.NEW_CELL if column in self.added else None

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        row, column = index.row(), index.column()
        match role:
            case Role.DisplayRole:
                value = self.value(row, column)
                return MISSING if value is None else one_line(value)
            case Role.ForegroundRole if self.value(row, column) is None:
                return theme.FAINT.now
            case Role.ForegroundRole if self.leads_to_rows(row, column):
                return theme.LINK.now
            case Role.FontRole if self.value(row, column) is None:
                return self._italic
            case Role.BackgroundRole if colour := self.background(row, column):
                return colour.now
            case Role.TextAlignmentRole if self.types[column] in (INTEGER, NUMBER):
                return Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
            case Role.ToolTipRole if self.is_changed(row, column):
                return tooltip(f"Before: {quoted(self.before(row, column))}\nAfter: {quoted(self.value(row, column))}")
            case Role.AccessibleDescriptionRole if self.is_changed(row, column):
                return f"Changed from {quoted(self.before(row, column))}"
            case Role.ToolTipRole if self.is_dropped(row):
                return tooltip("This row did not come out.")
            case Role.ToolTipRole if len(value := self.value(row, column) or "") >= _TOOLTIP_FROM:
                return tooltip(value)
        return None

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> Any:
        if orientation == Qt.Orientation.Vertical:
            return str(section + 1) if role == Role.DisplayRole else None
        match role:
            case Role.DisplayRole:
                return self.names[section]
            case Role.BackgroundRole if section in self.added:
                return theme.NEW_HEADER.now
            case Role.BackgroundRole if section == self.marked:
                return theme.BAR.now
            case Role.ToolTipRole:
                return tooltip(self.describe(section))
        return None


class ClustersModel(RowsModel):
    """Gives the rows of a cluster one tint, and the next cluster another. Lone rows have none."""

    def _column_order(self, names: list[str], rows: Rows) -> list[int]:
        # The new columns come first, to be in view together with the names and addresses to compare.
        return sorted(range(len(names)), key=lambda index: names[index] not in rows.added)

    def background(self, row: int, column: int) -> theme.Colour | None:
        number: int = self._columns[-1][row].as_py()
        return theme.BANDS[(number - 1) % len(theme.BANDS)] if number else None


def model_of(rows: Rows) -> RowsModel:
    return ClustersModel(rows) if rows.port.kind == "clusters" else RowsModel(rows)


def quoted(value: str | None) -> str:
    """A value within a sentence, in quotation marks where its spaces would not be seen."""
    if value is None:
        return MISSING
    return value if value and value == value.strip() and value != MISSING else f"“{value}”"
