"""What a comparison is: how to prepare a field, the levels on which two records agree, and blocking keys.

Its SQL names a prepared value as `@given`, and in a pair as `l.@given` and `r.@given`.
"""

from __future__ import annotations

import re
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, ClassVar

from dfarchitect.cleansing.knowledge import Knowledge, Results, Values, Work, meaningful
from dfarchitect.columns import TEXT, Column
from dfarchitect.engine.sql import as_text, literal, says_something
from dfarchitect.engine.steps import Steps, ValueMap
from dfarchitect.engine.table import Table
from dfarchitect.matching.fields import Field
from dfarchitect.matching.likeness import edit_similarity

if TYPE_CHECKING:
    from qkb.knowledge import KnowledgeBase

# Pairs that are not duplicates, yet agree on much.
HOUSEHOLD, COLLEAGUES, NAMESAKES = "household", "colleagues", "namesakes"
SAME_SITE, SAME_GROUP = "same site", "same group"


@dataclass(frozen=True)
class Level:
    """One way in which two values relate. `m` and `u` are starting points, which the data then overrules."""

    name: str
    condition: str
    m: float
    """How often duplicates are on this level."""
    u: float
    """How often unrelated records are."""
    counted: str | None = None
    """The prepared value on which they agree, where a rare one is to weigh more than a common one."""
    counted_as: str | None = None
    """That value in a pair, if it is not simply the left record's."""
    keeps_apart: bool = False
    """Whether the pair cannot match unless an identifier agrees."""
    in_doubt: str | None = None
    """When a pair on this level has too little in common to match. Unlike one kept apart, a chain may join it."""
    unless_often: str | None = None
    """Another level. If duplicates turn out to be often on it, the field is too unreliable to keep apart."""
    identifies: bool = False
    """Whether this is such an agreement."""
    is_neighbour: bool = False
    """Whether numbers that were issued in a series are often on this level."""


@dataclass(frozen=True)
class Context:
    """A circumstance in which a factor says something else, as a phone does at one address."""

    name: str
    condition: str
    u: Sequence[float]
    """For each level, the starting point in this context."""


@dataclass(frozen=True)
class Factor:
    """One piece of evidence. The first level whose condition holds is the pair's; the last takes the rest."""

    name: str
    present: str
    levels: Sequence[Level]
    sharing: Mapping[str, float] = field(default_factory=dict)
    """By relation, how often such pairs look like duplicates here rather than like strangers."""
    context: Context | None = None
    excuse: str = "false"
    """What else, besides an identifier, lifts a level that keeps records apart."""

    @property
    def level_names(self) -> list[str]:
        names = [level.name for level in self.levels]
        return names + [f"{name}, {self.context.name}" for name in names] if self.context else names

    def level_name(self, code: str) -> str:
        """SQL for the name of the level that `code` gave."""
        return f"[{', '.join(map(literal, ['missing', *self.level_names]))}][{code}::INTEGER + 1]"

    def code(self) -> str:
        """0 where a value is missing, and otherwise the position in `level_names`, from 1."""
        cases = " ".join(f"WHEN {level.condition} THEN {n}" for n, level in enumerate(self.levels[:-1], 1))
        code = f"CASE {cases} ELSE {len(self.levels)} END"
        if self.context:
            code += f" + CASE WHEN {self.context.condition} THEN {len(self.levels)} ELSE 0 END"
        return f"CASE WHEN {self.present} THEN {code} ELSE 0 END::UTINYINT"


@dataclass(frozen=True)
class Key:
    """A value to block on."""

    name: str
    value: str
    factors: tuple[str, ...]
    agreement: float
    """How often duplicates share it, where both have it."""
    characters: int | None = None
    errors: Mapping[str, float] = field(default_factory=dict, compare=False)
    """Parts that can also be wrong on their own, each with how often it is not."""
    is_list: bool = False
    is_hash: bool = False

    @property
    def can_be_cut(self) -> bool:
        return not (self.is_list or self.is_hash)

    @property
    def label(self) -> str:
        return f"{self.name} (first {self.characters})" if self.characters else self.name

    def first(self, characters: int, agreement: float = 0) -> Key:
        return replace(self, characters=characters, agreement=agreement)

    def sql(self) -> str:
        return f"left(CAST({self.value} AS VARCHAR), {self.characters})" if self.characters else self.value


