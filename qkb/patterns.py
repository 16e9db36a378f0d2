"""Rules that turn a word pattern, such as FI?G, into the token of each word.

A rule is a regular expression over word classes, in which `{token: ...}` gives words to a token
and `<part>` stands for a named part. The first rule that matches the whole pattern wins.
"""

import re
import threading
import warnings
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from operator import itemgetter
from typing import Any

from qkb.bounded_match import BoundedExpression
from qkb.built_in import read_toml
from qkb.errors import KnowledgeError, Problem, unknown
from qkb.layers import Layers
from qkb.overrides import pattern_overrides, roles_of
from qkb.own.contents import Document
from qkb.own.entries import PatternOverride, names_in
from qkb.own.folder import DEFINITION, PATTERNS
from qkb.words import COMMA

UNHANDLED = "unhandled"
# Bounds the time that a rule can spend backtracking. Commas count as words.
MOST_WORDS = 32
# Of a user's rule with its parts written out. It bounds the time that the rule can take.
_LONGEST_RULE = 10_000
# Warning filters are the whole process's, so two threads would restore each other's.
_CATCHING_WARNINGS = threading.Lock()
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
    override: str | None = None


@dataclass(frozen=True)
class Rule:
    expression: re.Pattern[str] | BoundedExpression
    confidence: float
    reason: str | None
    classes: frozenset[str] = frozenset()
    """Those that a user's rule names."""
    override: str | None = None
    """Where it stands, if it is a user's rule that goes before the built-in ones."""

    def spans(self, pattern: str) -> list[tuple[str, int, int]] | None:
        if isinstance(self.expression, BoundedExpression):
            return self.expression.spans(pattern)
        match = self.expression.fullmatch(pattern)
        return match and [(group, *match.span(group)) for group in self.expression.groupindex]


def _expression(text: str, parts: dict[str, str], tokens: Sequence[str], longest: int | None = None) -> str:
    for _ in range(len(parts) + 1):
        if not (named := _PART.findall(text)):
            break
        if missing := set(named) - parts.keys():
            raise KnowledgeError(unknown("part", min(missing), parts))
        if longest and len(text) + sum(len(parts[name]) for name in named) > 2 * longest:
            raise KnowledgeError("The rule is too long, or one of its parts contains itself.")
        text = _PART.sub(lambda part: f"(?:{parts[part[1]]})", text)
    else:
        raise KnowledgeError("A part of the rule contains itself.")
    text = "".join(text.split())
    if longest and len(text) > longest:
        raise KnowledgeError("The rule is too long.")
    if missing := set(_TOKEN.findall(text)) - {*tokens, UNHANDLED}:
        raise KnowledgeError(unknown("token", min(missing), tokens))
    if "{" in _TOKEN.sub("", text):
        raise KnowledgeError("Braces give words to a token, as in {token: ...}. To repeat, use ?, * or +.")
    # A token may occur twice in a rule, but a group's name may not.
    return _TOKEN.sub(lambda token: f"(?P<{token[1]}__{token.start()}>", text).replace("}", ")")


def _own_rule(rule: Any, parts: dict[str, str], tokens: Sequence[str]) -> Rule:
    if not isinstance(rule, dict) or not isinstance(rule.get("match"), str):
        raise KnowledgeError("A rule needs a match, as in match = '{token: .+}'.")
    if others := rule.keys() - {"match", "confidence", "reason"}:
        raise KnowledgeError(unknown("setting of a rule", min(others), ("match", "confidence", "reason")))
    confidence, reason = rule.get("confidence", 1.0), rule.get("reason", "")
    if type(confidence) not in (int, float) or not 0 <= confidence <= 1:
        raise KnowledgeError("The confidence is a number from 0 to 1.")
    if not isinstance(reason, str):
        raise KnowledgeError("The reason is a text in quotation marks.")
    text = _expression(rule["match"], parts, tokens, _LONGEST_RULE)
    try:
        with _CATCHING_WARNINGS, warnings.catch_warnings(action="error"):
            expression = BoundedExpression(re.compile(text))
    except (re.error, Warning) as error:
        hint = " The class of an unknown word is written [?]." if "repeat" in str(error) else ""
        raise KnowledgeError(f"The rule is no regular expression: {error.args[0].split(' at ')[0]}.{hint}") from error
    except RecursionError as error:
        raise KnowledgeError("The rule is nested too deeply.") from error
    return Rule(expression, float(confidence), reason or None, expression.classes)


