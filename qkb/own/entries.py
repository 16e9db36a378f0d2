"""The kinds of entry in a knowledge folder's tables, and the file that holds each."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import ClassVar, Self

from qkb.folding import key_of
from qkb.phrases import caseless, scheme_key
from qkb.sheets import Columns


def names_in(cell: str) -> list[str]:
    """Names of definitions or tokens, however they are separated."""
    return cell.lower().replace(",", " ").replace(";", " ").split()


@dataclass(frozen=True)
class Entry:
    """A row. Its fields are the cells of `columns`, in order."""

    title: ClassVar[str]
    path: ClassVar[str]
    """Where a * stands, the name of a word table or scheme goes."""
    columns: ClassVar[Columns]

    @classmethod
    def of(cls, values: Mapping[str, str]) -> Self:
        return cls(*(values.get(name, "") for name in cls.columns.names))

    @classmethod
    def file(cls, name: str = "", locale: str = "") -> str:
        return f"{locale}/{cls.path.replace('*', name)}".lstrip("/")

    def values(self) -> dict[str, str]:
        return dict(zip(self.columns.names, vars(self).values(), strict=True))

    def subject(self) -> tuple[str, ...]:
        """What the entry is about. Putting an entry replaces one with the same subject."""
        return tuple(map(caseless, vars(self).values()))


@dataclass(frozen=True)
class WordEntry(Entry):
    title = "Words"
    path = "words/*.csv"
    columns = Columns(("standard", "class", "spellings", "tolerance"), ("standard", "class"))

    standard: str
    word_class: str
    spellings: str = ""
    tolerance: str = ""

    def subject(self) -> tuple[str, ...]:
        return (key_of(self.standard),)

    def spelled(self) -> list[str]:
        """Spaces separate spellings, unless the cell uses commas, semicolons or bars for that."""
        listed = re.split("[,;|]", self.spellings)
        return [text.strip() for text in listed if text.strip()] if len(listed) > 1 else self.spellings.split()

    def keys(self) -> list[str]:
        return [key for text in (self.standard, *self.spelled()) if (key := key_of(text))]


@dataclass(frozen=True)
class Alias(Entry):
    title = "Aliases"
    path = "aliases.csv"
    columns = Columns(("alias", "standard", "definitions"), ("alias", "standard"))

    alias: str
    standard: str
    definitions: str = ""

    @classmethod
    def of(cls, values: Mapping[str, str]) -> Self:
        alias, equals, standard = values.get("alias", "").partition("=")
        if equals and not values.get("standard"):
            return cls(alias.strip(), standard.strip(), values.get("definitions", ""))
        return super().of(values)

    def subject(self) -> tuple[str, ...]:
        return caseless(self.alias), *sorted(names_in(self.definitions))


@dataclass(frozen=True)
class Placeholder(Entry):
    title = "Placeholders"
    path = "placeholders.csv"
    columns = Columns(("text", "definitions"), ("text",))

    text: str
    definitions: str = ""


@dataclass(frozen=True)
class SchemeEntry(Entry):
    title = "Schemes"
    path = "schemes/*.csv"
    columns = Columns(("value", "standard"), ("value", "standard"), allows_others=True)

    value: str
    standard: str

    def subject(self) -> tuple[str, ...]:
        return (scheme_key(self.value),)


@dataclass(frozen=True)
class ValueOverride(Entry):
    title = "Value overrides"
    path = "overrides/values.csv"
    columns = Columns(("definition", "value", "tokens", "standard"), ("definition", "value"))

    definition: str
    value: str
    tokens: str = ""
    """The token of each word, commas aside."""
    standard: str = ""

    def subject(self) -> tuple[str, ...]:
        return self.definition.lower(), caseless(self.value)


@dataclass(frozen=True)
class PatternOverride(Entry):
    title = "Pattern overrides"
    path = "overrides/patterns.csv"
    columns = Columns(("definition", "pattern", "tokens"), ("definition", "pattern", "tokens"))

    definition: str
    pattern: str
    tokens: str

    def subject(self) -> tuple[str, ...]:
        return self.definition.lower(), "".join(self.pattern.split())


KINDS: tuple[type[Entry], ...] = (WordEntry, Alias, Placeholder, SchemeEntry, ValueOverride, PatternOverride)
