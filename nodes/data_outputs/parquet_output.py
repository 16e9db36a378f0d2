from typing import Annotated, Literal

from pydantic import Field

from dfarchitect.engine.context import Context
from dfarchitect.formats.kinds import PARQUET
from dfarchitect.node.base import Tables
from dfarchitect.node.file_output import FileOutput, note_written_as_text
from dfarchitect.node.first_choices import beside_source
from dfarchitect.node.settings import FilePath, FileRole, Settings


class ParquetOutputSettings(Settings):
    path: Annotated[
        FilePath,
        FileRole("write", patterns=PARQUET.write_patterns),
        Field(title="File"),
        beside_source("_result.parquet"),
    ]
    """The file to write. It is replaced only when the whole run succeeds."""
    compression: Literal["snappy", "zstd", "gzip", "none"] = "snappy"
    """Every reader knows Snappy. Zstd makes smaller files."""


class ParquetOutput(FileOutput[ParquetOutputSettings]):
    """Writes a Parquet file, keeping each column's type."""

    type_name = "parquet_output"
    title = "Parquet Output"

    def run(self, context: Context) -> Tables:
        from dfarchitect.formats.parquet import write_parquet

        s = self.settings
        as_text = write_parquet(context.steps, context.input(), context.stage(s.path), s.compression)
        note_written_as_text(context, as_text, "Parquet")
        return {}
