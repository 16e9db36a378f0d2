"""Tells whether a cached index still has the bytes that it was made with. Its name ends in their checksum."""

import os
import time
from contextlib import suppress
from pathlib import Path

from dfarchitect.checksums import checksum, stamp_of

_ALWAYS_READ_BYTES = 32 * 10**6
_TRUSTED_SECONDS = 7 * 24 * 3600
"""Any write to a file changes its stamp, but a failing disk does not."""
_MARK_USE_SECONDS = 3600


def seal(index: Path) -> Path:
    """Gives a new index its final name."""
    return index.replace(index.with_stem(f"{index.stem}-{checksum(index):08x}"))


def is_intact(index: Path, note: Path) -> bool:
    """Also marks it as used. For a large one, `note` keeps its stamp and when it was last read through."""
    try:
        read_at, status = _last_read(index, note), index.stat()
        is_trusted = status.st_size > _ALWAYS_READ_BYTES and 0 <= time.time() - read_at < _TRUSTED_SECONDS
        if not (is_trusted or index.stem.endswith(f"-{checksum(index):08x}")):
            return False
    except OSError:
        return False
    with suppress(OSError):  # On a full disk it is only read again.
        # Not every time: it changes the stamp, and so makes other processes open the index again.
        if time.time() - status.st_mtime > _MARK_USE_SECONDS:
            os.utime(index)
        if status.st_size > _ALWAYS_READ_BYTES:
            note.write_text(f"{read_at if is_trusted else time.time()} {_described(index)}", encoding="utf-8")
    return True


def _last_read(index: Path, note: Path) -> float:
    """0 if it has been touched since."""
    with suppress(OSError, ValueError):
        read_at, _, described = note.read_text(encoding="utf-8").partition(" ")
        if described == _described(index):
            return float(read_at)
    return 0


def _described(index: Path) -> str:
    return f"{index.name} {stamp_of(index)}"
