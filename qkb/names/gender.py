"""The likely gender of a named person: from the title, then from the given names."""

import re
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING, cast

from qkb.folding import key_of, latin_key, pieces_of
from qkb.names.remarks import REASONS
from qkb.organization_odds import OrganizationOdds
from qkb.reference_tables import word_counts, word_set
from qkb.words import WORD_CACHE_SIZE, WordTable

if TYPE_CHECKING:
    from qkb.definitions.name import Name
    from qkb.knowledge import KnowledgeBase

FEMALE, MALE, UNSURE = "F", "M", "U"
# The share of a name's bearers, in percent, who must be of one gender.
_SURE = 85
# Where the US births stand for local usage, and how common (per million) a name must be in them
# to outweigh the rest of the world.
_ENGLISH_SPEAKING = ("US", "GB", "CA")
_ESTABLISHED = 20
_FRENCH = re.compile(
    r"(?:EAUX?|AU[DTX]|AULT|OUX?|EUX?|EUR|IERE?|[BL]LAY|ARD|[EO]T|TTE|AND|[AO]I[ST]|[GHRST]ON|[AENRTV]IN|IEN|EL|QUE|[CGNRT]E)$"
    r"|^(?:LA|LE|DU|DES)[B-DF-HJ-NP-TV]|^ROY$"
)
_ITALIAN = re.compile(r"^[^JKWXY]+(?:[IO]|(?:LL|TT|ZZ|CC|[OI]N|NT|S)[AE])$")
# Given names of one gender in English and often of the other in French or Italian.
_FOREIGN_FAMILY_NAME = dict.fromkeys(("JEAN", "LAURENCE", "PATRICE"), _FRENCH) | dict.fromkeys(
    ("ANDREA", "MICHELE", "SIMONE", "NICOLA", "DANIELE"), _ITALIAN
)
# Per million Americans. A name as common as this (Howard, Stone) only looks foreign.
_FAMILIAR = 250
_FEMALE_FAMILY_ENDINGS = ("OVA", "EVA", "SKAYA", "SKA", "DOTTIR", "IENE", "AITE", "OVNA", "EVNA")


