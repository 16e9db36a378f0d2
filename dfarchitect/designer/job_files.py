"""Keeps one job and its file in step, with the questions that this may raise."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QFileDialog, QWidget

from dfarchitect.designer.autosave import Autosave
from dfarchitect.designer.document import Document, checksum_on_disk
from dfarchitect.designer.plain_text import Button, ask, ask_which
from dfarchitect.designer.preferences import Preferences
from dfarchitect.errors import UserError
from dfarchitect.job import file, kept_files
from dfarchitect.job.kept_files import Kept

FILTERS = f"DF Architect jobs (*{file.SUFFIX});;All files (*)"
OVERWRITE, SAVE_AGAIN, SAVE_AS, RELOAD = "&Overwrite", "&Save", "Save &As…", "&Reload"


class JobFiles(QObject):
    said = Signal(str)

    def __init__(self, parent: QWidget, document: Document, preferences: Preferences) -> None:
        super().__init__(parent)
        self._window, self._document, self._preferences = parent, document, preferences
        self.is_open: Callable[[Path], bool] = lambda _: False
        """Whether any tab holds the job at a path."""
        self._noticed: tuple[int | None, int | None] | None = None
        self.autosave = Autosave(document)
        # Queued, so that the gesture that made the edit can end.
        self.autosave.failed.connect(self._on_autosave_failure, Qt.ConnectionType.QueuedConnection)

    def save(self) -> bool:
        """False if it was not saved."""
        path = self._document.path
        if path is None:
            return self.save_as()
        found = checksum_on_disk(path)
        if found == self._document.file_checksum:
            return self.save_to(path)
        if found is None:
            answer = ask_which(self._window, f"{path} was deleted or moved. Save it there again?", SAVE_AGAIN, SAVE_AS)
        else:
            question = (
                f"{path.name} was changed on disk after you opened or saved it.\n\n"
                "Save As keeps both versions. Overwrite replaces the one on disk with yours. "
                "Reload takes the one on disk, and Undo then brings yours back."
            )
            answer = ask_which(self._window, question, SAVE_AS, OVERWRITE, RELOAD)
        if answer == RELOAD:
            if fault := self._reload():
                ask(self._window, fault)
            return False  # Closing now would lose the version that Undo holds.
        return self.save_as() if answer == SAVE_AS else answer is not None and self.save_to(path)

    def notice_changes(self) -> None:
        """Follow the file if nothing is lost by that. Each change is told once."""
        document = self._document
        if document.path is None:
            return
        found = checksum_on_disk(document.path)
        if found == document.file_checksum or (document.file_checksum, found) == self._noticed:
            return
        noticed = (document.file_checksum, found)
        if found is None:
            news = f"{document.name} was deleted or moved on disk. Save to keep this job."
        elif document.modified:
            news = f"{document.name} was changed on disk too. Save will ask which version to keep."
        elif fault := self._reload():
            news = f"{document.name} was changed on disk, and cannot be reloaded. {fault}"
        else:
            self._noticed = None
            return
        self._noticed = noticed
        document.undo_stack.resetClean()  # No file holds this version any more.
        self.said.emit(news)

    def save_as(self) -> bool:
        dialog = QFileDialog(self._window, "Save Job", str(self._document.folder), FILTERS)
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix(file.SUFFIX.lstrip("."))
        dialog.selectFile(self._document.name)
        picked = dialog.selectedFiles() if dialog.exec() else []
        dialog.deleteLater()
        return bool(picked) and self.save_to(Path(picked[0]))

    def may_close(self) -> bool:
        if self._document.modified:
            question = f"Save the changes to {self._document.name}?"
            answer = ask(self._window, question, Button.Save | Button.Discard | Button.Cancel)
            if answer != Button.Discard and not (answer == Button.Save and self.save()):
                return False
        return True

    def save_to(self, path: Path) -> bool:
        old = self._document.path
        if self.is_open(path) and not self._document.is_at(path):
            ask(self._window, f"{path.name} is open in another tab. Close it there first, or choose another name.")
            return False
        if path.suffix.lower() != file.SUFFIX and path.exists() and not self._document.is_at(path):
            text = f"{path.name} is not a job file, and may hold data, so it is not replaced. Choose another name."
            ask(self._window, text)
            return False
        try:
            moves = ([], []) if old and kept_files.are_shared(old, path) else self._choose_kept_files(old, path)
            if moves is None:
                return False
            with kept_files.carrying(old, path, *moves):
                self._document.save(path)
        except UserError as error:
            ask(self._window, str(error))
            return False
        self._preferences.remember_job(path)
        return True

    def take_decisions_of(self, other: Path) -> None:
        """Copies them, if this job is saved and has none of its own."""
        path = self._document.path
        if path is None or kept_files.DECISIONS.beside(path).exists():
            return
        try:
            with kept_files.carrying(other, path, [kept_files.DECISIONS], []):
                self._document.save(path)
        except UserError as error:
            ask(self._window, f"The review decisions of {other.name} were not copied.\n\n{error.__cause__ or error}")

    def _reload(self) -> str | None:
        """Why it failed, if it did."""
        try:
            self._document.reload()
        except UserError as error:
            return str(error)
        self.said.emit(f"Reloaded {self._document.name}, which was changed on disk. Undo brings back what was here.")
        return None

    def _on_autosave_failure(self, reason: str) -> None:
        text = f"Autosave is not working, so a crash would lose your changes to {self._document.name}. Save often."
        ask(self._window, f"{text}\n\n{reason}")

    def _choose_kept_files(self, old: Path | None, new: Path) -> tuple[list[Kept], list[Kept]] | None:
        """Which of ours to carry along, and which of those under the new name to set aside. None cancels."""
        ours, theirs = kept_files.kept_beside(old) if old else [], kept_files.kept_beside(new)
        buttons = Button.Yes | Button.No | Button.Cancel
        if ours:
            question = f"Copy this job's {_listed(ours)} to {new.name}?\n\nWith No, it starts without them."
            if (answer := ask(self._window, question, buttons)) == Button.Cancel:
                return None
            ours = ours if answer == Button.Yes else []
        if theirs:
            names = " and ".join(kind.beside(new).name for kind in theirs)
            question = (
                f"An earlier job of this name left its {_listed(theirs)} in {names}. Set that aside?\n\n"
                "It is renamed to end in .old and a number, and nothing is deleted."
            )
            if ours:
                buttons = Button.Yes | Button.Cancel
            else:
                question += " With No, this job takes it over."
            if (answer := ask(self._window, question, buttons)) == Button.Cancel:
                return None
            theirs = theirs if answer == Button.Yes else []
        return ours, theirs


def _listed(kinds: list[Kept]) -> str:
    return ", and ".join(kind.holds for kind in kinds)
