import re
from typing import Annotated

from pydantic import AfterValidator, Field

from dfarchitect.engine.context import Context
from dfarchitect.errors import SettingError
from dfarchitect.formats.kinds import KINDS, WORKBOOK
from dfarchitect.node.base import Tables
from dfarchitect.node.file_output import FileOutput, note_written_as_text
from dfarchitect.node.first_choices import beside_source
from dfarchitect.node.settings import FilePath, FileRole, Settings, Text


def _checked_sheet(name: str) -> str:
    if len(name.encode("utf-16-le")) > 2 * 31 or re.search(r"[][:*?/\\\x00-\x1f]|^'|'$", name):
        raise ValueError(r"A sheet's name has at most 31 characters, none of [ ] : * ? / \ and no ' at either end.")
    return name


class ExcelOutputSettings(Settings):
    path: Annotated[
        FilePath,
        FileRole("write", patterns=WORKBOOK.write_patterns),
        Field(title="File"),
        beside_source("_result.xlsx"),
    ]
    """The .xlsx file to write. It is replaced, with all its sheets, only when the whole run succeeds."""
    sheet: Annotated[Text, AfterValidator(_checked_sheet)] = "Sheet1"
    """The name of the sheet."""
    header: Annotated[bool, Field(title="Write the column names")] = True
    """They go in the first row."""


class ExcelOutput(FileOutput[ExcelOutputSettings]):
    """Writes an Excel workbook with one sheet.

    Text never becomes a number, a formula or a link. A column with a number or a date that a cell cannot hold
    exactly is written as text. A table that is too big for a sheet is refused.
    """

    type_name = "excel_output"
    title = "Excel Output"

    def check(self) -> None:
        suffix = self.settings.path.suffix.lower()
        if suffix not in WORKBOOK.written and any(suffix in kind.extensions for kind in KINDS):
            raise SettingError(("path",), f"Excel would not open this workbook as {suffix}. End its name in .xlsx.")

    def run(self, context: Context) -> Tables:
        from dfarchitect.formats.workbook_writer import write_workbook

        s = self.settings
        with context.stage(s.path).open("wb") as file:
            as_text = write_workbook(context.steps, context.input(), file, s.sheet, header=s.header)
        note_written_as_text(context, as_text, "a sheet")
        return {}
