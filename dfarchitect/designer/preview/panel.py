"""The preview: which port it shows, how much of it, its warnings and its rows."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QHBoxLayout,
    QPushButton,
    QSizePolicy,
    QStackedWidget,
    QVBoxLayout,
    QWidget,
)

from dfarchitect.designer.checker import Checker
from dfarchitect.designer.plain_text import label
from dfarchitect.designer.preview.previewer import Previewer, Target
from dfarchitect.designer.preview.table_view import RowsView
from dfarchitect.designer.wording import counted, located
from dfarchitect.designer.worker.computing import Rows
from dfarchitect.designer.worker.protocol import Ended

_INVITATION = "Select a node and press F5 to see its rows."
_MOST_PROBLEMS = 5


class PreviewPanel(QWidget):
    def __init__(self, previewer: Previewer, checker: Checker) -> None:
        super().__init__()
        self._previewer, self._checker = previewer, checker
        self.shown: Rows | None = None
        self.title, self.extent = label(role="title"), label(role="help")
        self.extent.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.port = QComboBox()
        self.port.setAccessibleName("Output port")
        self.port.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.grouped = QCheckBox("Group clusters")
        self.grouped.setChecked(True)
        self.grouped.setToolTip("Clear this to see the rows in the order of the source.")
        self.load_all = QPushButton("Load all rows")
        self.warning, self.message = label(role="warning", wrap=True), label(role="help", wrap=True)
        self.message.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.message.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.view = RowsView()
        self._pages = QStackedWidget()
        self._pages.addWidget(self.message)
        self._pages.addWidget(self.view)

        self._bar = QWidget()
        self._bar.setFixedHeight(self.load_all.sizeHint().height() + 8)
        bar = QHBoxLayout(self._bar)
        bar.setContentsMargins(12, 0, 8, 0)
        bar.setSpacing(10)
        for widget in (self.title, self.port, self.extent, self.grouped, self.load_all):
            bar.addWidget(widget, widget is self.extent)
        layout = QVBoxLayout(self)
        layout.setContentsMargins(0, 0, 0, 0)
        layout.setSpacing(0)
        for part in (self._bar, self.warning, self._pages):
            layout.addWidget(part, part is self._pages)

        self.port.activated.connect(lambda: self._again(port=self.port.currentText()))
        self.grouped.clicked.connect(lambda: self._again())
        self.load_all.clicked.connect(lambda: self._again(whole=True))
        previewer.started.connect(self._on_start)
        previewer.arrived.connect(self._on_rows)
        previewer.ended.connect(self._on_end)
        previewer.outdated.connect(self._on_outdated)
        self._on_outdated()

    def preview(self, node_id: str) -> None:
        """Show a node, on the same port as before if it is the same node."""
        last = self._previewer.target
        ports = [port.name for port in self._checker.ports(node_id)[1]]
        port = last.port if last and last.node == node_id and last.port in ports else None
        self._previewer.start(Target(node_id, port, group_clusters=self.grouped.isChecked()))

    def _again(self, port: str | None = None, *, whole: bool = False) -> None:
        if last := self._previewer.target:
            whole = whole or (last.whole and port is None)
            self._previewer.start(Target(last.node, port or last.port, whole, self.grouped.isChecked()))

    def _on_start(self) -> None:
        target = self._previewer.target
        assert target is not None
        self.title.setText(self.fontMetrics().elidedText(target.node, Qt.TextElideMode.ElideRight, 260))
        self.port.clear()
        self.port.addItems([port.name for port in self._checker.ports(target.node)[1]])
        self.port.setCurrentText(target.port or "")
        self.port.setVisible(self.port.count() > 1)
        self._say("Working…")

    def _on_rows(self, rows: Rows) -> None:
        self.shown = rows
        self.grouped.setVisible(rows.kind == "clusters" and self.port.count() > 0)
        self.load_all.setVisible(rows.extent == "head")
        self._warn(*map(located, rows.warnings))
        self._pages.setCurrentWidget(self.view)
        self.view.show_rows(rows)
        assert self.view.rows is not None
        total, held = counted(rows.total_rows, "row"), self.view.rows.rowCount()
        extent = {"whole": total, "head": f"The first {total}", "sample": f"Sample of {total}"}[rows.extent]
        parts = [extent if held == rows.total_rows else f"The first {held:,} of {total}"]
        parts.append(counted(len(rows.types), "column") + (f", {len(rows.added)} new" if rows.added else ""))
        if not self.port.count():
            parts.append("what a run would write")
        self.extent.setText("  ·  ".join(parts))
        if rows.extent == "sample":
            self._warn("This is a sample, computed from the first rows only. The true result will replace it.")

    def _on_end(self, end: Ended) -> None:
        if end.problems:
            self._say("\n".join(["No preview:", *map(located, end.problems[:_MOST_PROBLEMS])]))
        elif end.stopped and self.shown is None:
            self._say("Stopped. Press F5 to try again.")
        elif end.stopped and self.shown and self.shown.extent == "sample":
            self._warn("Stopped. This is only a sample, and the true result may differ. Press F5 to get it.")

    def _on_outdated(self) -> None:
        edited = "This node or its input has changed. Press F5 to see its rows."
        self._say(edited if self._previewer.target else _INVITATION)

    def _say(self, text: str) -> None:
        self.shown = None
        self.view.show_rows(None)
        self.message.setText(text)
        self._pages.setCurrentWidget(self.message)
        self._bar.setVisible(self._previewer.target is not None)
        self.extent.clear()
        for widget in (self.warning, self.grouped, self.load_all):
            widget.hide()

    def _warn(self, *lines: str) -> None:
        self.warning.setText("\n".join(lines[:_MOST_PROBLEMS]))
        self.warning.setVisible(bool(lines))
