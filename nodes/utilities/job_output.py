from typing import Annotated

from pydantic import Field

from dfarchitect.engine.context import Context
from dfarchitect.node.base import Category, InputSchemas, OutputSchemas, Tables
from dfarchitect.node.embedding import TRIAL, JobExit
from dfarchitect.node.ports import OutputPort
from dfarchitect.node.settings import Settings, Text


class JobOutputSettings(Settings):
    name: Annotated[Text, Field(title="Output's name")] = "out"
    """The name of this output on the Embedded Job node. Rows on one named `rejects` need a wire there."""


class JobOutput(JobExit[JobOutputSettings]):
    """Hands rows back to the job that embeds this one.

    Nodes wired to `trial` run only when this job runs on its own.
    """

    type_name = "job_output"
    title = "Job Output"
    category = Category.UTILITIES
    outputs = (OutputPort(TRIAL),)

    @property
    def port_name(self) -> str:
        return self.settings.name

    def columns(self, inputs: InputSchemas) -> OutputSchemas:
        return {TRIAL: inputs["in"][0]}

    def run(self, context: Context) -> Tables:
        return {TRIAL: context.input()}
