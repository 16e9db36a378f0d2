from typing import Annotated

from pydantic import Field

from dfarchitect.columns import Column, Columns
from dfarchitect.engine.context import Context
from dfarchitect.errors import SettingError
from dfarchitect.formats.header import column_names
from dfarchitect.formats.table_file import batch_of
from dfarchitect.node.base import Category, InputSchemas, Node, OutputSchemas, Tables
from dfarchitect.node.settings import Settings


class TableInputSettings(Settings):
    rows: Annotated[list[list[str | None]], Field(min_length=1, title="Table")]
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
        return {"out": self._columns()}

    def run(self, context: Context) -> Tables:
        import pyarrow as pa

        columns = self._columns()
        rows = {number: row for number, row in enumerate(self.settings.rows[1:], 1) if any(row)}
        cells = [
            pa.array([row[n] or None if n < len(row) else None for row in rows.values()], pa.string())
            for n in range(len(columns))
        ]
        return {"out": context.steps.load(columns, [batch_of(list(rows), cells).rows])}

    def _columns(self) -> Columns:
        header = self.settings.rows[0]
        if not any(header):
            raise SettingError(("rows",), "Type the columns' names into the first row.")
        width = max(n for row in self.settings.rows for n, cell in enumerate(row, 1) if cell)
        return tuple(map(Column, column_names([name or "" for name in [*header, *[None] * width][:width]])))
