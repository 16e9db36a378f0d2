"""A definition that splits a value into words, classifies them and lets the pattern pick the rule."""

from abc import abstractmethod
from collections import defaultdict
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cached_property

from qkb.analysis import Analysis, Tokens, WordReading
from qkb.definition import Definition, Key, TokenColumns
from qkb.overrides import roles_of
from qkb.own.entries import ValueOverride, names_in
from qkb.patterns import PatternRules, Plan
from qkb.terms import Term
from qkb.words import UNKNOWN, Word, WordCache


class PatternDefinition(Definition[Key]):
    @cached_property
    def _word(self) -> Callable[[str], Word]:
        return WordCache(self._classify).__getitem__

    @cached_property
    def _rules(self) -> PatternRules:
        return PatternRules(self._layers, self.name, self.tokens, self.catch_all)

    @cached_property
    def _plan(self) -> Callable[[str], Plan]:
        return self._rules.plan

    def check_rules(self, classes: Collection[str]) -> None:
        """Raises KnowledgeError for the user's rules that are broken or name other classes than these."""
        self._rules.check(classes)

    def read_words(self, value: str) -> list[WordReading]:
        return [
            WordReading(word.text, kind, self._meanings.get(kind, ""), word.standard, token)
            for word, kind, token in self._placed_words(value)
        ]

    def terms(self, value: str) -> list[Term]:
        return [self._term(*placed) for placed in self._placed_words(value)]

    @cached_property
    def _meanings(self) -> Mapping[str, str]:
        return self.classes

    def _placed_words(self, value: str) -> list[tuple[Word, str, str]]:
        """Each word after aliases, with its class among its neighbours, and its token."""
        words, plan = self._read(self.with_aliases(value))
        tokens = [""] * len(words)
        for token, positions in plan.positions.items():
            for at in positions:
                tokens[at] = token
        return list(zip(words, plan.pattern, tokens, strict=False))

    def _term(self, word: Word, kind: str, token: str) -> Term:
        if kind != UNKNOWN:
            return Term(word.text, kind, self._meanings.get(kind, ""), True, word.standard, token)
        # Its neighbours may have made a plain word of a listed one, as of Park in N Park Grove.
        listed = bool(word.standard) or word.kind != UNKNOWN
        standard = word.standard if word.kind == UNKNOWN else ""
        return Term(word.text, kind, "ordinary word" if listed else "unknown word", listed, standard, token)

    @abstractmethod
    def _classify(self, text: str) -> Word: ...

    def _pattern(self, words: list[Word]) -> str:
        """A class per word. A definition may refine this where a class depends on the neighbours."""
        return "".join([word.kind for word in words])

    def _parse(self, value: str) -> Tokens:
        texts = self._split(value)
        plan = self._plan(self._pattern(list(map(self._word, texts))))
        return self._tokens(texts, self._overridden(value, texts, plan) if self._overrides else plan)

    def _parse_columns(self, values: Sequence[str]) -> TokenColumns:
        """`_parse` and `_tokens` in one loop, without a dict for each value."""
        columns: TokenColumns = {token: [None] * len(values) for token in self.tokens}
        word, pattern_of, plan_of = self._word, self._pattern, self._plan
        for row, texts in enumerate(map(self._split, values)):
            plan = plan_of(pattern_of([*map(word, texts)]))
            for token, index in plan.single_words:
                columns[token][row] = texts[index]
            for token, pick in plan.phrases:
                columns[token][row] = " ".join(pick(texts)).replace(" ,", ",")
        return columns

    def _tokens(self, texts: list[str], plan: Plan) -> Tokens:
        """A definition that tidies its tokens does so here and in `_parse_columns`."""
        tokens = self._no_tokens.copy()
        for token, index in plan.single_words:
            tokens[token] = texts[index]
        for token, pick in plan.phrases:
            tokens[token] = " ".join(pick(texts)).replace(" ,", ",")
        return tokens

    def _analyze(self, value: str) -> Analysis:
        texts = self._split(value)
        plan = self._plan(self._pattern(list(map(self._word, texts))))
        if self._overrides:
            plan = self._overridden(value, texts, plan)
        tokens = self._tokens(texts, plan)
        unhandled = tuple([texts[index] for index in plan.unhandled]) if plan.unhandled else ()
        return Analysis(tokens, plan.pattern, plan.confidence, unhandled, plan.reason, plan.override)

    def _read(self, value: str) -> tuple[list[Word], Plan]:
        texts = self._split(value)
        words = list(map(self._word, texts))
        plan = self._plan(self._pattern(words))
        return words, self._overridden(value, texts, plan) if self._overrides else plan

    def _overridden(self, value: str, texts: list[str], plan: Plan) -> Plan:
        if (override := self.override_of(value)) and (roles := roles_of(texts, names_in(override.tokens))):
            return self._rules.plan_of_roles(plan.pattern, roles, override=f"value: {override.value}")
        return plan

    def _in_given_roles(self, value: str, override: ValueOverride) -> str:
        """The value itself, since its plan gives the words their roles."""
        return value

    def _words_by_token(self, value: str) -> defaultdict[str, list[Word]]:
        words, plan = self._read(value)
        found: defaultdict[str, list[Word]] = defaultdict(list)
        for token, positions in plan.positions.items():
            found[token] = [words[index] for index in positions]
        return found
