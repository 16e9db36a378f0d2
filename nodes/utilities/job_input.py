from typing import Annotated

from pydantic import Field

from dfarchitect.columns import Column, require_distinct
from dfarchitect.engine.context import Context
from dfarchitect.errors import SettingError
from dfarchitect.node.base import Category, InputSchemas, OutputSchemas, Tables
from dfarchitect.node.embedding import TRIAL, JobEntry
from dfarchitect.node.ports import InputPort
from dfarchitect.node.settings import ColumnOf, Settings, Text


class JobInputSettings(Settings):
    name: Annotated[Text, Field(title="Input's name")] = "in"
    """The name of this input on the Embedded Job node."""
    columns: list[Annotated[Text, ColumnOf(TRIAL)]] = Field(default_factory=list, title="Needed columns")
    """Columns that the rows must have. Their other columns come in too."""


class JobInput(JobEntry[JobInputSettings]):
    """Brings in the rows of the job that embeds this one.

    To preview and run this job on its own, wire some rows to `trial`. They are not read when it is embedded.
    """

    type_name = "job_input"
    title = "Job Input"
    category = Category.UTILITIES
    inputs = (InputPort(TRIAL, required=False),)

    @property
    def port_name(self) -> str:
        return self.settings.name

    def columns(self, inputs: InputSchemas) -> OutputSchemas:
        if TRIAL in inputs:
            return {"out": inputs[TRIAL][0]}
        if not self.settings.columns:
            raise SettingError(("columns",), f"Name the columns that come in, or wire some rows to '{TRIAL}'.")
        declared = tuple(map(Column, self.settings.columns))
        require_distinct(declared)
        return {"out": declared}

    def run(self, context: Context) -> Tables:
        if TRIAL in context.inputs:
            return {"out": context.input(TRIAL)}
        context.report.notes.append(f"No rows came in: the job is not embedded, and nothing is wired to '{TRIAL}'.")
        return {"out": context.steps.load(tuple(map(Column, self.settings.columns)), [])}
