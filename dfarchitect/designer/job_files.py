"""Saves one job, with the questions that this may raise."""

from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from dfarchitect.designer.document import Document
from dfarchitect.designer.plain_text import Button, ask
from dfarchitect.designer.preferences import Preferences
from dfarchitect.errors import UserError
from dfarchitect.job import file, kept_files
from dfarchitect.job.kept_files import Kept

FILTERS = f"DF Architect jobs (*{file.SUFFIX});;All files (*)"


class JobFiles:
    def __init__(self, parent: QWidget, document: Document, preferences: Preferences) -> None:
        self._window, self._document, self._preferences = parent, document, preferences

    def save(self) -> bool:
        return self._save_to(self._document.path) if self._document.path else self.save_as()

    def save_as(self) -> bool:
        dialog = QFileDialog(self._window, "Save Job", str(self._document.folder), FILTERS)
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix(file.SUFFIX.lstrip("."))
        dialog.selectFile(self._document.name)
        picked = dialog.selectedFiles() if dialog.exec() else []
        dialog.deleteLater()
        return bool(picked) and self._save_to(Path(picked[0]))

    def may_close(self) -> bool:
        if self._document.modified:
            question = f"Save the changes to {self._document.name}?"
            answer = ask(self._window, question, Button.Save | Button.Discard | Button.Cancel)
            if answer != Button.Discard and not (answer == Button.Save and self.save()):
                return False
        return True

    def _save_to(self, path: Path) -> bool:
        old = self._document.path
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
