"""What the engine holds at a time does not grow with the rows or with their width."""

import pyarrow as pa
import pytest

from dfarchitect.columns import INTEGER, Column
from dfarchitect.engine.local import LocalSteps
from dfarchitect.engine.lookups import Lookup, joined_at_once, joined_in_turn, keys_of
from dfarchitect.engine.steps import ValueMap, Whole
from dfarchitect.engine.table import ROW
from tests.workbench import node


@pytest.fixture
def steps():
    with LocalSteps() as steps:
        yield steps


def repeated(values):
    return [[value * 24 for value in values]]


def batch_sizes(values):
    return [[len(values)] * len(values)]


def test_the_results_of_many_maps_may_exceed_the_limit():
    rows, columns = 10_000, range(8)
    with LocalSteps("60MB") as steps:
        cells = ", ".join(f"md5(range || '-{n}') AS c{n}" for n in columns)
        table = steps.step(f"SELECT range AS {ROW}, {cells} FROM range({rows})")
        maps = [ValueMap(repeated, (Column(f"c{n}"),), (Column(f"r{n}"),)) for n in columns]
        right = " AND ".join(f"r{n} = repeat(c{n}, 24)" for n in columns)
        mapped = steps.map_distinct(table, maps)
        counts = steps.collect(f"SELECT count(*) FROM t WHERE {right}", t=Whole(mapped))
        assert (mapped.rows, counts[0].to_pylist()) == (rows, [rows])


def test_the_thrifty_join_gives_the_same_rows_for_missing_keys_and_repeated_row_ids(steps):
    table = steps.step(f"FROM (VALUES (1, '7'), (1, '07'), (1, '8'), (2, NULL), (3, '7')) AS v({ROW}, n)")
    value_map = ValueMap(repeated, (Column("n", INTEGER),), (Column("word"),))
    words = steps.step("FROM (VALUES (7, 'seven'), (8, 'eight'), (NULL, 'none')) AS v(key_0, out_0)")
    lookups, then = [Lookup(words, keys_of(table, value_map), value_map.outputs)], "FROM t WHERE word <> 'eight'"
    query, inputs = joined_at_once(table, lookups, then)
    for joined in steps.step(query, **inputs), joined_in_turn(steps, table, lookups, then):
        found = steps.collect("FROM t ORDER BY ALL", t=Whole(joined)).to_pydict()
        assert found == {ROW: [1, 1, 2, 3], "n": ["07", "7", None, "7"], "word": ["seven", "seven", "none", "seven"]}


def test_wide_rows_come_in_small_batches(steps):
    table = steps.step(f"SELECT range AS {ROW}, repeat(md5(range::VARCHAR), 125) AS wide FROM range(10000)")
    batches = list(steps.stream(table))
    assert max(batch.nbytes for batch in batches) < 15_000_000
    assert [row for batch in batches for row in batch[ROW].to_pylist()] == list(range(10_000))
    mapped = steps.map_distinct(table, [ValueMap(batch_sizes, (Column("wide"),), (Column("size", INTEGER),))])
    assert steps.collect("SELECT max(size) FROM t", t=Whole(mapped))[0][0].as_py() <= 600


def test_rejected_lines_do_not_pile_up_in_memory(bench, monkeypatch):
    bench.file("in.jsonl", '{"a": 1}\n' + f"{'x' * 200}\n" * 5_000)
    monkeypatch.setattr("dfarchitect.formats.json_lines.BATCH_CELLS", 100)
    monkeypatch.setattr("dfarchitect.engine.held_rows._BYTES_IN_MEMORY", 1_000)
    held, load = [], LocalSteps.load

    def watched(steps, columns, batches):
        held.append(pa.total_allocated_bytes())
        return load(steps, columns, batches)

    monkeypatch.setattr(LocalSteps, "load", watched)
    keep = node("keep", "text_output", "read.rejects", path="rejects.csv")
    bench.run(node("read", "json_lines_input", path="in.jsonl"), keep)
    before_rows, before_rejects = held
    assert before_rejects - before_rows < 200_000
    assert len((bench.folder / "rejects.csv").read_text().splitlines()) == 5_001
