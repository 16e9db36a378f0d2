from typing import Annotated

from pydantic import Field, JsonValue

from dfarchitect.columns import Column, require_distinct
from dfarchitect.formats.encoding import HEAD_BYTES, detect_encoding
from dfarchitect.formats.fixed_layout import Span, find_fixed_layout
from dfarchitect.formats.kinds import FIXED_WIDTH
from dfarchitect.formats.table_file import TableFile
from dfarchitect.formats.text_layout import first_lines
from dfarchitect.node.file_input import FileInput, HeaderRow, RenamingSettings, ordinary_file
from dfarchitect.node.ports import REJECTS, OutputPort
from dfarchitect.node.settings import FilePath, FileRole, NewName, Settings, Text
from dfarchitect.node.text_settings import Encoding


class Position(Settings):
    name: Annotated[Text, NewName()]
    """The column's name."""
    start: Annotated[int, Field(ge=1)]
    """The position of its first character. A line starts at 1."""
    width: Annotated[int, Field(ge=1)] | None = None
    """How many characters it has. Unless set, it runs to the next field or to the end of the line."""


class FixedWidthInputSettings(RenamingSettings):
    path: Annotated[FilePath, FileRole("read", patterns=(*FIXED_WIDTH.read_patterns, "*.txt")), Field(title="File")]
    """The file to read, which may be packed with gzip."""
    positions: list[Position] = Field(default_factory=list)
    """Where the fields are. Unless any are listed, they are found on each run from the gaps between them."""
    header_row: HeaderRow | None = None
    """The line with the column names, or 0 if there is none. Unless set, it is found on each run."""
    encoding: Encoding | None = None
    """How the file stores accents and other scripts. Unless set, it is found on each run."""
    skip_other_text: Annotated[bool, Field(title="Skip text between the fields")] = False
    """Pass over text that is in no field, instead of rejecting its line."""


class FixedWidthInput(FileInput[FixedWidthInputSettings]):
    """Reads a text file whose fields are at fixed positions.

    Every value is text, without the spaces that pad it. A line with text outside the fields goes to `rejects`.
    """

    type_name = "fixed_width_input"
    title = "Fixed Width Input"
    outputs = (OutputPort(), REJECTS)

    def check(self) -> None:
        require_distinct(Column(position.name) for position in self.settings.positions)

    def open(self, *, whole: bool) -> TableFile:
        from dfarchitect.formats.fixed_width import FixedWidthFile

        s = self.settings
        path = ordinary_file(s.path)
        encoding = s.encoding or detect_encoding(path, None if whole else HEAD_BYTES)
        return FixedWidthFile(path, encoding, self._spans(), s.header_row, skip_other_text=s.skip_other_text)

    def suggest(self) -> dict[str, JsonValue]:
        encoding = detect_encoding(ordinary_file(self.settings.path))
        layout = find_fixed_layout(first_lines(self.settings.path, encoding, 0), (), None)
        positions: JsonValue = [
            {"name": name, "start": start + 1, **({"width": end - start} if end else {})}
            for name, start, end in layout.spans
        ]
        return {"positions": positions, "header_row": layout.header_line, "encoding": encoding}

    def _spans(self) -> list[Span]:
        starts = sorted(position.start - 1 for position in self.settings.positions)
        return [
            Span(
                p.name,
                p.start - 1,
                p.start - 1 + p.width if p.width else next((n for n in starts if n >= p.start), None),
            )
            for p in self.settings.positions
        ]
