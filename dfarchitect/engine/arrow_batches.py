"""Rows on their way into and out of DuckDB: how many go together, and how they are packed."""

from collections.abc import Iterable, Iterator

import pyarrow as pa

from dfarchitect.engine.control import Cancellation

STREAM_ROWS = 65_536
PYTHON_BATCH_ROWS = 8_192


def gathered(batches: Iterable[pa.Table], least_bytes: int, cancellation: Cancellation) -> Iterator[pa.Table]:
    """The same rows in fewer tables, of which only the last may be smaller than `least_bytes`."""
    waiting, size = [], 0
    for batch in batches:
        cancellation.check()
        waiting.append(batch)
        size += batch.nbytes
        if size >= least_bytes:
            yield pa.concat_tables(waiting)
            waiting, size = [], 0
    if waiting:
        yield pa.concat_tables(waiting)


def to_bytes(rows: pa.Table) -> bytes:
    sink = pa.BufferOutputStream()
    with pa.ipc.new_stream(sink, rows.schema) as writer:
        writer.write_table(rows)
    return bytes(sink.getvalue().to_pybytes())


def from_bytes(content: bytes | pa.Buffer) -> pa.Table:
    return pa.ipc.open_stream(content).read_all()
