"""The request behind a form's first choices: one look at the first rows that reach a node."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from pydantic import JsonValue

from dfarchitect.columns import names
from dfarchitect.designer.worker.protocol import Request, Task
from dfarchitect.errors import UserError
from dfarchitect.job.model import Job, Source
from dfarchitect.job.plan import make_plan
from dfarchitect.job.planned import Plan
from dfarchitect.job.relocation import path_from
from dfarchitect.node.base import ColumnAdder
from dfarchitect.node.first_settings import first_settings
from dfarchitect.node.settings import ANY_INPUT
from dfarchitect.node.spec import all_specs, describe

if TYPE_CHECKING:
    from dfarchitect.setup.sample import Sample

_MOST_ROWS = 1_000


@dataclass(frozen=True)
class FirstLook:
    settings: dict[str, JsonValue]
    """Proposals, for a node that has no settings."""
    holdings: dict[str, dict[str, str]]
    """By port, what its columns hold, where a choice follows from that."""


@dataclass(frozen=True)
class LookAtInput(Request):
    """Tells a FirstLook."""

    job: Job
    path: Path | None
    node: str

    def perform(self, task: Task) -> None:
        plan = make_plan(self.job, self.path)
        if self.node in plan.nodes and (node_class := plan.nodes[self.node].node_class):
            spec, inputs = describe(node_class.settings_model), _SampledInputs(plan, self.node, task)
            settings = {} if self.job.node(self.node).settings else first_settings(spec, inputs)
            groups = (group for group in all_specs(spec) if any(member.follows for member in group.members))
            ports = {member.column_of.port for group in groups for member in group.members if member.column_of}
            task.tell(FirstLook(settings, {port: inputs.holdings(port) for port in ports}))


class _SampledInputs:
    """Reads a wire's rows once, and only when they are asked about."""

    def __init__(self, plan: Plan, node_id: str, task: Task) -> None:
        self._plan, self._node, self._task = plan, plan.nodes[node_id], task
        self._samples: dict[Source, Sample | None] = {}
        self._holdings: dict[Source, dict[str, str]] = {}

    @property
    def source_file(self) -> Path | None:
        before = self._plan.job.upstream(self._node.id) & self._plan.nodes.keys()
        sources = (self._plan.nodes[name] for name in self._plan.job.ids if name in before)
        return next((path for node in sources if not node.sources for path in node.reads.values()), None)

    def holdings(self, port: str) -> dict[str, str]:
        held: dict[str, str] = {}
        for source in self._wires(port):
            held |= {name: holds for name, holds in self._held_at(source).items() if name not in held}
        return held

    def shared_key(self, port: str, other: str) -> tuple[str, str] | None:
        from dfarchitect.setup.shared_key import shared_key

        left, right = (next(map(self._sample, self._wires(side)), None) for side in (port, other))
        return shared_key(left, right) if left and right else None

    def is_free(self, path: Path) -> bool:
        return not path.exists() and all(path not in node.writes.values() for node in self._plan.every_node())

    def written(self, path: Path) -> str:
        return path_from(self._plan.path.parent if self._plan.path else Path.cwd(), path)

    def _wires(self, port: str) -> list[Source]:
        return [wire for name, wires in self._node.sources.items() if port in (name, ANY_INPUT) for wire in wires]

    def _held_at(self, source: Source) -> dict[str, str]:
        from dfarchitect.setup.holdings import holdings_of

        if source not in self._holdings and (sample := self._sample(source)):
            before = (self._plan.nodes[n].node for n in self._plan.job.upstream(source.node) & self._plan.nodes.keys())
            added = {name for node in before if isinstance(node, ColumnAdder) for name in names(node.added_columns())}
            self._holdings[source] = holdings_of(sample, added)
        return self._holdings.get(source, {})

    def _sample(self, source: Source) -> "Sample | None":
        from dfarchitect.designer.worker.computing import options_for
        from dfarchitect.engine.preview import previews
        from dfarchitect.setup.sample import Sample

        if source not in self._samples:
            self._samples[source] = None
            with suppress(UserError):  # The node at fault shows it, and the other wires may still tell something.
                shown = next(previews(self._plan, *source, options_for(self._task), sample_first=True))
                self._samples[source] = Sample(source.node, shown.rows.slice(0, _MOST_ROWS))
        return self._samples[source]
