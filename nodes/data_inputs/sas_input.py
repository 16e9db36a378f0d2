from typing import Annotated

from pydantic import Field

from dfarchitect.formats.kinds import SAS
from dfarchitect.formats.table_file import TableFile
from dfarchitect.node.file_input import FileInput, RenamingSettings, ordinary_file
from dfarchitect.node.ports import REJECTS, OutputPort
from dfarchitect.node.settings import FilePath, FileRole
from dfarchitect.node.text_settings import Encoding


class SasInputSettings(RenamingSettings):
    path: Annotated[FilePath, FileRole("read", patterns=SAS.read_patterns), Field(title="File")]
    """The data set or transport file to read."""
    encoding: Encoding | None = None
    """Unless set, the one that the data set names. A transport file is read as UTF-8, or else as Windows-1252."""
    apply_formats: Annotated[bool, Field(title="Apply SAS formats")] = True
    """Read numbers that have a date or time format as dates and times, and keep the zeros of the format Z."""


class SasInput(FileInput[SasInputSettings]):
    """Reads a SAS data set: .sas7bdat or .xpt.

    A row goes to `rejects` if a number does not fit its date or time format.
    """

    type_name = "sas_input"
    title = "SAS Input"
    source_unit = "Record"
    outputs = (OutputPort(), REJECTS)

    def open(self, *, whole: bool) -> TableFile:
        from dfarchitect.formats.sas import SasDataSet

        s = self.settings
        return SasDataSet(ordinary_file(s.path), s.encoding, apply_formats=s.apply_formats)
