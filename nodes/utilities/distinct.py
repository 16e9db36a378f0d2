from typing import Annotated

from pydantic import Field

from dfarchitect.engine.context import Context
from dfarchitect.node.base import Category, InputSchemas, Node, OutputSchemas, Tables
from dfarchitect.node.ports import OutputPort
from dfarchitect.node.settings import InputColumn, Settings
from dfarchitect.relational.choosing import Keep, among, distinct_ids


class DistinctSettings(Settings):
    columns: list[InputColumn] = Field(default_factory=list)
    """Rows that agree on these are repeats. If none are chosen, they must agree on all."""
    keep: Annotated[Keep, Field(title="Row to keep")] = "most_complete"
    """Which of the repeats stays. Most complete does not depend on the order of the rows."""
    ignore_case_and_spacing: bool = False
    """Let values agree that differ only in capitals, or in spaces around and between words."""


class Distinct(Node[DistinctSettings]):
    """Keeps one of each set of repeated rows.

    The others go to `repeats`. Rows in which all the chosen columns are empty are not repeats of each other, unless
    they are the same throughout.
    """

    type_name = "distinct"
    title = "Distinct"
    category = Category.UTILITIES
    outputs = (OutputPort(), OutputPort("repeats", counted=False))
    keeps_rows = False

    def columns(self, inputs: InputSchemas) -> OutputSchemas:
        return dict.fromkeys(("out", "repeats"), inputs["in"][0])

    def keeps_row_ids(self) -> bool:
        return True

    def run(self, context: Context) -> Tables:
        s, table = self.settings, context.input()
        compared = table.pick(s.columns) or table.columns
        kept = distinct_ids(context.steps, table, compared, s.keep, loose=s.ignore_case_and_spacing)
        return {port: among(context.steps, table, kept, inside=port == "out") for port in context.wanted}
