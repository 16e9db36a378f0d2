"""The base of the nodes that read a file."""

from abc import abstractmethod
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from pydantic import Field, JsonValue

from dfarchitect.columns import Columns, name_key, names, require_distinct
from dfarchitect.engine.context import Context
from dfarchitect.errors import SettingError, suggest
from dfarchitect.formats.table_file import TableFile
from dfarchitect.node.base import Category, InputSchemas, Node, OutputSchemas, S, Tables
from dfarchitect.node.ports import REJECTS
from dfarchitect.node.settings import Choices, NewName, Settings, Text

if TYPE_CHECKING:
    import pyarrow as pa

HeaderRow = Annotated[int, Field(ge=0, le=100_000)]


class FieldName(Settings):
    column: Annotated[Text, Choices(list, open=True), Field(title="In the file")]
    """The name in the file's header; or column_1, column_2 … where it has none."""
    name: Annotated[Text | None, Field(title="Rename to"), NewName()] = None
    """Another name for the column in this job."""


class RenamingSettings(Settings):
    fields: list[FieldName] = Field(default_factory=list, title="Columns")
    """Columns that the file must have, and new names for them. Its other columns are read too."""


class FileInput(Node[S]):
    category = Category.DATA_INPUTS
    inputs = ()
    row_local = True
    names_in_file: list[str] | None = None
    """Known once the file has been opened, even if it lacks a column that the settings name."""

    @abstractmethod
    def open(self, *, whole: bool) -> TableFile:
        """Without `whole`, only the columns or the first rows are wanted."""

    def renames(self) -> Sequence[FieldName]:
        return self.settings.fields if isinstance(self.settings, RenamingSettings) else ()

    def suggested_fields(self, columns: Iterable[str]) -> JsonValue:
        """The `fields` that list these columns, with the new names that are already given."""
        renamed = {name_key(field.column): {"name": field.name} for field in self.renames() if field.name}
        return [{"column": name, **renamed.get(name_key(name), {})} for name in columns]

    def columns(self, inputs: InputSchemas) -> OutputSchemas:
        file = self._opened(whole=False)
        return {"out": self._named(file.columns)} | ({"rejects": file.reject_columns} if self._rejects else {})

    def run(self, context: Context) -> Tables:
        import pyarrow.compute as pc

        from dfarchitect.engine.held_rows import HeldTables

        file = self._opened(whole=context.head is None)
        rejected = HeldTables()

        def rows() -> Iterator["pa.Table"]:
            room = context.head
            for good, bad in file.batches(None if room is None else room + 1):
                if room is not None and len(good) > room:
                    context.truncated = True
                    good, bad = good.slice(0, room), bad and bad.filter(pc.less(bad[0], good[0][room]))
                if bad:
                    rejected.append(bad)
                context.progress(file.share_read)
                yield good
                if context.truncated:
                    return
                room = None if room is None else room - len(good)

        tables = {"out": context.steps.load(self._named(file.columns), rows())}
        if self._rejects:
            tables["rejects"] = context.steps.load(file.reject_columns, rejected)
        context.report.details |= file.details
        context.report.notes += file.notes + file.warnings
        context.report.warnings += file.warnings
        return tables

    @property
    def _rejects(self) -> bool:
        return REJECTS in self.outputs

    def _opened(self, *, whole: bool) -> TableFile:
        try:
            return self.open(whole=whole)
        except OSError as error:
            path = error.filename or "the file"
            raise SettingError(("path",), f"Cannot read {path}: {error.strerror or error}.") from error

    def _named(self, found: Columns) -> Columns:
        self.names_in_file = names(found)
        by_key = {name_key(column.name): column for column in found}
        for index, field in enumerate(self.renames()):
            if (key := name_key(field.column)) not in by_key:
                hint = suggest(field.column, names(found))
                raise SettingError(("fields", index, "column"), f"The file has no column '{field.column}'.{hint}")
            by_key[key] = by_key[key]._replace(name=field.name or by_key[key].name)
        require_distinct(by_key.values())
        return tuple(by_key.values())


def ordinary_file(path: Path) -> Path:
    """Opening a pipe or a device could wait for ever."""
    if not path.is_file():
        raise SettingError(("path",), f"{path} is not an ordinary file.")
    if not path.stat().st_size:
        raise SettingError(("path",), f"{path.name} is empty.")
    return path
