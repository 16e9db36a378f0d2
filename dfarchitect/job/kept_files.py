"""The files that a job keeps beside itself under its own name, and what Save As does with them."""

import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from itertools import count
from pathlib import Path
from typing import NamedTuple

from dfarchitect.errors import UserError
from dfarchitect.kept_file import KeptFormat
from dfarchitect.memory import file as memory
from dfarchitect.monitoring import history


class Kept(NamedTuple):
    format: KeptFormat
    suffix: str
    holds: str

    def beside(self, job: Path) -> Path:
        return job.with_suffix(self.suffix)


DECISIONS = Kept(memory.MEMORY, memory.SUFFIX, "review decisions and cluster ids")
KINDS = (DECISIONS, Kept(history.HISTORY, history.SUFFIX, "monitors' history"))


def kept_beside(job: Path) -> list[Kept]:
    return [kind for kind in KINDS if kind.beside(job).is_file()]


def are_shared(one: Path, other: Path) -> bool:
    """Whether two jobs have the same kept files, as they do if only their suffixes differ."""
    first, second = (KINDS[0].beside(job).resolve() for job in (one, other))
    return first == second or (one.exists() and other.exists() and one.samefile(other))


@contextmanager
def carrying(old: Path | None, new: Path, carried: Sequence[Kept], displaced: Sequence[Kept]) -> Iterator[None]:
    """Renames the `displaced` files of the new name, and copies the `carried` ones to it. A failure puts all back."""
    with ExitStack() as undo:
        try:
            for kind in displaced:
                _set_aside(kind.beside(new), undo)
            for kind in carried:
                assert old is not None
                _copy(kind, old, new, undo)
        except (OSError, sqlite3.Error) as error:
            raise UserError(f"The job was not saved, since the files beside it could not be: {error}.") from error
        yield
        undo.pop_all()


def _set_aside(path: Path, undo: ExitStack) -> None:
    free = next(name for n in count(1) if not (name := path.with_name(f"{path.name}.old{n}")).exists())
    for ending in ("", "-journal"):  # A killed writer's journal belongs with its file.
        if (source := Path(f"{path}{ending}")).exists():
            undo.callback(source.rename(f"{free}{ending}").rename, source)


def _copy(kind: Kept, old: Path, new: Path, undo: ExitStack) -> None:
    """Through SQLite, so that the copy is whole even while a run is writing."""
    target = kind.beside(new)
    with kind.format.reading(kind.beside(old)) as source:
        if source is None:
            return
        undo.callback(target.unlink, missing_ok=True)
        target.touch(kind.beside(old).stat().st_mode & 0o777 | 0o600)
        with closing(sqlite3.connect(target)) as copy:
            source.backup(copy)
    if kind.format is history.HISTORY:
        history.rename_job(target, old.stem, new.stem)
