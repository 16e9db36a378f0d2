"""Makes, colours and writes on notes and frames."""

from typing import TYPE_CHECKING, Any

from PySide6.QtCore import QPointF

from dfarchitect.designer.canvas.annotation_items import AnnotationItem
from dfarchitect.designer.canvas.framing import areas_of, frame_around, with_contents
from dfarchitect.designer.layout import Area, free_area, occupied
from dfarchitect.job import edits
from dfarchitect.job.annotations import Annotation, Note, Tint
from dfarchitect.job.model import Job

if TYPE_CHECKING:
    from dfarchitect.designer.canvas.canvas import Canvas
    from dfarchitect.designer.canvas.text_editor import TextEditor

_NOTE_SIZE = (164, 56)
_EMPTY_FRAME_SIZE = (364, 150)
_GAP = 8


class Annotating:
    def __init__(self, canvas: "Canvas") -> None:
        self._canvas = canvas
        self.editor: TextEditor | None = None

    def selected(self) -> list[AnnotationItem[Any]]:
        return [
            item for item in self._canvas.drawing.pieces() if isinstance(item, AnnotationItem) and item.isSelected()
        ]

    def add_note(self, point: QPointF) -> None:
        """Below the selected node, or else at `point`."""
        canvas, x, y = self._canvas, point.x(), point.y()
        if len(selected := canvas.selected_nodes()) == 1:
            corner = canvas.cards[selected[0]].sceneBoundingRect().bottomLeft()
            x, y = corner.x(), corner.y() + _GAP
        area = free_area(Area(x, y, *_NOTE_SIZE), occupied(canvas.job, canvas.drawing.heights))
        self._add("Add Note", Note(x=0, y=0).placed(area.x, area.y).resized(*_NOTE_SIZE))

    def add_frame(self, point: QPointF) -> None:
        """Around the selection, or else at `point`."""
        canvas = self._canvas
        areas = areas_of(canvas.job, with_contents(canvas.job, canvas.selection()), canvas.drawing.heights)
        frame = frame_around(Area.around(areas or [Area(point.x(), point.y(), *_EMPTY_FRAME_SIZE)]))
        self._add("Add Frame", frame.model_copy(update={"title": "Frame"}))

    def colour(self, tint: Tint) -> None:
        def change(job: Job) -> Job:
            for item in self.selected():
                job = edits.annotate(job, item.annotation.model_copy(update={"colour": tint}), item.index)
            return job

        self._canvas.edit("Colour", change)

    def write_on(self, item: AnnotationItem[Any], merge: object = None) -> None:
        from dfarchitect.designer.canvas.text_editor import TextEditor

        self.stop_writing()
        self.editor = TextEditor(self._canvas, item, merge or object())

    def stop_writing(self) -> None:
        editor, self.editor = self.editor, None
        if editor:
            editor.finish()

    def _add(self, title: str, annotation: Annotation) -> None:
        self.stop_writing()
        merge = object()  # What is typed at once belongs to the same step.
        if self._canvas.grow(title, lambda job: edits.annotate(job, annotation), merge):
            self.write_on(self.selected()[0], merge)
