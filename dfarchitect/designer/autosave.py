"""Keeps a private copy of each job with unsaved changes, and finds the copies that an ended designer left.

A copy has a lock file beside it. The system frees the lock when the designer ends, however it ends.
A copy is written at once, which is enough for a crash. Its twin follows in the background, for a power cut.
"""

import json
import secrets
from collections.abc import Iterator
from contextlib import suppress
from datetime import datetime
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

import platformdirs
from PySide6.QtCore import QObject, Signal

from dfarchitect.designer.document import Document
from dfarchitect.errors import JobError, UserError
from dfarchitect.job import file
from dfarchitect.job.model import Job

if TYPE_CHECKING:
    from filelock import BaseFileLock

    from dfarchitect.designer.power_cut_copy import PowerCutCopy

FORMAT = 1
_SUFFIX = ".autosave"
_DAMAGE = (ValueError, LookupError, TypeError, RecursionError, JobError)


def autosave_folder() -> Path:
    return platformdirs.user_data_path("dfarchitect", False) / "autosave"


class Unsaved(NamedTuple):
    job: Job
    path: Path | None
    folder: Path
    """Where the job's relative paths start."""
    file_checksum: int | None
    """Of the job's own file, as the designer last knew it."""
    edited: datetime


class Copy:
    """The place of one autosave, which one designer holds at a time."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._draft = path.with_suffix(".new")
        self._twin_path = path.with_suffix(".synced")
        self._twin: PowerCutCopy | None = None

    @cached_property
    def _lock(self) -> "BaseFileLock":
        from filelock import FileLock

        return FileLock(self.path.with_suffix(".lock"), mode=0o600, blocking=False)

    def hold(self) -> None:
        """Raises OSError if another designer does."""
        if not self._lock.is_locked:
            self.path.parent.mkdir(0o700, parents=True, exist_ok=True)
            self._lock.acquire()

    def release(self) -> None:
        if self._twin:
            self._twin.close()
            self._twin = None
        self._lock.release()

    def write(self, document: Document) -> None:
        self.hold()
        content = {
            "format": FORMAT,
            "path": document.path and str(document.path),
            "folder": str(document.folder),
            "file_checksum": document.file_checksum,
            # Not indented as in the job's file, which takes several times as long.
            "job": {"format": document.job.format} | document.job.model_dump(mode="json", exclude_defaults=True),
        }
        written = json.dumps(content)
        try:
            self._draft.touch(0o600)
            self._draft.write_text(written, encoding="ascii")
            self._draft.replace(self.path)
        finally:
            self._draft.unlink(missing_ok=True)
        self._open_twin().write(written.encode("ascii"))

    def read(self) -> Unsaved:
        """Raises UserError if it cannot be used. A damaged one is renamed, so that the user is told once."""
        try:
            return _read(self.path)
        except OSError as error:
            raise UserError(f"Cannot read the unsaved changes in {self.path}: {error.strerror}.") from error
        except _DAMAGE as error:
            with suppress(OSError, *_DAMAGE):
                return _read(self._twin_path)
            kept = self.path
            with suppress(OSError):
                kept = self.path.replace(self.path.with_suffix(".damaged"))
                self.discard()
            raise UserError(
                "The copy of a job's unsaved changes is damaged, so they cannot be recovered. "
                f"The job's own file was not touched. What is left of the copy is in {kept}."
            ) from error

    def discard(self) -> None:
        if self._lock.is_locked:
            self._open_twin().discard()
            with suppress(OSError):
                self.path.unlink(missing_ok=True)
                self._draft.unlink(missing_ok=True)
            self._lock.release()
            with suppress(OSError):
                Path(self._lock.lock_file).unlink()

    def _open_twin(self) -> "PowerCutCopy":
        from dfarchitect.designer.power_cut_copy import PowerCutCopy

        self._twin = self._twin or PowerCutCopy(self._twin_path)
        return self._twin


def _read(copy: Path) -> Unsaved:
    content = json.loads(copy.read_bytes())
    if content["format"] > FORMAT:
        raise UserError(f"A newer DF Architect left unsaved changes in {copy}. Start it to recover them.")
    path = None if content["path"] is None else Path(content["path"])
    edited = datetime.fromtimestamp(copy.stat().st_mtime).astimezone()
    job = file.loads(json.dumps(content["job"]))
    return Unsaved(job, path, Path(content["folder"]), content["file_checksum"], edited)


def abandoned_copies() -> Iterator[Copy]:
    """Those of no running designer. The caller holds each until it releases or discards it."""
    for path in sorted(autosave_folder().glob(f"*{_SUFFIX}")):
        copy = Copy(path)
        try:
            copy.hold()
        except OSError:
            continue
        if path.exists():
            yield copy
        else:  # Its designer has just saved the job.
            copy.discard()


class Autosave(QObject):
    failed = Signal(str)
    """Why. It is not emitted again until a copy has been written."""

    def __init__(self, document: Document) -> None:
        super().__init__(document)
        self._document = document
        # The time comes first, so that jobs are recovered in the order in which they were opened.
        name = f"{datetime.now().astimezone():%Y%m%d-%H%M%S-%f}-{secrets.token_hex(4)}{_SUFFIX}"
        self._copy = Copy(autosave_folder() / name)
        self._written: tuple[Job, Path | None, int | None] | None = None
        self.is_failing = False
        # The document's own signal comes before the stack knows whether the job is modified.
        for change in (document.undo_stack.indexChanged, document.undo_stack.cleanChanged):
            change.connect(self._follow)

    def discard(self) -> None:
        if self._written or self.is_failing:
            self._copy.discard()
        self._written = None

    def shut_down(self) -> None:
        """Leave the copy, if there is one, to the next start."""
        self._copy.release()

    def _follow(self) -> None:
        document = self._document
        state = (document.job, document.path, document.file_checksum)
        if not document.modified or state == (Job(), None, None):
            self.discard()
        elif state != self._written:
            try:
                self._copy.write(document)
            except OSError as error:
                was_failing, self.is_failing = self.is_failing, True
                if not was_failing:
                    self.failed.emit(f"Cannot write in {self._copy.path.parent}: {error.strerror or error}.")
            else:
                self._written, self.is_failing = state, False
