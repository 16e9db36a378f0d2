"""What a domain is. Everything here is immutable and can be pickled; change it with `dataclasses.replace`."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple, get_args

from qkb.phrases import caseless

Type = Literal["text", "integer", "decimal", "date"]
Status = Literal["correct", "error", "invalid"]
Test = Literal["length", "pattern", "range", "list"]
STATUSES: tuple[Status, ...] = get_args(Status)
CORRECT, ERROR, INVALID = STATUSES


value_key = caseless
"""Texts with one key are one value, or one name. Case and spacing do not count; accents and punctuation do."""


class Value(NamedTuple):
    text: str
    status: Status = CORRECT
    correct_to: str = ""
    """An error's correction, or the leading value of a correct value, which is then its synonym."""
    note: str = ""

    @property
    def is_leading(self) -> bool:
        return self.status == CORRECT and not self.correct_to

    @property
    def is_synonym(self) -> bool:
        return self.status == CORRECT and bool(self.correct_to)


class Replacement(NamedTuple):
    """A whole word or phrase to replace wherever it stands in a value. An empty replacement removes it."""

    word: str
    replacement: str
    note: str = ""


@dataclass(frozen=True)
class Condition:
    test: Test
    minimum: str = ""
    maximum: str = ""
    """Of a length or range, both included; empty for no limit. Numbers are written 1234.5, dates 2024-12-31."""
    pattern: str = ""
    """A regular expression that the whole value must match."""
    values: tuple[str, ...] = ()
    negated: bool = False
    domain: str = ""
    """Only in a rule across fields: the single domain that it is about."""


@dataclass(frozen=True)
class Rule:
    """A value that does not meet it is invalid."""

    name: str
    conditions: tuple[Condition, ...] = ()
    needs: Literal["all", "any"] = "all"
    active: bool = True


@dataclass(frozen=True)
class Source:
    """A reference table or a plug-in, from which a domain draws values and further columns."""

    file: str = ""
    """Relative to the knowledge folder, or absolute."""
    sheet: str = ""
    plugin: str = ""
    column: str = ""
    """That of the leading values; the first, if empty."""
    synonym_columns: tuple[str, ...] = ()


@dataclass(frozen=True)
class Thresholds:
    """The least confidence, from 0 to 1, at which a correction is suggested, and at which it is made."""

    suggest: float = 0.6
    correct: float = 0.8


@dataclass(frozen=True)
class Domain:
    name: str
    type: Type = "text"
    description: str = ""
    output_format: str = ""
    """For text upper, lower or proper; for a number a mask such as #,##0.00; for a date one such as DD.MM.YYYY."""
    decimal_mark: Literal[".", ","] = "."
    date_order: Literal["", "dmy", "mdy", "ymd"] = ""
    """How the data writes numbers, and dates such as 03/04/2020."""
    use_leading_values: bool = True
    """Whether a synonym is put out as its leading value."""
    speller: bool = True
    suggest_threshold: float | None = None
    correct_threshold: float | None = None
    """None takes the knowledge base's default."""
    rules: tuple[Rule, ...] = ()
    source: Source | None = None
    values: tuple[Value, ...] = ()
    replacements: tuple[Replacement, ...] = ()

    def thresholds(self, defaults: Thresholds) -> Thresholds:
        return Thresholds(
            defaults.suggest if self.suggest_threshold is None else self.suggest_threshold,
            defaults.correct if self.correct_threshold is None else self.correct_threshold,
        )

    @cached_property
    def by_key(self) -> dict[str, Value]:
        return {value_key(value.text): value for value in self.values}

    def find(self, text: str) -> Value | None:
        return self.by_key.get(value_key(text))

    def leader_of(self, text: str) -> str:
        """Follows a correction, and then a synonym. Any other text is given back."""
        for _ in range(3):
            if not (value := self.find(text)):
                break
            text = value.correct_to or value.text
        return text


@dataclass(frozen=True)
class CrossRule:
    """Where every condition of `when` holds, every one of `then` must."""

    name: str
    when: tuple[Condition, ...] = ()
    then: tuple[Condition, ...] = ()
    active: bool = True


@dataclass(frozen=True)
class Composite:
    name: str
    domains: tuple[str, ...] = ()
    description: str = ""
    rules: tuple[CrossRule, ...] = ()
