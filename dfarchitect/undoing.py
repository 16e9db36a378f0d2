"""Puts back the files that a killed run had already replaced, so that it publishes none.

Before its first rename, a run lists its renames under its claim in each of its folders. It deletes the first of these
lists once all is published. So while that one is there, the run is undone from whichever folder is cleared first.

A knowledge folder's save is finished instead. A run cannot be, since its database transactions end with it.
"""

import json
import os
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from qkb.claims import Claim, abandoned, marker
from qkb.durable import sync_file, sync_folder

_LIST = "undo"


class _Rename(NamedTuple):
    target: Path
    token: str
    backup: str | None
    """The name, in the same folder, of the file that is replaced."""
    stamp: list[int]
    """Of the new file, by which a later edit is noticed and kept."""


def note_renames(claims: Mapping[Path, Claim], staged: Mapping[Path, Path], backups: Mapping[Path, Path]) -> Path:
    """`claims` are by folder, and the others by target. Gives the list to pass to `end_undoing`."""
    rows = [
        (str(target), claims[target.parent].token, backups[target].name if target in backups else None, _stamp(new))
        for target, new in staged.items()
    ]
    lists = _lists((target.parent, claims[target.parent].token) for target in staged)
    for file in lists:
        file.touch(0o600, exist_ok=False)
        file.write_text(json.dumps(rows), encoding="utf-8")
        sync_file(file)
        sync_folder(file.parent)
    return lists[0]


def end_undoing(first_list: Path) -> None:
    first_list.unlink(missing_ok=True)
    sync_folder(first_list.parent)


def undo_and_clear(folder: Path) -> bool:
    """Clears what killed runs left. False if a file cannot be put back yet, so that its run's files stay."""
    is_clear = True
    for claim in abandoned(folder):
        if undo(claim):
            claim.clear()
        else:
            is_clear = False
    return is_clear


def undo(claim: Claim) -> bool:
    """Whether nothing is left to put back for the killed process that had this claim."""
    try:
        _put_back(_listed(marker(claim.folder, claim.token, _LIST)))
    except OSError:
        return False
    return True


def _put_back(renames: list[_Rename]) -> None:
    lists = _lists((one.target.parent, one.token) for one in renames)
    if not (lists and lists[0].exists()):
        return
    for target, token, backup, stamp in renames:
        with suppress(FileNotFoundError):  # Not yet made, deleted since, or put back by another process.
            # A list may come with somebody else's folder, and must reach only where its run was.
            if _is_own(marker(target.parent, token, "lock")) and _stamp(target) == stamp:
                if backup is None:
                    target.unlink()
                elif token in backup:
                    target.with_name(backup).replace(target)
    for file in lists:
        sync_folder(file.parent)
    end_undoing(lists[0])


def _lists(claims: Iterable[tuple[Path, str]]) -> list[Path]:
    return [marker(folder, token, _LIST) for folder, token in dict.fromkeys(claims)]


def _listed(file: Path) -> list[_Rename]:
    """Empty if the list is not whole, as nothing has been renamed then."""
    try:
        rows = json.loads(file.read_bytes()) if _is_own(file) else []
        renames = [_Rename(Path(target), token, backup, stamp) for target, token, backup, stamp in rows]
        are_names = (one.token.isalnum() and Path(one.backup or "").name == (one.backup or "") for one in renames)
        return renames if all(are_names) else []
    except (FileNotFoundError, ValueError, TypeError, AttributeError):
        return []


def _is_own(file: Path) -> bool:
    return not file.is_symlink() and (not hasattr(os, "geteuid") or file.stat().st_uid == os.geteuid())


def _stamp(file: Path) -> list[int]:
    """A rename keeps it. A digest would make every run read its outputs again."""
    status = file.lstat()
    return [status.st_size, status.st_mtime_ns]
