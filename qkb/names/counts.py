"""What public counts say about a word as a given name or a family name. Words are folded keys."""

from functools import cache, cached_property, lru_cache

from qkb.folding import key_of
from qkb.layers import Layers
from qkb.names.typos import TypoCorrector
from qkb.reference_tables import word_count, word_counts, word_set
from qkb.spelling import same_sound, similar_sound
from qkb.words import WORD_CACHE_SIZE, WordTable

# Per million people: what a name of the long list of rare family names is taken to have, and the
# least that a name needs to be the correction of an unlisted word, or of a rare name.
_RARE_FAMILY_NAME = 2
_COMMON = 10
_VERY_COMMON = 500
# The share of its bearers, in percent, from which a given name stands for a gender.
_ONE_GENDER = 85
# Classes of words/nicknames.csv: a nickname; another spelling, which is a formal name itself; and
# a name that would otherwise meet a different one (Joann and Joan, Marie and Mary).
_NICKNAME, _OTHER_SPELLING, _SPELLING_COUNTS = "F", "~", "="


@cache
def _given_typos() -> TypoCorrector:
    return TypoCorrector(word_counts("given_names", 1, 3), _COMMON)


@cache
def _family_typos() -> TypoCorrector:
    return TypoCorrector(word_counts("family_names"), _COMMON)


