"""A policy's rules bound to columns: for each of their fields, the SQL that scores a pair and blocks on it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from dfarchitect.cleansing.knowledge import Knowledge
from dfarchitect.columns import HIDDEN_PREFIX, Column, free_name, name_key
from dfarchitect.errors import SettingError, SettingPath
from dfarchitect.matching.comparison import Comparison, Key
from dfarchitect.matching.fields import HOLDINGS, Field
from dfarchitect.matching.policy.tolerances import bands, within
from dfarchitect.matching.policy.written import LiteralText, PhoneDigits, PlainText
from dfarchitect.matching.records import Comparisons
from qkb.own.policies import PLAIN_TEXT, PREREQUISITE, SIMILAR, VETOES, Rule, RuleField, Tolerance

_ALWAYS_GROUPED = {"year": "date", "month": "date", "day": "date", "latitude": "location", "longitude": "location"}
_NEEDED = {"date": ("year",), "location": ("latitude", "longitude")}
_ANOTHER_AREA_CODE = 0.7


@dataclass(frozen=True)
class Criterion:
    """One field of a rule, or one group of them."""

    name: str
    weight: float
    """0 for a prerequisite."""
    score: str
    """From 0 to 100, in a pair."""
    certain_key: Key | None
    """For a field that scores 0 or 100: every pair that scores 100 shares this."""
    likely_keys: Sequence[Key]
    """Pairs that score well tend to share these."""


@dataclass(frozen=True)
class BoundRule:
    name: str
    minimum: float
    criteria: Sequence[Criterion]

    @property
    def weight(self) -> float:
        return sum(criterion.weight for criterion in self.criteria)

    @property
    def spare_weight(self) -> float:
        """How much of the weight a pair can lose and still match, with a margin for rounding."""
        return self.weight * (100 - self.minimum + 1e-7) / 100


@dataclass(frozen=True)
class _Group:
    name: str
    members: Sequence[RuleField]
    fields: tuple[Field, ...]
    tolerance: Tolerance | None


class Policy(Comparisons):
    """The comparisons of all the rules. A field that several rules read is prepared once."""

    def __init__(
        self,
        rules: Sequence[Rule],
        column_of: Callable[[str], Column],
        knowledge: Knowledge,
        key_columns: Sequence[Column] = (),
    ) -> None:
        groups = [_groups(("rules", n), rule, column_of) for n, rule in enumerate(rules)]
        self._names: dict[tuple[Field, ...], str] = {}
        taken: set[str] = set()
        for group in (group for found in groups for group in found):
            if group.fields not in self._names:
                self._names[group.fields] = free_name(group.name, taken)
        read = (replace(f, name=name) for fields, name in self._names.items() for f in fields if f.holds != PLAIN_TEXT)
        super().__init__(list(read), knowledge, key_columns)
        self._knowledge = knowledge
        self.columns = tuple(dict.fromkeys(field.column for fields in self._names for field in fields))
        self.rules = [self._bound(rule, found) for rule, found in zip(rules, groups, strict=True)]

    @cached_property
    def keys(self) -> list[Key]:
        """A pass that names a column means that column."""
        columns = {name_key(key.name) for key in self.column_keys}
        return [key for one in self.all for key in _keys(one) if name_key(key.name) not in columns]

    @cached_property
    def vetoes(self) -> list[str]:
        found = [(one.kind, one.own(veto)) for one in self.all if (veto := one.veto())]
        # One record may have its Jr after the given name, and another its Sr after the family name.
        generations = [veto for kind, veto in found if kind in ("name", PLAIN_TEXT)]
        return [veto for _, veto in found] + [f"coalesce({', '.join(generations)})"] * (len(generations) > 1)

    def vetoed(self) -> str:
        """SQL for whether a veto keeps a pair apart."""
        differences = (f"{_of_record('l', veto)} <> {_of_record('r', veto)}" for veto in self.vetoes)
        return f"coalesce({' OR '.join([*differences, 'false'])}, false)"

    def _bound(self, rule: Rule, groups: Sequence[_Group]) -> BoundRule:
        criteria = []
        taken: set[str] = set()
        for group in groups:
            if not all(member.holds in VETOES for member in group.members):
                criterion = self._criterion(rule, group)
                criteria.append(
                    replace(criterion, name=free_name(group.name, taken)) if criterion.weight else criterion
                )
        return BoundRule(rule.name, rule.minimum_score, criteria)

    def _criterion(self, rule: Rule, group: _Group) -> Criterion:
        scoring = [member for member in group.members if member.holds not in VETOES]
        lead, name = scoring[0], self._names[group.fields]
        if lead.holds == PLAIN_TEXT:
            reading = self._written(PlainText if rule.normalize_punctuation else LiteralText, group)
        else:
            reading = next(one for one in self.all if one.name == name and one.kind != PLAIN_TEXT)
        value, similarity = reading.own(reading.identity()), reading.own(reading.similarity())
        if not rule.normalize_punctuation and lead.agreement != SIMILAR:
            literal = self._written(LiteralText, group)
            value = f"CASE WHEN {value} IS NOT NULL THEN {literal.own(literal.identity())} END"
        one, other = _of_record("l", value), _of_record("r", value)
        equal = f"{one} = {other}"
        if reading.kind == "phone":
            digits = self._written(PhoneDigits, group)
            assert isinstance(digits, PhoneDigits)
            equal += f" AND ({digits.agree()})"
            similarity = f"least({similarity}, CASE WHEN {digits.agree()} THEN 1 ELSE {_ANOTHER_AREA_CODE} END)"
        key: Key | None = Key(name, f"hash({value})", (name,), 0.8, is_hash=True)
        if lead.agreement != SIMILAR:
            partly = "0"
        elif group.tolerance and group.tolerance.unit != "km":
            partly = f"CASE WHEN {within(group.tolerance, one, other)} THEN 100 ELSE 0 END"
            key = Key(f"{name} within the tolerance", bands(group.tolerance, value), (name,), 0.8, is_list=True)
        else:
            # Zero, or the value itself, without working the similarity out twice.
            kept = f"CASE WHEN s >= {lead.least_similarity!r} THEN s ELSE 0 END"
            partly = f"list_transform([round(100 * ({similarity})::DOUBLE, 8)], lambda s: {kept})[1]"
            key = None
        if key and not rule.missing_values_agree:
            key = replace(key, value=f"CASE WHEN {value} IS NOT NULL THEN {key.value} END")
        score = f"""CASE WHEN {one} IS NULL AND {other} IS NULL THEN {100 * rule.missing_values_agree}
                         WHEN {one} IS NULL OR {other} IS NULL THEN 0 WHEN {equal} THEN 100 ELSE {partly} END::DOUBLE"""
        weight = 0 if lead.agreement == PREREQUISITE else sum(member.weight for member in scoring)
        return Criterion(group.name, weight, score, key, [key] if key else _keys(reading))

    def _written(self, kind: type[Comparison], group: _Group) -> Comparison:
        name = self._names[group.fields]
        if not (found := next((one for one in self.all if type(one) is kind and one.name == name), None)):
            found = kind(name, group.fields, f"{HIDDEN_PREFIX}{len(self.all)}_", self._knowledge)
            self.all.append(found)
        return found


def _of_record(side: str, sql: str) -> str:
    """SQL on a record's prepared values, for the record `l` or `r` of a pair."""
    return f"({sql.replace(HIDDEN_PREFIX, f'{side}_{HIDDEN_PREFIX}')})"


