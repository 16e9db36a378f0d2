"""Which files a knowledge folder may hold, and reading and replacing them whole."""

import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from qkb.built_in import built_in_locales
from qkb.errors import KnowledgeError, Problem
from qkb.own.entries import KINDS, Entry
from qkb.own.saving import finish_saves, save
from qkb.stamps import file_stamp

FORMAT = 1
FORMAT_FILE = "knowledge.toml"
DOMAINS = "domains"
"""Has a draft and a version of its own (see qkb.domains), and is no part of what is read here."""
DEFINITION, PATTERNS, POLICY = "definitions/*.toml", "patterns/*.toml", "policies/*.toml"
KIND_OF_PATH = {kind.path: kind for kind in KINDS}
PATHS = (*KIND_OF_PATH, DEFINITION, PATTERNS, POLICY)
_SUBFOLDERS = {path.partition("/")[0] for path in PATHS if "/" in path}
# Notes for people, and what editors, Excel, Windows and version control leave about.
NOT_KNOWLEDGE = re.compile(
    r"\..*|~\$.*|.*(?:~|\.md|\.bak|\.tmp|\.swp)|(?:readme|licen[cs]e|notes)(?:\.txt)?|thumbs\.db|desktop\.ini",
    re.IGNORECASE,
)

Files = dict[str, bytes]
"""The content of each file, by its path within the folder. A stray folder's path ends in a slash."""


class Place(NamedTuple):
    """What a file's path says about it."""

    path: str
    """One of PATHS."""
    name: str
    locale: str

    @property
    def kind(self) -> type[Entry] | None:
        return KIND_OF_PATH.get(self.path)


def place_of(file: str) -> Place | None:
    first, _, rest = file.partition("/")
    locale, inner = (first, rest) if first in built_in_locales() else ("", file)
    for path in PATHS:
        if match := re.fullmatch(re.escape(path).replace(r"\*", r'([^/\\:*?"<>|.~][^/\\:*?"<>|]*)'), inner):
            return Place(path, "".join(match.groups()), locale)
    return None


def _walk(folder: Path, inside: str = "") -> Iterator[str]:
    """Enters only folders that can hold knowledge, so a wrongly chosen home folder is not searched."""
    may_enter = set(_SUBFOLDERS) if inside.rstrip("/") in ("", *built_in_locales()) else set()
    may_enter |= set() if inside else set(built_in_locales())
    for entry in sorted(os.scandir(folder / inside), key=lambda entry: entry.name):
        if NOT_KNOWLEDGE.fullmatch(entry.name) or inside + entry.name == DOMAINS:
            continue
        if not entry.is_dir():
            yield inside + entry.name
        elif entry.name in may_enter:
            yield from _walk(folder, f"{inside}{entry.name}/")
        else:
            yield f"{inside}{entry.name}/"


def unreadable(folder: Path, error: OSError) -> KnowledgeError:
    if not folder.is_dir():
        state = "is a file, not a folder" if folder.exists() else "does not exist"
        return KnowledgeError(f"The knowledge folder {folder} {state}.")
    return KnowledgeError.of([Problem(str(error.filename), 0, f"It cannot be read: {error.strerror}.")])


def require_only_knowledge(folder: Path, present: Files) -> None:
    """Refuses to make a knowledge folder of one that holds other things."""
    if FORMAT_FILE not in present and (strays := [file for file in present if not place_of(file)]):
        raise KnowledgeError(f"{folder} is no knowledge folder: it holds {strays[0]}. Choose an empty one.")


def edited_files(saved: Files, edited: Files, on_disk: Files) -> list[str]:
    """Those that differ from the saved ones. Raises KnowledgeError if someone else has changed one meanwhile."""
    changed = sorted(file for file in {*edited, *saved} if edited.get(file) != saved.get(file))
    if clashes := [file for file in changed if on_disk.get(file) not in (saved.get(file), edited.get(file))]:
        raise KnowledgeError(f"{', '.join(clashes)} changed on disk after it was read. Nothing was saved.")
    return changed


def format_fault(found: object, latest: int) -> str | None:
    """What is wrong with the format that a file states."""
    if type(found) is not int or found < 1:
        return f"The format must be a whole number, as in format = {latest}."
    if found > latest:
        return (
            f"This has format {found}, and this version of DF Architect reads only up to format {latest}. Upgrade it."
        )
    return None


def is_unpublished(folder: Path, file: Path) -> bool:
    """Whether it belongs to the draft of the domains or to its lock, which no job sees."""
    first, second, *_ = (*file.relative_to(folder).parts, "", "")
    return first == DOMAINS and (second == "draft" or second.startswith("."))


def stamp(folder: Path) -> tuple[object, ...]:
    """Differs once any file has changed, come or gone."""
    finish_saves(folder, folder)
    try:
        return tuple((file, *file_stamp(folder / file)) for file in _walk(folder))
    except OSError as error:
        raise unreadable(folder, error) from error


def read_files(folder: Path) -> Files:
    """Files that do not belong are listed too, without content, so that they can be reported."""
    finish_saves(folder, folder)
    try:
        return {
            file: (folder / file).read_bytes() if file == FORMAT_FILE or place_of(file) else b""
            for file in _walk(folder)
        }
    except OSError as error:
        raise unreadable(folder, error) from error


def write_files(folder: Path, files: Files, deleted: Iterable[str] = ()) -> None:
    """All of them or none, whatever cuts it short."""
    gone = list(deleted)
    # Saving the draft of the domains must leave no trace in the part that jobs watch.
    of_domains = all(file.startswith(f"{DOMAINS}/") for file in (*files, *gone))
    save(folder, folder / DOMAINS if of_domains else folder, files, gone)
