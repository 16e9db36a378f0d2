from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from typing import Annotated, Any, Literal

from pydantic import Field

from dfarchitect.columns import name_key
from dfarchitect.engine.context import Context
from dfarchitect.errors import SettingError, UserError
from dfarchitect.node.base import Category, InputSchemas, Node, OutputSchemas, Tables
from dfarchitect.node.connection_settings import DatabaseName
from dfarchitect.node.database_settings import SQLITE_FILES, DatabaseSettings
from dfarchitect.node.settings import FilePath, FileRole, InputColumn, Labels, Text


class DatabaseOutputSettings(DatabaseSettings):
    connection: DatabaseName | None = None
    """The name of one of your connections. The job holds nothing else about it."""
    path: Annotated[
        Annotated[FilePath, FileRole("write", patterns=SQLITE_FILES, shared=True)] | None, Field(title="SQLite file")
    ] = None
    """A file to write in, in place of a connection. Its other tables stay as they are."""
    table: Text
    """The table to write. It is created if it does not exist."""
    database_schema: Annotated[Text | None, Field(title="Schema")] = None
    """The part of the database that has the table. Leave it empty for the connection's usual one."""
    mode: Annotated[
        Literal["create", "append", "replace", "upsert"],
        Field(title="If the table exists"),
        Labels(
            create="Stop the run",
            append="Add the rows to it",
            replace="Replace its rows",
            upsert="Update its rows, and add the new ones",
        ),
    ] = "create"
    """To replace is to delete all its rows first. To update, rows are found by the key columns."""
    key: list[InputColumn] = Field(default_factory=list, title="Key columns")
    """The columns that identify a row: a new table's primary key. Unless set, an update uses the table's own."""


class DatabaseOutput(Node[DatabaseOutputSettings]):
    """Writes a table in a database or a SQLite file.

    Nothing changes unless the whole run succeeds. A value that its column cannot hold exactly stops the run.
    """

    type_name = "database_output"
    title = "Database Output"
    category = Category.DATA_OUTPUTS
    outputs = ()

    def check(self) -> None:
        self.settings.located()

    def check_beside(self, others: Sequence[Node[Any]]) -> None:
        """Tells the plain case early. The run also finds tables that are read through queries and views."""
        for other in others:
            if not other.inputs and isinstance(other.settings, DatabaseSettings):
                read = None
                with suppress(UserError):
                    read = _place(other.settings)
                if read == _place(self.settings):
                    fault = f"The job reads the table '{self.settings.table}', and an input is never changed."
                    raise SettingError(("table",), fault)

    def columns(self, inputs: InputSchemas) -> OutputSchemas:
        return {}

    def run(self, context: Context) -> Tables:
        context.postpone(partial(self._write, context))
        return {}

    def _write(self, context: Context) -> None:
        from dfarchitect.formats.databases.server import TableName
        from dfarchitect.formats.databases.writing import Destination, Writer

        s = self.settings
        to = Destination(TableName(s.table, s.database_schema), s.mode, list(dict.fromkeys(s.key)))
        writer = Writer.shared(s.database(), context.staging)
        done = writer.write(context.steps, context.input(), to, context.staging.sources)
        counts = {"inserted": done.inserted, "updated": done.updated, "deleted": done.deleted}
        context.report.details |= {"table": str(to.table), "created": done.created, **counts}
        if s.connection:
            context.report.details["connection"] = s.connection
        told = ", ".join(f"{count:,} {verb}" for verb, count in counts.items() if count or verb == "inserted")
        context.report.notes.append(f"Rows of the {'new ' if done.created else ''}table '{to.table}': {told}.")


def _place(settings: DatabaseSettings) -> object:
    return settings.located(), settings.database_schema, name_key(settings.table or "")
