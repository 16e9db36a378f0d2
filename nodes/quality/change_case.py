from functools import partial
from typing import Annotated, Literal

from pydantic import Field

from dfarchitect.cleansing.knowledge import Results, Values
from dfarchitect.columns import Column, Columns
from dfarchitect.engine.steps import ValueMap
from dfarchitect.node.base import Category, ValueMapper
from dfarchitect.node.settings import InputColumn, Labels, NewName, Settings, Text

Case = Literal["upper", "lower", "proper"]


class CasedField(Settings):
    column: InputColumn
    """The column to change."""
    case: Annotated[Case, Labels(upper="UPPER CASE", lower="lower case", proper="Proper Case")] = "proper"
    """Proper case knows McDonald, O'Neil, Henry VIII and acronyms."""
    output: Annotated[Text | None, Field(title="New column"), NewName()] = None
    """The name of the added column, if not `<column>_<case>`."""


class ChangeCaseSettings(Settings):
    fields: Annotated[list[CasedField], Field(min_length=1, title="Columns")]
    """The columns to change."""
    turkish: Annotated[bool, Field(title="Use Turkish capitals")] = False
    """Pair i with İ and ı with I, as Turkish and Azerbaijani do."""


class ChangeCase(ValueMapper[ChangeCaseSettings]):
    """Writes values in upper, lower or proper case.

    Adds `<column>_upper`, `_lower` or `_proper`. German ß and the Greek final sigma are handled.
    """

    type_name = "change_case"
    title = "Change Case"
    category = Category.QUALITY

    def rewritten_columns(self, existing: Columns) -> dict[str, str]:
        return {field.output or f"{field.column}_{field.case}": field.column for field in self.settings.fields}

    def maps(self) -> list[ValueMap]:
        return [
            ValueMap(
                partial(_in_case, field.case, "tr" if self.settings.turkish else ""),
                (Column(field.column),),
                (Column(field.output or f"{field.column}_{field.case}"),),
            )
            for field in self.settings.fields
        ]


def _in_case(case: Case, language: str, values: Values) -> Results:
    from qkb.casing import change_case

    return [[change_case(value, case, language) for value in values]]
