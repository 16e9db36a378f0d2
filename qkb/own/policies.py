"""The rules of a matching policy, and what makes them sound. They name fields, which a job maps to its columns."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from qkb.errors import unknown

PLAIN_TEXT = "plain_text"
HOLDS = (
    *(PLAIN_TEXT, "full_name", "given_name", "middle_name", "family_name", "name_suffix", "organization"),
    *("address", "address_line_2", "house_number", "city", "city_state_postal", "state", "postal_code"),
    *("phone", "email", "website", "date", "year", "month", "day", "identifier", "code", "gender"),
    *("text", "number", "latitude", "longitude", "list", "veto"),
)
VETOES = ("veto", "name_suffix")
"""These add no score. Records that differ in one never share a cluster, under any rule."""
SIMILAR, EXACT, PREREQUISITE = AGREEMENTS = ("similar", "exact", "prerequisite")
MOST_RULES, MOST_FIELDS = 30, 30

_UNITS = {
    "number": ("", "%"),
    **dict.fromkeys(("date", "year", "month", "day"), ("day", "month", "year")),
    **dict.fromkeys(("latitude", "longitude"), ("km",)),
}
_EXAMPLES = {"": "5 or 2.5%", "day": "3 days, 2 months or 1 year", "km": "0.5 km"}
_TOLERANCE = re.compile(r"(\d{1,15}(?:\.\d+)?|\.\d+) *(%|km|day|month|year|)(?:(?<=[yhr])s)?", re.ASCII)
_LONGEST_SPAN = 100_000


class Tolerance(NamedTuple):
    amount: float
    unit: str
    """Empty for a plain difference; or %, day, month, year or km."""


@dataclass(frozen=True)
class RuleField:
    field: str
    holds: str
    agreement: str = SIMILAR
    weight: float = 10
    least_similarity: float = 60
    tolerance: str = ""
    group: str = ""
    """Fields of a rule with one group are compared as one, with their weights added up."""

    def read_tolerance(self) -> Tolerance | None:
        """None if it has none, or one that makes no sense for what it holds."""
        found, units = _TOLERANCE.fullmatch(self.tolerance.strip().lower()), _UNITS.get(self.holds)
        if not (found and units):
            return None
        amount, unit = float(found[1]), found[2] or units[0]
        is_whole = amount.is_integer() and amount <= _LONGEST_SPAN
        fits = is_whole if "day" in units else unit != "%" or amount < 100
        return Tolerance(amount, unit) if unit in units and fits else None


@dataclass(frozen=True)
class Rule:
    name: str
    fields: tuple[RuleField, ...]
    minimum_score: float = 80
    normalize_punctuation: bool = True
    missing_values_agree: bool = False


Place = tuple[str | int, ...]
"""Such as ("rules", 0, "fields", 2, "weight")."""


def faults_in(rules: Sequence[Rule]) -> Iterator[tuple[Place, str]]:
    if not 0 < len(rules) <= MOST_RULES:
        yield ("rules",), f"A policy has 1 to {MOST_RULES} rules."
    names = [rule.name.strip().casefold() for rule in rules]
    for n, rule in enumerate(rules):
        if not names[n] or names[n] in names[:n]:
            yield ("rules", n, "name"), "Each rule needs a name of its own."
        if not 0 <= rule.minimum_score <= 100:
            yield ("rules", n, "minimum_score"), "The minimum score must be from 0 to 100."
        if len(rule.fields) > MOST_FIELDS:
            yield ("rules", n, "fields"), f"A rule has at most {MOST_FIELDS} fields."
        if all(field.holds in VETOES for field in rule.fields):
            yield (("rules", n, "fields"), "Add a field to match on. A veto or a suffix only keeps records apart.")
        for m, field in enumerate(rule.fields):
            yield from ((("rules", n, "fields", m, key), message) for key, message in _field_faults(field))


def _field_faults(field: RuleField) -> Iterator[tuple[str, str]]:
    if not field.field.strip():
        yield "field", "The field needs a name."
    if field.holds not in HOLDS:
        yield "holds", unknown("content", field.holds, HOLDS)
    if field.agreement not in AGREEMENTS:
        yield "agreement", unknown("agreement", field.agreement, AGREEMENTS)
    if not (0 < field.weight <= 1000 or (field.weight == 0 and field.agreement == PREREQUISITE)):
        yield "weight", "The weight must be above 0 and at most 1000."
    if not 0 <= field.least_similarity <= 100:
        yield "least_similarity", "The least similarity must be from 0 to 100."
    if field.tolerance and (field.holds not in _UNITS or field.agreement != SIMILAR):
        yield "tolerance", "Only a number, date or location that is compared as similar can have a tolerance."
    elif field.tolerance and not field.read_tolerance():
        yield "tolerance", f"Write the tolerance like {_EXAMPLES[_UNITS[field.holds][0]]}."
