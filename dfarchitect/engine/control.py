"""How a caller watches a run and stops it."""

import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Literal

from dfarchitect.engine.report import NodeReport


@dataclass(frozen=True)
class Progress:
    node: str
    state: Literal["running", "done"]
    overall: float
    """The share of the whole run that is done, from 0 to 1."""
    report: NodeReport | None = None
    """Set when the node is done."""


Listener = Callable[[Progress], None]


class CancelledError(Exception):
    pass


class Cancellation:
    """Pass one to a run, and call `cancel` from another thread."""

    def __init__(self) -> None:
        self._asked = threading.Event()

    def cancel(self) -> None:
        self._asked.set()

    @property
    def asked(self) -> bool:
        return self._asked.is_set()

    def check(self) -> None:
        if self.asked:
            raise CancelledError

    @contextmanager
    def interrupting(self, interrupt: Callable[[], None]) -> Iterator[None]:
        """Once cancelled, keep calling `interrupt`: a single call could fall between two queries."""
        over = threading.Event()

        def watch() -> None:
            while not over.wait(0.05):
                if self.asked:
                    interrupt()

        watcher = threading.Thread(target=watch, daemon=True)
        watcher.start()
        try:
            yield
        finally:
            over.set()
            watcher.join()
