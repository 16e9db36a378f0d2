import pytest

import dfarchitect
from tests.cluster.workers import address, ask_workers
from tests.engine.test_branches import act, assert_nothing_is_left, endless, failing, meeting, run, write
from tests.waiting import wait_until


def test_branches_run_at_once_on_a_cluster(bench):
    both = meeting()
    run(bench, act("a"), act("b"), write("a"), write("b"), options={"scheduler": address()}, a=both, b=both)
    assert len({(bench.folder / name).read_bytes() for name in ("in.csv", "a.csv", "b.csv")}) == 1


def test_a_failure_stops_another_branchs_tasks(bench):
    def is_busy():
        return any(ask_workers(lambda dask_worker: dask_worker.state.executing_count))

    def fail_once_busy(context):
        wait_until(is_busy)
        failing("No.")(context)

    with pytest.raises(dfarchitect.RunError, match="node 'a': No"):
        run(bench, act("a"), act("b"), options={"scheduler": address()}, a=fail_once_busy, b=endless)
    assert_nothing_is_left(bench)
    wait_until(lambda: not is_busy())
