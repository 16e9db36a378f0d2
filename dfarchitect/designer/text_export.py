"""Saves a text that the window shows."""

from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from dfarchitect.designer.plain_text import ask
from dfarchitect.errors import UserError
from dfarchitect.staging import Staging


def save_text(parent: QWidget, text: str, proposed: Path, encoding: str = "utf-8") -> Path | None:
    """Asks where, and gives the file if it was written."""
    kinds = f"{proposed.suffix[1:].upper()} files (*{proposed.suffix});;All files (*)"
    picked, _ = QFileDialog.getSaveFileName(parent, "Save", str(proposed), kinds)
    if not picked:
        return None
    try:
        with Staging() as staging:
            staging.stage(Path(picked)).write_text(text, encoding=encoding, errors="backslashreplace", newline="\n")
            staging.commit()
    except (OSError, UserError) as error:
        ask(parent, f"Cannot write {picked}: {error.strerror}." if isinstance(error, OSError) else str(error))
        return None
    return Path(picked)
