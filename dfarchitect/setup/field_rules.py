"""Surviving Record's field rules in an automatic job: they keep a refusal to be contacted, and drop a misspelling."""

import re
from collections.abc import Iterable

from dfarchitect.setup.headers import header_words
from dfarchitect.setup.proposal import Proposal

_REFUSAL = re.compile(r"\b(?:opt(?:ed)? ?out|do ?not|unsubscribed?|dnc|dnm|suppress(?:ed)?|deceased|no ?e?mail)\b")
_CONSENT = re.compile(r"\b(?:opt(?:ed)? ?in|consent)\b")
_PERSONAL_NAMES = ("full_name", "given_name", "middle_name", "family_name")


def field_rules(columns: Iterable[str], proposal: Proposal) -> list[dict[str, str]]:
    names = {field.column for field in proposal.fields if field.holds in _PERSONAL_NAMES}
    rules = {name: _consent_rule(name) or ("likeliest_spelling" if name in names else None) for name in columns}
    return [{"column": name, "rule": rule} for name, rule in rules.items() if rule]


def _consent_rule(column: str) -> str | None:
    """One duplicate's refusal counts, and consent needs them all."""
    words = " ".join(header_words(column))
    return "any" if _REFUSAL.search(words) else "all" if _CONSENT.search(words) else None
