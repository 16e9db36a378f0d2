from functools import partial
from typing import Annotated, Literal

from pydantic import Field

from dfarchitect.cleansing.fielding import Slot, right_field
from dfarchitect.columns import Column, Columns
from dfarchitect.engine.steps import ValueMap
from dfarchitect.node.base import ValueMapper
from dfarchitect.node.first_choices import CONTACT, FollowsColumn, row_per_column
from dfarchitect.node.knowledge_node import KnowledgeNode
from dfarchitect.node.knowledge_settings import RowLocaleSettings
from dfarchitect.node.settings import InputColumn, Labels, Settings

Kind = Literal[
    "person",
    "organization",
    "address",
    "city",
    "state",
    "postal_code",
    "country",
    "phone",
    "email",
    "url",
    "date",
]

_KIND_OF = {holds: holds for holds in ("organization", *CONTACT, "city", "state", "postal_code", "country")} | {
    "full_name": "person",
    "website": "url",
    "date": "date",
    "birth_date": "date",
    "change_date": "date",
}


class ExpectedField(Settings):
    column: InputColumn
    """A column whose values may have strayed."""
    holds: Annotated[Kind, Field(title="Should hold"), Labels(email="E-mail", url="Website"), FollowsColumn(_KIND_OF)]
    """What belongs in it."""


class RightFieldingSettings(RowLocaleSettings):
    fields: Annotated[
        list[ExpectedField], Field(min_length=1, title="Columns"), row_per_column("full_name", "organization", *CONTACT)
    ]
    """The columns between which values may move."""


class RightFielding(KnowledgeNode[RightFieldingSettings], ValueMapper[RightFieldingSettings]):
    """Moves values that sit in the wrong column, such as a phone under e-mail.

    Adds `<column>_fielded` for each field, and `fielding_moves`. A value moves only into a column that is
    empty, holds a placeholder or is itself being left. One that could belong where it is, such as Charlotte
    under city, stays. A value moves to a person or organization column only if its words show it to be one.
    """

    type_name = "right_fielding"
    title = "Right Fielding"

    def rewritten_columns(self, existing: Columns) -> dict[str, str]:
        return {f"{field.column}_fielded": field.column for field in self.settings.fields}

    def maps(self) -> list[ValueMap]:
        slots = [Slot(field.column, field.holds) for field in self.settings.fields]
        outputs = (*(Column(f"{slot.column}_fielded") for slot in slots), Column("fielding_moves"))
        return [self.knowledge.value_map(partial(right_field, slots), [slot.column for slot in slots], outputs)]
