"""How a partition is kept as Arrow, and shown to a kernel with DuckDB's own types again."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc
from duckdb import DuckDBPyConnection, DuckDBPyRelation

from dfarchitect.engine.database import types_of
from dfarchitect.engine.sql import identifier
from dfarchitect.engine.table import ROW

Types = Mapping[str, str]
"""Every column's type, in order, with the row id if there is one."""

# Arrow counts an interval in nanoseconds, which overflow.
_CARRIED_AS_TEXT = re.compile(r"\bINTERVAL\b")


class Span(NamedTuple):
    """The lowest and the highest row id."""

    first: int
    last: int


@dataclass(frozen=True)
class Partition:
    rows: pa.Table
    """Its columns are named c0, c1 … by their place in `types`."""
    types: Types

    @classmethod
    def of(cls, relation: DuckDBPyRelation) -> "Partition":
        """The relation must come from a connection that converts to Arrow without loss."""
        relation = relation.project("*")  # Numbers any repeated name, as a stored table does.
        types = types_of(relation)
        cells = (
            f"CAST({identifier(name)} AS VARCHAR)" if _CARRIED_AS_TEXT.search(kind) else identifier(name)
            for name, kind in types.items()
        )
        return cls(relation.project(", ".join(f"{c} AS c{n}" for n, c in enumerate(cells))).to_arrow_table(), types)

    def span(self) -> Span | None:
        """None unless there are rows, and each has an id."""
        if self.types.get(ROW) != "BIGINT" or not self.rows.num_rows or self._ids().null_count:
            return None
        ends = pc.min_max(self._ids())
        return Span(ends["min"].as_py(), ends["max"].as_py())

    def within(self, span: Span) -> "Partition":
        ids = self._ids().to_numpy()
        return Partition(self.rows.filter((ids >= span.first) & (ids <= span.last)), self.types)

    def _ids(self) -> pa.ChunkedArray:
        return self.rows.column(list(self.types).index(ROW))

    def __sizeof__(self) -> int:
        """Dask spills and places partitions by it."""
        return int(self.rows.nbytes)


@dataclass(frozen=True)
class View:
    """One input of a kernel."""

    name: str
    types: Types | None
    """None for a caller's own Arrow table, which is shown as it is."""
    hidden: Collection[str] = field(default=())
    """Columns that were left behind, since the kernel does not read them."""
    place: str | None = None
    """If every part is given all rows: SQL for the part that a row belongs to."""

    def show(self, connection: DuckDBPyConnection, pieces: Sequence[pa.Table], alias: str, part: int = 0) -> None:
        rows = pa.concat_tables(pieces)
        if self.types is None:
            connection.register(self.name, rows)
            return
        connection.register(alias, rows.rename_columns([f"{alias}_{name}" for name in rows.column_names]))
        cells = (
            f"CAST({'NULL' if name in self.hidden else f'{alias}_c{n}'} AS {kind}) AS {identifier(name)}"
            for n, (name, kind) in enumerate(self.types.items())
        )
        query = f"SELECT {', '.join(cells)} FROM {alias}"
        if self.place:
            query = f"FROM ({query}) WHERE {self.place} = {part}"
        connection.execute(f"CREATE TEMP VIEW {identifier(self.name)} AS {query}")

    def kept(self) -> list[str]:
        """The Arrow columns that are not hidden."""
        return [f"c{n}" for n, name in enumerate(self.types or ()) if name not in self.hidden]


def alias_of(position: int) -> str:
    return f"dfarchitect_input_{position}"
