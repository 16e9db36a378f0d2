"""Reduce text to what identifies it: upper-case letters and digits, without accents."""

import re
import unicodedata
from functools import lru_cache

_APOSTROPHES = "'`´‘’ʼʻ"
# Marks that Latin and Greek use as accents. The marks of other scripts are vowels, and stay.
_ACCENTS = range(0x300, 0x370)
_VARIATION_SELECTORS = range(0xFE00, 0xFE10)
_PIECE = re.compile(r"[0-9]+|[^0-9 ]+")


@lru_cache(maxsize=1 << 14)
def _fold_character(character: str) -> str:
    category = unicodedata.category(character)
    point = ord(character)
    if character in _APOSTROPHES or category == "Cf" or point in _ACCENTS or point in _VARIATION_SELECTORS:
        return ""
    if category == "Nd":
        return str(unicodedata.decimal(character))
    if category[0] not in "LMN":
        return " "
    plain = unicodedata.normalize("NFKC", character)
    if plain != character:
        return "".join(map(_fold_character, plain))
    script = unicodedata.name(character, "").partition(" ")[0]
    if script == "LATIN":
        from anyascii import anyascii

        return "".join(filter(str.isalnum, anyascii(character))).upper() or character
    if script == "GREEK":
        character = unicodedata.normalize("NFD", character)[0]
    # Other scripts are not transliterated: 王 and 汪 are two names, but both would be WANG.
    return character.upper()


_ASCII = {point: _fold_character(chr(point)) or None for point in range(128) if not chr(point).isalnum()}


def fold(text: str) -> str:
    """Apostrophes and accents vanish; other punctuation becomes a space."""
    if text.isascii():
        return text.translate(_ASCII).upper()
    return "".join(map(_fold_character, text))


def key_of(text: str) -> str:
    """The form under which tables list a word or phrase: `St. Mary's` gives STMARYS."""
    return text.upper() if text.isalnum() and text.isascii() else fold(text).replace(" ", "")


def latin_key(text: str) -> str:
    """`key_of` with Cyrillic and Greek spelled in Latin letters. For look-ups, never for match codes."""
    key = key_of(text)
    if key.isascii() or not all("\u0370" <= letter <= "\u052f" for letter in key):
        return key
    from anyascii import anyascii

    return key_of(anyascii(text))


def pieces_of(text: str) -> list[str]:
    """Folded runs of letters and of digits: `Depot-12b` gives DEPOT, 12, B."""
    return _PIECE.findall(fold(text))


def join_pieces(pieces: list[str]) -> str:
    """Join so that spacing does not count, except between numbers: 1 2 is not 12."""
    joined: list[str] = []
    for piece in filter(None, pieces):
        if joined and piece[0].isdigit() and joined[-1][-1].isdigit():
            joined.append("-")
        joined.append(piece)
    return "".join(joined)
