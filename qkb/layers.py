"""A locale as a stack of folders of plain files, in which a later folder adds to the earlier ones."""

import csv
import tomllib
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from qkb.errors import KnowledgeError

BUILT_IN = Path(__file__).parent / "data"
MANIFEST = "locale.toml"


@cache
def built_in_locales() -> tuple[str, ...]:
    return tuple(sorted(path.parent.name for path in BUILT_IN.glob(f"*/{MANIFEST}")))


def read_toml(path: Path) -> dict[str, Any]:
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except tomllib.TOMLDecodeError as error:
        raise KnowledgeError(f"{path}: {error}") from error


class Layers:
    """Folders from the most general to the most specific."""

    def __init__(self, folders: Sequence[Path]) -> None:
        self.folders = tuple(folders)
        self.settings: dict[str, Any] = {}
        for path in self.files(MANIFEST):
            self.settings |= read_toml(path)

    @classmethod
    def of_locale(cls, locale: str) -> "Layers":
        if locale not in built_in_locales():
            raise KnowledgeError(f"Unknown locale {locale!r}. Choose from: {', '.join(built_in_locales())}.")
        bases = read_toml(BUILT_IN / locale / MANIFEST).get("builds_on", [])
        return cls([BUILT_IN / name for name in [*bases, locale]])

    def files(self, name: str) -> list[Path]:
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
