"""The request behind File > New from Data."""

from dataclasses import dataclass
from itertools import count
from pathlib import Path

from dfarchitect.designer.worker.protocol import Request, Task
from dfarchitect.job.model import Job
from dfarchitect.job.plan import make_plan


@dataclass(frozen=True)
class NewJob:
    job: Job
    """Its paths start at the working folder, as those of any job that is not yet saved."""
    output: Path
    used: list[tuple[str, str]]
    ignored: list[tuple[str, str]]
    locale: str


@dataclass(frozen=True)
class SetUp(Request):
    """Tells a NewJob."""

    files: tuple[Path, ...]
    output: Path | None
    """None for a new file beside the first input."""
    one_to_one: bool

    def perform(self, task: Task) -> None:
        from dfarchitect.setup.job import Wish, set_up

        first = self.files[0]
        free = (first.parent / f"{first.stem}_clusters{f'_{n}' * (n > 1)}.csv" for n in count(1))
        output = self.output or next(path for path in free if not path.exists())
        job, proposal = set_up(Wish(self.files, output, self.one_to_one), Path.cwd())
        make_plan(job).require_valid(job.ids)
        used = [(field.column, field.label) for field in proposal.fields]
        task.tell(NewJob(job, output, used, list(proposal.ignored.items()), proposal.locale))
