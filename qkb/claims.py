"""Tells the temporary files of a live process from those that a killed one left.

A claim is a locked file in a folder, and covers every name there that holds its token. The system frees the lock when
the process ends, however it ends. The file comes before the others and goes after them, so none is ever unclaimed.
"""

import os
import platform
import re
import secrets
import shutil
import time
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Self

# Some network drives lock for each machine apart, so another machine's claim may look free while it is held.
_FOREIGN_SECONDS = 7 * 24 * 3600
_MACHINE = f"{zlib.crc32(platform.node().encode(errors='replace')):08x}"


class Claim:
    def __init__(self, folder: Path, token: str, kind: str, descriptor: int) -> None:
        self.folder, self.token = folder, token
        self._file = marker(folder, token, kind)
        self._descriptor: int | None = descriptor

    @classmethod
    def new(cls, folder: Path, kind: str = "lock", on_create: Callable[[Path], None] = lambda _: None) -> Self:
        from filelock import lock_descriptor

        while True:
            token = _MACHINE + secrets.token_hex(6)
            file = marker(folder, token, kind)
            on_create(file)
            descriptor = os.open(file, os.O_RDWR | os.O_CREAT | os.O_EXCL, 0o600)
            try:
                # Before it is locked, another process may take it for abandoned.
                is_ours = lock_descriptor(descriptor, blocking=False) and file.exists()
            except OSError:  # Where nothing can be locked, nothing is taken for abandoned either.
                is_ours = True
            if is_ours:
                return cls(folder, token, kind, descriptor)
            os.close(descriptor)

    def clear(self) -> None:
        """Deletes all that it covers, and ends it. What cannot be deleted stays claimed, for a later try."""
        if self._descriptor is None:
            return
        try:
            for path in self._covered():
                with suppress(OSError):
                    if path.is_dir() and not path.is_symlink():
                        shutil.rmtree(path, ignore_errors=True)
                    else:
                        path.unlink()
            if os.name == "nt":  # Windows deletes no open file. Elsewhere the lock lasts until the file has gone.
                self.abandon()
            with suppress(OSError):
                if not self._covered():
                    self._file.unlink()
        finally:
            self.abandon()

    def abandon(self) -> None:
        """Ends it, and leaves its files to whoever comes next."""
        descriptor, self._descriptor = self._descriptor, None
        if descriptor is not None:
            os.close(descriptor)

    def _covered(self) -> list[Path]:
        return [self.folder / name for name in _names(self.folder) if self.token in name and name != self._file.name]


def marker(folder: Path, token: str, kind: str) -> Path:
    return folder / f".dfarchitect-{token}.{kind}"


def tokens(folder: Path, kind: str) -> list[str]:
    """Of the markers of this kind in the folder."""
    pattern = re.compile(rf"\.dfarchitect-([0-9a-f]{{20}})\.{kind}")
    return [found[1] for name in _names(folder) if (found := pattern.fullmatch(name))]


def abandoned(folder: Path, kind: str = "lock") -> Iterator[Claim]:
    """This user's claims that no process holds. Each is held while the caller has it."""
    for token in tokens(folder, kind):
        from filelock import lock_descriptor

        file = marker(folder, token, kind)
        try:
            if not _may_take(file, token):
                continue
            descriptor = os.open(file, os.O_RDWR)
        except OSError:
            continue
        claim = Claim(folder, token, kind, descriptor)
        try:
            is_free = False
            with suppress(OSError):
                is_free = lock_descriptor(descriptor, blocking=False)
            if is_free:
                yield claim
        finally:
            claim.abandon()


def _may_take(file: Path, token: str) -> bool:
    status = file.lstat()
    if file.is_symlink() or (hasattr(os, "geteuid") and status.st_uid != os.geteuid()):
        return False
    return token.startswith(_MACHINE) or time.time() - status.st_mtime > _FOREIGN_SECONDS


def _names(folder: Path) -> list[str]:
    try:
        return os.listdir(folder)  # noqa: PTH208 - a temporary folder may hold very many, and paths are slow to make
    except OSError:
        return []
