"""Opens a directory, or a source file by way of an index in the user's cache."""

import hashlib
import threading
import time
import zlib
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NamedTuple

from dfarchitect.cache_home import cache_home
from dfarchitect.checksums import stamp_of
from dfarchitect.errors import UserError, require_file
from dfarchitect.full_disk import is_full
from dfarchitect.postal.directory.index_checks import is_intact, seal
from dfarchitect.postal.directory.lookup import Directory
from dfarchitect.postal.directory.storage import FORMAT, SUFFIX
from dfarchitect.scratch import Scratch

MAX_CACHE_BYTES = 4 * 10**9
_IN_USE_SECONDS = 24 * 3600
_KEPT_OPEN = 8


class _Opened(NamedTuple):
    directory: Directory
    stamp: object
    index_stamp: object


_open: dict[Path, _Opened] = {}
_opening = threading.RLock()


def open_directory(path: Path) -> Directory:
    """The same object for as long as the file is unchanged, so it is cheap to call for each batch."""
    path = path.resolve()
    with _opening:
        stamp = stamp_of(path)
        known = _open.get(path)
        # An index that has been deleted can still be read, but one that has been written to may be damaged.
        if not known or known.stamp != stamp or stamp_of(known.directory.path) not in (known.index_stamp, None):
            require_file(path)
            directory = Directory(path) if FORMAT.is_marked(path) else _indexed_anywhere(path)
            _open[path] = _Opened(directory, stamp, stamp_of(directory.path))
            if len(_open) > _KEPT_OPEN:
                del _open[next(iter(_open))]
        return _open[path].directory


def index_of(path: Path) -> Path:
    """The file that look-ups in an open directory read. For any other file, that file."""
    with _opening:
        known = _open.get(path.resolve())
        return known.directory.path if known and known.stamp == stamp_of(path) else path


def release(path: Path) -> None:
    """Lets go of a directory that is about to be replaced, which Windows refuses while it is open."""
    _open.pop(path.resolve(), None)


def cache_folder() -> Path:
    return cache_home() / "directories"


def forget_indexes() -> int:
    """Deletes the indexes of source files, and gives the bytes freed. Locks stay, as others may hold them."""
    from filelock import FileLock

    _open.clear()
    freed = 0
    for index in cache_folder().glob(f"*{SUFFIX}"):
        # One that another process is making or opening stays: a lock that is held gives a TimeoutError.
        with suppress(OSError), FileLock(index.with_name(f"{index.name.lstrip('.').partition('-')[0]}.lock"), 0):
            size = index.stat().st_size
            index.unlink()
            freed += size
    return freed


def _indexed_anywhere(source: Path) -> Directory:
    try:
        return _indexed(source, cache_folder())
    except UserError as error:
        if not is_full(error):
            raise
    return _indexed(source, _spare_folder().path)


@cache
def _spare_folder() -> Scratch:
    """Stands in for a full cache until this process ends."""
    return Scratch()


def _indexed(source: Path, folder: Path) -> Directory:
    from filelock import FileLock

    if source.suffix.lower() == SUFFIX:
        raise UserError(f"{source} is damaged, or is not a directory of DF Architect. Import its files again.")
    try:
        of_path = _hashed(str(source))
        name, note = f"{of_path}-{_hashed(_version_of(source))}", folder / f"{of_path}-checked"
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        # Whoever comes second waits, and then finds the index made. The lock ends with its process.
        with FileLock(folder / f"{of_path}.lock"):
            index = next((one for one in folder.glob(f"{name}-*{SUFFIX}") if is_intact(one, note)), None)
            if not index:
                from dfarchitect.postal.directory.importing import import_files

                for outdated in (*folder.glob(f"{of_path}-*"), *folder.glob(f".{of_path}-*")):
                    with suppress(OSError):
                        outdated.unlink()
                import_files(unsealed := folder / f"{name}{SUFFIX}", [source], afresh=True)
                release(unsealed)
                index = seal(unsealed)
                _trim(folder)
            return Directory(index)
    except OSError as error:
        message = f"Cannot index {source}: {error.strerror} ({error.filename})."
        raise UserError(f"{message} Import it into a directory, and name that.") from error


def _version_of(source: Path) -> object:
    with source.open("rb") as file:  # Some file systems keep times to the second only.
        start = zlib.crc32(file.read(1 << 20))
    table = stamp_of(source.with_suffix(".dbf")) if source.suffix.lower() == ".shp" else None
    return stamp_of(source), start, table, _code_stamp()


@cache
def _code_stamp() -> int:
    """An index that other code made may hold other keys."""
    here = Path(__file__).parent
    files = sorted([*here.glob("*.py"), *here.parent.glob("street_*.py")])
    return zlib.crc32(b"".join(file.read_bytes() for file in files), FORMAT.version)


def _hashed(value: object) -> str:
    return hashlib.sha256(ascii(value).encode()).hexdigest()[:20]


def _trim(folder: Path) -> None:
    """Deletes the least recently used indexes beyond the limit, but none that a run may still be using."""
    total = 0
    with suppress(OSError):  # Another run may be deleting them.
        for index in sorted(folder.glob(f"*{SUFFIX}*"), key=lambda file: -file.stat().st_mtime):
            status = index.stat()
            total += status.st_size
            is_surplus = total > MAX_CACHE_BYTES or index.suffix != SUFFIX
            if is_surplus and time.time() - status.st_mtime > _IN_USE_SECONDS:
                index.unlink()
