"""Match a user's rule in bounded time.

`re` can take years over a rule such as `(?: .* )* X`. This matcher gives the same answers, but works out
each piece of the rule only once for each place in the pattern.
"""

import re
from collections.abc import Iterator
from typing import Any

# The parser behind `re`, so that a user's rule and a built-in one have one syntax.
_parser: Any = re._parser  # type: ignore[attr-defined]

Spans = tuple[tuple[int, int, int], ...]
"""A group's number, start and end."""
Ends = dict[int, Spans]
"""Where a piece can end, the preferred place first."""

_REPEATS = ("MAX_REPEAT", "MIN_REPEAT", "POSSESSIVE_REPEAT")
# Keeps a search well within Python's stack.
_DEEPEST = 30


def _literals(piece: Any, depth: int = 0) -> Iterator[str]:
    """The classes that a piece names. Raises re.error for syntax that a rule has no use for."""
    if depth > _DEEPEST:
        raise RecursionError
    for operation, argument in piece:
        name = operation.name
        if name in ("LITERAL", "NOT_LITERAL"):
            yield chr(argument)
        elif name in ("IN", "ATOMIC_GROUP"):
            yield from _literals(argument, depth + 1)
        elif name == "BRANCH":
            for branch in argument[1]:
                yield from _literals(branch, depth + 1)
        elif name in (*_REPEATS, "ASSERT", "ASSERT_NOT") or (name == "SUBPATTERN" and not any(argument[1:3])):
            yield from _literals(argument[-1], depth + 1)
        elif name == "AT" and argument.name in ("AT_BEGINNING", "AT_END"):
            continue
        elif name not in ("ANY", "NEGATE", "RANGE", "FAILURE"):
            raise re.error("rules have no back references, flags or backslash classes")


def _fits(name: str, argument: Any, kind: str) -> bool:
    if name == "IN":
        listed = any(_fits(operation.name, item, kind) for operation, item in argument)
        return not listed if argument[0][0].name == "NEGATE" else listed
    if name == "RANGE":
        return bool(argument[0] <= ord(kind) <= argument[1])
    if name in ("LITERAL", "NOT_LITERAL"):
        return (kind == chr(argument)) == (name == "LITERAL")
    return name == "ANY"


class BoundedExpression:
    def __init__(self, expression: re.Pattern[str]) -> None:
        if expression.flags != re.UNICODE:
            raise re.error("rules have no flags")
        self._tree = _parser.parse(expression.pattern)
        self._names = {number: name for name, number in expression.groupindex.items()}
        self.classes = frozenset(_literals(self._tree))

    def spans(self, pattern: str) -> list[tuple[str, int, int]] | None:
        """Each named group with its start and end, if the whole pattern matches."""
        found = _Search(pattern).sequence(self._tree, 0).get(len(pattern))
        if found is None:
            return None
        return [(self._names[group], start, end) for group, start, end in found if group in self._names]


class _Search:
    def __init__(self, pattern: str) -> None:
        self._pattern = pattern
        self._known: dict[tuple[int, int], Ends] = {}
        self._repeats: dict[tuple[int, int], Ends] = {}

    def sequence(self, pieces: Any, start: int) -> Ends:
        if (id(pieces), start) not in self._known:
            ends: Ends = {start: ()}
            for operation, argument in pieces:
                reached, ends = ends, {}
                for at, spans in reached.items():
                    _extend(ends, spans, self._piece(operation.name, argument, at))
            self._known[id(pieces), start] = ends
        return self._known[id(pieces), start]

    def _piece(self, name: str, argument: Any, at: int) -> Ends:
        if name == "SUBPATTERN":
            inner = self.sequence(argument[-1], at)
            return {end: ((argument[0], at, end), *spans) for end, spans in inner.items()}
        if name == "BRANCH":
            ends: Ends = {}
            for branch in argument[1]:
                _extend(ends, (), self.sequence(branch, at))
            return ends
        if name in _REPEATS:
            return self._repeat(name, argument, at)
        if name == "ATOMIC_GROUP":
            return _first(self.sequence(argument, at))
        if name in ("ASSERT", "ASSERT_NOT"):
            direction, body = argument
            start = at if direction > 0 else at - body.getwidth()[0]
            found = _first(self.sequence(body, start)) if start >= 0 else {}
            return {at: next(iter(found.values()), ())} if bool(found) == (name == "ASSERT") else {}
        if name == "AT":
            return {at: ()} if at == (0 if argument.name == "AT_BEGINNING" else len(self._pattern)) else {}
        return {at + 1: ()} if at < len(self._pattern) and _fits(name, argument, self._pattern[at]) else {}

    def _repeat(self, name: str, argument: Any, at: int) -> Ends:
        """Braces mark tokens, so a rule repeats only with ?, * and +."""
        least, most, body = argument

        def from_place(start: int, may_stop: bool) -> Ends:
            ends: Ends = {start: ()} if name == "MIN_REPEAT" and may_stop else {}
            for end, spans in self.sequence(body, start).items():
                _extend(ends, spans, self._repeats[id(body), end] if most > 1 and end > start else {end: ()})
            if may_stop:
                ends.setdefault(start, ())
            return _first(ends) if name == "POSSESSIVE_REPEAT" else ends

        # From the right, so that each place builds on later ones without recursion.
        for start in range(len(self._pattern), at - 1, -1) if most > 1 else [at]:
            if (id(body), start) not in self._repeats:
                self._repeats[id(body), start] = from_place(start, True)
        return from_place(at, False) if least else self._repeats[id(body), at]


def _extend(ends: Ends, before: Spans, more: Ends) -> None:
    for end, spans in more.items():
        if end not in ends:
            ends[end] = before + spans


def _first(ends: Ends) -> Ends:
    return dict(list(ends.items())[:1])
