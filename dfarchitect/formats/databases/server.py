"""One open connection, and what is asked of it in standard SQL. A subclass holds each server's differences."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, ClassVar, NamedTuple

import sqlalchemy as sa

from dfarchitect.columns import name_key
from dfarchitect.connections.kinds import Database
from dfarchitect.engine.sql import identifier
from dfarchitect.errors import SettingError, suggest
from dfarchitect.formats.databases.query import names_in
from dfarchitect.formats.databases.sql_types import Family, SqlType, parse_type
from dfarchitect.formats.databases.values import converter

CONNECT_SECONDS = 10
LOCK_SECONDS = 30
AS_WRITTEN: dict[str, Any] = {"no_parameters": True}
"""So that a % in a name or a text is not taken for a parameter."""
STREAMED: dict[str, Any] = {**AS_WRITTEN, "stream_results": True}
Rows = Sequence[Sequence[Any]]


class TableName(NamedTuple):
    name: str
    schema: str | None = None

    def __str__(self) -> str:
        return f"{self.schema}.{self.name}" if self.schema else self.name


@dataclass
class Selection:
    names: list[str]
    types: list[SqlType | None]
    """None where only the values can tell."""
    batches: Iterator[Rows]


class Server:
    driver: ClassVar[str]
    """The module that the extra of this kind installs."""
    type_names: ClassVar[Mapping[Family, str]] = {
        "text": "TEXT",
        "integer": "BIGINT",
        "double": "DOUBLE PRECISION",
        "boolean": "BOOLEAN",
        "date": "DATE",
        "time": "TIME",
        "timestamp": "TIMESTAMP",
        "instant": "TIMESTAMP WITH TIME ZONE",
        "bytes": "BLOB",
    }
    marker = "?"
    on_conflict = ""
    views_query = "SELECT TABLE_NAME, VIEW_DEFINITION FROM INFORMATION_SCHEMA.VIEWS"

    def __init__(self, connection: Database, link: sa.Connection) -> None:
        self.connection, self.link = connection, link
        self.raw: Any = link.connection.driver_connection

    @classmethod
    def engine(cls, connection: Database, password: str | None, *, writing: bool) -> sa.Engine:
        raise NotImplementedError

    def begin(self, *, writing: bool) -> None:
        """Start the transaction, which refuses changes unless `writing`."""
        self.link.begin()

    def check_deferred(self) -> None:
        """Fail now for what would otherwise fail the commit."""

    def commit(self) -> None:
        self.link.commit()

    def roll_back(self) -> None:
        self.link.rollback()

    def run(self, sql: str) -> sa.CursorResult[Any]:
        return self.link.exec_driver_sql(sql, execution_options=AS_WRITTEN)

    def quote(self, name: str) -> str:
        return identifier(name)

    def quoted(self, table: TableName) -> str:
        return ".".join(self.quote(part) for part in (table.schema, table.name) if part)

    def listed(self, names: Sequence[str]) -> str:
        return ", ".join(map(self.quote, names))

    def schemas(self) -> list[str | None]:
        """None, for the default one, and then the others."""
        inspector = sa.inspect(self.link)
        hidden = (inspector.default_schema_name, "information_schema", "INFORMATION_SCHEMA", "sys")
        return [None, *(name for name in inspector.get_schema_names() if name not in hidden)]

    def tables(self, schema: str | None) -> list[str]:
        inspector = sa.inspect(self.link)
        return [*inspector.get_table_names(schema), *inspector.get_view_names(schema)]

    def find(self, table: TableName) -> TableName | None:
        """The table as the database spells it."""
        known = self.tables(table.schema)
        alike = [name for name in known if name_key(name) == name_key(table.name)]
        return table if table.name in known else table._replace(name=alike[0]) if len(alike) == 1 else None

    def require(self, table: TableName) -> TableName:
        if found := self.find(table):
            return found
        hint = " Give its schema in the setting Schema." if "." in table.name else ""
        hint = hint or suggest(table.name, sorted(self.tables(table.schema)))
        raise SettingError(("table",), f"The database has no table '{table}'.{hint}")

    def columns(self, table: TableName) -> dict[str, SqlType]:
        found = sa.inspect(self.link).get_columns(*table)
        return {
            column["name"]: self.understand(
                "" if isinstance(column["type"], sa.types.NullType) else column["type"].compile(self.link.dialect)
            )
            for column in found
        }

    def understand(self, declared: str) -> SqlType:
        return parse_type(declared)

    def primary_key(self, table: TableName) -> list[str]:
        return sa.inspect(self.link).get_pk_constraint(*table)["constrained_columns"]

    def unique_keys(self, table: TableName) -> list[set[str | None]]:
        indexes = sa.inspect(self.link).get_indexes(*table)
        return [set(index["column_names"]) for index in indexes if index["unique"]]

    def row_order(self, table: TableName) -> str:
        """An ORDER BY list that leaves no ties, or nothing if the table has none."""
        return self.listed(self.primary_key(table))

    def every_column(self, declared: Mapping[str, SqlType]) -> str:
        return "*"

    def select(self, sql: str, batch_rows: int) -> Selection:
        result = self.link.exec_driver_sql(sql, execution_options=STREAMED)
        names = list(result.keys())
        return Selection(names, [None] * len(names), result.partitions(batch_rows))

    def select_no_rows(self, sql: str) -> Selection:
        return self.select(f"SELECT * FROM ({sql}) AS q WHERE 1 = 0", 1)

    def first_rows(self, sql: str, count: int) -> str:
        return f"{sql} LIMIT {count}"

    def identity(self, table: TableName) -> object:
        """Equal for one table however it is reached. Where in doubt, it is equal for two."""
        schema = table.schema or self.link.dialect.default_schema_name or ""
        return self._place(), schema.casefold(), table.name.casefold()

    def identities_read(self, source: TableName | frozenset[str]) -> set[object]:
        """Of the tables that this transaction has read, given one table or the names in a query."""
        views = self.view_definitions()
        if isinstance(source, TableName) and source.name not in views:
            return {self.identity(source)}
        found = {name.casefold() for name in source if name}
        while seen := [name for name in views if name.casefold() in found]:
            found.update(*(names_in(views.pop(name), self.connection.kind) for name in seen))
        return {self.identity(TableName(name, schema)) for name in found for schema in (None, *found)}

    def view_definitions(self) -> dict[str, str]:
        views: dict[str, str] = {}
        with suppress(sa.exc.DBAPIError):  # Not every ODBC source has the standard's catalogue.
            rows: Rows = self.run(self.views_query).all()
            for name, definition in rows:
                views[name] = f"{views.get(name, '')} {definition or ''}"
        return views

    def _place(self) -> object:
        c = self.connection
        return c.kind, c.host.lower().replace("localhost", "127.0.0.1"), c.port, c.database.casefold()

    def cascades(self, table: TableName) -> list[str]:
        """The other tables whose rows change when this one's are deleted."""
        return [
            name
            for (_, name), keys in sa.inspect(self.link).get_multi_foreign_keys(table.schema).items()
            for key in keys
            if key["referred_table"].casefold() == table.name.casefold() != name.casefold()
            and key.get("options", {}).get("ondelete", "").upper().startswith(("CASCADE", "SET"))
        ]

    def require_writable(self, table: TableName) -> None:
        """Refuse a table that a failure would leave changed."""

    def type_name(self, kind: SqlType, *, key: bool) -> str:
        if kind.family == "decimal":
            return f"DECIMAL({kind.size}, {kind.scale})"
        return self.type_names.get(kind.family, self.type_names["text"])

    def definition(self, table: TableName, columns: Mapping[str, SqlType], key: Sequence[str]) -> str:
        parts = [f"{self.quote(name)} {self.type_name(kind, key=name in key)}" for name, kind in columns.items()]
        parts += [f"PRIMARY KEY ({self.listed(key)})"] if key else []
        return f"CREATE TABLE {self.quoted(table)} ({', '.join(parts)})"

    def create(self, table: TableName, columns: Mapping[str, SqlType], key: Sequence[str]) -> None:
        self.run(self.definition(table, columns, key))

    def converter(self, kind: SqlType) -> Callable[[str], Any]:
        return converter(kind)

    def insert(self, table: TableName, names: Sequence[str], rows: Rows) -> None:
        into = self._escaped(f"{self.quoted(table)} ({self.listed(names)})")
        sql = f"INSERT{self.on_conflict} INTO {into} VALUES ({', '.join([self.marker] * len(names))})"
        self.link.exec_driver_sql(sql, list(map(tuple, rows)))

    def upsert(self, table: TableName, names: Sequence[str], key: Sequence[str], rows: Rows) -> int:
        """Gives how many rows were there already."""
        changed = [name for name in names if name not in key] or list(key)
        setting, finding = ([f"{self._escaped(self.quote(n))} = {self.marker}" for n in ns] for ns in (changed, key))
        sql = f"UPDATE{self.on_conflict} {self._escaped(self.quoted(table))} SET {', '.join(setting)}"
        sql += f" WHERE {' AND '.join(finding)}"
        places = [names.index(name) for name in (*changed, *key)]
        new = [row for row in rows if not self.link.exec_driver_sql(sql, tuple(row[n] for n in places)).rowcount]
        if new:
            self.insert(table, names, new)
        return len(rows) - len(new)

    def _escaped(self, sql: str) -> str:
        return sql.replace("%", "%%") if self.marker == "%s" else sql
