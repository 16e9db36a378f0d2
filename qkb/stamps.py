"""Notices that a file has changed, without reading it."""

from pathlib import Path


def file_stamp(path: Path) -> tuple[int, ...]:
    status = path.stat()
    return status.st_size, status.st_mtime_ns, status.st_ctime_ns, status.st_ino
