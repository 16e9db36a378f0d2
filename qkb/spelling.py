"""Keys under which spellings of one word meet, from cautious to bold.

Soundex and Metaphone drop vowels, and so join Hall with Hill and Jon with Jane. These keys do that
only at their boldest. They take folded words, and leave digits and other scripts as they are.
"""

import re
from functools import lru_cache

from qkb.words import WORD_CACHE_SIZE

_SAME_SOUND = [
    (re.compile(spelling), sound)
    for spelling, sound in [
        (r"^MAC(?=[^AEIOUYHK]...)", "MC"),
        (r"^KN", "N"),
        (r"^WR", "R"),
        (r"PH", "F"),
        (r"CH(?=[RL])|CK|CQ|C(?![EIYHCKQZ])|C(?=C)", "K"),
        (r"(?<=[AEIOU])H$|(?<=JO)H(?=N)|(?<=^[JRW])H", ""),
        (r"(?<=M)P(?=S)|(?<=D)T$", ""),
        (r"(?<=.)Z", "S"),
        (r"(?<=[^AEIOU])EY$|(?<=..[^AEIOU])IE$|(?<=.)Y", "I"),
    ]
]
_DOUBLED_CONSONANT = re.compile(r"([B-DF-HJ-NP-TV-Z])\1+")
# The E of Greene and Clarke is silent; that of Hale is what tells it from Hall.
_SILENT_E = re.compile(r"(?:(?<=[AEIOU]{2}[B-DF-HJ-NP-TV-Z])|(?<=[B-DF-HJ-NP-TV-Z]{2}))E$")
_LONG_E = re.compile(r"(?:EA|EI|IE)(?=[^AEIOU])")
_FIRST_SYLLABLE = re.compile(r"[^AEIOU]*[AEIOU]+")
# One vowel between consonants, but not before a last S, where it tells Willis from Wiles.
_WEAK_VOWEL = re.compile(r"(?<=[^AEIOU])[AEIOU](?=[^AEIOU])(?!S$)")
_LATER_VOWELS = re.compile(r"(?<=.)[AEIOUHW_]")
_LOOKALIKES = str.maketrans("BDGJQVZCM", "PTKKKFSSN")


def _respell(word: str) -> str:
    for spelling, sound in _SAME_SOUND:
        word = spelling.sub(sound, word)
    return word


@lru_cache(maxsize=WORD_CACHE_SIZE)
def same_sound(word: str) -> str:
    """Ignores doubled consonants and letters that sound alike: Philip, Fillip. Keeps every vowel."""
    return _DOUBLED_CONSONANT.sub(r"\1", _respell(word)) if len(word) > 2 else word


@lru_cache(maxsize=WORD_CACHE_SIZE)
def similar_sound(word: str) -> str:
    """Also ignores a silent E and, in longer words, unstressed vowels: Larson, Larsen."""
    if len(word) <= 3:
        return word
    word = _DOUBLED_CONSONANT.sub(r"\1", _SILENT_E.sub("", _respell(word)))
    word = _LONG_E.sub("EE", word)
    first = _FIRST_SYLLABLE.match(word)
    if not first or (len(word) <= 5 and not word.endswith(("SEN", "SON"))):
        return word
    return first[0] + _WEAK_VOWEL.sub("_", word[first.end() :])


@lru_cache(maxsize=WORD_CACHE_SIZE)
def skeleton(word: str) -> str:
    """The first letter and the later consonants, with similar ones made equal."""
    consonants = _LATER_VOWELS.sub("", word)
    return _DOUBLED_CONSONANT.sub(r"\1", consonants[:1] + consonants[1:].translate(_LOOKALIKES))


def shorten(word: str, length: int) -> str:
    """The first letters. Numbers and other scripts stay whole: cut short they say too little."""
    return word[:length] if word.isascii() and not any(map(str.isdigit, word)) else word
