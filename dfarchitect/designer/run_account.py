"""What there is to say of one run, as lines whose words may lead to a node or a file."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from dfarchitect.designer import theme
from dfarchitect.designer.wording import explained
from dfarchitect.designer.worker.protocol import Ended
from dfarchitect.engine.report import NodeReport, RunReport
from dfarchitect.job.model import Job
from dfarchitect.phrases import counted
from dfarchitect.staging import PARTLY_COMMITTED

# A job from someone else can write a script, and a click must not start that.
DOCUMENTS = frozenset((".csv", ".tsv", ".txt", ".xlsx", ".ods", ".html", ".htm", ".pdf", ".json", ".jsonl"))


class Link(NamedTuple):
    text: str
    target: str | Path
    """A node's name, or a file or a folder."""


class Line(NamedTuple):
    parts: Sequence[str | Link]
    colour: theme.Colour = theme.INK
    bold: bool = False

    def __str__(self) -> str:
        return "".join(part if isinstance(part, str) else part.text for part in self.parts)


@dataclass
class RunAccount:
    number: int
    job: Job
    scheduler: str | None
    until: str | None
    started: datetime = field(default_factory=datetime.now)
    nodes: list[NodeReport] = field(default_factory=list)
    """Those that have finished."""
    report: RunReport | None = None
    end: Ended | None = None

    def outcome(self) -> tuple[str, theme.Colour]:
        if self.end is None:
            return "Running…", theme.ACCENT
        if self.report and self.report.status == "done":
            return ("Partial" if self.until else "Done"), theme.WARNING if self.report.alarms() else theme.GOOD
        if self.report and self.report.status == "breached":
            return "Breached", theme.BAD
        return ("Stopped", theme.WARNING) if self.end.stopped else ("Failed", theme.BAD)

    def lines(self) -> list[Line]:
        nodes = self.report.nodes if self.report and self.report.status == "done" else self.nodes
        return [*self._summary(), Line([]), *map(node_line, nodes)]

    def text(self) -> str:
        said = (str(line).removesuffix(_FOLDER) for line in self.lines())
        return "\n".join([f"Run {self.number}, started {self.started:%Y-%m-%d %H:%M:%S}", *said]).rstrip() + "\n"

    def _summary(self) -> Iterator[Line]:
        report, end, colour = self.report, self.end, self.outcome()[1]
        place = f" on Dask ({self.scheduler})" if self.scheduler else ""
        part = f" up to {self.until}" if self.until else ""
        if end is None:
            yield Line([f"Running{part}{place}…"], colour, bold=True)
        elif report and report.status == "done":
            breached = f", with {counted(len(report.breaches), 'breached rule')}" if report.breaches else ""
            yield Line([f"The run{part} finished in {report.seconds:.1f} s{place}{breached}."], colour, bold=True)
            yield from _findings(report)
            yield from _results(report)
        elif report and report.status == "breached":
            yield Line([f"A breached rule ended the run{part}. No output was changed."], colour, bold=True)
            yield from _findings(report)
        elif end.stopped:
            yield Line([f"The run{part} was stopped. No output was changed."], colour, bold=True)
        else:
            partly = any(PARTLY_COMMITTED in problem.message for problem in end.problems)
            yield Line([f"The run{part} failed.{'' if partly else ' No output was changed.'}"], colour, bold=True)
            for problem in end.problems:
                yield _about(problem.node, explained(problem, self.job))
            if report:
                yield from _findings(report, told=report.error or "")
            if place:
                yield Line([f"It was set to run{place}. Job ▸ Where to Run… changes that."], theme.MUTED)


_FOLDER = "   Show folder"


def node_line(node: NodeReport) -> Line:
    rejected = f", {node.rows_rejected:,} rejected" if node.rows_rejected else ""
    time = "from the cache" if node.cached else f"{node.seconds:.2f} s"
    return _about(node.id, f"{node.rows_in:,} in, {node.rows_out:,} out{rejected}, {time}", theme.MUTED)


def _about(node: str | None, said: object, colour: theme.Colour = theme.INK) -> Line:
    return Line([Link(node, node), f" – {said}"] if node else [str(said)], colour)


def _results(report: RunReport) -> Iterator[Line]:
    for output in report.outputs:
        path, rows = Path(output.path), counted(report.node(output.node or "").rows_out, "row")
        file = Link(output.path, path) if path.suffix.lower() in DOCUMENTS else output.path
        yield Line([f"Wrote {rows} to ", file, "   ", Link(_FOLDER.lstrip(), path.parent)])
    tables = [node for node in report.nodes if "inserted" in node.details and "connection" in node.details]
    for node in tables:
        yield Line([f"Wrote {counted(node.rows_out, 'row')} to the connection '{node.details['connection']}'"])
    if report.until:
        yield Line(["Only part of the job ran, so no ids or history were kept, and no alert was sent."])
    elif not (report.outputs or tables or report.rules):
        advice = "" if report.switched_off else " Add a node from Data Outputs to keep the result."
        yield Line([f"No file was written.{advice}"])
    for review in report.reviews:
        yield _about(review.node, review, theme.ACCENT)
    for node in report.nodes:
        for note in node.notes:
            if not any(note.endswith(str(rule)) for rule in report.breaches):
                yield _about(node.id, note, theme.WARNING)


def _findings(report: RunReport, told: str = "") -> Iterator[Line]:
    for off in report.switched_off:
        yield _about(off.node, off, theme.WARNING)
    for change in report.column_changes:
        yield _about(change.node, change, theme.WARNING)
    for rule in report.breaches:
        yield _about(rule.node, rule, theme.BAD if rule.stops else theme.WARNING)
    for delivery in report.deliveries:
        if str(delivery) not in told:
            yield _about(delivery.node, delivery, theme.BAD if delivery.error else theme.INK)
