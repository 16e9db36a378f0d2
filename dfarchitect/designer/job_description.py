"""File > Describe Job: the job's title and description."""

from PySide6.QtWidgets import QFormLayout, QWidget

from dfarchitect.designer.controls import line_edit
from dfarchitect.designer.document import Document
from dfarchitect.designer.questions import Question


def ask_for_description(parent: QWidget, document: Document) -> Question:
    def perform() -> None:
        # A line edit would join the lines of a text that was written in another editor.
        typed = {part: edit.text().strip() for part, edit in edits.items() if edit.isModified()}
        document.edit("Describe Job", document.job.model_copy(update=typed))

    edits = {part: line_edit(part.capitalize()) for part in ("title", "description")}
    body = QWidget()
    form = QFormLayout(body)
    form.setContentsMargins(0, 0, 0, 0)
    for part, edit in edits.items():
        edit.setText(getattr(document.job, part))
        form.addRow(f"&{edit.accessibleName()}", edit)
    question = Question(parent, "Describe Job", "Say what this job is for, to whoever opens it next.", body, perform)
    question.resize(640, question.sizeHint().height())
    question.open()
    return question