class Comparison(ABC):
    kind: ClassVar[str]
    refined: ClassVar[tuple[str, ...]] = ()
    """The values that `refine` adds, which it works out from every record's `@text`."""

    def __init__(self, name: str, fields: Sequence[Field], prefix: str, knowledge: Knowledge) -> None:
        self.name, self.fields, self.prefix, self.knowledge = name, fields, prefix, knowledge
        self.others: Sequence[Comparison] = ()
        """The other comparisons of the same match."""

    @abstractmethod
    def texts(self) -> dict[str, str]:
        """Values taken from the input's columns."""

    def maps(self) -> list[ValueMap]:
        """Python work on those."""
        return []

    @abstractmethod
    def values(self) -> dict[str, str]:
        """The prepared values, from both. Each may use those before it."""

    def refine(self, steps: Steps, records: Table) -> Table:
        """Adds prepared values that depend on all the records."""
        return records

    def terms(self) -> dict[str, str]:
        """Values of a pair that several conditions use. Each may use those before it."""
        return {}

    @abstractmethod
    def factors(self) -> list[Factor]: ...

    @abstractmethod
    def blocking_keys(self) -> list[Key]: ...

    @abstractmethod
    def identity(self) -> str:
        """A record's prepared value as one, for tests of exact agreement. NULL if it is missing."""

    def similarity(self) -> str:
        """From 0 to 1, for a pair in which both have the value."""
        one, other = (f"CAST({of_side(side, self.identity())} AS VARCHAR)" for side in "lr")
        return edit_similarity(one, other)

    def identifies(self) -> bool:
        """Whether it can single out an entity, as a name or a phone can and a category cannot."""
        return False

    def veto(self) -> str | None:
        """A prepared value in which the records of a cluster must not differ."""
        return None

    def own(self, sql: str) -> str:
        """The SQL with each `@name` spelt out. Quoted text, such as a user's column name, is left alone."""

        def spelt_out(found: re.Match[str]) -> str:
            return found[0] if found[0][0] in "'\"" else found[0].replace(".", "_").replace("@", self.prefix)

        return re.sub(r"""'[^']*'|"[^"]*"|(?:\b[lr]\.)?@""", spelt_out, sql)

    def holds(self, *holdings: str) -> bool:
        return any(field.holds in holdings for field in self.fields)

    def cells(self, holds: str) -> list[str]:
        """The text of each column that holds this; NULL where it is blank or a placeholder."""
        placeholders = self.knowledge.load().placeholders
        columns = (field.column for field in self.fields if field.holds == holds)
        return [f"CASE WHEN {says_something(c, placeholders)} THEN {as_text(c)} END" for c in columns]

    def cell(self, holds: str) -> str:
        return first_of(*self.cells(holds))

    def mapped_cell(self, holds: str) -> str:
        """The same for a text that goes through `value_map`, which tests each distinct value instead."""
        columns = [field.column for field in self.fields if field.holds == holds]
        return as_text(columns[0]) if len(columns) == 1 else self.cell(holds)

    def value_map(self, work: Work, text: str, outputs: Mapping[str, str]) -> ValueMap:
        """Work on one of the `texts`. `outputs` gives each result's type, where that is not text."""
        added = tuple(Column(self.prefix + name, kind or TEXT) for name, kind in outputs.items())
        return self.knowledge.value_map(partial(_on_meaningful, work), [self.prefix + text], added)

    def other(self, kind: str) -> Comparison | None:
        return next((other for other in self.others if other.kind == kind), None)

    def vouches(self) -> str:
        """Whether a pair agrees here in a way that only one entity would. It lifts some rules that keep apart.

        Rules, unlike levels, may use `@value_sharers`: how many records have the counted value that the two share.
        """
        return "false"

    def agreement_of(self, *kinds: str) -> str:
        """Whether another comparison of these kinds vouches for a pair."""
        found = (f"({other.own(other.vouches())})" for other in self.others if other.kind in kinds)
        return f"({' OR '.join(['false', *found])})"

    @cached_property
    def tolerance(self) -> float | None:
        return next((field.tolerance for field in self.fields if field.tolerance is not None), None)


def _on_meaningful(work: Work, kb: KnowledgeBase, values: Values) -> Results:
    return work(kb, meaningful(kb, values))


def first_of(*texts: str) -> str:
    return f"coalesce({', '.join(texts)})" if len(texts) > 1 else texts[0] if texts else "NULL::VARCHAR"


def of_side(side: str, sql: str) -> str:
    return re.sub(r"(?<![.\w])@", f"{side}.@", sql)


def both(value: str) -> str:
    return f"l.@{value} IS NOT NULL AND r.@{value} IS NOT NULL"


def same(value: str) -> str:
    return f"l.@{value} = r.@{value}"
