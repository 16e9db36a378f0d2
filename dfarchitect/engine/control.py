"""How a caller watches a run and stops it."""

import threading
from collections.abc import Callable, Iterator, Sequence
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
    beside: tuple[str, ...] = ()
    """The other nodes that are running."""

    @property
    def running(self) -> list[str]:
        return sorted((self.node, *self.beside) if self.state == "running" else self.beside)


Listener = Callable[[Progress], None]


class Tally:
    """Adds up the progress of nodes that may run at once. The sum never falls."""

    def __init__(self, listener: Listener | None, nodes: Sequence[str]) -> None:
        self._listener = listener
        self._shares = dict.fromkeys(nodes, 0.0)
        self._running: list[str] = []

    def share(self, node: str) -> float:
        return self._shares[node]

    def advance(self, node: str, share: float) -> None:
        if node not in self._running:
            self._running.append(node)
        self._tell(node, share, None)

    def finish(self, node: str, report: NodeReport) -> None:
        self._running.remove(node)
        self._tell(node, 1, report)

    def give_up(self, node: str) -> None:
        self._running.remove(node)

    def _tell(self, node: str, share: float, report: NodeReport | None) -> None:
        self._shares[node] = max(self._shares[node], share)
        if self._listener:
            overall = sum(self._shares.values()) / len(self._shares)
            beside = tuple(other for other in self._running if other != node)
            self._listener(Progress(node, "done" if report else "running", overall, report, beside))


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

    def child(self) -> "Cancellation":
        """One that is asked when this is, and can also be cancelled by itself."""
        return _Child(self)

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


class _Child(Cancellation):
    def __init__(self, parent: Cancellation) -> None:
        super().__init__()
        self._parent = parent

    @property
    def asked(self) -> bool:
        return super().asked or self._parent.asked
