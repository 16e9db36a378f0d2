from typing import Annotated

from pydantic import Field

from dfarchitect.columns import names
from dfarchitect.engine.context import Context
from dfarchitect.engine.sql import select_text
from dfarchitect.formats.compression import writing
from dfarchitect.node.base import Tables
from dfarchitect.node.file_output import FileOutput
from dfarchitect.node.first_choices import beside_source
from dfarchitect.node.settings import FilePath, FileRole, Rare, Settings
from dfarchitect.node.text_settings import LINE_ENDS, TEXT_FILES, Encoding, LineEnds, Separator


class TextOutputSettings(Settings):
    path: Annotated[FilePath, FileRole("write", patterns=TEXT_FILES), Field(title="File"), beside_source("_result.csv")]
    """The file to write, packed if its name ends in .gz. It is replaced only when the whole run succeeds."""
    encoding: Encoding = "utf-8"
    """How the file stores accents and other scripts. For Excel, choose UTF-8 with a byte-order mark."""
    separator: Separator = ","
    """The character between fields."""
    line_ends: LineEnds = "unix"
    """Older Windows programs need their own kind of line end."""
    header: Annotated[bool, Field(title="Write the column names")] = True
    """They go on the first line."""
    exact: Annotated[bool, Field(title="Leave formula-like cells unguarded"), Rare()] = False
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
