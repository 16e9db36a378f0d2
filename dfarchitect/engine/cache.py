"""Nodes' results on disk, private to the user and bounded in size."""

import os
import shutil
import tempfile
import time
import zlib
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

import duckdb
import platformdirs
from pydantic import BaseModel

from dfarchitect.engine.local import LocalSteps
from dfarchitect.engine.report import NodeReport
from dfarchitect.engine.table import Table

DEFAULT_MAX_BYTES = 2 * 10**9
_ABANDONED_SECONDS = 3600
_UNFINISHED = "unfinished-"


class _Manifest(BaseModel):
    report: NodeReport
    truncated: bool
    checksums: dict[str, int]
    """By port, in the order of the numbered Parquet files."""


class Cache:
    def __init__(self, folder: Path | None = None, max_bytes: int = DEFAULT_MAX_BYTES) -> None:
        home = folder or os.environ.get("DFARCHITECT_CACHE") or platformdirs.user_cache_path("dfarchitect", False)
        # A folder of our own, since clearing deletes it.
        self.folder = Path(home).absolute() / "node-results"
        self.max_bytes = max_bytes

    def get(self, key: str, steps: LocalSteps) -> tuple[dict[str, Table], NodeReport, bool] | None:
        """A result's tables, its report and whether it was truncated; None if absent or damaged."""
        entry = self.folder / key
        try:
            manifest = _Manifest.model_validate_json((entry / "manifest.json").read_bytes())
            files = {port: entry / f"{n}.parquet" for n, port in enumerate(manifest.checksums)}
            if all(_checksum(files[port]) == checksum for port, checksum in manifest.checksums.items()):
                os.utime(entry)
                return ({port: steps.open(file) for port, file in files.items()}, manifest.report, manifest.truncated)
        except (OSError, ValueError):
            pass
        shutil.rmtree(entry, ignore_errors=True)
        return None

    def put(
        self, key: str, steps: LocalSteps, tables: Mapping[str, Table], report: NodeReport, truncated: bool
    ) -> None:
        # A full or read-only disk only costs the next run some time.
        with suppress(OSError, duckdb.IOException):
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            unfinished = Path(tempfile.mkdtemp(prefix=_UNFINISHED, dir=self.folder))
            try:
                checksums = {}
                for n, (port, table) in enumerate(tables.items()):
                    steps.save(table, unfinished / f"{n}.parquet")
                    checksums[port] = _checksum(unfinished / f"{n}.parquet")
                manifest = _Manifest(report=report, truncated=truncated, checksums=checksums)
                (unfinished / "manifest.json").write_text(manifest.model_dump_json(), encoding="utf-8")
                unfinished.rename(self.folder / key)
            finally:
                shutil.rmtree(unfinished, ignore_errors=True)

    def size(self) -> int:
        return sum(size for _, size, _ in self._entries())

    def trim(self) -> None:
        """Delete the least recently used results beyond the size limit, and what killed runs left."""
        total = 0
        for used, size, entry in sorted(self._entries(), reverse=True):
            if entry.name.startswith(_UNFINISHED):
                surplus = time.time() - used > _ABANDONED_SECONDS
            else:
                surplus = total + size > self.max_bytes
            if surplus:
                shutil.rmtree(entry, ignore_errors=True)
            else:
                total += size

    def clear(self) -> None:
        shutil.rmtree(self.folder, ignore_errors=True)

    def _entries(self) -> list[tuple[float, int, Path]]:
        entries = []
        for entry in self.folder.glob("*"):
            with suppress(OSError):  # Another run may be deleting it.
                entries.append((entry.stat().st_mtime, sum(f.stat().st_size for f in entry.iterdir()), entry))
        return entries


def _checksum(path: Path) -> int:
    checksum = 0
    with path.open("rb") as file:
        while chunk := file.read(1 << 20):
            checksum = zlib.crc32(chunk, checksum)
    return checksum
