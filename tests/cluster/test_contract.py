"""The node contract on the cluster back end. What feeds a node is computed once, locally, which saves minutes."""

from dataclasses import replace

import pyarrow as pa
import pytest

from dfarchitect.engine.cluster.spread import Sizes
from dfarchitect.engine.executor import Executor, Options
from dfarchitect.engine.local import LocalSteps
from dfarchitect.engine.steps import Whole
from dfarchitect.engine.table import ROW
from dfarchitect.staging import Staging
from tests.cluster.workers import SPLIT, on_cluster
from tests.node.test_contract import every_node, example_with

CHANGES = {
    "split": "FROM t",
    "no rows": "FROM t LIMIT 0",
    "all missing": f"SELECT {ROW}, CASE WHEN false THEN COLUMNS(* EXCLUDE {ROW}) END FROM t",
}


@pytest.fixture(scope="module")
def clusters():
    with on_cluster(SPLIT) as split, on_cluster(Sizes()) as usual:
        yield {case: split if case == "split" else usual for case in CHANGES}


def changed(results, change):
    return {
        name: replace(result, tables={port: change(table) for port, table in result.tables.items()})
        for name, result in results.items()
    }


def output(plan, planned, steps, inputs):
    """By port, the node's rows in order; and the bytes that it would write."""
    with Staging() as staging:
        tables = Executor(plan, steps, staging, Options()).run_node(planned, inputs).tables
        announced = {**planned.output_columns, **planned.node.likely_columns()}
        assert {port: table.columns for port, table in tables.items()} == announced
        for _, effect in staging.postponed:
            effect()
        staging.prepare()
        rows = {port: [row for batch in steps.stream(t) for row in batch.to_pylist()] for port, t in tables.items()}
        return rows, [staging.staged(path).read_bytes() for path in planned.writes.values()]


@every_node
def test_the_same_output_as_locally_when_split_empty_or_all_missing(type_name, clusters, tmp_path):
    plan, node_id = example_with(type_name, tmp_path)
    planned, feeders = plan.nodes[node_id], {wire.source.node for wire in plan.job.node(node_id).wires()}

    def sent(table, steps):
        batches = local.stream(table, f"{ROW}, * EXCLUDE {ROW}")
        return steps.load(table.columns, (pa.Table.from_batches([batch]) for batch in batches))

    with LocalSteps() as local:
        with Staging() as staging:
            before = Executor(plan, local, staging, Options()).compute(set(plan.job.upstream(node_id)) - {node_id})
            results = {done.id: result for done, result in before if done.id in feeders}
        for case in CHANGES if feeders else ["split"]:
            here = changed(results, lambda table, case=case: local.step(CHANGES[case], t=Whole(table)))
            there = changed(here, lambda table, case=case: sent(table, clusters[case]))
            expected = output(plan, planned, local, here)
            assert case != "split" or any(expected[0].values()) or expected[1]
            assert output(plan, planned, clusters[case], there) == expected, case
