import pyarrow as pa
import pytest

from dfarchitect.columns import Column
from dfarchitect.engine import held_rows
from dfarchitect.engine.local import LocalSteps
from dfarchitect.engine.sql import select_text
from dfarchitect.engine.steps import Anyhow
from tests.formats.files import reader, writer
from tests.workbench import node


@pytest.mark.parametrize("ids", [[[1, 2], [], [5, 9]], [[5, 9], [1, 2]], [[2, 1], [5, 9]]])
def test_loaded_rows_stream_in_order_before_and_after_a_query(ids, monkeypatch):
    monkeypatch.setattr(held_rows, "_BYTES_IN_MEMORY", 1)
    with LocalSteps() as steps:
        table = steps.load((Column("a"),), (pa.table({"id": part, "a": list(map(str, part))}) for part in ids))

        def streamed():
            return [
                cell for batch in steps.stream(table, select_text(table.columns)) for cell in batch["a"].to_pylist()
            ]

        assert streamed() == list("1259")
        counts = steps.side_by_side(lambda _: steps.step("FROM t", t=Anyhow(table)).rows, range(4))
        assert (counts, streamed()) == ([4] * 4, list("1259"))


@pytest.mark.parametrize("name", ["out.parquet", "out.csv.gz"])
def test_the_bytes_are_the_same_whether_or_not_a_query_came_between(bench, name):
    bench.file("in.csv", "n,code\n" + "".join(f"{n},{'x' * (n % 9)}\n" for n in range(140_000)))
    bench.run(reader("in.csv"), writer(name))
    direct = (bench.folder / name).read_bytes()
    bench.run(reader("in.csv"), node("count", "basic_statistics", "read"), writer(name))
    assert (bench.folder / name).read_bytes() == direct
