"""Edits a note's text or a frame's title where it stands. Each key goes into the job, so Save misses none."""

from os.path import commonprefix
from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QRectF, QSignalBlocker, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent, QTextCursor
from PySide6.QtWidgets import QPlainTextEdit

from dfarchitect.designer.canvas.annotation_items import TEXT_SIZE, AnnotationItem, NoteItem
from dfarchitect.designer.canvas.lettering import font
from dfarchitect.job import edits
from dfarchitect.job.annotations import MAX_NOTE_CHARACTERS, MAX_TITLE_CHARACTERS

if TYPE_CHECKING:
    from dfarchitect.designer.canvas.canvas import Canvas

_LEAST_ZOOM = 0.7
_WIDEST_TITLE = 420
_BORDER = 2


class TextEditor(QPlainTextEdit):
    def __init__(self, canvas: "Canvas", item: AnnotationItem[Any], merge: object) -> None:
        super().__init__(canvas.viewer)
        self._canvas, self._item, self._merge = canvas, item, merge
        self._is_note = isinstance(item, NoteItem)
        self._field, self._limit = ("text", MAX_NOTE_CHARACTERS) if self._is_note else ("title", MAX_TITLE_CHARACTERS)
        self._text: str = getattr(item.annotation, self._field)
        self.setAccessibleName("Note" if self._is_note else "Frame title")
        self.setProperty("role", "in_place")
        self.setTabChangesFocus(True)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.document().setDocumentMargin(1)
        self.setPlainText(self._text)
        if self._is_note:
            self.moveCursor(QTextCursor.MoveOperation.End)
        else:
            self.setLineWrapMode(QPlainTextEdit.LineWrapMode.NoWrap)
            self.selectAll()
        viewer = canvas.viewer
        if viewer.zoom < _LEAST_ZOOM:
            viewer.look_at(item.pos(), 1)
        viewer.reveal(item.mapRectToScene(self._area()))
        self.textChanged.connect(self._write)
        viewer.view_changed.connect(self._place)
        canvas.document.changed.connect(self._on_change)
        self._place()
        self.show()
        self.setFocus()

    def finish(self) -> None:
        self._canvas.viewer.view_changed.disconnect(self._place)
        self._canvas.document.changed.disconnect(self._on_change)
        if self.hasFocus():
            self._canvas.viewer.setFocus()
        self.hide()
        self.deleteLater()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        is_enter = event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter)
        ends_line = self._is_note and not event.modifiers() & Qt.KeyboardModifier.ControlModifier
        if event.key() == Qt.Key.Key_Escape or (is_enter and not ends_line):
            self._stop()
        else:
            super().keyPressEvent(event)
        event.accept()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if event.reason() not in (Qt.FocusReason.PopupFocusReason, Qt.FocusReason.ActiveWindowFocusReason):
            self._stop()

    def _stop(self) -> None:
        if self._canvas.annotating.editor is self:
            self._canvas.annotating.stop_writing()

    def _write(self) -> None:
        typed, item = self.toPlainText(), self._item
        text = typed if self._is_note else typed.replace("\n", " ")
        if len(text) > self._limit:
            self._canvas.refused.emit(f"A {self.accessibleName().lower()} can have at most {self._limit:,} characters.")
            # What was just put in is cut short, and the older text after it stays.
            after = len(commonprefix([text[::-1], self._text[::-1]]))  # noqa: RUF071 - they are no paths.
            text = text[: self._limit - after] + text[len(text) - after :]
        if text != typed:
            with QSignalBlocker(self):
                self.setPlainText(text)
                self.moveCursor(QTextCursor.MoveOperation.End)
        self._text, written = text, item.annotation.model_copy(update={self._field: text})
        if isinstance(item, NoteItem):
            written = written.resized(written.width, max(written.height, item.height_for(text)))
        self._canvas.edit(
            f"Edit {self.accessibleName()}", lambda job: edits.annotate(job, written, item.index), self._merge
        )

    def _on_change(self) -> None:
        """An undo may have taken the text or the item away."""
        if self._item.scene() is None or getattr(self._item.annotation, self._field) != self._text:
            self._stop()
        else:
            self._place()

    def _area(self) -> QRectF:
        area = self._item.text_area().adjusted(-_BORDER, -_BORDER, _BORDER, _BORDER)
        if not self._is_note:
            area.setWidth(min(area.width(), _WIDEST_TITLE))
            area.adjust(0, 4, 0, -2)
        return area

    def _place(self) -> None:
        viewer = self._canvas.viewer
        self.setFont(font(max(round(TEXT_SIZE * viewer.zoom), 1), bold=not self._is_note))
        self.setGeometry(viewer.mapFromScene(self._item.mapRectToScene(self._area())).boundingRect())
