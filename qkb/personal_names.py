"""What public counts say about a word as a given name or a family name."""

from collections.abc import Mapping
from functools import cached_property, lru_cache

from qkb.layers import Layers
from qkb.spelling import same_sound, similar_sound
from qkb.words import UNKNOWN, WORD_CACHE_SIZE, Entry, WordTable

GIVEN, FAMILY, EITHER = "F", "L", "A"
# Per million people: what an unlisted family name is taken to have, and the least that a name needs
# to be the correction of an unlisted word, or of a rare name.
_RARE_FAMILY_NAME = 2
_COMMON = 10
_VERY_COMMON = 500
_CLEAR_LEAD = 5
# The class of a name that would otherwise meet a different one: Joann and Joan, Marie and Mary.
_SPELLING_COUNTS = "="
_VOWELS = "AEIOUY"


class TypoCorrector:
    """Finds the common name that is one typing error from an unlisted word, if clearly one is."""

    def __init__(self, frequencies: Mapping[str, int]) -> None:
        self._frequencies = frequencies
        self._candidates: dict[tuple[str, int], list[str]] = {}
        for name, frequency in frequencies.items():
            if frequency >= _COMMON:
                for length in range(len(name) - 1, len(name) + 2):
                    self._candidates.setdefault((name[0], length), []).append(name)

    def correct(self, word: str) -> str:
        from rapidfuzz import process
        from rapidfuzz.distance import OSA

        candidates = self._candidates.get((word[:1], len(word)), [])
        near = process.extract(word, candidates, scorer=OSA.distance, score_cutoff=1, limit=None)
        ranked = sorted((self._frequencies[name], name) for name, _, _ in near)
        if not ranked or (len(ranked) > 1 and ranked[-1][0] < _CLEAR_LEAD * ranked[-2][0]):
            return word
        name = ranked[-1][1]
        if sorted(name) == sorted(word):
            return name
        # Short names lie too close together, and a last vowel often tells a woman from a man.
        if len(word) < 5 or (name[-1] != word[-1] and (name[-1] in _VOWELS or word[-1] in _VOWELS)):
            return word
        return name


class PersonalNames:
    def __init__(self, layers: Layers) -> None:
        self._layers = layers
        self._given: dict[str, int] = {}
        self._mostly_male: set[str] = set()
        for name, per_million, percent_female in layers.rows("reference/given_names.csv", 3):
            self._given[name] = int(per_million)
            if int(percent_female) < 50:
                self._mostly_male.add(name)
        self._family = {name: int(count) for name, count in layers.rows("reference/family_names.csv", 2)}
        self.given_key = lru_cache(maxsize=WORD_CACHE_SIZE)(self._given_key)
        self.family_key = lru_cache(maxsize=WORD_CACHE_SIZE)(self._family_key)

    def kind(self, key: str) -> str:
        given, family = self._given.get(key, 0), self._family.get(key, 0)
        if given > 10 * (family or _RARE_FAMILY_NAME):
            return GIVEN
        if family > 10 * given:
            return FAMILY
        if given:
            return EITHER
        return FAMILY if key in self._rare_family else UNKNOWN

    def is_common_family_name(self, key: str) -> bool:
        return key in self._family

    def formal(self, key: str) -> str:
        """WILLIAM for BILL. A nickname of several names, such as CHRIS, stays as it is."""
        return self._nicknames[key].standard.upper() if key in self._nicknames else key

    def _given_key(self, key: str) -> str:
        if key not in self._given and key not in self._nicknames and not self._is_family_name(key):
            key = self.formal(self._given_typos.correct(key))
        if key in self._nicknames and self._nicknames[key].kind == _SPELLING_COUNTS:
            return f"{key}."
        sound = same_sound(key)
        # Tony and Toni sound alike, but are seldom one person.
        return sound + "Y" if sound.endswith("I") and key in self._mostly_male else sound

    def _family_key(self, key: str) -> str:
        if key in self._rare_family or 0 < self._family.get(key, 0) <= _COMMON:
            # A census has typing errors too: SMTIH is in it.
            swaps = (key[:at] + key[at + 1] + key[at] + key[at + 2 :] for at in range(1, len(key) - 1))
            common = (name for name in swaps if len(name) > 4 and self._family.get(name, 0) >= _VERY_COMMON)
            key = next(common, key)
        elif key not in self._family and key not in self._given:
            key = self._family_typos.correct(key)
        return similar_sound(key)

    def _is_family_name(self, key: str) -> bool:
        return key in self._family or key in self._rare_family

    @cached_property
    def _rare_family(self) -> frozenset[str]:
        # Too long a list to take through the CSV reader on every start.
        paths = self._layers.files("reference/rare_family_names.csv")
        return frozenset(name for path in paths for name in path.read_text(encoding="utf-8").split()[1:])

    @cached_property
    def _nicknames(self) -> dict[str, Entry]:
        return WordTable(self._layers, "nicknames").entries

    @cached_property
    def _given_typos(self) -> TypoCorrector:
        return TypoCorrector(self._given)

    @cached_property
    def _family_typos(self) -> TypoCorrector:
        return TypoCorrector(self._family)
