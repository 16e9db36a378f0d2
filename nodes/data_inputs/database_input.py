from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from dfarchitect.engine.context import Context
from dfarchitect.errors import SettingError, UserError
from dfarchitect.formats.databases.query import parse_query
from dfarchitect.formats.databases.remembered import recall, remember
from dfarchitect.node.base import Category, InputSchemas, Node, OutputSchemas, Tables
from dfarchitect.node.connection_settings import DatabaseName
from dfarchitect.node.database_settings import SQLITE_FILES, DatabaseSettings
from dfarchitect.node.settings import FilePath, FileRole, ManyLines, Text

if TYPE_CHECKING:
    from dfarchitect.formats.databases.server import TableName


class DatabaseInputSettings(DatabaseSettings):
    connection: DatabaseName | None = None
    """The name of one of your connections. The job holds nothing else about it."""
    path: Annotated[
        Annotated[FilePath, FileRole("read", patterns=SQLITE_FILES, shared=True)] | None, Field(title="SQLite file")
    ] = None
    """A file to read, in place of a connection."""
    table: Text | None = None
    """The table or view to read."""
    database_schema: Annotated[Text | None, Field(title="Schema")] = None
    """The part of the database that has the table. Leave it empty for the connection's usual one."""
    query: Annotated[Text, ManyLines()] | None = None
    """A SELECT in the database's own SQL, in place of a table."""


class DatabaseInput(Node[DatabaseInputSettings]):
    """Reads a table or a query from a database or a SQLite file.

    It reads in a transaction that changes nothing, and keeps numbers, dates and times as they are typed.
    """

    type_name = "database_input"
    title = "Database Input"
    category = Category.DATA_INPUTS
    inputs = ()
    cacheable = False
    runs_alone = True  # Ctrl-C ends a wait for the server only on the main thread.
    row_local = True

    def check(self) -> None:
        s = self.settings
        kind = s.located().kind
        if s.table and s.query:
            raise SettingError(("query",), "Give a table or a query, not both.")
        if not (s.table or s.query):
            raise SettingError(("table",), "Name a table, or else give a query.")
        if s.query:
            self.row_local = parse_query(s.query, kind).ordered
        if s.path and s.table:
            self.learn_columns()  # A file's list of tables is its header.

    def columns(self, inputs: InputSchemas) -> OutputSchemas:
        return {"out": None}

    def likely_columns(self) -> OutputSchemas:
        if self.settings.path and not recall(self._identity()):
            with suppress(UserError):  # The run will name the fault.
                self.learn_columns()
        return {"out": recall(self._identity())}

    def learn_columns(self) -> None:
        """Connect, so that `likely_columns` knows them."""
        from dfarchitect.formats.databases.reading import declared_columns
        from dfarchitect.formats.databases.session import Session

        with Session.to(self.settings.database()) as session:
            declared = declared_columns(session, self._source())
        if [name for name, _ in declared] != [name for name, _ in recall(self._identity()) or ()]:
            remember(self._identity(), declared)  # Otherwise keep the types that a read has found.

    def run(self, context: Context) -> Tables:
        from dfarchitect.formats.databases.reading import read
        from dfarchitect.formats.databases.session import Session

        database = self.settings.database()
        with Session.to(database) as session:
            reading = read(session, self._source(), context.steps, context.head)
        remember(self._identity(), reading.table.columns)
        context.truncated = reading.truncated
        context.staging.sources |= reading.identities
        context.report.notes += reading.notes
        if not isinstance(database, Path):
            context.report.details["connection"] = database
        return {"out": reading.table}

    def _source(self) -> "TableName | str":
        from dfarchitect.formats.databases.server import TableName

        s = self.settings
        return s.query or TableName(s.table or "", s.database_schema)

    def _identity(self) -> object:
        s = self.settings
        return str(s.located()), s.database_schema, s.table, s.query
