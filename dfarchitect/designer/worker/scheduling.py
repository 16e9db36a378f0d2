"""The request that checks a schedule's entry against its job."""

from dataclasses import dataclass

from dfarchitect.designer.worker.protocol import Request, Task
from dfarchitect.job.model import Job
from dfarchitect.scheduling.entry import Entry
from dfarchitect.scheduling.needs import try_out


@dataclass(frozen=True)
class CheckSchedule(Request):
    """Tells a list of the job's problems."""

    entry: Entry
    job: Job

    def perform(self, task: Task) -> None:
        task.tell(try_out(self.entry, self.job))
