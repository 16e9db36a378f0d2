"""A reader's batches lie outside the memory limit, so long rows must come in fewer at a time."""

import json

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from dfarchitect.formats.fixed_layout import Span
from dfarchitect.formats.fixed_width import FixedWidthFile
from dfarchitect.formats.json_lines import JsonLines
from dfarchitect.formats.parquet import ParquetFile

VALUES = [f"{n:04}" * 2_000 for n in range(3_000)]


def json_lines(path):
    path.write_text("".join(json.dumps({"a": value}) + "\n" for value in VALUES))
    return JsonLines(path, scan_whole_file=False)


def fixed_width(path):
    path.write_text("\n".join(["a", *VALUES, ""]))
    return FixedWidthFile(path, "utf-8", [Span("a", 0, None)], 1, skip_other_text=False)


def parquet(path):
    pq.write_table(pa.table({"a": VALUES}), path)
    return ParquetFile(path)


@pytest.mark.parametrize("opened", [json_lines, fixed_width, parquet])
def test_long_rows_come_in_small_batches(tmp_path, opened):
    batches = [batch.rows for batch in opened(tmp_path / "rows").batches()]
    assert max(rows.nbytes for rows in batches) < 13_000_000
    assert [value for rows in batches for value in rows[1].to_pylist()] == VALUES
