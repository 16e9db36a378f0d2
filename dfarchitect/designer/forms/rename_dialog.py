"""Says which settings would follow a renamed column, before any does."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QTreeWidget, QTreeWidgetItem, QVBoxLayout, QWidget

from dfarchitect.designer.plain_text import label, one_line, tooltip
from dfarchitect.job.renaming import Carried
from dfarchitect.phrases import counted

_MOST_NAMED = 4
_WIDEST_COLUMN = 260


class RenameDialog(QDialog):
    def __init__(self, parent: QWidget, carried: Carried, *, in_file: bool) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("Use the New Name?")
        pairs = [f"‘{one_line(old)}’ is now ‘{one_line(new)}’" for old, new in carried.renames.items()]
        more = f", and {len(pairs) - _MOST_NAMED} more" if len(pairs) > _MOST_NAMED else ""
        start = "The source's header has changed: " if in_file else ""
        self.heading = label(f"{start}{', '.join(pairs[:_MOST_NAMED])}{more}.", "title", wrap=True)
        nodes = counted(len({change.node for change in carried.changes}), "node")
        question = f"Update {counted(len(carried.changes), 'setting')} in {nodes} to match?"
        caution = " Do so only if the column still holds the same thing." if in_file else ""
        self.changes = QTreeWidget()
        self.changes.setAccessibleName("Settings that would change")
        self.changes.setProperty("role", "boxed")
        self.changes.setRootIsDecorated(False)
        self.changes.setHeaderLabels(["Node", "Setting", "Now", "Will be"])
        for change in carried.changes:
            item = QTreeWidgetItem(self.changes, [one_line(text) for text in change])
            for column, text in enumerate(change):
                item.setToolTip(column, tooltip(text))
        for column in range(3):
            self.changes.setColumnWidth(column, min(self.changes.sizeHintForColumn(column) + 24, _WIDEST_COLUMN))
        buttons = QDialogButtonBox()
        buttons.addButton("&Update Them", QDialogButtonBox.ButtonRole.AcceptRole).setDefault(True)
        buttons.addButton("&Leave Them", QDialogButtonBox.ButtonRole.RejectRole)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(16, 14, 16, 12)
        layout.setSpacing(10)
        for part in (self.heading, label(question + caution, wrap=True), self.changes, buttons):
            layout.addWidget(part)
        self.resize(820, 360)
