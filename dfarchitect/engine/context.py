"""What a node is given while it runs."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from dfarchitect.columns import Columns, displaced
from dfarchitect.engine.report import NodeReport
from dfarchitect.engine.steps import Steps
from dfarchitect.engine.table import Table


@dataclass
class Context:
    steps: Steps
    inputs: Mapping[str, Sequence[Table]]
    """By input port, the table on each of its wires."""
    report: NodeReport
    """Add to its `details` and `notes`. The engine counts the rows."""
    stage: Callable[[Path], Path]
    """Gives a file to write, which replaces the given one only when the whole run succeeds."""
    progress: Callable[[float], None]
    """Tells how much of this node's work is done, from 0 to 1."""
    head: int | None = None
    """A source may stop after this many rows. If it does, it sets `truncated`."""
    truncated: bool = False
    wanted: Collection[str] = ()
    """The output ports that must be given. The others may be left out."""

    def note_renames(self, existing: Columns, added: Columns) -> None:
        for old, new in displaced(existing, added).items():
            self.report.notes.append(f"The existing column '{old}' was renamed '{new}'.")

    def input(self, port: str = "in") -> Table:
        return self.inputs[port][0]
