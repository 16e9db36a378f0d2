from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

from pydantic import Field, JsonValue

from dfarchitect.columns import names
from dfarchitect.errors import UserError
from dfarchitect.formats.kinds import WORKBOOK
from dfarchitect.formats.table_file import TableFile
from dfarchitect.node.file_input import FileInput, HeaderRow, RenamingSettings, ordinary_file
from dfarchitect.node.settings import Choices, FilePath, FileRole, Text


def _sheets(settings: Mapping[str, Any], folder: Path) -> list[tuple[str, str]]:
    from dfarchitect.formats.workbook_reader import sheet_names

    try:
        path = ordinary_file(folder / Path(str(settings.get("path"))).expanduser())
        return [(name.replace("${", "$${"), name) for name in sheet_names(path)]
    except (UserError, OSError, RuntimeError, ValueError):  # The check of the path tells what is wrong.
        return []


class ExcelInputSettings(RenamingSettings):
    path: Annotated[FilePath, FileRole("read", patterns=WORKBOOK.read_patterns), Field(title="File")]
    """The workbook to read."""
    sheet: Annotated[Text, Choices(list, open=True, for_settings=_sheets)] | None = None
    """Unless set, the first visible sheet that holds more than a title."""
    header_row: HeaderRow | None = None
    """The row with the column names, or 0 if there is none. Unless set, it is found on each run."""


class ExcelInput(FileInput[ExcelInputSettings]):
    """Reads a sheet of a workbook: .xlsx, .xls or .ods.

    Numbers, dates and times keep their types, and a column of mixed cells becomes text. Titles above the
    header and blank rows are passed over.
    """

    type_name = "excel_input"
    title = "Excel Input"

    def open(self, *, whole: bool) -> TableFile:
        from dfarchitect.formats.workbook_reader import Sheet

        s = self.settings
        return Sheet(ordinary_file(s.path), s.sheet, s.header_row, [field.column for field in s.fields])

    def suggest(self) -> dict[str, JsonValue]:
        from dfarchitect.formats.workbook_reader import Sheet

        found = Sheet(ordinary_file(self.settings.path), self.settings.sheet, None)
        fields = self.suggested_fields(names(found.columns))
        return {"sheet": found.details["sheet"], "header_row": found.details["header_row"], "fields": fields}
