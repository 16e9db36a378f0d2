"""What runs on the workers. Each task has one of its thread's DuckDB databases, on one core, to itself."""

from __future__ import annotations

import os
import pickle
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias
from uuid import uuid4

import duckdb
import numpy as np
import pyarrow as pa
from distributed import Reschedule, get_worker

import qkb
from dfarchitect import __version__
from dfarchitect.columns import Columns
from dfarchitect.engine.arrow_batches import PYTHON_BATCH_ROWS, from_bytes, to_bytes
from dfarchitect.engine.cluster.partitions import Partition, Span, Types, View, alias_of
from dfarchitect.engine.cluster.supply import Parcel, TaskCancellation
from dfarchitect.engine.database import connect, default_megabytes, types_of
from dfarchitect.engine.sql import identifier, select_nulls
from dfarchitect.engine.value_batches import apply
from dfarchitect.errors import JobError

if TYPE_CHECKING:
    import pandas as pd

    from dfarchitect.engine.steps import Kernel

Versions = Mapping[str, str]
Piece: TypeAlias = Partition | pa.Table

_thread = threading.local()
# Rows that were unpacked from a message may lie at any address, which Arrow would otherwise warn of.
os.environ.setdefault("ACERO_ALIGNMENT_HANDLING", "reallocate")


@cache
def versions() -> Versions:
    """Of all that decides a result."""
    return {"DF Architect": __version__, "DuckDB": duckdb.__version__, "the knowledge base": qkb.load().version}


def check_versions(clients: Versions) -> None:
    for name, theirs in clients.items():
        if (ours := versions().get(name)) != theirs:
            raise JobError(
                f"A worker has version {ours} of {name}, and this computer has {theirs}. "
                "Install the same versions on both, or results could differ."
            )


@dataclass(frozen=True)
class Setting:
    """What is the same for all tasks of a run."""

    versions: Versions
    memory_limit: str | None


@dataclass(frozen=True)
class Call:
    """A kernel, and how to show it its inputs."""

    setting: Setting
    kernel: bytes | Parcel
    views: Sequence[View]
    derived: Sequence[str] = ()
    """Statements that make further views from these."""
    collects: bool = False
    """Whether the result is for the client, in Arrow's ordinary types."""


class Description(NamedTuple):
    rows: int
    span: Span | None
    column_sizes: Sequence[int]
    types: Types
    empty: pa.Table


def describe(partition: Partition) -> Description:
    rows = partition.rows
    sizes = [column.nbytes for column in rows.columns]
    return Description(rows.num_rows, partition.span(), sizes, partition.types, _emptied(rows))


def rows_within(partition: Partition, first: int, last: int) -> Partition:
    return partition.within(Span(first, last))


def run_kernel(
    call: Call, inputs: Sequence[Sequence[Piece]], shuffled: pd.DataFrame | None = None, part: int = 0
) -> Piece:
    pieces = [[_rows(piece) for piece in given] for given in inputs]
    if shuffled is not None:
        for position, content in zip(shuffled["input"], pa.array(shuffled["rows"]), strict=True):
            pieces[position].append(from_bytes(content.as_buffer()))
    with _connection(call.setting, lossless=not call.collects) as connection:
        kernel: Kernel = pickle.loads(_content(call.kernel))
        for position, view in enumerate(call.views):
            view.show(connection, pieces[position], alias_of(position), part)
        for statement in call.derived:
            connection.execute(statement)
        relation = connection.sql(kernel) if isinstance(kernel, str) else kernel(connection)
        return relation.to_arrow_table() if call.collects else Partition.of(relation)


def read_rows(content: bytes | Parcel) -> pa.Table:
    return from_bytes(_content(content))


def load_rows(setting: Setting, columns: Columns, content: bytes | Parcel | None) -> Partition:
    cells = (
        f"CAST({f'#{n}' if content else 'NULL'} AS {kind}) AS {identifier(name)}"
        for n, (name, kind) in enumerate(columns, 1)
    )
    with _connection(setting) as connection:
        if content:
            connection.register("given", read_rows(content))
        return Partition.of(connection.sql(f"SELECT {', '.join(cells)} {'FROM given' if content else 'LIMIT 0'}"))


