"""Nodes' results on disk, private to the user and bounded in size.

An entry appears by one rename, and is read through links of the reader's own, so another run may delete it at any time.
"""

import os
import shutil
import tempfile
import zlib
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import duckdb
from pydantic import BaseModel

from dfarchitect.cache_home import cache_home
from dfarchitect.checksums import checksum
from dfarchitect.engine.local import LocalSteps
from dfarchitect.engine.report import NodeReport
from dfarchitect.engine.table import Table
from dfarchitect.errors import UserError
from dfarchitect.scratch import clear_leftovers
from dfarchitect.staging import link_or_copy

DEFAULT_MAX_BYTES = 2 * 10**9
_SPARE_BYTES, _SPARE_SHARE = 500 * 10**6, 0.1
_MANIFEST = "manifest"


class _Manifest(BaseModel):
    report: NodeReport
    truncated: bool
    checksums: dict[str, int]
    """By port, in the order of the numbered Parquet files."""


class Cache:
    def __init__(self, folder: Path | None = None, max_bytes: int = DEFAULT_MAX_BYTES) -> None:
        # A folder of our own, since clearing deletes it.
        self.folder = (folder.absolute() if folder else cache_home()) / "node-results"
        self.max_bytes = max_bytes
        self._in_use = self.folder / "in-use"

    def get(self, key: str, steps: LocalSteps) -> tuple[dict[str, Table], NodeReport, bool] | None:
        """A result's tables, its report and whether it was truncated; None if absent or damaged."""
        entry = self.folder / key
        try:
            seal, _, content = (entry / _MANIFEST).read_bytes().partition(b"\n")
            if seal == _seal(key, content):
                manifest, own = _Manifest.model_validate_json(content), self._own_folder(steps)
                files = {port: own / f"{n}.parquet" for n, port in enumerate(manifest.checksums)}
                for file in files.values():
                    link_or_copy(entry / file.name, file)
                if all(checksum(files[port]) == noted for port, noted in manifest.checksums.items()):
                    tables = {port: steps.open(file) for port, file in files.items()}
                    with suppress(OSError):
                        os.utime(entry)
                    return tables, manifest.report, manifest.truncated
        except (OSError, ValueError, UserError):
            pass
        shutil.rmtree(entry, ignore_errors=True)
        return None

    def put(
        self, key: str, steps: LocalSteps, tables: Mapping[str, Table], report: NodeReport, truncated: bool
    ) -> None:
        # A full or read-only disk only costs the next run some time.
        with suppress(OSError, UserError, duckdb.IOException):
            unfinished = self._own_folder(steps)
            try:
                checksums = {}
                for n, (port, table) in enumerate(tables.items()):
                    steps.save(table, unfinished / f"{n}.parquet")
                    checksums[port] = checksum(unfinished / f"{n}.parquet")
                content = _Manifest(report=report, truncated=truncated, checksums=checksums).model_dump_json().encode()
                (unfinished / _MANIFEST).write_bytes(_seal(key, content) + b"\n" + content)
                if self._leaves_room():
                    unfinished.rename(self.folder / key)
            finally:
                shutil.rmtree(unfinished, ignore_errors=True)

    def size(self) -> int:
        return sum(size for _, size, _ in self._entries())

    def trim(self) -> None:
        """Delete the least recently used results beyond the size limit, and what killed runs left."""
        self._keep_at_most(self.max_bytes)

    def clear(self) -> None:
        """Runs that are under way keep what they use."""
        self._keep_at_most(-1)

    def _keep_at_most(self, most: int) -> None:
        clear_leftovers(self._in_use)
        total = 0
        for _, size, entry in sorted(self._entries(), reverse=True):
            if total + size > most:
                shutil.rmtree(entry, ignore_errors=True)
            else:
                total += size

    def _own_folder(self, steps: LocalSteps) -> Path:
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        self._in_use.mkdir(exist_ok=True)
        return Path(tempfile.mkdtemp(dir=steps.scratch_in(self._in_use)))

    def _leaves_room(self) -> bool:
        """The outputs may be on the same disk."""
        usage = shutil.disk_usage(self.folder)
        return usage.free >= min(_SPARE_BYTES, usage.total * _SPARE_SHARE)

    def _entries(self) -> list[tuple[float, int, Path]]:
        entries = []
        for entry in set(self.folder.glob("*")) - {self._in_use}:
            with suppress(OSError):  # Another run may be deleting it.
                entries.append((entry.stat().st_mtime, sum(f.stat().st_size for f in entry.iterdir()), entry))
        return entries


def _seal(key: str, manifest: bytes) -> bytes:
    return b"%08x" % zlib.crc32(key.encode() + manifest)
