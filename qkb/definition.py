"""What every definition offers, and the guarantees that hold for all of them."""

import re
import unicodedata
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from hashlib import blake2b
from typing import ClassVar, Generic, TypeVar

from qkb.errors import KnowledgeError
from qkb.folding import join_pieces, key_of, pieces_of
from qkb.layers import Layers
from qkb.placeholders import read_placeholders
from qkb.sensitivity import DEFAULT_SENSITIVITY, SENSITIVITIES

Tokens = dict[str, str | None]
Key = TypeVar("Key", bound=tuple[str, ...])

# Longer text is no name or address. It is kept whole, which bounds the time and the caches.
LONGEST_VALUE = 300
_MOST_PASSES = 4
_HYPHEN_BEFORE_NUMBER = re.compile(r"(?<=[^\W\d]{2})[-‐‑–_](?=\d)")


@dataclass(frozen=True)
class Analysis:
    """A parse, with the grounds for it."""

    tokens: Tokens
    pattern: str = ""
    confidence: float = 0.0
    """From 0 to 1. It ranks parses for review; it is not a probability."""
    unhandled: tuple[str, ...] = ()
    """Words that no rule placed. They are in the definition's catch-all token too."""
    reason: str | None = None
    """Why the parse is doubtful, as a code that can be counted."""


class Definition(ABC, Generic[Key]):
    """A kind of value. Its methods accept any text, and never raise on it."""

    title: ClassVar[str]
    tokens: ClassVar[tuple[str, ...]]
    catch_all: ClassVar[str]
    """The token that keeps the words which belong nowhere else."""

    def __init__(self, name: str, layers: Layers) -> None:
        self.name = name
        self._layers = layers
        self._no_tokens: Tokens = dict.fromkeys(self.tokens)

    def parse(self, value: str | None) -> Tokens:
        """Every token, in the input's own words; None where absent."""
        if value and len(value) <= LONGEST_VALUE:
            return self._parse(value)
        return self.analyze(value).tokens

    def analyze(self, value: str | None) -> Analysis:
        if not value or value.isspace():
            return Analysis(self._no_tokens.copy(), reason="missing")
        if len(value) > LONGEST_VALUE:
            words = value.split()
            if len(tidy := " ".join(words)) > LONGEST_VALUE:
                return Analysis(self._no_tokens | {self.catch_all: tidy}, "", 0.0, (*words,), "too_long")
            value = tidy
        analysis = self._analyze(value)
        if self._is_placeholder(value):
            return Analysis(analysis.tokens, analysis.pattern, reason="placeholder")
        return analysis

    def standardize(self, value: str | None) -> str | None:
        """The standard form, which keeps any word it does not understand."""
        tidy = " ".join(value.split()) if value else ""
        if not tidy:
            return None
        # Only a form that standardizes to itself is given out, so twice always equals once.
        current = tidy
        for _ in range(_MOST_PASSES):
            if len(current) > LONGEST_VALUE or self._is_placeholder(current):
                return current
            standard = self._standardize(current) or current
            if standard == current:
                return current
            current = standard
        return tidy

    def match_key(self, value: str | None, sensitivity: int = DEFAULT_SENSITIVITY) -> tuple[str, ...] | None:
        """What the match code is a digest of: it shows why two values do or do not match."""
        steps = self._steps_down_to.get(sensitivity)
        if steps is None:
            raise KnowledgeError(f"Sensitivity must be 50 to 95 in steps of 5, not {sensitivity!r}.")
        tidy = " ".join(value.split()) if value else ""
        if len(tidy) > LONGEST_VALUE:
            whole = join_pieces(pieces_of(tidy))
            return (whole,) if whole else None
        if not tidy or self._is_placeholder(tidy):
            return None
        key = self._strictest_key(_HYPHEN_BEFORE_NUMBER.sub(" ", unicodedata.normalize("NFC", tidy)))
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

    def _is_placeholder(self, value: str) -> bool:
        key = key_of(value)
        if key not in self._placeholders:
            return len(key) > 3 and not key.strip("X")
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

    def _parse(self, value: str) -> Tokens:
        return self._analyze(value).tokens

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
