"""The folder being edited, and the worker that keeps its problems and the bench up to date."""

from PySide6.QtCore import QObject, Signal

from dfarchitect.designer.knowledge.trial import NoExamination, Survey, Trial
from dfarchitect.designer.pauses import pause_before
from dfarchitect.designer.worker.client import Ticket, Worker
from dfarchitect.designer.worker.protocol import Ended
from qkb.bench import Examination
from qkb.own.editing import Draft

_PAUSE_MS = 150


class Session(QObject):
    replaced = Signal()
    """Another draft is being edited."""
    edited = Signal()
    surveyed = Signal()
    examined = Signal(Examination)
    not_examined = Signal()
    failed = Signal(str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.draft = Draft()
        self.survey = Survey([], {}, [], {}, (), "")
        self.locale, self.definition, self.value = "en_US", "name", ""
        # Its own process: the first address takes a second, which must hold up neither window nor forms.
        self.worker = Worker(self)
        self._ticket: Ticket | None = None
        self._again = False
        self._pause = pause_before(self._submit, self)

    @property
    def idle(self) -> bool:
        return self._ticket is None and not self._pause.isActive()

    def replace(self, draft: Draft) -> None:
        self.draft = draft
        self.replaced.emit()
        self.note_edit()

    def note_edit(self) -> None:
        self._pause.start(_PAUSE_MS)
        self.edited.emit()

    def try_out(self, locale: str, definition: str, value: str) -> None:
        self.locale, self.definition, self.value = locale, definition, value
        self._pause.start(_PAUSE_MS)

    def close(self) -> None:
        self._pause.stop()
        self.worker.close()

    def _submit(self) -> None:
        self._again = self._ticket is not None
        if not self._again:
            trial = Trial(self.draft.files(), self.locale, self.definition, self.value)
            self._ticket = self.worker.submit(trial, self._receive)

    def _receive(self, message: object) -> None:
        if isinstance(message, Ended):
            self._ticket = None
            for problem in message.problems:
                self.failed.emit(problem.message)
            if self._again:
                self._submit()
        elif self._again or self._pause.isActive():
            return  # It answers a question that has changed since.
        elif isinstance(message, Survey) and message != self.survey:
            self.survey = message
            self.surveyed.emit()
        elif isinstance(message, Examination):
            self.examined.emit(message)
        elif isinstance(message, NoExamination):
            self.not_examined.emit()
