"""What a node is given while it runs."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from dfarchitect.columns import Columns, displaced
from dfarchitect.engine.report import NodeReport
from dfarchitect.engine.steps import Steps
from dfarchitect.engine.table import Table
from dfarchitect.node.ports import OutputPort
from dfarchitect.staging import Staging


@dataclass(frozen=True)
class Origin:
    """Where a wire starts."""

    node: str
    title: str
    port: OutputPort
    beside: Mapping[str, Table]
    """The tables of the ports that are shown together with it."""
    notes: Sequence[str]
    details: Mapping[str, int | str]

    def passed_over(self) -> list[str]:
        """What a profile of the wire's rows must say of the rows that their reader left out."""
        blank_rows = self.details.get("blank_rows")
        return [f"Blank rows passed over, and not counted in the profile: {blank_rows:,}."] if blank_rows else []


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
    run_inner_job: Callable[[], Mapping[str, Table]] | None = None
    """For a node that embeds a job: runs it, and gives its outputs."""
    staging: Staging = field(default_factory=Staging)
    """Holds the run's transactions, and knows the database tables that it has read."""
    origins: Mapping[str, Sequence[Origin]] = field(default_factory=dict)
    """Like `inputs`, where each table comes from."""

    def postpone(self, effect: Callable[[], None]) -> None:
        """Have work done once every node has succeeded, before anything is published. A preview never does it."""
        self.staging.postponed.append((self.report.id, effect))

    def note_renames(self, existing: Columns, added: Columns) -> None:
        for old, new in displaced(existing, added).items():
            self.report.notes.append(f"The existing column '{old}' was renamed '{new}'.")

    def input(self, port: str = "in") -> Table:
        return self.inputs[port][0]
