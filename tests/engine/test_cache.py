import os

import pytest

from dfarchitect.engine.cache import Cache
from dfarchitect.engine.executor import Options
from tests.workbench import READ, node


def chain(sensitivity=85):
    fields = [{"column": "name", "definition": "name", "sensitivity": sensitivity}]
    return (
        READ,
        node("parse", "parse", "read", column="name", definition="name"),
        node("codes", "match_codes", "parse", fields=fields),
        node("cluster", "cluster", "codes", conditions=[["name_code"]]),
    )


@pytest.fixture
def cache(bench):
    bench.table([["name"], ["Ada Quillon"], ["Quillon, Ada"]])
    return Cache(bench.folder / "cache [*]=x")


def computed(bench, cache, nodes, **options):
    shown = bench.preview(*nodes, options=Options(cache=cache), **options)
    assert shown.rows == bench.preview(*nodes).rows
    return [node.id for node in shown.report.nodes if not node.cached]


def test_changing_a_node_recomputes_only_it_and_those_after_it(bench, cache):
    assert computed(bench, cache, chain()) == ["read", "parse", "codes", "cluster"]
    assert computed(bench, cache, chain()) == []
    assert computed(bench, cache, chain(60)) == ["codes", "cluster"]


def test_a_changed_file_is_read_again_even_with_its_old_size_and_time(bench, cache):
    computed(bench, cache, chain())
    before = (bench.folder / "in.csv").stat()
    path = bench.table([["name"], ["Ava Quillon"], ["Quillon, Ada"]])
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert len(computed(bench, cache, chain())) == 4


def test_a_head_is_never_reused_as_the_whole(bench, cache):
    bench.table([["name"], *[["Ada Quillon"]] * 1500])
    head = bench.preview(*chain()[:2], options=Options(cache=cache), whole=False)
    assert (head.extent, head.total_rows) == ("head", 1000)
    assert computed(bench, cache, chain()[:2]) == ["read", "parse"]
    assert bench.preview(*chain()[:2], options=Options(cache=cache), whole=False).extent == "head"


def test_a_damaged_entry_is_recomputed(bench, cache):
    computed(bench, cache, chain())
    for file in cache.folder.glob("*/0.parquet"):
        file.write_bytes(file.read_bytes().replace(b"Ada", b"Eve"))
    assert len(computed(bench, cache, chain())) == 4


def test_the_cache_is_private_bounded_and_can_be_cleared(bench, cache):
    computed(bench, cache, chain())
    assert os.name != "posix" or cache.folder.stat().st_mode & 0o077 == 0
    cache.max_bytes = cache.size()
    computed(bench, cache, chain(60))
    assert 0 < cache.size() <= cache.max_bytes
    cache.clear()
    assert cache.size() == 0


def test_a_headless_run_caches_only_on_request_and_always_writes(bench, cache):
    nodes = (*chain(), node("write", "text_output", "cluster", path="out.csv"))
    bench.run(*nodes)
    expected = (bench.folder / "out.csv").read_bytes()
    assert Cache().size() == 0
    bench.run(*nodes, cache=True)
    (bench.folder / "out.csv").unlink()
    assert [n.id for n in bench.run(*nodes, cache=True).nodes if not n.cached] == ["write"]
    assert (bench.folder / "out.csv").read_bytes() == expected
