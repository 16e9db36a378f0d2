from typing import Annotated

from pydantic import Field

from dfarchitect.formats.kinds import JSON_LINES
from dfarchitect.formats.table_file import TableFile
from dfarchitect.node.file_input import FileInput, RenamingSettings, ordinary_file
from dfarchitect.node.ports import REJECTS, OutputPort
from dfarchitect.node.settings import FilePath, FileRole


class JsonLinesInputSettings(RenamingSettings):
    path: Annotated[FilePath, FileRole("read", patterns=JSON_LINES.read_patterns), Field(title="File")]
    """The file to read, which may be packed with gzip."""
    scan_whole_file: Annotated[bool, Field(title="Look for columns in the whole file")] = False
    """Find the columns and their types from every line, not only from the first 8 MB. Previews are then slower."""


class JsonLinesInput(FileInput[JsonLinesInputSettings]):
    """Reads a file with a JSON object on each line.

    Each key is a column. Numbers keep every digit, nested values become JSON text, and a key with values of
    mixed types becomes text. A line that does not fit goes to `rejects`.
    """

    type_name = "json_lines_input"
    title = "JSON Lines Input"
    outputs = (OutputPort(), REJECTS)

    def open(self, *, whole: bool) -> TableFile:
        from dfarchitect.formats.json_lines import JsonLines

        return JsonLines(ordinary_file(self.settings.path), scan_whole_file=self.settings.scan_whole_file)
