import time

import pytest

import dfarchitect
from tests.cluster.workers import address, ask_workers
from tests.engine.test_branches import PATIENCE, act, assert_nothing_is_left, endless, failing, meeting, run, write


def test_branches_run_at_once_on_a_cluster(bench):
    both = meeting()
    run(bench, act("a"), act("b"), write("a"), write("b"), options={"scheduler": address()}, a=both, b=both)
    assert len({(bench.folder / name).read_bytes() for name in ("in.csv", "a.csv", "b.csv")}) == 1


def test_a_failure_stops_another_branchs_tasks(bench):
    with pytest.raises(dfarchitect.RunError, match="node 'a': No"):
        run(bench, act("a"), act("b"), options={"scheduler": address()}, a=failing("No.", 1), b=endless)
    assert_nothing_is_left(bench)
    deadline = time.monotonic() + PATIENCE
    while any(ask_workers(lambda dask_worker: dask_worker.state.executing_count)):
        assert time.monotonic() < deadline
