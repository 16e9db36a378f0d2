"""The node contract on the cluster back end."""

from contextlib import nullcontext

import pytest

from dfarchitect.engine.cluster.spread import Sizes
from dfarchitect.engine.table import ROW
from tests.cluster.workers import SPLIT, on_cluster
from tests.node.test_contract import every_node, results

CASES = {
    "split": ("FROM t", SPLIT),
    "no rows": ("FROM t LIMIT 0", Sizes()),
    "all missing": (f"SELECT {ROW}, CASE WHEN false THEN COLUMNS(* EXCLUDE {ROW}) END FROM t", Sizes()),
}


@pytest.fixture(scope="module", params=CASES)
def case(request):
    change, sizes = CASES[request.param]
    with on_cluster(sizes) as steps:
        yield change, steps


@every_node
def test_the_same_output_as_locally(type_name, case, tmp_path):
    change, steps = case
    found = results(type_name, tmp_path, lambda: nullcontext(steps), change)
    assert found == results(type_name, tmp_path, change_input=change)
