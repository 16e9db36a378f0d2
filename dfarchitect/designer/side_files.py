"""Saves what the window shows of a job, such as a log or a picture, but never over one of the job's own files."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QApplication, QFileDialog, QWidget

from dfarchitect.designer.plain_text import ask
from dfarchitect.designer.worker.protocol import Ended
from dfarchitect.designer.worker.targets import CheckTarget
from dfarchitect.errors import UserError
from dfarchitect.staging import Staging

if TYPE_CHECKING:
    from dfarchitect.designer.job_tab import JobTab


def write_if_harmless(
    tab: "JobTab",
    target: Path,
    write: Callable[[], object],
    over: Callable[[], QWidget | None] = QApplication.activeModalWidget,
) -> None:
    """Later, since only a plan knows all the job's files, and the worker makes that. `write` may raise UserError.

    `over` gives the window for a refusal, if that is still open.
    """

    def conclude(end: Ended) -> None:
        try:
            if end.problems:
                raise UserError(f"Nothing was saved. {end.problems[0].message}")
            if not end.stopped:
                write()
        except UserError as error:
            ask(over() or tab, str(error))

    def receive(message: object) -> None:
        if isinstance(message, Ended):
            QTimer.singleShot(0, tab, lambda: conclude(message))  # A message box must not hold up the worker's reader.

    tab.planning_worker.submit(CheckTarget(tab.document.job, tab.document.path, target.absolute()), receive)


def save_text(tab: "JobTab", what: str, text: str, proposed: Path, encoding: str = "utf-8") -> None:
    """Asks where."""
    kinds = f"{proposed.suffix[1:].upper()} files (*{proposed.suffix});;All files (*)"
    picked, _ = QFileDialog.getSaveFileName(QApplication.activeModalWidget() or tab, "Save", str(proposed), kinds)

    def write() -> None:
        try:
            with Staging() as staging:
                staging.stage(Path(picked)).write_text(text, encoding, errors="backslashreplace", newline="\n")
                staging.commit()
        except OSError as error:
            raise UserError(f"Cannot write {picked}: {error.strerror}.") from error
        tab.say(f"Saved {what} as {picked}.")

    if picked:
        write_if_harmless(tab, Path(picked), write)
