"""Upper, lower and proper case for names of people, places and firms."""

import re
from functools import cache, lru_cache
from typing import Literal, get_args

from qkb.built_in import BUILT_IN
from qkb.errors import KnowledgeError
from qkb.layers import Layers
from qkb.words import WORD_CACHE_SIZE

Case = Literal["upper", "lower", "proper"]
CASES: tuple[Case, ...] = get_args(Case)

# Combining accents belong to the letter before them.
_LETTERS = re.compile(r"(?:[^\W\d_][\u0300-\u036f]*)+")
_ORDINAL = re.compile(r"\d+(?:ST|ND|RD|TH|'?S)\W*", re.IGNORECASE)
_WORD = re.compile(r"\S+")
# Numerals from L up are more often words: Li, Di, Mix.
ROMAN_NUMERAL = re.compile(r"X{0,3}(?:IX|IV|V?I{0,3})")
_NUMERALS_THAT_ARE_NAMES = ("VI", "XI")
_CONSONANTS = re.compile(r"[B-DF-HJ-NP-TV-XZ]{2,5}")
_LETTERS_WITH_AMPERSAND = re.compile(r"\W*\w{1,2}&\w{1,2}\W*")
_DELIBERATE_CAPITALS = re.compile(r"(?:[a-z]|[A-Z][a-z]+)(?:[A-Z][a-z]+)+")
_WEB_ADDRESS = re.compile(r"\w@\w|://|^www\.", re.IGNORECASE)
_DOTTED_I_LANGUAGES = ("tr", "az")
_MAC_NAME, _SMALL_WORD = "M", "W"


@cache
def _listed(kind: str) -> dict[str, str]:
    """The words of one class of words/casing.csv, by their upper-case forms."""
    rows = Layers([BUILT_IN / "en"]).rows("words/casing.csv", 4)
    return {standard.upper(): standard for standard, row_kind, _, _ in rows if row_kind == kind}


def _upper(text: str, dotted_i: bool) -> str:
    return (text.replace("i", "İ") if dotted_i else text).upper()


def _lower(text: str, dotted_i: bool) -> str:
    # Python would turn İ into an i and a second, combining dot.
    text = text.replace("I\u0307", "İ")
    return (text.replace("I", "ı") if dotted_i else text).replace("İ", "i").lower()


def _capitalize(letters: str, dotted_i: bool = False) -> str:
    if len(letters) > 3 and letters[:2].upper() == "MC":
        return "Mc" + _capitalize(letters[2:], dotted_i)
    if letters[:3].upper() == "MAC" and (name := _listed(_MAC_NAME).get(letters.upper())):
        return name
    first = "İ" if dotted_i and letters[0] == "i" else letters[0].title()
    # Whether a sigma is final depends on the letter before it, so that letter is lowered too.
    return first + _lower(letters, dotted_i)[1:]


def _follows_apostrophe(run: re.Match[str]) -> bool:
    """True in Macy's, Ja'nelle and I'll, but not in O'Neil and D'Arcy."""
    before = run.string[: run.start()]
    if not (before.endswith(("'", "’")) and before[-2:-1].isalpha()):
        return False
    return before[-3:-2].isalpha() or len(run[0]) == 1 or before[-2] in "Ii"


def is_mixed_case(text: str) -> bool:
    # Upper-case German often keeps its ß.
    return not (text.replace("ß", "").isupper() or text.islower())


@lru_cache(maxsize=WORD_CACHE_SIZE)
def proper_case(word: str) -> str:
    """A word typed in mixed case, such as DeVito, is trusted, unless caps lock inverted it."""
    if _ORDINAL.fullmatch(word):
        return word.lower()
    if any(map(str.isdigit, word)):
        return word
    # Mcdonald and O'neil are what a spreadsheet makes of capitals, and no one's choice.
    by_spreadsheet = word.startswith(("Mc", "O'", "O’")) and word[1:].islower()
    if is_mixed_case(word) and not by_spreadsheet and not (word[0].islower() and word[1:].isupper()):
        return word
    return _LETTERS.sub(lambda run: _lower(run[0], False) if _follows_apostrophe(run) else _capitalize(run[0]), word)


def fixed_form(letters: str) -> str | None:
    """How a known acronym or abbreviation is always written: NASA, PhD, Ltd."""
    return _listed("A").get(letters.upper())


@lru_cache(maxsize=WORD_CACHE_SIZE)
def _proper_word(word: str, first: bool, last: bool, dotted_i: bool) -> str:
    if _ORDINAL.fullmatch(word) or _WEB_ADDRESS.search(word):
        return word.lower()
    if _LETTERS_WITH_AMPERSAND.fullmatch(word):
        return _upper(word, dotted_i)
    if not (first or last) and word.upper() in _listed(_SMALL_WORD):
        return word.lower()

    def recase(run: re.Match[str]) -> str:
        letters, upper = run[0], _upper(run[0], dotted_i)
        if _follows_apostrophe(run):
            return _lower(letters, dotted_i)
        if fixed := fixed_form(upper):
            return fixed
        beside_digit = any(map(str.isdigit, word[max(run.start() - 1, 0) : run.end() + 1]))
        is_numeral = ROMAN_NUMERAL.fullmatch(upper) and not (first and upper in _NUMERALS_THAT_ARE_NAMES)
        if is_numeral or _CONSONANTS.fullmatch(upper) or (beside_digit and len(letters) <= 3):
            return upper
        return letters if _DELIBERATE_CAPITALS.fullmatch(letters) else _capitalize(letters, dotted_i)

    return _LETTERS.sub(recase, word)


def change_case(value: str | None, case: Case, language: str = "") -> str | None:
    """Only the case changes. With the language `tr` or `az`, i pairs with İ and ı with I."""
    if case not in CASES:
        raise KnowledgeError(f"Unknown case {case!r}. Choose from: {', '.join(CASES)}.")
    if not value:
        return value
    dotted_i = language.lower().replace("-", "_").partition("_")[0] in _DOTTED_I_LANGUAGES
    if case != "proper":
        return _upper(value, dotted_i) if case == "upper" else _lower(value, dotted_i)
    start, end = len(value) - len(value.lstrip()), len(value.rstrip())
    return _WORD.sub(lambda word: _proper_word(word[0], word.start() == start, word.end() == end, dotted_i), value)
