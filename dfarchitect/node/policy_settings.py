"""The settings of the Matching Policy node, which the designer can also save as a shared policy."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

import qkb
from dfarchitect.cleansing.knowledge import Knowledge
from dfarchitect.columns import name_key
from dfarchitect.matching.fields import HOLDINGS
from dfarchitect.node.first_choices import FollowsColumn
from dfarchitect.node.knowledge_settings import DEFAULT_LOCALE
from dfarchitect.node.match_node import MatchSettings
from dfarchitect.node.settings import AnyInputColumn, Choices, FilePath, FileRole, Settings, Text
from qkb.own.contents import Document
from qkb.own.policies import AGREEMENTS, HOLDS, PLAIN_TEXT, Rule, RuleField
from qkb.own.policy_file import read_policy

BY_DATE = ("newest", "oldest")
_PIVOTS = {
    "most_complete": "The most complete",
    "longest": "The longest",
    "newest": "The newest",
    "oldest": "The oldest",
    "first_source": "From the first source",
    "last_source": "From the last source, or the reference",
    "first": "The first row",
    "last": "The last row",
}
_CLUSTERS = {"merged": "Merged: each row is in one", "overlapping": "Overlapping: each around a pivot"}

Percent = Annotated[float, Field(ge=0, le=100)]


def policies_of(knowledge: Knowledge) -> dict[str, Document]:
    """By name. A locale's own wins."""
    return {document.place.name: document for document in knowledge.load().layers.own.policies}


def _from_policies(options: Callable[[Mapping[str, Document], Any], Iterable[str]]) -> Choices:
    def for_settings(settings: Mapping[str, Any], job_folder: Path) -> list[tuple[str, str]]:
        with suppress(qkb.KnowledgeError, LookupError, TypeError, RuntimeError):  # Validation reports it.
            folder = job_folder / Path(settings["knowledge"]).expanduser()
            known = policies_of(Knowledge(settings.get("locale", DEFAULT_LOCALE), folder))
            return [(name.replace("${", "$${"), name) for name in dict.fromkeys(options(known, settings.get("policy")))]
        return []

    return Choices(list, open=True, for_settings=for_settings)


def _holdings() -> list[tuple[str, str]]:
    return [(name, "Plain text" if name == PLAIN_TEXT else HOLDINGS[name].label) for name in HOLDS]


class FieldSettings(Settings):
    column: AnyInputColumn
    """The column to compare. It may come from any input."""
    holds: Annotated[
        str,
        Choices(_holdings),
        FollowsColumn({name: name for name in HOLDINGS} | {"birth_date": "date", "change_date": "date"}),
    ]
    """What it holds, which decides how it is compared."""
    agreement: Annotated[str, Choices(lambda: [(name, name.capitalize()) for name in AGREEMENTS])] = RuleField.agreement
    """Similar scores by degree, and exact 0 or 100. A prerequisite must agree exactly, and adds no score."""
    weight: Annotated[float, Field(ge=0, le=1000)] = RuleField.weight
    """Its share of the score, against the rule's other weights."""
    least_similarity: Annotated[Percent, Field(title="At least")] = RuleField.least_similarity
    """A similarity below this, from 0 to 100, adds nothing."""
    tolerance: Annotated[Text, BeforeValidator(lambda v: str(v) if type(v) in (int, float) else v)] | None = None
    """How far apart similar numbers, dates or locations may be: `5`, `2%`, `3 days`, `1 month`, `1 year`, `2 km`."""
    group: Text | None = None
    """Columns with one name here are compared as one field, such as the parts of a name."""

    def as_field(self) -> RuleField:
        return RuleField(self.column, **self.model_dump(exclude={"column"}, exclude_none=True))


class RuleSettings(Settings):
    name: Text
    """The output names it beside each match."""
    minimum_score: Percent = Rule.minimum_score
    """From 0 to 100. A pair matches from this score."""
    fields: Annotated[list[FieldSettings], Field(min_length=1, title="Columns")]
    """The score is the mean of their similarities, by weight."""
    normalize_punctuation: Annotated[bool, Field(title="Ignore punctuation and accents")] = Rule.normalize_punctuation
    """Ignore punctuation, spaces, accents and formats. If off, exact means the same characters, in any case."""
    missing_values_agree: bool = Rule.missing_values_agree
    """Two missing values score 100 and meet a prerequisite. If off, a missing value scores 0."""

    def as_rule(self) -> Rule:
        return Rule(**self.model_dump(exclude={"fields"}), fields=tuple(field.as_field() for field in self.fields))


def as_settings(rule: Rule, columns: Mapping[str, Any]) -> dict[str, Any]:
    """A rule as a job file holds it. `columns` has the column of each field that is named otherwise."""
    mapped = {name_key(field): column for field, column in columns.items() if column}

    def own(values: RuleField | Rule) -> dict[str, Any]:
        return {key: value for key, value in asdict(values).items() if value != getattr(type(values), key, value)}

    fields = [
        {"column": mapped.get(name_key(field.field), field.field), "holds": field.holds, **own(field)}
        for field in rule.fields
    ]
    return {"name": rule.name, **own(rule), "fields": fields}


class FieldMapping(Settings):
    field: Annotated[
        Text, _from_policies(lambda known, name: (f.field for rule in read_policy(known[name]) for f in rule.fields))
    ]
    """As the policy names it."""
    column: AnyInputColumn
    """The column that has it here."""


class CompletenessSettings(MatchSettings):
    complete_up_to: Annotated[Annotated[int, Field(ge=0)] | None, Field(title="Compare all up to")] = None
    """A rule compares every pair that could match, if there are at most this many. Unless set: 3 million, or 30 for
    each row if that is more. Beyond it, search passes are used, and the report says so."""


class MatchingPolicySettings(CompletenessSettings):
    rules: list[RuleSettings] = Field(default_factory=list)
    """Two records match if any rule says so."""
    knowledge: Annotated[Annotated[FilePath, FileRole("read", folder=True)] | None, Field(title="Knowledge folder")] = (
        None
    )
    """A folder with your own words, aliases and shared policies."""
    policy: Annotated[Annotated[Text, _from_policies(lambda known, _: known)] | None, Field(title="Shared policy")] = (
        None
    )
    """A policy in the knowledge folder, to use instead of rules here."""
    mapping: list[FieldMapping] = Field(default_factory=list, title="Policy's columns")
    """For those of the shared policy's fields that are not in a column of the same name."""
    clusters: Annotated[str, Choices(lambda: list(_CLUSTERS.items()))] = "merged"
    """Merged clusters join through chains of matches. An overlapping one has the records that match its leading
    record."""
    pivot: Annotated[str, Choices(lambda: list(_PIVOTS.items())), Field(title="Leading record")] = "most_complete"
    """Which record leads a cluster, as its pivot."""
    pivot_column: Annotated[AnyInputColumn | None, Field(title="Date column")] = None
    """The column that tells which record is the newest or oldest."""
