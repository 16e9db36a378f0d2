"""Words, and the tables that give each its class and standard form."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from qkb.folding import key_of
from qkb.layers import Layers

COMMA = ","
UNKNOWN = "?"
PUNCTUATION = "-"
WORD_CACHE_SIZE = 1 << 17


@dataclass(slots=True)
class Word:
    text: str
    """As typed."""
    key: str
    """Folded, without punctuation."""
    kind: str
    """Its class: one character of the value's pattern."""
    standard: str = ""
    """The table's form, if a table lists the word."""


class WordCache(dict[str, Word]):
    """Classifies each text once. With many words it is quicker than `lru_cache`, which keeps an order."""

    def __init__(self, classify: Callable[[str], Word]) -> None:
        self._classify = classify

    def __missing__(self, text: str) -> Word:
        if len(self) >= WORD_CACHE_SIZE:
            self.clear()
        word = self[text] = self._classify(text)
        return word


class Entry(NamedTuple):
    standard: str
    kind: str


def join_words(texts: Iterable[str]) -> str:
    return " ".join(texts).replace(" ,", ",")


class WordTable:
    """The file words/NAME.csv of every layer: standard form, class, other spellings, tolerance.

    A word with a tolerance is also recognised with up to that many typing errors.
    """

    def __init__(self, layers: Layers, *names: str) -> None:
        self.entries: dict[str, Entry] = {}
        self._tolerances: dict[str, int] = {}
        for name in names:
            for standard, kind, spellings, tolerance in layers.rows(f"words/{name}.csv", 4):
                keys = [key_of(text) for text in (standard, *spellings.split())]
                self.entries |= dict.fromkeys(keys, Entry(standard, kind))
                if tolerance:
                    self._tolerances[max(keys, key=len)] = int(tolerance)
        self._tolerant: dict[str, list[str]] = {}
        for key in self._tolerances:
            self._tolerant.setdefault(key[0], []).append(key)

    def find(self, key: str) -> Entry | None:
        if key in self.entries:
            return self.entries[key]
        if len(key) < 5 or key[0] not in self._tolerant:
            return None
        from rapidfuzz.distance import OSA

        for known in self._tolerant[key[0]]:
            # A changed ending makes another word (Streeter, Americana), not a typing error.
            if (known[-1] == key[-1] or known[:-1] == key) and OSA.distance(key, known) <= self._tolerances[known]:
                return self.entries[known]
        return None
