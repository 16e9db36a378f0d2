"""MySQL and MariaDB through PyMySQL. They commit whenever a table is created, so that happens on the side."""

import re
import ssl
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from datetime import datetime
from typing import Any, ClassVar

import sqlalchemy as sa

from dfarchitect.connections.kinds import Database
from dfarchitect.errors import UserError
from dfarchitect.formats.databases.server import (
    AS_WRITTEN,
    CONNECT_SECONDS,
    LOCK_SECONDS,
    STREAMED,
    Rows,
    Selection,
    Server,
    TableName,
)
from dfarchitect.formats.databases.sql_types import Family, SqlType
from dfarchitect.formats.databases.values import UnfitError, converter

_SETTINGS = f"""SET time_zone = '+00:00', sql_mode = 'STRICT_ALL_TABLES,NO_ENGINE_SUBSTITUTION,NO_AUTO_VALUE_ON_ZERO',
                lock_wait_timeout = {LOCK_SECONDS}"""
_TIMESTAMP, _TIME, _BIT, _INTEGERS = 7, 11, 16, (1, 2, 3, 8, 9)
"""Type codes of the client protocol."""
_CODED_TYPES = {_TIMESTAMP: SqlType("instant"), _TIME: SqlType("time"), **dict.fromkeys(_INTEGERS, SqlType("integer"))}
# MySQL's, MariaDB's, and one for old servers, which takes 'a' and 'a ' for one key.
_COLLATION = """SELECT collation_name FROM information_schema.collations
                WHERE collation_name IN ('utf8mb4_0900_bin', 'utf8mb4_nopad_bin', 'utf8mb4_bin')
                ORDER BY collation_name = 'utf8mb4_bin'"""


