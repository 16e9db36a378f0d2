"""Requests that use the engine. They import it late, so that the window's process never does."""

import shutil
import uuid
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING

import qkb
from dfarchitect.browsing.kept import Kept
from dfarchitect.columns import TEXT
from dfarchitect.designer.worker.arrow_files import arrow_file, with_cluster_numbers
from dfarchitect.designer.worker.planning import Outline, Suggestion
from dfarchitect.designer.worker.protocol import Request, Staged, Task
from dfarchitect.engine.report import RunReport
from dfarchitect.errors import JobError, Problem, RunError
from dfarchitect.job.model import Job, JobNode
from dfarchitect.job.plan import make_plan
from dfarchitect.job.planned import Plan
from dfarchitect.node.ports import Cell, OutputPort

if TYPE_CHECKING:
    from dfarchitect.engine.executor import Options
    from dfarchitect.engine.keeping import Keeping
    from dfarchitect.engine.preview import Extent, Preview


@dataclass(frozen=True)
class Rows:
    """A preview, whose rows wait in an Arrow IPC file that the receiver deletes."""

    file: Path
    """Hidden columns may follow those of `types`. For clusters, the last numbers them from 1, with 0 for a lone row."""
    total_rows: int
    extent: "Extent"
    port: OutputPort
    types: tuple[str, ...]
    added: tuple[str, ...]
    warnings: tuple[Problem, ...]
    report: RunReport
    beside: Mapping[str, "Rows"] = field(default_factory=dict)
    kept: Kept | None = None

    def discard(self) -> None:
        for rows in (self, *self.beside.values()):
            rows.file.unlink(missing_ok=True)


@dataclass(frozen=True)
class AboutNode(Request):
    job: Job
    path: Path | None
    node: str


@dataclass(frozen=True)
class ComputePreview(AboutNode):
    """Tells an Outline, Progress and Rows: perhaps first a sample, and last the true ones."""

    port: str | None
    whole: bool
    group_clusters: bool
    keeps: bool = False
    """Whether the rows are kept for browsing, in place of the last preview's."""
    keeps_inputs: bool = False

    def perform(self, task: Task) -> None:
        from dfarchitect.engine.preview import previews

        plan = told_plan(self.job, self.path, task)
        for shown in previews(
            plan,
            self.node,
            self.port,
            options_for(task),
            whole=self.whole,
            sample_first=True,
            group_clusters=self.group_clusters,
            keeping=_keeping(task, "preview", inputs=self.keeps_inputs) if self.keeps else None,
        ):
            planned = plan.nodes[self.node]
            ports = {port.name: port for port in planned.outputs}
            # An output node shows the table that reaches it, as plain rows.
            plain = OutputPort(kind="clusters" if shown.kind == "clusters" else "rows")
            port = ports[self.port] if self.port and ports else next(iter(ports.values()), plain)
            beside = {}
            for name in port.beside:
                rows, columns = shown.beside[name], planned.output_columns.get(name)
                types = tuple(column.type for column in columns) if columns else (TEXT,) * rows.num_columns
                companion = replace(shown, rows=rows, total_rows=rows.num_rows, types=types, kept=None)
                beside[name] = _written(companion, ports[name], task)
            task.tell(replace(_written(shown, port, task), beside=beside))


@dataclass(frozen=True)
class ComputeDrill(AboutNode):
    """Tells an Outline, Progress, and the Rows behind a cell."""

    cell: Cell
    keeps: bool = False

    def perform(self, task: Task) -> None:
        from dfarchitect.engine.preview import drill_down

        keeping = _keeping(task, "drill") if self.keeps else None
        shown = drill_down(told_plan(self.job, self.path, task), self.node, self.cell, options_for(task), keeping)
        task.tell(_written(shown, OutputPort(), task))


@dataclass(frozen=True)
class ComputeFirstRow(AboutNode):
    """Tells the first row of a node's true result, as a dictionary of texts."""

    def perform(self, task: Task) -> None:
        from dfarchitect.engine.preview import previews

        [shown] = previews(make_plan(self.job, self.path), self.node, None, options_for(task), whole=True)
        for row in shown.rows.slice(0, 1).to_pylist():
            task.tell(row)


@dataclass(frozen=True)
class Illustrate(AboutNode):
    """Tells the text in which a node shows what it makes of its first rows."""

    def perform(self, task: Task) -> None:
        from dfarchitect.engine.executor import Options
        from dfarchitect.engine.preview import previews

        plan = make_plan(self.job, self.path)
        planned = plan.nodes[self.node]
        if planned.node and planned.output_columns:
            first = next(previews(plan, *planned.sources["in"][0], Options(), sample_first=True))
            task.tell(planned.node.illustrate(first.rows.slice(0, 50).to_pylist()))


