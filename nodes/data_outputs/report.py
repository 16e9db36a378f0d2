from typing import TYPE_CHECKING, Annotated, Literal

from pydantic import Field

from dfarchitect.engine.context import Context, Origin
from dfarchitect.engine.table import Table
from dfarchitect.errors import SettingError
from dfarchitect.node.base import Tables
from dfarchitect.node.file_output import FileOutput
from dfarchitect.node.first_choices import beside_source
from dfarchitect.node.ports import InputPort
from dfarchitect.node.settings import FilePath, FileRole, Labels, Settings, Text

if TYPE_CHECKING:
    from dfarchitect.reporting.content import Section

_PAGES, _JSON = (".html", ".htm"), ".json"


class ReportSettings(Settings):
    path: Annotated[
        FilePath, FileRole("write", patterns=("*.html", "*.json")), Field(title="File"), beside_source("_report.html")
    ]
    """A page with charts if its name ends in .html, or the same figures as .json."""
    title: Text = "Data profile"
    """The report's heading."""
    plain_rows: Annotated[
        Literal["profile", "list"], Field(title="Ordinary rows"), Labels(profile="Show their profile", list="List them")
    ] = "profile"
    """What to show for a wire that carries rows rather than a profile."""
    most_rows: Annotated[int, Field(ge=1, le=100000, title="Rows to list")] = 200
    """How many rows of each table to list. Column profiles and trends are always whole."""


class Report(FileOutput[ReportSettings]):
    """Writes profiles and checks as one self-contained HTML page with charts, or as JSON.

    Each wire becomes a section, with the notes of the node that it comes from. A report shows values from the data,
    such as the most frequent ones, so share it as you would the data.
    """

    type_name = "report"
    title = "Report"
    inputs = (InputPort(many=True),)

    def check(self) -> None:
        if self.settings.path.suffix.lower() not in (*_PAGES, _JSON):
            raise SettingError(("path",), "A report's name must end in .html or .json.")

    def run(self, context: Context) -> Tables:
        from dfarchitect.reporting import content, page

        wires = zip(self.feeders["in"], context.inputs["in"], context.origins["in"], strict=True)
        report = content.Report(title=self.settings.title, sections=[self._section(context, *wire) for wire in wires])
        text = report.to_json() if self.settings.path.suffix.lower() == _JSON else page.as_html(report)
        context.stage(self.settings.path).write_text(text, encoding="utf-8", newline="\n")
        return {}

    def _section(self, context: Context, name: str, table: Table, origin: Origin) -> "Section":
        from dfarchitect.profiling.column_profile import profile_table
        from dfarchitect.reporting.content import Section
        from dfarchitect.reporting.listing import listing

        kind, beside, notes = origin.port.kind, dict(origin.beside), list(origin.notes)
        if not origin.port.is_profile and self.settings.plain_rows == "profile":
            kind, beside = "column_profile", profile_table(context.steps, table)
            table = beside.pop("out")
            notes += origin.passed_over()
        most_rows = None if kind in ("column_profile", "trend") else self.settings.most_rows
        return Section(
            name=name,
            title=origin.title,
            kind=kind,
            notes=notes,
            table=listing(context.steps, table, most_rows, next(iter(origin.port.counts), None)),
            beside={port: listing(context.steps, one, most_rows) for port, one in beside.items()},
        )
