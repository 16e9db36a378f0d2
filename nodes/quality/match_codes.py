from functools import partial
from typing import Annotated

from pydantic import Field

import qkb
from dfarchitect.cleansing import batches
from dfarchitect.columns import Column
from dfarchitect.engine.steps import ValueMap
from dfarchitect.node.base import Category, ValueMapper
from dfarchitect.node.knowledge_settings import DEFAULT_LOCALE, Definition, Locale, Sensitivity
from dfarchitect.node.settings import InputColumn, Settings, Text


class CodedField(Settings):
    column: InputColumn
    """The column to make codes from."""
    definition: Definition
    """What the column holds."""
    sensitivity: Sensitivity = qkb.DEFAULT_SENSITIVITY
    """How alike two values must be to share a code. Lowering it only ever merges codes."""
    output: Text | None = None
    """The name of the added column, if not `<column>_code`."""


class MatchCodesSettings(Settings):
    fields: Annotated[list[CodedField], Field(min_length=1)]
    """The columns to make codes from."""
    locale: Locale = DEFAULT_LOCALE
    """Whose conventions the values follow."""


class MatchCodes(ValueMapper[MatchCodesSettings]):
    """Gives values that mean the same thing the same short code, for finding duplicates.

    Adds `<column>_code` for each field. A code ignores small misspellings, abbreviations, nicknames, titles
    and word order. A missing or meaningless value has no code.
    """

    type_name = "match_codes"
    title = "Match Codes"
    category = Category.QUALITY

    def maps(self) -> list[ValueMap]:
        return [
            ValueMap(
                partial(batches.match_code, self.settings.locale, field.definition, field.sensitivity),
                (Column(field.column),),
                (Column(field.output or f"{field.column}_code"),),
            )
            for field in self.settings.fields
        ]
