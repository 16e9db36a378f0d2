"""One open job: its file and its undo stack."""

import os
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QUndoCommand, QUndoStack

from dfarchitect.checksums import checksum
from dfarchitect.designer.layout import laid_out
from dfarchitect.job import file
from dfarchitect.job.model import Job
from dfarchitect.job.relocation import relocate

UNTITLED = "Untitled"


def checksum_on_disk(path: Path) -> int | None:
    """None if there is no file to read."""
    try:
        return checksum(path) if path.is_file() else None
    except OSError:
        return None


class Document(QObject):
    changed = Signal()
    """The job or its path is another."""
    replaced = Signal()
    """A different job was opened. Follows `changed`."""
    saved = Signal()
    reloading = Signal(Job)
    """The job that its file now holds, which is about to be taken."""

    def __init__(self, parent: QObject | None = None) -> None:
        super().__init__(parent)
        self.job = Job()
        self.path: Path | None = None
        self.untitled = UNTITLED
        """Its name until it is saved."""
        self.file_checksum: int | None = None
        """Of its file when that was last read or written here."""
        self.undo_stack = QUndoStack(self)

    @property
    def name(self) -> str:
        return self.path.name if self.path else self.untitled

    @property
    def folder(self) -> Path:
        """Where the job's relative paths start."""
        return self.path.parent if self.path else Path.cwd()

    @property
    def modified(self) -> bool:
        return not self.undo_stack.isClean()

    @property
    def is_unused(self) -> bool:
        return not (self.path or self.job != Job() or self.undo_stack.count())

    def is_at(self, path: Path) -> bool:
        if self.path is None:
            return False
        try:
            return self.path.samefile(path)
        except OSError:
            return os.path.realpath(self.path) == os.path.realpath(path)

    def edit(self, title: str, job: Job, merge: object = None) -> None:
        """Make `job` the current one, as a step that can be undone. Edits in a row with one `merge` are one step."""
        if job != self.job:
            self.undo_stack.push(_Edit(title, self, job, merge))

    def replace(self, job: Job, path: Path | None) -> None:
        self.path = path.absolute() if path else None
        self.file_checksum = checksum_on_disk(path) if path else None
        self.undo_stack.clear()
        self.restore(laid_out(job), self.folder)
        self.replaced.emit()

    def save(self, path: Path) -> None:
        path = path.absolute()
        job = relocate(self.job, self.folder, path.parent)
        file.save(job, path)
        self.path, self.file_checksum = path, checksum_on_disk(path)
        self.undo_stack.setClean()
        self.restore(job, self.folder)
        self.saved.emit()

    def reload(self) -> None:
        """Take the job from its file, as a step that can be undone. Raises JobError if that holds none."""
        assert self.path is not None
        found = checksum_on_disk(self.path)  # First, so that a change in between is noticed the next time.
        job = laid_out(file.load(self.path))
        self.file_checksum = found
        self.reloading.emit(job)
        self.edit("Reload", job)
        self.undo_stack.setClean()

    def restore(self, job: Job, folder: Path) -> None:
        """Go to a job whose paths start at `folder`, which is not ours if Save As came between."""
        self.job = relocate(job, folder, self.folder)
        self.changed.emit()


class _Edit(QUndoCommand):
    def __init__(self, title: str, document: Document, after: Job, merge: object) -> None:
        super().__init__(title)
        self._document, self._folder = document, document.folder
        self._before, self._after = document.job, after
        self._merge = merge

    def id(self) -> int:
        return -1 if self._merge is None else 0

    def mergeWith(self, other: QUndoCommand) -> bool:
        if not isinstance(other, _Edit) or other._merge is not self._merge:
            return False
        self._after = other._after
        return True

    def redo(self) -> None:
        self._document.restore(self._after, self._folder)

    def undo(self) -> None:
        self._document.restore(self._before, self._folder)
