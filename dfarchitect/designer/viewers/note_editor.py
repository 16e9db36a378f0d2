"""The box in which a note on a column or the table is typed. Each key goes straight into the job."""

from PySide6.QtCore import QEvent, Qt, Signal
from PySide6.QtGui import QFocusEvent, QKeyEvent, QKeySequence, QTextCursor
from PySide6.QtWidgets import QPlainTextEdit

from dfarchitect.designer.profile_notes import note_on, with_note
from dfarchitect.designer.viewers.base import Shown


class NoteEditor(QPlainTextEdit):
    finished = Signal()

    def __init__(self, shown: Shown) -> None:
        super().__init__()
        self._previewer, self._node = shown.tab.previewer, shown.node
        self._document = shown.tab.document
        self._column: str | None = None
        self._visit = object()
        """What is typed in one visit to the box is one step to undo."""
        self.setAccessibleName("Note")
        self.setProperty("role", "field")
        self.setEnabled(shown.table.extent == "whole")  # The true result would take the box away in mid-sentence.
        self.setTabChangesFocus(True)
        self.setUndoRedoEnabled(False)
        self.document().setDocumentMargin(3)
        self.textChanged.connect(self._save)

    def show_note(self, column: str | None) -> None:
        if column != self._column:
            self._column, self._visit = column, object()
        self.setPlaceholderText(f"Write a note on {'the table' if column is None else 'this column'}")
        saved, typed = note_on(self._previewer.job, self._node, column), self.toPlainText()
        if saved != typed and (saved or typed.strip() or not self.hasFocus()):  # Spaces alone are not yet a note.
            self.blockSignals(True)
            self.setPlainText(saved)
            self.blockSignals(False)
            if self.hasFocus():
                self.moveCursor(QTextCursor.MoveOperation.End)

    def fit_lines(self, lines: int) -> None:
        self.setFixedHeight(lines * self.fontMetrics().lineSpacing() + 11)

    def event(self, event: QEvent) -> bool:
        keys = QKeySequence.StandardKey
        asked = event.type() == QEvent.Type.ShortcutOverride
        if asked and isinstance(event, QKeyEvent) and (event.matches(keys.Undo) or event.matches(keys.Redo)):
            event.ignore()  # These are for the job's history, which holds the note.
            return False
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            super().keyPressEvent(event)
        elif event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self.insertPlainText("\n")
        else:
            self.finished.emit()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        self._visit = object()
        super().focusOutEvent(event)

    def _save(self) -> None:
        job = self._previewer.job
        if (noted := with_note(job, self._node, self._column, self.toPlainText())) != job:
            self._document.edit("Write Note", noted, self._visit)
