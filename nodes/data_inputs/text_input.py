from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import Field, JsonValue

from dfarchitect.columns import INTEGER, Column, Columns, name_key, require_distinct
from dfarchitect.engine.context import Context
from dfarchitect.errors import SettingError, suggest
from dfarchitect.formats.encoding import detect_encoding
from dfarchitect.formats.text_layout import Layout, find_layout
from dfarchitect.formats.text_records import NO_SEPARATOR
from dfarchitect.node.base import Category, InputSchemas, Node, OutputSchemas, Tables
from dfarchitect.node.ports import REJECTS, OutputPort
from dfarchitect.node.settings import FilePath, FileRole, Settings, Text
from dfarchitect.node.text_settings import TEXT_FILES, Encoding, Separator

if TYPE_CHECKING:
    import pyarrow as pa

REJECT_COLUMNS = (Column("line", INTEGER), Column("text"), Column("reason"))
_QUOTES = {"double": '"', "single": "'", "none": None}
_HEAD_BYTES = 1 << 24


class FieldName(Settings):
    column: Annotated[Text, Field(title="In the file")]
    """The name in the file's header; or column_1, column_2 … where it has none."""
    name: Annotated[Text | None, Field(title="Rename to")] = None
    """Another name for the column in this job."""


class TextInputSettings(Settings):
    path: Annotated[FilePath, FileRole("read", patterns=TEXT_FILES), Field(title="File")]
    """The file to read."""
    encoding: Encoding | None = None
    """How the file stores accents and other scripts. Unless set, it is found on each run."""
    separator: Separator | None = None
    """The character between fields. Unless set, it is found on each run."""
    quote: Literal["double", "single", "none"] = "double"
    """The marks around a field that holds the separator or a line break."""
    header_row: Annotated[int, Field(ge=0, le=100_000)] | None = None
    """The line with the column names, or 0 if there is none. Unless set, it is found on each run."""
    pad_short_rows: bool = False
    """Fill a row that has too few fields with missing values, instead of rejecting it."""
    fields: list[FieldName] = Field(default_factory=list)
    """Columns that the file must have, and new names for them. Its other columns are read too."""


class TextInput(Node[TextInputSettings]):
    """Reads a delimited text file, such as CSV.

    Every value is text and an empty field is missing. Titles above the header and blank rows are passed
    over. A row that does not fit the header goes to `rejects` with its line number.
    """

    type_name = "text_input"
    title = "Text Input"
    category = Category.DATA_INPUTS
    inputs = ()
    outputs = (OutputPort(), REJECTS)
    row_local = True

    def columns(self, inputs: InputSchemas) -> OutputSchemas:
        return {"out": self._named(self._layout(_HEAD_BYTES)), "rejects": REJECT_COLUMNS}

    def suggest(self) -> dict[str, JsonValue]:
        path, quote = self.settings.path, _QUOTES[self.settings.quote]
        layout = find_layout(path, detect_encoding(path), quote=quote)
        renamed = {name_key(field.column): {"name": field.name} for field in self.settings.fields if field.name}
        return {
            "encoding": layout.encoding,
            "separator": None if layout.dialect.separator == NO_SEPARATOR else layout.dialect.separator,
            "header_row": layout.header_line,
            "fields": [{"column": name, **renamed.get(name_key(name), {})} for name in layout.columns.values()],
        }

    def run(self, context: Context) -> Tables:
        from dfarchitect.formats.text_reader import TextReader

        layout = self._layout(_HEAD_BYTES if context.head else None)
        reader = TextReader(self.settings.path, layout, pad_short_rows=self.settings.pad_short_rows)
        rejected: list[pa.Table] = []

        def rows() -> Iterator["pa.Table"]:
            for good, bad in reader.batches(context.head):
                if bad.num_rows:
                    rejected.append(bad.add_column(0, "row", bad["line"]))
                context.progress(reader.share_read)
                yield good

        table = context.steps.load(self._named(layout), rows())
        context.truncated = reader.truncated
        context.report.details |= {
            "encoding": layout.encoding,
            "separator": layout.dialect.separator.replace(NO_SEPARATOR, ""),
            "header_row": layout.header_line,
            "blank_rows": reader.blank_rows,
        }
        if reader.repeated_headers:
            context.report.details["repeated_headers"] = reader.repeated_headers
            context.report.notes.append(f"Repeats of the header were passed over: {reader.repeated_headers}.")
        if layout.titles:
            context.report.notes.append(f"Lines of text above the table were passed over: {layout.titles}.")
        if not layout.header_line and self.settings.header_row is None:
            context.report.notes.append("The first row looks like data, so the columns are numbered.")
        return {"out": table, "rejects": context.steps.load(REJECT_COLUMNS, rejected)}

    def _layout(self, scan_bytes: int | None) -> Layout:
        s = self.settings
        if not s.path.is_file():
            raise SettingError(("path",), f"{s.path} is not an ordinary file.")
        encoding = s.encoding or detect_encoding(s.path, scan_bytes)
        return find_layout(s.path, encoding, s.separator, _QUOTES[s.quote], s.header_row, [f.column for f in s.fields])

    def _named(self, layout: Layout) -> Columns:
        names = {name_key(name): name for name in layout.columns.values()}
        for index, field in enumerate(self.settings.fields):
            if name_key(field.column) not in names:
                hint = suggest(field.column, layout.columns.values())
                raise SettingError(("fields", index, "column"), f"The file has no column '{field.column}'.{hint}")
            names[name_key(field.column)] = field.name or names[name_key(field.column)]
        columns = tuple(map(Column, names.values()))
        require_distinct(columns)
        return columns
