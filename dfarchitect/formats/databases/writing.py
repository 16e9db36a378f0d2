"""Writes the engine's tables to a database, in one transaction that the run commits."""

from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from dfarchitect.columns import Column, name_key, names
from dfarchitect.connections import kinds, store
from dfarchitect.connections.permission import require_permission
from dfarchitect.engine.counting import position_of
from dfarchitect.engine.sql import as_text, identifier, identifiers
from dfarchitect.engine.steps import ByKey, Steps
from dfarchitect.engine.table import ROW, Table
from dfarchitect.errors import SettingError, UserError, suggest
from dfarchitect.formats.databases.server import Rows, Server, TableName
from dfarchitect.formats.databases.session import Session
from dfarchitect.formats.databases.sql_types import SqlType, parse_type
from dfarchitect.formats.databases.values import UnfitError
from dfarchitect.staging import Staging

_BATCH_ROWS = 20_000
_WIDE_INTEGERS = {"UBIGINT": "DECIMAL(20,0)", "HUGEINT": "DECIMAL(38,0)", "UHUGEINT": "DECIMAL(38,0)"}


@dataclass(frozen=True)
class Destination:
    table: TableName
    mode: Literal["create", "append", "replace", "upsert"]
    key: Sequence[str]


@dataclass
class Written:
    created: bool
    inserted: int = 0
    updated: int = 0
    deleted: int = 0


class Writer:
    """The transaction that all of a run's outputs to one database share."""

    goes_first = False

    def __init__(self, database: str | Path, staging: Staging) -> None:
        self.name = str(database)
        # A new SQLite file is staged like any other, so that a failed run leaves none.
        self._is_staged = isinstance(database, Path) and not database.exists()
        place = staging.stage(database) if isinstance(database, Path) and self._is_staged else database
        self._session = Session.to(place, writing=True)
        self._written: set[object] = set()

    @classmethod
    def shared(cls, database: str | Path, staging: Staging) -> "Writer":
        place = database if isinstance(database, Path) else store.find_as(kinds.Database, database)
        if isinstance(place, kinds.Database) and place.kind == "sqlite":
            place = Path(place.database)
        key = place.resolve() if isinstance(place, Path) else place
        writer = staging.transaction(key, lambda: cls(database, staging))
        if isinstance(database, str):
            require_permission(database)  # Another name may have opened it.
        return writer

    def prepare(self) -> None:
        with self._session.explaining(f"Cannot write to '{self.name}'"):
            self._session.server.check_deferred()
            if self._is_staged:
                self._session.server.commit()
                self._session.close()

    def commit(self) -> None:
        if not self._is_staged:
            with self._session.explaining(f"Cannot commit to '{self.name}'"):
                self._session.server.commit()

    def close(self) -> None:
        self._session.close()

    def write(self, steps: Steps, rows: Table, to: Destination, sources: Collection[object]) -> Written:
        """`sources` are the identities of the tables that the run has read."""
        server = self._session.server
        with self._session.explaining(f"Cannot write the table '{to.table}'"):
            found = server.find(to.table)
            table, written = found or to.table, Written(created=not found)
            if found:
                self._require_open_to_change(found, to, sources)
            elif to.mode == "upsert" and not to.key:
                raise SettingError(("key",), f"The table '{table}' is new. Name the columns that identify a row.")
            else:
                kinds = {name: parse_type(_WIDE_INTEGERS.get(kind, kind)) for name, kind in rows.columns}
                server.create(table, kinds, to.key)
            self._written.add(server.identity(table))
            declared = server.columns(table)
            targets = {name: _target(name, declared, table) for name in names(rows.columns)}
            key = _upsert_key(server, table, targets, to.key) if to.mode == "upsert" else []
            if identifying := [name for name in targets if targets[name] in key] or ([] if found else to.key):
                _require_unique(steps, rows, identifying)
            if found and to.mode == "replace":
                written.deleted = server.run(f"DELETE FROM {server.quoted(table)}").rowcount
            listed = list(targets.values())
            for batch in _converted(steps, rows, server, {target: declared[target] for target in listed}):
                if key and found:
                    written.updated += server.upsert(table, listed, key, batch)
                else:
                    server.insert(table, listed, batch)
            written.inserted = rows.rows - written.updated
            return written

    def _require_open_to_change(self, table: TableName, to: Destination, sources: Collection[object]) -> None:
        server = self._session.server
        identity = server.identity(table)
        if identity in sources:
            raise SettingError(("table",), f"The job reads the table '{table}', and an input is never changed.")
        if identity in self._written and to.mode in ("create", "replace"):
            raise SettingError(("table",), f"Another node also writes the table '{table}'.")
        if to.mode == "create":
            raise SettingError(("mode",), f"The table '{table}' exists already. Choose append, replace or upsert.")
        server.require_writable(table)
        if to.mode == "replace" and (others := server.cascades(table)):
            cause = f"Emptying '{table}' would also change rows of '{others[0]}', which refer to it."
            raise SettingError(("mode",), f"{cause} Choose upsert.")


