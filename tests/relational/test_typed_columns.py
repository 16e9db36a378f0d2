"""A typed column reads alike in every node, and meets the text that an office writes for it."""

from datetime import UTC, date, datetime, time

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from dfarchitect import RunError
from tests.workbench import node

TYPED = node("typed", "parquet_input", path="in.parquet")
MOMENT = datetime(2021, 4, 3, 9, 5, tzinfo=UTC)


@pytest.mark.parametrize(
    ("value", "same", "different"),
    [
        (True, ["TRUE", "True", "true"], ["FALSE"]),
        (time(9, 5), ["9:05", "09:05", "9:05:00", "09:05:00"], ["19:05", "9:05 pm", "09:05:01", "00:09:05"]),
        (MOMENT.replace(tzinfo=None), ["2021-04-03 9:05", "2021-04-03T09:05"], ["2021-04-03", "2021-04-03 09:06"]),
        (MOMENT, ["2021-04-03T09:05:00Z", "2021-04-03 09:05:00+00:00"], ["2021-04-03 09:05:00+02:00"]),
        (date(2021, 4, 3), ["2021-04-03", "2021-04-03 0:00"], ["2021-04-03 00:01"]),
    ],
)
def test_a_typed_key_joins_its_usual_spellings(bench, value, same, different):
    pq.write_table(pa.table({"key": [value]}), bench.folder / "in.parquet")
    bench.table([["text"], *([text] for text in same + different)])
    read = node("read", "text_input", path="in.csv", separator=",", header_row=1)
    join = node("join", "join", keys=[{"left": "text", "right": "key"}])
    joined = bench.preview(TYPED, read, join | {"inputs": {"left": "read", "right": "typed"}})
    assert joined.rows["text"].to_pylist() == same


def test_a_timestamp_keeps_its_zone_as_text(bench):
    pq.write_table(pa.table({"seen": [MOMENT]}), bench.folder / "in.parquet")
    convert = node("convert", "convert_type", "typed", fields=[{"column": "seen", "to": "text", "name": "converted"}])
    add = node("add", "expression", "convert", columns=[{"name": "joined", "expression": "[seen] || ''"}])
    (row,) = bench.preview(TYPED, convert, add).rows.to_pylist()
    assert row == dict.fromkeys(["seen", "converted", "joined"], "2021-04-03 09:05:00+00")


def test_a_sum_does_not_guess_whether_a_mark_is_for_thousands(bench):
    rows, measures = [["v"], ["1.200"], ["3.400"], ["500"]], [{"function": "sum", "column": "v"}]
    with pytest.raises(RunError, match=r"decimal_mark.*the mark in 1\.200"):
        bench.apply("aggregate", rows, measures=measures)
    assert bench.apply("aggregate", rows, measures=measures, decimal_mark="comma") == {"v_sum": ["5100"]}
    assert bench.apply("aggregate", [*rows, ["0,5"]], measures=measures) == {"v_sum": ["5100.5"]}
