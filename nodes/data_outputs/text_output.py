from typing import Annotated, Literal

from pydantic import Field

from dfarchitect.columns import names
from dfarchitect.engine.context import Context
from dfarchitect.engine.sql import select_text
from dfarchitect.formats.compression import writing
from dfarchitect.node.base import Tables
from dfarchitect.node.file_output import FileOutput
from dfarchitect.node.settings import FilePath, FileRole, Settings
from dfarchitect.node.text_settings import LINE_ENDS, TEXT_FILES, Encoding, Separator


class TextOutputSettings(Settings):
    path: Annotated[FilePath, FileRole("write", patterns=TEXT_FILES), Field(title="File")]
    """The file to write, packed if its name ends in .gz. It is replaced only when the whole run succeeds."""
    encoding: Encoding = "utf-8"
    """Excel shows accents rightly when the file has a byte-order mark."""
    separator: Separator = ","
    """The character between fields."""
    line_ends: Literal["unix", "windows"] = "unix"
    """A line feed, or a carriage return and a line feed."""
    header: bool = True
    """Write the column names on the first line."""
    exact: bool = False
    """Write every cell as it is, even one that a spreadsheet would run as a formula."""


class TextOutput(FileOutput[TextOutputSettings]):
    """Writes a delimited text file, such as CSV.

    A cell that a spreadsheet would run as a formula gets a leading apostrophe, which the run report counts.
    """

    type_name = "text_output"
    title = "Text Output"

    def run(self, context: Context) -> Tables:
        from dfarchitect.formats.text_writer import TextFormat, write_text

        s = self.settings
        form = TextFormat(s.separator, s.encoding, LINE_ENDS[s.line_ends], s.header, s.exact)
        table = context.input()
        batches = context.steps.stream(table, select_text(table.columns))
        with writing(context.stage(s.path), s.path) as file:
            guarded = write_text(names(table.columns), batches, file, form)
        context.report.details["formula_cells_guarded"] = guarded
        if guarded:
            context.report.notes.append(f"Cells that looked like formulas got a leading apostrophe: {guarded:,}.")
        return {}
