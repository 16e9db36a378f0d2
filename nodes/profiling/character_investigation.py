import re
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from dfarchitect.engine.context import Context
from dfarchitect.engine.table import Table
from dfarchitect.node.base import Category, InputSchemas, Node, OutputSchemas, Tables
from dfarchitect.node.ports import Cell, OutputPort
from dfarchitect.node.reading_settings import Joint
from dfarchitect.node.settings import InputColumn, Labels, Settings, Text
from dfarchitect.profiling.characters import Investigation, Part
from dfarchitect.profiling.profile_columns import PATTERN_COLUMNS

_WHOLE_VALUE = {"pattern": "T*", "value": "C*"}


def _a_mask(mask: str) -> str:
    if not re.fullmatch(r"(?i)[CTX]{1,200}\*?", mask):
        raise ValueError("A mask has C, T or X for each of up to 200 positions, and may end in *, as in CCCXT*.")
    if not re.search("(?i)[CT]", mask):
        raise ValueError("This mask skips every position. Give it a C or a T.")
    return mask


class InvestigatedField(Settings):
    column: InputColumn
    """The column to look at."""
    show: Annotated[Literal["pattern", "value"], Field(title="Count"), Labels(pattern="Patterns", value="Values")] = (
        "pattern"
    )
    """Whether to count its patterns or its values, unless it has a mask."""
    mask: Annotated[Text, AfterValidator(_a_mask)] | None = None
    """A letter for each position: C keeps the character, T gives its type, X skips it. A closing * repeats the last."""


class CharacterSettings(Settings):
    fields: Annotated[list[InvestigatedField], Field(min_length=1, title="Columns")]
    """The columns to count together."""
    separator: Joint = " "
    """What to put between the columns."""
    ignore_case: bool = False
    """Count capitals as small letters."""
    order: Annotated[
        Literal["most_frequent", "least_frequent"],
        Field(title="List first"),
        Labels(most_frequent="The most frequent", least_frequent="The rarest"),
    ] = "most_frequent"
    """Whether common or rare results come first."""
    top: Annotated[Annotated[int, Field(ge=1, le=10**9)] | None, Field(title="Rows to list")] = None
    """Keep only this many results. Unless set, all are listed."""


class CharacterInvestigation(Node[CharacterSettings]):
    """Counts the values or character patterns of a column, a part of one, or several columns together.

    In `pattern`, `A` is a capital, `a` any other letter and `9` a digit: `555-0142` gives `999-9999`, whose
    `short_pattern` is `d3-d4`. The mask `CCC` counts the first three characters, and `XXXT*` the pattern of the rest.
    """

    type_name = "character_investigation"
    title = "Character Investigation"
    category = Category.PROFILING
    outputs = (OutputPort(kind="profile", counts=("count",)),)
    keeps_rows = False

    def columns(self, inputs: InputSchemas) -> OutputSchemas:
        return {"out": PATTERN_COLUMNS}

    def run(self, context: Context) -> Tables:
        table, rarest_first = context.input(), self.settings.order == "least_frequent"
        return {"out": self._of(table).counts(context.steps, table, top=self.settings.top, rarest_first=rarest_first)}

    def drill(self, context: Context, cell: Cell) -> Table:
        return self._of(context.input()).rows_with(context.steps, context.input(), cell.row["pattern"])

    def _of(self, table: Table) -> Investigation:
        parts = [Part(table.pick([f.column])[0], f.mask or _WHOLE_VALUE[f.show]) for f in self.settings.fields]
        return Investigation(parts, self.settings.separator, self.settings.ignore_case)
