"""The designer's end of a worker process. It needs an event loop, and no widgets."""

import shutil
import sys
import time
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path
from typing import ClassVar
from weakref import WeakSet

from PySide6.QtCore import QDeadlineTimer, QObject, QProcess, QProcessEnvironment, Signal

from dfarchitect.designer.pauses import pause_before
from dfarchitect.designer.worker.protocol import CANCEL, Ended, Request, Staged, frame, take_message
from dfarchitect.engine.control import Progress
from dfarchitect.errors import Problem
from dfarchitect.scratch import Scratch
from dfarchitect.undoing import undo_and_clear

_TURN_MS = 15
GRACE_MS = 1_500
"""How long a cancelled request may take to end before its process is killed."""
_SIGKILL = 9
"""What the system sends a process for which it has no memory left."""


@dataclass(eq=False)
class Ticket:
    request: Request
    receive: Callable[[object], None]
    """Gets the request's messages, and last of all an Ended."""
    cancelled: bool = False
    submitted: float = field(default_factory=time.monotonic)
    started: float | None = None
    progress: float | None = None


class Worker(QObject):
    died = Signal(str)
    living: ClassVar["WeakSet[Worker]"] = WeakSet()

    def __init__(self, parent: QObject | None = None, warm_up: Request | None = None) -> None:
        super().__init__(parent)
        self._folder = Scratch()
        self.folder = self._folder.path
        self._spill = self.folder / "spill"
        self.wrap: Callable[[Request], Request] = lambda request: request
        """Gives what is sent in place of each request."""
        self._warm_up = warm_up
        self._waiting: deque[Ticket] = deque()
        self._current: Ticket | None = None
        self._received = bytearray()
        self._staged: list[Path] = []
        self._has_answered = self._killed = self._closed = False
        self._grace = pause_before(self._kill, self)
        self._reading_on = pause_before(self._read, self)
        self._process = QProcess(self)
        self._process.setProcessChannelMode(QProcess.ProcessChannelMode.ForwardedErrorChannel)
        self._process.readyReadStandardOutput.connect(self._read)
        self._process.finished.connect(self._on_exit)
        self._process.errorOccurred.connect(self._on_error)
        self.living.add(self)
        # Not at once, when it would take a core from the window that is still being built.
        self._starting = pause_before(self._start, self)
        self._starting.start(0)

    @property
    def idle(self) -> bool:
        return self._current is None and not self._waiting and not self._starting.isActive()

    @property
    def tickets(self) -> list[Ticket]:
        return [ticket for ticket in (self._current, *self._waiting) if ticket]

    @property
    def pid(self) -> int:
        return self._process.processId()

    def submit(self, request: Request, receive: Callable[[object], None]) -> Ticket:
        ticket = Ticket(request, receive)
        self._waiting.append(ticket)
        self._send_next()
        return ticket

    def cancel(self, ticket: Ticket, grace_ms: int = GRACE_MS) -> None:
        if ticket in self._waiting:
            self._waiting.remove(ticket)
            ticket.receive(Ended(stopped=True))
        elif ticket is self._current and not (ticket.cancelled or self._closed):
            ticket.cancelled = True
            self._process.write(frame(CANCEL))
            self._grace.start(grace_ms)

    def close(self) -> None:
        """End the process and delete its files. No more messages are delivered."""
        self._closed = True
        self._starting.stop()
        self.living.discard(self)
        self._process.kill()
        self._process.waitForFinished()
        self._folder.close()

    def _start(self) -> None:
        self._spill.mkdir(parents=True, exist_ok=True)
        environment = QProcessEnvironment.systemEnvironment()
        environment.insert("TMPDIR", str(self._spill))  # Where we can remove what a killed worker leaves.
        # The pool's tracker frees a killed worker's semaphores, and need not say so.
        environment.insert("PYTHONWARNINGS", "ignore:resource_tracker:UserWarning")
        self._process.setProcessEnvironment(environment)
        self._has_answered = self._killed = False
        if self._warm_up:
            self._waiting.appendleft(Ticket(self._warm_up, lambda _: None))
        # -P keeps a folder named `nodes` in the working folder from being imported.
        self._process.start(sys.executable, ["-P", "-m", __package__, str(self.folder)])
        self._send_next()

    def _send_next(self) -> None:
        if self._current or not self._waiting or self._closed or self._killed or self._starting.isActive():
            return
        if self._process.state() == QProcess.ProcessState.NotRunning:
            self._start()
        else:
            self._current = self._waiting.popleft()
            self._current.started = time.monotonic()
            self._process.write(frame(self.wrap(self._current.request)))

    def _read(self) -> None:
        """A burst of messages is taken in turns, so that it does not hold up the window."""
        turn = QDeadlineTimer(_TURN_MS)
        while not self._closed and self._deliver_next():
            if turn.hasExpired():
                self._reading_on.start(0)
                return

    def _deliver_next(self) -> bool:
        self._received += self._process.readAllStandardOutput().data()
        message, ticket = take_message(self._received), self._current
        if message is None:
            return False
        if isinstance(message, Staged):
            self._staged.append(message.path)
            return True
        if ticket and isinstance(message, Progress):
            ticket.progress = message.overall
        if isinstance(message, Ended):
            self._has_answered, self._current = True, None
            self._staged.clear()
            self._grace.stop()
            self._send_next()
        if ticket and not self._closed:
            ticket.receive(message)
        return True

    def _kill(self) -> None:
        self._killed = True
        self._process.kill()

    def _on_error(self, error: QProcess.ProcessError) -> None:
        if error == QProcess.ProcessError.FailedToStart:
            self._on_exit()

    def _on_exit(self) -> None:
        # Its last messages must start no new process, whose files would be taken for leftovers.
        expected, self._killed = self._killed, True
        while self._deliver_next():
            pass
        self._grace.stop()
        self._received.clear()
        self._remove_leftovers()
        if self._closed:
            return
        self._killed, news = False, self._how_it_ended()
        lost = [self._current] if self._current else []
        self._current = None
        if expected or self._has_answered:
            self._start()
        else:  # It may be unable to start at all, so try again only on the next request.
            lost += self._waiting
            self._waiting.clear()
        if not expected:
            self.died.emit(news)
        for ticket in lost:
            ticket.receive(Ended(stopped=True) if ticket.cancelled else Ended((Problem(news),)))

    def _how_it_ended(self) -> str:
        process = self._process
        if process.error() == QProcess.ProcessError.FailedToStart:
            return f"The background process could not be started: {process.errorString()}."
        is_killed = process.exitStatus() == QProcess.ExitStatus.CrashExit and process.exitCode() == _SIGKILL
        cause = "perhaps for lack of memory" if is_killed else f"with code {process.exitCode()}"
        return f"The background process ended unexpectedly, {cause}. Your job is intact, and a new process takes over."

    def _remove_leftovers(self) -> None:
        shutil.rmtree(self._spill, ignore_errors=True)
        if not all(map(undo_and_clear, {path.parent for path in self._staged})):
            self._staged.clear()  # The old outputs are among them, and a later run puts them back.
        while self._staged:
            path = self._staged.pop()
            with suppress(OSError):
                path.rmdir() if path.is_dir() else path.unlink()
