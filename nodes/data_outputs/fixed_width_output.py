from typing import Annotated, Literal

from pydantic import Field

from dfarchitect.engine.context import Context
from dfarchitect.errors import SettingError
from dfarchitect.formats.compression import writing
from dfarchitect.formats.kinds import FIXED_WIDTH
from dfarchitect.node.base import InputSchemas, OutputSchemas, Tables
from dfarchitect.node.file_output import FileOutput
from dfarchitect.node.first_choices import beside_source
from dfarchitect.node.settings import FilePath, FileRole, InputColumn, Rare, Settings
from dfarchitect.node.text_settings import LINE_ENDS, Encoding, LineEnds


class Width(Settings):
    column: InputColumn
    """The column whose width to set."""
    width: Annotated[int, Field(ge=1, le=1_000_000)] | None = None
    """How many characters it takes. Unless set, as many as its longest value or its name has."""
    align: Literal["left", "right"] = "left"
    """The side at which a shorter value stands."""


class FixedWidthOutputSettings(Settings):
    path: Annotated[
        FilePath,
        FileRole("write", patterns=(*FIXED_WIDTH.write_patterns, "*.txt")),
        Field(title="File"),
        beside_source("_result.txt"),
    ]
    """The file to write, packed if its name ends in .gz. It is replaced only when the whole run succeeds."""
    fields: list[Width] = Field(default_factory=list, title="Column widths")
    """Widths for some columns. Every column is written, in the table's order."""
    gap: Annotated[int, Field(ge=0, le=100)] = 2
    """How many spaces stand between two fields."""
    header: Annotated[bool, Field(title="Write the column names")] = True
    """They go on the first line."""
    trim: Annotated[bool, Field(title="Drop the spaces around values")] = False
    """Otherwise such a value is refused, since they would be taken for padding."""
    encoding: Annotated[Encoding, Rare()] = "utf-8"
    """Widths count characters. For a reader that counts bytes, choose a code page such as Windows-1252."""
    line_ends: LineEnds = "unix"
    """Older Windows programs need their own kind of line end."""


class FixedWidthOutput(FileOutput[FixedWidthOutputSettings]):
    """Writes a text file whose fields are at fixed positions.

    A value is never cut: one that is too wide, or has a line break, fails the run. The run report gives the
    positions.
    """

    type_name = "fixed_width_output"
    title = "Fixed Width Output"

    def columns(self, inputs: InputSchemas) -> OutputSchemas:
        listed = [field.column for field in self.settings.fields]
        for index, name in enumerate(listed):
            if name in listed[:index]:
                raise SettingError(("fields", index, "column"), f"'{name}' is listed twice.")
        return {}

    def run(self, context: Context) -> Tables:
        from dfarchitect.formats.fixed_width import FixedFormat, Slot, write_fixed_width

        s, table = self.settings, context.input()
        given = {field.column: Slot(field.width, field.align == "right") for field in s.fields}
        slots = [given.get(name, Slot()) for name, _ in table.columns]
        form = FixedFormat(s.gap, s.encoding, LINE_ENDS[s.line_ends], s.header, s.trim)
        with writing(context.stage(s.path), s.path) as file:
            spans = write_fixed_width(context.steps, table, file, slots, form)
        context.report.details["positions"] = ", ".join(f"{name} {start + 1}-{end}" for name, start, end in spans)
        return {}
