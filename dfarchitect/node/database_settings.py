"""What the nodes that read and write databases share."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Any

from dfarchitect.errors import SettingError, UserError
from dfarchitect.formats.databases import connections
from dfarchitect.node.settings import Choices, Settings, Text

SQLITE_FILES = ("*.sqlite", "*.sqlite3", "*.db")


def _known(*_: Mapping[str, Any] | Path) -> list[tuple[str, str]]:
    with suppress(UserError):
        return [(name, name) for name in connections.names()]
    return []


ConnectionName = Annotated[Text, Choices(list, open=True, for_settings=_known)]


class DatabaseSettings(Settings):
    """Each node declares these again, with its own help and its own use of the file."""

    connection: str | None = None
    path: Path | None = None
    table: str | None = None
    database_schema: str | None = None

    def database(self) -> str | Path:
        """A connection's name or a SQLite file."""
        if self.connection and self.path:
            raise SettingError(("path",), "Give a connection or a SQLite file, not both.")
        if self.connection and not connections.is_name(self.connection):  # Not repeated: it may hold a password.
            raise SettingError(("connection",), f"Give a connection's name, not its address. {connections.NAME_RULE}")
        if database := self.connection or self.path:
            return database
        raise SettingError(("connection",), "Choose a connection, or else a SQLite file.")

    def located(self) -> connections.Connection:
        """Where the database is. This does not connect."""
        database = self.database()
        if isinstance(database, Path):
            return connections.Connection(kind="sqlite", database=str(database.resolve()))
        try:
            return connections.find(database)
        except UserError as error:
            raise SettingError(("connection",), str(error)) from None
