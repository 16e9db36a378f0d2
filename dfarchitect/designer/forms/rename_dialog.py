"""Says which settings would follow a renamed column, before any does, and which cannot."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QTreeWidget, QTreeWidgetItem, QVBoxLayout, QWidget

from dfarchitect.designer.plain_text import label, one_line, tooltip
from dfarchitect.job.renaming import Carried
from dfarchitect.phrases import counted

_MOST_NAMED = 4
_WIDEST_COLUMN = 320


class RenameDialog(QDialog):
    def __init__(self, parent: QWidget, carried: Carried, *, in_file: bool) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("Use the New Name?" if carried.changes else "The Old Name Is Still Used")
        pairs = [f"‘{one_line(old)}’ is now ‘{one_line(new)}’" for old, new in carried.renames.items()]
        more = f", and {len(pairs) - _MOST_NAMED} more" if len(pairs) > _MOST_NAMED else ""
        start = "The source's header has changed: " if in_file else ""
        self.heading = label(f"{start}{', '.join(pairs[:_MOST_NAMED])}{more}.", "title", wrap=True)
        nodes = counted(len({change.node for change in carried.changes}), "node")
        question = f"Update {counted(len(carried.changes), 'setting')} in {nodes} to match?"
        caution = " Do so only if the column still holds the same thing." if in_file else ""
        self.changes = _table("Settings that would change", ["Now", "Will be"], carried.changes)
        self.left = _table("Settings that keep the old name", ["Stays", "Why"], carried.left)
        buttons = QDialogButtonBox()
        if carried.changes:
            buttons.addButton("&Update Them", QDialogButtonBox.ButtonRole.AcceptRole).setDefault(True)
        buttons.addButton("&Leave Them" if carried.changes else "Close", QDialogButtonBox.ButtonRole.RejectRole)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(16, 14, 16, 12)
        layout.setSpacing(10)
        layout.addWidget(self.heading)
        staying = "The old name stays in these places. No other file is changed."
        for words, table in ((question + caution, self.changes), (staying, self.left)):
            layout.addWidget(above := label(words, wrap=True))
            layout.addWidget(table)
            for part in (above, table):
                part.setVisible(table.topLevelItemCount() > 0)
        layout.addWidget(buttons)
        self.resize(920 if carried.left else 820, 480 if carried.changes and carried.left else 360)


def _table(name: str, last_headers: list[str], rows: Sequence[Sequence[str]]) -> QTreeWidget:
    table = QTreeWidget()
    table.setAccessibleName(name)
    table.setProperty("role", "boxed")
    table.setRootIsDecorated(False)
    table.setHeaderLabels(["Node", "Setting", *last_headers])
    for row in rows:
        item = QTreeWidgetItem(table, [one_line(text) for text in row])
        for column, text in enumerate(row):
            item.setToolTip(column, tooltip(text))
    for column in range(3):
        widest = max(table.sizeHintForColumn(column), table.header().sectionSizeHint(column))
        table.setColumnWidth(column, min(widest + 24, _WIDEST_COLUMN))
    return table
