import pytest

from dfarchitect.engine.executor import Options
from dfarchitect.engine.preview import previews
from dfarchitect.errors import JobError
from tests.workbench import READ, node

PARSE = node("parse", "parse", "read", column="name", definition="name")
CLUSTER = node("cluster", "cluster", "read", conditions=[["name"]])


def shown(bench, *nodes, **options):
    return list(previews(bench.plan(*nodes), nodes[-1]["id"], None, Options(), **options))


def test_a_row_local_chain_shows_the_true_head_and_reads_no_further(bench):
    bench.table([["name"], *([f"Ada Quillon{n}"] for n in range(1200))])
    [head] = shown(bench, READ, PARSE, sample_first=True)
    assert (head.extent, head.report.node("read").rows_out) == ("head", 1000)
    assert head.added[:2] == ("name_prefix", "name_given")
    assert head.rows == bench.preview(READ, PARSE).rows.slice(0, 1000)


def test_a_node_that_needs_all_rows_replaces_its_sample_with_the_truth(bench):
    bench.table([["name"], *[["Ada"]] * 1200])
    sizes = [(p.extent, p.rows["cluster_size"][0].as_py()) for p in shown(bench, READ, CLUSTER, sample_first=True)]
    assert sizes == [("sample", "1000"), ("whole", "1200")]


def test_a_small_file_needs_no_sample_and_its_clusters_can_be_grouped(bench):
    bench.table([["name"], ["Cy"], ["Ada"], ["Oren"], ["Ada"], ["Oren"]])
    [grouped] = shown(bench, READ, CLUSTER, sample_first=True, group_clusters=True)
    assert (grouped.extent, grouped.kind) == ("whole", "clusters")
    assert grouped.rows["name"].to_pylist() == ["Ada", "Ada", "Oren", "Oren", "Cy"]


def test_only_problems_upstream_stop_a_preview(bench):
    bench.table([["name"], ["Ada"]])
    broken = node("broken", "parse", "read")
    assert bench.preview(READ, broken, PARSE).total_rows == 1
    with pytest.raises(JobError, match="node 'broken'"):
        bench.preview(READ, broken, node("after", "basic_statistics", "broken"))
