"""PostgreSQL through pg8000. Rows travel as the server's own text, which loses nothing."""

import io
import ssl
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, ClassVar

import sqlalchemy as sa

from dfarchitect.connections.kinds import Database
from dfarchitect.engine.sql import literal
from dfarchitect.errors import UserError
from dfarchitect.formats.databases.server import CONNECT_SECONDS, LOCK_SECONDS, Rows, Selection, Server, TableName
from dfarchitect.formats.databases.sql_types import Family, SqlType
from dfarchitect.formats.databases.values import UnfitError, spelt

_NAME_BYTES = 63
_SETTINGS = f"""SET TimeZone = 'UTC'; SET DateStyle = 'ISO'; SET extra_float_digits = 3; SET bytea_output = 'hex';
                SET standard_conforming_strings = on; SET lock_timeout = '{LOCK_SECONDS}s'"""
_HERE = "extract(epoch FROM pg_postmaster_start_time())::text, current_database()"


class Postgresql(Server):
    driver = "pg8000"
    type_names: ClassVar[Mapping[Family, str]] = {**Server.type_names, "bytes": "BYTEA"}

    @classmethod
    def engine(cls, connection: Database, password: str | None, *, writing: bool) -> sa.Engine:
        c = connection
        url = sa.URL.create("postgresql+pg8000", c.user, password, c.host, c.port, c.database)
        arguments: dict[str, object] = {"timeout": CONNECT_SECONDS, "application_name": "DF Architect"}
        arguments |= {"ssl_context": ssl.create_default_context()} if c.verify else {}
        return sa.create_engine(url, connect_args=arguments, poolclass=sa.NullPool, client_encoding="utf8")

    def begin(self, *, writing: bool) -> None:
        self.raw._usock.settimeout(None)  # pg8000 would hold every query to the time allowed for connecting.
        if not writing:
            self.run("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
        self.run(_SETTINGS)

    def check_deferred(self) -> None:
        self.run("SET CONSTRAINTS ALL IMMEDIATE")

    def tables(self, schema: str | None) -> list[str]:
        inspector: Any = sa.inspect(self.link)
        others = (*inspector.get_materialized_view_names(schema), *inspector.get_foreign_table_names(schema))
        return [*super().tables(schema), *others]

    def understand(self, declared: str) -> SqlType:
        kind = super().understand(declared)
        return replace(kind, family="single") if declared == "real" else kind

    def columns(self, table: TableName) -> dict[str, SqlType]:
        return dict(self._described(f"SELECT * FROM {self.quoted(table)} LIMIT 0"))

    def _described(self, sql: str) -> list[tuple[str, SqlType]]:
        """A result's description sees through domains, which the catalogue's does not."""
        columns = self.raw.execute_unnamed(sql).columns or ()
        calls = ", ".join(f"format_type({c['type_oid']}, {c['type_modifier']})" for c in columns)
        declared = self.run(f"SELECT {calls}").one()
        return [(column["name"], self.understand(text)) for column, text in zip(columns, declared, strict=True)]

    def select(self, sql: str, batch_rows: int) -> Selection:
        # As a prepared statement, the server takes only one: nothing can follow it and end the transaction.
        self.raw.execute_unnamed(f"DECLARE reading NO SCROLL CURSOR FOR {sql}")
        described = self._described("FETCH 0 FROM reading")

        def fetch() -> Rows:
            parsers, self.raw.pg_types = self.raw.pg_types, defaultdict(lambda: str)
            try:
                return self.raw.execute_simple(f"FETCH {batch_rows} FROM reading").rows or []
            finally:
                self.raw.pg_types = parsers

        batches: Iterator[Rows] = iter(fetch, [])
        return Selection([name for name, _ in described], [kind for _, kind in described], batches)

    def identity(self, table: TableName) -> object:
        return tuple(self.run(f"SELECT {_HERE}, {self._oid(table)}").one())

    def identities_read(self, source: TableName | frozenset[str]) -> set[object]:
        locked = f"SELECT {_HERE}, relation FROM pg_locks WHERE pid = pg_backend_pid() AND relation IS NOT NULL"
        return set(map(tuple, self.run(locked)))

    def cascades(self, table: TableName) -> list[str]:
        sql = f"""SELECT conrelid::regclass::text FROM pg_constraint
                  WHERE confrelid = {self._oid(table)} AND conrelid <> confrelid AND confdeltype IN ('c', 'n', 'd')"""
        return list(self.run(sql).scalars())

    def _oid(self, table: TableName) -> str:
        return f"{literal(self.quoted(table))}::regclass::oid"

    def create(self, table: TableName, columns: Mapping[str, SqlType], key: Sequence[str]) -> None:
        for name in (table.name, *columns):
            if len(name.encode()) > _NAME_BYTES:
                raise UserError(f"PostgreSQL would cut the name '{name}' to {_NAME_BYTES} bytes. Shorten it.")
        super().create(table, columns, key)

    def converter(self, kind: SqlType) -> Callable[[str], Any]:
        convert = super().converter(SqlType("decimal", "money", 19, 2) if kind.declared == "money" else kind)
        endless = kind.family in ("date", "timestamp", "instant", "decimal")

        def stored(text: str) -> str | None:
            if "\0" in text and kind.family != "bytes":
                raise UnfitError("has a NUL character")
            return text if endless and text.lstrip("-").lower() in ("infinity", "nan") else spelt(convert(text))

        return stored

    def insert(self, table: TableName, names: Sequence[str], rows: Rows) -> None:
        lines = (",".join("" if v is None else '"' + v.replace('"', '""') + '"' for v in row) + "\n" for row in rows)
        copy = f"COPY {self.quoted(table)} ({self.listed(names)}) FROM STDIN (FORMAT csv)"
        self.raw.execute_unnamed(copy, stream=io.BytesIO("".join(lines).encode()))

    def upsert(self, table: TableName, names: Sequence[str], key: Sequence[str], rows: Rows) -> int:
        target, listed, incoming = self.quoted(table), self.listed(names), TableName("dfarchitect_rows", "pg_temp")
        source = self.quoted(incoming)
        self.run(f"CREATE TEMP TABLE {source} AS SELECT {listed} FROM {target} LIMIT 0")
        self.insert(incoming, names, rows)
        self.run(f"ANALYZE {source}")
        same = " AND ".join(f"t.{name} = s.{name}" for name in map(self.quote, key))
        if changes := ", ".join(f"{self.quote(name)} = s.{self.quote(name)}" for name in names if name not in key):
            self.run(f"UPDATE {target} AS t SET {changes} FROM {source} AS s WHERE {same}")
        new = f"SELECT {listed} FROM {source} AS s WHERE NOT EXISTS (SELECT FROM {target} AS t WHERE {same})"
        added = self.run(f"INSERT INTO {target} ({listed}) OVERRIDING SYSTEM VALUE {new}").rowcount
        self.run(f"DROP TABLE {source}")
        return len(rows) - added
