"""Hands tasks to Dask and waits for them. Placing, shuffling and trying again are Dask's work."""

import asyncio
import threading
import time
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError, wait
from copy import copy
from typing import Any

from distributed import Client, Future, KilledWorker
from distributed.client import AllExit

from dfarchitect.engine.cluster import tasks
from dfarchitect.engine.cluster.spread import Spread
from dfarchitect.engine.control import Cancellation
from dfarchitect.errors import UserError

_POLL_SECONDS = 0.1
_COUNT_SECONDS = 5
_SECONDS_WITHOUT_WORKERS = 120

# On Python 3.11, two threads that plan data frames deadlock in `cached_property`. So one plans at a time, and the
# scheduler, which may be a thread of this process too, gets finished tasks.
_planning = threading.Lock()


class Dispatch:
    def __init__(self, client: Client, cancellation: Cancellation) -> None:
        self._client, self._cancellation = client, cancellation
        self._loop: asyncio.AbstractEventLoop = client.sync(_running_loop)
        self._loop.set_exception_handler(_tell_unless_given_up)
        self._last_seen = time.monotonic()
        self._count_threads()

    def stopped_by(self, cancellation: Cancellation) -> "Dispatch":
        other = copy(self)
        other._cancellation = cancellation
        return other

    def submit(self, function: Callable[..., object], *arguments: object) -> Future[Any]:
        return self.submit_each(function, [arguments])[0]

    def submit_each(self, function: Callable[..., object], calls: Sequence[Sequence[object]]) -> list[Future[Any]]:
        """As one graph, since the scheduler spends more on a graph than on a task."""
        self._cancellation.check()
        if self._client.status != "running":
            raise _lost()
        return list(self._client.map(function, *zip(*calls, strict=True), pure=False)) if calls else []

    def shuffle(self, packed: Sequence[Future[Any]], count: int) -> list[Future[Any]]:
        """For each of `count` destinations, a frame of what `tasks.cut` packed for it."""
        import dask.dataframe as dd

        with _planning:
            frame = dd.from_delayed(list(packed), meta=tasks.packed_frame(), verify_meta=False)
            # With these divisions, destination n is partition n. A hash would give some partitions two, and some none.
            moved = frame.set_index("destination", divisions=list(range(count + 1)), shuffle_method="p2p").optimize()
            graph, keys = moved.__dask_graph__(), moved.__dask_keys__()
        return list(self._client.get(graph, keys, sync=False))

    def spread(self, partitions: Sequence[Future[Any]]) -> Spread:
        found = self.results(self.submit_each(tasks.describe, [[partition] for partition in partitions]))
        counts, spans, sizes, types, empties = zip(*found, strict=True)
        totals = dict(zip(types[0], map(sum, zip(*sizes, strict=True)), strict=True))
        return Spread(partitions, counts, spans, totals, types[0], empties[0])

    def results(self, futures: Sequence[Future[Any]]) -> list[Any]:
        """Raises what a task raised, as soon as one fails."""
        if self._client.status != "running":
            raise _lost()
        gathering = asyncio.run_coroutine_threadsafe(self._gather(futures), self._loop)
        try:
            while not wait([gathering], _POLL_SECONDS).done:
                self._cancellation.check()
                self._watch_workers()
            return gathering.result()
        except KilledWorker as error:
            advice = "perhaps for lack of memory. Give the workers more, or lower the memory limit"
            raise UserError(f"Several workers died on the same part of the work, {advice}.") from error
        except CancelledError as error:
            raise _lost() from error
        finally:
            gathering.cancel()

    async def _gather(self, futures: Sequence[Future[Any]]) -> list[Any]:
        return list(await self._client.gather(list(futures), asynchronous=True))

    def _watch_workers(self) -> None:
        if self._client.status != "running":
            raise _lost()
        if time.monotonic() - self._counted > _COUNT_SECONDS:
            self._count_threads()
        if self._counted - self._last_seen > _SECONDS_WITHOUT_WORKERS:
            raise UserError(f"The cluster has had no workers for {_SECONDS_WITHOUT_WORKERS} seconds.")

    def _count_threads(self) -> None:
        threads = sum(self._client.nthreads().values())
        self.threads, self._counted = max(1, threads), time.monotonic()
        if threads:
            self._last_seen = self._counted


async def _running_loop() -> asyncio.AbstractEventLoop:
    return asyncio.get_running_loop()


def _tell_unless_given_up(loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
    """A gathering that we cancel leaves a waiter for each task, and asyncio would print a traceback for each."""
    if not isinstance(context.get("exception"), AllExit):
        loop.default_exception_handler(context)


def _lost() -> UserError:
    return UserError("The connection to the scheduler was lost, or the run was cancelled there.")