def _target(name: str, declared: Collection[str], table: TableName) -> str:
    alike = [other for other in declared if name_key(other) == name_key(name)]
    if name not in declared and len(alike) != 1:
        advice = " Rename it or leave it out before this node, or write to a new table."
        raise UserError(f"The table '{table}' has no column '{name}'.{suggest(name, declared)}{advice}")
    return name if name in declared else alike[0]


def _upsert_key(server: Server, table: TableName, targets: Mapping[str, str], named: Sequence[str]) -> list[str]:
    primary = server.primary_key(table)
    key = list(dict.fromkeys(targets[name] for name in named)) or primary
    if not key or not (set(key) == set(primary) or any(unique == set(key) for unique in server.unique_keys(table))):
        fault = f"An upsert finds rows by the primary key of '{table}' or by a unique index"
        raise SettingError(("key",), f"{fault}, and it has none{' on these columns' if key else ''}.")
    if absent := [name for name in key if name not in targets.values()]:
        raise SettingError(("key",), f"The rows lack '{absent[0]}', which is in the primary key of '{table}'.")
    return key


def _require_unique(steps: Steps, rows: Table, key: Sequence[str]) -> None:
    missing = " OR ".join(f"{identifier(name)} IS NULL" for name in key)
    query = f"""SELECT min({ROW}), max({ROW}), {missing} FROM t GROUP BY {identifiers(key)}
                HAVING count(*) > 1 OR {missing} ORDER BY 1 LIMIT 1"""
    faults = steps.collect(query, t=ByKey(rows, key))
    if faults.num_rows:
        first_id, last_id, is_missing = min(zip(*(column.to_pylist() for column in faults.columns), strict=True))
        first, last = (f"{position_of(steps, rows, row_id):,}" for row_id in (first_id, last_id))
        fault = f"Row {first} has no value for" if is_missing else f"Rows {first} and {last} have the same"
        raise SettingError(("key",), f"{fault} {', '.join(key)}, which must identify each row.")


def _converted(steps: Steps, rows: Table, server: Server, targets: Mapping[str, SqlType]) -> Iterator[Rows]:
    converters = [_converter(server, column, kind) for column, kind in zip(rows.columns, targets.values(), strict=True)]
    texts = (rf"'\x' || hex({identifier(c.name)})" if c.type == "BLOB" else as_text(c) for c in rows.columns)
    for whole in steps.stream(rows, ", ".join([ROW, *(f"{text} AS c{n}" for n, text in enumerate(texts))])):
        for start in range(0, whole.num_rows, _BATCH_ROWS):
            ids, *given = (column.to_pylist() for column in whole.slice(start, _BATCH_ROWS).columns)
            for values, convert, (name, kind) in zip(given, converters, targets.items(), strict=True):
                for n, text in enumerate(values):
                    try:
                        values[n] = None if text is None else convert(text)
                    except UnfitError as error:
                        shown = text if len(text) <= 60 else f"{text[:60]}…"
                        row = position_of(steps, rows, ids[n])
                        place = f"Row {row:,} does not fit the column '{name}' ({kind.declared})"
                        raise UserError(f"{place}: '{shown}' {error}.") from None
            yield list(zip(*given, strict=True))


def _converter(server: Server, column: Column, kind: SqlType) -> Callable[[str], Any]:
    convert = server.converter(kind)
    if kind.family == "bytes" and column.type != "BLOB":  # Text that looks like hexadecimal stays as it is.
        return lambda text: convert(f"\\x{text.encode().hex()}")
    return convert
