from typing import Annotated

from pydantic import Field

from dfarchitect.columns import Column, Columns
from dfarchitect.engine.context import Context
from dfarchitect.engine.sql import as_text, literal, select_extended
from dfarchitect.engine.steps import Anyhow
from dfarchitect.node.base import Category, ColumnAdder, Tables
from dfarchitect.node.reading_settings import Joint
from dfarchitect.node.settings import InputColumns, NewName, Settings, Text
from dfarchitect.relational.keys import unless_blank


class ConcatenateSettings(Settings):
    columns: InputColumns
    """The columns to put together, in this order. They are kept."""
    separator: Joint = " "
    """What stands between the values. Choose one, or type any text."""
    name: Annotated[Text, Field(title="New column"), NewName()] = "combined"
    """The name of the result."""
    keep_gaps: Annotated[bool, Field(title="Keep the place of a missing value")] = False
    """The separator is then written for a missing value too."""


class Concatenate(ColumnAdder[ConcatenateSettings]):
    """Puts the values of several columns together in a new one.

    Missing values are passed over. If all are missing, so is the result.
    """

    type_name = "concatenate"
    title = "Concatenate"
    category = Category.UTILITIES
    row_local = True

    def added_columns(self) -> Columns:
        return (Column(self.settings.name),)

    def run(self, context: Context) -> Tables:
        s, table = self.settings, context.input()
        texts = [unless_blank(as_text(table.pick([name])[0])) for name in s.columns]
        parts = [f"coalesce({text}, '')" for text in texts] if s.keep_gaps else texts
        joined = f"concat_ws({literal(s.separator)}, {', '.join(parts)})"
        value = f"CASE WHEN coalesce({', '.join(texts)}) NOT NULL THEN {joined} END"
        select = select_extended("t", table.columns, {self.added_columns()[0]: value})
        return {"out": context.steps.step(f"SELECT {select} FROM t", t=Anyhow(table))}
