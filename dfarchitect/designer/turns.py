"""Long work that needs the window's own thread, done in turns between which the window answers."""

from collections.abc import Iterator

from PySide6.QtCore import QDeadlineTimer, QObject

from dfarchitect.designer.pauses import pause_before

_TURN_MS = 20


class Turns(QObject):
    """The work is a generator, which yields wherever it can pause. It ends with the parent at the latest."""

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._steps: Iterator[None] = iter(())
        self._pause = pause_before(self._take_turn, self)

    @property
    def busy(self) -> bool:
        return self._pause.isActive()

    def start(self, steps: Iterator[None]) -> None:
        """In place of any earlier work. The first turn is taken at once."""
        self._pause.stop()
        self._steps = steps
        self._take_turn()

    def _take_turn(self) -> None:
        turn = QDeadlineTimer(_TURN_MS)
        for _ in self._steps:
            if turn.hasExpired():
                self._pause.start(0)
                return
