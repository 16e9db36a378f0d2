"""Whether words name a person or an organization.

Two accounts of the words are weighed. A person is given names and a family name, each as frequent
as the public counts say. An organization is any mix of English words, names and coinages. A word
that no table has is judged by its runs of three letters.
"""

import math
import re
from functools import lru_cache
from typing import NamedTuple

from qkb.folding import key_of, latin_key
from qkb.layers import Layers
from qkb.names.counts import PersonalNames
from qkb.reference_tables import word_counts
from qkb.words import WORD_CACHE_SIZE, WordTable

# Classes of words/organization_signs.csv.
_SURE_WORD, _LIKELY_WORD, _BRAND = "O", "o", "B"
_WORD = re.compile(r"[^\s,/()\"“”]+")
_NICKNAME = re.compile(r'(?<=\w )(?:"[^"]*"|“[^“”]*”|\([^()]*\))(?= \w)')
_SURE_SHAPE = re.compile(
    r"\w['’][sS]\b(?!-)|\.(?:com|net|org|io)\b|[®™!+]|公司|会社|會社|集团|銀行|银行|大学|病院|医院|주식회사|شركة",
    re.IGNORECASE,
)
_REMARK = re.compile(r" [-–] | \(")
_AT_LAW = re.compile(r"\batt\w+\.? at law\b", re.IGNORECASE)
_INNER_CAPITAL = re.compile(r"(?!Ma?c|Fitz|Van|Von|Del|Des|St|San)[A-Z][a-z]{2,}[A-Z]|[a-z][A-Z][a-z]")
_INITIALS = re.compile(r"(?:\w\.-?)+\w?")
_NO_VOWEL = re.compile("[^AEIOUY]{3,}")
_KEYBOARD_NOISE = re.compile(r"^[B-DF-HJ-NP-TV-Z]{5,}$|ASDF|QWER|ZXCV|HJKL|[B-DF-HJ-NP-TV-XZ]{7}|([A-Z])\1{3}")
_REMARK_WORDS = re.compile("IS|WAS|ARE|WERE|BEEN|HAS|HAVE|NOT?|YES|PLEASE|THIS|THAT|DOES|CALL|SEE|TRUE|FALSE")
# All per million words.
_UNLISTED = 0.05
_LIKELY_WORD_FREQUENCY = 1500
# Names are seldom made of the commonest words (per, will, soon), whatever their share of English text.
_MOST_FREQUENT_WORD = 40
_FREQUENT = 100
_INITIAL_FREQUENCY = 20_000
# The shares of an organization's words that are family names and given names.
_FAMILY_SHARE, _GIVEN_SHARE = 0.15, 0.04
_REVERSED_SHARE = 0.05
_CLEAR = 8.0


class _Frequencies(NamedTuple):
    given: float
    family: float
    in_organization: float


