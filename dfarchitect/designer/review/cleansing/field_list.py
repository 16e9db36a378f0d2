"""The cleansed fields, each under its domain's name, with how many of its records wait for a decision."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTreeWidgetItem

from dfarchitect.designer import theme
from dfarchitect.designer.plain_text import one_line, tooltip
from dfarchitect.designer.review.cleansing.groups import CleansedField, Groups
from dfarchitect.designer.status_marks import dot
from dfarchitect.designer.viewers.side_list import SideList
from qkb.domains.model import value_key
from qkb.domains.verdict import CORRECT, INVALID, NEW, SUGGESTED

_NOTEWORTHY = (SUGGESTED, INVALID, NEW)
_KEYS = "Ctrl+Up and Ctrl+Down go to another domain."


class FieldList(SideList):
    def __init__(self) -> None:
        super().__init__("Domains", (), 270)
        self.setProperty("role", "boxed")
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setAccessibleDescription(_KEYS)
        self.setToolTip(_KEYS)
        self._fields: list[CleansedField] = []

    def present(self, groups: Groups) -> None:
        if groups.fields != self._fields:
            self._fields = groups.fields
            self.blockSignals(True)
            self.clear()
            self.entries = [QTreeWidgetItem(self, [one_line(self._title(field))]) for field in groups.fields]
            self.go_to(0)
            self.blockSignals(False)
        for field, entry, counts in zip(groups.fields, self.entries, groups.tally(), strict=True):
            first = next((status for status in _NOTEWORTHY if counts[status]), None)
            entry.setIcon(0, dot(first or CORRECT))
            entry.setText(1, f"{counts[first]:,} {first.lower()}" if first else "")
            entry.setTextAlignment(1, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
            entry.setForeground(1, theme.MUTED.now)
            lines = [f"Column {field.column}, domain {field.domain}", *(f"{s}: {n:,}" for s, n in counts.items())]
            for column in (0, 1):
                entry.setToolTip(column, tooltip("\n".join(lines)))

    def go_to_first_open(self, groups: Groups) -> None:
        tally = groups.tally()
        self.go_to(next((at for status in _NOTEWORTHY for at, counts in enumerate(tally) if counts[status]), 0))

    def _title(self, field: CleansedField) -> str:
        is_shared = sum(value_key(other.domain) == value_key(field.domain) for other in self._fields) > 1
        return f"{field.domain} ({field.column})" if is_shared else field.domain
