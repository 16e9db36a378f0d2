from typing import TYPE_CHECKING, Annotated

from pydantic import Field

from dfarchitect.cleansing.knowledge import Results, Values
from dfarchitect.columns import Column
from dfarchitect.engine.steps import ValueMap
from dfarchitect.node.base import ValueMapper
from dfarchitect.node.first_choices import likely
from dfarchitect.node.knowledge_node import KnowledgeNode
from dfarchitect.node.knowledge_settings import RowLocaleSettings
from dfarchitect.node.settings import InputColumn

if TYPE_CHECKING:
    from qkb.knowledge import KnowledgeBase


class GenderSettings(RowLocaleSettings):
    column: Annotated[InputColumn, Field(title="Name column"), likely("full_name", "given_name")]
    """The column with a whole name or a given name."""
    title_column: Annotated[InputColumn | None, likely("title")] = None
    """A column with Mr, Mrs and the like, if they stand apart from the name."""


class GenderAnalysis(KnowledgeNode[GenderSettings], ValueMapper[GenderSettings]):
    """Tells the gender that a name suggests, from its title and then its given name.

    Adds `<column>_gender`: `F`, `M`, or `U` when unsure. It says what is usual for a name, not who a person is.
    """

    type_name = "gender_analysis"
    title = "Gender Analysis"

    def maps(self) -> list[ValueMap]:
        s = self.settings
        columns = [s.title_column, s.column] if s.title_column else [s.column]
        return [self.knowledge.value_map(_genders, columns, (Column(f"{s.column}_gender"),))]


def _genders(kb: "KnowledgeBase", *columns: Values) -> Results:
    """The first column that is sure decides."""
    rows = zip(*columns, strict=True)
    return [[next((found for text in row if (found := kb.gender(text)) != "U"), "U") for row in rows]]
