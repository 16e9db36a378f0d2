"""Writes one table outside a run, as the output node for its kind of file would."""

from collections.abc import Callable
from pathlib import Path

from dfarchitect.engine.context import Context
from dfarchitect.engine.report import NodeReport
from dfarchitect.engine.steps import Steps
from dfarchitect.engine.table import Table
from dfarchitect.errors import UserError
from dfarchitect.formats.kinds import writer_for
from dfarchitect.job.planned import Plan
from dfarchitect.node.registry import node_types
from dfarchitect.staging import Staging


def export(
    plan: Plan, steps: Steps, table: Table, target: Path, on_stage: Callable[[Path], None] | None = None
) -> list[str]:
    """The writer's notes. The file is replaced whole or not at all, and is none that the job reads, keeps or writes."""
    if fault := plan.why_not_output(target, plan.every_node()):
        raise UserError(fault)
    type_name, settings = writer_for(target)
    writer_class = node_types()[type_name]
    writer = writer_class(writer_class.settings_model.model_validate({"path": str(target), **settings}))
    writer.check()
    report = NodeReport(id="export", type=type_name)
    with Staging(on_stage) as staging:
        writer.run(Context(steps, {"in": [table]}, report, staging.stage, steps.on_progress, staging=staging))
        steps.check_not_stopped()
        staging.commit()
    return report.notes
