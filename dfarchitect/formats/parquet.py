"""Reads and writes Parquet, keeping each column's type."""

import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

import duckdb
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

from dfarchitect.columns import Column, names
from dfarchitect.engine.counting import highest
from dfarchitect.engine.sql import as_text, identifier, select_nulls
from dfarchitect.engine.steps import Steps
from dfarchitect.engine.table import Table
from dfarchitect.errors import SettingError
from dfarchitect.formats.compression import MAX_UNPACKED_BYTES, UnpackedSize
from dfarchitect.formats.header import column_names
from dfarchitect.formats.table_file import (
    BATCH_BYTES,
    Batch,
    TableFile,
    batch_of,
    require_few_columns,
    require_short_fields,
)
from dfarchitect.relational.types import MOST_DIGITS

_BATCH_ROWS = 65_536
_TEXTS = (pa.string(), pa.large_string())
_HAS_NO_PARQUET_TYPE = re.compile(r"\b(?:U?HUGEINT|INTERVAL|BIGNUM|BIT|TIME WITH TIME ZONE|ENUM\(|UNION\()")


class ParquetFile(TableFile):
    def __init__(self, path: Path) -> None:
        super().__init__()
        self._path = path
        with self._opened() as file:
            schema, about = file.schema_arrow, file.metadata
        if not schema.names:
            raise SettingError(("path",), f"{path.name} has no columns.")
        require_few_columns(len(schema.names), path.name)
        unpacked = UnpackedSize(path)
        declared = sum(about.row_group(n).total_byte_size for n in range(about.num_row_groups))
        unpacked.require_room(max(declared, about.num_rows * len(schema.names)))
        self._batch_rows = max(1, min(_BATCH_ROWS, BATCH_BYTES * about.num_rows // max(declared, 1)))
        # One long text in many rows is small on disk, and could fill the memory in a single batch. So a small
        # file's texts are measured while they are still a dictionary; for a large one that would cost too much.
        is_small = unpacked.limit == MAX_UNPACKED_BYTES
        self._measured = [field.name for field in schema if is_small and field.type in _TEXTS]
        self._types = [_held_as(field.type) for field in schema]
        with duckdb.connect(config={"threads": 1, "autoload_known_extensions": False}) as connection:
            self.columns = tuple(
                Column(name, _engine_type(connection, name, kind))
                for name, kind in zip(column_names(schema.names), self._types, strict=True)
            )

    def batches(self, wanted: int | None = None) -> Iterator[Batch]:
        done, unpacked = 0, UnpackedSize(self._path)
        with self._opened(self._measured) as file:
            for rows in file.iter_batches(min(wanted or _BATCH_ROWS, self._batch_rows)):
                unpacked.add(sum(map(_unpacked_bytes, rows.columns)))
                cells = [column.cast(kind) for column, kind in zip(rows.columns, self._types, strict=True)]
                require_short_fields(names(self.columns), cells, self._path.name)
                self.share_read = (done + len(rows)) / file.metadata.num_rows
                yield batch_of(np.arange(done, done + len(rows)) + 1, cells)
                done += len(rows)

    @contextmanager
    def _opened(self, dictionaries: Sequence[str] = ()) -> Iterator[pq.ParquetFile]:
        with self._path.open("rb") as source:
            try:
                # Old writers keep timestamps in 96 bits, and 9999-12-31 would overflow as nanoseconds.
                yield pq.ParquetFile(
                    source,
                    coerce_int96_timestamp_unit="us",
                    buffer_size=1 << 20,
                    pre_buffer=False,
                    read_dictionary=list(dictionaries) or None,
                )
            except (pa.ArrowException, OSError) as error:
                raise SettingError(("path",), f"{self._path.name} cannot be read as Parquet: {error}") from error


def _unpacked_bytes(column: pa.Array) -> int:
    if pa.types.is_dictionary(column.type) and column.type.value_type in _TEXTS:
        lengths = pc.binary_length(column.dictionary).take(column.indices)
        return int(column.indices.nbytes + (pc.sum(lengths).as_py() or 0))
    return int(column.nbytes)


def _held_as(kind: pa.DataType) -> pa.DataType:
    """The type in which the engine holds such values unharmed."""
    if pa.types.is_dictionary(kind):
        return _held_as(kind.value_type)
    if pa.types.is_null(kind):
        return pa.string()
    if pa.types.is_decimal(kind):
        return pa.decimal128(kind.precision, kind.scale) if kind.precision <= MOST_DIGITS else pa.string()
    if pa.types.is_duration(kind):
        return pa.duration("us")
    return pa.float32() if pa.types.is_float16(kind) else kind


def _engine_type(connection: duckdb.DuckDBPyConnection, name: str, kind: pa.DataType) -> str:
    try:
        return str(connection.from_arrow(pa.schema({"column": kind}).empty_table()).types[0])
    except duckdb.Error as error:
        raise SettingError(("path",), f"The column '{name}' has the type {kind}, which cannot be read.") from error


def write_parquet(steps: Steps, table: Table, path: Path, compression: str) -> list[str]:
    """Returns the names of the typed columns that had to be written as text."""
    forms = [_stored_as(column) for column in table.columns]
    checks = [misfit for _, misfit in forms]
    misfits = highest(steps, table, checks) if set(checks) != {"false"} else [0] * len(checks)
    select = ", ".join(
        f"{as_text(column) if misfit else value} AS {identifier(column.name)}"
        for column, (value, _), misfit in zip(table.columns, forms, misfits, strict=True)
    )
    schema = steps.collect(f"SELECT {select} FROM (SELECT {select_nulls(table.columns)})").schema
    for position, (column, misfit) in enumerate(zip(table.columns, misfits, strict=True)):
        if column.type == "INTERVAL" and not misfit:
            schema = schema.set(position, pa.field(column.name, pa.duration("us")))
    with path.open("wb") as file, pq.ParquetWriter(file, schema, compression=compression) as writer:
        # Row groups of one size, in one piece, so that the bytes do not depend on how the rows arrive.
        waiting = schema.empty_table()
        for batch in steps.stream(table, select):
            waiting = pa.concat_tables([waiting, pa.Table.from_batches([batch.cast(schema)])])
            while len(waiting) >= _BATCH_ROWS:
                writer.write_table(waiting.slice(0, _BATCH_ROWS).combine_chunks())
                waiting = waiting.slice(_BATCH_ROWS)
        if len(waiting):
            writer.write_table(waiting.combine_chunks())
    return [name for name, misfit in zip(names(table.columns), misfits, strict=True) if misfit]


def _stored_as(column: Column) -> tuple[str, str]:
    """SQL for the value, and for whether Parquet cannot hold it."""
    name = identifier(column.name)
    if column.type in ("HUGEINT", "UHUGEINT", "BIGNUM"):
        text = as_text(column)
        return f"CAST({text} AS DECIMAL({MOST_DIGITS}, 0))", f"length(ltrim({text}, '-')) > {MOST_DIGITS}"
    if column.type == "INTERVAL":
        return f"epoch_us({name})", f"regexp_matches({as_text(column)}, 'month|year')"
    if _HAS_NO_PARQUET_TYPE.search(column.type):
        return as_text(column), f"{name} IS NOT NULL"
    return name, "false"