class OrganizationOdds:
    def __init__(self, layers: Layers) -> None:
        self._names = PersonalNames(layers)
        self._name_words = WordTable(layers, "name").entries
        self._legal_forms = WordTable(layers, "legal_forms").entries
        self._abbreviations = WordTable(layers, "organization")
        self._signs = WordTable(layers, "organization_signs").entries
        self._frequencies = lru_cache(maxsize=WORD_CACHE_SIZE)(self._look_up)
        self._sign = lru_cache(maxsize=WORD_CACHE_SIZE)(self._work_out_sign)

    def has_sure_sign(self, value: str) -> bool:
        """A legal form, a word such as Hospital, a known brand, or a shape that no person's name has."""
        if _SURE_WORD in map(self._sign, _WORD.findall(value)):
            return True
        return self.has_firm_shape(value) or self.has_legal_form(value)

    def has_firm_word(self, value: str) -> bool:
        """A word that speaks for an organization, which a mere shape such as Ada's or Hello! does not."""
        signs = set(map(self._sign, _WORD.findall(value)))
        return bool(signs & {_SURE_WORD, _LIKELY_WORD}) or self.is_brand(value) or self.has_legal_form(value)

    def has_personal_words(self, value: str) -> bool:
        """A title, or a listed given name or an initial with a listed family name; or a frequent given name."""
        words = _WORD.findall(value)
        keys = list(map(latin_key, words))
        if len(keys) == 1:
            return self._names.given_frequency(keys[0]) >= _FREQUENT and self._names.is_given_name(keys[0])
        if any(self._kind(word) in ("P", "M") for word in words[:1]):
            return True
        if any(self._names.is_given_name(key) and self._names.given_frequency(key) > 1 for key in keys):
            return True
        given = [at for at, key in enumerate(keys) if len(key) == 1 or self._names.given_frequency(key) > 1]
        return any(self._names.is_family_name(key) and given not in ([], [at]) for at, key in enumerate(keys))

    def has_firm_shape(self, value: str) -> bool:
        return bool(_SURE_SHAPE.search(value)) or self.is_brand(value)

    def is_brand(self, value: str) -> bool:
        entry = self._signs.get(key_of(value))
        return bool(entry and entry.kind == _BRAND)

    def _work_out_sign(self, word: str) -> str:
        key = key_of(word)
        if (form := self._legal_forms.get(key)) and form.kind == "L":
            return _SURE_WORD
        if key not in self._signs and not self._names.is_family_name(key):
            entry = self._abbreviations.find(key)
            key = key_of(entry.standard) if entry else key
        sign = self._signs[key].kind if key in self._signs else ""
        # Mercado and Council are family names too.
        return _LIKELY_WORD if sign == _SURE_WORD and self._names.is_common_family_name(key) else sign

    def has_legal_form(self, value: str) -> bool:
        """At the end, or before a dash or bracket that begins a remark."""
        words = _REMARK.split(value)[0].replace(",", " ").split()
        for count in range(1, min(len(words), 5)):
            ending = words[-count:]
            key = key_of("".join(ending))
            if key in self._legal_forms and (count == 1 or len(key) > 3):
                return len(key) > 3 or not self._may_end_a_person(words, key)
        return False

    def _may_end_a_person(self, words: list[str], key: str) -> bool:
        """PA is a degree too, SA may be initials (Vask, S.A.), and Sá and Asa are names."""
        if self._legal_forms[key].kind != "l" or key == "PC":
            return False
        if key in self._name_words:
            return "&" not in words
        if words[-1].istitle() and words[-1].isalpha() and self._names.is_family_name(key):
            return True
        return len(words) == 2 and self._names.family_frequency(key_of(words[0])) >= _FREQUENT

    def log_odds(self, value: str) -> float:
        """Above 0 for an organization, below 0 for a person."""
        if self.has_sure_sign(value):
            return _CLEAR
        plain = _AT_LAW.sub("Esq", _NICKNAME.sub("", value))
        words = [word for word in _WORD.findall(plain) if word == "&" or key_of(word)]
        names, odds = self._without_titles(words)
        if any(character.isdigit() for word in names for character in word):
            return _CLEAR
        joints = [at for at, word in enumerate(names) if self._kind(word) == "&"]
        if joints:
            return odds + self._odds_of_pair(names[: joints[0]], names[joints[0] + 1 :], "," in value)
        return odds + self._odds_of_names(names, "," in value) if names else odds

    def _kind(self, word: str) -> str:
        entry = self._name_words.get(key_of(word))
        return "&" if word == "&" else entry.kind if entry else ""

    def _without_titles(self, words: list[str]) -> tuple[list[str], float]:
        """The words left for the names, and what the titles, degrees and particles say."""
        names: list[str] = []
        odds, particles = 0.0, ""
        kinds = list(map(self._kind, words))
        for at, (word, kind) in enumerate(zip(words, kinds, strict=True)):
            following = len(words) - at - 1
            if at == 0 and key_of(word) == "THE":
                odds += 5
            elif kind in ("P", "M") or (kind in ("G", "S") and at and len(words) > 2) or key_of(word) == "JR":
                odds -= 3
            elif kind == "s" and at > 1:
                odds -= 1
            elif (kind == "T" and following > 1) or (kind == "Q" and "P" in kinds[at:]):
                continue
            elif kind == "Y" and following and (at or following > 1):
                odds += -1.5 if at else 1
                particles += word
            elif kind != "&" or names:
                # The census writes De Vries as one word.
                joined = particles and self._names.is_family_name(key_of(particles + word))
                names.append((particles + word).upper() if joined else word)
                particles = ""
        return names, odds

    def _odds_of_pair(self, left: list[str], right: list[str], has_comma: bool) -> float:
        """Oren & Ada Vask is a couple; Vask & Quillon is a firm."""
        if not right or len(right) > 4 or len(left) > 4:
            return _CLEAR
        firsts = [left[-1] if has_comma else left[0], right[0]]
        odds = 2 + sum(math.log(found.in_organization / found.given) for found in map(self._frequencies, firsts))
        if not any(self._names.is_given_name(key_of(word)) for word in firsts):
            odds += 4
        if len(right) > 1:
            last = self._frequencies(right[-1])
            odds += math.log(last.in_organization / last.family)
        # A & B Tools: initials are no couple.
        return odds + 6 * all(len(key_of(word)) == 1 for word in firsts)

    def _odds_of_names(self, words: list[str], has_comma: bool) -> float:
        found = list(map(self._frequencies, words[:12]))
        organization = sum(math.log(word.in_organization) for word in found)
        if len(found) == 1:
            return organization - math.log(max(found[0].given, found[0].family))
        middle = sum(math.log((word.given + word.family) / 2) for word in found[1:-1])
        natural = found[0].given * found[-1].family
        family_first = found[0].family * found[-1].given * (3 if has_comma else _REVERSED_SHARE)
        # Few people write more than three names.
        return organization - middle - math.log(natural + family_first) + max(0, len(words) - 3)

    def _look_up(self, word: str) -> _Frequencies:
        key = latin_key(word)
        if not key.isascii():
            # With no tables for a script, only the length of a Chinese or Japanese word tells anything.
            return _Frequencies(1, 1, 0.5 if len(key) <= 4 or key[0] < "\u2e80" else 2)
        if len(key) <= 1 or _INITIALS.fullmatch(word):
            return _Frequencies(_INITIAL_FREQUENCY, _INITIAL_FREQUENCY / 50, _INITIAL_FREQUENCY / 4)
        given, family = self._names.given_frequency(key), self._names.family_frequency(key)
        halves = [half for half in word.split("-") if key_of(half)]
        if len(halves) == 2 and not (given or family):
            first, last = self._frequencies(halves[0]), self._frequencies(halves[-1])
            as_name = math.sqrt((first.given + first.family) * (last.given + last.family))
            return _Frequencies(as_name, as_name, math.sqrt(first.in_organization * last.in_organization))
        english = word_counts("english_words").get(key, 0) / 1000
        sign = self._sign(word)
        if sign:
            english = max(english, _LIKELY_WORD_FREQUENCY if sign == _LIKELY_WORD else _FREQUENT)
        else:
            # A common name is frequent in English text for being a name.
            english = min(max(english - (given + family) / 10, english / 10), _MOST_FREQUENT_WORD)
            if len(key) <= 4 and given + family > 5:
                # Short English words are syllables of Asian names by mere chance: Sun, Min, Song.
                english /= 4
        # The runs of letters were counted in Latin spellings, and say nothing of a transliteration.
        lean = math.exp(self._name_likeness(word, key) / 2) if key == key_of(word) else 1.5
        unlisted = _UNLISTED * lean
        # The lists are mostly American, and a name of one kind there is often of the other elsewhere.
        return _Frequencies(
            given + unlisted + min(family, 100) / 100,
            family + unlisted + min(given, 100) / 20,
            2 * english + _FAMILY_SHARE * family + _GIVEN_SHARE * given + _UNLISTED / lean,
        )

    @staticmethod
    def _name_likeness(word: str, key: str) -> float:
        weights, marked = word_counts("name_trigrams"), f"^{key}$"
        likeness = sum(weights.get(marked[at : at + 3], 0) for at in range(len(key))) / 20
        if _NO_VOWEL.fullmatch(key) or _INNER_CAPITAL.match(word) or "&" in word or word.count("-") > 1:
            likeness -= 6
        return max(-6.0, min(likeness, 3.0))

    def is_common_name(self, word: str) -> bool:
        key = latin_key(word)
        common = self._names.is_common_family_name(key) or word_counts("given_names", 1, 3).get(key, 0) >= 5
        return common and not self.has_sure_sign(word)

    def is_frequent_name(self, word: str) -> bool:
        key = latin_key(word)
        return max(self._names.family_frequency(key), self._names.given_frequency(key)) >= 2 * _FREQUENT

    def is_personal_name(self, word: str) -> bool:
        """Whether a word on its own is a given or family name, if a rare one, rather than another word."""
        key = latin_key(word)
        if len(key) <= 3 and word.isupper():
            return False
        listed = self._names.is_family_name(key) or self._names.given_frequency(key) > 1
        return (listed or "-" in word or not key_of(word).isascii()) and self.log_odds(word) < 0

    def is_no_name(self, value: str) -> bool:
        """A remark or a slip of the fingers, which names neither a person nor an organization."""
        if self.has_sure_sign(value):
            return False
        keys = [key_of(word) for word in value.split()]
        if _KEYBOARD_NOISE.search(keys[0]):
            return True
        remark_words = sum(bool(_REMARK_WORDS.fullmatch(key)) for key in keys)
        return remark_words >= min(2, len(keys)) or (remark_words > 0 and value[1:].islower())
