"""Runs a whole job, and publishes its outputs if every node succeeds."""

from pathlib import Path

from dfarchitect.engine.executor import Executor, Options
from dfarchitect.engine.local import LocalSteps
from dfarchitect.engine.report import FileReport, RunReport, sha256
from dfarchitect.job.plan import Plan
from dfarchitect.staging import Staging


def run_plan(plan: Plan, options: Options, *, checksums: bool = False, report_to: Path | None = None) -> RunReport:
    """Raises JobError if the job is not valid, and RunError if it fails or is cancelled.

    The report is written to `report_to` together with the outputs.
    """
    plan.require_valid(plan.nodes)

    def described(path: Path, node_id: str | None, content: Path) -> FileReport:
        checksum = sha256(content) if checksums and content.is_file() else None
        return FileReport(path=str(path.resolve()), node=node_id, sha256=checksum)

    nodes = plan.nodes.values()
    with Staging(options.on_stage) as staging, LocalSteps(options.memory_limit, options.cancellation) as steps:
        executor = Executor(plan, steps, staging, options, only_wired=not options.cache)
        report = executor.report
        with executor.failing():
            report.job = described(plan.path, None, plan.path) if plan.path else None
            report.inputs = [described(path, node.id, path) for node in nodes for path in node.reads.values()]
            for node, result in executor.compute(plan.nodes):
                if problem := executor.unwired_rejects(node, result):
                    raise executor.failure(problem)
            executor.stop_clock()
            outputs = [
                described(path, node.id, staging.staged(path)) for node in nodes for path in node.writes.values()
            ]
            finished = report.model_copy(update={"status": "done", "outputs": outputs})
            if report_to:
                staging.stage(report_to).write_text(finished.to_json(), encoding="utf-8")
            if options.cancellation:
                options.cancellation.check()
            staging.commit()
    if options.cache:
        options.cache.trim()
    return finished
