"""Prepares rows for comparing, and writes the SQL that compares a pair of them."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property

from dfarchitect.cleansing.knowledge import Knowledge
from dfarchitect.columns import HIDDEN_PREFIX, Column
from dfarchitect.engine.sql import as_text, says_something
from dfarchitect.engine.steps import Anyhow, Steps
from dfarchitect.engine.table import ROW, Table
from dfarchitect.errors import SettingError
from dfarchitect.matching.comparison import (
    COLLEAGUES,
    HOUSEHOLD,
    NAMESAKES,
    SAME_GROUP,
    SAME_SITE,
    Comparison,
    Factor,
    Key,
)
from dfarchitect.matching.comparisons import addresses, contacts, dates, names, plain, words
from dfarchitect.matching.fields import HOLDINGS, Field
from dfarchitect.matching.likeness import folded
from dfarchitect.matching.sources import ROWS_PER_SOURCE

CONTENT = "content"
"""A hash of a record's prepared values. Samples and ties go by it, so the order of the rows does not matter."""

_CLASSES: Sequence[type[Comparison]] = (
    names.NameComparison,
    words.OrganizationComparison,
    addresses.AddressComparison,
    contacts.PhoneComparison,
    contacts.EmailComparison,
    contacts.WebsiteComparison,
    dates.DateComparison,
    plain.IdentifierComparison,
    plain.CodeComparison,
    plain.GenderComparison,
    words.TextComparison,
    plain.NumberComparison,
    plain.DistanceComparison,
    words.ListComparison,
    plain.VetoComparison,
)


class Comparisons:
    """All the comparisons of one match."""

    def __init__(self, fields: Sequence[Field], knowledge: Knowledge, key_columns: Sequence[Column] = ()) -> None:
        self._columns = {f"{HIDDEN_PREFIX}column_{n}": column for n, column in enumerate(key_columns)}
        self.column_keys = [Key(column.name, name, (), 0) for name, column in self._columns.items()]
        """Keys that are plain columns of the input."""
        groups: dict[str, list[Field]] = {}
        for index, field in enumerate(fields):
            group = groups.setdefault(field.group, [])
            if group and HOLDINGS[group[0].holds].kind != HOLDINGS[field.holds].kind:
                message = f"'{field.column.name}' cannot be one field with '{group[0].column.name}'. Name them apart."
                raise SettingError(("fields", index), message)
            group.append(field)
        ordered = [(c, name) for c in _CLASSES for name in groups if HOLDINGS[groups[name][0].holds].kind == c.kind]
        self.all = [c(name, groups[name], f"{HIDDEN_PREFIX}{n}_", knowledge) for n, (c, name) in enumerate(ordered)]
        for comparison in self.all:
            comparison.others = self.all

    @cached_property
    def factors(self) -> list[Factor]:
        return [_owned(factor, comparison) for comparison in self.all for factor in comparison.factors()]

    @cached_property
    def keys(self) -> list[Key]:
        return [replace(key, value=c.own(key.value)) for c in self.all for key in c.blocking_keys()]

    @cached_property
    def vetoes(self) -> list[str]:
        return [comparison.own(veto) for comparison in self.all if (veto := comparison.veto())]

    @cached_property
    def home(self) -> Comparison | None:
        """The address that a household shares, if the fields have one and a person's name."""
        return next((c for c in self.all if c.kind == "address" and c.identifies() and c.other("name")), None)

    @cached_property
    def lone_factor(self) -> Factor | None:
        """The only factor that can single out an entity, if just one can."""
        names = [factor.name for c in self.all if c.identifies() for factor in c.factors()]
        return next((f for f in self.factors if [f.name] == names), self.factors[0] if len(self.factors) == 1 else None)

    @cached_property
    def relations(self) -> list[str]:
        """The ways in which different entities in such data are known to agree."""
        kinds = {comparison.kind for comparison in self.all}
        has_home = bool(kinds & {"address", "phone", "distance", "email"})
        if "name" not in kinds:
            return [SAME_SITE, SAME_GROUP] if {"organization", "address"} <= kinds else []
        possible = {HOUSEHOLD: has_home, COLLEAGUES: "organization" in kinds, NAMESAKES: has_home or "date" in kinds}
        return [relation for relation, is_possible in possible.items() if is_possible]

    def prepare(self, steps: Steps, table: Table) -> Table:
        """A record for each row: its prepared values and a hash of them and its source."""
        return self.refine(steps, self.prepare_each(steps, table))

    def prepare_each(self, steps: Steps, table: Table) -> Table:
        """The same without the values that depend on all the records."""
        extra = {
            name: folded(f"CASE WHEN {says_something(c)} THEN {as_text(c)} END") for name, c in self._columns.items()
        }
        texts = {c.prefix + name: c.own(sql) for c in self.all for name, sql in c.texts().items()}
        values = {c.prefix + name: c.own(sql) for c in self.all for name, sql in c.values().items()}
        maps = [value_map for comparison in self.all for value_map in comparison.maps()]
        kept = ", ".join([*values, *extra])
        used = " ".join([*values.values(), *(column.name for value_map in maps for column in value_map.inputs)])
        needed = [name for name in texts if re.search(rf"{name}\b", used)]
        select = f"SELECT {', '.join([ROW, *needed, *extra])} FROM {_in_turn('t', {**texts, **extra})}"
        written = steps.step(select, t=Anyhow(table))
        select = (
            f"SELECT {ROW}, {kept}, hash({kept}, {ROW} // {ROWS_PER_SOURCE}) AS {CONTENT} FROM {_in_turn('t', values)}"
        )
        return steps.map_distinct(written, maps, select)

    def refine(self, steps: Steps, records: Table) -> Table:
        for comparison in self.all:
            records = comparison.refine(steps, records)
        return records

    def with_terms(self, pairs: str) -> str:
        """A subquery that adds, to a view of paired records, the values that conditions use."""
        terms = {c.prefix + name: c.own(sql) for c in self.all for name, sql in c.terms().items()}
        return _in_turn(pairs, terms)


def _in_turn(source: str, expressions: Mapping[str, str]) -> str:
    """Nested, because DuckDB would work an alias out again wherever the same select list names it."""
    for name, sql in expressions.items():
        source = f"(SELECT *, {sql} AS {name} FROM {source})"
    return source


def _owned(factor: Factor, comparison: Comparison) -> Factor:
    own = comparison.own
    levels = [
        replace(
            level,
            condition=own(level.condition),
            in_doubt=level.in_doubt and own(level.in_doubt),
            counted=level.counted and own(f"@{level.counted}"),
            counted_as=level.counted and own(level.counted_as or f"l.@{level.counted}"),
        )
        for level in factor.levels
    ]
    return replace(factor, present=own(factor.present), levels=levels, excuse=own(factor.excuse))
