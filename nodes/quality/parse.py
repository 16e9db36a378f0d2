from functools import partial

import qkb
from dfarchitect.cleansing import batches
from dfarchitect.columns import Column
from dfarchitect.engine.steps import ValueMap
from dfarchitect.node.base import Category, ValueMapper
from dfarchitect.node.knowledge_settings import DEFAULT_LOCALE, Definition, Locale
from dfarchitect.node.settings import InputColumn, Settings


class ParseSettings(Settings):
    column: InputColumn
    """The column to split."""
    definition: Definition
    """What the column holds."""
    locale: Locale = DEFAULT_LOCALE
    """Whose conventions the values follow."""


class Parse(ValueMapper[ParseSettings]):
    """Splits a name, an address or another value into its parts.

    Adds `<column>_<token>` for each token of the definition, in the input's own words.
    """

    type_name = "parse"
    title = "Parse"
    category = Category.QUALITY

    def maps(self) -> list[ValueMap]:
        s = self.settings
        outputs = tuple(Column(f"{s.column}_{token}") for token in qkb.load(s.locale)[s.definition].tokens)
        return [ValueMap(partial(batches.parse, s.locale, s.definition), (Column(s.column),), outputs)]
