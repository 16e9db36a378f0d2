"""Where the built-in knowledge lies, and how its files are read."""

import csv
import tomllib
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


def read_records(path: Path) -> list[dict[str, str]]:
    """Each row by the header's names. Its missing trailing cells are empty."""
    with path.open(newline="", encoding="utf-8-sig") as file:
        return list(csv.DictReader(file, restval=""))
