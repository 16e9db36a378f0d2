"""Read and change a knowledge folder, for the editor and for scripts.

draft = Draft(folder)
draft.put(Alias("SLO", "San Luis Obispo", "city"))
draft.save()
"""

from pathlib import Path
from typing import Self, TypeVar

from qkb.errors import KnowledgeError, Problem
from qkb.own.checking import problems_in
from qkb.own.contents import Contents, check_format
from qkb.own.entries import Entry
from qkb.own.folder import FORMAT, FORMAT_FILE, Files, edited_files, place_of, read_files, write_files
from qkb.own.recipe import NAME, NAME_RULE, TEMPLATE
from qkb.sheets import NOTE, Row, Sheet, decode

Kind = TypeVar("Kind", bound=Entry)

_FORMAT_TEXT = f"# A DF Architect knowledge folder.\nformat = {FORMAT}\n".encode()


def create_folder(folder: str | Path) -> None:
    """Makes a knowledge folder, unless there is one."""
    if not (Path(folder) / FORMAT_FILE).exists():
        write_files(Path(folder), {FORMAT_FILE: _FORMAT_TEXT})


class Draft:
    """A folder's files with changes that are not yet saved. Rows that no change touches keep their bytes."""

    def __init__(self, folder: str | Path | None = None) -> None:
        self.folder = Path(folder).absolute() if folder else None
        """May be given later, for work that began without one."""
        self._saved = read_files(self.folder) if self.folder else {}
        check_format(self._saved)
        self._files = dict(self._saved)
        self._sheets: dict[str, Sheet] = {}
        self._as_read: Files = {}

    @classmethod
    def at(cls, folder: Path) -> Self:
        """For a folder that saving will make, if there is none yet."""
        draft = cls(folder if folder.exists() else None)
        draft.folder = folder.absolute()
        return draft

    def names(self) -> list[str]:
        """The paths of its files, and of tables that have no row yet."""
        return sorted({*self._files, *self._sheets})

    def sheet(self, file: str) -> Sheet:
        """A table to change in place. It becomes a file once it has a row."""
        if file not in self._sheets:
            place = place_of(file)
            if not place or not place.kind:
                raise KnowledgeError(f"{file} is no name for a table of a knowledge folder.")
            self._sheets[file] = Sheet.read(file, self._files.get(file, b""), place.kind.columns)
            self._as_read[file] = self._sheets[file].to_bytes()
        return self._sheets[file]

    def entries(self, kind: type[Kind], name: str = "", locale: str = "") -> list[Kind]:
        """`name` is that of the word table or scheme. Without a locale, the file for all locales."""
        sheet = self.sheet(kind.file(name, locale))
        found = (sheet.values(row) for row in sheet.filled_rows())
        return [kind.of(values) for values in found if any(map(values.get, kind.columns.names))]

    def put(self, entry: Entry, name: str = "", locale: str = "", note: str | None = None) -> Row:
        """Adds the entry, or replaces the one about the same word, alias, value or pattern."""
        sheet = self.sheet(entry.file(name, locale))
        values = entry.values() | ({} if note is None else {NOTE: note})
        same = [row for row in sheet.filled_rows() if entry.of(sheet.values(row)).subject() == entry.subject()]
        first = same[0] if same else sheet.append({})
        sheet.update(first, values)
        for row in same[1:]:
            sheet.remove(row)
        return first

    def put_checked(self, entry: Entry, name: str = "", locale: str = "", *, checked_as: str = "en_US") -> None:
        """Puts the entry, and raises KnowledgeError if that gives the folder a problem that it did not have."""
        before = {(problem.file, problem.message) for problem in self.problems(locale or checked_as)}
        self.put(entry, name, locale)
        if new := [p for p in self.problems(locale or checked_as) if (p.file, p.message) not in before]:
            raise KnowledgeError.of(new)

    def remove(self, entry: Entry, name: str = "", locale: str = "") -> None:
        sheet = self.sheet(entry.file(name, locale))
        for row in sheet.filled_rows():
            if entry.of(sheet.values(row)).subject() == entry.subject():
                sheet.remove(row)

    def text(self, file: str) -> str:
        """Of a definition's file or a file of rules."""
        return decode(file, self._files.get(file, b"")).removeprefix("\ufeff").replace("\r\n", "\n")

    def set_text(self, file: str, text: str) -> None:
        place = place_of(file)
        if not place or place.kind:
            raise KnowledgeError(f"{file} is no name for a definition or a file of rules.")
        saved = self._saved.get(file, b"")
        data = text.replace("\n", "\r\n" if b"\r\n" in saved else "\n").encode(errors="replace")
        self._files[file] = saved if saved.removeprefix(b"\xef\xbb\xbf") == data else data

    def start_definition(self, name: str) -> str:
        """Adds a working example to be edited, and gives its file."""
        file = f"definitions/{name}.toml"
        if not NAME.fullmatch(name):
            raise KnowledgeError(f"A definition's name is made of {NAME_RULE}.")
        text = TEMPLATE.format(name=name, title=name.replace("_", " ").capitalize())
        if file in self._files or problems_in(Contents.read({file: text.encode()}), "en_US"):
            raise KnowledgeError(f"The name {name} is taken.")
        self.set_text(file, text)
        return file

    def delete(self, file: str) -> None:
        self._files.pop(file, None)
        self._sheets.pop(file, None)

    def files(self) -> Files:
        """What the folder would hold if saved."""
        written = {file: sheet.to_bytes() for file, sheet in self._sheets.items()}
        return self._files | {file: data for file, data in written.items() if data != self._as_read[file]}

    @property
    def modified(self) -> bool:
        return self.files() != self._saved

    def is_outdated(self) -> bool:
        """Whether the folder has changed since it was read or saved."""
        return self.folder is not None and read_files(self.folder) != self._saved

    def problems(self, locale: str = "en_US") -> list[Problem]:
        return problems_in(Contents.read(self.files()), locale)

    def save(self) -> None:
        """Replaces the changed files whole. Refuses if someone else has changed one of them meanwhile."""
        if not self.folder:
            raise KnowledgeError("The knowledge has no folder yet.")
        files, now = self.files(), read_files(self.folder) if self._saved or self.folder.exists() else {}
        changed = edited_files(self._saved, files, now)
        marker = {} if FORMAT_FILE in now else {FORMAT_FILE: _FORMAT_TEXT}
        written = {file: files[file] for file in changed if file in files} | marker
        write_files(self.folder, written, [file for file in changed if file not in files])
        self._saved, self._files = files | marker, files | marker
        self._as_read |= {file: files[file] for file in self._sheets if file in files}


def add_entry(folder: str | Path, entry: Entry, name: str = "", locale: str = "") -> None:
    """Puts one entry and saves, unless that would give the folder a problem that it did not have."""
    draft = Draft(folder)
    draft.put_checked(entry, name, locale)
    draft.save()
