"""The searchable list of node types."""

from PySide6.QtCore import QEvent, QItemSelectionModel, QMimeData, QObject, QPoint, QSettings, QSize, Qt, Signal
from PySide6.QtGui import QDrag, QKeyEvent
from PySide6.QtWidgets import QTreeWidget, QTreeWidgetItem, QVBoxLayout, QWidget

from dfarchitect.designer import node_search, theme
from dfarchitect.designer.controls import line_edit
from dfarchitect.designer.drops import NODE_TYPE_MIME
from dfarchitect.designer.plain_text import label, tooltip
from dfarchitect.node.base import Category
from dfarchitect.node.registry import node_types, plugin_faults

_TYPE_NAME = Qt.ItemDataRole.UserRole
_OPEN_AT_FIRST = (Category.DATA_INPUTS, Category.QUALITY)


class _Tree(QTreeWidget):
    def startDrag(self, actions: Qt.DropAction) -> None:
        """It carries only the icon, beside the pointer: the whole row would hide the wire that lights up."""
        for entry in self.selectedItems():
            content = QMimeData()
            content.setData(NODE_TYPE_MIME, entry.data(0, _TYPE_NAME).encode())
            drag = QDrag(self)
            drag.setMimeData(content)
            drag.setPixmap(entry.icon(0).pixmap(QSize(28, 28), self.devicePixelRatio()))
            drag.setHotSpot(QPoint(-14, -14))
            drag.exec(Qt.DropAction.CopyAction)
        self.clearSelection()


class Palette(QWidget):
    chosen = Signal(str)

    def __init__(self, preferences: QSettings) -> None:
        super().__init__()
        self._preferences = preferences
        self.search = line_edit("Search nodes", "Search nodes (Ctrl+F)")
        self.search.setClearButtonEnabled(True)
        self.tree = _Tree()
        self.tree.setAccessibleName("Nodes")
        self.tree.setHeaderHidden(True)
        self.tree.setRootIsDecorated(False)
        self.tree.setExpandsOnDoubleClick(False)
        self.tree.setIndentation(12)
        self.tree.setIconSize(QSize(16, 16))
        self.tree.setDragDropMode(QTreeWidget.DragDropMode.DragOnly)
        self.tree.setProperty("role", "palette")
        self.entries: dict[str, QTreeWidgetItem] = {}
        self.headings = {category: self._add_category(category) for category in Category}
        self._open_categories()
        self._summary = label(role="help", wrap=True)
        self._summary.hide()
        layout = QVBoxLayout(self)
        layout.setContentsMargins(8, 8, 8, 8)
        for widget in (self.search, self.tree, self._summary):
            layout.addWidget(widget)
        for fault in plugin_faults():
            layout.addWidget(label(fault, "warning", wrap=True))
        self.search.textChanged.connect(self._filter)
        self.search.installEventFilter(self)
        self.tree.installEventFilter(self)
        self.tree.itemClicked.connect(self._toggle)
        self.tree.itemExpanded.connect(self._on_fold)
        self.tree.itemCollapsed.connect(self._on_fold)
        self.tree.itemDoubleClicked.connect(self._choose)
        self.tree.itemSelectionChanged.connect(self._summarize)

    def focus_search(self) -> None:
        self.search.setFocus()
        self.search.selectAll()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QKeyEvent) and event.type() == QEvent.Type.KeyPress:
            if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
                current = self.tree.currentItem()
                self._toggle(current) if watched is self.tree and current and not current.parent() else self._choose()
                return True
            if watched is self.search and event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down):
                self.tree.keyPressEvent(event)
                return True
        return False

    def _add_category(self, category: Category) -> QTreeWidgetItem:
        heading = QTreeWidgetItem(self.tree, [category.value])
        heading.setFlags(Qt.ItemFlag.ItemIsEnabled)
        font = heading.font(0)
        font.setBold(True)
        heading.setFont(0, font)
        for type_name, node_class in node_types().items():
            if node_class.category == category:
                entry = self.entries[type_name] = QTreeWidgetItem(heading, [node_class.title])
                entry.setIcon(0, theme.node_icon(node_class))
                entry.setData(0, _TYPE_NAME, type_name)
                entry.setToolTip(0, tooltip(node_class.summary()))
        if not heading.childCount():
            heading.setForeground(0, theme.FAINT.now)
            heading.setToolTip(0, "No node of this category is installed.")
        return heading

    def _open_categories(self) -> None:
        """Those that the user left open, or during a search all."""
        for category, heading in self.headings.items():
            left_open = self._preferences.value(f"palette/{category.name}", category in _OPEN_AT_FIRST, bool)
            heading.setExpanded(bool(self.search.text().strip() or left_open))
            self._mark(heading)

    def _toggle(self, item: QTreeWidgetItem) -> None:
        if item.childCount():
            item.setExpanded(not item.isExpanded())

    def _on_fold(self, heading: QTreeWidgetItem) -> None:
        self._mark(heading)
        if not self.search.text().strip():
            self._preferences.setValue(f"palette/{Category(heading.text(0)).name}", heading.isExpanded())

    def _mark(self, heading: QTreeWidgetItem) -> None:
        heading.setIcon(0, theme.icon("unfolded" if heading.isExpanded() and heading.childCount() else "folded"))

    def _filter(self, text: str) -> None:
        words, found = text.split(), node_search.search(text, self.entries)
        for type_name, entry in self.entries.items():
            entry.setHidden(type_name not in found)
        self._open_categories()
        for heading in self.headings.values():
            children = (heading.child(index) for index in range(heading.childCount()))
            heading.setHidden(bool(words) and all(child.isHidden() for child in children))
        self.tree.clearSelection()
        if words and found:
            self.tree.setCurrentItem(self.entries[found[0]], 0, QItemSelectionModel.SelectionFlag.ClearAndSelect)
        elif not found:
            self._tell("No node matches.")
        else:
            self._summarize()

    def _summarize(self) -> None:
        selected = self.tree.selectedItems()
        self._tell(node_types()[selected[0].data(0, _TYPE_NAME)].summary() if selected else "")

    def _tell(self, text: str) -> None:
        self._summary.setText(text)
        self._summary.setVisible(bool(text))

    def _choose(self) -> None:
        for entry in self.tree.selectedItems():
            self.chosen.emit(entry.data(0, _TYPE_NAME))
            self.search.clear()
            self.tree.clearSelection()
