from typing import Annotated

from pydantic import Field

from dfarchitect.engine.context import Context
from dfarchitect.node.base import Category, InputSchemas, Node, OutputSchemas, Tables
from dfarchitect.node.settings import NewName, Settings
from dfarchitect.node.typed_table import load_typed, typed_columns


class TableInputSettings(Settings):
    rows: Annotated[list[list[str | None]], Field(min_length=1, title="Table"), NewName()]
    """The first row names the columns. Type into the cells, or paste from a spreadsheet."""


class TableInput(Node[TableInputSettings]):
    """Gives a small table that is typed into the job.

    Every value is text and an empty cell is missing. Empty rows are passed over.
    """

    type_name = "table_input"
    title = "Table Input"
    category = Category.DATA_INPUTS
    inputs = ()
    row_local = True

    def columns(self, inputs: InputSchemas) -> OutputSchemas:
        return {"out": typed_columns(self.settings.rows)}

    def run(self, context: Context) -> Tables:
        return {"out": load_typed(context.steps, self.settings.rows)}
