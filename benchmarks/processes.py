"""Measures a command together with every process that it starts."""

import subprocess
import time
from contextlib import suppress
from typing import NamedTuple

import psutil

_SAMPLE_SECONDS = 0.03


class Usage(NamedTuple):
    wall_seconds: float
    cpu_seconds: float
    peak_megabytes: float
    """The highest sum of resident memory."""


def measure(*command: object) -> Usage:
    started, peak = time.perf_counter(), 0
    cpu: dict[int, float] = {}
    with subprocess.Popen([str(word) for word in command], stdout=subprocess.DEVNULL) as running:
        root = psutil.Process(running.pid)
        while running.poll() is None:
            memory = 0
            with suppress(psutil.NoSuchProcess):
                for process in (root, *root.children(recursive=True)):
                    times = process.cpu_times()
                    cpu[process.pid] = times.user + times.system
                    memory += process.memory_info().rss
            peak = max(peak, memory)
            time.sleep(_SAMPLE_SECONDS)
    if running.returncode:
        raise SystemExit(f"{command} ended with status {running.returncode}.")
    return Usage(time.perf_counter() - started, sum(cpu.values()), peak / 1e6)
