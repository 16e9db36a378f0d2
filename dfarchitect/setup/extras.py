"""Judges the remaining columns. Dependent ones would count one fact several times, so few are kept."""

import numpy as np

from dfarchitect.setup.column import SampleColumn
from dfarchitect.setup.findings import Findings
from dfarchitect.setup.names import NAMES
from dfarchitect.setup.relations import Pairs, agreement
from dfarchitect.setup.shapes import is_list

_CONTACTS = ("email", "phone", "identifier", "address", "website", "postal_code")
_MOST_BESIDE_CONTACTS, _MOST = 2, 6
_FEWEST_PAIRS = 8
_NAMING_VARIETY = 0.3


def likely_duplicates(found: Findings) -> Pairs:
    """Pairs that share a name and a contact; or, where few do, a name alone."""
    parts = [found.first("given_name"), found.first("family_name")]
    whole = found.first("full_name", "organization", "family_name") or next(iter(found.holding("text")), None)
    name = [part for part in parts if part] if all(parts) else [whole] if whole else []
    sure = [found.relations.sharing(*name, contact) for contact in found.holding(*_CONTACTS)[:4]]
    if name and sum(len(one) for one, _ in sure) < 2 * _FEWEST_PAIRS:
        sure.append(found.relations.sharing(*name))
    none = np.zeros((2, 0), np.int64)
    one, other = np.unique(np.concatenate([none, *map(np.array, sure)], axis=1), axis=1)
    return one, other


def judge_extras(found: Findings, duplicates: Pairs) -> None:
    for column in found.holding("full_name"):
        if found.uses[column].name and (agreement(column, duplicates, _FEWEST_PAIRS) or 0) < 0.6:
            found.ignore(column, "another person")
    is_described = bool(found.first(*NAMES) and found.holding(*_CONTACTS))
    room = _MOST_BESIDE_CONTACTS if is_described else _MOST
    kept = [c for c in found.holding("code", "text", "list", "number") if found.uses[c].name != "text"]
    for column in sorted(found.open, key=lambda c: -c.fill * (1 - c.chance) * (agreement(c, duplicates) or 0.1)):
        reason = _fault(column, duplicates, is_described=is_described) or _dependence(found, column, kept)
        if reason or len(kept) >= room:
            found.ignore(column, reason or "adds little")
        else:
            found.take(column, _holding(column), column.name)
            kept.append(column)


def _holding(column: SampleColumn) -> str:
    if is_list(column):
        return "list"
    if len(column.numbers) >= 0.9 * len(column.values) and any(number % 1 for number in column.numbers):
        return "number"
    return "text" if column.word_count >= 1.8 and not column.is_category and column.variety > 0.15 else "code"


def _fault(column: SampleColumn, duplicates: Pairs, *, is_described: bool) -> str | None:
    holds, steady = _holding(column), agreement(column, duplicates, _FEWEST_PAIRS)
    if column.fill < (0.45 if is_described else 0.2):
        return "mostly empty"
    if column.variety > 0.98 and holds == "code" and column.digit_share > 0.1:
        return "never repeats"
    if column.hinted("cluster", "event") or (column.hinted("aside") and is_described):
        return "does not tell who or what it is"
    if column.chance > 0.3 and column.filled >= 30:
        return "adds little"
    if is_described and (column.digit_share > 0.9 or column.word_count > 6) and holds != "list":
        return "does not tell who or what it is"
    if not is_described:
        # Lists and texts agree in part, which exact agreement does not show.
        is_unsteady = steady is not None and steady < 0.15 and holds not in ("list", "text")
        return "differs between duplicates" if is_unsteady else None
    if steady is None:
        return "adds little"
    return "differs between duplicates" if steady < 0.5 else None


def _dependence(found: Findings, column: SampleColumn, kept: list[SampleColumn]) -> str | None:
    relations = found.relations
    if _holding(column) == "list":
        return None
    for other in found.holding(*NAMES, "email", "address"):
        if max(relations.repeats(column, other), relations.repeats(other, column)) > 0.6:
            return f"repeats {other.name}"
    for other in (*kept, *found.holding("postal_code", "city", "gender", "date", "year")):
        # A title fixes its journal, yet says far more.
        is_finer = other in kept and column.variety < _NAMING_VARIETY and relations.determines(column, other) > 0.5
        if is_finer or relations.determines(other, column) > 0.5:
            return f"goes with {other.name}"
    return None
