"""Publishes a run's files and transactions together, or not at all.

Files go before databases, since a renamed file can be put back and a committed transaction cannot. Only a transaction
that the outputs rely on goes before them.
"""

import os
import shutil
import threading
from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import TYPE_CHECKING, Protocol, Self, TypeVar, cast

from dfarchitect.errors import UserError
from dfarchitect.interrupts import uninterrupted
from dfarchitect.scratch import leave_trail
from dfarchitect.undoing import end_undoing, note_renames, undo_and_clear
from qkb.claims import Claim
from qkb.durable import sync_file, sync_folder

if TYPE_CHECKING:
    from dfarchitect.engine.report import DeliveryKind, RuleReport

PARTLY_COMMITTED = "It is too late to undo what was written to"


class Transaction(Protocol):
    name: str
    goes_first: bool
    """Whether it must be on disk before any output shows what it holds."""

    def prepare(self) -> None:
        """Do all that may fail before anything is published."""

    def commit(self) -> None: ...

    def close(self) -> None:
        """Undo whatever is not committed. Never raises."""


T = TypeVar("T", bound=Transaction)


@dataclass(frozen=True)
class Delivery:
    """An alert or a record of the run. It goes out even if a breach ends the run, and cannot be taken back."""

    node: str
    kind: "DeliveryKind"
    to: str
    send: Callable[[bool], None]
    """Is told whether a breach ends the run."""
    required: bool
    """Whether the run fails if this does."""