def cut(setting: Setting, position: int, view: View, destination: str, partition: Partition) -> pd.DataFrame:
    """The rows for each destination, packed in one cell, so that Dask's shuffle never converts a value."""
    with _connection(setting) as connection:
        rows = partition.rows
        # On one thread DuckDB gives these in the order of the rows.
        View("t", partition.types).show(connection, [rows], alias_of(0))
        places = connection.sql(f"SELECT CAST({destination} AS INTEGER) FROM t").to_arrow_table()[0].to_numpy()
    order, counts = np.argsort(places, kind="stable"), np.bincount(places)
    rows, ends, filled = rows.select(view.kept()).combine_chunks(), np.cumsum(counts), np.flatnonzero(counts)
    packed = [to_bytes(rows.take(order[ends[n] - counts[n] : ends[n]])) for n in filled]
    return packed_frame(filled, position, packed)


def packed_frame(destinations: Any = (), position: int = 0, packed: Sequence[bytes] = ()) -> pd.DataFrame:
    import pandas as pd

    rows = pd.arrays.ArrowExtensionArray(pa.array(packed, pa.large_binary()))
    inputs = np.full(len(packed), position, np.int64)
    return pd.DataFrame({"destination": np.asarray(destinations, np.int64), "input": inputs, "rows": rows})


def look_up(
    function: Callable[..., Sequence[Sequence[Any]]], outputs: Columns, keys: str, connection: duckdb.DuckDBPyConnection
) -> duckdb.DuckDBPyRelation:
    """A kernel: the rows of the query `keys`, beside the function's results."""
    distinct = connection.sql(keys)
    columns = [*types_of(distinct).items(), *outputs]
    kept = Partition.of(distinct)
    # The function gets, and gives, the same Python values as it does locally.
    with _connection(_thread.setting, lossless=False) as plain:
        View("t", kept.types).show(plain, [kept.rows], alias_of(0))
        schema = plain.sql(f"SELECT {select_nulls(outputs)}").to_arrow_table().schema
        batches = plain.sql("FROM t").to_arrow_table().to_batches(PYTHON_BATCH_ROWS)
    cancellation, results = TaskCancellation(), [schema.empty_table()]
    for batch in filter(len, batches):
        cancellation.check()
        results.append(apply(function, schema, batch).select(schema.names))
    found = pa.concat_tables(results)
    both = pa.table([*kept.rows.columns, *found.columns], names=[name for name, _ in columns])
    return connection.from_arrow(both).project(", ".join(f"CAST({name} AS {kind}) AS {name}" for name, kind in columns))


def _rows(piece: Piece) -> pa.Table:
    return piece.rows if isinstance(piece, Partition) else piece


def _emptied(rows: pa.Table) -> pa.Table:
    """Unlike a slice, it does not take the rows' buffers along."""
    return pa.Table.from_batches([], rows.schema)


def _content(content: bytes | Parcel) -> bytes:
    return content.fetch() if isinstance(content, Parcel) else content


@contextmanager
def _connection(setting: Setting, *, lossless: bool = True) -> Iterator[duckdb.DuckDBPyConnection]:
    if getattr(_thread, "setting", None) != setting:
        check_versions(setting.versions)  # A worker may have joined since the run began.
        _thread.setting, _thread.databases = setting, {}
    if lossless not in _thread.databases:
        _thread.databases[lossless] = _database(setting.memory_limit, lossless)
    cancellation = TaskCancellation()
    with _thread.databases[lossless].cursor() as connection, cancellation.interrupting(connection.interrupt):
        try:
            yield connection
        except Exception as error:
            if isinstance(error, duckdb.InterruptException) or "Query interrupted" in str(error):
                raise Reschedule from None
            raise


def _database(memory_limit: str | None, lossless: bool) -> duckdb.DuckDBPyConnection:
    worker = get_worker()
    # The other half is for the partitions that Dask holds.
    share = (worker.memory_manager.memory_limit or 0) // 2 // worker.state.nthreads // 10**6
    spill = f"{worker.local_directory}/dfarchitect-spill-{uuid4().hex}"
    database = connect(spill, memory_limit or f"{share or default_megabytes()}MB")
    database.execute("SET threads = 1; SET preserve_insertion_order = true")
    if lossless:
        database.execute("SET arrow_lossless_conversion = true; SET arrow_large_buffer_size = true")
    return database
