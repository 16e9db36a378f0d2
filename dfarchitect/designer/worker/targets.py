"""The request that checks a file which the window is about to write."""

from dataclasses import dataclass
from pathlib import Path

from dfarchitect.designer.worker.protocol import Request, Task
from dfarchitect.errors import UserError
from dfarchitect.job.model import Job
from dfarchitect.job.plan import make_plan


@dataclass(frozen=True)
class CheckTarget(Request):
    """Fails if the target is the job's file, or one that the job reads, keeps or writes."""

    job: Job
    path: Path | None
    target: Path

    def perform(self, task: Task) -> None:
        plan = make_plan(self.job, self.path)
        if fault := plan.why_not_output(self.target, plan.every_node()):
            raise UserError(fault)
