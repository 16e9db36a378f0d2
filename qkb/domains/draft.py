"""Edit a folder's domains, and publish them.

with DomainDraft(folder) as draft:  # holds the lock
    draft.put(Domain("City", values=(Value("Oslo"), Value("Olso", "error", "Oslo"))))
    draft.publish()
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Self

from qkb.domains.changes import Change, changes_between
from qkb.domains.checking import problems_in
from qkb.domains.domain_set import DRAFT, THRESHOLDS, DomainSet, folder_for
from qkb.domains.lock import DraftLock, Holder, holder_of
from qkb.domains.model import Composite, Condition, Domain, Thresholds, value_key
from qkb.domains.published import DamagedError, Published, belongs, draft_files, published, write_published
from qkb.domains.settings_file import settings_bytes
from qkb.domains.sources import TableReader, make_ready
from qkb.errors import KnowledgeError, Problem
from qkb.own.contents import check_format
from qkb.own.editing import create_folder
from qkb.own.folder import Files, edited_files, read_files, require_only_knowledge, write_files


class DomainDraft:
    """Anyone may read it. Edits stay in memory until saved; saving takes the lock, if only for that moment."""

    def __init__(self, folder: str | Path) -> None:
        """The folder need not exist yet."""
        self.folder = Path(folder).absolute()
        self._lock = DraftLock(self.folder)
        self.contents = DomainSet({})
        """With the unsaved edits. Each edit makes a new one, so an earlier one can be put back to undo."""
        self.reload()

    def __enter__(self) -> Self:
        self.hold()
        return self

    def __exit__(self, *_: object) -> None:
        self.release()

    @property
    def is_held(self) -> bool:
        """Whether this object holds the lock."""
        return self._lock.is_held

    def other_holder(self) -> Holder | None:
        return None if self.is_held else holder_of(self.folder)

    def hold(self) -> None:
        """Raises DraftHeldError if another editor holds it. Without unsaved edits, catches up with the files."""
        if self.is_held:
            return
        if not self.folder.exists():
            create_folder(self.folder)
        present = read_files(self.folder)
        require_only_knowledge(self.folder, present)
        check_format(present)
        self._lock.acquire()
        try:
            if not self.modified:
                self.reload()
        except BaseException:
            self.release()
            raise

    def release(self) -> None:
        self._lock.release()

    def reload(self) -> None:
        """Drops the unsaved edits."""
        self._saved = self._on_disk()
        self._set(dict(self._saved))

    @property
    def modified(self) -> bool:
        """Whether there are unsaved edits."""
        return self.contents.files != self._saved

    def is_outdated(self) -> bool:
        return self._on_disk() != self._saved

    def put(self, domain: Domain | Composite) -> None:
        """Adds it, or replaces the one of its name."""
        self._set(self.contents.files_with(domain))

    def set_thresholds(self, thresholds: Thresholds) -> None:
        self._set(self.contents.files | {THRESHOLDS: settings_bytes(thresholds)})

    def remove(self, name: str) -> None:
        folder = self._folder_of(name)
        if users := self._composites_with(name):
            raise KnowledgeError(f"{name} is part of the composite domain {users[0].name}. Take it out of that first.")
        self._set({file: data for file, data in self.contents.files.items() if not file.startswith(f"{folder}/")})

    def rename(self, name: str, new_name: str) -> None:
        """Composite domains follow. Jobs do not."""
        old, new = f"{self._folder_of(name)}/", f"{folder_for(new_name)}/"
        if self.contents.name_of(new_name) not in (None, self.contents.name_of(name)):
            raise KnowledgeError(f"The name {new_name} is taken.")

        def renamed(found: str) -> str:
            return new_name if value_key(found) == value_key(name) else found

        def side(conditions: tuple[Condition, ...]) -> tuple[Condition, ...]:
            return tuple(replace(condition, domain=renamed(condition.domain)) for condition in conditions)

        users, files = self._composites_with(name), self.contents.files
        self._set({new + f.removeprefix(old) if f.startswith(old) else f: data for f, data in files.items()})
        for composite in users:
            rules = tuple(replace(rule, when=side(rule.when), then=side(rule.then)) for rule in composite.rules)
            self.put(replace(composite, domains=tuple(map(renamed, composite.domains)), rules=rules))

    def problems(self, read_table: TableReader | None = None) -> list[Problem]:
        """Reference tables and plug-ins are opened only if there is a reader."""
        if not (read := read_table):
            return problems_in(self.contents)
        return problems_in(self.contents, lambda domain: make_ready(domain, Thresholds(), self.folder, read).domain)

    def changes(self) -> list[Change]:
        """What publishing would change."""
        return changes_between(self._published(), self.contents)

    def save(self) -> None:
        """Problems do not prevent it. Refuses if someone else has changed one of the edited files meanwhile."""
        with self._held():
            if not self.modified:
                return
            files, now = self.contents.files, self._on_disk()
            edited = edited_files(self._saved, files, now)
            kept = {file: data for file, data in now.items() if file not in edited}
            self._write(kept | {file: files[file] for file in edited if file in files})

    def publish(self, read_table: TableReader | None = None) -> Published:
        """Saves, checks and publishes. A draft without changes gives the version that there is."""
        with self._held():
            self.save()
            self.reload()
            if problems := self.problems(read_table):
                raise KnowledgeError.of(problems, "The draft has problems, so nothing was published.")
            before = self._published()
            if not self.contents.folders and not before.files:
                raise KnowledgeError(f"{self.folder} has no domains to publish.")
            if self.changes():
                write_published(self.folder, self.contents.files, before.version + 1)
            return published(self.folder)

    def discard(self) -> None:
        """Goes back to the published version. Files that do not belong to a domain are left alone."""
        with self._held():
            self._write(published(self.folder).files)

    @contextmanager
    def _held(self) -> Iterator[None]:
        was_held = self.is_held
        self.hold()
        try:
            yield
        finally:
            if not was_held:
                self.release()

    def _set(self, files: Files) -> None:
        earlier, self.contents = self.contents, DomainSet(files)
        self.contents.keep_unchanged(earlier)

    def _published(self) -> Published:
        try:
            return published(self.folder) if self.folder.exists() else Published(self.folder, {})
        except DamagedError as error:
            return Published(self.folder, {}, error.version)

    def _on_disk(self) -> Files:
        """A folder that was handed on with only its published file has that as its draft."""
        return draft_files(self.folder) or self._published().files

    def _write(self, files: Files) -> None:
        now = draft_files(self.folder)
        # Always there, so that a draft from which every domain was removed is not taken for none.
        files = {THRESHOLDS: settings_bytes(Thresholds())} | {file: files[file] for file in files if belongs(file)}
        gone = {file for file in now if belongs(file) and file not in files}
        for old in {file.rpartition("/")[0] for file in gone}:
            # Where case does not count, writing city/ and then deleting City/ would lose the domain.
            for new in {f.rpartition("/")[0] for f in files if f.lower().startswith(f"{old.lower()}/")} - {old}:
                with suppress(OSError):
                    (self.folder / old).rename(self.folder / new)
        now = draft_files(self.folder) if gone else now
        gone = {file for file in now if belongs(file) and file not in files}
        write_files(self.folder, {file: data for file, data in files.items() if now.get(file) != data}, gone)
        for folder in {file.rpartition("/")[0] for file in gone} - {DRAFT}:
            with suppress(OSError):
                (self.folder / folder).rmdir()
        self.reload()

    def _folder_of(self, name: str) -> str:
        return self.contents.folders[self.contents.name_of(name) or self.contents.get(name).name]

    def _composites_with(self, name: str) -> list[Composite]:
        if self.contents.name_of(name) in self.contents.composite_names:
            return []
        return [one for one in self.contents.composites() if value_key(name) in map(value_key, one.domains)]
