"""A compact table that copies as a spreadsheet does."""

import csv
import io

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import (
    QApplication,
    QHeaderView,
    QTableView,
)

from dfarchitect.designer.grids.model import TextModel


class Grid(QTableView):
    def __init__(self, model: TextModel, name: str) -> None:
        super().__init__()
        self._model = model
        self.setModel(model)
        self.setAccessibleName(name)
        self.setWordWrap(False)
        self.setProperty("role", "boxed")
        self.verticalHeader().hide()
        self.verticalHeader().setMinimumSectionSize(0)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 6)
        header = self.horizontalHeader()
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        header.setHighlightSections(False)
        header.setStretchLastSection(True)
        self.setTabKeyNavigation(False)

    def fit_columns(self) -> None:
        """Shows every cell whole, scrolling sideways if need be."""
        self.horizontalHeader().setStretchLastSection(False)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)

    def selected_rows(self) -> list[int]:
        selection = self.selectionModel().selection()
        parts = (selection.at(at) for at in range(selection.count()))
        return sorted({row for part in parts for row in range(part.top(), part.bottom() + 1)})

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            self._copy()
        else:
            super().keyPressEvent(event)

    def _copy(self) -> None:
        selection = self.selectionModel().selection()
        parts = [selection.at(at) for at in range(selection.count())]
        columns = sorted({column for part in parts for column in range(part.left(), part.right() + 1)})
        text = io.StringIO()
        rows = ([self._model.text(row, column) for column in columns] for row in self.selected_rows())
        csv.writer(text, "excel-tab", lineterminator="\n").writerows(rows)
        QApplication.clipboard().setText(text.getvalue().removesuffix("\n"))
