"""Sends workers what only the client has: source rows, large kernels and files.

Dask cannot compute scattered data again when its worker dies, and it keeps a task's arguments on the scheduler. So
the client spools each parcel to disk, and a task asks for it, as often as Dask runs that task.
"""

import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass
from queue import Empty, SimpleQueue
from typing import Any
from uuid import uuid4

from distributed import Client, Reschedule, get_worker
from distributed.protocol.serialize import to_serialize

from dfarchitect.engine.control import Cancellation

PARCEL_BYTES = 32_000_000
_ASK_AGAIN_SECONDS = 60
_SENDERS = 4
_DELIVER = "dfarchitect_deliver"

_inboxes: dict[str, SimpleQueue[bytes]] = {}


class TaskCancellation(Cancellation):
    """On a worker: asked once nobody wants the calling task's result, as when its client has stopped or died."""

    def __init__(self) -> None:
        super().__init__()
        worker = get_worker()
        self._task = worker.state.tasks[worker.get_current_task()]

    @property
    def asked(self) -> bool:
        return self._task.state == "cancelled"

    def check(self) -> None:
        if self.asked:
            raise Reschedule  # Not an error, since Dask may come to want the result again.


@dataclass(frozen=True)
class Parcel:
    topic: str
    start: int
    size: int

    def fetch(self) -> bytes:
        """Call it in a task."""
        worker, cancellation, name = get_worker(), TaskCancellation(), uuid4().hex
        inbox = _inboxes[name] = SimpleQueue()
        worker.handlers[_DELIVER] = _deliver
        try:
            while True:
                worker.log_event(self.topic, [worker.address, name, self.start, self.size])
                patience = time.monotonic() + _ASK_AGAIN_SECONDS
                while time.monotonic() < patience:
                    cancellation.check()
                    with suppress(Empty):
                        return inbox.get(timeout=0.1)
        finally:
            del _inboxes[name]


class Supply:
    def __init__(self, client: Client) -> None:
        self._client, self._topic = client, f"dfarchitect-{client.id}"
        # The file has no name, so even a killed process leaves no data behind.
        self._spool = tempfile.TemporaryFile()  # noqa: SIM115 - closed by `close`
        self._lock = threading.Lock()
        self._senders = ThreadPoolExecutor(_SENDERS)
        client.subscribe_topic(self._topic, self._on_request)

    def add(self, content: bytes) -> Parcel:
        with self._lock:
            return Parcel(self._topic, self._spool.seek(0, 2), self._spool.write(content))

    def close(self) -> None:
        self._senders.shutdown(cancel_futures=True)
        self._spool.close()

    def _on_request(self, event: tuple[float, Any]) -> None:
        with suppress(RuntimeError):  # The run is over.
            self._senders.submit(self._send, *event[1])

    def _send(self, worker: str, inbox: str, start: int, size: int) -> None:
        with self._lock:
            self._spool.seek(start)
            content = self._spool.read(size)
        with suppress(OSError):  # The worker has died, and another will ask.
            self._client.sync(self._hand_over, worker, {"name": inbox, "content": to_serialize(content)})

    async def _hand_over(self, worker: str, parcel: dict[str, object]) -> None:
        """As a message of its own, since `Client.run` would copy the bytes several times over."""
        if self._client.direct_to_workers:
            await getattr(self._client.rpc(worker), _DELIVER)(**parcel)
        elif scheduler := self._client.scheduler:
            await scheduler.proxy(msg={"op": _DELIVER, **parcel}, worker=worker)


def _deliver(name: str, content: bytes) -> None:
    if inbox := _inboxes.get(name):
        inbox.put(content)
