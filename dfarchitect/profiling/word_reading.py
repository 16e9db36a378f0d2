"""What a definition makes of each value, in the form that a word investigation counts."""

from __future__ import annotations

import re
from functools import lru_cache
from typing import TYPE_CHECKING, Any

from dfarchitect.cleansing.knowledge import Results, Values

if TYPE_CHECKING:
    from qkb.definition import Definition
    from qkb.terms import Term

# Python takes both for spaces, so no word holds them.
BETWEEN_PARTS, BETWEEN_HALVES = "\x1f", "\x1e"
_MARKS = (",", "-")
"""The classes of a comma and of other punctuation."""
_SIGN = r"[!-/:-@\[-`{-~\u00a1\u00ab\u00b4\u00b7\u00bb\u00bf\u2010-\u2027\u3001\u3002]"
_PUNCTUATION = re.compile(rf"(?<!\d){_SIGN}|{_SIGN}(?!\d)")
"""Between digits it counts: 1.5 is not 15."""
_NO_WORDS = ("missing", "placeholder", "too_long")
_LAST_RESORT = 0.5
"""A rule with no more confidence than this does little but keep the words from being lost."""

_Reading = tuple[str | None, bool | None, str | None, list[str]]


def read_words(punctuation: bool, numbers: bool, definition: Definition[Any], values: Values) -> Results:
    """The pattern, whether it is handled, why not, and the terms. Each term is an identity and a spelling."""

    def read(value: str | None) -> _Reading:
        analysis = definition.analyze(value)
        if not value or analysis.reason in _NO_WORDS:
            # Viewers show an empty cell as "missing", so that word would not tell the two apart.
            return None, None, "no_value" if analysis.reason == "missing" else analysis.reason, []
        terms: dict[str, str] = {}
        for term in definition.terms(value):
            if entry := _entry(term, punctuation, numbers):
                terms.setdefault(*entry)
        pattern = analysis.pattern if punctuation else analysis.pattern.replace(",", "").replace("-", "")
        handled = analysis.confidence > _LAST_RESORT and not analysis.unhandled
        return pattern or None, handled, None if handled else analysis.reason or "doubtful", [*terms.values()]

    readings = list(map(read, values))
    return [[reading[n] for reading in readings] for n in range(4)]


def explain(punctuation: bool, definition: Definition[Any], values: Values) -> Results:
    """Each value's tokens, and the meanings of its words' classes."""
    tokens: list[str | None] = []
    classes: list[str | None] = []
    for value in values:
        analysis = definition.analyze(value)
        has_words = analysis.reason not in _NO_WORDS
        terms = definition.terms(value) if value and has_words else []
        parts = (f"{token}: {text}" for token, text in analysis.tokens.items() if text and has_words)
        tokens.append("; ".join(parts) or None)
        # The example's own words may be known where those of other values are not.
        meanings = (_class_name(term) for term in terms if punctuation or term.kind not in _MARKS)
        classes.append(" + ".join(meanings) or None)
    return [tokens, classes]


def identity_of(text: str, kind: str, meaning: str, known: bool, punctuation: bool) -> str:
    """What the words that count as one have in common."""
    from qkb.phrases import caseless

    key = caseless(text if punctuation else _PUNCTUATION.sub("", text)) or text
    return BETWEEN_PARTS.join([key, kind, meaning, str(known).lower()])


def _class_name(term: Term) -> str:
    return "word" if term.kind == "?" and term.token != "city" else term.meaning.partition(" (")[0].partition(",")[0]


@lru_cache(maxsize=1 << 16)
def _entry(term: Term, punctuation: bool, numbers: bool) -> tuple[str, str] | None:
    text = " ".join(term.text.split())
    is_number = any(map(str.isdigit, text)) and not any(map(str.isalpha, text))
    if not text or (term.kind in _MARKS and not punctuation) or (is_number and not numbers):
        return None
    identity = identity_of(text, term.kind, term.meaning, term.known, punctuation)
    return identity, f"{identity}{BETWEEN_HALVES}{text}{BETWEEN_PARTS}{term.standard}"