@dataclass(frozen=True)
class SuggestFromRows(AboutNode):
    """Tells the Suggestion that a node makes from the rows that reach it."""

    def perform(self, task: Task) -> None:
        from dfarchitect.engine.preview import previews
        from dfarchitect.setup.sample import sample_of_table

        plan = make_plan(self.job, self.path)
        planned = plan.nodes[self.node]
        wires = [source for port in planned.inputs for source in planned.sources.get(port.name, ())]
        if not (planned.node_class and wires):
            raise JobError("Wire another node to this one first.")
        samples = []
        for source in wires:
            [shown] = previews(plan, *source, options_for(task), whole=True)
            samples.append(sample_of_table(source.node, shown.rows, shown.total_rows))
        task.tell(Suggestion(planned.node_class.suggest_from(samples)))


@dataclass(frozen=True)
class Run(Request):
    """Tells an Outline, Progress, and the RunReport of a run that succeeds or has findings despite failing."""

    job: Job
    path: Path | None
    delivers: bool = True
    scheduler: str | None = None
    until: str | None = None

    def perform(self, task: Task) -> None:
        from dfarchitect.engine.run import run_plan

        options = options_for(task)
        if self.scheduler:
            options = replace(options, cache=None, scheduler=self.scheduler)
        try:
            task.tell(run_plan(told_plan(self.job, self.path, task), options, delivers=self.delivers, until=self.until))
        except (JobError, RunError) as error:
            if error.report and (error.report.rules or error.report.column_changes):
                task.tell(error.report)
            raise


@dataclass(frozen=True)
class ClearCache(Request):
    """Tells the number of bytes freed."""

    def perform(self, task: Task) -> None:
        from dfarchitect.clearing import clear_caches

        task.tell(clear_caches())


@dataclass(frozen=True)
class WarmUp(Request):
    """Previews a tiny job, so that the user's first F5 finds the engine and the knowledge base loaded."""

    def perform(self, task: Task) -> None:
        from dfarchitect.engine.cache import Cache
        from dfarchitect.engine.executor import Options
        from dfarchitect.engine.preview import previews

        folder = task.folder / "warm-up"
        folder.mkdir(exist_ok=True)
        rows = 'name,address\nOren Vask,"12 Elm Street, Dover, DE 19901"\n'
        (folder / "rows.csv").write_text(rows, encoding="utf-8")
        fields = [{"column": name, "definition": name} for name in ("name", "address")]
        read = JobNode(id="read", type="text_input", settings={"path": "rows.csv"})
        tidy = {"id": "tidy", "type": "standardize", "inputs": {"in": "read"}, "settings": {"fields": fields}}
        plan = make_plan(Job(nodes=(read, JobNode.model_validate(tidy))), folder / "warm-up.dfjob")
        Outline.of(plan)
        list(previews(plan, "tidy", None, Options(cache=Cache(folder))))
        shutil.rmtree(folder, ignore_errors=True)
        # A street with no comma after it needs the ZIP codes, and loading them is most of a cold preview's time.
        qkb.load()["address"].standardize("12 Elm Street Dover DE")


def _keeping(task: Task, purpose: str, *, inputs: bool = False) -> "Keeping":
    from dfarchitect.engine.keeping import Keeping

    # Deleted here and not by the window, which a large file would hold up.
    shutil.rmtree(task.folder / purpose, ignore_errors=True)
    return Keeping(task.folder / purpose / uuid.uuid4().hex, inputs)


def _written(shown: "Preview", port: OutputPort, task: Task) -> Rows:
    file = arrow_file(with_cluster_numbers(shown.rows) if port.kind == "clusters" else shown.rows, task)
    facts = (shown.total_rows, shown.extent, port, shown.types, shown.added, shown.warnings, shown.report)
    return Rows(file, *facts, kept=shown.kept)


def told_plan(job: Job, path: Path | None, task: Task) -> Plan:
    plan = make_plan(job, path)
    task.tell(Outline.of(plan))
    return plan


def options_for(task: Task) -> "Options":
    from dfarchitect.engine.cache import Cache
    from dfarchitect.engine.executor import Options

    return Options(
        cache=Cache(), listener=task.tell, cancellation=task.cancellation, on_stage=lambda path: task.tell(Staged(path))
    )
