"""A locale as a stack of folders of plain files, in which a later folder adds to the earlier ones."""

import csv
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from qkb.built_in import BUILT_IN, MANIFEST, built_in_locales, read_toml
from qkb.errors import KnowledgeError
from qkb.own.contents import Contents


class Layers:
    """Folders from the most general to the most specific, and on top of them the user's own knowledge."""

    def __init__(self, folders: Sequence[Path], own: Contents | None = None) -> None:
        self.own = own or Contents()
        self.folders = tuple(folders)
        self.settings: dict[str, Any] = {}
        for path in self.files(MANIFEST):
            self.settings |= read_toml(path)

    @classmethod
    def of_locale(cls, locale: str, own: Contents | None = None) -> "Layers":
        if locale not in built_in_locales():
            raise KnowledgeError(f"Unknown locale {locale!r}. Choose from: {', '.join(built_in_locales())}.")
        bases = read_toml(BUILT_IN / locale / MANIFEST).get("builds_on", [])
        return cls([BUILT_IN / name for name in [*bases, locale]], own and own.of_locale(locale))

    def files(self, name: str) -> list[Path]:
        """The built-in files of this name."""
        return [folder / name for folder in self.folders if (folder / name).is_file()]

    def rows(self, name: str, width: int) -> Iterator[list[str]]:
        """A CSV table's rows from every layer, without headers. Missing trailing cells are empty."""
        for path in self.files(name):
            with path.open(newline="", encoding="utf-8-sig") as file:
                reader = csv.reader(file)
                next(reader, None)
                for row in reader:
                    if len(row) == width:
                        yield row
                    elif len(row) > width:
                        raise KnowledgeError(f"{path}, line {reader.line_num}: more than {width} cells.")
                    elif row:
                        yield row + [""] * (width - len(row))
        for row in self.own.rows(name):
            yield (row + [""] * width)[:width]
