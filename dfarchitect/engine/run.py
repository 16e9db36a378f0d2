"""Runs a whole job, and publishes its outputs if every node succeeds."""

import time
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

from dfarchitect import __version__
from dfarchitect.engine.back_ends import open_steps
from dfarchitect.engine.control import Progress
from dfarchitect.engine.deliveries import deliver, end_by_breach
from dfarchitect.engine.executor import Executor, Options
from dfarchitect.engine.input_columns import column_changes, remember_columns
from dfarchitect.engine.report import FileReport, OffNode, RunReport, sha256
from dfarchitect.errors import JobError, RunError
from dfarchitect.job.partial import id_keepers, up_to
from dfarchitect.job.planned import Plan
from dfarchitect.staging import Staging, write_whole


def run_plan(
    plan: Plan,
    options: Options,
    *,
    checksums: bool = False,
    report_to: Path | None = None,
    delivers: bool = True,
    until: str | None = None,
) -> RunReport:
    """Raises JobError if the job is not valid, and RunError if it fails, is cancelled or ends by a breach.

    The report is written to `report_to` together with the outputs. Without `delivers`, monitors send no alert and
    record no history, though a breach may still end the run, and the inputs' columns are neither compared nor kept.
    With `until`, only that node and those before it run. Nothing is then delivered, and no cluster id is kept.
    """
    delivers = delivers and until is None
    try:
        plan = plan if until is None else up_to(plan, until)
        plan.require_valid(plan.nodes)
        report = _run(plan, options, checksums, report_to, delivers, until)
    except (JobError, RunError) as error:
        error.report = failed = error.report or _unstarted(plan, error)
        failed.until, failed.switched_off = until, switched_off(plan)
        failed.column_changes = column_changes(plan, failed) if delivers else []
        raise
    if delivers:
        remember_columns(plan, report)
    return report


def switched_off(plan: Plan) -> list[OffNode]:
    return [OffNode(node=off.node.full_id, state=off.state, reason=off.reason) for off in plan.every_off()]


def _unstarted(plan: Plan, error: Exception) -> RunReport:
    job = FileReport(path=str(plan.path.resolve())) if plan.path else None
    started = datetime.now(UTC)
    return RunReport(version=__version__, error=str(error), started=started, job=job, variables=plan.variables)


def _run(
    plan: Plan, options: Options, checksums: bool, report_to: Path | None, delivers: bool, until: str | None
) -> RunReport:
    def described(path: Path, node_id: str | None, content: Path | None) -> FileReport:
        checksum = sha256(content) if checksums and content and content.is_file() else None
        return FileReport(path=str(path.resolve()), node=node_id, sha256=checksum)

    nodes = plan.every_node()
    # Such a part has no output, so all that it stages is what it would remember.
    forgets = until is not None and bool(id_keepers(plan))
    with Staging(options.on_stage) as staging, open_steps(options) as steps:
        executor = Executor(plan, steps, staging, options, only_wired=not options.cache)
        report = executor.report
        report.until, report.switched_off = until, switched_off(plan)
        staging.started = report.started if delivers else None
        with executor.failing():
            report.job = described(plan.path, None, plan.path) if plan.path else None
            report.inputs = [described(path, node.full_id, path) for node in nodes for path in node.reads.values()]
            with closing(executor.compute(plan.nodes, keep=())) as results:
                for node, result in results:
                    if problem := executor.unwired_rejects(node, result):
                        raise executor.failure(problem)
            end_by_breach(executor)
            if not forgets:
                _do_postponed(executor)
                staging.prepare()
            deliver(executor)
            executor.stop_clock()
            # A database file is not yet what it will be, so it has no checksum.
            outputs = [
                described(path, node.full_id, None if place in node.shared else staging.staged(path))
                for node in nodes
                for place, path in node.writes.items()
            ]
            report.column_changes = column_changes(plan, report) if delivers else []
            finished = report.model_copy(update={"status": "done", "outputs": outputs})
            if report_to and not forgets:
                staging.stage(report_to).write_text(finished.to_json(), encoding="utf-8")
            if options.cancellation:
                options.cancellation.check()
            if not forgets:
                staging.commit(options.on_publish)
            elif report_to:
                write_whole(report_to, finished.to_json())
    if options.cache:
        options.cache.trim()
    return finished


def _do_postponed(executor: Executor) -> None:
    listener = executor.options.listener or (lambda _: None)
    for full_id, effect in executor.staging.postponed:
        node_id = full_id.partition("/")[0] if full_id not in executor.plan.nodes else full_id

        def progress(share: float, node_id: str = node_id) -> None:
            listener(Progress(node_id, "running", share))

        executor.steps.on_progress, report, started = progress, executor.report.node(node_id), time.perf_counter()
        progress(0)
        with executor.failing(node_id):
            effect()
        report.seconds = round(report.seconds + time.perf_counter() - started, 3)
        listener(Progress(node_id, "done", 1, report))
