"""The published version of a folder's domains, which is all that jobs see.

It is one file, so that one rename publishes everything and a reader never sees two versions mixed.
"""

import hashlib
import json
import re
from collections.abc import Iterator
from datetime import UTC, datetime
from functools import lru_cache
from pathlib import Path

from qkb.domains.domain_set import DRAFT, FILE_NAMES, THRESHOLDS, DomainSet
from qkb.domains.settings_file import FORMAT
from qkb.errors import KnowledgeError, Problem
from qkb.own.folder import DOMAINS, NOT_KNOWLEDGE, Files, format_fault, unreadable, write_files
from qkb.own.saving import finish_saves
from qkb.stamps import file_stamp
from qkb.user import current_user

PUBLISHED = f"{DOMAINS}/published.json"


class DamagedError(KnowledgeError):
    """The published file is not as it was written. Publishing again mends it."""

    version = 0
    """The highest that the file still names."""


class Published(DomainSet):
    def __init__(self, folder: Path, files: Files, version: int = 0, by: str = "", at: str = "") -> None:
        super().__init__(files)
        self.folder = folder
        self.version = version
        """From 1; 0 if nothing has been published."""
        self.by, self.at = by, at
        self.digest = _digest(files)

    @property
    def label(self) -> str:
        """For reports and cache keys. The digest tells apart two folders that have reached one number."""
        return f"{self.version}-{self.digest[:12]}"

    def _missing(self, name: str) -> str:
        if DomainSet(dict.fromkeys(_draft_paths(self.folder), b"")).name_of(name):
            return (
                f"The domain {name!r} is only in the draft. Publish the knowledge base first, in its editor or with: "
                f'dfarchitect knowledge publish "{self.folder}"'
            )
        return super()._missing(name)


def published(folder: str | Path) -> Published:
    """Read again only when a version has been published since."""
    folder = Path(folder).absolute()
    try:
        return _read(folder, file_stamp(folder / PUBLISHED))
    except OSError as error:
        if isinstance(error, FileNotFoundError) and folder.is_dir():
            return Published(folder, {})
        raise unreadable(folder, error) from error


def write_published(folder: Path, files: Files, version: int) -> None:
    content = {
        "format": FORMAT,
        "version": version,
        "by": current_user(),
        "at": datetime.now(UTC).isoformat(timespec="seconds"),
        "digest": _digest(files),
        "files": {file: data.decode().split("\n") for file, data in sorted(files.items())},
    }
    write_files(folder, {PUBLISHED: f"{json.dumps(content, ensure_ascii=False, indent=0)}\n".encode(errors="replace")})


def draft_files(folder: Path) -> Files:
    """As they are on disk. Those that do not belong are listed without content, to be reported."""
    finish_saves(folder, folder / DOMAINS)
    try:
        return {file: (folder / file).read_bytes() if belongs(file) else b"" for file in _draft_paths(folder)}
    except OSError as error:
        raise unreadable(folder, error) from error


def belongs(file: str) -> bool:
    start, *inside = file.rsplit("/", 2)
    plain = start == DRAFT and inside[0] not in ("", ".", "..") and not re.search(r"[\\:]", inside[0])
    return file == THRESHOLDS or (plain and inside[1] in FILE_NAMES)


def _draft_paths(folder: Path) -> Iterator[str]:
    for path in sorted([*(folder / DRAFT).glob("*"), *(folder / DRAFT).glob("*/*")]):
        if path.is_file() and not any(map(NOT_KNOWLEDGE.fullmatch, path.relative_to(folder / DRAFT).parts)):
            yield path.relative_to(folder).as_posix()


def _digest(files: Files) -> str:
    digest = hashlib.sha256()
    for file, data in sorted(files.items()):
        digest.update(b"%b\0%b\0" % (file.encode(), data))
    return digest.hexdigest()


@lru_cache(maxsize=4)
def _read(folder: Path, state: object) -> Published:
    data = (folder / PUBLISHED).read_bytes()
    try:
        content = json.loads(data)
        if type(content["format"]) is int and (message := format_fault(content["format"], FORMAT)):
            raise KnowledgeError.of([Problem(PUBLISHED, 0, message)])
        files = {file: "\n".join(lines).encode() for file, lines in content["files"].items()}
        found = Published(folder, files, int(content["version"]), str(content["by"]), str(content["at"]))
        if found.digest == content["digest"] and all(map(belongs, files)):
            return found
    except KnowledgeError:
        raise
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        pass
    error = DamagedError(f"{folder / PUBLISHED} has been edited or damaged. Restore it, or publish the draft again.")
    error.version = max(map(int, re.findall(rb'(?m)^\s*"version": (\d{1,9})', data)), default=0)
    raise error
