"""Paths with `*` or `?`, which stand for many files."""

import glob
import os
from fnmatch import fnmatch
from pathlib import Path


def is_pattern(path: Path) -> bool:
    """The name of a file or folder that exists is never a pattern."""
    return any(letter in "*?" for letter in str(path.relative_to(fixed_part(path))))


def fixed_part(pattern: Path) -> Path:
    return next((path for path in (pattern, *pattern.parents) if os.path.lexists(path)), pattern)


def files_of(path: Path) -> list[Path]:
    """The files that a pattern matches, sorted by name, without hidden ones. Any other path stands for itself."""
    if not is_pattern(path):
        return [path]
    folder = fixed_part(path)
    found = (folder / name for name in glob.glob(str(_wild_part(path)), root_dir=folder))  # noqa: PTH207 - Path's lists hidden files
    return sorted((file for file in found if file.is_file()), key=lambda file: file.parts)


def would_match(pattern: Path, path: Path) -> bool:
    """Whether the pattern would find a file written to `path`."""
    folder, wild = fixed_part(pattern).resolve(), _wild_part(pattern).parts
    for spelling in (path.resolve(), path.parent.resolve() / path.name, Path(os.path.normpath(path))):
        parts = spelling.relative_to(folder).parts if spelling.is_relative_to(folder) else ()
        if len(parts) == len(wild) and all(map(fnmatch, parts, wild)):
            return True
    return False


def _wild_part(pattern: Path) -> Path:
    # Brackets are common in the names of files, so they stand for themselves.
    return Path(str(pattern.relative_to(fixed_part(pattern))).replace("[", "[[]"))
