"""The run report: what a run read, did and wrote."""

import hashlib
from datetime import datetime
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, computed_field

from dfarchitect.phrases import counted

REPORT_FORMAT = 1
_MOST_NAMED = 20
ReviewKind = Literal["clerical_pairs", "reopened_decisions", "suggested_values"]
DeliveryKind = Literal["history", "mail", "webhook"]


class NodeReport(BaseModel):
    """rows_in + rows_added = rows_out + rows_rejected + rows_removed."""

    id: str
    type: str
    rows_in: int = 0
    """For a source, the records that it read."""
    rows_out: int = 0
    """For an output node, the rows that it wrote."""
    rows_rejected: int = 0
    rows_removed: int = 0
    """Filtered, merged or summarized on purpose."""
    rows_added: int = 0
    ports: dict[str, int] = {}
    """Rows on each output port."""
    seconds: float = 0
    cached: bool = False
    details: dict[str, int | str] = {}
    notes: list[str] = []
    warnings: list[str] = []
    """Those of the notes that a preview shows too."""
    columns: list[str] | None = None
    """For an input node, the columns that it gave."""
    waiting: dict[ReviewKind, int] = {}
    """What it leaves for a person to decide."""
    inner: list["NodeReport"] = []
    """For an embedded job, its nodes, named as `outer/inner`."""


class FileReport(BaseModel):
    path: str
    node: str | None = None
    sha256: str | None = None


class RuleReport(BaseModel):
    """What one rule of a monitor found."""

    node: str
    rule: str
    condition: str
    value: float | None
    limit: float | None
    unit: str | None
    breached: bool
    stops: bool
    """Whether a breach of it ends the run."""
    finding: str

    def __str__(self) -> str:
        return f"{'Breached' if self.breached else 'Met'}: {self.rule}. {self.finding}"


class DeliveryReport(BaseModel):
    node: str
    kind: DeliveryKind
    to: str
    """The file, the addresses, or the webhook's name."""
    error: str | None = None

    def __str__(self) -> str:
        if self.error:
            return f"{'The history was not kept' if self.kind == 'history' else 'An alert failed'}. {self.error}"
        done = {
            "history": "Recorded the results in {}",
            "mail": "Mailed an alert to {}",
            "webhook": "Posted an alert to '{}'",
        }
        return done[self.kind].format(self.to)


class ColumnChange(BaseModel):
    """How an input differs from what the job's last successful run read."""

    node: str
    new: list[str]
    vanished: list[str]

    def __str__(self) -> str:
        kinds = (("vanished", self.vanished), ("new", self.new))
        said = (f"{counted(len(names), f'{kind} column')} ({_named(names)})" for kind, names in kinds if names)
        return f"Since the last successful run, the input has {' and '.join(said)}."


class WaitingReview(BaseModel):
    node: str
    kind: ReviewKind
    count: int

    def __str__(self) -> str:
        return f"Waiting for review: {counted(self.count, self.kind.replace('_', ' ').removesuffix('s'))}."


class OffNode(BaseModel):
    """A node that is disabled, or is skipped because a disabled one leaves it without rows."""

    node: str
    state: Literal["disabled", "skipped"]
    reason: str

    def __str__(self) -> str:
        return self.reason


class RunReport(BaseModel):
    format: int = REPORT_FORMAT
    version: str
    status: Literal["done", "breached", "failed", "cancelled"] = "failed"
    error: str | None = None
    started: datetime
    seconds: float = 0
    job: FileReport | None = None
    variables: dict[str, str]
    until: str | None = None
    """The last node, if only part of the job ran."""
    switched_off: list[OffNode] = []
    inputs: list[FileReport] = []
    outputs: list[FileReport] = []
    nodes: list[NodeReport] = []
    rules: list[RuleReport] = []
    """Of every monitor, once every node has succeeded."""
    deliveries: list[DeliveryReport] = []
    column_changes: list[ColumnChange] = []

    @computed_field  # type: ignore[prop-decorator]
    @property
    def reviews(self) -> list[WaitingReview]:
        return [
            WaitingReview(node=node.id, kind=kind, count=count)
            for node in self.every_node()
            for kind, count in sorted(node.waiting.items())
            if count
        ]

    @property
    def breaches(self) -> list[RuleReport]:
        return [rule for rule in self.rules if rule.breached]

    def alarms(self, *, rules: bool = True) -> list[str]:
        """Each node switched off, breach, failed delivery and change of columns, unless the run's error tells of it."""
        every: list[OffNode | RuleReport | DeliveryReport | ColumnChange] = [*self.switched_off]
        every += self.breaches if rules else []
        every += [one for one in self.deliveries if one.error]
        every += self.column_changes
        return [f"node '{one.node}': {one}" for one in every if str(one) not in (self.error or "")]

    def every_node(self) -> list[NodeReport]:
        return _with_inner(self.nodes)

    def node(self, node_id: str) -> NodeReport:
        """A node inside an embedded job is named `outer/inner`."""
        return {node.id: node for node in self.every_node()}[node_id]

    def to_json(self) -> str:
        return self.model_dump_json(indent=2) + "\n"


def _named(names: list[str]) -> str:
    return ", ".join(f"'{name}'" for name in names[:_MOST_NAMED]) + (" …" if len(names) > _MOST_NAMED else "")


def _with_inner(nodes: list[NodeReport]) -> list[NodeReport]:
    return [*(one for node in nodes for one in _with_inner(node.inner)), *nodes]


def sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
