"""Lists a database's tables, and the columns of the one selected."""

from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QGridLayout,
    QListWidget,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)

from dfarchitect.designer.connections.requests import ListColumns, ListTables
from dfarchitect.designer.controls import line_edit
from dfarchitect.designer.plain_text import label
from dfarchitect.designer.worker.client import Worker
from dfarchitect.designer.worker.errand import Errand


class TableBrowser(QDialog):
    picked = Signal(str, str)
    """A table and its schema, which is empty for the default one."""

    def __init__(self, parent: QWidget, worker: Worker, database: str | Path) -> None:
        super().__init__(parent)
        self._database, self.errand = database, Errand(self, worker)
        self._found: list[tuple[str, str | None]] = []
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle(f"Tables of {database.name if isinstance(database, Path) else database}")
        self.resize(680, 440)
        self.search = line_edit("Search", "Find a table")
        self.search.textChanged.connect(self._filter)
        self.tables = QListWidget()
        self.tables.setAccessibleName("Tables")
        self.tables.currentRowChanged.connect(self._select)
        self.tables.itemDoubleClicked.connect(self.accept)
        self.columns = QTreeWidget()
        self.columns.setAccessibleName("Columns")
        self.columns.setProperty("role", "boxed")
        self.columns.setHeaderLabels(["Column", "Type"])
        self.columns.setRootIsDecorated(False)
        self.columns.setColumnWidth(0, 170)
        self.status = label("Connecting…", "help", wrap=True)
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        self._ok = buttons.button(QDialogButtonBox.StandardButton.Ok)
        self._ok.setEnabled(False)
        layout = QGridLayout(self)
        layout.addWidget(self.search, 0, 0)
        layout.addWidget(self.tables, 1, 0)
        layout.addWidget(self.columns, 0, 1, 2, 1)
        layout.addWidget(self.status, 2, 0, 1, 2)
        layout.addWidget(buttons, 3, 0, 1, 2)
        layout.setColumnStretch(0, 2)
        layout.setColumnStretch(1, 3)
        self.errand.send(ListTables(database), self._show_tables, self.status.setText)

    def accept(self) -> None:
        name, schema = self._found[self.tables.currentRow()]
        self.picked.emit(name, schema or "")
        super().accept()

    def _show_tables(self, found: list[tuple[str, str | None]]) -> None:
        self._found = found
        self.tables.addItems([f"{schema}.{name}" if schema else name for name, schema in found])
        self._show_count()
        self._filter()

    def _show_count(self) -> None:
        self.status.setText(f"Tables and views: {len(self._found):,}")

    def _filter(self) -> None:
        for row in range(self.tables.count()):
            self.tables.setRowHidden(row, self.search.text().casefold() not in self.tables.item(row).text().casefold())
        shown = [row for row in range(self.tables.count()) if not self.tables.isRowHidden(row)]
        if self.tables.currentRow() not in shown:
            self.tables.setCurrentRow(shown[0] if shown else -1)

    def _select(self, row: int) -> None:
        self.columns.clear()
        self.errand.abandon()
        self._show_count()  # In place of an error about the table before.
        self._ok.setEnabled(row >= 0)
        if row >= 0:
            self.errand.send(ListColumns(self._database, *self._found[row]), self._show_columns, self.status.setText)

    def _show_columns(self, columns: list[tuple[str, str]]) -> None:
        self.columns.addTopLevelItems([QTreeWidgetItem(list(column)) for column in columns])
