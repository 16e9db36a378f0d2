"""Where wires meet a node."""

from dataclasses import dataclass
from typing import Literal

TableKind = Literal["rows", "profile", "clusters", "rejects"]
"""What a table holds. The designer picks its viewer by this.

A table of clusters has the column `cluster_id`. A table of rejects has the column `reason`.
"""


@dataclass(frozen=True)
class InputPort:
    name: str = "in"
    required: bool = True
    many: bool = False
    """Whether it takes several wires."""
    reference: bool = False
    """Whether its rows are only consulted, and so do not count as rows in."""


@dataclass(frozen=True)
class OutputPort:
    name: str = "out"
    kind: TableKind = "rows"
    counted: bool = True
    """False for a table about the rows, such as pairs or weights, which does not count as rows out."""


REJECTS = OutputPort("rejects", "rejects")
"""Rows that a node cannot handle. A run fails if there are any and this port has no wire."""
