"""Find the common name that an unlisted word is one typing error from."""

from collections.abc import Mapping

_CLEAR_LEAD = 5
_VOWELS = "AEIOUY"


def _shortenings(word: str) -> list[str]:
    """The word, and the word without each letter but the first, which people seldom mistype."""
    return [word[:at] + word[at + 1 :] for at in range(1, len(word) + 1)]


class TypoCorrector:
    """Two words within one error share a shortening, so a look-up costs a few probes, not a scan."""

    def __init__(self, frequencies: Mapping[str, int], least_frequency: int) -> None:
        self._frequencies = frequencies
        self._by_shortening: dict[str, list[str]] = {}
        for name, frequency in frequencies.items():
            if frequency >= least_frequency:
                for shortening in _shortenings(name):
                    self._by_shortening.setdefault(shortening, []).append(name)

    def correct(self, word: str) -> str:
        """The word itself, unless one name is clearly the nearest."""
        shared = self._by_shortening.keys() & _shortenings(word)
        if not shared:
            return word
        from rapidfuzz.distance import OSA

        near = {name for key in shared for name in self._by_shortening[key] if OSA.distance(word, name) <= 1}
        ranked = sorted((self._frequencies[name], name) for name in near)
        if not ranked or (len(ranked) > 1 and ranked[-1][0] < _CLEAR_LEAD * ranked[-2][0]):
            return word
        name = ranked[-1][1]
        if sorted(name) == sorted(word):
            return name
        # Short names lie too close together, and a last vowel often tells a woman from a man.
        if len(word) < 5 or (name[-1] != word[-1] and (name[-1] in _VOWELS or word[-1] in _VOWELS)):
            return word
        return name
