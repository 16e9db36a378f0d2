"""Table models over a domain's values and its word replacements."""

from collections.abc import Mapping, Sequence
from typing import Any

from PySide6.QtCore import QObject, Qt, Signal

from dfarchitect.designer import theme
from dfarchitect.designer.grids.model import ROOT, Index, Role, TextModel
from dfarchitect.designer.knowledge.domains.value_edits import Values, in_display_order, key_of, kind_of
from dfarchitect.designer.plain_text import tooltip
from dfarchitect.designer.status_marks import dot
from qkb.domains.model import Replacement

VALUE, STATUS, LEADS_TO, NOTE = range(4)


class TypedInModel(TextModel):
    """It changes nothing itself: its page is told what was typed, and shows the outcome."""

    typed = Signal(int, int, str)
    """The row, the column and the text."""

    def __init__(self, parent: QObject, columns: Sequence[str]) -> None:
        super().__init__(parent, columns)
        self.writable = True
        self.faults: Mapping[str, str] = {}
        """By the text of the first column."""
        self.positions: list[int] = []
        """In the domain, of the rows on show."""

    def flags(self, index: Index) -> Qt.ItemFlag:
        return super().flags(index) | (Qt.ItemFlag.ItemIsEditable if self.writable else Qt.ItemFlag.NoItemFlags)

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role in (Role.BackgroundRole, Role.ToolTipRole) and (fault := self.faults.get(self.text(index.row(), 0))):
            return theme.FAULTY.now if role == Role.BackgroundRole else tooltip(fault)
        return super().data(index, role)

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        if (text := " ".join(value.split())) != self.text(index.row(), index.column()):
            self.typed.emit(index.row(), index.column(), text)
        return True


class ValuesModel(TypedInModel):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent, ("value", "status", "leading value or correction", "note"))
        self._values: Values = ()
        self._order: list[int] = []
        self._nested = True

    def show_values(self, values: Values, search: str, kind: str) -> None:
        self.beginResetModel()
        if values is not self._values:
            self._values, self._order = values, in_display_order(values)
        shown, wanted = self._order, key_of(search)
        if kind:
            shown = [at for at in shown if kind_of(values[at]) == kind]
        if wanted:
            shown = [at for at in shown if wanted in key_of((v := values[at]).text) or wanted in key_of(v.correct_to)]
        self.positions, self._nested = shown, not kind
        self.endResetModel()

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.positions)

    def text(self, row: int, column: int) -> str:
        value = self._values[self.positions[row]]
        return kind_of(value).capitalize() if column == STATUS else value[column]

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = super().flags(index)
        return flags & ~Qt.ItemFlag.ItemIsEditable if index.column() == STATUS else flags

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        value = self._values[self.positions[index.row()]]
        if role == Role.DecorationRole and index.column() == STATUS:
            return dot(kind_of(value))
        if role == Role.DisplayRole and index.column() == VALUE and value.correct_to and self._nested:
            return f"      {value.text}"
        return super().data(index, role)


class ReplacementsModel(TypedInModel):
    """Its last row is empty, to type a new replacement in."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent, ("word", "replace with", "note"))

    def show_replacements(self, replacements: Sequence[Replacement], search: str) -> None:
        wanted = key_of(search)
        self.positions = [at for at, one in enumerate(replacements) if any(wanted in key_of(cell) for cell in one)]
        self.show([*(replacements[at] for at in self.positions), *[("", "", "")] * self.writable])

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        is_new = index.row() == len(self.positions)
        is_blank = index.column() == (0 if is_new else 1) and not self.text(index.row(), index.column())
        if is_blank and role == Role.DisplayRole:
            return "Type to add…" if is_new else "nothing: the word is removed"
        return theme.FAINT.now if is_blank and role == Role.ForegroundRole else super().data(index, role)
