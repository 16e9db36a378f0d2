"""Runs Python work on all cores."""

import atexit
import gc
import os
import signal
import sys
import threading
import time
import warnings
from collections import deque
from collections.abc import Callable, Generator, Iterable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from typing import TypeVar

from dfarchitect.interrupts import uninterrupted

T = TypeVar("T")
R = TypeVar("R")

_IDLE_SECONDS = 60
_SECONDS_WORTH_A_POOL = 1.0
_ITEMS_PER_WORKER = 3
_RESULTS_PER_WORKER = 10
_SWITCH_SECONDS = 0.0002

_working_here = threading.RLock()
"""Threads take turns at batches. At once they would be no faster, load tables twice and undo each other's settings."""


def parallel_map(function: Callable[[T], R], items: Iterable[T], count: int) -> Generator[R, None, None]:
    """The results in order, with few of the `count` items in memory at once. Closing it stops the work."""
    items = iter(items)
    for done, item in enumerate(items, 1):
        started = time.thread_time()
        result = _in_turn(function, item)
        seconds = time.thread_time() - started
        yield result
        # The first item also pays for loading tables, so it says little about the rest.
        if done > 1 and seconds * (count - done) > _SECONDS_WORTH_A_POOL:
            yield from _in_pool(function, items)


def _in_pool(function: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
    # loky, unlike multiprocessing, does not run the main script again, so that needs no __main__ guard.
    import loky

    # This process works too, which saves starting one more and loading its tables.
    workers = loky.cpu_count() - 1
    if not workers:
        yield from (_in_turn(function, item) for item in items)
        return
    # It replaces a worker that has grown, or whose idle time ran out just as work came, and no item is lost.
    warnings.filterwarnings("ignore", "A worker stopped while some jobs were given", UserWarning)
    pool = loky.get_reusable_executor(
        workers,
        timeout=_IDLE_SECONDS,
        initializer=_prepare_worker,
        initargs=(os.getpid(),),
        # Importing NumPy would start a thread for each core in each process, and they spin for a while.
        env={"OPENBLAS_NUM_THREADS": "1"},
    )
    results: deque[Future[R]] = deque()
    try:
        for item in items:
            is_pool_busy = sum(not result.done() for result in results) >= _ITEMS_PER_WORKER * workers
            if is_pool_busy:
                results.append(_run_here(function, item))
            else:
                # Interrupted while it starts a worker, the pool would keep this process from ever ending.
                with uninterrupted(), starting_workers():
                    results.append(pool.submit(function, item))
            while results and (results[0].done() or len(results) > _RESULTS_PER_WORKER * workers):
                yield results.popleft().result()
        while results:
            yield results.popleft().result()
    finally:
        for result in results:
            result.cancel()


def _in_turn(function: Callable[[T], R], item: T) -> R:
    with _working_here:
        return function(item)


def _run_here(function: Callable[[T], R], item: T) -> Future[R]:
    """An error waits for its turn too, so that the first item that fails is the one reported."""
    result: Future[R] = Future()
    with _working_here:
        # The thread that reads the pool's results waits for the interpreter's lock after each piece of one.
        usual_interval = sys.getswitchinterval()
        sys.setswitchinterval(_SWITCH_SECONDS)
        try:
            result.set_result(function(item))
        except Exception as error:
            result.set_exception(error)
        finally:
            sys.setswitchinterval(usual_interval)
    return result


@contextmanager
def starting_workers() -> Iterator[None]:
    """Ctrl-C reaches every process of the terminal, and one that is still importing would print a traceback.

    So the processes and threads that start in this block inherit a mask that holds it off.
    """
    if sys.platform == "win32":
        yield
        return
    from multiprocessing import resource_tracker

    from loky.backend import resource_tracker as loky_tracker

    # Starting either of these lifts the mask.
    resource_tracker.ensure_running()
    loky_tracker.ensure_running()
    usual = signal.pthread_sigmask(signal.SIG_BLOCK, ())
    try:
        signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, usual)


def _prepare_worker(parent_pid: int) -> None:
    follow_parent(parent_pid)
    exit_quickly()


def exit_quickly() -> None:
    """Skip the last garbage collection, which would free the loaded tables one object at a time."""
    atexit.register(gc.freeze)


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
