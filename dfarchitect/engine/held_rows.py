"""Rows of text from outside, held in their order until a query needs them. Output nodes often need none."""

import tempfile
import threading
from collections.abc import Iterator
from contextlib import suppress

import pyarrow as pa

from dfarchitect.columns import Columns
from dfarchitect.engine.arrow_batches import from_bytes, to_bytes
from dfarchitect.engine.table import ROW

_BYTES_IN_MEMORY = 16_000_000


class HeldRows:
    def __init__(self, columns: Columns) -> None:
        self.rows = 0
        self.in_order = True
        self._schema = pa.schema([(ROW, pa.int64()), *((name, pa.string()) for name, _ in columns)])
        # The file has no name, so even a killed process leaves no data behind.
        self._file = tempfile.SpooledTemporaryFile(_BYTES_IN_MEMORY)  # noqa: SIM115 - it lives as long as these rows
        self._places: list[tuple[int, int]] = []
        self._last_id = float("-inf")
        self._lock = threading.Lock()

    def add(self, rows: pa.Table) -> None:
        for batch in rows.rename_columns(self._schema.names).cast(self._schema).to_batches():
            if len(ids := batch[0].to_numpy()):
                self.in_order &= bool(ids[0] > self._last_id and (ids[1:] > ids[:-1]).all())
                self._last_id, self.rows = ids[-1], self.rows + len(ids)
                self._places.append((self._file.tell(), self._file.write(batch.serialize())))

    def __iter__(self) -> Iterator[pa.RecordBatch]:
        for start, size in self._places:
            with self._lock:
                self._file.seek(start)
                content = self._file.read(size)
            yield pa.ipc.read_record_batch(pa.py_buffer(content), self._schema)

    def __del__(self) -> None:
        self._file.close()


class HeldTables:
    """Tables of any types that wait their turn, such as a sheet's rows. Several readers may go through them at once."""

    def __init__(self) -> None:
        self._file = tempfile.SpooledTemporaryFile(_BYTES_IN_MEMORY)  # noqa: SIM115 - it lives as long as these tables
        self._places: list[tuple[int, int]] = []
        self._lock = threading.Lock()

    def append(self, table: pa.Table) -> None:
        self._places.append((self._file.seek(0, 2), self._file.write(to_bytes(table))))
        self._file.flush()  # So that a full disk shows now, and not to a reader.

    def __len__(self) -> int:
        return len(self._places)

    def __iter__(self) -> Iterator[pa.Table]:
        for start, size in self._places:
            with self._lock:
                self._file.seek(start)
                content = self._file.read(size)
            yield from_bytes(content)

    def __del__(self) -> None:
        with suppress(OSError):  # On a full disk it tries once more to write.
            self._file.close()