class PatternRules:
    """The file patterns/NAME.toml of every layer; the rules of later layers are tried first."""

    def __init__(self, layers: Layers, name: str, tokens: Sequence[str], catch_all: str) -> None:
        self._catch_all = catch_all
        self._rules: list[Rule] = []
        self._own: list[tuple[str, int, Rule]] = []
        self._problems: list[Problem] = []
        self._overrides = pattern_overrides(layers.own.entries(PatternOverride), name)
        parts: dict[str, str] = {}
        for path in layers.files(f"patterns/{name}.toml"):
            document = read_toml(path)
            parts |= document.get("parts", {})
            try:
                self._rules[:0] = [
                    Rule(
                        re.compile(_expression(rule["match"], parts, tokens)),
                        rule.get("confidence", 1.0),
                        rule.get("reason"),
                    )
                    for rule in document.get("rules", [])
                ]
            except (KnowledgeError, re.error) as error:
                raise KnowledgeError(f"{path}: a rule is broken: {error}") from error
        for own in layers.own.documents_at(DEFINITION, name)[-1:] + layers.own.documents_at(PATTERNS, name):
            self._add_own(own, parts, tokens)
        self.plan = lru_cache(maxsize=1 << 13)(self._resolve)

    def _add_own(self, document: Document, parts: dict[str, str], tokens: Sequence[str]) -> None:
        def report(key: str, message: str, nth: int = 0) -> None:
            self._problems.append(Problem(document.file, document.line_of(key, nth), message))

        content = document.content
        for key in content.keys() - {"parts", "rules"} if document.place.path == PATTERNS else ():
            report(key, unknown("setting", key, ("parts", "rules")))
        own_parts, listed = content.get("parts", {}), content.get("rules", [])
        if not isinstance(own_parts, dict) or not all(isinstance(part, str) for part in own_parts.values()):
            return report("parts", "Under [parts], each line is a name and a text, as in size = '9 U'.")
        if not isinstance(listed, list):
            return report("rules", "Start each rule with [[rules]], in double brackets.")
        parts |= own_parts
        rules = []
        for nth, rule in enumerate(listed):
            line = document.line_of("rules", nth)
            amends = f"rule: {document.file}, line {line}" if document.place.path == PATTERNS else None
            try:
                rules.append(replace(_own_rule(rule, parts, tokens), override=amends))
            except KnowledgeError as error:
                report("rules", str(error), nth)
            else:
                self._own.append((document.file, line, rules[-1]))
        self._rules[:0] = rules
        return None

    def check(self, classes: Collection[str]) -> None:
        problems = self._problems + [
            Problem(file, line, f"Unknown class {min(others)!r}. Choose from: {' '.join(sorted(classes))}")
            for file, line, rule in self._own
            if (others := rule.classes - set(classes))
        ]
        if problems:
            raise KnowledgeError.of(problems)

    def _resolve(self, pattern: str) -> Plan:
        if pattern in self._overrides and (given := roles_of(pattern, names_in(self._overrides[pattern]))):
            return self.plan_of_roles(pattern, given, override=f"pattern: {pattern}")
        roles: list[str | None] = [None if kind == COMMA else UNHANDLED for kind in pattern]
        for rule in self._rules if len(pattern) <= MOST_WORDS else ():
            if (spans := rule.spans(pattern)) is not None:
                for group, start, end in spans:
                    roles[start:end] = [group.partition("__")[0]] * (end - start)
                return self.plan_of_roles(pattern, roles, rule.confidence, rule.reason, rule.override)
        return self.plan_of_roles(pattern, [UNHANDLED] * len(pattern), 0.0, "unknown_pattern")

    def plan_of_roles(
        self,
        pattern: str,
        roles: list[str | None],
        confidence: float = 1.0,
        reason: str | None = None,
        override: str | None = None,
    ) -> Plan:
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
            override,
        )
