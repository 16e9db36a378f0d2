"""A definition that splits a value into words, classifies them and lets the pattern pick the rule."""

from abc import abstractmethod
from collections import defaultdict
from collections.abc import Callable
from functools import cached_property, lru_cache

from qkb.definition import Analysis, Definition, Key, Tokens
from qkb.patterns import PatternRules, Plan
from qkb.words import WORD_CACHE_SIZE, Word


class PatternDefinition(Definition[Key]):
    @cached_property
    def _word(self) -> Callable[[str], Word]:
        return lru_cache(maxsize=WORD_CACHE_SIZE)(self._classify)

    @cached_property
    def _plan(self) -> Callable[[str], Plan]:
        return PatternRules(self._layers, self.name, self.tokens, self.catch_all).plan

    @abstractmethod
    def _classify(self, text: str) -> Word: ...

    def _split(self, value: str) -> list[str]:
        return value.replace(",", " , ").split()

    def _pattern(self, words: list[Word]) -> str:
        """A class per word. A definition may refine this where a class depends on the neighbours."""
        return "".join([word.kind for word in words])

    def _parse(self, value: str) -> Tokens:
        texts = self._split(value)
        plan = self._plan(self._pattern(list(map(self._word, texts))))
        tokens = self._no_tokens.copy()
        for token, index in plan.single_words:
            tokens[token] = texts[index]
        for token, pick in plan.phrases:
            tokens[token] = " ".join(pick(texts)).replace(" ,", ",")
        return tokens

    def _analyze(self, value: str) -> Analysis:
        words, plan = self._read(value)
        unhandled = tuple(words[index].text for index in plan.unhandled)
        return Analysis(self._parse(value), plan.pattern, plan.confidence, unhandled, plan.reason)

    def _read(self, value: str) -> tuple[list[Word], Plan]:
        words = list(map(self._word, self._split(value)))
        return words, self._plan(self._pattern(words))

    def _words_by_token(self, value: str) -> defaultdict[str, list[Word]]:
        words, plan = self._read(value)
        found: defaultdict[str, list[Word]] = defaultdict(list)
        for token, positions in plan.positions.items():
            found[token] = [words[index] for index in positions]
        return found
