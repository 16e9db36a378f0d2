"""The requests behind File > New from Data."""

from abc import abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import count
from pathlib import Path

from dfarchitect.designer.worker.protocol import Request, Task
from dfarchitect.errors import UserError
from dfarchitect.formats.kinds import WORKBOOK, kind_of
from dfarchitect.job.file import SUFFIX
from dfarchitect.job.kept_files import kept_beside
from dfarchitect.job.model import Job
from dfarchitect.job.plan import make_plan
from dfarchitect.setup.earlier_job import EarlierJob, earlier_job
from dfarchitect.staging import why_not_writable


@dataclass(frozen=True)
class Data:
    path: Path
    sheet: str | None = None
    """None for a workbook's first sheet with something to match on."""


@dataclass(frozen=True)
class Sheets:
    """Of the workbook at this position among the files."""

    position: int
    names: tuple[str, ...]
    chosen: str


@dataclass(frozen=True)
class NewJob:
    job: Job
    """Its paths start at the working folder, as those of any job that is not yet saved."""
    path: Path
    """Where to save it."""
    output: Path
    used: list[tuple[str, str]]
    ignored: list[tuple[str, str]]
    note: str
    earlier: EarlierJob | None = None
    """The job whose review decisions it starts from."""

    @property
    def match(self) -> str:
        return next(node.id for node in self.job.nodes if node.type == "probabilistic_match")


@dataclass(frozen=True)
class SetUp(Request):
    """Tells the Sheets of each workbook, and then a NewJob."""

    files: tuple[Data, ...]
    output: Path | None
    """None for new files beside the first input."""
    job_path: Path | None
    """None for a new file beside the output."""

    def perform(self, task: Task) -> None:
        sheets = tuple(_choose_sheet(task, position, data) for position, data in enumerate(self.files))
        new = self._set_up(sheets)
        make_plan(new.job).require_valid(new.job.ids)
        folders = (new.path.parent, self.files[0].path.parent)
        task.tell(replace(new, earlier=earlier_job(new.job, new.match, folders)))

    @abstractmethod
    def _set_up(self, sheets: tuple[str | None, ...]) -> NewJob: ...

    def _outputs(self, ending: str) -> Iterator[Path]:
        """The names to try. A workbook gives a workbook."""
        first = self.files[0].path
        suffix = WORKBOOK.written[0] if kind_of(first) is WORKBOOK else ".csv"
        return (first.parent / f"{stem}{suffix}" for stem in _numbered(first, ending))

    def _place_of_job(self, output: Path) -> Path:
        if self.job_path is None:
            paths = (output.parent / f"{stem}{SUFFIX}" for stem in _numbered(self.files[0].path, ""))
            # Another job's decisions must not come with the name.
            return next(path for path in paths if not (path.exists() or kept_beside(path)))
        path = self.job_path if self.job_path.suffix == SUFFIX else Path(f"{self.job_path}{SUFFIX}")
        if fault := why_not_writable(self.job_path) or (path.exists() and f"{path} exists already."):
            raise UserError(f"{fault} Choose another name for the job.")
        return path


@dataclass(frozen=True)
class SetUpMatching(SetUp):
    one_to_one: bool

    def _set_up(self, sheets: tuple[str | None, ...]) -> NewJob:
        from dfarchitect.setup.job import Wish, set_up
        from dfarchitect.setup.job_builder import companion

        pairs = ((path, companion(path, "all_rows")) for path in self._outputs("_deduplicated"))
        output = self.output or next(pair[0] for pair in pairs if not any(map(Path.exists, pair)))
        all_rows = companion(output, "all_rows")
        paths = tuple(data.path for data in self.files)
        job, proposal = set_up(Wish(paths, all_rows, self.one_to_one, sheets=sheets, best=output), Path.cwd())
        notes = (
            f"Each cluster of duplicates gives one record. {all_rows.name} has every row with its cluster.",
            *_replacing(output, all_rows),
            *([f"Review decisions remember records by {proposal.key}."] if proposal.key else []),
            f"Locale: {proposal.locale}. You can change any of this in the job.",
        )
        used = [(field.column, field.label) for field in proposal.fields]
        return NewJob(job, self._place_of_job(output), output, used, list(proposal.ignored.items()), " ".join(notes))


@dataclass(frozen=True)
class SetUpNameAndAddress(SetUp):
    directory: Path | None

    def _set_up(self, sheets: tuple[str | None, ...]) -> NewJob:
        from dfarchitect.setup.file_sample import Reading
        from dfarchitect.setup.name_and_address import Wish, set_up

        file, reading = self.files[0].path, Reading(sheet=sheets[0])
        wishes = (Wish(file, self.output or path, self.directory, reading=reading) for path in self._outputs("_clean"))
        wish = next(wish for wish in wishes if self.output or not any(map(Path.exists, wish.files())))
        template = set_up(wish, Path.cwd())
        used = {field.column: field.label for field in template.proposal.fields} | template.columns.areas
        ignored = [(name, reason) for name, reason in template.proposal.ignored.items() if name not in used]
        files = wish.files()
        beside = f"Every row also goes to {files.all_rows.name} or, with no name and no street, {files.set_aside.name}."
        note = " ".join([*template.notes, beside, *_replacing(*files)])
        return NewJob(template.job, self._place_of_job(wish.output), wish.output, list(used.items()), ignored, note)


def _choose_sheet(task: Task, position: int, data: Data) -> str | None:
    """The sheets are told first, so that the user can pick another if this one is of no use."""
    if kind_of(data.path) is not WORKBOOK or not data.path.is_file():
        return None
    from dfarchitect.formats.workbook_reader import sheet_names
    from dfarchitect.setup.sheet_choice import likeliest_sheet

    names = sheet_names(data.path)
    if chosen := data.sheet if data.sheet in names else likeliest_sheet(data.path):
        task.tell(Sheets(position, names, chosen))
    return chosen


def _numbered(data: Path, ending: str) -> Iterator[str]:
    from dfarchitect.setup.job_builder import stem_of

    return (f"{stem_of(data)}{ending}{f'_{n}' * (n > 1)}" for n in count(1))


def _replacing(*outputs: Path) -> list[str]:
    return [f"A run replaces {path.name}, which exists already." for path in outputs if path.exists()]
