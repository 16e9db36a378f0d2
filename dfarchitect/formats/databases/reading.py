"""Streams a table or a query into the engine, in a repeatable order and with types that lose nothing.

Values arrive as text. Each column then takes the first type that all its values fit exactly, since SQLite
keeps anything in any column, and a server's numbers may have more digits than the engine's.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time
from decimal import Decimal

import pyarrow as pa

from dfarchitect.columns import TEXT, Column, Columns, name_key, numbered, require_distinct
from dfarchitect.engine.sql import identifier, literal
from dfarchitect.engine.steps import Anyhow, Steps
from dfarchitect.engine.table import ROW, Table
from dfarchitect.formats.databases.query import parse_query
from dfarchitect.formats.databases.server import Selection, Server, TableName
from dfarchitect.formats.databases.session import Session
from dfarchitect.formats.databases.sql_types import Family, SqlType
from dfarchitect.formats.databases.values import shortest_single, spelt
from dfarchitect.relational.types import MOST_DIGITS

_BATCH_ROWS = 10_000
_ANY_DECIMAL = "DECIMAL"
_CANDIDATES: dict[Family, tuple[str, ...]] = {
    "integer": ("BIGINT", _ANY_DECIMAL, "DOUBLE"),
    "decimal": (_ANY_DECIMAL,),
    "double": ("DOUBLE",),
    "single": ("DOUBLE",),
    "boolean": ("BOOLEAN", "BIGINT"),
    "date": ("DATE", "TIMESTAMP"),
    "time": ("TIME",),
    "timestamp": ("TIMESTAMP", "TIMESTAMP WITH TIME ZONE"),
    "instant": ("TIMESTAMP WITH TIME ZONE",),
    "bytes": ("BLOB",),
}
_FAMILY_OF: dict[frozenset[type], Family] = {
    frozenset({bool}): "boolean",
    frozenset({int}): "integer",
    frozenset({float}): "double",
    frozenset({int, float}): "double",
    frozenset({Decimal}): "decimal",
    frozenset({date}): "date",
    frozenset({time}): "time",
    frozenset({datetime}): "timestamp",
    frozenset({bytes}): "bytes",
}
_DAY, _CLOCK = r"\d{4,}-\d\d-\d\d", r"\d\d:\d\d(:\d\d(\.\d{1,6}0*)?)?"
_WHOLE = r"-?(0|[1-9]\d*)"
_SHAPES = {
    "BIGINT": _WHOLE,
    # A whole number of more than 15 digits might not survive.
    "DOUBLE": rf"-?(0|[1-9]\d{{0,14}})|{_WHOLE}(\.\d+|(\.\d+)?e[+-]?\d+)|-?(?i:inf|infinity|nan)",
    "BOOLEAN": "(?i)[01tf]|true|false",
    "DATE": f"{_DAY}|-?infinity",
    "TIME": _CLOCK,
    "TIMESTAMP": f"{_DAY}([ T]{_CLOCK})?|-?infinity",
    "TIMESTAMP WITH TIME ZONE": rf"{_DAY}[ T]{_CLOCK}(Z|[+-]\d\d(:?\d\d)?)|-?infinity",
    "BLOB": r"\\x([0-9a-f]{2})*",
}


@dataclass
class Reading:
    table: Table
    truncated: bool
    identities: set[object]
    """Of every table that was read."""
    notes: list[str]


def declared_columns(session: Session, source: TableName | str) -> Columns:
    """The columns that a read is likely to give. No row of a table is fetched."""
    server = session.server
    with session.explaining(f"Cannot read from '{session.name}'"):
        if isinstance(source, TableName):
            declared = server.columns(server.require(source))
            names, kinds = list(declared), list[SqlType | None](declared.values())
        else:
            text = parse_query(source, server.connection.kind).text
            selection = server.select_no_rows(text)
            names, kinds = selection.names, selection.types
    types = (next(iter(_candidates(kind, set(), 0)), TEXT) for kind in kinds)
    return tuple(map(Column, _distinct(names), types))


def read(session: Session, source: TableName | str, steps: Steps, head: int | None) -> Reading:
    server = session.server
    with session.explaining(f"Cannot read from '{session.name}'"):
        selection, ordered, named = _select(server, source, head)
        # Without an order, a table's first rows are known only once all are read. A query's are a sample.
        limit = head if ordered or isinstance(source, str) else None
        texts = tuple(Column(f"c{n}") for n in range(len(selection.names)))
        seen: list[set[type]] = [set() for _ in texts]
        in_utc = server.connection.kind == "mysql"
        truncated = False

        def batches() -> Iterator[pa.Table]:
            nonlocal truncated
            done = 0
            for rows in selection.batches:
                truncated = limit is not None and done + len(rows) > limit
                rows = rows[: limit - done] if limit and truncated else rows
                arrays = [pa.array(range(done + 1, done + len(rows) + 1), pa.int64())]
                for n, (kinds, kind) in enumerate(zip(seen, selection.types, strict=True)):
                    values = [row[n] for row in rows]
                    if in_utc and kind and kind.family == "instant":
                        values = [value and f"{value}Z" for value in values]
                    if kind and kind.family == "single":
                        values = list(map(shortest_single, values))
                    kinds.update(set(map(type, values)) - {type(None)})
                    arrays.append(pa.array(values if kinds <= {str} else list(map(spelt, values)), pa.string()))
                yield pa.table(arrays, [ROW, *(column.name for column in texts)])
                done += len(rows)
                if truncated:
                    return

        table = steps.load(texts, batches())
        identities = set() if truncated else server.identities_read(named)
    notes: list[str] = []
    select = []
    for text, name, kind, kinds in zip(texts, _distinct(selection.names), selection.types, seen, strict=True):
        chosen = _type_of(steps, table, text.name, kind, kinds)
        if chosen is None:
            notes.append(f"The column '{name}' is read as text: no one type holds all its values exactly.")
        select.append(f"{_cast(text.name, chosen or TEXT)} AS {identifier(name)}")
    table = steps.step(f"SELECT {ROW}, {', '.join(select)} FROM t", t=Anyhow(table))
    if not ordered:
        table = steps.number(table, ", ".join(identifier(column.name) for column in table.columns))
    return Reading(table, truncated, identities, notes)


def _select(
    server: Server, source: TableName | str, head: int | None
) -> tuple[Selection, bool, TableName | frozenset[str]]:
    """The rows, whether they come in order, and the table or else the names in the query."""
    batch_rows = head + 1 if head else _BATCH_ROWS
    if isinstance(source, str):
        query = parse_query(source, server.connection.kind)
        return server.select(query.text, batch_rows), query.ordered, query.names
    table = server.require(source)
    declared = server.columns(table)
    sql = f"SELECT {server.every_column(declared)} FROM {server.quoted(table)}"
    if order := server.row_order(table):
        sql = server.first_rows(f"{sql} ORDER BY {order}", head + 1) if head else f"{sql} ORDER BY {order}"
    selection = server.select(sql, batch_rows if order else _BATCH_ROWS)
    selection.types = [declared.get(name) for name in selection.names]
    return selection, bool(order), table


def _distinct(names: Sequence[str]) -> list[str]:
    """A join may give two columns of one name."""
    given = [name if name.strip() else f"column_{n}" for n, name in enumerate(names, 1)]
    keys = list(map(name_key, given))
    taken = set(keys)
    distinct = [numbered(name, taken) if keys[n] in keys[:n] else name for n, name in enumerate(given)]
    require_distinct(map(Column, distinct))
    return distinct


def _candidates(kind: SqlType | None, seen: set[type], scale: int) -> list[str]:
    family = kind.family if kind and kind.family != "other" else _FAMILY_OF.get(frozenset(seen), "text")
    found = [f"DECIMAL({MOST_DIGITS},{scale})" if c == _ANY_DECIMAL else c for c in _CANDIDATES.get(family, ())]
    if kind and family == "decimal" and kind.size and 0 <= (kind.scale or 0) <= kind.size <= MOST_DIGITS:
        found.insert(0, f"DECIMAL({kind.size},{kind.scale})")
    return [*found, "DOUBLE"] if family == "decimal" and float in seen else found


def _type_of(steps: Steps, table: Table, column: str, kind: SqlType | None, seen: set[type]) -> str | None:
    """None if the values fit no type that they should."""
    scale = 0
    if f"DECIMAL({MOST_DIGITS},0)" in _candidates(kind, seen, 0):
        longest = steps.collect(f"SELECT max(length(split_part({column}, '.', 2))) FROM t", t=Anyhow(table))
        scale = min(MOST_DIGITS, max(filter(None, longest[0].to_pylist()), default=0))
    candidates = _candidates(kind, seen, scale)
    for candidate in candidates:
        shape = _SHAPES.get(candidate) or rf"{_WHOLE}(\.\d{{0,{candidate[:-1].partition(',')[2]}}}0*)?"
        fits = f"regexp_full_match({column}, {literal(shape)}) AND try({_cast(column, candidate)}) IS NOT NULL"
        unfit = f"SELECT 1 FROM t WHERE {column} IS NOT NULL AND NOT ({fits}) LIMIT 1"
        if not steps.collect(unfit, t=Anyhow(table)).num_rows:
            return candidate
    return None if candidates else TEXT


def _cast(column: str, engine_type: str) -> str:
    return f"unhex({column}[3:])" if engine_type == "BLOB" else f"CAST({column} AS {engine_type})"
