from typing import Annotated

from pydantic import Field

from dfarchitect.columns import Columns
from dfarchitect.engine.context import Context
from dfarchitect.engine.table import Table
from dfarchitect.node.discovery_node import UNTRIED, DiscoveryNode, DiscoverySettings, LeastPercent, Width
from dfarchitect.node.ports import Cell, OutputPort
from dfarchitect.profiling.column_lists import unlisted
from dfarchitect.profiling.dependency_check import COUNTED, DEPENDENCY_COLUMNS, declared
from dfarchitect.profiling.dependency_discovery import DependencySearch


class DependencyDiscoverySettings(DiscoverySettings):
    most_columns: Width = 2
    """The most columns that together determine another."""
    least_percent: Annotated[LeastPercent, Field(title="Rows that agree, %")] = 95
    """The share of the tested rows that must agree with their group. Set 100 for exact dependencies only."""
    least_tested_percent: Annotated[float, Field(ge=0, le=100, title="Rows tested, %")] = 10
    """The share of all rows that must have the same deciding values as another row. It keeps out coincidences."""


class DependencyDiscovery(DiscoveryNode[DependencyDiscoverySettings]):
    """Finds the columns that determine others, as an order does its account.

    Gives the minimal dependencies that hold or nearly hold. Rows in which a value is missing say nothing for or
    against one. `untried` says what the search left out, and why.
    """

    type_name = "dependency_discovery"
    title = "Dependency Discovery"
    outputs = (OutputPort(kind="profile", counts=COUNTED, beside=("untried",)), UNTRIED)
    finding_columns = DEPENDENCY_COLUMNS

    def searcher(self, context: Context, columns: Columns) -> DependencySearch:
        s = self.settings
        limits = s.limits(s.most_columns, s.least_percent)
        search = DependencySearch(context.steps, context.input(), columns, limits, loose=s.ignore_case_and_spacing)
        search.least_tested_percent = s.least_tested_percent
        return search

    def drill(self, context: Context, cell: Cell) -> Table:
        determinant, dependent = unlisted(cell.row["determinant"]), cell.row["dependent"] or ""
        loose = self.settings.ignore_case_and_spacing
        return declared(context.steps, context.input(), determinant, [dependent], loose=loose)[dependent].rows(
            cell.column
        )
