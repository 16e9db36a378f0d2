from typing import Annotated

from pydantic import Field

from dfarchitect.columns import HIDDEN_PREFIX, INTEGER, TEXT, Column, Columns
from dfarchitect.engine.context import Context
from dfarchitect.engine.sql import identifiers, literal, select_extended
from dfarchitect.engine.steps import Anyhow, ByKey
from dfarchitect.engine.table import ROW
from dfarchitect.node.base import Category, ColumnAdder, Tables
from dfarchitect.node.settings import InputColumn, NewName, Settings, Text

_ID = f"{HIDDEN_PREFIX}id"


class SequenceSettings(Settings):
    name: Annotated[Text, Field(title="New column"), NewName()] = "sequence"
    """The name of the column with the numbers."""
    start: Annotated[int, Field(ge=-(10**15), le=10**15)] = 1
    """The first row's number."""
    step: Annotated[int, Field(ge=-(10**6), le=10**6)] = 1
    """What is added from one row to the next."""
    group_by: list[InputColumn] = Field(default_factory=list, title="Group columns")
    """Rows that agree on these are numbered on their own."""
    prefix: str | None = None
    """Text to put before the number, such as `C-`."""
    digits: Annotated[int, Field(ge=1, le=30)] | None = None
    """Pad shorter numbers with zeros to this length."""


class Sequence(ColumnAdder[SequenceSettings]):
    """Numbers the rows in their order.

    With a prefix or padding, the added column is text.
    """

    type_name = "sequence"
    title = "Sequence"
    category = Category.UTILITIES

    def added_columns(self) -> Columns:
        s = self.settings
        return (Column(s.name, TEXT if s.prefix or s.digits else INTEGER),)

    def run(self, context: Context) -> Tables:
        s, steps, table = self.settings, context.steps, context.input()
        if s.group_by:
            select = self._select(
                table.columns, f"row_number() OVER (PARTITION BY {identifiers(s.group_by)} ORDER BY t.{ROW})"
            )
            return {"out": steps.step(f"SELECT {select} FROM t", t=ByKey(table, s.group_by))}
        # Rows keep their own ids, by which a later rejection names its line.
        places = steps.number(steps.step(f"SELECT {ROW} AS {_ID} FROM t", t=Anyhow(table)), _ID)
        query = f"SELECT {self._select(table.columns, f'p.{ROW}')} FROM t JOIN p ON p.{_ID} = t.{ROW}"
        return {"out": steps.step(query, t=ByKey(table, [ROW]), p=ByKey(places, [_ID]))}

    def _select(self, existing: Columns, place: str) -> str:
        s, [added] = self.settings, self.added_columns()
        number = f"{s.start} + ({place} - 1) * ({s.step})"
        if added.type == TEXT:
            number = f"concat({literal(s.prefix or '')}, printf('%0{s.digits or 1}d', {number}))"
        return select_extended("t", existing, {added: number})
