from typing import TYPE_CHECKING

from dfarchitect.cleansing.knowledge import Results, Values
from dfarchitect.columns import Column
from dfarchitect.engine.steps import ValueMap
from dfarchitect.node.base import ValueMapper
from dfarchitect.node.knowledge_node import KnowledgeNode
from dfarchitect.node.knowledge_settings import RowLocaleSettings
from dfarchitect.node.settings import InputColumns

if TYPE_CHECKING:
    from qkb.knowledge import KnowledgeBase


class IdentificationSettings(RowLocaleSettings):
    columns: InputColumns
    """The columns whose values to identify."""


class IdentificationAnalysis(KnowledgeNode[IdentificationSettings], ValueMapper[IdentificationSettings]):
    """Tells what each value is: a person, an organization, an address, a phone and so on.

    Adds `<column>_kind`, which is `unknown` for a value that fits no kind and missing for a missing one.
    """

    type_name = "identification_analysis"
    title = "Identification Analysis"

    def maps(self) -> list[ValueMap]:
        return [self.knowledge.value_map(_kinds, [name], (Column(f"{name}_kind"),)) for name in self.settings.columns]


def _kinds(kb: "KnowledgeBase", values: Values) -> Results:
    return [[kb.identify(value) if value and value.strip() else None for value in values]]
