"""What every definition offers, and the guarantees that hold for all of them."""

import re
import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from hashlib import blake2b
from typing import Generic, TypeVar

from qkb.aliases import Aliases, Replacement, aliases_of, as_typed
from qkb.analysis import Analysis, Tokens, WordReading
from qkb.errors import KnowledgeError
from qkb.folding import join_pieces, key_of, pieces_of
from qkb.layers import Layers
from qkb.overrides import ValueKey, tokens_in_roles, value_key, value_overrides
from qkb.own.entries import Alias, PatternOverride, ValueOverride, names_in
from qkb.placeholders import read_placeholders
from qkb.sensitivity import DEFAULT_SENSITIVITY, SENSITIVITIES
from qkb.terms import Term, by_shape
from qkb.word_classes import read_legend

Key = TypeVar("Key", bound=tuple[str, ...])
TokenColumns = dict[str, list[str | None]]

# Longer text is no name or address. It is kept whole, which bounds the time and the caches.
LONGEST_VALUE = 300
_MOST_PASSES = 4
_HYPHEN_BEFORE_NUMBER = re.compile(r"(?<=[^\W\d]{2})[-‐‑–_](?=\d)")
_ASCII_SIGNS = bytes(point for point in range(128) if not chr(point).isalnum())


class Definition(ABC, Generic[Key]):
    """A kind of value. Its methods accept any text, and never raise on it."""

    title: str
    tokens: tuple[str, ...]
    catch_all: str
    """The token that keeps the words which belong nowhere else."""
    word_tables: tuple[str, ...] = ()
    """Where a word that it does not know can be listed."""

    def __init__(self, name: str, layers: Layers) -> None:
        self.name = name
        self._layers = layers
        self._no_tokens: Tokens = dict.fromkeys(self.tokens)
        self._overrides = value_overrides(layers.own.entries(ValueOverride), name)
        aliases = aliases_of(layers.own.entries(Alias), name, self.tokens)
        self._aliases = Aliases(aliases, self._parse, self._standardize) if aliases else None
        self._amended = bool(aliases or self._overrides)

    @property
    def classes(self) -> Mapping[str, str]:
        """The meaning of each class in its patterns."""
        return read_legend(self._layers.files(f"patterns/{self.name}.toml"))

    def parse(self, value: str | None) -> Tokens:
        """Every token, in the input's own words; None where absent."""
        if value and len(value) <= LONGEST_VALUE and not (self._amended or value.isspace()):
            return self._parse(value)
        return self.analyze(value).tokens

    def parse_columns(self, values: Sequence[str | None]) -> TokenColumns:
        """What `parse` gives for each value, as a list for each token. It is quicker for many values."""
        plain = [value for value in values if value and len(value) <= LONGEST_VALUE and not value.isspace()]
        if len(plain) == len(values) and not self._amended:
            return self._parse_columns(plain)
        return self._as_columns(list(map(self.parse, values)))

    def analyze(self, value: str | None) -> Analysis:
        if not value or value.isspace():
            return Analysis(self._no_tokens.copy(), reason="missing")
        if len(value) > LONGEST_VALUE:
            words = value.split()
            if len(tidy := " ".join(words)) > LONGEST_VALUE:
                return Analysis(self._no_tokens | {self.catch_all: tidy}, "", 0.0, (*words,), "too_long")
            value = tidy
        if self._amended:
            return self._analyze_amended(value)
        analysis = self._analyze(value)
        if self._is_placeholder(value):
            return Analysis(analysis.tokens, analysis.pattern, reason="placeholder")
        return analysis

    def split(self, value: str) -> list[str]:
        """The words and commas to which an override of this value gives tokens."""
        return self._split(value)

    def read_words(self, value: str) -> list[WordReading]:
        """Each word as the definition sees it, after aliases."""
        value = self.with_aliases(value)
        tokens = self.parse(value).items()
        return [
            WordReading(word, token=next((name for name, text in tokens if word in (text or "").split()), ""))
            for word in self._split(value)
        ]

    def terms(self, value: str) -> list[Term]:
        """The value's words after aliases, and what is known of each. Here, a token that is read is one word."""
        analysis = self._analyze(self.with_aliases(value))
        placed = [
            Term(" ".join(text.split()), "", token.replace("_", " "), analysis.confidence > 0, token=token)
            for token, text in analysis.tokens.items()
            if text and not (analysis.unhandled and token == self.catch_all)
        ]
        return placed + [by_shape(word, self.catch_all) for word in analysis.unhandled]

    def assemble(self, tokens: Mapping[str, str | None]) -> str:
        """One text that reads back as these tokens, so that its code compares with those of whole values."""
        return " ".join(" ".join(tokens.get(token) or "" for token in self.tokens).split())

    def with_aliases(self, value: str) -> str:
        """The value with the user's aliases written out."""
        return self._expand(value)[0]

    def _expand(self, value: str) -> tuple[str, list[Replacement]]:
        if self._aliases and not self.override_of(value):
            text, replacements = self._aliases.expand(value)
            if len(text) <= LONGEST_VALUE:
                return text, replacements
        return value, []

    def _as_overridden(self, value: str) -> str:
        """What is standardized and coded in place of the value."""
        override = self.override_of(value)
        return override.standard or self._in_given_roles(value, override) if override else value

    def standardize(self, value: str | None) -> str | None:
        """The standard form, which keeps any word it does not understand."""
        tidy = " ".join(value.split()) if value else ""
        if not tidy:
            return None
        # Only a form that standardizes to itself is given out, so twice always equals once.
        current = tidy
        for _ in range(_MOST_PASSES):
            standard = self._standardize_once(current)
            if standard == current:
                return current
            current = standard
        return self._break_cycle(tidy, current)

    def match_key(self, value: str | None, sensitivity: int = DEFAULT_SENSITIVITY) -> tuple[str, ...] | None:
        """What the match code is a digest of: it shows why two values do or do not match."""
        steps = self._steps_down_to.get(sensitivity)
        if steps is None:
            raise KnowledgeError(f"Sensitivity must be 50 to 95 in steps of 5, not {sensitivity!r}.")
        tidy = " ".join(value.split()) if value else ""
        if len(tidy) > LONGEST_VALUE:
            whole = join_pieces(pieces_of(tidy))
            return (whole,) if whole else None
        if self._amended:
            tidy = self._as_overridden(self.with_aliases(tidy))
        if not tidy or self._is_placeholder(tidy):
            return None
        tidy = unicodedata.normalize("NFC", tidy)
        spaced = _HYPHEN_BEFORE_NUMBER.sub(" ", tidy)
        key = self._strictest_key(tidy if spaced == tidy or self._is_overridden(tidy) else spaced)
        if key is None:
            return None
        # A step sees only the key of the level above, so a lower level can merge but never split.
        for step in steps:
            key = step(key)
        return key

    def match_code(self, value: str | None, sensitivity: int = DEFAULT_SENSITIVITY) -> str | None:
        """21 ASCII characters that similar values share; None for a missing or meaningless value."""
        key = self.match_key(value, sensitivity)
        if key is None:
            return None
        # The letter keeps a spreadsheet from reading a digest such as 12E4... as a number.
        return "M" + blake2b("|".join(key).encode(), digest_size=10).hexdigest().upper()

    def _standardize_once(self, value: str) -> str:
        if len(value) > LONGEST_VALUE:
            return value
        if self._amended:
            typed, value = value, self.with_aliases(value)
            for text in (typed, value) if self._overrides else ():
                if settled := self._settled_forms.get(value_key(text)):
                    return settled
        return value if self._is_placeholder(value) else self._standardize(value) or value

    def _break_cycle(self, value: str, form: str) -> str:
        """Of forms that lead to one another, as when a rule swaps words, the one that reads as the value."""
        cycle = [form]
        while len(cycle) <= _MOST_PASSES and (form := self._standardize_once(form)) != cycle[0]:
            cycle.append(form)
        if len(cycle) > _MOST_PASSES:
            return value
        key = self.match_key(value, max(SENSITIVITIES))
        return min((form for form in cycle if self.match_key(form, max(SENSITIVITIES)) == key), default=value)

    def override_of(self, value: str) -> ValueOverride | None:
        if not self._overrides:
            return None
        # To some definitions a line break is a comma.
        return self._overrides.get(value_key(" ".join(self._split(value)) if "\n" in value else value))

    def _is_overridden(self, value: str) -> bool:
        return self._may_be_overridden and bool(self.override_of(value) or self._analyze(value).override)

    @cached_property
    def _may_be_overridden(self) -> bool:
        own = self._layers.own
        return bool(self._overrides or own.entries(PatternOverride) or own.documents)

    @cached_property
    def _settled_forms(self) -> dict[ValueKey, str]:
        """The standard form of each overridden value, also as the form of itself, which no rule may undo."""
        forms = {
            key: entry.standard or self._standardize(self._in_given_roles(entry.value, entry)) or entry.value
            for key, entry in self._overrides.items()
        }
        return {value_key(form): form for form in forms.values()} | forms

    def _tokens_in_given_roles(self, value: str, override: ValueOverride) -> Tokens | None:
        return tokens_in_roles(self._split(value), names_in(override.tokens), self.tokens, self.catch_all)

    def _in_given_roles(self, value: str, override: ValueOverride) -> str:
        tokens = self._tokens_in_given_roles(value, override)
        return self.assemble(tokens) if tokens else value

    def _analyze_amended(self, value: str) -> Analysis:
        text, replacements = self._expand(value)
        analysis = self._analyze(text)
        if (override := self.override_of(text)) and analysis.override != (label := f"value: {override.value}"):
            tokens = self._tokens_in_given_roles(text, override)
            analysis = Analysis(tokens, analysis.pattern, 1.0) if tokens else analysis
            analysis = replace(analysis, override=label)
        if replacements:
            labels = [analysis.override, *(f"alias: {replacement.typed}" for replacement in replacements)]
            tokens = as_typed(analysis.tokens, text, replacements, value)
            analysis = replace(analysis, tokens=tokens) if tokens else self._analyze(value)
            analysis = replace(analysis, override="; ".join(filter(None, labels)))
        if self._is_placeholder(text):
            return Analysis(analysis.tokens, analysis.pattern, reason="placeholder", override=analysis.override)
        return analysis

    def _is_placeholder(self, value: str) -> bool:
        # The same key either way. This runs for every value, and bytes are several times as quick.
        key = value.encode().translate(None, _ASCII_SIGNS).decode().upper() if value.isascii() else key_of(value)
        if key not in self._placeholders:
            return len(key) > 3 and not key.strip("X") and not self.override_of(value)
        if self.override_of(value):
            return False
        # Without its punctuation a short placeholder may be a real value: n/a, but Na; (blank), but Blank.
        return len(key) > 5 or not key or value.lower().strip() in self._placeholders[key]

    @cached_property
    def _placeholders(self) -> dict[str, set[str]]:
        by_key: dict[str, set[str]] = {}
        for text in read_placeholders(self._layers, self.name):
            by_key.setdefault(key_of(text), set()).add(text)
        return by_key

    @cached_property
    def _steps_down_to(self) -> dict[int, list[Callable[[Key], Key]]]:
        steps = self._loosening_steps()
        return {
            sensitivity: [steps[level] for level in sorted(steps, reverse=True) if level >= sensitivity]
            for sensitivity in SENSITIVITIES
        }

    def _split(self, value: str) -> list[str]:
        return value.replace(",", " , ").split()

    def _parse(self, value: str) -> Tokens:
        return self._analyze(value).tokens

    def _parse_columns(self, values: Sequence[str]) -> TokenColumns:
        return self._as_columns(list(map(self._parse, values)))

    def _as_columns(self, parsed: Sequence[Tokens]) -> TokenColumns:
        return {token: [tokens[token] for tokens in parsed] for token in self.tokens}

    @abstractmethod
    def _analyze(self, value: str) -> Analysis: ...

    @abstractmethod
    def _standardize(self, value: str) -> str: ...

    @abstractmethod
    def _strictest_key(self, value: str) -> Key | None:
        """What identifies the value at sensitivity 95, or None if nothing does."""

    @abstractmethod
    def _loosening_steps(self) -> Mapping[int, Callable[[Key], Key]]:
        """For each sensitivity at which something more is ignored, the function that removes it."""
