"""Overrides: the user's word on how one value, or every value of one pattern, is read."""

from collections.abc import Iterable, Sequence

from qkb.analysis import Tokens
from qkb.own.entries import PatternOverride, ValueOverride
from qkb.phrases import caseless

ValueKey = tuple[str, ...]


def value_key(value: str) -> ValueKey:
    """Without case, spacing or closing periods. Other signs count: 1/11/20 is not 11/1/20."""
    return tuple([word.rstrip(".") or word for word in caseless(value).replace(",", " , ").split()])


def value_overrides(entries: Iterable[ValueOverride], definition: str) -> dict[ValueKey, ValueOverride]:
    return {value_key(entry.value): entry for entry in entries if entry.definition.lower() == definition}


def pattern_overrides(entries: Iterable[PatternOverride], definition: str) -> dict[str, str]:
    return {entry.subject()[1]: entry.tokens for entry in entries if entry.definition.lower() == definition}


def roles_of(words: Sequence[str], tokens: Sequence[str]) -> list[str | None] | None:
    """A token for each word or class and None for each comma; None if there are too many or too few."""
    if len(tokens) != sum(word != "," for word in words):
        return None
    remaining = list(tokens)
    roles = [None if word == "," else remaining.pop(0) for word in words]
    # A comma between two words of a token stays in it.
    for at in range(1, len(roles) - 1):
        if roles[at] is None and roles[at - 1] == roles[at + 1]:
            roles[at] = roles[at - 1]
    return roles


def tokens_in_roles(words: Sequence[str], given: Sequence[str], tokens: Sequence[str], catch_all: str) -> Tokens | None:
    if (roles := roles_of(words, given)) is None:
        return None
    found: Tokens = dict.fromkeys(tokens)
    for word, role in zip(words, roles, strict=True):
        if role:
            token = role if role in found else catch_all
            found[token] = f"{found[token] or ''} {word}".replace(" ,", ",").strip()
    return found
