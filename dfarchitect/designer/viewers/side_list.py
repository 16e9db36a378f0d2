"""The list at the left of a viewer, from which its subject is chosen."""

from collections.abc import Iterable

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QHeaderView, QTreeWidget, QTreeWidgetItem

from dfarchitect.designer import theme
from dfarchitect.designer.plain_text import one_line, tooltip


class SideList(QTreeWidget):
    def __init__(self, title: str, entries: Iterable[tuple[str, str]], width: int) -> None:
        """Each entry is a name, and a word to stand beside it."""
        super().__init__()
        self.setAccessibleName(title)
        self.setProperty("role", "side")
        self.setFixedWidth(width)
        self.setColumnCount(2)
        self.setHeaderHidden(True)
        self.setIconSize(QSize(14, 14))
        self.setRootIsDecorated(False)
        self.setAllColumnsShowFocus(True)
        self.header().setStretchLastSection(False)
        self.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.header().setSectionResizeMode(1, QHeaderView.ResizeMode.ResizeToContents)
        self.entries: list[QTreeWidgetItem] = []
        for name, aside in entries:
            entry = QTreeWidgetItem(self, [one_line(name), aside])
            entry.setToolTip(0, tooltip(name))
            entry.setForeground(1, theme.MUTED.now)
            entry.setTextAlignment(1, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
            self.entries.append(entry)

    @property
    def place(self) -> int:
        return self.currentIndex().row()

    def go_to(self, place: int) -> None:
        self.setCurrentItem(self.entries[place])
