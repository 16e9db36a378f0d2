"""Rules that turn a word pattern, such as FI?G, into the token of each word.

A rule is a regular expression over word classes, in which `{token: ...}` gives words to a token
and `<part>` stands for a named part. The first rule that matches the whole pattern wins.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from operator import itemgetter

from qkb.errors import KnowledgeError
from qkb.layers import Layers, read_toml
from qkb.words import COMMA

UNHANDLED = "unhandled"
# Bounds the time that a rule can spend backtracking. Commas count as words.
MOST_WORDS = 32
_PART = re.compile(r"<(\w+)>")
_TOKEN = re.compile(r"\{(\w+):")


@dataclass(frozen=True, slots=True)
class Plan:
    """What to do with every value of one pattern."""

    pattern: str
    positions: dict[str, tuple[int, ...]]
    unhandled: tuple[int, ...]
    confidence: float
    reason: str | None
    # `positions` again, in the two forms that are quickest to apply.
    single_words: tuple[tuple[str, int], ...]
    phrases: tuple[tuple[str, Callable[[list[str]], Sequence[str]]], ...]


@dataclass(frozen=True)
class Rule:
    expression: re.Pattern[str]
    confidence: float
    reason: str | None


def _compile(text: str, parts: dict[str, str], tokens: Sequence[str]) -> re.Pattern[str]:
    for _ in range(len(parts)):
        text = _PART.sub(lambda part: f"(?:{parts[part[1]]})", text)
    if unknown := set(_TOKEN.findall(text)) - {*tokens, UNHANDLED}:
        raise KeyError(min(unknown))
    # A token may occur twice in a rule, but a group's name may not.
    text = _TOKEN.sub(lambda token: f"(?P<{token[1]}__{token.start()}>", text)
    return re.compile("".join(text.replace("}", ")").split()))


class PatternRules:
    """The file patterns/NAME.toml of every layer; the rules of later layers are tried first."""

    def __init__(self, layers: Layers, name: str, tokens: Sequence[str], catch_all: str) -> None:
        self._catch_all = catch_all
        self._rules: list[Rule] = []
        parts: dict[str, str] = {}
        for path in layers.files(f"patterns/{name}.toml"):
            document = read_toml(path)
            parts |= document.get("parts", {})
            try:
                self._rules[:0] = [
                    Rule(
                        _compile(rule["match"], parts, tokens),
                        rule.get("confidence", 1.0),
                        rule.get("reason"),
                    )
                    for rule in document.get("rules", [])
                ]
            except KeyError as error:
                raise KnowledgeError(f"{path}: a rule lacks, or wrongly names, {error}.") from error
            except re.error as error:
                raise KnowledgeError(f"{path}: a rule is no regular expression: {error}.") from error
        self.plan = lru_cache(maxsize=1 << 13)(self._resolve)

    def _resolve(self, pattern: str) -> Plan:
        roles: list[str | None] = [None if kind == COMMA else UNHANDLED for kind in pattern]
        for rule in self._rules if len(pattern) <= MOST_WORDS else ():
            if match := rule.expression.fullmatch(pattern):
                for group in rule.expression.groupindex:
                    start, end = match.span(group)
                    roles[start:end] = [group.partition("__")[0]] * (end - start)
                return self._plan(pattern, roles, rule.confidence, rule.reason)
        return self._plan(pattern, [UNHANDLED] * len(pattern), 0.0, "unknown_pattern")

    def _plan(self, pattern: str, roles: list[str | None], confidence: float, reason: str | None) -> Plan:
        found: dict[str, list[int]] = {}
        for index, role in enumerate(roles):
            if role:
                found.setdefault(self._catch_all if role == UNHANDLED else role, []).append(index)
        positions = {}
        for token, indexes in found.items():
            if words := [index for index in indexes if pattern[index] != COMMA]:
                positions[token] = tuple(index for index in indexes if words[0] <= index <= words[-1])
        unhandled = tuple(i for i, role in enumerate(roles) if role == UNHANDLED and pattern[i] != COMMA)
        return Plan(
            pattern,
            positions,
            unhandled,
            min(confidence, 0.5) if unhandled else confidence,
            reason or ("unhandled_words" if unhandled else None),
            tuple((token, at[0]) for token, at in positions.items() if len(at) == 1),
            tuple((token, itemgetter(*at)) for token, at in positions.items() if len(at) > 1),
        )
