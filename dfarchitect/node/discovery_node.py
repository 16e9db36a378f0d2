"""The base of nodes that search through combinations of columns."""

from abc import abstractmethod
from typing import Annotated, Any, ClassVar, TypeVar

from pydantic import Field

from dfarchitect.columns import Columns, names
from dfarchitect.engine.context import Context
from dfarchitect.node.base import Category, InputSchemas, Node, OutputSchemas, Tables
from dfarchitect.node.ports import OutputPort
from dfarchitect.node.settings import InputColumn, Prominent, Settings
from dfarchitect.profiling.column_search import UNTRIED_COLUMNS, ColumnSearch, Limits

Width = Annotated[int, Field(ge=1, le=20, title="Most columns")]
LeastPercent = Annotated[float, Field(gt=0, le=100)]
UNTRIED = OutputPort("untried", "profile", counted=False)


class DiscoverySettings(Settings):
    columns: Annotated[list[InputColumn], Prominent()] = Field(default_factory=list)
    """The columns to search. With none chosen, all are."""
    ignore_case_and_spacing: bool = False
    """Take values as equal that differ only in capitals, or in spaces around and between words."""
    most_combinations: Annotated[int, Field(ge=1, title="Combinations to try")] = 5000
    """The search stops after this many combinations of columns, and says where."""
    most_passes: Annotated[int, Field(ge=1, title="Full counts to make")] = 300
    """On a table of over 20,000 rows, the search stops after this many counts over all of it, and says where."""

    def limits(self, width: int, least_percent: float) -> Limits:
        return Limits(width, self.most_combinations, self.most_passes, least_percent)


D = TypeVar("D", bound=DiscoverySettings)


class DiscoveryNode(Node[D]):
    category = Category.PROFILING
    keeps_rows = False
    finding_columns: ClassVar[Columns]

    @abstractmethod
    def searcher(self, context: Context, columns: Columns) -> ColumnSearch[Any]: ...

    def columns(self, inputs: InputSchemas) -> OutputSchemas:
        return {"out": self.finding_columns, "untried": UNTRIED_COLUMNS}

    def run(self, context: Context) -> Tables:
        table = context.input()
        search = self.searcher(context, table.pick(self.settings.columns or names(table.columns)))
        search.search(context.progress)
        context.report.details |= {"combinations": search.candidates, "passes": search.passes}
        if search.stopped:
            context.report.notes.append(search.stopped)
        return {
            "out": context.steps.table_of(self.finding_columns, search.findings()),
            "untried": context.steps.table_of(UNTRIED_COLUMNS, search.untried),
        }
