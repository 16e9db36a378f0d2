"""Measures a command together with every process that it starts."""

import compileall
import statistics
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

PRODUCT = (sys.executable, "-m", "dfarchitect")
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


def medians_of(runs: Mapping[str, Sequence[Usage]]) -> dict[str, Usage]:
    return {name: Usage(*map(statistics.median, zip(*found, strict=True))) for name, found in runs.items()}


def in_turns(commands: Mapping[str, Sequence[object]], rounds: int) -> dict[str, Usage]:
    """The medians. The commands take turns, so that a busy machine slows all alike."""
    runs: dict[str, list[Usage]] = {name: [] for name in commands}
    for _ in range(rounds):
        for name, command in commands.items():
            runs[name].append(measure(*command))
    return medians_of(runs)


def compile_product() -> None:
    """As an install does, so that it starts on equal terms with an installed peer."""
    for package in ("dfarchitect", "nodes", "qkb"):
        compileall.compile_dir(Path(__file__).parents[1] / package, quiet=1)
