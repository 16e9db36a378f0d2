import os
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import loky
import pytest

from dfarchitect.engine import pool
from tests.waiting import wait_until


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
