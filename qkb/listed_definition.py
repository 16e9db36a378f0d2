"""A definition whose whole value is one entry of a short list, such as a state or a country."""

from abc import abstractmethod
from collections.abc import Callable, Mapping
from functools import cached_property

from qkb.analysis import Analysis
from qkb.definition import Definition
from qkb.folding import join_pieces, key_of, pieces_of
from qkb.spelling import similar_sound
from qkb.terms import Term

ListedKey = tuple[str, str]
"""The entry's code, or else the text that no entry fits."""

# Shorter names are too close to one another: Iran and Iraq, Niger and Nigeria.
_SHORTEST_TO_CORRECT = 7


class ListedDefinition(Definition[ListedKey]):
    @abstractmethod
    def _read_entries(self) -> Mapping[str, str]:
        """The code for each known spelling, by its key."""

    def _name_of(self, code: str) -> str:
        return code

    def terms(self, value: str) -> list[Term]:
        text, token = " ".join(self.with_aliases(value).split()), self.catch_all
        if code := self._code_of(text):
            meaning = token if key_of(text) in self._entries else f"misspelled {token}"
            return [Term(text, "K", meaning, True, self._name_of(code), token)]
        return [Term(text, "?", f"unknown {token}", known=False, token=token)]

    @cached_property
    def _entries(self) -> Mapping[str, str]:
        return self._read_entries()

    def _code_of(self, value: str) -> str | None:
        key = key_of(value)
        if key in self._entries or len(key) < _SHORTEST_TO_CORRECT or not key.isascii() or not key.isalpha():
            return self._entries.get(key)
        from rapidfuzz import process
        from rapidfuzz.distance import OSA

        near = process.extract(key, self._entries.keys(), scorer=OSA.distance, score_cutoff=1, limit=None)
        codes = {self._entries[known] for known, _, _ in near if known[0] == key[0]}
        return codes.pop() if len(codes) == 1 else None

    def _analyze(self, value: str) -> Analysis:
        tokens: dict[str, str | None] = {self.catch_all: " ".join(value.split()) or None}
        if key_of(value) in self._entries:
            return Analysis(tokens, "K", 1.0)
        if self._code_of(value):
            return Analysis(tokens, "K", 0.7, reason="misspelled")
        return Analysis(tokens, "?", 0.3, reason=f"unknown_{self.catch_all}")

    def _standardize(self, value: str) -> str:
        code = self._code_of(value)
        return self._name_of(code) if code else value

    def _strictest_key(self, value: str) -> ListedKey | None:
        if code := self._code_of(value):
            return code, ""
        text = join_pieces(pieces_of(value))
        return ("", text) if any(map(str.isalpha, text)) else None

    def _loosening_steps(self) -> Mapping[int, Callable[[ListedKey], ListedKey]]:
        return {75: lambda key: (key[0], similar_sound(key[1]))}
