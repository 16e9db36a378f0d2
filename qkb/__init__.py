"""The Quality Knowledge Base: parse, standardize and make match codes. Text in, text out.

kb = qkb.load("en_US")
kb["name"].standardize("VASK, OREN")  # "Oren Vask"
"""

from functools import cache, lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

from qkb.errors import KnowledgeError, Problem
from qkb.sensitivity import DEFAULT_SENSITIVITY, SENSITIVITIES

if TYPE_CHECKING:
    from qkb.knowledge import KnowledgeBase

__all__ = ["DEFAULT_SENSITIVITY", "SENSITIVITIES", "KnowledgeError", "Problem", "check", "load", "locales"]


def locales() -> tuple[str, ...]:
    """The names that `load` accepts."""
    from qkb.built_in import built_in_locales

    return built_in_locales()


def load(locale: str = "en_US", knowledge: str | Path | None = None) -> "KnowledgeBase":
    """The knowledge base of a locale, with the user's folder `knowledge` on top.

    Built-in tables are read when a value first needs them. The folder is read and checked at once, and
    again whenever its files have changed; a broken one raises KnowledgeError with all its `problems`.
    """
    if not knowledge:
        return _built_in(locale)
    from qkb.own.folder import stamp

    folder = Path(knowledge).absolute()
    return _layered(locale, folder, stamp(folder))


def check(knowledge: str | Path, locale: str = "en_US") -> list[Problem]:
    """What keeps a knowledge folder from loading, by file and line."""
    try:
        load(locale, knowledge)
    except KnowledgeError as error:
        return list(error.problems) or [Problem(str(knowledge), 0, str(error))]
    return []


@cache
def _built_in(locale: str) -> "KnowledgeBase":
    from qkb.knowledge import KnowledgeBase

    return KnowledgeBase(locale)


@lru_cache(maxsize=8)
def _layered(locale: str, folder: Path, stamp: object) -> "KnowledgeBase":
    from qkb.knowledge import KnowledgeBase
    from qkb.own.contents import Contents
    from qkb.own.folder import read_files

    kb = KnowledgeBase(locale, Contents.read(read_files(folder)))
    try:
        kb.check()
    except KnowledgeError as error:
        raise KnowledgeError.of(error.problems, f"The knowledge folder {folder} cannot be used.") from None
    return kb