class Staging:
    """Effects that wait to be published together. Leaving the `with` block discards what is not committed."""

    def __init__(self, on_create: Callable[[Path], None] | None = None) -> None:
        self._on_create = on_create or (lambda _: None)
        self._staged: dict[Path, Path] = {}
        self._new_folders: list[Path] = []
        self._claims: dict[Path, Claim] = {}
        self._trails: list[Claim] = []
        self._numbers = count()
        self._staging = threading.Lock()
        self.targets: list[Path] = []
        """Every file that was to be staged, even if that failed."""
        self._transactions: dict[Hashable, Transaction] = {}
        self._unprepared: list[Transaction] = []
        self.postponed: list[tuple[str, Callable[[], None]]] = []
        """By node, work that a run does once every node has succeeded, and a preview never."""
        self.started: datetime | None = None
        """When the run began. None where monitors send and record nothing, as in a preview."""
        self.rules: list[RuleReport] = []
        self.deliveries: list[Delivery] = []
        self.sources: set[object] = set()
        """The database tables that were read, which no output may change."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with uninterrupted():
            for transaction in self._transactions.values():
                transaction.close()
            for claim in (*self._claims.values(), *self._trails):
                claim.clear()
            for folder in reversed(self._new_folders):
                with suppress(OSError):
                    folder.rmdir()

    def stage(self, target: Path) -> Path:
        """An empty file to write in place of `target`."""
        target = target.resolve()  # A link keeps pointing at the file.
        if fault := why_not_writable(target):
            raise UserError(fault)
        self.targets.append(target)
        try:
            with self._staging, uninterrupted():
                self._claim(target.parent)
            temporary = self._beside(target, "new")
            temporary.touch(exist_ok=False)
            self._staged[target] = temporary
            if target.exists():
                shutil.copymode(target, temporary)
        except OSError as error:
            raise UserError(f"Cannot write {target}: {error.strerror}.") from error
        return temporary

    def staged(self, target: Path) -> Path:
        """The file that holds what `target` will, once committed."""
        return self._staged.get(target.resolve(), target)

    def publish_last(self, target: Path) -> None:
        """Moves a staged file behind all those staged so far."""
        target = target.resolve()
        self._staged[target] = self._staged.pop(target)

    def transaction(self, database: Hashable, begin: Callable[[], T]) -> T:
        """The one transaction on a database: two would wait for each other's locks."""
        if database not in self._transactions:
            self._transactions[database] = begin()
            self._unprepared.append(self._transactions[database])
        return cast(T, self._transactions[database])

    def prepare(self) -> None:
        while self._unprepared:
            self._unprepared.pop(0).prepare()

    def commit(self, on_publish: Callable[[], None] | None = None) -> None:
        """If a part fails, the files are put back. `on_publish` is told once it is too late to stop."""
        self.prepare()
        backups = self._make_ready()
        undo_list = self._note_renames(backups)
        if on_publish:
            on_publish()
        with uninterrupted():
            self._publish(backups, undo_list)
            self._new_folders.clear()

    @property
    def _may_undo(self) -> bool:
        return len(self._staged) + len(self._transactions) > 1

    def _make_ready(self) -> dict[Path, Path]:
        """Does all that needs room or time. Gives the backups of the files that may have to be put back."""
        backups = {}
        for target, temporary in self._staged.items():
            try:
                sync_file(temporary)
                if target.exists() and self._may_undo:
                    if os.name == "nt":  # Fails now, not halfway through, if the file is open in Excel.
                        target.open("ab").close()
                    backups[target] = self._beside(target, "old")
                    link_or_copy(target, backups[target])
            except OSError as error:
                raise _cannot_replace(target, error) from error
        return backups

    def _note_renames(self, backups: dict[Path, Path]) -> Path | None:
        if not (self._staged and self._may_undo):
            return None
        try:
            return note_renames(self._claims, self._staged, backups)
        except OSError as error:
            folders = " or ".join(map(str, self._claims))
            raise UserError(f"Cannot write in {folders}: {error.strerror}.") from error

    def _publish(self, backups: dict[Path, Path], undo_list: Path | None) -> None:
        committed: list[str] = []
        published: list[Path] = []

        def commit(*, first: bool) -> None:
            for transaction in self._transactions.values():
                if transaction.goes_first == first:
                    transaction.commit()
                    committed.append(transaction.name)

        try:
            commit(first=True)
            for target, temporary in self._staged.items():
                try:
                    temporary.replace(target)
                except OSError as error:
                    raise _cannot_replace(target, error) from error
                published.append(target)
            for folder in self._claims:
                sync_folder(folder)
            commit(first=False)
            if undo_list:
                end_undoing(undo_list)
        except Exception as error:
            committed += [target.name for target in published if not _put_back(target, backups.get(target))]
            if not isinstance(error, UserError | OSError):
                raise
            names = ", ".join(f"'{name}'" for name in committed)
            raise UserError(f"{error} {PARTLY_COMMITTED} {names}." if committed else str(error)) from error

    def _claim(self, folder: Path) -> None:
        if folder in self._claims:
            return
        for missing in reversed([one for one in (folder, *folder.parents) if not one.exists()]):
            self._on_create(missing)
            missing.mkdir(exist_ok=True)
            self._new_folders.append(missing)
        undo_and_clear(folder)
        if trail := leave_trail(folder):
            self._trails.append(trail)
        self._claims[folder] = Claim.new(folder, on_create=self._on_create)

    def _beside(self, target: Path, role: str) -> Path:
        token = self._claims[target.parent].token
        path = target.with_name(f".{target.name[:50]}.{token}.{next(self._numbers)}.{role}")
        self._on_create(path)
        return path


def why_not_writable(target: Path) -> str | None:
    if target.is_dir():
        return f"{target} is a folder. Name a file in it."
    if target.exists() and not target.is_file():
        return f"{target} is not an ordinary file."
    if target.exists() and not os.access(target, os.W_OK):
        return f"{target} is read-only."
    return None


def write_whole(path: Path, text: str) -> None:
    with Staging() as staging:
        try:
            staging.stage(path).write_text(text, encoding="utf-8", errors="backslashreplace", newline="\n")
        except OSError as error:
            raise UserError(f"Cannot write {path}: {error.strerror}.") from error
        staging.commit()


def _cannot_replace(target: Path, error: OSError) -> UserError:
    hint = " Is it open in another program?" if isinstance(error, PermissionError) else ""
    return UserError(f"Cannot replace {target}: {error.strerror}.{hint}")


def _put_back(target: Path, backup: Path | None) -> bool:
    try:
        if backup:
            backup.replace(target)
        else:
            target.unlink()
    except OSError:
        return False
    return True


def link_or_copy(original: Path, twin: Path) -> None:
    try:
        twin.hardlink_to(original)
    except OSError:  # FAT and many network drives have no hard links.
        shutil.copy2(original, twin)
