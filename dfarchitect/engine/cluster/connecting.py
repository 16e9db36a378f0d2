"""Reaches a scheduler, or starts one with workers on loopback, and checks what its workers have installed."""

import gc
import logging
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

import dask
import loky
import psutil
from distributed import Client, LocalCluster

from dfarchitect.engine.cluster.tasks import Versions, check_versions, versions
from dfarchitect.engine.pool import starting_workers
from dfarchitect.engine.scheduler_address import LOCAL
from dfarchitect.errors import JobError
from dfarchitect.scratch import Scratch

_CONNECT_SECONDS = 10
_OBJECTS_PER_COLLECTION = 100_000
_LOOPBACK = "127.0.0.1"
_LOCAL_SETTINGS: dict[str, Any] = {
    # Unlike spawn, it does not run the main script again, so that needs no __main__ guard.
    "distributed.worker.multiprocessing-method": "loky",
    # Otherwise a dead worker is given up if a busy machine takes 15 seconds to restart it.
    "distributed.deploy.lost-worker-timeout": "10 minutes",
    "distributed.scheduler.http.routes": [],
    "distributed.worker.http.routes": [],
    # These feed the dashboard, which nobody sees.
    "distributed.worker.profile.enabled": False,
    "distributed.admin.tick.interval": "1s",
    "distributed.admin.system-monitor.interval": "5s",
    "distributed.admin.system-monitor.gil.enabled": False,
    "distributed.worker.memory.monitor-interval": "500ms",
    # It would drop a worker's copy of a table every two seconds, only for the next step to fetch it again.
    "distributed.scheduler.active-memory-manager.start": False,
    # Dask's own value makes the allocator hand back, and fetch again, each vector that DuckDB uses.
    "distributed.nanny.pre-spawn-environ.MALLOC_TRIM_THRESHOLD_": None,
}
# Ctrl-C reaches every process of the terminal, and is for the client alone. Failures are told there too.
_QUIET_WORKER = f"""import gc, logging, signal
gc.set_threshold({_OBJECTS_PER_COLLECTION})  # Each full collection walks all of pandas and the knowledge base.
signal.signal(signal.SIGINT, signal.SIG_IGN)
logging.disable()
"""


@contextmanager
def local_cluster(workers: int | None = None, *, private: bool = True) -> Iterator[LocalCluster]:
    """A worker process for each core. They end with this process, even if it is killed.

    Whoever reaches a scheduler can run code as its user, and the other users of a machine reach its loopback. So a
    private cluster speaks TLS with a key of its own, and cannot be reached by its address alone.
    """
    # Dask kills a worker that is slow to close, and loky's processes lack the means.
    loky.backend.process.LokyProcess.kill = lambda process: psutil.Process(process.pid).kill()
    with ExitStack() as stack:
        stack.callback(gc.set_threshold, *gc.get_threshold())
        gc.set_threshold(_OBJECTS_PER_COLLECTION)  # The scheduler is a thread of this process.
        folder = stack.enter_context(Scratch())
        stack.enter_context(dask.config.set({**_LOCAL_SETTINGS, "temporary-directory": str(folder)}))
        with starting_workers():
            cluster = LocalCluster(
                n_workers=workers or loky.cpu_count(),
                threads_per_worker=1,
                processes=True,
                host=_LOOPBACK,
                security=private or None,
                dashboard_address=f"{_LOOPBACK}:0",
                worker_dashboard_address=f"{_LOOPBACK}:0",
                scheduler_kwargs={"dashboard": False},
                silence_logs=logging.CRITICAL + 1,
                preload=[_QUIET_WORKER],
            )
            stack.enter_context(cluster)
        yield cluster


@contextmanager
def connected(scheduler: str | LocalCluster) -> Iterator[Client]:
    with ExitStack() as stack:
        if scheduler == LOCAL:
            scheduler = stack.enter_context(local_cluster())
        try:
            # Elsewhere the client may reach only the scheduler, which then passes all rows on.
            direct = True if isinstance(scheduler, LocalCluster) else None
            client = Client(scheduler, timeout=_CONNECT_SECONDS, set_as_default=False, direct_to_workers=direct)
        except (OSError, ValueError, TypeError, RuntimeError) as error:
            raise JobError(f"Cannot reach a Dask scheduler at {scheduler}: {error}") from error
        stack.callback(client.close)
        try:
            client.wait_for_workers(1, timeout=_CONNECT_SECONDS)
        except TimeoutError as error:
            raise JobError(f"The scheduler at {scheduler} has no workers.") from error
        _check_workers(client, versions())
        yield client


def _check_workers(client: Client, ours: Versions) -> None:
    for address, fault in client.run(check_versions, ours, on_error="return").items():
        # A worker that cannot be reached has just died, which Dask copes with.
        if isinstance(fault, ImportError | AttributeError):
            raise JobError(f"The worker {address} needs DF Architect {ours['DF Architect']} installed: {fault}.")
        if isinstance(fault, JobError):
            raise fault
