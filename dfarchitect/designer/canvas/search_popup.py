"""The list that opens on the canvas to choose the next node."""

from collections.abc import Sequence

from PySide6.QtCore import QEvent, QObject, QPoint, QSize, Qt, Signal
from PySide6.QtGui import QHideEvent, QKeyEvent
from PySide6.QtWidgets import QApplication, QFrame, QListWidget, QListWidgetItem, QVBoxLayout, QWidget

from dfarchitect.designer import node_search, theme
from dfarchitect.designer.controls import line_edit
from dfarchitect.designer.plain_text import label
from dfarchitect.node.registry import node_types

_SIZE = QSize(290, 340)
_LIST_KEYS = (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_PageUp, Qt.Key.Key_PageDown)


class SearchPopup(QFrame):
    chosen = Signal(str)
    closed = Signal()

    def __init__(self, parent: QWidget, among: Sequence[str], likely: Sequence[str]) -> None:
        super().__init__(parent, Qt.WindowType.Popup)
        self._among, self._likely = among, likely
        self.found: list[str] = []
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setProperty("role", "card")
        self.setAccessibleName("Add a node")
        self.setFixedSize(_SIZE)
        self.search = line_edit("Search nodes", "Add a node: dedupe, merge, CSV…")
        self.entries = QListWidget()
        self.entries.setAccessibleName("Nodes")
        self.entries.setFrameShape(QFrame.Shape.NoFrame)
        self.entries.setIconSize(QSize(18, 18))
        self.entries.setUniformItemSizes(True)
        self.entries.setFocusProxy(self.search)
        self.entries.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.summary = label(role="help", wrap=True)
        self.summary.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.summary.setFixedHeight(3 * self.fontMetrics().lineSpacing() + 2)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(8, 8, 8, 6)
        for widget in (self.search, self.entries, self.summary):
            layout.addWidget(widget)
        self.search.textChanged.connect(self._list)
        self.search.returnPressed.connect(self._choose)
        self.search.installEventFilter(self)
        self.entries.setMouseTracking(True)
        self.entries.itemEntered.connect(self.entries.setCurrentItem)
        self.entries.currentRowChanged.connect(self._summarize)
        self.entries.itemClicked.connect(self._choose)
        self._list("")

    def open_at(self, point: QPoint) -> None:
        """With its search box at `point`, or as near as the screen allows."""
        screen = (QApplication.screenAt(point) or self.screen()).availableGeometry()
        x = max(min(point.x(), screen.right() - self.width()), screen.left())
        self.move(x, max(min(point.y() - 20, screen.bottom() - self.height()), screen.top()))
        self.show()
        self.search.setFocus()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.KeyPress and isinstance(event, QKeyEvent) and event.key() in _LIST_KEYS:
            self.entries.keyPressEvent(event)
            return True
        return False

    def hideEvent(self, event: QHideEvent) -> None:
        self.closed.emit()

    def _list(self, text: str) -> None:
        self.entries.clear()
        self.found = node_search.search(text, self._among, self._likely)
        for type_name in self.found:
            node_class = node_types()[type_name]
            entry = QListWidgetItem(theme.node_icon(node_class), node_class.title, self.entries)
            entry.setSizeHint(QSize(0, 24))
        self.entries.setCurrentRow(0)
        self._summarize()

    def _summarize(self) -> None:
        row = self.entries.currentRow()
        self.summary.setText(node_types()[self.found[row]].summary() if row >= 0 else "No node matches.")

    def _choose(self) -> None:
        if (row := self.entries.currentRow()) >= 0:
            self.close()
            self.chosen.emit(self.found[row])
