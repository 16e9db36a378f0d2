"""The requests behind File > New from Data."""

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
    note: str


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
        key = f"Review decisions remember records by {proposal.key}. " if proposal.key else ""
        note = f"{key}Locale: {proposal.locale}. You can change any of this in the job's match node."
        task.tell(NewJob(job, output, used, list(proposal.ignored.items()), note))


@dataclass(frozen=True)
class SetUpNameAndAddress(Request):
    """Tells a NewJob."""

    file: Path
    output: Path | None
    """None for new files beside the input."""
    directory: Path | None

    def perform(self, task: Task) -> None:
        from dfarchitect.setup.name_and_address import Wish, set_up

        names = (f"{self.file.stem}_clean{f'_{n}' * (n > 1)}.csv" for n in count(1))
        wishes = (Wish(self.file, self.output or self.file.parent / name, self.directory) for name in names)
        wish = next(wish for wish in wishes if self.output or not any(map(Path.exists, wish.files())))
        template = set_up(wish, Path.cwd())
        make_plan(template.job).require_valid(template.job.ids)
        used = {field.column: field.label for field in template.proposal.fields} | template.columns.areas
        ignored = [(name, reason) for name, reason in template.proposal.ignored.items() if name not in used]
        files = wish.files()
        beside = f"Every row also goes to {files.all_rows.name} or, with no name and no street, {files.set_aside.name}."
        task.tell(NewJob(template.job, wish.output, list(used.items()), ignored, " ".join([*template.notes, beside])))
