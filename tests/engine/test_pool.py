import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import loky
import pytest

from dfarchitect.engine import pool
from tests.waiting import PATIENCE, wait_until


@pytest.fixture
def eager_pool(monkeypatch):
    monkeypatch.setattr(pool, "_SECONDS_WORTH_A_POOL", -1)
    monkeypatch.setattr(loky, "cpu_count", lambda: 2)


def test_little_work_starts_no_pool():
    assert set(pool.parallel_map(lambda _: os.getpid(), range(50), 50)) == {os.getpid()}


def test_the_caller_shares_the_work_and_results_keep_their_order(eager_pool, tmp_path):
    caller, helped = os.getpid(), tmp_path / "helped"

    def work(item):
        if os.getpid() != caller:
            wait_until(helped.exists)  # So the pool stays busy until the caller has taken an item.
        elif item >= 2:
            helped.touch()
        return item, os.getpid()

    interval = sys.getswitchinterval()
    items, processes = zip(*pool.parallel_map(work, range(40), 40), strict=True)
    assert items == tuple(range(40))
    assert len(set(processes)) == 2
    assert os.getpid() in processes[2:]
    assert sys.getswitchinterval() == interval


def test_the_first_item_that_fails_is_reported_whichever_process_had_it(eager_pool):
    def work(item):
        if item >= 3:
            raise ValueError(f"item {item}")

    with pytest.raises(ValueError, match="item 3"):
        list(pool.parallel_map(work, range(40), 40))


def test_threads_take_turns_at_batches_and_share_the_pool(eager_pool):
    def work(item):
        started = time.monotonic()
        time.sleep(0.002)
        return item, os.getpid(), started, time.monotonic()

    interval = sys.getswitchinterval()
    with ThreadPoolExecutor(3) as threads:
        results = list(threads.map(lambda _: list(pool.parallel_map(work, range(40), 40)), range(3)))
    assert [[item for item, *_ in one] for one in results] == [list(range(40))] * 3
    here = sorted((start, end) for one in results for _, process, start, end in one if process == os.getpid())
    assert all(end <= start for (_, end), (start, _) in pairwise(here))
    assert sys.getswitchinterval() == interval


@pytest.mark.skipif(os.name == "nt", reason="It sends a signal to a group of processes.")
def test_ctrl_c_just_as_a_worker_starts_ends_all_quietly():
    script = """
import os, signal, loky
from loky.backend import fork_exec
from dfarchitect.engine import pool

def start_and_interrupt(*given, start=fork_exec.fork_exec, **named):
    pid = start(*given, **named)
    os.killpg(0, signal.SIGINT)
    signal.getsignal(signal.SIGINT)(signal.SIGINT, None)  # At once, as when another thread takes the signal.
    return pid

signal.signal(signal.SIGINT, signal.default_int_handler)
pool._SECONDS_WORTH_A_POOL, loky.cpu_count, fork_exec.fork_exec = -1, lambda: 2, start_and_interrupt
try:
    list(pool.parallel_map(abs, range(9), 9))
except KeyboardInterrupt:
    print("stopped")
"""
    ended = subprocess.run(
        [sys.executable, "-c", script], capture_output=True, start_new_session=True, timeout=PATIENCE
    )
    assert (ended.returncode, ended.stdout, ended.stderr) == (0, b"stopped\n", b"")
