"""One real scheduler with two worker processes on loopback, shared by all the tests that need one."""

import os
import tempfile
from contextlib import ExitStack, contextmanager
from functools import cache
from pathlib import Path

import psutil
import pytest
from distributed import Client

from dfarchitect.engine import schedule
from dfarchitect.engine.cluster.connecting import local_cluster
from dfarchitect.engine.cluster.dispatch import Dispatch
from dfarchitect.engine.cluster.spread import Sizes
from dfarchitect.engine.cluster.steps import DaskSteps
from dfarchitect.engine.steps import Steps
from dfarchitect.postal.directory.opening import cache_folder, forget_indexes
from tests.waiting import wait_until

SPLIT = Sizes(forced=2)
SHUFFLED = Sizes(forced=3, whole_bytes=0)
"""No table is small enough to be copied to each worker."""

_running = ExitStack()


@cache
def cluster():
    environment = dict(os.environ)
    started = _running.enter_context(local_cluster(2, private=False))
    for name in os.environ.keys() - environment.keys():  # Dask sets some for its workers.
        del os.environ[name]
    return started


def stop():
    cluster.cache_clear()
    _running.close()


def address():
    return cluster().scheduler_address


def on_cluster(sizes=SPLIT, **options):
    return DaskSteps(address(), sizes=sizes, **options)


def ask_workers(function, *arguments):
    with Client(address(), set_as_default=False) as client:
        client.wait_for_workers(2, timeout=300)
        return list(client.run(function, *arguments).values())


def kill_the_fullest_worker():
    """Gives how many partitions were lost. Its nanny starts another, which has none of its partitions and files."""
    partitions, pid, name = max(ask_workers(lambda dask_worker: (len(dask_worker.data), os.getpid(), dask_worker.id)))
    psutil.Process(pid).kill()
    # Until the scheduler knows, it counts the dead worker among the two, and would put the next question to it.
    wait_until(lambda: name not in [worker.server_id for worker in list(cluster().scheduler.workers.values())])
    return partitions


@contextmanager
def out_of_sight(*folders):
    """Gives the scheduler for a run whose workers find neither these folders nor the client's indexes of directories.

    The client and the workers take turns, and the folders have other names during the workers' turn.
    """
    submit = Dispatch.submit_each

    def submit_unseen(dispatch, function, calls):
        with ExitStack() as moved:
            for folder in (*folders, *filter(Path.exists, [cache_folder()])):
                moved.callback(folder.rename(folder.with_name(f"{folder.name} away")).rename, folder)
            futures = submit(dispatch, function, calls)
            for future in futures:
                future.exception()
        return futures

    with pytest.MonkeyPatch.context() as patch, tempfile.TemporaryDirectory() as own_cache:
        scheduler = address()
        patch.setenv("DFARCHITECT_CACHE", own_cache)
        patch.setattr(Dispatch, "submit_each", submit_unseen)
        patch.setattr(DaskSteps, "side_by_side", Steps.side_by_side)
        patch.setattr(schedule, "_cores", lambda: 1)
        forget_indexes()  # Closes those that an earlier run opened in another cache.
        yield scheduler
