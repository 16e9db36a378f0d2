"""Runs Python work on all cores."""

import os
import signal
import threading
import time
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")

_IDLE_SECONDS = 60
_SECONDS_WORTH_A_POOL = 1.0


def parallel_map(function: Callable[[T], R], items: Iterable[T], count: int) -> Generator[R, None, None]:
    """The results in order, with few of the `count` items in memory at once. Closing it stops the work."""
    items = iter(items)
    for done, item in enumerate(items, 1):
        started = time.thread_time()
        result = function(item)
        seconds = time.thread_time() - started
        yield result
        # The first item also pays for loading tables, so it says little about the rest.
        if done > 1 and seconds * (count - done) > _SECONDS_WORTH_A_POOL:
            yield from _in_pool(function, items)


def _in_pool(function: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
    # loky, unlike multiprocessing, does not run the main script again, so that needs no __main__ guard.
    import loky

    workers = loky.cpu_count()
    if workers == 1:
        yield from map(function, items)
        return
    pool = loky.get_reusable_executor(
        workers, timeout=_IDLE_SECONDS, initializer=follow_parent, initargs=(os.getpid(),)
    )
    running: deque[Future[R]] = deque()
    try:
        for item in items:
            running.append(pool.submit(function, item))
            if len(running) > 2 * workers:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()
    finally:
        for future in running:
            future.cancel()


def follow_parent(parent_pid: int) -> None:
    """Make this process end when its parent does, even if that is killed; and leave Ctrl-C to the parent."""
    import psutil

    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def watch() -> None:
        try:
            parent = psutil.Process(parent_pid)
            while parent.is_running() and parent.status() != psutil.STATUS_ZOMBIE:
                time.sleep(0.2)
        finally:
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
