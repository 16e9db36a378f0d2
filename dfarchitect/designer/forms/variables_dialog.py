"""The dialog that edits a job's variables, and shows where each is used."""

from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QHeaderView,
    QListWidget,
    QMenu,
    QPushButton,
    QTableWidget,
    QTableWidgetItem,
    QVBoxLayout,
    QWidget,
)

from dfarchitect.designer import theme
from dfarchitect.designer.controls import button, in_line
from dfarchitect.designer.document import Document
from dfarchitect.designer.plain_text import Button, ask, label, one_line, tooltip
from dfarchitect.designer.wording import setting_label
from dfarchitect.errors import JobError
from dfarchitect.job.relocation import path_from
from dfarchitect.job.variable_edits import Use, uses_in, with_variables
from dfarchitect.job.variables import RUN_DATE, with_built_ins
from dfarchitect.phrases import counted

_HELP = (
    "Write ${name} in a setting to use a variable. A scheduled or headless run can give it another value. "
    "If you rename one here, the settings that use it follow."
)
_NAME, _VALUE, _USED = range(3)
_ORIGINAL = Qt.ItemDataRole.UserRole
"""Of a name: the one that the job's settings know the variable by."""


class VariablesDialog(QDialog):
    def __init__(self, parent: QWidget, document: Document) -> None:
        super().__init__(parent)
        self._document, job = document, document.job
        self._uses = uses_in(job)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("Variables")
        self.resize(700, 500)
        self.table = QTableWidget(0, 3)
        self.uses, self._uses_title = QListWidget(), label(role="title")
        self.error = label(role="error", wrap=True)
        self.add = button("&Add", self._add)
        self.remove = button("&Remove", self._remove)
        self.browse = QPushButton("&Browse")
        self.browse.setAutoDefault(False)
        self.browse.setMenu(menu := QMenu(self.browse))
        menu.addAction("For a &File…", self.browse_for_file)
        menu.addAction("For a F&older…", self.browse_for_folder)
        self._lay_out()
        self._undefined = [name for name in self._uses if name not in with_built_ins(job.variables)]
        for name, value in (job.variables | dict.fromkeys(self._undefined, "")).items():
            self._append(name, value, name)
        if not self.table.rowCount():
            self._append("", "", None)
        self.table.itemChanged.connect(self._refresh)
        self.table.currentCellChanged.connect(self._refresh)
        self.table.setCurrentCell(0, _NAME)
        self.table.setFocus()

    def accept(self) -> None:
        self.setFocus()  # Ends the edit of a cell.
        try:
            self._document.edit("Change Variables", with_variables(self._document.job, *self._variables()))
        except JobError as error:
            self.error.setText(str(error))
            self.error.show()
        else:
            super().accept()

    def browse_for_file(self) -> None:
        # A file to be written need not exist, and choosing one that does overwrites nothing yet.
        options = QFileDialog.Option.DontConfirmOverwrite
        if any(use.writes for use in self._uses_at(self.table.currentRow())):
            self._take(QFileDialog.getSaveFileName(self, "Choose a File", self._start(), options=options)[0])
        else:
            self._take(QFileDialog.getOpenFileName(self, "Choose a File", self._start())[0])

    def browse_for_folder(self) -> None:
        self._take(QFileDialog.getExistingDirectory(self, "Choose a Folder", self._start()))

    def _lay_out(self) -> None:
        table = self.table
        table.setAccessibleName("Variables")
        table.setHorizontalHeaderLabels(["Name", "Value", "Used by"])
        table.setSelectionMode(QTableWidget.SelectionMode.SingleSelection)
        table.horizontalHeader().setSectionResizeMode(_VALUE, QHeaderView.ResizeMode.Stretch)
        table.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        table.setColumnWidth(_NAME, 150)
        table.setColumnWidth(_USED, 180)
        table.setWordWrap(False)
        table.setTabKeyNavigation(False)  # Or the keyboard could never leave it. In a cell, Tab still goes on.
        table.verticalHeader().hide()
        self.uses.setAccessibleName("Where it is used")
        table.setProperty("role", "boxed")
        today, count = with_built_ins({})[RUN_DATE], len(self._uses.get(RUN_DATE, ()))
        uses = f"This job uses it in {counted(count, 'setting')}. " if count else ""
        built_in = (
            f"Built in: ${{{RUN_DATE}}} is the day on which the run starts, today {today}. {uses}"
            "Add it to the list only to hold the job to one day."
        )
        buttons = QDialogButtonBox(QDialogButtonBox.StandardButton.Ok | QDialogButtonBox.StandardButton.Cancel)
        buttons.accepted.connect(self.accept)
        buttons.rejected.connect(self.reject)
        layout = QVBoxLayout(self)
        layout.setSpacing(8)
        layout.addWidget(label(_HELP, "help", wrap=True))
        layout.addWidget(table, 3)
        layout.addLayout(in_line(self.add, self.remove, self.browse, None))
        layout.addWidget(self._uses_title)
        layout.addWidget(self.uses, 1)
        for widget in (label(built_in, "help", wrap=True), self.error, buttons):
            layout.addWidget(widget)
        self.error.hide()

    def _cell(self, row: int, column: int) -> QTableWidgetItem:
        cell = self.table.item(row, column)
        assert cell is not None
        return cell

    def _uses_at(self, row: int) -> list[Use]:
        if row < 0:
            return []
        name = self._cell(row, _NAME)
        return self._uses.get(name.data(_ORIGINAL) or name.text().strip(), [])

    def _variables(self) -> tuple[dict[str, str], dict[str, str]]:
        """The values by name, and the new names by the old."""
        values: dict[str, str] = {}
        names: dict[str, str] = {}
        for row in range(self.table.rowCount()):
            name, value = self._cell(row, _NAME).text(), self._cell(row, _VALUE).text()
            original = self._cell(row, _NAME).data(_ORIGINAL)
            if name not in self._document.job.variables:
                name = name.strip()
                if not value and ((not name and not original) or (name == original and name in self._undefined)):
                    continue
                if not name or set(name) & set("{}="):
                    raise JobError(f"Row {row + 1} needs a name, without braces or an equals sign.")
            if name in values:
                raise JobError(f"Two variables are named '{name}'.")
            values[name] = value
            if original and original != name:
                names[original] = name
        return values, names

    def _append(self, name: str, value: str, original: str | None) -> None:
        row = self.table.rowCount()
        self.table.blockSignals(True)
        self.table.insertRow(row)
        for column, text in enumerate((name, value, "")):
            self.table.setItem(row, column, QTableWidgetItem(text))
        self._cell(row, _NAME).setData(_ORIGINAL, original)
        self._cell(row, _USED).setFlags(Qt.ItemFlag.NoItemFlags)
        self.table.blockSignals(False)

    def _refresh(self) -> None:
        self.error.hide()
        self.table.blockSignals(True)
        for row in range(self.table.rowCount()):
            name, value, used = (self._cell(row, column) for column in (_NAME, _VALUE, _USED))
            count, lacking = len(self._uses_at(row)), name.data(_ORIGINAL) in self._undefined and not value.text()
            said = counted(count, "setting") if count else "Not used" if name.text() else ""
            used.setText(f"{said}; needs a value" if lacking else said)
            used.setForeground((theme.BAD if lacking else theme.MUTED).now)
            value.setToolTip(tooltip(value.text()))
        self.table.blockSignals(False)
        row = self.table.currentRow()
        for control in (self.remove, self.browse):
            control.setEnabled(row >= 0)
        name_now = one_line(self._cell(row, _NAME).text().strip()) if row >= 0 else ""
        self._uses_title.setText(f"Where ${{{name_now[:60]}}} is used" if name_now else "Where it is used")
        self.uses.clear()
        self.uses.addItems([one_line(_described(use)) for use in self._uses_at(row)])

    def _add(self) -> None:
        self._append("", "", None)
        self.table.setFocus()
        self.table.setCurrentCell(self.table.rowCount() - 1, _NAME)
        self.table.editItem(self.table.currentItem())

    def _remove(self) -> None:
        row = self.table.currentRow()
        name = self._cell(row, _NAME)
        if (uses := self._uses_at(row)) and name.data(_ORIGINAL) not in (None, RUN_DATE, *self._undefined):
            places = "\n".join(map(_described, uses[:8])) + "\n…" * (len(uses) > 8)
            question = f"The job cannot run until these no longer use '{name.text()}':\n\n{places}\n\nRemove it anyway?"
            if ask(self, question, Button.Yes | Button.No) != Button.Yes:
                return
        self.table.blockSignals(True)
        self.table.removeRow(row)
        self.table.blockSignals(False)
        self._refresh()

    def _start(self) -> str:
        return str(self._document.folder / self._cell(self.table.currentRow(), _VALUE).text())

    def _take(self, picked: str) -> None:
        if picked:
            self._cell(self.table.currentRow(), _VALUE).setText(path_from(self._document.folder, Path(picked)))


def _described(use: Use) -> str:
    return f"{use.node.id} – {setting_label(use.node.type, use.place)}"
