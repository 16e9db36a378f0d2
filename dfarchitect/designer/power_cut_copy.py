"""A file that a thread of its own keeps on the disk, whole, since waiting for the disk would hold up the window."""

import os
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from threading import Lock

from qkb.durable import sync_folder


class PowerCutCopy:
    def __init__(self, path: Path) -> None:
        self._path, self._draft = path, path.with_suffix(".syncing")
        self._thread = ThreadPoolExecutor(1, "autosave")
        self._latest: Future[None] | None = None
        self._lock = Lock()
        """Held while a file gets its name, and never while the disk is waited for."""
        self._discards = 0

    def write(self, content: bytes) -> None:
        """Returns at once. The file keeps its earlier content until this is on the disk."""
        if self._latest:
            self._latest.cancel()  # If it is still waiting, it is out of date.
        self._latest = self._thread.submit(self._write, content, self._discards)

    def discard(self) -> None:
        with self._lock, suppress(OSError):
            self._discards += 1
            self._path.unlink(missing_ok=True)
            self._draft.unlink(missing_ok=True)

    def close(self) -> None:
        """Waits for what is being written."""
        self._thread.shutdown()

    def _write(self, content: bytes, discards: int) -> None:
        """A failure leaves the earlier content. The autosave itself, in the same folder, reports a full disk."""
        try:
            with self._lock:
                if discards != self._discards:
                    return
                self._draft.touch(0o600)
                file = self._draft.open("wb")
            with file:
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
            with self._lock:
                if discards != self._discards:
                    return
                self._draft.replace(self._path)
            sync_folder(self._path.parent)
        finally:
            self._draft.unlink(missing_ok=True)
