from functools import partial
from typing import Annotated

from pydantic import Field

from dfarchitect.cleansing import batches
from dfarchitect.columns import Column
from dfarchitect.engine.steps import ValueMap
from dfarchitect.node.base import Category, ValueMapper
from dfarchitect.node.knowledge_settings import DEFAULT_LOCALE, Definition, Locale
from dfarchitect.node.settings import InputColumn, Settings, Text


class StandardizedField(Settings):
    column: InputColumn
    """The column to standardize."""
    definition: Definition
    """What the column holds."""
    output: Text | None = None
    """The name of the added column, if not `<column>_std`."""


class StandardizeSettings(Settings):
    fields: Annotated[list[StandardizedField], Field(min_length=1)]
    """The columns to standardize."""
    locale: Locale = DEFAULT_LOCALE
    """Whose conventions the values follow."""


class Standardize(ValueMapper[StandardizeSettings]):
    """Writes names, addresses, phones and other values in one standard form.

    Adds `<column>_std` for each field. The original column is untouched.
    """

    type_name = "standardize"
    title = "Standardize"
    category = Category.QUALITY

    def maps(self) -> list[ValueMap]:
        return [
            ValueMap(
                partial(batches.standardize, self.settings.locale, field.definition),
                (Column(field.column),),
                (Column(field.output or f"{field.column}_std"),),
            )
            for field in self.settings.fields
        ]