class GenderGuesser:
    def __init__(self, kb: "KnowledgeBase") -> None:
        self._kb = kb
        self._titles = WordTable(kb.layers, "title_genders").entries
        self._listed = WordTable(kb.layers, "genders").entries
        self._name_words = WordTable(kb.layers, "name").entries
        self._uses_us_births = kb.layers.settings.get("country") in _ENGLISH_SPEAKING
        self._of_word = lru_cache(maxsize=WORD_CACHE_SIZE)(self._work_out_word)

    @cached_property
    def _organizations(self) -> OrganizationOdds:
        return OrganizationOdds(self._kb.layers)

    def gender(self, value: str | None) -> str:
        """F or M; U if unsure, and for a couple, an organization or a missing value."""
        name = cast("Name", self._kb["name"])
        analysis = name.analyze(value)
        if value and analysis.reason in REASONS.values():
            # The title in c/o Mrs. Vask is another person's.
            analysis = name.analyze(value := name.without_remarks(value))
        if not value or analysis.reason in ("missing", "placeholder", "too_long") or "&" in analysis.pattern:
            return UNSURE
        if self._organizations.has_sure_sign(value):
            return UNSURE
        prefix, given, middle, family, suffix = (
            (analysis.tokens[token] or "").split() for token in ("prefix", "given", "middle", "family", "suffix")
        )
        # "Vask, Ada Mrs" leaves its title among the suffixes, where MS would be a degree.
        late_titles = [word for word in suffix if key_of(word) != "MS"]
        lone_title = family if analysis.pattern in ("P", "M") else []
        if by_title := set(filter(None, map(self._of_title, prefix + late_titles + lone_title))):
            return by_title.pop() if len(by_title) == 1 else UNSURE
        if analysis.reason == "one_word" and not given:
            return self._of_lone_word(family)
        if given and family and self._may_be_foreign(given[0], family[-1]):
            # A second name may still tell: Andrea Lynn, Jean Pierre.
            if not middle or self._of_word(middle[0]) not in (FEMALE, MALE):
                return self._of_other_signs(middle + family) or UNSURE
            if key_of(given[0]) != "JEAN":
                given = [] if self._is_true_middle_name(middle[0]) else given
        return self._of_given_names(given + middle) or self._of_other_signs(middle + family) or UNSURE

    def _may_be_foreign(self, given: str, family: str) -> bool:
        """Whether the given name changes gender abroad, in a language that the family name looks like."""
        key, family = latin_key(given), latin_key(family)
        shape = _FOREIGN_FAMILY_NAME.get(key)
        if not shape or key in self._listed or not shape.search(family):
            return False
        return word_counts("family_names").get(family, 0) < _FAMILIAR

    def _of_title(self, text: str) -> str | None:
        key = key_of(text)
        if entry := self._name_words.get(key):
            key = key_of(entry.standard)
        return self._titles[key].kind if key in self._titles else None

    def _of_lone_word(self, words: list[str]) -> str:
        """Taken as a given name, unless it is nearly always a family name."""
        key = latin_key(" ".join(words))
        as_given, as_family = word_counts("given_names", 1, 3), word_counts("family_names")
        if key not in self._listed and as_family.get(key, 0) > 10 * as_given.get(key, 5):
            return UNSURE
        return self._of_given_names(words) or UNSURE

    def _of_given_names(self, words: list[str]) -> str | None:
        """The first that tells: Leslie Ann is a woman, and José María a man."""
        words = [word for word in words if len(key_of(word)) > 1 and "." not in word[:-1]]
        if len(words) > 1 and self._of_word(words[0]) and key_of(words[0]) == "JEAN":
            # Jean Pierre, Jean Marie: the pair is one French name.
            words = [words[0] + words[1], *words]
        for at, word in enumerate(words):
            gender = self._of_word(word)
            if gender in (FEMALE, MALE) and (at == 0 or self._is_true_middle_name(word)):
                return gender
        return None

    def _is_true_middle_name(self, word: str) -> bool:
        # A family name in the middle says nothing of its bearer.
        key = latin_key(word)
        return word_counts("family_names").get(key, 0) <= word_counts("given_names", 1, 3).get(key, 0)

    def _work_out_word(self, word: str) -> str | None:
        """None for a name that no table has."""
        pieces = pieces_of(word)
        for key in dict.fromkeys([key_of(word), latin_key(word), *pieces[:1]]):
            if key in self._listed:
                return self._listed[key].kind
            percent = self._percent_female(key) if key.isascii() else None
            # The halves of Xiao-Ming say nothing alone; those of Anne-Sophie do.
            if percent is not None and (len(pieces) == 1 or key != pieces[0] or self._is_established(key)):
                return FEMALE if percent >= _SURE else MALE if percent <= 100 - _SURE else UNSURE
        return None

    @staticmethod
    def _is_established(key: str) -> bool:
        return word_counts("given_names", 1, 3).get(key, 0) >= _ESTABLISHED

    def _percent_female(self, key: str) -> float | None:
        in_us = word_counts("given_names", 2, 3).get(key)
        if self._uses_us_births and self._is_established(key):
            return in_us
        return word_counts("world_given_names", 2, 3).get(key, in_us)

    def _of_other_signs(self, words: list[str]) -> str | None:
        """Words that mean son or daughter of, and family names with a woman's ending."""
        for word in words[:-1]:
            entry = self._name_words.get(key_of(word))
            if entry and entry.kind == "Y" and len(words) > 1 and (gender := self._of_title(word)):
                return gender
        keys = [latin_key(word) for word in words]
        if any(len(key) > 6 and key.endswith(_FEMALE_FAMILY_ENDINGS) and not _is_spanish(key) for key in keys):
            return FEMALE
        return FEMALE if "KAUR" in keys or "BEGUM" in keys else None


def _is_spanish(key: str) -> bool:
    # Villanueva and Cordova only look Slavic.
    return key in word_set("spanish_family_names")
