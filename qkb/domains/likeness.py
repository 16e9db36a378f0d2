"""How likely one text is a mistyping of another, judged from the two alone."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple

from rapidfuzz.distance import OSA, Prefix

from qkb.casing import ROMAN_NUMERAL
from qkb.countries import country_names
from qkb.folding import pieces_of
from qkb.reference_tables import word_counts

SHORTEST_GUESSED = 4
ONLY_PUNCTUATION = 0.98
DOUBTFUL = 0.75
"""The highest confidence in a correction that, by default, is only to be suggested."""

# What an edit costs, in letters of its word. Two real values seldom differ by a swap or a doubled letter.
_SLIP, _GAP, _OTHER_LETTER = 0.7, 1.1, 1.3
_AT_WORD_EDGE = 1.3
_LEAST_CONTEXT, _MOST_CONTEXT = 5, 3
_TRUST_IN_CONTEXT = 0.85
_LONGEST_CODE = 6
_MARK = re.compile(r"(?<!\S)-(?=\d)|\d+(?:[.,/:]\d+)*|#(?!\s*\d)|[+%<>=*@$£€¥°−]|(?<=\b\w)-$|(?<=\b\w\w)-$")


class Form(NamedTuple):
    """A text as it is compared."""

    text: str
    words: list[str]
    key: str
    """The words, joined."""
    marks: str
    """Its numbers and signs. Texts that differ in these are different things: Depot 1 and Depot 2, C and C++."""


def form_of(text: str) -> Form:
    if text.isascii() and text.replace(" ", "").isalpha():
        words = text.upper().split()
        return Form(text, words, "".join(words), "")
    words = pieces_of(text.replace("&", " and "))
    return Form(text, words, "".join(words), " ".join(_MARK.findall(text)))


def most_edits(key: str) -> int:
    return 0 if len(key) < 3 else 1 if len(key) < 6 else 2 if len(key) < 12 else 3


def is_real_word(word: str) -> bool:
    """Whether a folded word is English, a country or a usual name."""
    return word in _real_words()


@cache
def _real_words() -> frozenset[str]:
    countries = (word for name in country_names().values() for word in pieces_of(name))
    names = (*word_counts("family_names"), *word_counts("given_names", 1, 3))
    return frozenset((*word_counts("english_words"), *names, *countries))


def likeness(typed: Form, value: Form, distance: int, is_known: Callable[[str], bool]) -> float:
    """From 0 to 1. `distance` is that of the keys, and `is_known` tells the words that may well be meant as typed."""
    if not distance:
        return ONLY_PUNCTUATION if value.key else 0
    letters = sum(len(word) for word in value.words if not word.isdigit()) if value.marks else len(value.key)
    if letters < SHORTEST_GUESSED:
        return 0
    loss, trust, is_doubtful = 0.0, 1.0, False
    reworded: list[str] = []
    for cost, typed_at, value_at in _edits(typed.key, value.key, distance):
        typed_word, typed_place = _word_at(typed.words, typed_at)
        word, place = _word_at(value.words, value_at)
        is_first, is_last = place == 0, place == len(word) - 1
        # A letter between two words belongs to the word of the text that has it.
        if cost == _GAP and len(typed.key) > len(value.key):
            word = _changed_word(value, value_at, typed)
            is_first, is_last = typed_place == 0, typed_place == len(typed_word) - 1
        elif cost == _GAP and len(typed.key) < len(value.key):
            typed_word = _changed_word(typed, typed_at, value)
        context = letters - len(word)
        is_meant = typed_word != word and (is_known(typed_word) or typed_word.isdigit())
        if _is_ordinal(word) or (_is_short_code(word) and (is_meant or context < _LEAST_CONTEXT)):
            return 0
        if is_meant or _may_be_code(word, value):
            trust, is_doubtful = min(trust, DOUBTFUL if context < _LEAST_CONTEXT else _TRUST_IN_CONTEXT), True
        if cost != _SLIP:
            # Berrysburg is not Ferrysburg, nor Greenville Gredville.
            is_doubtful = is_doubtful or is_first or word in reworded
            reworded.append(word)
            cost *= _AT_WORD_EDGE if is_first or is_last else 1
        # The other words agree, which vouches a little for this one.
        loss += cost / (max(len(word), len(typed_word)) + min(context / 3, _MOST_CONTEXT))
    if len(typed.words) != len(value.words):
        is_doubtful = is_doubtful or _has_lone_letter(typed, value) or _has_lone_letter(value, typed)
    return min(max(0, 1 - loss) * trust, DOUBTFUL if is_doubtful else 1)


def _edits(typed: str, value: str, distance: int) -> Iterator[tuple[float, int, int]]:
    """The cost of each edit on a shortest way, and its place in each key."""
    one = other = 0
    for left in reversed(range(distance)):
        same = Prefix.similarity(typed[one:], value[other:])
        one, other = one + same, other + same
        ways = [
            (_SLIP if one and typed[one : one + 1] == typed[one - 1] else _GAP, 1, 0),
            (_SLIP if other and value[other : other + 1] == value[other - 1] else _GAP, 0, 1),
            (_OTHER_LETTER, 1, 1),
        ]
        if typed[one : one + 2] == value[other : other + 2][::-1]:
            ways.insert(0, (_SLIP, 2, 2))
        for cost, step, other_step in ways:
            if OSA.distance(typed[one + step :], value[other + other_step :]) <= left:
                yield cost, one - (cost == _SLIP and step != other_step), other - (cost == _SLIP and step != other_step)
                one, other = one + step, other + other_step
                break


def _word_at(words: list[str], at: int) -> tuple[str, int]:
    """The word at a place in their key, and the place in that word."""
    for word in words:
        if at < len(word):
            return word, at
        at -= len(word)
    return words[-1], len(words[-1]) - 1


def _changed_word(shorter: Form, at: int, longer: Form) -> str:
    """The word that lacks a letter at this place: the one that ends there, unless the other text has that too."""
    before = _word_at(shorter.words, max(at - 1, 0))[0]
    return _word_at(shorter.words, at)[0] if before in longer.words else before


def _is_ordinal(word: str) -> bool:
    """Whether it tells one of a series from the next, as in Building A and Henry VII."""
    return len(word) == 1 or word.isdigit() or bool(ROMAN_NUMERAL.fullmatch(word))


def _is_short_code(word: str) -> bool:
    return len(word) < 3 or (len(word) <= SHORTEST_GUESSED and not is_real_word(word))


def _may_be_code(word: str, value: Form) -> bool:
    """A folded word is found in the text only if it is written in capitals."""
    return _is_short_code(word) or (len(word) <= _LONGEST_CODE and word in value.text and not is_real_word(word))


def _has_lone_letter(form: Form, other: Form) -> bool:
    """Vitamin C is more than Vitamin."""
    return any(len(word) < 3 and word not in other.words for word in form.words)
