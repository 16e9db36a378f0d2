"""The classic phonetic keys. They are bolder than match codes, and suit blocking more than deciding."""

from functools import lru_cache
from typing import Literal, get_args

from qkb.errors import KnowledgeError
from qkb.folding import pieces_of
from qkb.words import WORD_CACHE_SIZE

Method = Literal["soundex", "nysiis", "metaphone"]
METHODS: tuple[Method, ...] = get_args(Method)


def phonetic_key(value: str | None, method: Method) -> str | None:
    """A key for each word, separated by spaces; None if the text has no letter or digit.

    The methods know only Latin letters, so numbers and other scripts are their own keys.
    """
    if method not in METHODS:
        raise KnowledgeError(f"Unknown phonetic method {method!r}. Choose from: {', '.join(METHODS)}.")
    return " ".join([_word_key(piece, method) for piece in pieces_of(value or "")]) or None


@lru_cache(maxsize=WORD_CACHE_SIZE)
def _word_key(word: str, method: Method) -> str:
    import jellyfish

    if not (word.isascii() and word.isalpha()):
        return word
    encode = {"soundex": jellyfish.soundex, "nysiis": jellyfish.nysiis, "metaphone": jellyfish.metaphone}
    # Metaphone has no key for a word of silent letters, such as W.
    return encode[method](word) or word