class PersonalNames:
    def __init__(self, layers: Layers) -> None:
        self._layers = layers
        self._given = word_counts("given_names", 1, 3)
        self._family = word_counts("family_names")
        self._nicknames = WordTable(layers, "nicknames")
        self.given_key = lru_cache(maxsize=WORD_CACHE_SIZE)(self._given_key)
        self.family_key = lru_cache(maxsize=WORD_CACHE_SIZE)(self._family_key)

    def is_given_name(self, key: str) -> bool:
        """Whether it is more often a given name than a family name, or nearly spells such a name."""
        if key in self._given:
            return self._given[key] > self._family.get(key, 0)
        if key in self._family:
            return False
        if key in self._nicknames.entries:
            return True
        corrected = self.corrected_given(key)
        return corrected != key and self._given.get(corrected, 1) > self._family.get(corrected, 0)

    def is_family_name(self, key: str) -> bool:
        return key in self._family or key in word_set("rare_family_names")

    def listed_as(self, text: str) -> str | None:
        """What the public lists take a word for that is no usual given name. Each half of a double name counts."""
        keys = [key_of(half) for half in text.split("-")]
        if self.is_family_name(key_of(text)) or all(map(self.is_family_name, keys)):
            return "family name"
        return "rare given name" if all(map(self.given_frequency, keys)) else None

    def is_common_family_name(self, key: str) -> bool:
        return key in self._family

    def is_spanish_family_name(self, key: str) -> bool:
        return key in word_set("spanish_family_names")

    def is_mostly_male(self, key: str) -> bool:
        return word_counts("given_names", 2, 3).get(key, 50) < 50

    def usual_gender(self, key: str) -> str | None:
        """`female` or `male`, or None for a name that both bear. Nicknames and misspellings go by their root."""
        key = self.root(self.corrected_given(key))
        percent = word_counts("given_names", 2, 3).get(key)
        if self._given.get(key, 0) < _COMMON:
            percent = word_counts("world_given_names", 2, 3).get(key, percent)
        # A couple shares an unlisted name mostly where the wife is addressed by her husband's.
        if percent is None or percent <= 100 - _ONE_GENDER:
            return "male"
        return "female" if percent >= _ONE_GENDER else None

    def given_frequency(self, key: str) -> float:
        """Per million people. Outside the US births, the number of lists that have it stands for a count."""
        sources = word_count("world_given_names", key)
        return max(self._given.get(key, 0), 0.2 * 1.26**sources if sources else 0)

    def family_frequency(self, key: str) -> float:
        """Per million people."""
        return self._family.get(key) or _RARE_FAMILY_NAME * self.is_family_name(key)

    def corrected_given(self, key: str) -> str:
        """WILLIAM for WILLAIM. A word that is listed as any kind of name stays as it is."""
        if key in self._given or key in self._nicknames.entries or self.is_family_name(key):
            return key
        if entry := self._nicknames.find(key):
            return key_of(entry.standard)
        return _given_typos().correct(key)

    def formal_name(self, key: str) -> str | None:
        """William for BILL or WILLAIM; None for a formal name, or a nickname of several (CHRIS)."""
        corrected = self.corrected_given(key)
        # A name that several countries list is someone's real name, however near to a common one.
        if corrected != key and self.given_frequency(key) > 0.7 and sorted(key) != sorted(corrected):
            return None
        entry = self._nicknames.entries.get(corrected)
        if entry and entry.kind == _NICKNAME and key_of(entry.standard) != key:
            return entry.standard
        return corrected.capitalize() if corrected != key else None

    def root(self, key: str) -> str:
        """The one name under which its sure nicknames and spellings meet: STEPHEN for STEVE and STEVEN."""
        entry = self._nicknames.entries.get(key)
        return key_of(entry.standard) if entry else key

    def formal_names(self, key: str) -> frozenset[str]:
        """Every name that it may stand for, itself included: PAT gives PAT, PATRICK, PATRICIA and more.

        Two given names may be one person's if their sets meet. Match codes use the cautious `root`.
        """
        return self._formal_names.get(key) or frozenset((key,))

    @cached_property
    def _formal_names(self) -> dict[str, frozenset[str]]:
        from nicknames import NickNamer

        # The package also lists some pairs backwards (Robert as short for Billy), which would join
        # every Robert to every William.
        pairs = [
            (short, name)
            for name, shorts in NickNamer().nickname_lookup.items()
            for short in shorts
            if not self._is_sure_nickname(key_of(name)) and not self._is_long_formal_name(key_of(short))
        ]
        for table in ("nicknames", "short_names"):
            for name, _, shorts, _ in self._layers.rows(f"words/{table}.csv", 4):
                pairs += [(short, name) for short in shorts.split()]
        found: dict[str, set[str]] = {}
        for short, name in pairs:
            found.setdefault(key_of(short), {key_of(short)}).add(key_of(name))
        return {short: frozenset(names | set(map(self._usual_spelling, names))) for short, names in found.items()}

    def _is_sure_nickname(self, key: str) -> bool:
        entry = self._nicknames.entries.get(key)
        return bool(entry and entry.kind == _NICKNAME and self.root(key) != key)

    def _is_long_formal_name(self, key: str) -> bool:
        return len(key) > 5 and key in self._nicknames.entries and self.root(key) == key

    def _usual_spelling(self, key: str) -> str:
        entry = self._nicknames.entries.get(key)
        return key_of(entry.standard) if entry and entry.kind == _OTHER_SPELLING else key

    def _given_key(self, key: str) -> str:
        if (corrected := self.corrected_given(key)) != key:
            key = self.root(corrected)
        entry = self._nicknames.entries.get(key)
        if entry and entry.kind == _SPELLING_COUNTS:
            return f"{key}."
        sound = same_sound(key)
        # Tony and Toni sound alike, but are seldom one person.
        return sound + "Y" if sound.endswith("I") and self.is_mostly_male(key) else sound

    def _family_key(self, key: str) -> str:
        if 0 < self.family_frequency(key) <= _COMMON:
            # A census has typing errors too: SMTIH is in it.
            swaps = (key[:at] + key[at + 1] + key[at] + key[at + 2 :] for at in range(1, len(key) - 1))
            common = (name for name in swaps if len(name) > 4 and self._family.get(name, 0) >= _VERY_COMMON)
            key = next(common, key)
        elif key not in self._family and key not in self._given:
            key = _family_typos().correct(key)
        return similar_sound(key)
