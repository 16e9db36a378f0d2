"""Keeps a refusal to be contacted when duplicates are merged."""

import re
from collections.abc import Iterable

from dfarchitect.setup.headers import header_words

_REFUSAL = re.compile(r"\b(?:opt(?:ed)? ?out|do ?not|unsubscribed?|dnc|dnm|suppress(?:ed)?|deceased|no ?e?mail)\b")
_CONSENT = re.compile(r"\b(?:opt(?:ed)? ?in|consent)\b")


def consent_rules(columns: Iterable[str]) -> list[dict[str, str]]:
    """Surviving Record's field rules: one duplicate's refusal counts, and consent needs them all."""
    headed = ((name, " ".join(header_words(name))) for name in columns)
    return [
        {"column": name, "rule": "any" if _REFUSAL.search(words) else "all"}
        for name, words in headed
        if _REFUSAL.search(words) or _CONSENT.search(words)
    ]
