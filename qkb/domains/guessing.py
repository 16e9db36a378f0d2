"""Guesses which of a domain's values a text is meant to be."""

import math
import re
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Mapping
from functools import cache, cached_property
from typing import Literal, NamedTuple

from qkb.domains.likeness import DOUBTFUL, Form, form_of, is_real_word, likeness, most_edits
from qkb.domains.near_index import NearIndex
from qkb.domains.speller import Speller

MOST_CANDIDATES = 5
_LEAST_CONFIDENCE = 0.3
_PLAUSIBLE = 0.6
_LENGTH_BANDS = (5, 6, 7, 8, 10, 13, 17)
_SAMPLE, _UNSEEN = 300, 20
_CROWDING_WEIGHT, _MOST_CROWDING = 20, 0.6
_GRAM = 4
_STRAY_DIGIT = re.compile(r"(?<=[^\W\d]{3})\d(?![\d.,/:])|(?<!\d)\d(?=[^\W\d]{3})|(?<=[^\W\d])\d(?=[^\W\d]{2})")

Basis = Literal["whole", "part", "words"]


class Guess(NamedTuple):
    candidates: tuple[str, ...]
    confidence: float
    """That of the first."""
    basis: Basis
    tied: int = 1
    """How many of the candidates are equally near."""

    @property
    def shown_confidence(self) -> float:
        """Rounded down, so that it never seems to reach a threshold that it missed."""
        return math.floor(self.confidence * 100 + 1e-9) / 100

    @property
    def may_be_automatic(self) -> bool:
        return self.basis == "whole" and self.tied == 1


class _Near(NamedTuple):
    distance: int
    confidence: float
    meaning: str


