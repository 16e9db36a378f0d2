from typing import Annotated, Literal

from pydantic import Field

import qkb
from dfarchitect.cleansing.schemes import SCHEME_COLUMNS, propose
from dfarchitect.engine.context import Context
from dfarchitect.node.base import InputSchemas, OutputSchemas, Tables
from dfarchitect.node.knowledge_node import KnowledgeNode
from dfarchitect.node.knowledge_settings import Definition, KnowledgeSettings, Sensitivity
from dfarchitect.node.ports import OutputPort
from dfarchitect.node.settings import InputColumn, Labels


class CreateSchemeSettings(KnowledgeSettings):
    column: InputColumn
    """The column with the variant spellings."""
    definition: Annotated[Definition, Field(title="Holds")] = "text"
    """What the column holds. Values with the same match code form a group."""
    sensitivity: Sensitivity = qkb.DEFAULT_SENSITIVITY
    """How alike the values in a group must be, from 50 (loosely) to 95 (nearly the same)."""
    group: Annotated[Literal["whole_values", "words"], Field(title="Look at")] = "whole_values"
    """Whether to group whole values, or the single words in them."""
    standard: Annotated[
        Literal["most_frequent", "standard_form"],
        Field(title="Standard to propose"),
        Labels(most_frequent="The most frequent spelling", standard_form="The same, in standard form"),
    ] = "most_frequent"
    """A group's most frequent spelling, either as it is or tidied."""
    list_all: Annotated[bool, Field(title="Also list values with one spelling")] = False
    """Otherwise only values that have variants are listed."""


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
