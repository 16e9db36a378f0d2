"""Private temporary folders, which the next run clears if this one is killed."""

import json
import tempfile
import weakref
from contextlib import suppress
from pathlib import Path

from dfarchitect.errors import UserError
from dfarchitect.interrupts import uninterrupted
from dfarchitect.undoing import undo, undo_and_clear
from qkb.claims import Claim, abandoned, marker

_TRAIL = "trail"


class Scratch:
    """A new folder in `parent`, or in the temporary folder. It goes when the `with` block ends, or on `close`."""

    def __init__(self, parent: Path | None = None) -> None:
        try:
            parent = parent or Path(tempfile.gettempdir())
            clear_leftovers(parent)
            with uninterrupted():
                claim = Claim.new(parent)
                self._clear = weakref.finalize(self, claim.clear)
            self.path = parent / f"dfarchitect-{claim.token}"
            self.path.mkdir(mode=0o700)
        except OSError as error:
            raise UserError(
                f"Cannot use the temporary folder{f' {parent}' if parent else ''}: {error.strerror}."
            ) from error

    def __enter__(self) -> Path:
        return self.path

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        with uninterrupted():
            self._clear()


def leave_trail(folder: Path) -> Claim | None:
    """Notes that files are staged in `folder`, so that they are cleared even if no later run writes there."""
    claim = None
    with suppress(OSError):
        claim = Claim.new(Path(tempfile.gettempdir()))
        trail = marker(claim.folder, claim.token, _TRAIL)
        trail.touch(0o600, exist_ok=False)
        trail.write_text(json.dumps(str(folder)), encoding="utf-8")
    return claim


def clear_leftovers(parent: Path) -> None:
    for claim in abandoned(parent):
        is_clear = True
        with suppress(OSError, ValueError, TypeError):
            is_clear = undo_and_clear(Path(json.loads(marker(parent, claim.token, _TRAIL).read_bytes())))
        # A run may also have had its outputs in this very folder.
        if is_clear and undo(claim):
            claim.clear()
