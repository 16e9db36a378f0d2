from typing import Literal

import qkb
from dfarchitect.cleansing.schemes import SCHEME_COLUMNS, propose
from dfarchitect.engine.context import Context
from dfarchitect.node.base import InputSchemas, OutputSchemas, Tables
from dfarchitect.node.knowledge_node import KnowledgeNode
from dfarchitect.node.knowledge_settings import Definition, KnowledgeSettings, Sensitivity
from dfarchitect.node.ports import OutputPort
from dfarchitect.node.settings import InputColumn


class CreateSchemeSettings(KnowledgeSettings):
    column: InputColumn
    """The column with the variant spellings."""
    definition: Definition = "text"
    """What the column holds. Values with the same match code form a group."""
    sensitivity: Sensitivity = qkb.DEFAULT_SENSITIVITY
    """How alike the values in a group must be."""
    group: Literal["whole_values", "words"] = "whole_values"
    """What to group."""
    standard: Literal["most_frequent", "standard_form"] = "most_frequent"
    """Propose a group's most frequent variant as it is, or in the definition's standard form."""
    list_all: bool = False
    """Also list the values that have no variants."""


class CreateScheme(KnowledgeNode[CreateSchemeSettings]):
    """Groups a column's variant spellings and proposes a standard for each.

    Gives a table with `value`, `standard`, `count` and `group_count`, the largest groups first. Write it to a
    file, review it there, and use it with Apply Scheme; or wire it to Dynamic Scheme Application.
    """

    type_name = "create_scheme"
    title = "Create Scheme"
    outputs = (OutputPort(kind="profile"),)
    keeps_rows = False

    def check(self) -> None:
        super().check()
        self.require_definition(("definition",), self.settings.definition)

    def columns(self, inputs: InputSchemas) -> OutputSchemas:
        return {"out": SCHEME_COLUMNS}

    def run(self, context: Context) -> Tables:
        s, table = self.settings, context.input()
        [column] = table.pick([s.column])
        how = {"by_word": s.group == "words", "standardize": s.standard == "standard_form", "keep_lone": s.list_all}
        return {"out": propose(context.steps, table, column, self.knowledge, s.definition, s.sensitivity, **how)}
