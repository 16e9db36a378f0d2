"""The tables that pass between nodes."""

from collections.abc import Iterable
from dataclasses import dataclass

from dfarchitect.columns import HIDDEN_PREFIX, Columns

ROW = f"{HIDDEN_PREFIX}row"
"""The hidden column that gives each row its order and lineage. It is unique, but may have gaps."""


@dataclass(frozen=True, eq=False)
class Table:
    """A handle on rows that the back end holds, in no particular order. Read it through steps."""

    columns: Columns
    """Without the row id."""
    rows: int
    location: str
    """Where the back end keeps it."""

    def pick(self, names: Iterable[str]) -> Columns:
        """The named columns, each once."""
        by_name = {column.name: column for column in self.columns}
        return tuple(by_name[name] for name in dict.fromkeys(names))
