from typing import Annotated

from pydantic import Field

from dfarchitect.columns import Columns
from dfarchitect.engine.context import Context
from dfarchitect.engine.table import Table
from dfarchitect.node.discovery_node import UNTRIED, DiscoveryNode, DiscoverySettings, LeastPercent, Width
from dfarchitect.node.ports import Cell, OutputPort
from dfarchitect.profiling.column_lists import unlisted
from dfarchitect.profiling.key_check import COUNTS, KEY_COLUMNS, key_groups
from dfarchitect.profiling.key_discovery import KeySearch


class KeyDiscoverySettings(DiscoverySettings):
    most_columns: Width = 3
    """The most columns in one key."""
    least_percent: Annotated[LeastPercent, Field(title="Distinct values, %")] = 95
    """A near-key has at least this many distinct values for each 100 rows. Set 100 for exact keys only."""


class KeyDiscovery(DiscoveryNode[KeyDiscoverySettings]):
    """Finds the columns, alone or together, that tell the rows apart.

    A key is never missing and never repeats; a near-key nearly so. Only minimal ones are given, from which no column
    can be dropped. `untried` says what the search left out, and why.
    """

    type_name = "key_discovery"
    title = "Key Discovery"
    outputs = (OutputPort(kind="profile", counts=tuple(COUNTS), beside=("untried",)), UNTRIED)
    finding_columns = KEY_COLUMNS

    def searcher(self, context: Context, columns: Columns) -> KeySearch:
        s = self.settings
        limits = s.limits(s.most_columns, s.least_percent)
        return KeySearch(context.steps, context.input(), columns, limits, loose=s.ignore_case_and_spacing)

    def drill(self, context: Context, cell: Cell) -> Table:
        key, loose = unlisted(cell.row["key"]), self.settings.ignore_case_and_spacing
        return key_groups(context.steps, context.input(), key, loose=loose).rows(COUNTS[cell.column])