def _keys(comparison: Comparison) -> list[Key]:
    keys = [replace(key, value=comparison.own(key.value)) for key in comparison.blocking_keys()]
    # A column that holds one part of a name or an address has only that part's keys, which need no second name.
    holding = HOLDINGS.get(comparison.fields[0].holds) if len(comparison.fields) == 1 else None
    part = [key for key in keys if holding and key.name == f"{comparison.name} {holding.label.lower()}"]
    return [replace(key, name=comparison.name) for key in part] or keys


def _groups(place: SettingPath, rule: Rule, column_of: Callable[[str], Column]) -> list[_Group]:
    positions: dict[object, list[int]] = {}
    for n, member in enumerate(rule.fields):
        positions.setdefault(name_key(member.group) or _ALWAYS_GROUPED.get(member.holds, n), []).append(n)
    groups = []
    for found in positions.values():
        members = [rule.fields[n] for n in found]
        lead = next((member for member in members if member.holds not in VETOES), members[0])
        for n, member in zip(found, members, strict=True):
            if message := _misfit(member, lead, members):
                raise SettingError((*place, "fields", n), message)
        tolerance = next(filter(None, (member.read_tolerance() for member in members)), None)
        kilometres = max(tolerance.amount, 1e-9) if tolerance and tolerance.unit == "km" else None
        fields = tuple(Field(column_of(member.field), member.holds, None, kilometres) for member in members)
        groups.append(_Group(lead.group or _ALWAYS_GROUPED.get(lead.holds, lead.field), members, fields, tolerance))
    return groups


def _misfit(member: RuleField, lead: RuleField, members: Sequence[RuleField]) -> str | None:
    def kind(field: RuleField) -> str:
        return PLAIN_TEXT if field.holds == PLAIN_TEXT else HOLDINGS[field.holds].kind

    def manner(field: RuleField) -> tuple[str, float]:
        return field.agreement, field.least_similarity * (field.agreement == SIMILAR)

    if kind(member) != kind(lead):
        return f"'{member.field}' holds something else than '{lead.field}', so they cannot be in one group."
    if member.holds not in VETOES and manner(member) != manner(lead):
        return f"'{member.field}' is one field with '{lead.field}'. Give them one agreement and least similarity."
    if len({other.read_tolerance() for other in members} - {None}) > 1:
        return f"'{member.field}' is compared together with other fields. Give them one tolerance."
    for needed in _NEEDED.get(_ALWAYS_GROUPED.get(member.holds, ""), ()):
        if all(other.holds != needed for other in members):
            return f"A {member.holds} is compared together with its {needed}. Add that, or compare it as a number."
    return None
