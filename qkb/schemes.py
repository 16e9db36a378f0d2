"""Schemes: lists that give variant spellings their standard."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cached_property

from qkb.errors import KnowledgeError
from qkb.phrases import Phrases, scheme_key

# Combining marks and the vowel signs of Indic scripts and Thai belong to their word, though \w omits them.
_LETTER = r"[\w\u0300-\u036f\u0900-\u0963\u0966-\u0eff]"
_WORD_OR_SIGN = re.compile(rf"{_LETTER}+(?:(?:['’]|(?<=\d)[.,](?=\d)){_LETTER}+)*|\S")


class Scheme:
    """Values compare without case or spacing. An empty standard removes the value."""

    def __init__(self, pairs: Iterable[tuple[str, str]]) -> None:
        self._standards: dict[str, str] = {}
        for value, standard in pairs:
            key, standard = scheme_key(value), standard.strip()
            if key and self._standards.setdefault(key, standard) != standard:
                raise KnowledgeError(
                    f"The scheme gives {value!r} two standards: {self._standards[key]!r} and {standard!r}."
                )

    def __len__(self) -> int:
        return len(self._standards)

    @cached_property
    def _phrases(self) -> Phrases[str]:
        # A standard stands for itself, or Acme -> Acme Tools would make Acme Tools Tools.
        settled = [(standard, standard) for standard in self._standards.values() if " " in standard]
        return Phrases([*settled, *self._standards.items()], _WORD_OR_SIGN, scheme_key)

    def apply(self, value: str | None, by_word: bool = False) -> str | None:
        """The value with what the scheme lists replaced, and the rest as it was; None if nothing is left."""
        if value is None:
            return None
        if (whole := self._standards.get(scheme_key(value))) is not None:
            return whole or None
        if not by_word:
            return value
        text, done, removed = "", 0, False
        for start, end, standard in self._phrases.find(value):
            if value[end : end + 1] == "." and standard.endswith("."):
                end += 1
            before = value[done : max(start, done)]
            text += before + _spaced(standard, (text + before)[-1:], value[end : end + 1])
            done, removed = end, removed or not standard
        text += value[done:]
        return (" ".join(text.split()).replace(" ,", ",") or None) if removed else text


def _spaced(standard: str, before: str, after: str) -> str:
    """Keeps a word that replaces a sign apart from its neighbours: R&D gives R and D."""

    def touch(left: str, right: str) -> bool:
        return all(side and unicodedata.category(side)[0] in "LMN" for side in (left, right))

    if not standard:
        return " " * touch(before, after)
    return " " * touch(before, standard[0]) + standard + " " * touch(standard[-1], after)
