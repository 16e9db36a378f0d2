"""Asks the worker for the rows behind a cell of the preview."""

from PySide6.QtCore import QObject, Signal

from dfarchitect.designer.preview.previewer import Previewer
from dfarchitect.designer.worker.client import Worker
from dfarchitect.designer.worker.computing import ComputeDrill, Rows
from dfarchitect.designer.worker.latest import Latest
from dfarchitect.designer.worker.planning import Outline
from dfarchitect.designer.worker.protocol import Ended
from dfarchitect.engine.control import Progress
from dfarchitect.node.ports import Cell


class Driller(QObject):
    started = Signal()
    progressed = Signal(Progress)
    arrived = Signal(Rows)
    ended = Signal(Ended)

    def __init__(self, previewer: Previewer, worker: Worker) -> None:
        super().__init__(previewer)
        self._previewer = previewer
        self._work = Latest(worker, self._receive)
        for change in (previewer.started, previewer.outdated):
            change.connect(self.abandon)

    @property
    def busy(self) -> bool:
        return self._work.busy

    def start(self, cell: Cell) -> None:
        self.abandon()
        previewer = self._previewer
        assert previewer.target is not None
        request = ComputeDrill(previewer.job, previewer.path, previewer.target.node, cell, keeps=True)
        self._work.submit(request)
        self.started.emit()

    def stop(self) -> None:
        self._work.stop()

    def abandon(self) -> None:
        if self._work.abandon():
            self.ended.emit(Ended(stopped=True))

    def _receive(self, request: ComputeDrill, message: object) -> None:
        match message:
            case Outline():
                self._previewer.adopt(request.job, message)  # A file that has changed outdates the counts.
            case Progress():
                self.progressed.emit(message)
            case Rows():
                self.arrived.emit(message)
            case Ended():
                self.ended.emit(message)
