from typing import Annotated, Literal

from pydantic import Field

from dfarchitect.engine.context import Context
from dfarchitect.engine.table import Table
from dfarchitect.node.base import Category, InputSchemas, OutputSchemas, Tables
from dfarchitect.node.first_choices import likely
from dfarchitect.node.knowledge_node import KnowledgeNode
from dfarchitect.node.knowledge_settings import Definition, KnowledgeSettings
from dfarchitect.node.ports import Cell, OutputPort
from dfarchitect.node.settings import InputColumn
from dfarchitect.profiling.words import PATTERN_COLUMNS, WORD_COLUMNS, Investigation

_COUNTS = ("count", "distinct")
_LISTED = {"all": "true", "unknown": "NOT known", "known": "known"}


class WordInvestigationSettings(KnowledgeSettings):
    column: Annotated[InputColumn, likely("full_name", "organization", "address")]
    """The column whose words to count."""
    definition: Annotated[Definition, Field(title="Holds")]
    """What the column holds, which picks the definition that reads it."""
    punctuation: Literal["included", "ignored"] = "included"
    """If ignored, St and St. are one word, and commas and dashes are left out of words and patterns."""
    words: Annotated[Literal["all", "unknown", "known"], Field(title="Words to list")] = "all"
    """Unknown words are those that the knowledge base lacks."""
    numbers: Annotated[bool, Field(title="List numbers too")] = False
    """Patterns always show them."""


class WordInvestigation(KnowledgeNode[WordInvestigationSettings]):
    """Shows which words of a column the knowledge base knows, and how often each word pattern occurs.

    `out` has a row for each word, with its class, and `patterns` one for each pattern, with an example and whether
    a rule handles it. In the designer, an unknown word or an unhandled pattern can be added to your knowledge.
    """

    type_name = "word_investigation"
    title = "Word Investigation"
    category = Category.PROFILING
    outputs = (OutputPort("out", "words", counts=_COUNTS), OutputPort("patterns", "word_patterns", False, _COUNTS))
    keeps_rows = False

    def check(self) -> None:
        super().check()
        self.require_definition(("definition",), self.settings.definition)

    def columns(self, inputs: InputSchemas) -> OutputSchemas:
        return {"out": WORD_COLUMNS, "patterns": PATTERN_COLUMNS}

    def run(self, context: Context) -> Tables:
        investigation = self._investigation(context)
        read = investigation.read()
        return {
            "out": investigation.words(read, _LISTED[self.settings.words]),
            "patterns": investigation.patterns(read),
        }

    def drill(self, context: Context, cell: Cell) -> Table:
        investigation = self._investigation(context)
        rows_of = investigation.rows_of_word if cell.port == "out" else investigation.rows_of_pattern
        return rows_of(cell.row, first_only=cell.column == "distinct")

    def _investigation(self, context: Context) -> Investigation:
        s, table = self.settings, context.input()
        [column] = table.pick([s.column])
        return Investigation(
            context.steps, table, column, self.knowledge, s.definition, s.punctuation == "included", s.numbers
        )
