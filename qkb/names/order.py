"""Notice a family name where a given or middle name usually stands: Vask Oren, Ana Lopez Garcia."""

import re
from collections.abc import Callable
from functools import lru_cache

from qkb.names.counts import PersonalNames
from qkb.words import UNKNOWN, WORD_CACHE_SIZE, Word

GIVEN, FAMILY = "F", "L"
_TITLES, _SUFFIXES = "[PM]*", "(?:,?[GSMsgV])*,?"
_MAYBE_REVERSED = re.compile(rf"{_TITLES}(\?)F[FI]?{_SUFFIXES}")
_MAYBE_DOUBLE_FIRST = re.compile(rf"{_TITLES}(\?)\?F[FI]?{_SUFFIXES}")
_MAYBE_DOUBLE = re.compile(rf"(?:{_TITLES}[F?I][F?IN]*?|P+)(\?)(I|Y*)[?F]{_SUFFIXES}")
# A title or a degree just where the family name should be: Tom Alderman; Herr, Ada; Chidi Mba.
_MAYBE_NO_TITLE = re.compile(rf"{_TITLES}(?:[F?I][FI]*([PS]){_SUFFIXES}|([PS]),[F?I].*)")
_GENERATION_FIRST = re.compile("[PM]*(G)&?P?[F?IY]")
_ALWAYS_TITLES = ("MISS", "SIR", "HON", "MD")
# How many times likelier the reversed order must be, as far fewer names are written that way.
_REVERSAL_ODDS = 5000
_UNLISTED = 0.1
_NEVER_A_MIDDLE_NAME = 0.02

_Check = Callable[["NameOrder", str, list[Word], int], str | None]


class NameOrder:
    def __init__(self, names: PersonalNames) -> None:
        self._names = names
        self._given_odds = lru_cache(maxsize=WORD_CACHE_SIZE)(self._work_out_given_odds)

    def refine(self, words: list[Word], pattern: str) -> str:
        """The pattern, with L for such a family name, and Y for an initial that is really a particle."""
        for check, at in _checks(pattern):
            if refined := check(self, pattern, words, at):
                return refined
        return pattern

    def lost_apostrophe(self, after_o: str) -> bool:
        """Whether an O before this word is that of O'Brien rather than an initial."""
        return self._names.is_common_family_name("O" + after_o)

    def _work_out_given_odds(self, key: str) -> float:
        names = self._names
        return (names.given_frequency(key) or _UNLISTED) / (names.family_frequency(key) or _UNLISTED)

    def _irish_o(self, pattern: str, words: list[Word], at: int) -> str | None:
        if words[at].text in ("O", "o") and self.lost_apostrophe(words[at + 1].key):
            return f"{pattern[:at]}Y{pattern[at + 1 :]}"
        return None

    def _no_generation(self, pattern: str, words: list[Word], at: int) -> str | None:
        """Before the name, Sr. is Sister or Señor, and JR two initials."""
        word = words[at]
        are_initials = word.text == "JR" or (word.text == "SR" and at > 0)
        if not are_initials and word.key != "SR":
            return None
        return self.refine(words, f"{pattern[:at]}{'I' if are_initials else 'P'}{pattern[at + 1 :]}")

    def _no_title(self, pattern: str, words: list[Word], at: int) -> str | None:
        word = words[at]
        if "." in word.text or word.key in _ALWAYS_TITLES or not self._names.is_family_name(word.key):
            return None
        return f"{pattern[:at]}{UNKNOWN}{pattern[at + 1 :]}"

    def _reversed(self, pattern: str, words: list[Word], at: int) -> str | None:
        first, second = words[at].key, words[at + 1].key
        # Two given names in a row are far likelier than a middle name and a family name that look so.
        odds = self._given_odds(second) / self._given_odds(first)
        if pattern[at + 2 : at + 3] == GIVEN:
            odds *= self._given_odds(words[at + 2].key)
        if odds > _REVERSAL_ODDS and self._given_odds(first) <= 1 and self._given_odds(second) > 10:
            return f"{pattern[:at]}{FAMILY}{pattern[at + 1 :]}"
        return None

    def _double_first(self, pattern: str, words: list[Word], at: int) -> str | None:
        keys = [word.key for word in words[at : at + 2]]
        if all(self._names.is_spanish_family_name(key) and self._given_odds(key) < 1 for key in keys):
            return (
                f"{pattern[:at]}{FAMILY * 2}{pattern[at + 2 :]}" if self._given_odds(words[at + 2].key) > 10 else None
            )
        return None

    def _double(self, pattern: str, words: list[Word], at: int) -> str | None:
        names, first, second = self._names, words[at].key, words[at + 1]
        spanish = names.is_spanish_family_name(first) and self._given_odds(first) < 1
        if second.kind == "I":
            return f"{pattern[:at]}{FAMILY}Y{pattern[at + 2 :]}" if second.text == "y" else None
        if spanish and (second.kind == "Y" or names.is_spanish_family_name(second.key)):
            return f"{pattern[:at]}{FAMILY}{pattern[at + 1 :]}"
        # One family name before the last may be a middle name, unless there is a middle name already.
        has_middle = at > 1 and pattern[at - 2] in "F?I" and pattern[at - 1] in "FI" and "F" in pattern[:at]
        if has_middle and second.kind == UNKNOWN and self._given_odds(first) < _NEVER_A_MIDDLE_NAME:
            return f"{pattern[:at]}{FAMILY}{pattern[at + 1 :]}"
        return None


@lru_cache(maxsize=1 << 13)
def _checks(pattern: str) -> tuple[tuple[_Check, int], ...]:
    """What is worth checking, and at which word. For the commonest patterns that is nothing."""
    checks: list[tuple[_Check, int]] = []
    if match := _GENERATION_FIRST.match(pattern):
        checks.append((NameOrder._no_generation, match.start(1)))
    if match := _MAYBE_REVERSED.fullmatch(pattern):
        checks.append((NameOrder._reversed, match.start(1)))
    if match := _MAYBE_DOUBLE_FIRST.fullmatch(pattern):
        checks.append((NameOrder._double_first, match.start(1)))
    if match := _MAYBE_DOUBLE.fullmatch(pattern):
        checks.append((NameOrder._double, match.start(1)))
    if match := _MAYBE_NO_TITLE.fullmatch(pattern):
        checks.append((NameOrder._no_title, max(match.start(1), match.start(2))))
    checks += [(NameOrder._irish_o, at) for at in range(1, len(pattern) - 1) if pattern[at] == "I"]
    return tuple(checks)
