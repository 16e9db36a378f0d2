"""A knowledge folder's files, read into entries and documents."""

import re
import tomllib
from collections.abc import Iterator
from dataclasses import dataclass, field
from difflib import get_close_matches
from typing import Any, NamedTuple, TypeVar

from qkb.built_in import built_in_locales
from qkb.errors import KnowledgeError, Problem
from qkb.own.entries import Entry, Placeholder, WordEntry, names_in
from qkb.own.folder import DEFINITION, FORMAT, FORMAT_FILE, PATHS, POLICY, Files, Place, format_fault, place_of
from qkb.sheets import Sheet, decode

Kind = TypeVar("Kind", bound=Entry)


class Table(NamedTuple):
    file: str
    place: Place
    entries: list[tuple[int, Entry]]
    """Each with its line."""


class Document(NamedTuple):
    file: str
    place: Place
    text: str
    content: dict[str, Any]

    def line_of(self, key: str, nth: int = 0) -> int:
        """Where a key or table is written, which the TOML reader does not tell; 0 if nowhere."""
        start = re.compile(rf"""\s*\[*\s*(?:\w+\.)?["']?{re.escape(key)}["']?\s*[=\].]""")
        lines = [at for at, line in enumerate(self.text.split("\n"), 1) if start.match(line)]
        return lines[min(nth, len(lines) - 1)] if lines else 0


def read_toml(file: str, data: bytes) -> tuple[str, dict[str, Any]]:
    text = decode(file, data).removeprefix("\ufeff")
    try:
        return text, tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        where = re.search(r" \(at (?:line (\d+), column \d+|end of document)\)", str(error))
        line = int(where[1]) if where and where[1] else len(text.splitlines())
        reason = str(error).removesuffix(where[0] if where else "")
        raise KnowledgeError.of([Problem(file, line, f"This is not TOML: {reason}.")]) from error
    except RecursionError as error:
        raise KnowledgeError.of([Problem(file, 0, "Its brackets are nested too deeply.")]) from error
    except ValueError as error:  # Python's own limit on the digits of an integer.
        raise KnowledgeError.of([Problem(file, 0, "It holds a number with too many digits.")]) from error


def check_format(files: Files) -> None:
    text, content = read_toml(FORMAT_FILE, files.get(FORMAT_FILE, b""))
    document = Document(FORMAT_FILE, Place(FORMAT_FILE, "", ""), text, content)
    key, message = "format", format_fault(content.get("format", 1), FORMAT)
    if not message and (others := sorted(content.keys() - {"format"})):
        key, message = others[0], f"Unknown setting {others[0]!r}. This file holds only the format."
    if message:
        raise KnowledgeError.of([Problem(FORMAT_FILE, document.line_of(key), message)])


def _misnamed(file: str) -> Problem:
    first, _, rest = file.partition("/")
    inner = rest if first in built_in_locales() else file
    stem = inner.rstrip("/").rpartition("/")[2].partition(".")[0]
    choices = [path.replace("*", stem) for path in PATHS] + [FORMAT_FILE]
    if file.endswith("/"):
        choices = [f"{name.partition('/')[0]}/" for name in PATHS if "/" in name]
        choices += [f"{locale}/" for locale in built_in_locales()]
    by_lower_case = {choice.lower(): choice for choice in choices if choice != inner}
    near = get_close_matches(inner.lower(), by_lower_case, n=1, cutoff=0.65)
    advice = f"Did you mean {by_lower_case[near[0]]}?" if near else f"A folder holds {', '.join(PATHS)}."
    return Problem(file, 0, f"Nothing of this name belongs in a knowledge folder. {advice}")


@dataclass
class Contents:
    """Files for all locales come before those for one, which therefore win."""

    tables: list[Table] = field(default_factory=list)
    documents: list[Document] = field(default_factory=list)
    problems: list[Problem] = field(default_factory=list)
    """Why some files or rows could not be read. What they say is checked elsewhere."""
    unreadable_definitions: set[str] = field(default_factory=set)
    policies: list[Document] = field(default_factory=list)
    """Apart from the other documents, since they change no parse and no code."""

    @classmethod
    def read(cls, files: Files) -> "Contents":
        contents = cls()
        try:
            check_format(files)
        except KnowledgeError as error:
            return cls(problems=list(error.problems))
        places = {file: place_of(file) for file in files if file != FORMAT_FILE}
        contents.problems += [_misnamed(file) for file, place in places.items() if not place]
        for _, file, place in sorted((place.locale, file, place) for file, place in places.items() if place):
            try:
                if place.kind:
                    contents._add_table(Sheet.read(file, files[file], place.kind.columns), place, place.kind)
                else:
                    documents = contents.policies if place.path == POLICY else contents.documents
                    documents.append(Document(file, place, *read_toml(file, files[file])))
            except KnowledgeError as error:
                contents.problems += error.problems
                contents.unreadable_definitions |= {place.name} if place.path == DEFINITION else set()
        return contents

    def _add_table(self, sheet: Sheet, place: Place, kind: type[Entry]) -> None:
        self.tables.append(table := Table(sheet.file, place, []))
        for row in sheet.filled_rows():
            if sheet.has_stray_cells(row):
                advice = f"Put a text that holds {sheet.delimiter!r} in quotation marks."
                message = f"The row has more cells than the header names. {advice}"
                self.problems.append(Problem(sheet.file, row.line, message))
                continue
            values = {name: " ".join(cell.split()) for name, cell in sheet.values(row).items()}
            # A row with only a note is a comment.
            if any(values.get(name) for name in kind.columns.names):
                table.entries.append((row.line, kind.of(values)))

    def of_locale(self, locale: str) -> "Contents":
        return Contents(
            [table for table in self.tables if table.place.locale in ("", locale)],
            [document for document in self.documents if document.place.locale in ("", locale)],
            unreadable_definitions=self.unreadable_definitions,
            policies=[document for document in self.policies if document.place.locale in ("", locale)],
        )

    def without(self, problems: list[Problem]) -> "Contents":
        """The rows that have no problem, so that unfinished work can be tried out."""
        faulty = {(problem.file, problem.line) for problem in problems}
        tables = [
            table._replace(entries=[item for item in table.entries if (table.file, item[0]) not in faulty])
            for table in self.tables
        ]
        return Contents(tables, self.documents)

    def entries(self, kind: type[Kind]) -> list[Kind]:
        tables = [table for table in self.tables if table.place.kind is kind]
        return [entry for table in tables for _, entry in table.entries if isinstance(entry, kind)]

    def rows(self, name: str) -> Iterator[list[str]]:
        """The rows of a word table or of the placeholders, written as the built-in ones are."""
        for table in self.tables:
            for _, entry in table.entries if table.file in (name, f"{table.place.locale}/{name}") else ():
                if isinstance(entry, WordEntry):
                    spellings = " ".join(entry.keys()[1:])
                    yield [entry.standard, entry.word_class, spellings, entry.tolerance[:1].strip("0")]
                elif isinstance(entry, Placeholder):
                    yield [entry.text, " ".join(names_in(entry.definitions))]

    def documents_at(self, path: str, name: str) -> list[Document]:
        return [document for document in self.documents if document.place[:2] == (path, name)]