class Mysql(Server):
    driver = "pymysql"
    marker = "%s"
    type_names: ClassVar[Mapping[Family, str]] = {
        **Server.type_names,
        "text": "LONGTEXT",
        "time": "TIME(6)",
        "timestamp": "DATETIME(6)",
        "instant": "DATETIME(6)",  # TIMESTAMP holds only the years from 1970 to 2038.
        "bytes": "LONGBLOB",
    }

    @classmethod
    def engine(cls, connection: Database, password: str | None, *, writing: bool) -> sa.Engine:
        c = connection
        url = sa.URL.create("mysql+pymysql", c.user, password, c.host, c.port, c.database, {"charset": "utf8mb4"})
        arguments: dict[str, object] = {"connect_timeout": CONNECT_SECONDS}
        arguments |= {"ssl": ssl.create_default_context()} if c.verify else {}
        return sa.create_engine(url, connect_args=arguments, poolclass=sa.NullPool)

    def begin(self, *, writing: bool) -> None:
        self._created: list[TableName] = []
        self.raw.decoders.pop(_TIME, None)  # As text, not as a length of time.
        self.raw.decoders[_BIT] = int.from_bytes
        self._server = tuple(self.run("SELECT @@hostname, @@port").one())
        self.run(_SETTINGS)
        if not writing:
            self.run("SET SESSION TRANSACTION READ ONLY")
        self.run("START TRANSACTION")

    def commit(self) -> None:
        super().commit()
        self._created.clear()

    def roll_back(self) -> None:
        super().roll_back()
        while self._created:
            self._aside(f"DROP TABLE {self.quoted(self._created.pop())}")

    def quote(self, name: str) -> str:
        return "`" + name.replace("`", "``") + "`"

    def schemas(self) -> list[str | None]:
        return [None]  # The others are other databases.

    def _place(self) -> object:
        return self._server

    def understand(self, declared: str) -> SqlType:
        kind = super().understand(declared)
        if declared in ("TINYINT(1)", "BIT(1)"):
            return replace(kind, family="boolean")
        if declared.startswith(("BIT", "YEAR")):
            return replace(kind, family="integer")
        if declared.startswith("FLOAT"):
            return replace(kind, family="single")
        if kind.family in ("time", "timestamp"):
            family = "instant" if declared.startswith("TIMESTAMP") else kind.family
            return replace(kind, family=family, size=kind.size or 0)
        return kind

    def every_column(self, declared: Mapping[str, SqlType]) -> str:
        """A FLOAT is sent with only six digits, unless it is made a DOUBLE."""
        quoted = {self.quote(name): kind for name, kind in declared.items()}
        return ", ".join(f"{n} + 0e0 AS {n}" if kind.declared == "FLOAT" else n for n, kind in quoted.items())

    def select(self, sql: str, batch_rows: int) -> Selection:
        # Integers come as text, in which a ZEROFILL column keeps its zeros.
        usual = {code: self.raw.decoders.pop(code) for code in _INTEGERS}
        try:
            result = self.link.exec_driver_sql(sql, execution_options=STREAMED)
        finally:
            self.raw.decoders.update(usual)
        types = [_CODED_TYPES.get(column[1]) for column in result.cursor.description]  # type: ignore[call-overload]
        return Selection(list(result.keys()), types, result.partitions(batch_rows))

    def require_writable(self, table: TableName) -> None:
        sql = """SELECT engine FROM information_schema.tables JOIN information_schema.engines USING (engine)
                 WHERE table_schema = coalesce(%s, database()) AND table_name = %s AND transactions <> 'YES'"""
        if engine := self.link.exec_driver_sql(sql, (table.schema, table.name)).scalar():
            raise UserError(f"The table '{table}' uses {engine}, which cannot undo a failed write. Make it InnoDB.")

    def type_name(self, kind: SqlType, *, key: bool) -> str:
        name = super().type_name(kind, key=key)
        return "VARCHAR(255)" if key and name == "LONGTEXT" else name

    def create(self, table: TableName, columns: Mapping[str, SqlType], key: Sequence[str]) -> None:
        options = f"ENGINE = InnoDB CHARSET = utf8mb4 COLLATE = {self.run(_COLLATION).scalar()}"
        self._aside(f"{self.definition(table, columns, key)} {options}")
        self._created.append(table)

    def _aside(self, sql: str) -> None:
        with self.link.engine.connect() as other:
            for statement in (_SETTINGS, sql):
                other.exec_driver_sql(statement, execution_options=AS_WRITTEN)

    def converter(self, kind: SqlType) -> Callable[[str], Any]:
        if kind.declared.startswith(("ENUM", "SET")):
            return _member_of(kind.declared)
        if kind.declared.startswith("YEAR"):
            return _year
        if kind.declared.endswith("ZEROFILL") and kind.family == "integer" and (width := kind.size):
            whole = super().converter(kind)
            return lambda text: whole(text.lstrip("0") or "0") if len(text) == width else whole(text)
        convert = super().converter(kind)
        if kind.family not in ("timestamp", "instant"):
            return convert
        zoned = converter(replace(kind, family="instant"))

        def in_utc(text: str) -> datetime:
            moment: datetime = (zoned if re.search(r":.*[Z+-]", text) else convert)(text)
            return moment.replace(tzinfo=None)

        return in_utc

    def insert(self, table: TableName, names: Sequence[str], rows: Rows) -> None:
        # One statement, so that its warnings tell of all the rows. Even strict mode only notes some cuts.
        marks = f"({', '.join(['%s'] * len(names))})"
        start = self._escaped(f"INSERT INTO {self.quoted(table)} ({self.listed(names)}) VALUES ")
        for first in range(0, len(rows), 200):
            part = rows[first : first + 200]
            self.link.exec_driver_sql(start + ", ".join([marks] * len(part)), tuple(v for row in part for v in row))
            for _, _, message in self.raw.show_warnings():
                if "truncated" in message:
                    raise UserError(f"The table '{table}' cannot hold a value as it is: {message}.")


def _member_of(declared: str) -> Callable[[str], str]:
    """The server would take a number for a member's position, and `X` for `x`."""
    spelt = re.findall("'((?:[^']|'')*)'", declared)
    members = {re.sub(r"(['%\\])\1", r"\1", member) for member in spelt}

    def checked(text: str) -> str:
        if not members.issuperset(filter(None, text.split(",")) if declared.startswith("SET") else [text]):
            raise UnfitError("is not among the column's values")
        return text

    return checked


def _year(text: str) -> str:
    if not re.fullmatch("[0-9]{4}", text):  # The server would guess the century.
        raise UnfitError("is not a year of four digits")
    return text
