"""Aliases: a definition reads SLO as if San Luis Obispo had been typed."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from qkb.analysis import Tokens
from qkb.folding import join_pieces, key_of, pieces_of
from qkb.own.entries import Alias, names_in
from qkb.phrases import Phrases

# Definitions whose values also occur as one token of others. Their aliases go with them.
_PLACES = ("city", "state", "postal_code", "country")
TOKEN_OF_PART = {place: place for place in _PLACES} | {"given_name": "given", "family_name": "family"}
_WORD = re.compile(r'[^\s,;()"]+|\S')


class _Meaning(NamedTuple):
    standard: str
    token: str | None
    """The token that the alias must fill; None if it counts anywhere in a value."""


class Replacement(NamedTuple):
    typed: str
    standard: str
    start: int
    """Of the standard, in the new text."""
    token: str | None


@lru_cache(maxsize=1 << 16)
def _word_key(word: str) -> str:
    return join_pieces(pieces_of(word)) or word


def phrase_key(text: str) -> tuple[str, ...]:
    """Aliases compare without case, accents or punctuation within a word."""
    return (*map(_word_key, _WORD.findall(text)),)


def aliases_of(entries: Iterable[Alias], name: str, tokens: Sequence[str]) -> list[tuple[str, _Meaning]]:
    """Those that concern a definition, from the most general to the most particular."""
    ranked: list[tuple[int, str, _Meaning]] = []
    for entry in entries:
        names = names_in(entry.definitions)
        if not names:
            ranked.append((0, entry.alias, _Meaning(entry.standard, None)))
        for named in names:
            token = TOKEN_OF_PART.get(named)
            if named == name or token in tokens:
                ranked.append((1 + (named == name), entry.alias, _Meaning(entry.standard, token)))
    return [(alias, meaning) for _, alias, meaning in sorted(ranked, key=lambda item: item[0])]


class Aliases:
    def __init__(
        self, entries: list[tuple[str, _Meaning]], parse: Callable[[str], Tokens], standardize: Callable[[str], str]
    ) -> None:
        self._entries, self._parse, self._standardize = entries, parse, standardize

    @cached_property
    def _phrases(self) -> Phrases[_Meaning | None]:
        listed = Phrases(self._entries, _WORD, _word_key)
        # A standard stands for itself, or Acme = Acme Tools would make Acme Tools Tools.
        settled = [
            (form, None)
            for _, (standard, _) in self._entries
            if any(listed.find(standard))
            for form in (standard, self._standardize(standard))
        ]
        return Phrases([*settled, *self._entries], _WORD, _word_key)

    def expand(self, value: str) -> tuple[str, list[Replacement]]:
        text, done = "", 0
        replacements: list[Replacement] = []
        for start, end, meaning in self._phrases.find(value):
            if not meaning:
                continue
            before, typed, after = value[:start], " ".join(value[start:end].split()), value[end:]
            standard = _in_case_of(before + after, meaning.standard)
            lead = self._lead_into(meaning.token, before, typed, standard, after) if meaning.token else ""
            if lead is not None:
                text += value[done:start] + lead
                replacements.append(Replacement(typed, standard, len(text), meaning.token))
                text, done = text + standard, end
        return text + value[done:], replacements

    def _lead_into(self, token: str, before: str, typed: str, standard: str, after: str) -> str | None:
        """What must precede the standard for it to be the whole token; None if the alias is not that token.

        So LA is Los Angeles in `LA, CA`, but not in `La Crosse, WI` or `Baton Rouge, LA`.
        """
        plain = {name: key_of(text or "") for name, text in self._parse(before + typed + after).items()}
        if token not in plain:
            return None if key_of(before + after) else ""
        was_the_token = plain[token] == key_of(typed)
        if not was_the_token and (plain[token] == key_of(standard) or key_of(typed) in map(plain.get, _PLACES)):
            return None
        for lead in ("", ", ") if was_the_token and token in _PLACES else ("",):
            if key_of(self._parse(before + lead + standard + after)[token] or "") == key_of(standard):
                return lead
        return None


def _in_case_of(rest: str, standard: str) -> str:
    """Definitions trust the case of a value in mixed case, which an alias must not bring about."""
    if sum(map(str.isalpha, rest)) <= 4:
        return standard
    return standard.upper() if rest.isupper() else standard.lower() if rest.islower() else standard


def as_typed(tokens: Tokens, text: str, replacements: list[Replacement], value: str) -> Tokens | None:
    """The tokens of the expanded text, in the value's own words; None if an alias spans several tokens."""
    found = {name: words for name, words in tokens.items() if words}
    in_order = sorted(found, key=lambda name: text.find(found[name]))
    for typed, standard, start, token in reversed(replacements):
        whole = re.compile(rf"(?<!\w){re.escape(standard)}(?!\w)")
        names = [token] if token in found else in_order
        places = [(name, match) for name in names for match in whole.finditer(found[name])]
        nth = 0 if token in found else len(whole.findall(text[:start]))
        if nth >= len(places):
            return None
        name, match = places[nth]
        found[name] = found[name][: match.start()] + typed + found[name][match.end() :]
    invented = Counter(key_of("".join(found.values()))) - Counter(key_of(value))
    return None if invented else tokens | found
