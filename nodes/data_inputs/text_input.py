from functools import partial
from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field, JsonValue

from dfarchitect.columns import name_key
from dfarchitect.errors import SettingError
from dfarchitect.file_patterns import files_of
from dfarchitect.formats.delimited_files import DelimitedFiles
from dfarchitect.formats.encoding import HEAD_BYTES, detect_encoding
from dfarchitect.formats.text_layout import Layout, find_layout
from dfarchitect.formats.text_records import NO_SEPARATOR
from dfarchitect.node.file_input import FieldName, FileInput, HeaderRow, RenamingSettings, ordinary_file
from dfarchitect.node.ports import REJECTS, OutputPort
from dfarchitect.node.settings import FilePath, FileRole, Labels, NewName, Rare, Text
from dfarchitect.node.text_settings import TEXT_FILES, Encoding, Separator

_QUOTES = {"double": '"', "single": "'", "none": None}


class TextInputSettings(RenamingSettings):
    path: Annotated[FilePath, FileRole("read", patterns=TEXT_FILES, many=True), Field(title="File")]
    """The file to read, which may be packed with gzip. With `*` or `?` in it, all files that match."""
    encoding: Encoding | None = None
    """How the file stores accents and other scripts. Unless set, it is found on each run."""
    separator: Separator | None = None
    """The character between fields. Unless set, it is found on each run."""
    quote: Annotated[
        Literal["double", "single", "none"],
        Field(title="Quotation marks"),
        Rare(),
        Labels(double='Double: "Vask, Oren"', single="Single: 'Vask, Oren'"),
    ] = "double"
    """The marks around a field that holds the separator or a line break."""
    header_row: HeaderRow | None = None
    """The line with the column names, or 0 if there is none. Unless set, it is found on each run."""
    pad_short_rows: Annotated[bool, Field(title="Accept rows with too few fields"), Rare()] = False
    """Fill a row that has too few fields with missing values, instead of rejecting it."""
    file_column: Annotated[Text | None, Field(title="File name column"), Rare(), NewName()] = None
    """The name of a column to add, which holds the name of each row's file."""
    fields: list[FieldName] = Field(default_factory=list, title="Columns")
    """Columns that the file must have, and new names for them. Its other columns are read too."""


class TextInput(FileInput[TextInputSettings]):
    """Reads a delimited text file, such as CSV.

    Every value is text and an empty field is missing. Titles above the header and blank rows are passed
    over. A row that does not fit the header goes to `rejects` with its line number. Many files are stacked by
    column name, in the order of their names.
    """

    type_name = "text_input"
    title = "Text Input"
    outputs = (OutputPort(), REJECTS)

    def open(self, *, whole: bool) -> DelimitedFiles:
        s = self.settings
        layout_of = partial(self._layout, scan_bytes=None if whole else HEAD_BYTES)
        files = DelimitedFiles(s.path, layout_of, pad_short_rows=s.pad_short_rows, file_column=s.file_column)
        if s.header_row is None and not all(layout.header_line for layout in files.layouts.values()):
            files.notes.append("The first row looks like data, so the columns are numbered.")
        return files

    def suggest(self) -> dict[str, JsonValue]:
        """Pins only what all the files have in common."""
        quote = _QUOTES[self.settings.quote]
        layouts = [find_layout(path, detect_encoding(path), quote=quote) for path in files_of(self.settings.path)]
        found: dict[str, set[str | int | None]] = {
            "encoding": {layout.encoding for layout in layouts},
            "separator": {layout.dialect.separator.replace(NO_SEPARATOR, "") or None for layout in layouts},
            "header_row": {layout.header_line for layout in layouts},
        }
        columns = {name_key(name): name for layout in layouts for name in layout.columns.values()}
        common: dict[str, JsonValue] = {key: seen.pop() if len(seen) == 1 else None for key, seen in found.items()}
        return common | {"fields": self.suggested_fields(columns.values())}

    def _layout(self, path: Path, scan_bytes: int | None) -> Layout:
        s = self.settings
        ordinary_file(path)
        encoding = s.encoding or detect_encoding(path, scan_bytes)
        try:
            return find_layout(
                path, encoding, s.separator, _QUOTES[s.quote], s.header_row, [f.column for f in s.fields]
            )
        except SettingError as error:
            if path == s.path or path.name in str(error):
                raise
            raise SettingError(error.setting, f"{path.name}: {error}") from error
