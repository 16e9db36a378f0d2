"""Any text: a product, a description, a label."""

import unicodedata
from collections.abc import Callable, Mapping
from typing import NamedTuple

from qkb.analysis import Analysis
from qkb.definition import Definition
from qkb.folding import pieces_of
from qkb.spelling import same_sound, shorten, skeleton
from qkb.terms import Term, by_shape

_NOISE_WORDS = frozenset({"THE", "AND", "OF"})
# Shorter words are often codes, in which every letter counts.
_SHORTEST_RESPELLED = 5


class TextKey(NamedTuple):
    words: str


def _ignore_noise(key: TextKey) -> TextKey:
    return TextKey(" ".join([word for word in key.words.split() if word not in _NOISE_WORDS]) or key.words)


def _ignore_order(key: TextKey) -> TextKey:
    """Numbers keep theirs: 2 x 4 is not 4 x 2."""
    words = key.words.split()
    return TextKey(" ".join(sorted(words, key=lambda word: "" if word.isdigit() else word)))


def _each_long_word(change: Callable[[str], str]) -> Callable[[TextKey], TextKey]:
    return lambda key: TextKey(
        " ".join([change(word) if len(word) >= _SHORTEST_RESPELLED else word for word in key.words.split()])
    )


class Text(Definition[TextKey]):
    title = "Text"
    tokens = ("text",)
    catch_all = "text"

    def terms(self, value: str) -> list[Term]:
        return [by_shape(word, "text") for word in self._split(self.with_aliases(value))]

    def _analyze(self, value: str) -> Analysis:
        words = value.split()
        pattern = "".join(["9" if word.isdigit() else "?" for word in words])
        return Analysis({"text": " ".join(words) or None}, pattern, 1.0)

    def _standardize(self, value: str) -> str:
        return unicodedata.normalize("NFC", value)

    def _strictest_key(self, value: str) -> TextKey | None:
        pieces = pieces_of(value)
        return TextKey(" ".join(pieces)) if pieces else None

    def _loosening_steps(self) -> Mapping[int, Callable[[TextKey], TextKey]]:
        return {
            90: _ignore_noise,
            85: _each_long_word(same_sound),
            80: _ignore_order,
            70: _each_long_word(skeleton),
            60: _each_long_word(lambda word: shorten(word, 4)),
            50: lambda key: TextKey(" ".join([shorten(word, 3) for word in key.words.split()])),
        }
