"""Proper case for names of people, places and firms."""

import re
from functools import lru_cache

from qkb.words import WORD_CACHE_SIZE

# Combining accents belong to the letter before them.
_LETTERS = re.compile(r"(?:[^\W\d_][\u0300-\u036f]*)+")
_ORDINAL = re.compile(r"\d+(?:ST|ND|RD|TH)\W*", re.IGNORECASE)


def _capitalize(run: re.Match[str]) -> str:
    letters, before = run[0], run.string[: run.start()]
    if before.endswith(("'", "’")) and before[:-1].isalpha() and (len(before) > 2 or len(letters) == 1):
        # O'Neil and D'Arcy, but Macy's and Ja'nelle.
        return letters.lower()
    if len(letters) > 3 and letters[:2].upper() == "MC":
        return "Mc" + letters[2:].capitalize()
    return letters.capitalize()


def is_mixed_case(text: str) -> bool:
    return not (text.isupper() or text.islower())


@lru_cache(maxsize=WORD_CACHE_SIZE)
def proper_case(word: str) -> str:
    """A word typed in mixed case, such as DeVito, is trusted, unless caps lock inverted it."""
    if _ORDINAL.fullmatch(word):
        return word.lower()
    if any(map(str.isdigit, word)):
        return word
    if is_mixed_case(word) and not (word[0].islower() and word[1:].isupper()):
        return word
    return _LETTERS.sub(_capitalize, word)
