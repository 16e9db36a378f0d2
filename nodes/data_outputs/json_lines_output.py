from typing import Annotated

from pydantic import Field

from dfarchitect.engine.context import Context
from dfarchitect.formats.compression import writing
from dfarchitect.formats.kinds import JSON_LINES
from dfarchitect.node.base import Tables
from dfarchitect.node.file_output import FileOutput
from dfarchitect.node.first_choices import beside_source
from dfarchitect.node.settings import FilePath, FileRole, Settings


class JsonLinesOutputSettings(Settings):
    path: Annotated[
        FilePath,
        FileRole("write", patterns=JSON_LINES.write_patterns),
        Field(title="File"),
        beside_source("_result.jsonl"),
    ]
    """The file to write, packed if its name ends in .gz. It is replaced only when the whole run succeeds."""


class JsonLinesOutput(FileOutput[JsonLinesOutputSettings]):
    """Writes each row as a JSON object on a line of its own.

    Numbers keep every digit, dates and times become text, and a missing value is `null`.
    """

    type_name = "json_lines_output"
    title = "JSON Lines Output"

    def run(self, context: Context) -> Tables:
        from dfarchitect.formats.json_lines import write_json_lines

        with writing(context.stage(self.settings.path), self.settings.path) as file:
            write_json_lines(context.steps, context.input(), file)
        return {}
