"""Everything that a definition makes of one value, for a person to look at."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from qkb.analysis import Analysis, WordReading
from qkb.definition import LONGEST_VALUE, Definition
from qkb.pattern_definition import PatternDefinition
from qkb.sensitivity import SENSITIVITIES


class Code(NamedTuple):
    sensitivity: int
    code: str | None
    made_from: str


@dataclass(frozen=True)
class Examination:
    value: str
    """With its aliases written out: the text that the words are those of."""
    words: list[WordReading]
    analysis: Analysis
    standard: str | None
    standard_is_overridden: bool
    codes: list[Code]
    """The strictest first."""
    by_pattern: bool
    """Whether its pattern can be overridden."""


def examine(definition: Definition[Any], value: str) -> Examination:
    value = " ".join(value.split())
    analysis = definition.analyze(value)
    parsed = 0 < len(value) <= LONGEST_VALUE
    words = definition.read_words(value) if parsed else []
    text = definition.with_aliases(value) if parsed else value
    override = definition.override_of(text)
    return Examination(
        text,
        words,
        analysis,
        definition.standardize(value),
        bool(override and override.standard),
        [
            Code(level, definition.match_code(value, level), _in_words(definition.match_key(value, level)))
            for level in reversed(SENSITIVITIES)
        ],
        isinstance(definition, PatternDefinition) and bool(analysis.pattern),
    )


def _in_words(key: tuple[str, ...] | None) -> str:
    names = [f"{name}: " for name in getattr(key, "_fields", ())] or [""] * len(key or ())
    return "; ".join(f"{name}{part}" for name, part in zip(names, key or (), strict=True) if part)