class Guesser:
    def __init__(self, meanings: Mapping[str, str]) -> None:
        """By each spelling that the domain knows, what it stands for; nothing, for an invalid one."""
        self._forms = [form_of(text) for text in sorted(meanings)]
        self._meanings = [meanings[form.text] for form in self._forms]
        self._index = NearIndex([form.key for form in self._forms], [form.marks for form in self._forms])
        self._words = Counter(word for form in self._forms for word in form.words)
        self._speller = Speller(self._words)
        self._lookalikes = cache(self._sample_lookalikes)

    def guess(self, text: str) -> Guess | None:
        typed = form_of(text)
        if not typed.key:
            return None
        whole = self.whole(typed)
        if whole and whole.confidence >= _PLAUSIBLE:
            return whole
        guesses = filter(None, (whole, self._part(typed) or self._respelt(text)))
        return max(guesses, key=lambda guess: guess.confidence, default=None)

    def whole(self, typed: Form) -> Guess | None:
        """The values that the whole text nearly spells."""
        near, doubt = self._near(typed, self._is_known), 1.0
        if not near and typed.marks and (rest := _STRAY_DIGIT.sub("", typed.text, count=1)) != typed.text:
            near, doubt = self._near(form_of(rest), self._is_known), DOUBTFUL + 0.05
        if not near or not (best := near[0]).meaning or best.confidence < _LEAST_CONFIDENCE:
            return None
        # A rival counts however unlikely its edit is: Iran is as near to Irak as Iraq is.
        tied = sum(one.distance == best.distance for one in near)
        confidence = best.confidence * doubt
        if confidence > _PLAUSIBLE and (best.distance or tied > 1):
            crowding = _MOST_CROWDING if tied > 1 else self._crowding(typed, best.confidence)
            confidence -= (confidence - _PLAUSIBLE) * crowding
        shown = [one.meaning for one in near if one.meaning and (one.confidence or one.distance == best.distance)]
        return Guess(tuple(shown[:MOST_CANDIDATES]), confidence, "whole", tied)

    def _is_known(self, word: str) -> bool:
        return word in self._words or is_real_word(word)

    def _near(self, typed: Form, is_known: Callable[[str], bool], but: str | None = None) -> list[_Near]:
        """Each meaning once, the likeliest of the nearest first."""
        most, found = most_edits(typed.key), []
        # Wide searches are slow, and most values need none.
        for edits in range(min(most, 1), most + 1):
            found = self._index.within(typed.key, edits, typed.marks)
            if found := [(distance, at) for distance, at in found if self._meanings[at] != but]:
                break
        near = [
            _Near(distance, likeness(typed, self._forms[at], distance, is_known), self._meanings[at])
            for distance, at in found
        ]
        if len(near) < 2:
            return near
        near.sort(key=lambda one: (one.distance, -one.confidence, one.meaning))
        first: dict[str, _Near] = {}
        return [one for one in near if first.setdefault(one.meaning, one) is one]

    def _crowding(self, typed: Form, confidence: float) -> float:
        """Where the domain's own values look this much like typing errors of each other, a true new value will too."""
        size, usual, odd = self._lookalikes(bisect_left(_LENGTH_BANDS, len(typed.key)))
        alike = len(odd) - bisect_left(odd, confidence - 0.02)
        if (more := len(usual) - bisect_left(usual, confidence - 0.02)) and not self._is_odd(typed, 0):
            alike += more
        return min(_MOST_CROWDING, _CROWDING_WEIGHT * alike / (size + _UNSEEN))

    def _sample_lookalikes(self, band: int) -> tuple[int, list[float], list[float]]:
        """How sure the wrong correction of values of one length would be, were each missing from the domain."""
        members = [at for at, form in enumerate(self._forms) if bisect_left(_LENGTH_BANDS, len(form.key)) == band]
        sample = members[:: len(members) // _SAMPLE + 1]
        usual: list[float] = []
        odd: list[float] = []
        for at in sample:
            form = self._forms[at]
            near = self._near(form, lambda word: self._words[word] > 1 or is_real_word(word), self._meanings[at])
            if near and near[0].distance:
                (odd if self._is_odd(form, 1) else usual).append(near[0].confidence)
        return len(sample), sorted(usual), sorted(odd)

    def _is_odd(self, form: Form, own: int) -> bool:
        """Whether it has a run of letters that no other value has."""
        return any(self._grams[gram] <= own for gram in _grams(form.key))

    @cached_property
    def _grams(self) -> Counter[str]:
        return Counter(gram for form in self._forms for gram in _grams(form.key))

    def _part(self, typed: Form) -> Guess | None:
        """The few values that hold all its words, in any order and perhaps misspelt."""
        if len(typed.key) < 4 or not self._holders or all(word.isdigit() for word in typed.words):
            return None
        holders: list[set[int]] = []
        least = 1.0
        for word in typed.words:
            spellings = [(word, 1.0)] if word in self._words else self._speller.domain_words(word)
            if not spellings or spellings[0][1] < _PLAUSIBLE:
                return None
            least = min(least, spellings[0][1])
            sets = [self._holders.get(spelling, set()) for spelling, _ in spellings]
            holders.append(sets[0] if len(sets) == 1 else set().union(*sets))
        shared = set.intersection(*sorted(holders, key=len))
        if len(shared) > 10 * MOST_CANDIDATES:
            return None
        marks = set(typed.marks.split())
        fitting = [at for at in shared if marks <= set(self._forms[at].marks.split())]
        fitting.sort(key=lambda at: (len(self._forms[at].words), at))
        meanings = tuple(dict.fromkeys(self._meanings[at] for at in fitting))
        if not 0 < len(meanings) <= MOST_CANDIDATES:
            return None
        return Guess(
            meanings, _PLAUSIBLE + (least - _PLAUSIBLE) * (0.4 if len(meanings) == 1 else 0.2), "part", len(meanings)
        )

    @cached_property
    def _holders(self) -> dict[str, set[int]]:
        holders: dict[str, set[int]] = {}
        for at, form in enumerate(self._forms):
            if len(form.words) > 1 and self._meanings[at]:
                for word in form.words:
                    holders.setdefault(word, set()).add(at)
        return holders

    def _respelt(self, text: str) -> Guess | None:
        respelt, confidence = self._speller.respell(text)
        return Guess((respelt,), confidence * DOUBTFUL, "words") if respelt != text else None


def _grams(key: str) -> list[str]:
    padded = f" {key} "
    return [padded[at : at + _GRAM] for at in range(len(padded) - _GRAM + 1)]
