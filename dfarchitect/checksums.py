"""Two ways to notice that a file has changed: by its bytes, and without reading it."""

import zlib
from pathlib import Path

from qkb.stamps import file_stamp


def checksum(path: Path) -> int:
    found = 0
    with path.open("rb") as file:
        while chunk := file.read(1 << 20):
            found = zlib.crc32(chunk, found)
    return found


def stamp_of(path: Path) -> tuple[int, ...] | None:
    try:
        return file_stamp(path)
    except OSError:
        return None
