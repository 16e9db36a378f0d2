"""Works out from samples of one source or several which columns to match on, and as what."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from dfarchitect.columns import name_key, numbered
from dfarchitect.errors import UserError
from dfarchitect.matching.fields import HOLDINGS
from dfarchitect.setup import dates, extras, identifiers, names, places, shapes
from dfarchitect.setup.alignment import aligned_columns
from dfarchitect.setup.column import SampleColumn
from dfarchitect.setup.findings import Findings, Use
from dfarchitect.setup.locales import choose_locale
from dfarchitect.setup.record_key import record_key
from dfarchitect.setup.relations import Relations
from dfarchitect.setup.sample import Sample
from qkb.countries import NEUTRAL

_TOO_WEAK_ALONE = {"gender", "state", "name_suffix", "middle_name", "year", "month", "day", "city", "house_number"}
_MOST_LISTED = 12
_MOST_FIELDS = 60


class ProposedField(NamedTuple):
    column: str
    holds: str
    name: str | None = None

    @property
    def label(self) -> str:
        label = HOLDINGS[self.holds].label
        return f"{label}, of a {self.name}" if self.name == places.SECOND_ADDRESS else label


@dataclass(frozen=True)
class Proposal:
    fields: tuple[ProposedField, ...]
    ignored: dict[str, str]
    """By column, why."""
    locale: str
    renames: tuple[dict[str, str], ...]
    """For each source, new names for the columns whose names another source uses for something else."""
    key: str | None = None
    """The column that names each record in the memory."""

    def settings(self) -> dict[str, Any]:
        """Those of Probabilistic Match."""
        fields = [{key: value for key, value in field._asdict().items() if value} for field in self.fields]
        return {"fields": fields, "locale": self.locale}

    def summary(self) -> list[str]:
        used = (f"{field.column} ({field.label.lower()})" for field in self.fields)
        lines = [f"Matching on: {', '.join(used)}."]
        if self.ignored:
            lines.append(f"Ignoring: {_listed(self.ignored)}.")
        if renamed := [f"{old} as {new}" for renames in self.renames for old, new in renames.items()]:
            lines.append(f"Keeping apart from another file's column of the same name: {', '.join(renamed)}.")
        if self.key:
            lines.append(f"Remembering records by: {self.key}.")
        return [*lines, f"Locale: {self.locale}."]


def propose(samples: Sequence[Sample], *, locale: str | None = None, may_rename: bool = True) -> Proposal:
    """Raises UserError if there is nothing to match on."""
    columns = aligned_columns(samples)
    relations = Relations(columns)
    uses: dict[SampleColumn, Use] = {}
    reasons: dict[SampleColumn, str] = {}
    sources = [
        Findings([column for column in columns if source in column.names], relations, uses, reasons)
        for source in range(len(samples))
    ]
    filled = [(sample, found) for sample, found in zip(samples, sources, strict=True) if len(sample.rows)]
    if not filled:
        # A scheduled export may be empty, and any field serves a job without rows.
        stand_in = ProposedField(columns[0].name, "text")
        return Proposal((stand_in,), {}, locale or NEUTRAL, tuple({} for _ in samples))
    for _, found in filled:
        settle(found)
    for sample, found in filled:
        if all(uses[column].holds in _TOO_WEAK_ALONE for column in found.columns if column in uses):
            looked = {
                c.name: reasons.get(c) or HOLDINGS[uses[c].holds].label.lower() for c in columns if c in found.columns
            }
            raise UserError(
                f"There is nothing to match on in '{sample.name}': no column holds names, addresses, "
                f"contacts, identifiers or text. It has {_listed(looked)}."
            )
    if len(filled) > 1:
        _join_lone_fields([found for _, found in filled])
    locales = {choose_locale(found) for _, found in filled} - {NEUTRAL}
    renames = _renames(columns, uses, len(samples))
    fields: dict[str, ProposedField] = {}
    ignored = {}
    order = list(HOLDINGS)
    by_content = sorted(uses, key=lambda c: (uses[c].name is not None, order.index(uses[c].holds), -c.fill, c.values))
    for column in (*by_content, *(c for c in columns if c in reasons)):
        for source, name in column.names.items():
            if name in renames[source] and not may_rename:
                continue
            name = renames[source].get(name, name)
            if column in uses:
                fields.setdefault(name_key(name), ProposedField(name, *_named(column, uses[column], renames)))
            else:
                ignored[name] = reasons[column]
    locale = locale or (locales.pop() if len(locales) == 1 else NEUTRAL)
    codes = [*ignored, *(field.column for field in fields.values() if field.holds == "identifier")]
    key = record_key(samples, [name for name in codes if not any(name in renamed for renamed in renames)])
    return Proposal(tuple(fields.values())[:_MOST_FIELDS], ignored, locale, tuple(renames), key)


def settle(found: Findings) -> None:
    """From the surest evidence to the weakest, since each step leaves fewer columns for the next."""
    shapes.settle_by_shape(found)
    dates.find_dates(found)
    places.find_streets(found)
    names.find_plain_names(found)
    places.find_areas(found)
    names.find_names(found)
    places.complete_address(found)
    names.find_any_name(found)
    identifiers.find_identifiers(found)
    duplicates = extras.likely_duplicates(found)
    dates.judge_dates(found, duplicates, has_names=bool(found.first(*names.NAMES, "email", "phone", "address")))
    extras.judge_extras(found, duplicates)


def _join_lone_fields(sources: Sequence[Findings]) -> None:
    """Raises UserError if no field has columns in two sources."""
    uses = sources[0].uses
    # One source's names of firms may show no sign of being such.
    if any(found.first("organization") for found in sources):
        for found in sources:
            for column in found.holding("text"):
                if uses[column].name == "text":
                    found.take(column, "organization")
    groups = [{uses[c].name or HOLDINGS[uses[c].holds].group for c in found.columns if c in uses} for found in sources]
    if not any(group & other for n, group in enumerate(groups) for other in groups[:n]):
        held = (", ".join(sorted(filter(None, group))) for group in groups)
        raise UserError(f"The sources have nothing in common to match on: one has {'; another '.join(held)}.")


def _named(column: SampleColumn, use: Use, renames: Sequence[dict[str, str]]) -> Use:
    """A field of one column needs no name, unless its column's name is that of a usual field."""
    if use.name != column.name or use.holds == use.name:
        return use
    source = next(iter(column.names))
    name = renames[source].get(column.name, column.name)
    if name in {holding.group for holding in HOLDINGS.values()} | {"text"}:
        return Use(use.holds, f"{name} column")
    is_alone = len(set(column.names.values())) == 1 and not HOLDINGS[use.holds].group
    return Use(use.holds, None if is_alone and not any(renames) else name)


def _renames(columns: Sequence[SampleColumn], uses: dict[SampleColumn, Use], count: int) -> list[dict[str, str]]:
    taken = {name_key(name) for column in columns for name in column.names.values()}
    first: dict[str, Use | None] = {}
    renames: list[dict[str, str]] = [{} for _ in range(count)]
    for source in range(count):
        for column in columns:
            name = column.names.get(source)
            if name and first.setdefault(name_key(name), uses.get(column)) != uses.get(column):
                renames[source][name] = numbered(name, taken)
    return renames


def _listed(reasons: dict[str, str]) -> str:
    """Columns with the same reason together: `id, key (a row id); note (empty)`."""
    by_reason: dict[str, list[str]] = {}
    for column, reason in reasons.items():
        by_reason.setdefault(reason, []).append(column)

    def shortened(columns: list[str]) -> str:
        more = len(columns) - _MOST_LISTED
        return ", ".join(columns[:_MOST_LISTED]) + (f" and {more} more" if more > 0 else "")

    return "; ".join(f"{shortened(columns)} ({reason})" for reason, columns in by_reason.items())
