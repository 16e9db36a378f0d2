"""Builds the job of the Name and address template: filter, route by country, parse, verify, match, survive, write."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

from dfarchitect.columns import name_key, names, numbered
from dfarchitect.errors import UserError
from dfarchitect.formats.kinds import writer_for
from dfarchitect.job.model import Job
from dfarchitect.node.base import ColumnAdder
from dfarchitect.node.registry import NodeTypesOnDemand
from dfarchitect.setup.contact_columns import ContactColumns, contact_columns, verifiable
from dfarchitect.setup.field_rules import field_rules
from dfarchitect.setup.file_sample import Reading, sample_of_file
from dfarchitect.setup.job_builder import NO_VALUE, JobBuilder, companion
from dfarchitect.setup.proposal import Proposal, ProposedField, propose
from qkb.countries import NEUTRAL, country_names, locale_for

_ROW_NUMBER, _LINE, _COUNTRY = "input_row", "street_line", "country_code"
_MATCHING_COLUMNS = ("cluster_id", "cluster_size", "source_row", "value_sources", "pivot")
_VERIFIED_FIRST = {"rule": "trusted_source", "column": "match_result", "source": "OK"}
_VERIFIED_PARTS = ("address", "city", "state", "postal_code")
_NO_LANES = "No row shows an address in the US, Canada or the UK"


class Files(NamedTuple):
    best: Path
    all_rows: Path
    set_aside: Path
    unreadable: Path


@dataclass(frozen=True)
class Wish:
    """What the user asks for. Relative paths start at the working folder."""

    file: Path
    output: Path
    directory: Path | None = None
    rejects: Path | None = None
    locale: str | None = None
    reading: Reading = field(default_factory=Reading)

    def files(self) -> Files:
        all_rows, set_aside, unreadable = (companion(self.output, part) for part in Files._fields[1:])
        return Files(self.output, all_rows, set_aside, self.rejects or unreadable)


@dataclass(frozen=True)
class Template:
    job: Job
    proposal: Proposal
    columns: ContactColumns
    notes: list[str]
    """What the user should know before the run."""


def set_up(wish: Wish, folder: Path) -> Template:
    """A job whose paths start at `folder`. Raises UserError if the file has no names or no addresses."""
    writer_for(wish.output)  # Refuses a name that cannot be written before any file is read.
    sample = sample_of_file(wish.file, wish.reading)
    if not len(sample.rows):
        raise UserError(f"'{sample.name}' has no rows, so its names and addresses cannot be found.")
    proposal = propose([sample], locale=wish.locale)
    columns, own = contact_columns(sample, proposal), sample.rows.column_names
    if wish.directory and not any(map(verifiable, columns.countries)):
        raise UserError(f"{_NO_LANES}, so the directory would not be used. Leave it out, or add a country column.")
    draft = _Draft(wish, folder, proposal, columns)
    job = draft.build(own, {})
    # A node would rename a column that it also adds in its own lane only, and later nodes would take the wrong one.
    added = set(map(name_key, draft.added))
    taken = added | set(map(name_key, own))
    if renames := {name: numbered(name, taken) for name in own if name_key(name) in added}:
        fields = tuple(one._replace(column=renames.get(one.column, one.column)) for one in proposal.fields)
        renamed = replace(proposal, fields=fields, key=proposal.key and renames.get(proposal.key, proposal.key))
        job = _Draft(wish, folder, renamed, columns.renamed(renames)).build(own, renames)
    return Template(job, proposal, columns, list(_notes(wish, columns, renames)))


class _Draft:
    """Lays the job out in two bands: what is done by country, and below it what is done to all rows."""

    def __init__(self, wish: Wish, folder: Path, proposal: Proposal, columns: ContactColumns) -> None:
        self._wish, self._proposal, self._columns = wish, proposal, columns
        self._builder = JobBuilder(folder)
        self._lanes = [country for country in columns.countries if verifiable(country)]
        self._last, self._place = "", (0.0, 0.0)
        self._line = _LINE if columns.house_number else columns.street
        self._address = list(columns.address)
        """With all that is worked out from it."""
        self._phones: list[list[str]] = []
        self.added = list(_MATCHING_COLUMNS)

    def build(self, own: Sequence[str], renames: Mapping[str, str]) -> Job:
        wish, builder, files = self._wish, self._builder, self._wish.files()
        fields = [{"column": old, "name": new} for old, new in renames.items()]
        self._last = builder.read(wish.file, wish.reading, self._place, fields=fields)
        builder.write_rejects(self._last, files.unreadable, (1, 1))
        self._then("number rows", "sequence", name=_ROW_NUMBER)
        telling = (*self._columns.names.values(), self._columns.street)
        condition = " OR ".join(f"NOT is_blank([{name.replace(']', ']]')}])" for name in telling)
        self._then("skip blanks", "filter", condition=condition)
        builder.write("set aside", f"{self._last}.dropped", files.set_aside, (self._place[0] + 1, 1.4))
        if number := self._columns.house_number:
            parts = [number, self._columns.street]
            self._address += self._then("join street", "concatenate", columns=parts, name=_LINE)
        if self._lanes:
            self._by_country()
        else:
            self._parse("names", self._proposal.locale)
            self._place = (-1, 2.8)
        self._standardize()
        self._verify_phones()
        self._match()
        column, row = self._place
        builder.write("write all rows", self._last, files.all_rows, (column + 1, row + 0.8))
        self._survive([renames.get(name, name) for name in own])
        builder.write("write best", self._last, files.best, (column + 2, row))
        return builder.job()

    def _then(self, name: str, kind: str, /, fed_by: Sequence[str] = (), **settings: Any) -> list[str]:
        """Adds a node to the right of the last one, and gives the columns that it adds."""
        self._place = (self._place[0] + 1, self._place[1])
        self._last = self._builder.add(name, kind, fed_by or [self._last], self._place, **settings)
        node_class = NodeTypesOnDemand()[kind]
        if not issubclass(node_class, ColumnAdder):
            return []
        given = {key: value for key, value in settings.items() if value not in (None, NO_VALUE)}
        added = names(node_class(node_class.settings_model.model_validate(given)).added_columns())
        self.added += added
        return added

    def _by_country(self) -> None:
        columns = self._columns
        self._address += self._then(
            "by country",
            "country_router",
            countries=self._lanes,
            country_column=columns.country,
            postal_code_column=columns.postal_code,
            address_column=columns.whole_address,
            home_country=columns.home,
        )
        router, start, ends = self._last, self._place[0], []
        for row, country in enumerate(self._lanes):
            self._last, self._place = f"{router}.{country}", (start, row)
            self._parse(f"{country} names", locale_for(country))
            self._address += self._then(
                f"verify {country}",
                "verify_address",
                address=self._line,
                address_2=columns.second_line,
                city=columns.town_line or columns.city,
                state=columns.state,
                postal_code=columns.postal_code,
                directory=self._wish.directory,
                locale=locale_for(country),
            )
            ends.append(self._last)
        self._last, self._place = f"{router}.no_match", (start, len(self._lanes))
        self._parse("other names", NEUTRAL)
        self._place = (start + 2, len(self._lanes) + 0.6)
        self._then("all countries", "union", fed_by=[*ends, self._last], note_missing_columns=False)
        self._place = (0, len(self._lanes) + 1.7)
        self._then("input order", "sort", keys=[{"column": _ROW_NUMBER}])

    def _parse(self, name: str, locale: str | None) -> None:
        held = self._columns.names
        if "full_name" in held:
            self._then(name, "parse", column=held["full_name"], definition="name", locale=locale)
        else:
            fields = [{"column": column, "definition": holds} for holds, column in held.items()]
            self._then(name, "standardize", fields=fields, locale=locale)

    def _standardize(self) -> None:
        """An address that no directory confirms still gets its postal form."""
        held = self._columns.names
        chosen = {self._line: "address", held.get("full_name"): "name"}
        street, *_ = self._then(
            "standardize",
            "standardize",
            fields=[{"column": column, "definition": holds} for column, holds in chosen.items() if column],
            locale=self._proposal.locale,
            locale_column=_COUNTRY if self._lanes else None,
        )
        self._address.append(street)

    def _match(self) -> None:
        fields = self._proposal.fields
        if self._lanes and self._wish.directory and not self._columns.house_number:
            # Of two columns that hold the same part, the first that has a value counts.
            fields = (*(ProposedField(f"verified_{part}", part) for part in _VERIFIED_PARTS), *fields)
        settings = replace(self._proposal, fields=fields).settings()
        self._then("match", "probabilistic_match", **settings, key_column=self._proposal.key)

    def _verify_phones(self) -> None:
        columns = self._columns
        for phone in columns.phones:
            added = self._then(
                f"verify {phone}",
                "verify_phone",
                column=phone,
                country=NO_VALUE if self._lanes or not columns.home else columns.home,
                country_column=_COUNTRY if self._lanes else columns.country,
                postal_code=columns.postal_code or ("verified_postal_code" if self._lanes else None),
                state=columns.state or ("verified_state" if self._lanes else None),
                form="international" if len(columns.countries) > 1 else None,
                fields=["e164", "std", "status", "changes", "type", "fit"],
            )
            # A group's first column decides, and only a valid number has an E.164 form.
            self._phones.append([added[0], phone, *added[1:]])

    def _survive(self, own: Sequence[str]) -> None:
        groups = [list(dict.fromkeys(self._address)), *self._phones]
        grouped = {name for group in groups for name in group}
        self._then(
            "best record",
            "surviving_record",
            record_rules=[_VERIFIED_FIRST, {"rule": "pivot"}] if self._lanes and self._wish.directory else None,
            key_column=_ROW_NUMBER,
            columns=list(own),
            groups=[{"columns": group} for group in groups],
            field_rules=field_rules((name for name in own if name not in grouped), self._proposal),
            locale=self._proposal.locale,
        )


def _notes(wish: Wish, columns: ContactColumns, renames: Mapping[str, str]) -> Iterator[str]:
    lanes = [country_names()[code] for code in columns.countries if verifiable(code)]
    if not lanes:
        yield f"{_NO_LANES}, so no address is verified."
    else:
        yield f"Verifying addresses in: {', '.join(lanes)}."
        if len(lanes) < len(columns.countries):
            yield "Rows of other countries are matched and written without that."
        if not wish.directory:
            yield "Without a directory, no street is checked."
    if renames:
        renamed = ", ".join(f"{old} to {new}" for old, new in renames.items())
        yield f"Renaming, as the job adds columns of these names: {renamed}."
