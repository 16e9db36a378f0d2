from typing import Annotated

from pydantic import Field

from dfarchitect.formats.kinds import PARQUET
from dfarchitect.formats.table_file import TableFile
from dfarchitect.node.file_input import FileInput, RenamingSettings, ordinary_file
from dfarchitect.node.settings import FilePath, FileRole


class ParquetInputSettings(RenamingSettings):
    path: Annotated[FilePath, FileRole("read", patterns=PARQUET.read_patterns), Field(title="File")]
    """The file to read."""


class ParquetInput(FileInput[ParquetInputSettings]):
    """Reads a Parquet file, keeping each column's type."""

    type_name = "parquet_input"
    title = "Parquet Input"

    def open(self, *, whole: bool) -> TableFile:
        from dfarchitect.formats.parquet import ParquetFile

        return ParquetFile(ordinary_file(self.settings.path))
