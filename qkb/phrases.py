"""Find listed words and phrases in a text, the longest first."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from typing import Generic, TypeVar

Meaning = TypeVar("Meaning")


def caseless(text: str) -> str:
    """The text without its case, its spacing, or the way that its accents are encoded."""
    plain = text.lower() if text.isascii() else unicodedata.normalize("NFC", text.casefold())
    return " ".join(plain.split())


class Phrases(Generic[Meaning]):
    """Of two entries with the same words, the later one counts."""

    def __init__(
        self, entries: Iterable[tuple[str, Meaning]], word: re.Pattern[str], key: Callable[[str], str]
    ) -> None:
        self._word, self._key = word, key
        self._meanings = {(*map(key, word.findall(phrase)),): meaning for phrase, meaning in entries}
        self._longest: dict[str, int] = {}
        for keys in filter(None, self._meanings):
            self._longest[keys[0]] = max(len(keys), self._longest.get(keys[0], 0))

    def find(self, text: str) -> Iterator[tuple[int, int, Meaning]]:
        """The start, end and meaning of each phrase, from the left and without overlaps."""
        keys = (*map(self._key, self._word.findall(text)),)
        if self._longest.keys().isdisjoint(keys):
            return
        words = list(self._word.finditer(text))
        start = 0
        while start < len(keys):
            for end in range(min(start + self._longest.get(keys[start], 0), len(keys)), start, -1):
                if keys[start:end] in self._meanings:
                    yield words[start].start(), words[end - 1].end(), self._meanings[keys[start:end]]
                    start = end
                    break
            else:
                start += 1


def scheme_key(text: str) -> str:
    return caseless(text).replace("’", "'")
